//! Gives a file of its own to each image that a bundler put into its page. As text it would cost a model thousands of tokens.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::Layout;
use crate::host::Files;
use crate::paths;

const FOLDER: &str = "llms-images";
const KINDS: [&str; 6] = ["png", "jpeg", "gif", "webp", "avif", "svg"];

pub struct Images<'a> {
    layout: &'a Layout,
    /// The bytes of each, by its path from the site's root.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl<'a> Images<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, files: BTreeMap::new() }
    }

    /// The address of the image in `url`, if that is a `data:` one.
    pub fn add(&mut self, url: &str) -> Option<String> {
        let (kind, data) = url.strip_prefix("data:image/")?.split_once(";base64,")?;
        let (kind, bytes) = (KINDS.iter().find(|it| kind.starts_with(**it))?, BASE64_STANDARD.decode(data).ok()?);
        let file = format!("{FOLDER}/{}.{kind}", name_of(&bytes));
        let address = self.layout.url_of(&file).to_string();
        self.files.insert(file, bytes);
        Some(address)
    }
}

/// Whether [`Images`] made the file at `path`.
pub fn is_own(files: &impl Files, path: &str) -> bool {
    paths::name(paths::parent(path)) == FOLDER && files.read(path).is_ok_and(|it| paths::stem(path) == name_of(&it))
}

fn name_of(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

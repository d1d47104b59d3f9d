//! Tells which pages lie in an Obsidian vault, where `%%` marks a comment. Other sites show those marks.

use std::collections::BTreeMap;

use super::{inherited_settings, text};
use crate::host::Files;
use crate::paths;
use crate::read::reader::BookReader;

/// What lies at the top of a vault, or of the site that Quartz makes of one.
const MARKERS: [&str; 4] = [".obsidian", "quartz.config.ts", "quartz.config.yaml", "quartz.config.default.yaml"];

/// Remembers for each folder whether it is the top of one.
#[derive(Default)]
pub struct Vaults(BTreeMap<String, bool>);

impl Vaults {
    /// Whether the file that the book calls `path` lies in one.
    pub fn hold(&mut self, reader: &BookReader<impl Files>, path: &str) -> bool {
        let file = paths::join(&reader.book_folder, path);
        paths::ancestors(paths::parent(&file))
            .any(|folder| *self.0.entry(folder.into()).or_insert_with(|| is_vault(reader, folder)))
    }
}

fn is_vault(reader: &BookReader<impl Files>, folder: &str) -> bool {
    // `.obsidian` is seldom committed, but a plugin such as `obsidian-support` hides the comments all the same.
    let has_plugin = |name: &&str| {
        let settings = inherited_settings(&paths::join(folder, name), |file| text(reader, file));
        settings.entries().any(|(key, value)| key.starts_with("plugins") && (key + &value).contains("obsidian"))
    };
    MARKERS.iter().any(|name| reader.files.entry(&paths::join(folder, name)).is_ok())
        || ["mkdocs.yml", "mkdocs.yaml"].iter().any(has_plugin)
}

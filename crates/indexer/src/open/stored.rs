//! Keeps what was downloaded from a site in the user's cache folder. Every failure here only costs a download.

use std::collections::BTreeSet;

use askbook_core::{MANIFEST_NAME, is_index_file_name};
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_128;

use crate::host::{Host, write_whole};
use crate::{cache, paths};

/// Each folder of a site has one here, so the versions of a site share their encoder as they do there.
fn path_of(host: &impl Host, url: &Url) -> String {
    let (folder, name) = url.path().rsplit_once('/').unwrap_or_default();
    let key =
        xxh3_128(format!("{}://{}{folder}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]).as_bytes());
    paths::join(&cache::default_folder(host), &format!("sites/{key:032x}/{name}"))
}

pub fn read(host: &impl Host, url: &Url) -> Option<Vec<u8>> {
    host.read(&path_of(host, url)).ok()
}

pub fn write(host: &impl Host, url: &Url, bytes: &[u8]) {
    _ = write_whole(host, &path_of(host, url), bytes);
}

/// Keeps the manifest of an index that has opened. If it is a new one, files that are not among its `files` are dropped.
pub fn move_to(host: &impl Host, folder: &Url, manifest: &[u8], files: impl FnOnce() -> Vec<String>) {
    let Ok(url) = folder.join(MANIFEST_NAME) else { return };
    if read(host, &url).as_deref() == Some(manifest) {
        return;
    }
    write(host, &url, manifest);
    let urls = files().into_iter().filter_map(|path| folder.join(&path).ok());
    let current: BTreeSet<String> = urls.map(|url| path_of(host, &url)).collect();
    for folder in current.iter().map(|path| paths::parent(path)).collect::<BTreeSet<_>>() {
        let found = host.list(folder).unwrap_or_default().into_iter().map(|name| paths::join(folder, &name));
        found.filter(|path| is_index_file_name(path) && !current.contains(path)).for_each(|it| _ = host.remove(&it));
    }
}

//! Lists the files of a book in a fixed order.

use std::collections::BTreeSet;

use crate::host::{Entry, Files};
use crate::paths;

const MAX_FOLDER_DEPTH: usize = 64;

/// What a walk found. Paths are relative to its root, with `/`.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    /// Files and folders that could not be entered, each with the cause.
    pub errors: Vec<(String, String)>,
    /// The real paths of the folders entered so far.
    entered: BTreeSet<String>,
    /// Links to folders, which wait so that a folder's own name wins over a link to it.
    links: Vec<String>,
}

/// Lists the files under `root`, following links. `skip` is asked about each path, and told if it is a folder.
pub fn walk(files: &impl Files, root: &str, skip: &mut dyn FnMut(&str, bool) -> bool) -> Listing {
    let mut listing = Listing { links: vec![String::new()], ..Listing::default() };
    while !listing.links.is_empty() {
        for link in std::mem::take(&mut listing.links) {
            listing.enter(files, root, &link, skip);
        }
    }
    listing.files.sort();
    listing
}

/// Whether a file or folder of this name is no part of any book.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

impl Listing {
    fn enter(&mut self, files: &impl Files, root: &str, folder: &str, skip: &mut dyn FnMut(&str, bool) -> bool) {
        let on_disk = paths::join(root, folder);
        let (real, mut names) = match files.real_path(&on_disk).and_then(|real| Ok((real, files.list(&on_disk)?))) {
            Ok(found) => found,
            Err(error) => return self.errors.push((folder.into(), error.to_string())),
        };
        if folder.split('/').count() > MAX_FOLDER_DEPTH {
            return self.errors.push((folder.into(), format!("folders nest more than {MAX_FOLDER_DEPTH} deep")));
        }
        let holds_the_book = || {
            files.real_path(root).is_ok_and(|book| {
                book.strip_prefix(real.trim_end_matches('/')).is_some_and(|rest| rest.starts_with(['/', '\\']))
            })
        };
        if (!folder.is_empty() && holds_the_book()) || !self.entered.insert(real.clone()) {
            return self.errors.push((folder.into(), "it links to a folder that is already being read".into()));
        }
        names.sort();
        for name in names {
            let path = paths::join(folder, &name);
            let on_disk = paths::join(root, &path);
            match files.entry(&on_disk) {
                entry if skip(&path, matches!(entry, Ok(Entry::Folder))) => {}
                Ok(Entry::Folder)
                    if files
                        .real_path(&on_disk)
                        .is_ok_and(|own| paths::parent(&own) == real && paths::name(&own) == name) =>
                {
                    self.enter(files, root, &path, skip);
                }
                Ok(Entry::Folder) => self.links.push(path),
                // Reading the file will name what is wrong with it.
                _ => self.files.push(path),
            }
        }
    }
}

//! Finds the style sheets that built pages link to among the files of their site.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use percent_encoding::percent_decode_str;

use crate::host::Files;
use crate::paths;
use crate::read::content::MAX_PAGE_BYTES;
use crate::read::html::StyleSheet;
use crate::read::reader::BookReader;

/// Each sheet by its real path, so that a build parses it once.
pub type LinkedSheets = BTreeMap<String, Rc<StyleSheet>>;

impl<F: Files> BookReader<'_, F> {
    /// The sheet that `file` links to by `address`, after those that it imports.
    pub fn linked_sheets(&mut self, file: &str, address: &str) -> Vec<Rc<StyleSheet>> {
        let (mut sheets, mut seen) = (Vec::new(), BTreeSet::new());
        let mut pending = Vec::from_iter(self.sheet_file(file, address));
        while let Some(file) = pending.pop() {
            if !seen.insert(file.clone()) {
                continue;
            }
            let sheet = self.sheets.get(&file).cloned().unwrap_or_else(|| {
                let css = self.decode(&file, MAX_PAGE_BYTES).map(|decoded| decoded.text);
                Rc::new(StyleSheet::parse(&css.unwrap_or_default()))
            });
            pending.extend(sheet.imports.iter().filter_map(|address| self.sheet_file(&file, address)));
            self.sheets.insert(file, sheet.clone());
            sheets.push(sheet);
        }
        sheets.reverse();
        sheets
    }

    fn sheet_file(&self, file: &str, address: &str) -> Option<String> {
        let path = percent_decode_str(address.split(['?', '#']).next()?).decode_utf8_lossy();
        let find = |folder: &str, path: &str| {
            self.files.real_path(&paths::join(folder, path)).ok().filter(|real| self.may_publish(real))
        };
        if !path.starts_with('/') && !path.contains("://") {
            return find(paths::parent(file), &path);
        }
        // The site's own address is not known, so any end of the path may start at its top.
        let mut ends = path.match_indices('/').map(|(slash, _)| path[slash..].trim_start_matches('/'));
        ends.find_map(|end| find(&self.book_folder, end).or_else(|| find(self.site_folder.as_ref()?, end)))
    }
}

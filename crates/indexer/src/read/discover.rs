//! Decides which files of a folder are read.

use super::format::Format;
use super::order::SUMMARY;
use super::reader::BookReader;
use super::walk::{is_hidden, walk};
use super::{globs, skipped};
use crate::host::Files;
use crate::paths;

/// Pages that site generators add beside the book, and text files that are meant for programs.
const NOT_PAGES: &[&str] = &[
    "404.html",
    "genindex.html",
    "print.html",
    "py-modindex.html",
    "search.html",
    "toc.html",
    "llms.txt",
    "llms-full.txt",
    "requirements.txt",
    "robots.txt",
];

/// The files that matter, by their paths in the folder.
#[derive(Default)]
pub struct DiscoveredFiles {
    pub pages: Vec<String>,
    /// These order the pages even if they are excluded themselves.
    pub summaries: Vec<String>,
}

impl<F: Files> BookReader<'_, F> {
    /// Chooses among the files under `root`, and accounts for the others.
    pub fn discover(&mut self, root: &str) -> DiscoveredFiles {
        // The text files of a built site are licences and other assets.
        let is_built_site = self.files.entry(&paths::join(root, "index.html")).is_ok();
        let (mut summaries, mut excluded) = (Vec::new(), Vec::new());
        let listing = walk(self.files, root, &mut |path, is_folder| {
            let name = paths::name(path).to_lowercase();
            if is_hidden(&name) {
                return true;
            }
            if paths::name(path) == SUMMARY && !is_folder {
                summaries.push(path.to_owned());
            }
            // Docusaurus keeps partials under such names, and Sphinx its sources. Hugo's `_index.md` is a page.
            let is_private = name.starts_with('_') && name != "_index.md";
            let is_excluded = self.excludes(path);
            let is_omitted = is_private
                || NOT_PAGES.contains(&name.as_str())
                || (is_built_site && name.ends_with(".txt"))
                || is_excluded;
            if is_omitted && (is_folder || self.wants(path)) {
                self.corpus.omitted.push(path.into());
                if is_excluded {
                    excluded.push(path.to_owned());
                }
            }
            is_omitted
        });
        for (path, cause) in &listing.errors {
            self.skip(if path.is_empty() { root } else { path }, cause);
        }
        let (pages, others): (Vec<_>, Vec<_>) = listing.files.into_iter().partition(|path| self.wants(path));
        for glob in &self.options.include {
            let is_used = pages.iter().chain(&excluded).any(|path| globs::includes(glob, path));
            self.warn(&format!("--include '{glob}'"), skipped::glob_warnings(glob, is_used, &others));
        }
        self.corpus.notes.extend(skipped::notes(&others));
        DiscoveredFiles { pages, summaries }
    }

    fn wants(&self, path: &str) -> bool {
        let is_included = || self.options.include.iter().any(|glob| globs::includes(glob, path));
        Format::of(path).is_some_and(|format| !format.needs_include() || is_included())
    }
}

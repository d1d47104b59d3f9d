//! Decides which files of a folder are read.

use super::boundary::is_stray_link;
use super::format::Format;
use super::omitted::Reason;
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
        let site = self.site_folder.as_deref().and_then(|site| self.files.real_path(site).ok());
        let bounds: Vec<String> = site.into_iter().chain([self.book_folder.clone()]).collect();
        let (mut summaries, mut omitted) = (Vec::new(), Vec::new());
        let listing = walk(self.files, root, &mut |path, is_folder| {
            let name = paths::name(path).to_lowercase();
            if is_hidden(&name) {
                return true;
            }
            if paths::name(path) == SUMMARY && !is_folder {
                summaries.push(path.to_owned());
            }
            let is_named = || self.options.include.iter().any(|glob| globs::names(glob, paths::name(path)));
            let reason = if self.excludes(path) {
                Reason::Excluded
            // Docusaurus keeps partials under such names, and Sphinx its sources. Hugo's `_index.md` is a page.
            } else if name.starts_with('_') && name != "_index.md" {
                if is_built_site { Reason::Generated } else { Reason::Partial }
            } else if NOT_PAGES.contains(&name.as_str()) || (is_built_site && name.ends_with(".txt")) {
                Reason::Generated
            } else if is_stray_link(self.files, &paths::join(root, path), &bounds) && !is_named() {
                Reason::Link
            } else {
                return false;
            };
            if is_folder || self.wants(path) {
                self.omit(path, reason);
                omitted.push(path.to_owned());
            }
            true
        });
        for (path, cause) in &listing.errors {
            self.skip(if path.is_empty() { root } else { path }, cause);
        }
        let (pages, others): (Vec<_>, Vec<_>) = listing.files.into_iter().partition(|path| self.wants(path));
        for glob in &self.options.include {
            let is_used = pages.iter().chain(&omitted).any(|path| globs::includes(glob, path));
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

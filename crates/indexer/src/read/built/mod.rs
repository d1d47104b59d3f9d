//! Decides which pages of a built site belong in its index, by what no single page shows.

mod languages;
mod linked_sheets;
mod site_search;
mod sources;

use std::collections::BTreeMap;

pub use linked_sheets::LinkedSheets;
pub use site_search::{SearchEntry, SiteSearch};
use sources::Sources;

use super::format::{Format, ParsedFile};
use super::omitted::Reason;
use super::reader::BookReader;
use crate::host::Files;
use crate::paths;

const NO_SOURCES: &str = "found no sources of this site above it or in the working folder, so an opt-out that only \
    their front matter shows is not seen";

/// A page of a folder that has been read, and waits to be compared with the others.
pub struct Candidate {
    /// As it is on disk.
    pub path: String,
    pub parsed: ParsedFile,
    pub omitted: Option<Reason>,
}

impl<F: Files> BookReader<'_, F> {
    /// Gives a reason to each of the `candidates` in `folder` that the site hides, or that is in another language.
    pub fn choose_built_pages(&mut self, folder: &str, candidates: &mut [Candidate]) {
        let (mut pages, others): (Vec<_>, Vec<_>) =
            candidates.iter_mut().partition(|page| Format::of(&page.path) == Some(Format::Html));
        if pages.is_empty() {
            return;
        }
        let sources = Sources::find(self, folder);
        if sources.is_none() && pages.iter().any(|page| page.path == "index.html") {
            self.corpus.notes.push(NO_SOURCES.into());
        }
        // A site that hides from search engines still wants a search of its own.
        let all_have_noindex = pages.iter().all(|page| page.parsed.html.no_index);
        let uses_pagefind = pages.iter().any(|page| page.parsed.html.has_pagefind_body);
        for Candidate { path, parsed: ParsedFile { document, html, .. }, omitted } in &mut pages {
            let is_unsearched = html.is_unsearched || (uses_pagefind && !html.has_pagefind_body);
            *omitted = if let Some(reason) = sources.as_ref().and_then(|it| it.hides(path, &document.title)) {
                Some(reason)
            } else if html.no_index && !all_have_noindex {
                Some(Reason::OptOut)
            } else {
                (is_unsearched && !self.names(path)).then_some(Reason::NotInSiteSearch)
            };
        }

        let public = pages.iter().filter(|page| page.omitted.is_none());
        let declared: Vec<_> = public.map(|page| (page.path.as_str(), page.parsed.html.language.as_str())).collect();
        let chosen = languages::choose(&declared, self.options.language.as_deref());
        for page in pages.iter_mut().filter(|page| page.omitted.is_none() && !self.names(&page.path)) {
            let language = &page.parsed.html.language;
            page.omitted = languages::differ(language, &chosen).then(|| Reason::Language(language.clone()));
        }

        // mdBook copies its first chapter to index.html, and the chapter's own address is the better link.
        if let Some(top) = pages.iter().position(|page| page.path == "index.html" && page.omitted.is_none()) {
            let repeats = |page: &&mut Candidate| {
                page.path != "index.html"
                    && !matches!(page.omitted, Some(Reason::Language(_) | Reason::NotInSiteSearch))
                    && page.parsed.document.content == pages[top].parsed.document.content
            };
            pages[top].omitted = pages.iter().any(repeats).then_some(Reason::Generated);
        }

        // Some sites serve each page's Markdown beside its HTML.
        let hidden: BTreeMap<_, _> =
            pages.iter().filter_map(|page| Some((route_key(&page.path), page.omitted.clone()?))).collect();
        for page in others.into_iter().filter(|page| Format::of(&page.path) == Some(Format::Markdown)) {
            page.omitted = hidden.get(&route_key(&page.path)).filter(|it| **it != Reason::Generated).cloned();
        }
    }
}

/// What a source file and the page built from it have in common: `A b/README.md` and `a-b/index.html` give `a-b`.
fn route_key(path: &str) -> String {
    let slug = |name: &str| {
        let name = super::decode::normalize(name).to_lowercase();
        name.split([' ', '_', '-']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
    };
    let mut names: Vec<String> = paths::parent(path).split('/').chain([paths::stem(path)]).map(slug).collect();
    names.pop_if(|name| name == "index" || name == "readme");
    names.retain(|name| !name.is_empty());
    names.join("/")
}

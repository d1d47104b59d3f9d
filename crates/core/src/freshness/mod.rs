//! Says what has become of a passage that was cited from an earlier index.

mod figures;
mod page;
mod versions;

use std::ops::Range;

use askbook_protocol::{
    CitedText, FoundReference, IndexError, Passage, RankingOptions, ReferenceStatus, SameText, safe_link,
};

use crate::passage::split_passage_id;
use crate::{FileSource, Index, NoEmbedder};
pub use figures::figure_urls;
use page::Page;

/// A text that has left its page is looked for on this many others.
const OTHER_PAGES: usize = 3;
/// The share of its pairs of neighbouring terms that an edited text still has. Single terms recur all over a book.
const MIN_SIMILARITY_ON_ITS_PAGE: f32 = 0.3;
const MIN_SIMILARITY_ELSEWHERE: f32 = 0.5;

/// For each passage of one document, the fingerprint of the sections that it stands in.
pub(crate) fn section_hashes(passages: &[Passage]) -> Vec<u32> {
    let page = Page::new(passages);
    passages.iter().map(|passage| page.hash_around(&page.place_of(passage))).collect()
}

/// Where a cited text, or what has taken its place, now stands.
struct Location {
    document_id: String,
    heading: String,
    url: String,
    status: ReferenceStatus,
    same: Option<SameText>,
}

impl Location {
    fn changed(passage: &Passage) -> Self {
        let Passage { document_id, section: heading, url, .. } = passage.clone();
        Self { document_id, heading, url, status: ReferenceStatus::Changed, same: None }
    }

    fn is_under_cited_heading(&self, cited: &CitedText) -> bool {
        cited.section.is_empty() || cited.section == self.heading
    }

    /// Readers know a page by its address, so a file that is only renamed has not moved.
    fn is_on_cited_page(&self, cited: &CitedText) -> bool {
        if cited.url.is_empty() {
            self.document_id == document_id(cited)
        } else {
            page_of(&self.url) == page_of(&cited.url)
        }
    }
}

impl<S: FileSource> Index<S> {
    /// Compares a passage of an earlier index with this one.
    pub async fn find_passage(&self, cited: &CitedText) -> Result<FoundReference, IndexError> {
        let Some(location) = self.locate(cited).await? else {
            return Ok(FoundReference { status: ReferenceStatus::Gone, ..FoundReference::default() });
        };
        let page =
            if cited.figures.is_empty() { Vec::new() } else { self.document_passages(&location.document_id).await? };
        Ok(FoundReference {
            figure_urls: figure_urls(cited, &page),
            status: location.status,
            same: location.same,
            moved: !location.is_on_cited_page(cited) || !location.is_under_cited_heading(cited),
            url: Some(safe_link(&location.url)).filter(|url| !url.is_empty()),
            ..FoundReference::default()
        })
    }

    /// Whether a link leads into the folder that holds all the pages of this index.
    pub fn is_about(&self, url: &str) -> bool {
        let mut pages = self.catalog.documents.iter().map(|document| &document.url).filter(|url| !url.is_empty());
        let Some(first) = pages.next().filter(|_| !url.is_empty()) else { return true };
        let parent = |path: &str| path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
        let mut folder = &first[..parent(first)];
        for page in pages {
            while !format!("{page}/").starts_with(folder) {
                folder = &folder[..parent(folder)];
            }
        }
        format!("{}/", page_of(url)).starts_with(folder)
    }

    async fn locate(&self, cited: &CitedText) -> Result<Option<Location>, IndexError> {
        let documents = &self.catalog.documents;
        let by_address =
            || documents.iter().find(|it| !cited.url.is_empty() && page_of(&it.url) == page_of(&cited.url));
        let own = documents.iter().find(|document| document.id == document_id(cited)).or_else(by_address);
        let own_page = self.document_passages(own.map_or("", |document| &document.id)).await?;
        let terms = self.analyzer().terms(part_under(&cited.section, &cited.full_text));
        let similarity_of = |text: &str| similarity(&terms, &self.analyzer().terms(text));

        let on_own_page = self.same_words(cited, &own_page);
        if on_own_page.as_ref().is_some_and(|location| location.is_under_cited_heading(cited)) {
            return Ok(on_own_page);
        }
        // A copy of the old words elsewhere does not undo an edit to them where they stood.
        let is_edit = |it: &&Passage| similarity_of(part_under(&cited.section, &it.text)) >= MIN_SIMILARITY_ELSEWHERE;
        if let Some(edited) = own_page.iter().filter(is_edit).find_map(|it| under_heading(&cited.section, it)) {
            return Ok(Some(edited));
        }
        if on_own_page.is_some() {
            return Ok(on_own_page);
        }

        let other_pages = self.pages_like(&cited.full_text).await?;
        if let Some(moved) = other_pages.iter().find_map(|page| self.same_words(cited, page)) {
            return Ok(Some(moved));
        }
        let section_in = |page: &[Passage]| page.iter().find_map(|passage| under_heading(&cited.section, passage));
        let closest_in = |page: &[Passage], least: f32| {
            let scored = page.iter().rev().map(|passage| (similarity_of(&passage.text), passage));
            let (score, closest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
            (score >= least).then(|| section_in(page).unwrap_or_else(|| Location::changed(closest)))
        };
        Ok(section_in(&own_page)
            .or_else(|| closest_in(&own_page, MIN_SIMILARITY_ON_ITS_PAGE))
            .or_else(|| other_pages.iter().find_map(|page| closest_in(page, MIN_SIMILARITY_ELSEWHERE))))
    }

    /// Where a page has the cited text word for word. Of several places it takes the one most like the cited one.
    fn same_words(&self, cited: &CitedText, passages: &[Passage]) -> Option<Location> {
        let page = Page::new(passages);
        let is_same_index = cited.index_version.as_ref() == Some(&self.manifest().version);
        let is_heading_bare = page.has_bare_heading(&cited.section);
        let location = |place: &Range<usize>, passage: &Passage, goes_on: bool| {
            let is_same_section = cited.section_hash.map(|hash| hash == page.hash_around(place));
            let (status, same) = match (is_same_section, goes_on) {
                _ if is_same_index => (ReferenceStatus::Unchanged, Some(SameText::Section)),
                (Some(true), _) => (ReferenceStatus::Unchanged, Some(SameText::Section)),
                (Some(false), false) => (ReferenceStatus::Changed, Some(SameText::Passage)),
                (Some(false), true) => (ReferenceStatus::Changed, None),
                (None, false) => (ReferenceStatus::Unchanged, Some(SameText::Passage)),
                // Either its last sentence has been lengthened, or the passage was cut there.
                (None, true) => (ReferenceStatus::Unknown, None),
            };
            // A hit is named after the one of its short sections that matched.
            let words = page.words.get(place.clone()).unwrap_or_default();
            let named = words.iter().find(|word| word.heading() == cited.section).or(words.first());
            let (heading, url) = named.map_or((&*passage.section, passage.url.clone()), |it| (it.heading(), it.link()));
            let spans_sections = words.iter().any(|word| word.heading() != heading);
            let heading = if spans_sections && is_heading_bare { &cited.section } else { heading };
            Location { heading: heading.into(), url, status, same, document_id: passage.document_id.clone() }
        };
        let whole = passages.iter().filter(|passage| passage.text == cited.full_text);
        let mut locations: Vec<_> = whole.map(|passage| location(&page.place_of(passage), passage, false)).collect();
        for place in page.places_with(cited) {
            locations.push(location(&place, &passages[0], page.goes_on_after(&place)));
        }
        locations
            .into_iter()
            .min_by_key(|it| (!it.is_under_cited_heading(cited), it.same != Some(SameText::Section), it.same.is_none()))
    }

    async fn pages_like(&self, text: &str) -> Result<Vec<Vec<Passage>>, IndexError> {
        let mut pages = Vec::new();
        if !text.trim().is_empty() {
            let options =
                RankingOptions { top_k: Some(OTHER_PAGES), max_chunks_per_document: Some(1), ..Default::default() };
            for hit in self.search(&[text.into()], &options, None::<&NoEmbedder>).await?.hits {
                pages.push(self.document_passages(&hit.passage.document_id).await?);
            }
        }
        Ok(pages)
    }

    async fn document_passages(&self, id: &str) -> Result<Vec<Passage>, IndexError> {
        let document = self.catalog.documents.iter().find(|document| document.id == id);
        self.passages(&document.map_or(0..0, |document| document.passages.clone()).collect::<Vec<_>>()).await
    }
}

fn document_id(cited: &CitedText) -> &str {
    split_passage_id(&cited.chunk_id).map_or(&cited.chunk_id, |(document_id, _)| document_id)
}

/// The page that a link leads to, however the site spells it.
fn page_of(url: &str) -> &str {
    let page = url.split('#').next().unwrap_or(url);
    page.trim_end_matches(".html").trim_end_matches("/index").trim_end_matches('/')
}

/// Short sections share a passage. This is the one that was cited.
fn part_under<'t>(section: &str, text: &'t str) -> &'t str {
    let start = text.find(&format!("# {section}\n")).unwrap_or(0);
    let part = &text[start..];
    if section.is_empty() { text } else { part.split("\n\n##").next().unwrap_or(part) }
}

/// The section with this heading, if the passage has a part of it.
fn under_heading(heading: &str, passage: &Passage) -> Option<Location> {
    let inner = || Some(passage.link_to(&passage.inner_headings.iter().find(|inner| inner.title == heading)?.anchor));
    let url = if passage.section == heading { passage.url.clone() } else { inner()? };
    Some(Location { heading: heading.into(), url, ..Location::changed(passage) })
}

/// The share of the pairs of neighbouring terms in `old` that `new` has too.
fn similarity(old: &[String], new: &[String]) -> f32 {
    let width = old.len().clamp(1, 2);
    let kept = old.windows(width).filter(|&pair| new.windows(width).any(|other| other == pair)).count();
    kept as f32 / old.windows(width).len().max(1) as f32
}

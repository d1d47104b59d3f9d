//! Says what has become of a passage that was cited from an earlier index.

use crate::passage::split_passage_id;
use crate::{FileSource, Index, NoEmbedder};
use askbook_protocol::{IndexError, Passage, RankingOptions, ReferenceStatus};

/// A text that has left its page is looked for on this many others.
const OTHER_PAGES: usize = 3;
/// The share of its pairs of neighbouring terms that an edited text still has. Single terms recur all over a book.
const MIN_SIMILARITY_ON_ITS_PAGE: f32 = 0.3;
const MIN_SIMILARITY_ELSEWHERE: f32 = 0.5;

impl<S: FileSource> Index<S> {
    /// Compares a passage that an earlier index had under the heading `section` with this index. Unless it is gone,
    /// this also gives the link to where it now stands.
    pub async fn find_passage(
        &self,
        id: &str,
        text: &str,
        section: &str,
    ) -> Result<(ReferenceStatus, Option<String>), IndexError> {
        let own_id = split_passage_id(id).map_or(id, |(document_id, _)| document_id);
        let own_page = self.document_passages(own_id).await?;
        let cited = self.analyzer().terms(part_under(section, text));
        let similarity = |passage: &Passage| similarity(&cited, &self.analyzer().terms(&passage.text));
        let found = |status, page: &[Passage]| {
            let closest =
                page.iter().rev().map(|passage| (similarity(passage), passage)).max_by(|a, b| a.0.total_cmp(&b.0));
            Ok((status, link_to_section(section, page).or_else(|| Some(closest?.1.url.clone()))))
        };
        if contains_text(&own_page, text) {
            return found(ReferenceStatus::Unchanged, &own_page);
        }

        let mut other_pages = Vec::new();
        if !text.trim().is_empty() {
            let options =
                RankingOptions { top_k: Some(OTHER_PAGES), max_chunks_per_document: Some(1), ..Default::default() };
            for hit in self.search(&[text.into()], &options, None::<&NoEmbedder>).await?.hits {
                other_pages.push(self.document_passages(&hit.passage.document_id).await?);
            }
        }
        if let Some(page) = other_pages.iter().find(|page| contains_text(page, text)) {
            return found(ReferenceStatus::Unchanged, page);
        }
        let has_similar = |page: &[Passage], least: f32| page.iter().any(|passage| similarity(passage) >= least);
        if link_to_section(section, &own_page).is_some() || has_similar(&own_page, MIN_SIMILARITY_ON_ITS_PAGE) {
            return found(ReferenceStatus::Changed, &own_page);
        }
        match other_pages.iter().find(|page| has_similar(page, MIN_SIMILARITY_ELSEWHERE)) {
            Some(page) => found(ReferenceStatus::Changed, page),
            None => Ok((ReferenceStatus::Gone, None)),
        }
    }

    async fn document_passages(&self, id: &str) -> Result<Vec<Passage>, IndexError> {
        let document = self.catalog.documents.iter().find(|document| document.id == id);
        self.passages(&document.map_or(0..0, |document| document.passages.clone()).collect::<Vec<_>>()).await
    }
}

/// An edit above a passage can move its boundaries without touching its words.
fn contains_text(page: &[Passage], text: &str) -> bool {
    let whole: String = page.iter().flat_map(|passage| passage.text.split_whitespace()).collect();
    !page.is_empty() && whole.contains(&text.split_whitespace().collect::<String>())
}

/// Short sections share a passage. This is the one that was cited.
fn part_under<'t>(section: &str, text: &'t str) -> &'t str {
    let start = text.find(&format!("# {section}\n")).unwrap_or(0);
    let part = &text[start..];
    if section.is_empty() { text } else { part.split("\n\n##").next().unwrap_or(part) }
}

fn link_to_section(section: &str, page: &[Passage]) -> Option<String> {
    page.iter().find_map(|passage| {
        let inner = passage.inner_headings.iter().find(|heading| heading.title == section);
        let own = (passage.section == section).then(|| passage.url.clone());
        own.or_else(|| Some(passage.link_to(&inner?.anchor)))
    })
}

/// The share of the pairs of neighbouring terms in `old` that `new` has too.
fn similarity(old: &[String], new: &[String]) -> f32 {
    let width = old.len().clamp(1, 2);
    let kept = old.windows(width).filter(|&pair| new.windows(width).any(|other| other == pair)).count();
    kept as f32 / old.windows(width).len().max(1) as f32
}

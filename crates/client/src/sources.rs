//! Turns hits and selections into the references that a turn keeps.

use askbook_core::Hit;

use crate::history::{Reference, ReferenceKind};
use crate::link::safe_link;
use crate::text::preview;

const SNIPPET_CHARS: usize = 200;
/// How much of a selection's start must be in a passage for that to count as its place.
const LOCATING_CHARS: usize = 60;

/// Makes a hit fit to hand out: its link is safe to follow, and its score comes back from JSON exactly.
pub fn tidy(hit: &mut Hit) {
    hit.passage.url = safe_link(&hit.passage.url);
    hit.score = (hit.score.clamp(0.0, 1.0) * 1e6).round() / 1e6;
}

impl Reference {
    /// A copy of `hit`, as source `number`.
    pub fn from_hit(number: usize, hit: &Hit, index_version: &str) -> Self {
        let passage = hit.passage.clone();
        Self {
            number,
            kind: ReferenceKind::Passage,
            chunk_id: passage.id,
            chunk_index: passage.index,
            source_id: passage.document_id,
            source_name: passage.title,
            chapter: passage.chapter,
            section: passage.section,
            pages: passage.pages,
            start: passage.start,
            end: passage.end,
            token_count: passage.token_count,
            score: hit.score,
            url: passage.url,
            snippet: preview(if hit.snippet.is_empty() { &passage.text } else { &hit.snippet }, SNIPPET_CHARS),
            full_text: passage.text,
            index_version: index_version.into(),
            cited: false,
        }
    }

    /// The reader's selection, as source 1.
    pub fn from_selection(text: &str, url: &str, title: &str, section: &str) -> Self {
        Self {
            number: 1,
            kind: ReferenceKind::Selection,
            chunk_id: "selection".into(),
            source_name: title.into(),
            section: section.into(),
            end: text.chars().count() as u32,
            token_count: text.split_whitespace().count() as u32,
            score: 1.0,
            url: safe_link(url),
            snippet: preview(text, SNIPPET_CHARS),
            full_text: text.into(),
            ..Self::default()
        }
    }

    /// Fills in what is not known of a selection's place, if one of `hits` holds its start.
    pub fn locate(&mut self, hits: &[Hit]) {
        // The page shows as formatting what a passage has as Markdown, so only letters and digits are compared.
        let letters =
            |text: &str, most: usize| text.chars().filter(|c| c.is_alphanumeric()).take(most).collect::<String>();
        let start = letters(&self.full_text, LOCATING_CHARS);
        let mut passages = hits.iter().map(|hit| &hit.passage);
        let Some(passage) =
            passages.find(|passage| !start.is_empty() && letters(&passage.text, usize::MAX).contains(&start))
        else {
            return;
        };
        for (field, found) in [
            (&mut self.url, &passage.url),
            (&mut self.source_id, &passage.document_id),
            (&mut self.source_name, &passage.title),
            (&mut self.chapter, &passage.chapter),
            (&mut self.section, &passage.section),
        ] {
            if field.is_empty() {
                field.clone_from(found);
            }
        }
    }
}

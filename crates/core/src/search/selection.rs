//! The fourth stage of a search: chooses the hits from the passages' strengths.

use crate::filter::document_at;
use crate::format::catalog::Catalog;
use askbook_protocol::RankingOptions;

/// A document's opening usually says what its subject is.
const OPENING_FACTOR: f32 = 1.03;
/// Enough to break a near tie, and no more.
const CURRENT_PAGE_FACTOR: f32 = 1.03;
/// Further passages of one document mostly repeat its best, so another document is worth more to a reader.
const FURTHER_PASSAGE_FACTOR: f32 = 0.85;

/// The `room` greatest of the values above zero, greatest first. Lower numbers win ties.
pub(super) fn leaders(room: usize, mut numbered: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    numbered.retain(|&(_, value)| value > 0.0);
    numbered.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    numbered.truncate(room);
    numbered
}

/// The numbers and final strengths of the hits, best first.
pub(super) fn select(mut strengths: Vec<f32>, catalog: &Catalog, options: &RankingOptions) -> Vec<(usize, f32)> {
    let documents = &catalog.documents;
    if let Some(open) = options.current_page.as_ref().and_then(|page| document_at(page, documents)) {
        strengths[documents[open].passages.clone()].iter_mut().for_each(|strength| *strength *= CURRENT_PAGE_FACTOR);
    }
    let best_of_each = documents.iter().map(|document| {
        let strengths = &mut strengths[document.passages.clone()];
        if let Some(opening) = strengths.first_mut() {
            *opening *= OPENING_FACTOR;
        }
        strengths.iter().fold(0.0, |best, &strength| if strength > best { strength } else { best })
    });
    // Every hit comes from one of the documents with the best passages.
    let mut finalists = Vec::new();
    for (document, _) in leaders(options.top_k(), best_of_each.enumerate().collect()) {
        let passages = documents[document].passages.clone().map(|number| (number, strengths[number])).collect();
        let best = leaders(options.max_chunks_per_document().min(options.top_k()), passages);
        for (place, (number, strength)) in best.into_iter().enumerate() {
            finalists.push((number, if place == 0 { strength } else { strength * FURTHER_PASSAGE_FACTOR }));
        }
    }
    leaders(options.top_k(), finalists)
}

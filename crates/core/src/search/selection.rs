//! The fourth stage of a search: chooses the hits from the passages' scores.

use crate::filter::document_at;
use crate::format::catalog::Catalog;
use askbook_protocol::RankingOptions;

/// A document's opening usually says what its subject is.
const OPENING_FACTOR: f32 = 1.03;
/// Enough to break a near tie, and no more.
const CURRENT_PAGE_FACTOR: f32 = 1.03;
/// Further passages of one document mostly repeat its best, so another document is worth more to a reader.
const FURTHER_PASSAGE_FACTOR: f32 = 0.85;

/// The `count` greatest of the values above zero, greatest first. Lower numbers win ties.
pub(super) fn top_k(count: usize, mut numbered: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    numbered.retain(|&(_, value)| value > 0.0);
    numbered.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    numbered.truncate(count);
    numbered
}

/// The numbers and final scores of the hits, best first.
pub(super) fn select(mut scores: Vec<f32>, catalog: &Catalog, options: &RankingOptions) -> Vec<(usize, f32)> {
    let documents = &catalog.documents;
    if let Some(open) = options.current_page.as_ref().and_then(|page| document_at(page, documents)) {
        scores[documents[open].passages.clone()].iter_mut().for_each(|score| *score *= CURRENT_PAGE_FACTOR);
    }
    let best_of_each = documents.iter().map(|document| {
        let scores = &mut scores[document.passages.clone()];
        if let Some(opening) = scores.first_mut() {
            *opening *= OPENING_FACTOR;
        }
        scores.iter().fold(0.0, |best, &score| if score > best { score } else { best })
    });
    // Every hit comes from one of the documents with the best passages.
    let mut candidates = Vec::new();
    for (document, _) in top_k(options.top_k(), best_of_each.enumerate().collect()) {
        let passages = documents[document].passages.clone().map(|number| (number, scores[number])).collect();
        let best = top_k(options.max_chunks_per_document().min(options.top_k()), passages);
        for (rank, (number, score)) in best.into_iter().enumerate() {
            candidates.push((number, if rank == 0 { score } else { score * FURTHER_PASSAGE_FACTOR }));
        }
    }
    top_k(options.top_k(), candidates)
}

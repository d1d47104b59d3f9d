//! Makes hits, from whatever source, whole and fit to hand out.

use std::collections::BTreeSet;

use askbook_core::block_ranges;
use askbook_protocol::{
    ExternalHit, Hit, Match, Passage, RankingOptions, Retrieval, RetrieverReply, SearchResult, preview, safe_image,
    safe_link,
};

/// Makes a hit's link and images safe to use, and rounds its score so that it comes back from JSON exactly.
pub fn sanitize_hit(hit: &mut Hit) {
    hit.passage.url = safe_link(&hit.passage.url);
    hit.passage.figures.iter_mut().for_each(|figure| figure.url = safe_image(&figure.url));
    hit.score = (hit.score.clamp(0.0, 1.0) * 1e6).round() / 1e6;
}

/// The reply of an application's own search service, as the result of a search with `options`.
pub fn external_result(reply: RetrieverReply, options: &RankingOptions) -> SearchResult {
    let best = reply.hits.into_iter().take(options.top_k());
    let hits: Vec<_> = best.map(|hit| with_defaults(hit, options.snippet_chars())).collect();
    let quality = reply.quality.unwrap_or(if reply.covered == Some(false) { Match::None } else { Match::Good });
    SearchResult { retrieval: Retrieval::External, hits, ..SearchResult::default() }.with_match(quality)
}

/// One result from those for several queries: their best hits in turn, then their second best, up to `top_k`.
pub fn merge(results: Vec<SearchResult>, top_k: usize) -> SearchResult {
    let quality = results.iter().map(|result| result.quality).max().unwrap_or_default();
    let lists = results.iter().filter(|result| result.covered || quality == Match::None).map(|it| it.hits.clone());
    let mut hits = in_turn(lists.collect());
    hits.truncate(top_k);
    SearchResult { hits, ..results.into_iter().next().unwrap_or_default() }.with_match(quality)
}

/// The first hit of each list, then the second of each and so on, with no passage twice.
pub(crate) fn in_turn(lists: Vec<Vec<Hit>>) -> Vec<Hit> {
    let ranks = 0..lists.iter().map(Vec::len).max().unwrap_or(0);
    distinct(ranks.flat_map(|rank| lists.iter().filter_map(move |list| list.get(rank).cloned())))
}

/// `hits` with only the first of each passage.
pub(crate) fn distinct(hits: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    let mut seen = BTreeSet::new();
    hits.into_iter().filter(|hit| seen.insert(hit.passage.id.clone())).collect()
}

/// A passage that was read, and not found by a search.
pub(crate) fn unscored(passage: Passage) -> Hit {
    let mut hit = Hit { passage, ..Hit::default() };
    sanitize_hit(&mut hit);
    hit
}

/// Fills in what an application left out of its hit.
pub(crate) fn with_defaults(hit: ExternalHit, snippet_chars: usize) -> Hit {
    let ExternalHit { mut passage, score, snippet } = hit;
    let or = |field: &mut String, default: &str| {
        if field.is_empty() {
            *field = default.into();
        }
    };
    or(&mut passage.document_id, if passage.path.is_empty() { &passage.id } else { &passage.path });
    or(&mut passage.path, &passage.document_id);
    or(&mut passage.title, &passage.document_id);
    or(&mut passage.chapter, &passage.title);
    or(&mut passage.section, &passage.title);
    if passage.end <= passage.start {
        passage.end = passage.start.saturating_add(passage.text.chars().count() as u32);
    }
    // An application may have cut or rewritten the text of a hit that it got from us.
    if block_ranges(&passage.text, &passage.blocks).is_none() {
        passage.blocks.clear();
    }
    let snippet = snippet.unwrap_or_else(|| preview(&passage.text, snippet_chars));
    Hit { passage, score: score.unwrap_or(0.0), snippet }
}

#[cfg(test)]
mod tests {
    use askbook_protocol::Block;

    use super::*;

    #[test]
    fn a_hit_keeps_its_blocks_only_if_they_fit_its_text() {
        let kept = |start, end| {
            let blocks = vec![Block { start, end, ..Block::default() }];
            let passage = Passage { text: "é b".into(), blocks, ..Passage::default() };
            with_defaults(ExternalHit { passage, ..ExternalHit::default() }, 0).passage.blocks.len()
        };
        assert_eq!([kept(0, 3), kept(0, 4), kept(0, 1), kept(2, 3), kept(3, 0)], [1, 0, 0, 0, 0]);
    }
}

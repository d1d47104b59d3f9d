//! Each stage's own rules. `tests/core/searching.rs` tests them together.

use std::rc::Rc;

use askbook_protocol::RankingOptions;
use pollster::block_on;

use super::dependence::Dependence;
use super::*;
use crate::{ChunkOptions, ChunkedDocument, Document, Filter, MemoryFiles, MemoryIndex, Problem, QuantizedVector};

/// Passages 0 to 2 are in `a`, 3 and 4 in `b`, and 5 in `c`, which joins two short sections.
fn index() -> Rc<Index<MemoryFiles>> {
    let long = |topic| format!("## On {topic}\n\n{}\n\n", format!("This is all about {topic}. ").repeat(8));
    let mut index = MemoryIndex::new(Some("en"), ChunkOptions::default()).unwrap();
    for (id, content) in [
        ("a", ["gears", "belts", "chains"].map(long).concat()),
        ("b", ["gears", "motors"].map(long).concat()),
        ("c", "## Oil\n\nIt runs off.\n\n## Grease\n\nIt clings.".into()),
    ] {
        let chunked = index.chunk(Document { title: id.into(), url: format!("/{id}"), ..Document::new(id, content) });
        let vectors = vec![QuantizedVector::new(&[1.0; 32]).unwrap(); chunked.passages.len()];
        index.upsert_many(vec![ChunkedDocument { vectors, ..chunked }]).unwrap();
    }
    index.snapshot().unwrap()
}

/// Gives this vector for any text, or fails without one.
struct Fixed(Option<[f32; 32]>);

impl Embedder for Fixed {
    async fn embed(&self, _: &str) -> Result<Vec<f32>, Problem> {
        self.0.map(Vec::from).ok_or_else(|| Problem::new("offline", "No encoder."))
    }
}

fn find(query: &str, filter: &Filter, embedder: &Fixed, wanted: Retrieval) -> Candidates {
    block_on(Finder::new(&index(), filter, Some(embedder)).candidates(query, wanted)).unwrap()
}

fn with_score(candidates: &Candidates) -> Vec<usize> {
    (0..candidates.scores.len()).filter(|&number| candidates.scores[number] > 0.0).collect()
}

#[test]
fn keywords_give_strength_only_to_passages_that_hold_them() {
    let found = find("gears 1234", &Filter::default(), &Fixed(None), Retrieval::Keyword);
    assert_eq!((with_score(&found), found.scores.len()), (vec![0, 3], 6));
    assert_eq!(found.needles.iter().map(|(text, _)| text).collect::<Vec<_>>(), ["gear"]);
    assert_eq!((found.retrieval, found.notice), (Retrieval::Keyword, None));
}

#[test]
fn meaning_gives_strength_to_all_that_the_filter_allows() {
    let filter = Filter { paths: vec!["b".into()], ..Filter::default() };
    let found = find("gears", &filter, &Fixed(Some([1.0; 32])), Retrieval::Hybrid);
    assert_eq!((with_score(&found), found.retrieval), (vec![3, 4], Retrieval::Hybrid));
}

#[test]
fn a_failed_encoder_leaves_keywords_and_a_notice() {
    let found = find("gears", &Filter::default(), &Fixed(None), Retrieval::Hybrid);
    assert_eq!((with_score(&found), found.retrieval), (vec![0, 3], Retrieval::Keyword));
    assert_eq!(found.notice.unwrap().code, "offline");
}

fn fused(dependence: Dependence) -> Candidates {
    let question = Candidates {
        scores: vec![1.0, 0.0, 1.0],
        has_its_words: true,
        retrieval: Retrieval::Hybrid,
        ..Candidates::default()
    };
    let topic = Candidates {
        scores: vec![0.0, 1.0, 2.0],
        covered: true,
        needles: vec![("gear".into(), 1.0)],
        retrieval: Retrieval::Keyword,
        notice: Some(Problem::new("offline", "No encoder.")),
        ..Candidates::default()
    };
    fusion::with_topic(question, topic, dependence)
}

#[test]
fn a_follow_up_takes_on_the_passages_coverage_and_words_of_its_subject() {
    for (dependence, expected) in
        [(Dependence::Whole, [0.2, 0.8]), (Dependence::Aspect, [0.0, 0.7]), (Dependence::FollowUp, [0.55, 0.45])]
    {
        let fused = fused(dependence);
        assert_eq!(fused.scores[..2], expected);
        assert_eq!((fused.covered, fused.needles), (true, vec![("gear".into(), 0.5)]));
        assert_eq!((fused.retrieval, fused.notice), (Retrieval::Hybrid, None));
    }
}

#[test]
fn a_new_topic_is_only_reordered_by_the_old() {
    let fused = fused(Dependence::Slight);
    assert_eq!((fused.scores, fused.covered, fused.needles), (vec![1.0, 0.0, 1.1], false, vec![]));
}

#[track_caller]
fn check_selection(scores: [f32; 6], options: &RankingOptions, expected: &[usize]) {
    let chosen = selection::select(scores.into(), &index().catalog, options);
    assert_eq!(chosen.into_iter().map(|(number, _)| number).collect::<Vec<_>>(), expected);
}

#[test]
fn selection_keeps_to_its_limits_and_leaves_out_what_has_no_strength() {
    let (scores, usual) = ([3.0, 4.0, 5.0, 0.0, 1.0, -1.0], RankingOptions::default());
    check_selection(scores, &usual, &[2, 1, 4]);
    check_selection(scores, &RankingOptions { top_k: Some(1), ..usual.clone() }, &[2]);
    check_selection(
        scores,
        &RankingOptions { top_k: Some(usize::MAX), max_chunks_per_document: Some(9), ..usual },
        &[2, 1, 0, 4],
    );
}

#[test]
fn close_calls_go_to_another_document_an_opening_the_open_page_or_the_lower_number() {
    let usual = RankingOptions::default();
    check_selection([0.0, 1.0, 0.95, 0.0, 0.9, 0.0], &usual, &[1, 4, 2]);
    check_selection([0.0, 1.0, 0.0, 0.99, 0.0, 0.0], &usual, &[3, 1]);
    check_selection([0.0, 1.0, 0.0, 0.0, 1.0, 0.0], &usual, &[1, 4]);
    check_selection(
        [0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
        &RankingOptions { current_page: Some("/b".into()), ..usual },
        &[4, 1],
    );
}

#[test]
fn hits_keep_their_order_and_are_named_for_the_section_that_matched() {
    let hits =
        |needle: &str| block_on(hits::fetch(&index(), &[(5, 2.0), (1, 1.0)], &[(needle.into(), 1.0)], 20)).unwrap();
    let shown = |hit: &crate::Hit| (hit.passage.url.clone(), hit.score);
    assert_eq!(
        hits("runs").iter().map(shown).collect::<Vec<_>>(),
        [("/c#oil".into(), 0.8), ("/a#on-belts".into(), 0.5)]
    );
    let hit = &hits("cling")[0];
    assert_eq!(hit.passage.section, "Grease");
    assert!(hit.snippet.contains("clings") && hit.snippet.chars().count() <= 20, "{}", hit.snippet);
}

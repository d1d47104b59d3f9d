//! Each stage's own rules. `tests/core/searching.rs` tests them together.

use askbook_protocol::{ChunkOptions, Document, Filter, RankingOptions};
use pollster::block_on;

use super::scoring::Candidates;
use super::*;
use crate::{ChunkedDocument, MemoryFiles, MemoryIndex, QuantizedVector};

/// Passages 0 to 2 are in `a`, 3 and 4 in `b`, and 5 in `c`, which joins two short sections.
fn index() -> Index<MemoryFiles> {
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
    block_on(Index::open(MemoryFiles(index.files().unwrap()))).unwrap()
}

/// Gives this vector for any text, or fails without one.
struct Fixed(Option<[f32; 32]>);

impl Embedder for Fixed {
    async fn embed(&self, _: &str) -> Result<Vec<f32>, Problem> {
        self.0.map(Vec::from).ok_or_else(|| Problem::new("offline", "No encoder."))
    }
}

/// The ids of all the hits in order of id, and how they were found.
fn find(question: &str, paths: &[&str], embedder: Option<&Fixed>) -> (String, Retrieval, Option<Problem>) {
    let filter = Some(Filter { paths: paths.iter().map(|&path| path.into()).collect(), ..Filter::default() });
    let ranking = RankingOptions { filter, top_k: Some(9), max_chunks_per_document: Some(9), ..Default::default() };
    let result = block_on(index().search(&[question.into()], &ranking, embedder)).unwrap();
    let mut ids: Vec<_> = result.hits.into_iter().map(|hit| hit.passage.id).collect();
    ids.sort();
    (ids.join(" "), result.retrieval, result.notice)
}

#[test]
fn keywords_score_only_the_passages_that_hold_them() {
    assert_eq!(find("gears 1234", &[], None), ("a:0000 b:0000".into(), Retrieval::Keyword, None));
    let terms = block_on(local::terms_with_postings("gears 1234", &index())).unwrap();
    let needles = Query { terms, ..Query::new("", None) }.needles();
    assert_eq!(needles.iter().map(|(text, _)| text).collect::<Vec<_>>(), ["gear"]);
}

#[test]
fn meaning_scores_all_that_the_filter_allows() {
    assert_eq!(find("gears", &["b"], Some(&Fixed(Some([1.0; 32])))), ("b:0000 b:0001".into(), Retrieval::Hybrid, None));
}

#[test]
fn a_failed_encoder_leaves_keywords_and_a_notice() {
    let (ids, retrieval, notice) = find("gears", &[], Some(&Fixed(None)));
    assert_eq!((&*ids, retrieval, &*notice.unwrap().code), ("a:0000 b:0000", Retrieval::Keyword, "offline"));
}

#[test]
fn a_search_stays_hybrid_if_only_a_further_query_cannot_be_embedded() {
    struct OnlyWhy;
    impl Embedder for OnlyWhy {
        async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
            Fixed((text == "Why?").then_some([1.0; 32])).embed(text).await
        }
    }
    let result =
        block_on(index().search(&["Why?".into(), "gears".into()], &RankingOptions::default(), Some(&OnlyWhy))).unwrap();
    assert_eq!((result.retrieval, result.notice), (Retrieval::Hybrid, None));
}

#[test]
fn queries_count_by_their_weights_and_the_best_match_holds() {
    let candidates = |scores: [f32; 2], quality, word: &str| Candidates {
        scores: scores.into(),
        quality,
        needles: vec![(word.into(), 1.0)],
        is_promoted: false,
    };
    let fused = fusion::fuse([
        (candidates([1.0, 0.0], Match::None, "why"), 3.0),
        (candidates([0.0, 2.0], Match::Weak, "gear"), 1.0),
    ]);
    assert_eq!((fused.scores, fused.quality), (vec![0.75, 0.5], Match::Weak));
    assert_eq!(fused.needles, [("why".into(), 1.0), ("gear".into(), 0.5)]);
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
    let index = index();
    let hits = |needle: &str| {
        block_on(hits::fetch(&&index, &[(5, 2.0), (1, 1.0)], index.analyzer(), &[(needle.into(), 1.0)], 20)).unwrap()
    };
    let shown = |hit: &askbook_protocol::Hit| (hit.passage.url.clone(), hit.score);
    assert_eq!(
        hits("runs").iter().map(shown).collect::<Vec<_>>(),
        [("/c#oil".into(), 0.8), ("/a#on-belts".into(), 0.5)]
    );
    let hit = &hits("cling")[0];
    assert_eq!(hit.passage.section, "Grease");
    assert!(hit.snippet.contains("clings") && hit.snippet.chars().count() <= 20, "{}", hit.snippet);
}

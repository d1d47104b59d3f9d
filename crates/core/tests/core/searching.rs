//! What searches find, and what they say of it.

use crate::support::*;
use askbook_core::*;
use askbook_protocol::*;
use proptest::prelude::*;

/// With and without vectors.
fn check_best(question: &str, options: &SearchOptions, expected: &str) {
    let index = open(robot_book());
    for search in [keyword_search, hybrid_search] {
        let result = search(&index, question, options);
        assert_eq!((ids(&result)[0], result.covered), (expected, true), "{question} by {:?}", result.retrieval);
    }
}

#[test]
fn names_are_found_whole_and_in_parts() {
    for question in ["check_tool_call", "startswith", "name.startswith", "max speed", "what is error E0382?"] {
        check_best(question, &SearchOptions::default(), "software/checks.md:0000");
    }
}

#[test]
fn misspelt_words_are_mended() {
    check_best("why does a gyorscope drift", &SearchOptions::default(), "sensors/gyroscope.md:0000");
    check_best("litium", &SearchOptions::default(), "power.md:0000");
}

#[test]
fn the_match_is_graded_and_the_words_that_the_book_lacks_are_named() {
    let index = open(robot_book());
    let search = |question| keyword_search(&index, question, &SearchOptions::default());
    let questions =
        ["What is a lidar?", "E0382 explanation", "lidar warranty paperwork forms in Peru", "violin concerto"];
    assert_eq!(questions.map(|it| search(it).quality), [Match::Good, Match::Good, Match::Weak, Match::None]);
    assert_eq!(search("the warranty of a lidar").missing_words, ["warranty"]);
}

#[test]
fn of_a_question_in_another_language_the_borrowed_words_are_searched_for() {
    let index = open(robot_book());
    for search in [keyword_search, hybrid_search] {
        let result = search(&index, "gyroscope kya hota hai", &SearchOptions::default());
        assert_eq!((ids(&result)[0], result.quality), ("sensors/gyroscope.md:0000", Match::Weak));
    }
}

#[test]
fn meaning_finds_what_keywords_miss() {
    let index = open(robot_book());
    assert_eq!(keyword_search(&index, "accumulator blaze", &SearchOptions::default()).hits, []);
    let result = hybrid_search(&index, "accumulator blaze", &SearchOptions::default());
    assert_eq!((ids(&result)[0], result.retrieval), ("power.md:0000", Retrieval::Hybrid));
}

#[test]
fn a_question_on_another_subject_is_not_covered() {
    let index = open(robot_book());
    for search in [keyword_search, hybrid_search] {
        assert!(!search(&index, "who composed that famous violin concerto", &SearchOptions::default()).covered);
    }
}

#[test]
fn a_failing_embedder_leaves_keywords_and_a_notice() {
    struct Broken(Option<Vec<f32>>);
    impl Embedder for Broken {
        async fn embed(&self, _: &str) -> Result<Vec<f32>, Problem> {
            self.0.clone().ok_or(Problem::new("offline", "No connection."))
        }
    }
    let (index, options) = (open(robot_book()), SearchOptions::default());
    for (embedder, code) in [(Broken(None), "offline"), (Broken(Some(vec![1.0; 3])), "embedding_mismatch")] {
        let mut result =
            pollster::block_on(index.search(&["lidar".into()], &options.ranking, Some(&embedder))).unwrap();
        assert_eq!(result.notice.take().unwrap().code, code);
        assert_eq!(result, keyword_search(&index, "lidar", &options));
    }
}

#[test]
fn scores_compare_between_questions() {
    let index = open(robot_book());
    for search in [keyword_search, hybrid_search] {
        let best = |question| search(&index, question, &SearchOptions::default()).hits[0].score;
        let (close, vague) = (best("lidar measures distance with laser pulses"), best("violin concerto dinner"));
        assert!(1.0 > close && close > 2.0 * vague && vague > 0.0, "{close} {vague}");
    }
}

#[test]
fn ties_follow_ids_unless_one_page_is_open() {
    let index = open(["b", "a-1", "a", "c"].map(|id| page(id, "# Wheels\n\nWheels roll.")).to_vec());
    let order = |current_page: Option<&str>| {
        let options =
            ranked(RankingOptions { current_page: current_page.map(str::to_owned), ..RankingOptions::default() });
        ids(&hybrid_search(&index, "wheels", &options)).join(" ")
    };
    assert_eq!(order(None), "a-1:0000 a:0000 b:0000 c:0000");
    assert_eq!(order(Some("https://example.org/docs/c/?x=1#top")), "c:0000 a-1:0000 a:0000 b:0000");
    assert_eq!(order(Some("b")), "b:0000 a-1:0000 a:0000 c:0000");
}

#[test]
fn filters_and_limits_narrow_the_hits() {
    let index = open(robot_book());
    let found = |filter: &str| {
        let options = format!(r#"{{"maxChunksPerDocument": 1, "filter": {filter}}}"#);
        let result = keyword_search(&index, "robot battery motors", &serde_json::from_str(&options).unwrap());
        let mut paths: Vec<_> = result.hits.into_iter().map(|hit| hit.passage.path).collect();
        paths.sort();
        paths.join(" ")
    };
    assert_eq!(found(r#"{"paths": ["sensors/", "pow"]}"#), "sensors/gyroscope.md sensors/lidar.md");
    assert_eq!(found(r#"{"tags": ["optical", "other"]}"#), "sensors/lidar.md");
    assert_eq!(found(r#"{"metadata": {"level": "basic"}}"#), "sensors/gyroscope.md");
    assert_eq!(found(r#"{"metadata": {"hasCode": "true"}}"#), "software/checks.md");
    assert_eq!(found(r#"{"paths": ["power.md"], "tags": ["optical"]}"#), "");
}

#[test]
fn one_long_page_does_not_crowd_out_the_rest() {
    let long = format!("{}\n\n", "Wheels turn and wheels roll. ".repeat(30)).repeat(400);
    let index = open(vec![page("long", &long), page("short", "A robot may have legs, tracks or wheels.")]);
    assert_eq!(
        ids(&keyword_search(&index, "wheels", &SearchOptions::default())),
        ["long:0000", "long:0001", "short:0000"]
    );
}

#[test]
fn a_hit_is_named_for_the_short_section_that_matched_and_shows_the_match() {
    let filler = "Nothing in this sentence matters much. ".repeat(10);
    let faq = "# FAQ\n\n## Colour\n\nIt is orange.\n\n## Weight {#mass}\n\nNine kilograms.";
    let index = open(vec![page("faq", faq), page("long", &format!("{filler}Bearings need greasing yearly. {filler}"))]);
    let best = |question| keyword_search(&index, question, &SearchOptions::default()).hits.remove(0);
    assert_eq!(
        (best("orange").passage.url, best("kilograms").passage.url),
        ("/docs/faq#colour".into(), "/docs/faq#mass".into())
    );
    assert!(best("grease a bearing").snippet.contains("Bearings need greasing yearly."));
}

#[test]
fn books_in_other_scripts_are_searchable() {
    let books = [
        ["مصنوعی ذہانت روبوٹ کو سیکھنے میں مدد دیتی ہے۔", "بیٹری کو ٹھنڈی جگہ پر رکھیں۔", "ذہانت کیا ہے؟"],
        ["激光雷达用光脉冲测量距离。", "电池应存放在阴凉处。", "如何测量距离？"],
        ["ライダーは光で距離を測ります。", "電池は涼しい場所に保管します。", "距離はどう測りますか"],
        ["ไลดาร์วัดระยะทางด้วยแสง", "เก็บแบตเตอรี่ในที่เย็น", "วัดระยะทางอย่างไร"],
        ["Лидар измеряет расстояние светом.", "Храните батарею в холоде.", "Как измерять расстояния?"],
        ["라이다는 빛으로 거리를 측정합니다.", "배터리는 서늘한 곳에 보관하세요.", "거리 측정"],
    ];
    for [wanted, other, question] in books {
        let result = keyword_search(
            &open(vec![page("other", other), page("wanted", wanted)]),
            question,
            &SearchOptions::default(),
        );
        assert_eq!((ids(&result)[0], result.covered), ("wanted:0000", true), "{question}");
    }
}

#[test]
fn an_empty_question_is_refused() {
    let (index, options) = (open(robot_book()), SearchOptions::default());
    let outcome = pollster::block_on(index.search(&queries(" ", &options), &options.ranking, None::<&NoEmbedder>));
    assert_eq!(outcome.unwrap_err().code(), "invalid_input");
}

#[test]
fn extreme_limits_give_no_hit_or_every_hit() {
    let index = open(vec![page("a", "x")]);
    for (limit, count) in [(Some(0), 0), (Some(usize::MAX), 1)] {
        let mut options = ranked(RankingOptions { top_k: limit, snippet_chars: limit, ..RankingOptions::default() });
        options.ranking.max_chunks_per_document = limit;
        assert_eq!(hybrid_search(&index, "x", &options).hits.len(), count);
        assert_eq!(pollster::block_on(index.lookup("x", &options.ranking)).unwrap().found.hits.len(), count);
    }
}

#[test]
fn a_hit_is_written_as_its_passage_with_a_score_and_a_snippet() {
    let mut hit = keyword_search(&open(robot_book()), "gyroscope", &SearchOptions::default()).hits.remove(0);
    for pages in [None, Some(PageRange { first: 3, last: 4, labels: None })] {
        hit.passage.pages = pages;
        let mut expected = serde_json::to_value(&hit.passage).unwrap();
        expected["score"] = hit.score.into();
        expected["snippet"] = hit.snippet.clone().into();
        assert_eq!(serde_json::to_value(&hit).unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_text_gives_ordered_scores_and_short_snippets(
        text in "(\\PC{1,8}|[a-cİẞ`'<>:._+\n -]{1,12}| robot ){1,60}",
        snippet_chars in 0..120usize,
    ) {
        let question: String = text.chars().skip(text.chars().count() / 2).chain("robot".chars()).collect();
        let mut options = SearchOptions { queries: vec![text.clone()], ..SearchOptions::default() };
        options.ranking.snippet_chars = Some(snippet_chars);
        let index = open(vec![page("any", &text), page("robot", "A robot.")]);
        for search in [keyword_search, hybrid_search] {
            let hits = search(&index, &question, &options).hits;
            prop_assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
            prop_assert!(hits.iter().all(|hit| (0.0..=1.0).contains(&hit.score)));
            prop_assert!(hits.iter().all(|hit| hit.snippet.chars().count() <= snippet_chars));
        }
    }
}

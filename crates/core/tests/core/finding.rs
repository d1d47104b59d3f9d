//! What a reader types finds what the author wrote.

use crate::support::*;
use askbook_core::*;
use askbook_protocol::*;
use std::cell::RefCell;

/// The number of the page that `question` finds first by keywords.
#[track_caller]
fn check(language: &str, pages: &[&str], questions: &[(&str, usize)]) {
    let mut index = MemoryIndex::new(Some(language), ChunkOptions::default()).unwrap();
    for (number, text) in pages.iter().enumerate() {
        index.upsert(page(&number.to_string(), text), Vec::new()).unwrap();
    }
    for &(question, expected) in questions {
        let result = keyword_search(&open_memory(&index), question, &SearchOptions::default());
        assert_eq!(
            result.hits.first().map(|hit| hit.passage.document_id.clone()),
            Some(expected.to_string()),
            "{question}"
        );
    }
}

#[test]
fn words_are_found_joined_or_parted() {
    let pages = [
        "Mount the filesystem.",
        "A file is kept.",
        "The system runs.",
        "Use nodejs on a co\u{ad}op.",
        "Set up log-in.",
    ];
    check("en", &pages, &[("file system", 0), ("Node.js", 3), ("coop", 3), ("login", 4), ("log in", 4)]);
}

#[test]
fn typed_accents_and_tones_win_over_their_bare_twins() {
    check("vi", &["Con ma ở đây.", "Con mã ở đây.", "Con má ở đây."], &[("mã", 1), ("má", 2)]);
    check("es", &["El ano del pez.", "El año del pez."], &[("año", 1)]);
}

#[test]
fn signs_are_part_of_names() {
    check("en", &["A search for a tree.", "The A* search.", "The B+ tree."], &[("A*", 1), ("what is a B+ tree", 2)]);
}

#[test]
fn a_title_is_found_with_or_without_its_number() {
    let pages = ["# Gaits\n\nWalking, walking and more walking.", "# 2.2 Walking\n\nOne foot stays down."];
    check("en", &pages, &[("walking", 1), ("2.2 Walking", 1)]);
}

#[test]
fn a_snippet_shows_the_other_spelling() {
    let index = open(vec![page("a.md", &format!("{}Join the Wi-Fi now.", "The lamp is on. ".repeat(30)))]);
    assert!(keyword_search(&index, "wifi", &SearchOptions::default()).hits[0].snippet.contains("Wi-Fi"));
}

#[test]
fn the_encoder_reads_what_was_typed() {
    struct Listener(RefCell<Vec<String>>);
    impl Embedder for Listener {
        async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
            self.0.borrow_mut().push(text.into());
            Ok(Thesaurus::vector(text))
        }
    }
    let (index, listener) = (open(robot_book()), Listener(RefCell::default()));
    let result =
        pollster::block_on(index.search(&["Litium".into()], &RankingOptions::default(), Some(&listener))).unwrap();
    assert_eq!(result.corrections, [Correction { typed: "litium".into(), searched: "lithium".into() }]);
    assert_eq!(listener.0.take(), ["Litium"]);
}

#[test]
fn what_a_filter_leaves_out_does_not_cover_a_question() {
    let index = open(robot_book());
    let within = |path: &str| {
        let filter = Some(Filter { paths: vec![path.into()], ..Filter::default() });
        ranked(RankingOptions { filter, ..RankingOptions::default() })
    };
    for search in [keyword_search, hybrid_search] {
        assert!(search(&index, "swollen lithium battery of a robot", &within("power.md")).covered);
        assert!(!search(&index, "swollen lithium battery of a robot", &within("sensors")).covered);
    }
}

#[test]
fn a_prefix_is_completed_with_the_words_of_titles_first() {
    let index = open(robot_book());
    assert_eq!(pollster::block_on(index.complete("Li", 1)).unwrap(), ["lidar"]);
    assert_eq!(pollster::block_on(index.complete("lith", 5)).unwrap(), ["lithium"]);
    assert!(pollster::block_on(index.complete("zz", 5)).unwrap().is_empty());
}

//! Cutting documents into passages.

use crate::support::{page, seeded};
use askbook_core::*;
use askbook_protocol::*;
use proptest::prelude::*;
use std::sync::Arc;

fn cut(content: &str) -> Vec<Passage> {
    chunk(&page("guide.md", content), &ChunkOptions::default())
}

fn prose(sentences: usize) -> String {
    (0..sentences)
        .map(|n| format!("Sentence number {n} says a little more about the robot."))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn passages_know_their_section_link_and_blocks() {
    let text = prose(3);
    let passages = cut(&format!(
        "# Guide\n\n{text}\n\n## Set up {{#install}}\n\n{text}\n\n```sh\n# not a heading\n```\n\n\
         ### Notes\n\n{text} So $x^2$ holds.\n\n## Notes\n\n{text} It costs $5 or $6.\n\n| a | b |"
    ));
    let facts = |p: &Passage| {
        format!("{} {} {} {:?} {:?}", p.id, p.section, p.url, p.trail, p.metadata.keys().collect::<Vec<_>>())
    };
    assert_eq!(
        passages.iter().map(facts).collect::<Vec<_>>(),
        [
            r#"guide.md:0000 Guide /docs/guide [] []"#,
            r#"guide.md:0001 Set up /docs/guide#install ["Set up"] ["hasCode"]"#,
            r#"guide.md:0002 Notes /docs/guide#notes ["Set up", "Notes"] ["hasMath"]"#,
            r#"guide.md:0003 Notes /docs/guide#notes-1 ["Notes"] ["hasTable"]"#,
        ]
    );
    assert_eq!(passages[0].text, text);
}

#[test]
fn the_shortest_pages_keep_their_text() {
    assert_eq!(cut("Hi.")[0].text, "Hi.");
    assert_eq!(cut("# Only a title")[0].title, "Only a title");
    assert_eq!(cut(" \n\n").len(), 0);
}

#[test]
fn code_that_fits_stays_whole_even_beside_a_short_paragraph() {
    let code = format!("```rust\n{}```", "let value = compute(1, 2);\n\n".repeat(71));
    assert!((1990..=2000).contains(&code.len()));
    let passages = cut(&format!("Look at this example:\n\n{code}\n\nThat is all."));
    assert!(passages.iter().any(|passage| passage.text == code));
    assert!(passages.iter().all(|passage| (100..=2000).contains(&passage.text.len())));
}

#[test]
fn long_paragraphs_are_cut_between_sentences_unless_told_otherwise() {
    let document = page("guide.md", &prose(60));
    let ends_sentences = |options| chunk(&document, &options).iter().all(|passage| passage.text.ends_with("robot."));
    assert!(ends_sentences(ChunkOptions::default()));
    assert!(!ends_sentences(ChunkOptions { prefer_sentences: false, ..ChunkOptions::default() }));

    let document = page("guide.md", &vec![prose(11); 6].join("\n\n"));
    let count =
        |prefer_paragraphs| chunk(&document, &ChunkOptions { prefer_paragraphs, ..ChunkOptions::default() }).len();
    assert_eq!((count(true), count(false)), (6, 4));
}

#[test]
fn overlap_repeats_whole_words() {
    let options = ChunkOptions { max_chars: 300, overlap_chars: 60, ..ChunkOptions::default() };
    let document = page("guide.md", &prose(20));
    let passages = chunk(&document, &options);
    assert!(passages.len() > 3);
    for pair in passages.windows(2) {
        assert!((45..=60).contains(&(pair[0].end - pair[1].start)));
        assert!(document.content[..pair[1].start as usize].ends_with(' '));
    }
}

#[test]
fn form_feeds_give_page_ranges() {
    let pages: Vec<_> = cut(&format!("{0}\n\n\u{C}{1}\u{C}{1}\n\n\u{C}{0}", prose(18), prose(5)))
        .iter()
        .map(|p| p.pages.clone())
        .collect();
    assert_eq!(pages, [(1, 1), (2, 3), (4, 4)].map(|(first, last)| Some(PageRange { first, last, labels: None })));
    assert_eq!(cut("No breaks.")[0].pages, None);
}

#[test]
fn contradictory_options_are_refused() {
    for (max_chars, min_chars, overlap_chars) in [(0, 0, 0), (50, 100, 0), (200, 10, 101)] {
        let options = ChunkOptions { max_chars, min_chars, overlap_chars, ..ChunkOptions::default() };
        assert_eq!(options.validate().unwrap_err().code(), "invalid_input");
    }
}

fn markdown() -> impl Strategy<Value = String> {
    let block = prop_oneof![
        "([A-Zé][a-zß ]{0,60}[.?] ){1,40}",
        "#{1,4} [a-z]{1,12}",
        "```\n(    [a-z(){} ]{0,70}\n){0,60}(```)?",
        "(\\| [a-z]{1,20} \\|\n){1,9}",
        "[机器人。]{1,1500}",
        "[a-z]{1,2500}",
        "[ \r\u{C}$#`~a\n]{0,30}",
    ];
    prop::collection::vec(block, 0..10).prop_map(|blocks| blocks.join("\n\n"))
}

fn options() -> impl Strategy<Value = ChunkOptions> {
    let custom =
        (1..600usize, 0..=100usize, 0..=50usize, any::<[bool; 2]>()).prop_map(|(max, min, overlap, prefer)| {
            let [prefer_paragraphs, prefer_sentences] = prefer;
            let (min_chars, overlap_chars) = (max * min / 100, max * overlap / 100);
            ChunkOptions { max_chars: max, min_chars, overlap_chars, prefer_paragraphs, prefer_sentences }
        });
    prop_oneof![Just(ChunkOptions::default()), custom]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn passages_keep_their_bounds_and_lose_no_text(content in markdown(), options in options()) {
        let characters: Vec<char> = content.chars().collect();
        let passages = chunk(&page("guide.md", &content), &options);
        let mut left = characters.clone();
        for passage in &passages {
            let span = passage.start as usize..passage.end as usize;
            prop_assert_eq!(&passage.text, &String::from_iter(&characters[span.clone()]));
            prop_assert!(span.len() <= options.max_chars);
            prop_assert!(span.len() >= options.min_chars.min(content.trim().chars().count()) || passages.len() == 1);
            left[span].fill(' ');
        }
        for line in String::from_iter(left).lines().filter(|line| !line.trim().is_empty()) {
            let heading = line.trim().trim_start_matches('#').trim();
            prop_assert!(passages.iter().any(|p| p.title == heading || p.section == heading), "lost {:?}", line);
        }
    }
}

#[test]
fn passages_share_their_documents_metadata() {
    let mut document = Document::new("a", prose(200));
    document.metadata.insert("notes".into(), "long".repeat(1000));
    let shares = |passages: &[Passage]| {
        passages.len() > 1 && passages.iter().all(|it| Arc::ptr_eq(&it.metadata, &passages[0].metadata))
    };
    assert!(shares(&chunk(&document, &ChunkOptions::default())));
    assert!(shares(&pollster::block_on(crate::support::open(vec![document.clone()]).all_passages()).unwrap()));
    let mut index = MemoryIndex::new(Some("en"), ChunkOptions::default()).unwrap();
    index.upsert(document, Vec::new()).unwrap();
    assert_eq!(String::from_utf8_lossy(&index.serialize()).matches("notes").count(), 1);
}

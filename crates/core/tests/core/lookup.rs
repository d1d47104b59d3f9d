//! What the search box finds, and what it makes of the text.

use crate::support::*;
use askbook_protocol::*;
use proptest::prelude::*;

fn book() -> Vec<Document> {
    let pages = [
        ("publish.md", "# Publishing\n\nPublishing makes a crate public. Publish it with cargo, and publish often."),
        ("privacy.md", "# Privacy\n\nAn item is private until you write `pub` before it."),
        ("life.md", "# Lifetimes\n\nA lifetime is how long a reference is valid. A HashMap gives error E0382."),
        ("pid.md", "# Control\n\n## Integral windup\n\nThe sum grows while the gears are meshing. Call `robot.init`."),
        ("radio.md", "# Radio\n\nWi-Fi carries the initial commands past a wall, to stop a cargo drone."),
        ("recap.md", "# Review\n\n## Lifetimes again\n\nSee the earlier page."),
        ("urdu.md", "# کیلیبریشن\n\nسینسر کی کیلیبریشن ضروری ہے۔"),
    ];
    pages.map(|(id, content)| page(id, content)).into()
}

fn lookup(text: &str, top_k: usize) -> LookupResult {
    let options = RankingOptions { top_k: Some(top_k), ..RankingOptions::default() };
    pollster::block_on(open(book()).lookup(text, &options)).unwrap()
}

#[track_caller]
fn check_pages(text: &str, expected: &[&str]) {
    let hits = lookup(text, expected.len()).found.hits;
    assert_eq!(hits.iter().map(|hit| &hit.passage.path).collect::<Vec<_>>(), expected);
}

#[test]
fn a_whole_word_beats_a_prefix_and_a_page_beats_a_heading() {
    check_pages("pub", &["privacy.md", "publish.md"]);
    check_pages("publ", &["publish.md"]);
    check_pages("lifetime", &["life.md", "recap.md"]);
}

#[test]
fn the_text_is_completed_as_the_first_hit_spells_it() {
    for (typed, expected) in [
        ("integral wi", "integral windup"),
        ("lifet", "lifetime"),
        ("Lifetim", "Lifetime"),
        ("What is a lifet", "What is a lifetime"),
        ("what is integral win", "what is integral windup"),
        ("hashm", "HashMap"),
        ("e03", "E0382"),
        ("robot.ini", "robot.init"),
        ("Intgeral wind", "Intgeral windup"),
        ("سینسر کیلیب", "سینسر کیلیبریشن"),
    ] {
        assert_eq!(lookup(typed, 5).completed.as_deref().unwrap_or(typed), expected);
    }
}

#[test]
fn a_finished_word_or_a_real_question_is_left_as_it_is() {
    let questions = ["What is a lifet?", "what is pasta", "how do gears mesh", "can I stop a car", "Who sells lifet"];
    for typed in ["pub", "gear", "lifet ", "Lifetimes", "zebra", "an", "pasta", "lfiet", "Intgeral windup "]
        .into_iter()
        .chain(questions)
    {
        assert_eq!(lookup(typed, 5).completed, None, "{typed}");
    }
}

#[test]
fn it_tells_of_ignored_words_further_hits_and_titles() {
    assert_eq!(lookup("Zebra gears", 5).ignored, ["Zebra"]);
    assert!(["the gears", "gears mes", "integ wind"].iter().all(|text| lookup(text, 5).ignored.is_empty()));
    assert_eq!([1, 2].map(|top_k| lookup("lifetime", top_k).more), [Some(true), Some(false)]);
    assert_eq!(["lifetime", "reference"].map(|text| lookup(text, 5).title_hits), [vec![0], vec![]]);
}

#[test]
fn a_word_is_marked_as_the_book_spells_it() {
    assert!(lookup("کیلیب", 5).marks.contains(&"کیلیبریشن".into()));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_text_gives_finite_scores_and_no_blank_question(text in "(lifet|pub|robot|wi|the|İ|ß|ﬁ|关|کی|[ .:?\u{200c}\u{301}]){0,6}") {
        let result = lookup(&text, 5);
        prop_assert!(result.found.hits.iter().all(|hit| hit.score.is_finite()));
        prop_assert!(result.completed.is_none_or(|completed| !completed.is_empty()));
    }
}

#[test]
fn a_name_is_completed_wherever_a_shard_ends() {
    let name = |number: usize| format!("robot.{number:04}_{}", "x".repeat(40));
    let pages = (0..600).map(|number| page(&format!("{number:04}.md"), &format!("Call `{}`.", name(number))));
    let index = open(pages.collect());
    assert!(index.files().iter().filter(|(_, file)| file.path.starts_with("terms")).count() > 3);
    let options = RankingOptions { top_k: Some(10), ..RankingOptions::default() };
    for tens in 0..60 {
        let hits = pollster::block_on(index.lookup(&format!("robot.{tens:03}"), &options)).unwrap().found.hits;
        assert_eq!(hits.iter().filter(|hit| hit.passage.path.starts_with(&format!("{tens:03}"))).count(), 10);
    }
}

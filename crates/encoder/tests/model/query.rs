//! Which parts the query encoder asks for, and how both encoders treat long text.

use askbook_encoder::{BOOK_PART, Part, QueryEncoder};

use crate::support::{Folder, dot, embed, find, load, supply};

fn parts_for(book: &str) -> Vec<Part> {
    Folder::tiny().model().query_parts([book])
}

fn words(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("w{number} ")).collect()
}

#[test]
fn loading_takes_the_header_and_then_all_the_other_eager_parts_at_once() {
    let parts = parts_for("");
    let eager: Vec<&str> = parts.iter().filter(|part| part.eager).map(|part| part.name.as_str()).collect();
    assert_eq!(supply(&mut QueryEncoder::default(), &parts, "").unwrap(), [&eager[..1], &eager[1..]]);
}

#[test]
fn only_rare_tokens_need_shards_which_come_together_and_once() {
    let parts = parts_for("w299");
    let mut encoder = load(&parts).unwrap();
    assert_eq!(encoder.missing_parts("w299 w0 zebra ?"), [""; 0]);
    assert_eq!(supply(&mut encoder, &parts, "w190 w298 w191").unwrap(), [["tokens-1", "tokens-2"]]);
    assert_eq!(encoder.missing_parts("w192 w297"), [""; 0]);
}

#[test]
fn a_wrong_shard_stays_missing() {
    let parts = parts_for("");
    let mut encoder = load(&parts).unwrap();
    assert_eq!(encoder.add_part("tokens-2", find(&parts, "tokens-1")).unwrap_err().name, "tokens-2");
    assert!(encoder.embed("w298").is_err());
    assert!(embed(&mut encoder, &parts, "w298").is_ok());
}

#[test]
fn the_book_changes_one_part_and_no_vector() {
    let [first, second] = ["w299", "w250"].map(parts_for);
    let differing: Vec<_> = first.iter().zip(&second).filter(|(a, b)| a != b).map(|(part, _)| &part.name).collect();
    assert_eq!(differing, [BOOK_PART]);
    let [first, second] = [first, second].map(|parts| embed(&mut load(&parts).unwrap(), &parts, "w299 w250").unwrap());
    assert_eq!(first, second);
}

#[test]
fn known_words_are_single_tokens() {
    let encoder = load(&parts_for("")).unwrap();
    assert_eq!(
        ["w299", "W1", "abc", "w1 w2", "?", ""].map(|word| encoder.knows_word(word)),
        [true, true, false, false, false, false]
    );
}

#[test]
fn every_token_of_a_long_passage_counts() {
    let encoder = Folder::tiny().model().passage_encoder();
    let whole = encoder.embed(&words(0..100));
    for changed in 0..100 {
        let text = format!("{} w299 {}", words(0..changed), words(changed + 1..100));
        assert_ne!(encoder.embed(&text), whole, "token {changed}");
    }
    assert!(dot(&encoder.embed(&words(0..14).repeat(3)), &encoder.embed(&words(0..14))) > 0.99999);
}

#[test]
fn a_very_long_question_costs_four_windows_that_span_it() {
    let parts = parts_for("");
    let mut encoder = load(&parts).unwrap();
    let windows =
        |numbers: &[usize]| numbers.iter().map(|number| words(number * 14..(number + 1) * 14)).collect::<String>();
    let long = embed(&mut encoder, &parts, &words(0..140)).unwrap();
    assert_eq!(long, embed(&mut encoder, &parts, &windows(&[0, 3, 6, 9])).unwrap());
    assert_ne!(long, embed(&mut encoder, &parts, &windows(&[0, 3, 6])).unwrap());
}

//! How the query encoder fetches its parts, and how both encoders treat long text.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::Poll;

use askbook_encoder::{BOOK_PART, Part, QueryEncoder, QueryError};
use pollster::block_on;

use crate::support::{Folder, dot, embed, find, load};

/// Serves parts after a delay, and records what was asked for.
#[derive(Default)]
struct Server {
    parts: Vec<Part>,
    requests: RefCell<Vec<String>>,
    open: Cell<usize>,
    most_open: Cell<usize>,
}

impl Server {
    fn for_book(text: &str) -> Self {
        Self { parts: Folder::tiny().model().query_parts([text]), ..Self::default() }
    }

    async fn fetch(&self, name: &str) -> Result<Vec<u8>, String> {
        self.requests.borrow_mut().push(name.into());
        self.open.update(|open| open + 1);
        self.most_open.update(|most| most.max(self.open.get()));
        let mut waited = false;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        self.open.update(|open| open - 1);
        find(&self.parts, name)
    }

    fn requests_for(&self, encoder: &QueryEncoder, text: &str) -> Vec<String> {
        block_on(encoder.embed(text, async |name: &str| self.fetch(name).await)).unwrap();
        self.requests.take()
    }
}

fn words(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("w{number} ")).collect()
}

#[test]
fn loading_fetches_exactly_the_eager_parts_and_overlaps_them() {
    let server = Server::for_book("");
    block_on(QueryEncoder::load(async |name: &str| server.fetch(name).await)).unwrap();
    let eager: Vec<&str> = server.parts.iter().filter(|part| part.eager).map(|part| part.name.as_str()).collect();
    assert_eq!(server.requests.take(), eager);
    assert_eq!(server.most_open.get(), eager.len() - 1);
}

#[test]
fn only_rare_tokens_need_shards_which_come_together_and_once() {
    let server = Server::for_book("w299");
    let encoder = load(&server.parts).unwrap();
    assert_eq!(server.requests_for(&encoder, "w299 w0 zebra ?"), [""; 0]);
    assert_eq!(server.requests_for(&encoder, "w190 w298 w191"), ["tokens-1", "tokens-2"]);
    assert_eq!(server.most_open.get(), 2);
    assert_eq!(server.requests_for(&encoder, "w192 w297"), [""; 0]);
}

#[test]
fn a_failed_or_wrong_shard_can_be_fetched_again() {
    let parts = Server::for_book("").parts;
    let encoder = load(&parts).unwrap();
    assert!(matches!(embed(&encoder, &[], "w298"), Err(QueryError::Fetch(message)) if message == "no tokens-2"));
    let swapped = block_on(encoder.embed("w298", async |_: &str| find(&parts, "tokens-1")));
    assert!(matches!(swapped, Err(QueryError::Damaged(part)) if part.name == "tokens-2"));
    assert!(embed(&encoder, &parts, "w298").is_ok());
}

#[test]
fn the_book_changes_one_part_and_no_vector() {
    let [first, second] = ["w299", "w250"].map(|book| Server::for_book(book).parts);
    let differing: Vec<_> = first.iter().zip(&second).filter(|(a, b)| a != b).map(|(part, _)| &part.name).collect();
    assert_eq!(differing, [BOOK_PART]);
    let [first, second] = [first, second].map(|parts| embed(&load(&parts).unwrap(), &parts, "w299 w250").unwrap());
    assert_eq!(first, second);
}

#[test]
fn known_words_are_single_tokens() {
    let encoder = load(&Server::for_book("").parts).unwrap();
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
    let parts = Server::for_book("").parts;
    let encoder = load(&parts).unwrap();
    let windows =
        |numbers: &[usize]| numbers.iter().map(|number| words(number * 14..(number + 1) * 14)).collect::<String>();
    let long = embed(&encoder, &parts, &words(0..140)).unwrap();
    assert_eq!(long, embed(&encoder, &parts, &windows(&[0, 3, 6, 9])).unwrap());
    assert_ne!(long, embed(&encoder, &parts, &windows(&[0, 3, 6])).unwrap());
}

//! A question in a long session follows its latest turns, and reads no others.

use askbook_engine::history::History;
use askbook_protocol::Rating;

use super::support::{World, ask, run};

fn recalled(history: &History, session_id: &str) -> Vec<String> {
    run(history.turns_so_far(session_id)).unwrap().into_iter().map(|turn| turn.question).collect()
}

fn numbers(range: std::ops::Range<usize>) -> Vec<String> {
    range.map(|number| number.to_string()).collect()
}

/// A session of a hundred turns, each asked as the pipeline does.
fn long_session(history: &History) -> String {
    let id = ask(history, None, "0").session_id;
    for number in 1..100_usize {
        assert_eq!(recalled(history, &id), numbers(number.saturating_sub(20)..number));
        ask(history, Some(&id), &number.to_string());
    }
    id
}

#[test]
fn only_the_latest_turns_are_read() {
    let world = World::new();
    let history = world.tab();
    let id = long_session(&history);
    world.rows_read.set(0);
    assert_eq!(recalled(&history, &id), numbers(80..100));
    assert_eq!(world.rows_read.get(), 21, "the session and twenty turns");
}

#[test]
fn what_another_tab_adds_or_changes_is_seen() {
    let world = World::new();
    let (history, other) = (world.tab(), world.tab());
    let id = long_session(&history);
    let added = ask(&other, Some(&id), "100");
    assert_eq!(recalled(&history, &id), numbers(81..101));
    run(other.rate(&added.id, Some(Rating::Up))).unwrap();
    assert_eq!(run(history.turns_so_far(&id)).unwrap()[19].rating, Some(Rating::Up));
}

#[test]
fn an_old_question_follows_the_turns_before_it() {
    let history = World::new().tab();
    let turns = super::support::turns(&history, &long_session(&history));
    assert_eq!(run(history.turns_before(&turns[30])).unwrap(), turns[10..30]);
}

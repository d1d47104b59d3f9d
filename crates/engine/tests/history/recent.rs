//! A question in a long session follows its latest turns, and reads no others.

use askbook_engine::history::History;
use askbook_engine::store::Table;
use askbook_protocol::{ExportFormat, Rating};

use super::support::{World, ask, export_as, import, run};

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

fn last_questions(history: &History, session_id: &str, last: usize) -> Vec<String> {
    let conversation = run(history.end_of_conversation(session_id, last)).unwrap().unwrap();
    conversation.turns.into_iter().map(|turn| turn.question).collect()
}

#[test]
fn a_new_tab_reads_only_the_end_of_a_long_chat_even_if_that_was_imported() {
    let (world, importing) = (World::new(), World::new());
    let id = long_session(&world.tab());
    let file = export_as(&world.tab(), ExportFormat::Json, None);
    assert!(!file.contains("latestTurnIds"));
    import(&importing.tab(), &file).unwrap();
    for world in [world, importing] {
        world.rows_read.set(0);
        assert_eq!(last_questions(&world.tab(), &id, 5), numbers(95..100));
        assert_eq!(world.rows_read.get(), 21, "the session and twenty turns");
        assert_eq!(last_questions(&world.tab(), &id, 30), numbers(70..100));
    }
}

#[test]
fn a_session_that_lists_no_turns_or_a_damaged_one_is_read_whole() {
    let world = World::new();
    let history = world.tab();
    let id = long_session(&history);
    let last = ask(&history, Some(&id), "damaged");
    world.overwrite(Table::Turns, &format!("{id}/{}/", last.id), "{");
    assert_eq!(last_questions(&history, &id, 20), numbers(80..100));

    let row = world.disk.rows(Table::Sessions, "").remove(0);
    world.overwrite(Table::Sessions, &row.key, &row.json.replace("latestTurnIds", "unknown"));
    ask(&history, Some(&id), "100");
    assert_eq!(recalled(&history, &id), numbers(81..101));
}

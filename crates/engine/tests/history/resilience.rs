//! Damaged records, interrupted answers, and storage that fills up or goes away.

use askbook_engine::store::Table;
use askbook_protocol::{ExportFormat, ImportOptions, Incomplete, ListOptions, State};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{World, ask, export_as, import, run, submit, titles, turns};

#[test]
fn a_damaged_turn_is_counted_and_hides_no_other() {
    let world = World::new();
    let history = world.tab();
    let first = ask(&history, None, "First?");
    let second = ask(&history, Some(&first.session_id), "Second?");
    let another_turn = serde_json::to_string(&second).unwrap();
    for damage in ["hello world", "", "{}", "null", &another_turn] {
        world.overwrite(Table::Turns, &format!("{}/{}/", first.session_id, first.id), damage);
        let conversation = run(history.conversation(&first.session_id)).unwrap().unwrap();
        assert_eq!((conversation.turns, conversation.damaged_turns), (vec![second.clone()], 1));
    }
}

#[test]
fn a_damaged_session_is_rebuilt_from_its_turns() {
    let world = World::new();
    let history = world.tab();
    let turn = ask(&history, None, "First?");
    world.overwrite(Table::Sessions, &format!("{}/", turn.session_id), "{\"id\":");
    world.overwrite(Table::Sessions, "stray", "hello world");

    assert_eq!(titles(&history, ListOptions::default()), ["First?"]);
    ask(&history, Some(&turn.session_id), "Second?");
    assert_eq!(run(history.conversation(&turn.session_id)).unwrap().unwrap().session.query_count, 2);
}

#[test]
fn an_unfinished_turn_is_interrupted_only_once_no_tab_answers_it() {
    let world = World::new();
    let mut turn = submit(&world.tab(), None, "First?");
    (turn.state, turn.text) = (State::Processing, "So far".into());
    run(world.tab().save(&turn)).unwrap();

    world.live_turns.replace(vec![turn.id.clone()]);
    assert_eq!(turns(&world.tab(), &turn.session_id)[0], turn);
    world.live_turns.take();
    let shown = turns(&world.tab(), &turn.session_id).remove(0);
    assert_eq!((shown.state, shown.incomplete, &*shown.text), (State::Failed, Some(Incomplete::Interrupted), "So far"));
}

#[test]
fn a_lock_that_outlives_its_tab_is_not_believed_even_if_the_session_goes_on() {
    let world = World::new();
    let mut turn = submit(&world.tab(), None, "First?");
    turn.state = State::Processing;
    run(world.tab().save(&turn)).unwrap();
    world.live_turns.replace(vec![turn.id.clone()]);
    world.wait(15_000);
    ask(&world.tab(), Some(&turn.session_id), "Second?");
    assert_eq!(turns(&world.tab(), &turn.session_id)[0].incomplete, Some(Incomplete::Interrupted));
}

#[test]
fn without_locks_silence_tells_that_a_turn_was_interrupted() {
    let world = World::new();
    world.lacks_locks.set(true);
    let turn = submit(&world.tab(), None, "First?");
    assert_eq!(turns(&world.tab(), &turn.session_id)[0].state, State::Submitted);
    world.wait(15_000);
    assert_eq!(turns(&world.tab(), &turn.session_id)[0].state, State::Failed);
}

#[test]
fn a_full_disk_is_reported_loses_nothing_and_is_used_again_once_there_is_room() {
    let world = World::new();
    let history = world.tab();
    let (old, first) = (ask(&history, None, "Old?"), ask(&history, None, "First?"));
    world.is_full.set(true);
    let second = ask(&history, Some(&first.session_id), "Second?");
    let both = [first.clone(), second];
    assert_eq!(world.problem.borrow().as_deref(), Some("storage_full"));
    assert_eq!(turns(&history, &first.session_id), both);
    assert_eq!(turns(&world.tab(), &first.session_id).len(), 1);

    world.is_full.set(false);
    run(history.delete(&old.session_id)).unwrap();
    assert_eq!(*world.problem.borrow(), None);
    assert_eq!(turns(&world.tab(), &first.session_id), both);
    assert_eq!(titles(&world.tab(), ListOptions::default()), ["First?"]);
}

#[test]
fn an_import_that_may_overflow_fills_the_disk_and_holds_the_rest() {
    let world = World::new();
    let history = world.tab();
    let ids = ["A?", "B?", "C?"].map(|question| ask(&history, None, question).session_id);
    let file = export_as(&history, ExportFormat::Json, None);
    run(history.clear()).unwrap();
    world.capacity.set(Some(2));
    assert_eq!(import(&history, &file).unwrap_err().code, "storage_full");

    run(history.import(&file, ImportOptions { overflow_to_memory: true, ..Default::default() })).unwrap();
    assert_eq!(export_as(&history, ExportFormat::Json, None), file);
    assert_eq!(world.problem.borrow().as_deref(), Some("storage_full"));
    assert_eq!(ids.iter().flat_map(|id| turns(&world.tab(), id)).count(), 2);
}

#[test]
fn a_chat_goes_on_when_storage_vanishes_in_the_middle_of_an_answer() {
    let world = World::new();
    let history = world.tab();
    let mut turn = submit(&history, None, "First?");
    world.is_blocked.set(true);
    (turn.state, turn.text) = (State::Completed, "All of it".into());
    run(history.save(&turn)).unwrap();
    let second = ask(&history, Some(&turn.session_id), "Second?");

    assert_eq!(world.problem.borrow().as_deref(), Some("storage_unavailable"));
    assert_eq!(turns(&history, &second.session_id), [turn, second]);
    run(history.clear()).unwrap();
    assert!(titles(&history, ListOptions::default()).is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_disk_that_fills_and_empties_shows_what_a_roomy_one_does(
        steps in prop::collection::vec((0..4u8, any::<prop::sample::Index>(), any::<bool>()), 1..25)
    ) {
        let play = |may_fill: bool| {
            let world = World::new();
            let (history, mut ids) = (world.tab(), Vec::<String>::new());
            for (action, which, is_full) in &steps {
                world.is_full.set(may_fill && *is_full);
                match action {
                    1 | 2 if !ids.is_empty() => drop(ask(&history, Some(which.get::<String>(&ids)), "More?")),
                    3 if !ids.is_empty() => run(history.delete(&ids.remove(which.index(ids.len())))).unwrap(),
                    _ => ids.push(ask(&history, None, "New?").session_id),
                }
            }
            let sessions = run(history.list(&ListOptions::default())).unwrap();
            sessions.iter().map(|session| run(history.conversation(&session.id)).unwrap()).collect::<Vec<_>>()
        };
        prop_assert_eq!(play(true), play(false));
    }
}

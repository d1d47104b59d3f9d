//! Sessions and turns when nothing goes wrong.

use askbook_engine::history::History;
use askbook_engine::store::Table;
use askbook_protocol::{ExportFormat, ListOptions, Mode, Rating, SessionChanges, Status, Turn};

use crate::support::{MINUTE, World, ask, export_as, run, titles, turns};

fn status(history: &History, id: &str) -> Status {
    run(history.conversation(id)).unwrap().unwrap().session.status
}

#[test]
fn turns_keep_their_order_when_the_clock_stands_still_or_goes_back() {
    let world = World::new();
    let first = ask(&world.tab(), None, "First?");
    let second = ask(&world.tab(), Some(&first.session_id), "Second?");
    world.now.set(5);
    let third = ask(&world.tab(), Some(&first.session_id), "Third?");

    let conversation = run(world.tab().conversation(&first.session_id)).unwrap().unwrap();
    assert_eq!((&*conversation.session.title, conversation.session.query_count), ("First?", 3));
    assert_eq!(conversation.turns, [first, second, third]);
}

#[test]
fn a_session_has_the_mode_of_its_latest_question() {
    let history = World::new().tab();
    let id = ask(&history, None, "First?").session_id;
    let mut turn = Turn::new("Explain".into(), Some("some selected text".into()));
    history.identify(&mut turn, Some(&id));
    run(history.begin(&mut turn, false)).unwrap();
    assert_eq!(run(history.conversation(&id)).unwrap().unwrap().session.mode, Mode::SelectedText);
}

#[test]
fn a_search_names_the_turn_that_matches_best() {
    let history = World::new().tab();
    let id = ask(&history, None, "Oil?").session_id;
    let ids = ["Gear or worm?", "A worm gear?", "Worm?"].map(|question| ask(&history, Some(&id), question).id);
    run(history.update(&id, &SessionChanges { title: Some("Notes".into()), ..Default::default() })).unwrap();
    for (text, expected) in
        [("WORM", Some(0)), ("worm gear", Some(1)), ("oil gear notes worm", Some(0)), ("notes", None)]
    {
        let found = run(history.list(&ListOptions { search: Some(text.into()), ..Default::default() })).unwrap();
        assert_eq!(found[0].matched_turn_id.as_ref(), expected.map(|at: usize| &ids[at]), "{text}");
    }
}

#[test]
fn lists_are_paged_searched_and_newest_first() {
    let history = World::new().tab();
    let ids = ["Ärger", "b", "c", "d"].map(|question| ask(&history, None, question).session_id);
    ask(&history, Some(&ids[1]), "And a Gyroscope?");
    run(history.update(&ids[2], &SessionChanges { archived: Some(true), ..Default::default() })).unwrap();
    let search = |text: &str| ListOptions { search: Some(text.into()), ..Default::default() };

    assert_eq!(titles(&history, ListOptions::default()), ["b", "d", "Ärger"]);
    assert_eq!(titles(&history, ListOptions { offset: Some(1), limit: Some(1), ..Default::default() }), ["d"]);
    assert_eq!(titles(&history, ListOptions { archived: Some(true), ..Default::default() }), ["c"]);
    assert_eq!(titles(&history, search("gyro")), ["b"]);
    assert_eq!(titles(&history, search("äRGER")), ["Ärger"]);
    assert_eq!(titles(&history, search("by light")).len(), 3);
    assert!(titles(&history, search("sessionId")).is_empty());
}

#[test]
fn ended_and_abandoned_sessions_can_be_continued() {
    let world = World::new();
    let history = world.tab();
    let id = ask(&history, None, "First?").session_id;
    let set_ended =
        |ended| run(history.update(&id, &SessionChanges { ended: Some(ended), ..Default::default() })).unwrap();

    world.wait(30 * MINUTE - 1);
    assert_eq!(status(&history, &id), Status::Active);
    world.wait(1);
    assert_eq!(status(&history, &id), Status::Abandoned);
    set_ended(false);
    assert_eq!(status(&history, &id), Status::Active);
    set_ended(true);
    world.wait(60 * MINUTE);
    assert_eq!(status(&history, &id), Status::Ended);
    ask(&history, Some(&id), "Still there?");
    assert_eq!(status(&history, &id), Status::Active);
}

#[test]
fn deleting_takes_the_turns_and_a_late_save_does_not_bring_them_back() {
    let world = World::new();
    let history = world.tab();
    let (gone, kept) = (ask(&history, None, "gone"), ask(&history, None, "kept"));
    for not_an_id in ["", "id-", "/"] {
        run(history.delete(not_an_id)).unwrap();
    }
    run(world.tab().delete(&gone.session_id)).unwrap();
    run(history.save(&gone)).unwrap();

    assert_eq!(world.disk.rows(Table::Turns, "").len(), 1);
    assert_eq!(turns(&history, &kept.session_id), [kept]);
    assert_eq!(run(history.turns_so_far(&gone.session_id)).unwrap_err().code, "session_not_found");
    assert_eq!(run(history.begin(&mut gone.clone(), false)).unwrap_err().code, "session_not_found");
    assert_eq!(run(history.rate(&gone.id, None)).unwrap_err().code, "turn_not_found");
}

#[test]
fn expiry_goes_by_the_last_activity() {
    let world = World::new();
    let history = world.tab();
    let ids = ["idle", "continued"].map(|question| ask(&history, None, question).session_id);
    world.wait(10 * MINUTE);
    ask(&history, Some(&ids[1]), "More?");
    run(history.expire(5 * MINUTE)).unwrap();
    assert_eq!(titles(&history, ListOptions::default()), ["continued"]);
    assert_eq!(world.disk.rows(Table::Turns, "").len(), 2);
}

#[test]
fn a_temporary_session_never_reaches_the_disk_a_list_or_an_export() {
    let world = World::new();
    let history = world.tab();
    let id = run(history.create(&SessionChanges::default(), true)).unwrap().id;
    let turn = ask(&history, Some(&id), "A secret?");
    run(history.rate(&turn.id, Some(Rating::Up))).unwrap();

    assert_eq!(turns(&history, &id)[0].rating, Some(Rating::Up));
    assert!([Table::Sessions, Table::Turns].iter().all(|table| world.disk.rows(*table, "").is_empty()));
    assert!(titles(&history, ListOptions::default()).is_empty());
    assert!(!export_as(&history, ExportFormat::Json, None).contains("secret"));
    run(history.clear()).unwrap();
    assert_eq!(run(history.conversation(&id)), Ok(None));
}

#[test]
fn the_summary_counts_citations_and_lists_uncovered_questions() {
    let history = World::new().tab();
    let mut odd_one = ask(&history, None, "One?");
    odd_one.references[0].chunk_id = "imu:0000".into();
    let mut uncovered = ask(&history, None, "Pizza?");
    (uncovered.covered, uncovered.references[0].cited) = (false, false);
    for turn in [odd_one, uncovered, ask(&history, None, "Two?"), ask(&history, None, "Three?")] {
        run(history.save(&turn)).unwrap();
    }
    let summary = run(history.summary()).unwrap();
    let counts: Vec<_> = summary.most_cited.iter().map(|passage| (&*passage.chunk_id, passage.count)).collect();
    assert_eq!(counts, [("lidar:0000", 2), ("imu:0000", 1)]);
    assert_eq!(summary.uncovered.iter().map(|it| &it.question).collect::<Vec<_>>(), ["Pizza?"]);
}

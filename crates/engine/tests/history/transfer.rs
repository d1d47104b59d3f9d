//! Export and import.

use askbook_engine::history::History;
use askbook_engine::store::Table;
use askbook_protocol::{ExportFormat, Imported, ListOptions, Rating, SessionChanges};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::support::{World, ask, export_as, import, run, titles, turns};

fn export(history: &History) -> String {
    export_as(history, ExportFormat::Json, None)
}

fn one_turn() -> String {
    let history = World::new().tab();
    ask(&history, None, "First?");
    export(&history)
}

/// Reads a file of `tests/fixtures/history-export-v1`, which must never be edited.
fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../tests/fixtures/history-export-v1/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn the_first_export_format_is_read_and_written_unchanged() {
    let history = World::new().tab_for(Some("reader-1"));
    assert_eq!(import(&history, &fixture("history.json")), Ok(Imported { sessions: 2, turns: 6 }));
    let records = |json: &str| serde_json::from_str::<Value>(json).unwrap();
    assert_eq!(records(&export(&history)), records(&fixture("history.json")));
}

#[test]
fn choices_quizzes_figures_and_rewritten_pages_are_read_and_written_unchanged() {
    let history = World::new().tab();
    assert_eq!(import(&history, &fixture("with-study.json")), Ok(Imported { sessions: 2, turns: 4 }));
    let records = |json: &str| serde_json::from_str::<Value>(json).unwrap();
    assert_eq!(records(&export(&history)), records(&fixture("with-study.json")));
}

#[test]
fn importing_merges_and_never_takes_back_what_is_newer() {
    let (world, elsewhere) = (World::new(), World::new());
    let history = world.tab();
    let id = ask(&history, None, "First?").session_id;
    let old_file = export(&history);
    import(&elsewhere.tab(), &old_file).unwrap();
    elsewhere.wait(10);
    let added = ask(&elsewhere.tab(), Some(&id), "Asked elsewhere?");
    world.wait(20);
    ask(&history, Some(&id), "Asked here?");
    run(history.update(&id, &SessionChanges { title: Some("Renamed".into()), ..Default::default() })).unwrap();

    let other_file =
        export(&elsewhere.tab()).replace(&format!("\"{}\",\"sessionId", added.id), "\"other\",\"sessionId");
    for file in [&other_file, &old_file, &other_file] {
        import(&history, file).unwrap();
    }
    let conversation = run(history.conversation(&id)).unwrap().unwrap();
    let questions: Vec<_> = conversation.turns.iter().map(|turn| &turn.question).collect();
    assert_eq!(questions, ["First?", "Asked elsewhere?", "Asked here?"]);
    assert_eq!((&*conversation.session.title, conversation.session.query_count), ("Renamed", 3));
}

#[test]
fn edits_on_two_devices_are_all_kept_and_so_is_their_undoing() {
    let (here, there) = (World::new().tab(), World::new().tab());
    let turn = ask(&here, None, "First?");
    let edit = |history: &History, changes| run(history.update(&turn.session_id, &changes)).unwrap();
    let exchange = || {
        import(&here, &export(&there)).unwrap();
        import(&there, &export(&here)).unwrap();
        assert_eq!(export(&here), export(&there));
        let conversation = run(here.conversation(&turn.session_id)).unwrap().unwrap();
        (conversation.session.title, conversation.session.archived, conversation.turns[0].rating)
    };
    exchange();
    edit(&here, SessionChanges { title: Some("Named".into()), ..Default::default() });
    edit(&there, SessionChanges { archived: Some(true), ..Default::default() });
    run(there.rate(&turn.id, Some(Rating::Up))).unwrap();
    assert_eq!(exchange(), ("Named".into(), true, Some(Rating::Up)));
    edit(&here, SessionChanges { archived: Some(false), ..Default::default() });
    run(here.rate(&turn.id, None)).unwrap();
    assert_eq!(exchange(), ("Named".into(), false, None));
}

#[test]
fn edits_in_a_file_of_the_first_release_count_although_they_have_no_time() {
    let (history, older) = (World::new().tab(), one_turn());
    let newer =
        older.replace("\"title\":\"First?\"", "\"title\":\"Named\"").replace("\"archived\":false", "\"archived\":true");
    let newer = newer.replace("\"references\"", "\"rating\":\"down\",\"references\"");
    for file in [&older, &newer, &older] {
        import(&history, file).unwrap();
    }
    assert_eq!(export(&history), newer);
}

#[test]
fn a_temporary_chat_keeps_its_later_turns_when_its_export_is_imported() {
    let world = World::new();
    let history = world.tab();
    let id = run(history.create(&SessionChanges::default(), true)).unwrap().id;
    ask(&history, Some(&id), "First?");
    let file = export_as(&history, ExportFormat::Json, Some(&id));
    ask(&history, Some(&id), "Later?");
    world.is_full.set(true);
    assert_eq!(import(&history, &file).unwrap_err().code, "storage_full");
    assert_eq!((turns(&history, &id).len(), titles(&history, ListOptions::default()).len()), (2, 0));
    world.is_full.set(false);
    import(&history, &file).unwrap();
    assert_eq!(turns(&world.tab(), &id).len(), 2);
}

#[test]
fn an_imported_history_belongs_to_the_user_who_imports_it() {
    let history = World::new().tab_for(Some("reader-2"));
    import(&history, &format!("\u{feff}{}", fixture("history.json"))).unwrap();
    assert!(!export(&history).contains("reader-1"));
    assert_eq!(run(history.list(&ListOptions::default())).unwrap()[0].user_id.as_deref(), Some("reader-2"));
}

#[test]
fn a_bad_file_is_refused_whole() {
    let file = one_turn();
    let cases = [
        (String::new(), "import_invalid"),
        ("[]".into(), "import_invalid"),
        ("<html>".into(), "import_invalid"),
        ("[".repeat(100_000), "import_invalid"),
        (r#"{"format":"askbook-history","version":1}"#.into(), "import_invalid"),
        (file[..file.len() / 2].into(), "import_invalid"),
        (file.replace("askbook-history", "other"), "import_invalid"),
        (file.replace("\"sessionId\":\"id", "\"sessionId\":\"missing"), "import_invalid"),
        (file.replace("\"id-", "\"a/"), "import_invalid"),
        (file.replace("\"askedAt\":", "\"askedAt\":9999"), "import_invalid"),
        (file.replace("\"metadata\":{}", "\"metadata\":7"), "import_invalid"),
        (file.replace("full_book", "selected_text"), "import_invalid"),
        (r#"{"format":"askbook-history","version":2,"sessions":{"shaped":"otherwise"}}"#.into(), "import_too_new"),
    ];
    for (bad, code) in cases {
        let world = World::new();
        assert_eq!(import(&world.tab(), &bad).unwrap_err().code, code, "{bad:.300}");
        assert!(world.disk.rows(Table::Sessions, "").is_empty());
    }
}

#[test]
fn unsafe_links_and_claims_that_point_nowhere_are_dropped() {
    let history = World::new().tab();
    let file =
        one_turn().replace("\"url\":\"\"", "\"url\":\" javascript:alert(1)\"").replace("\"end\":15", "\"end\":16");
    import(&history, &file).unwrap();
    let id = run(history.list(&ListOptions::default())).unwrap().remove(0).id;
    let turn = turns(&history, &id).remove(0);
    assert_eq!((&*turn.references[0].url, turn.claims.len(), &*turn.text), ("", 0, "By light [1]."));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn export_then_import_is_lossless(
        texts in prop::collection::vec(any::<String>(), 1..4),
        number in any::<f64>().prop_filter("JSON has no infinity", |number| number.is_finite()),
        millionths in 0..=1_000_000u32,
        confidence in 0.0..=1.0f64,
    ) {
        let history = World::new().tab();
        let state = serde_json::json!({ "texts": texts, "number": number });
        let changes = SessionChanges { metadata: Some(state.clone()), state: Some(Value::Null), ..Default::default() };
        let id = run(history.create(&changes, false)).unwrap().id;
        let mut written = Vec::new();
        for text in &texts {
            let mut turn = ask(&history, Some(&id), text);
            turn.text += text;
            turn.references[0].score = f64::from(millionths) / 1e6;
            (turn.confidence, turn.structured) = (Some(confidence), Some(state.clone()));
            run(history.save(&turn)).unwrap();
            written.push(turn);
        }
        let copy = World::new().tab();
        import(&copy, &export(&history)).unwrap();
        prop_assert_eq!(turns(&copy, &id), written);
        prop_assert_eq!(run(copy.conversation(&id)), run(history.conversation(&id)));
    }

    #[test]
    fn a_damaged_file_imports_whole_or_not_at_all(
        place in any::<prop::sample::Index>(),
        cut in 0..4usize,
        insert in "[0-9\"{}\\[\\],:e.\\\\-]{0,3}",
    ) {
        let mut file = one_turn();
        let start = place.index(file.len() - cut);
        file.replace_range(start..start + cut, &insert);
        let history = World::new().tab();
        let imported = import(&history, &file).map_or(0, |imported| imported.sessions);
        prop_assert_eq!(titles(&history, ListOptions::default()).len(), imported);
        prop_assert!(run(history.export(ExportFormat::Markdown, None, "", &mut |_| ())).is_ok());
    }
}

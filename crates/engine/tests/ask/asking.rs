//! Who answers a new question, from what, and what is stored.

use askbook_chat::Ending;
use askbook_protocol::{AnswerKind, AskOptions, Incomplete, Problem, ReferenceKind, State, TurnOptions};
use serde_json::json;

use crate::support::{Desk, QUESTION, answering, following, forced, found, run};

const SELECTION: &str = "Text that the reader selected.";

fn with(turn: TurnOptions) -> AskOptions {
    AskOptions { answer: answering(turn), ..AskOptions::default() }
}

fn selecting() -> AskOptions {
    AskOptions { selected_text: Some(SELECTION.into()), ..Default::default() }
}

#[test]
fn an_answer_is_reported_in_steps_and_stored_with_what_it_cites() {
    let desk = Desk::new();
    let turn = desk.ask_plainly();
    assert_eq!(desk.steps.borrow()[..2], ["Submitted with 0", "Processing with 3"]);
    assert_eq!(desk.steps.borrow().last(), Some(&turn.text));
    assert_eq!((turn.state, turn.kind, &*turn.text), (State::Completed, AnswerKind::Generated, "By timing light [2]."));
    let cited: Vec<_> = turn.citations().map(|it| (&*it.chunk_id, &*it.index_version)).collect();
    assert_eq!(cited, [("lidar:2", "v1")]);
    assert_eq!(desk.stored(), [turn]);
}

#[test]
fn the_prompt_options_say_how_many_hits_are_offered() {
    for (max_chunks, offered) in [(None, 5), (Some(10), 10)] {
        let mut desk = Desk::new();
        desk.settings.prompt.max_chunks = max_chunks;
        *desk.found.get_mut() = found(10, true);
        assert_eq!(desk.ask_plainly().references.len(), offered);
        assert_eq!(desk.prompts.borrow()[0].sources.len(), offered);
    }
}

#[test]
fn an_uncovered_question_is_refused_unless_it_is_forced_and_someone_can_answer() {
    let check = |has_model, hits, options: AskOptions, expected| {
        let mut desk = Desk { has_model, ..Desk::new() };
        *desk.found.get_mut() = found(hits, false);
        let turn = run(desk.ask(QUESTION, &options)).unwrap();
        // The model cites its second source, which shows that the book has something to say.
        let is_cited = expected == AnswerKind::Generated && hits > 0;
        assert_eq!((turn.kind, turn.covered, turn.references.len()), (expected, is_cited, hits));
        assert_eq!(desk.prompts.borrow().len(), usize::from(expected == AnswerKind::Generated));
    };
    check(true, 2, AskOptions::default(), AnswerKind::NotCovered);
    check(true, 2, forced(), AnswerKind::Generated);
    check(true, 0, forced(), AnswerKind::Generated);
    check(false, 2, forced(), AnswerKind::Quotations);
    check(false, 0, forced(), AnswerKind::NotCovered);
}

#[test]
fn a_question_that_is_not_accepted_leaves_no_trace() {
    let desk = Desk::new();
    let unknown_session = AskOptions { session_id: Some("unknown".into()), ..Default::default() };
    for (question, options, code) in [
        (" ", AskOptions::default(), "question_too_short"),
        (QUESTION, with(TurnOptions { selection_only: Some(true), ..Default::default() }), "selection_required"),
        (QUESTION, unknown_session, "session_not_found"),
    ] {
        assert_eq!(run(desk.ask(question, &options)).unwrap_err().code, code);
    }
    assert!(desk.stored().is_empty() && desk.searches.borrow().is_empty() && desk.steps.borrow().is_empty());
}

#[test]
fn small_talk_and_a_refusal_leave_the_topic_as_it_was() {
    let desk = Desk::without_model();
    let first = desk.ask_plainly();
    let covering = desk.found.replace(found(0, false));
    assert_eq!(run(desk.ask("Who won the cup?", &following(&first))).unwrap().kind, AnswerKind::NotCovered);
    *desk.found.borrow_mut() = covering;
    run(desk.ask("thanks", &following(&first))).unwrap();
    run(desk.ask("Why?", &following(&first))).unwrap();
    assert_eq!(desk.searches.borrow()[2..], [("Why?".into(), vec![QUESTION.into()])]);
}

#[test]
fn in_a_conversation_the_model_judges_what_the_book_does_not_seem_to_cover() {
    let desk = Desk::new();
    let first = desk.ask_plainly();
    *desk.found.borrow_mut() = found(2, false);
    let turn = run(desk.ask("Who won the cup?", &following(&first))).unwrap();
    assert_eq!((turn.kind, turn.covered), (AnswerKind::Generated, true));
    assert_eq!(desk.searches.borrow()[2].0.trim(), QUESTION);
    let messages = &desk.prompts.borrow()[1].messages;
    let between: Vec<_> = messages[1..messages.len() - 1].iter().map(|message| &message.content).collect();
    assert_eq!(between, [QUESTION, "By timing light."]);
}

#[test]
fn a_failed_search_fails_the_turn_unless_there_is_a_selection_to_answer_from() {
    let (mut desk, offline) = (Desk::new(), Problem::new("index_unreachable", ""));
    *desk.found.get_mut() = Err(offline.clone());
    let failed = desk.ask_plainly();
    assert_eq!((failed.state, failed.error), (State::Failed, Some(offline.clone())));

    let turn = run(desk.ask(QUESTION, &selecting())).unwrap();
    assert_eq!((turn.state, turn.notice), (State::Completed, Some(offline)));
    assert_eq!(turn.references.iter().map(|it| it.kind).collect::<Vec<_>>(), [ReferenceKind::Selection]);
}

#[test]
fn a_stop_during_the_search_is_a_stop_even_with_a_selection() {
    let mut desk = Desk::new();
    *desk.found.get_mut() = Err(Problem::aborted());
    let turn = run(desk.ask(QUESTION, &selecting())).unwrap();
    assert_eq!((turn.incomplete, turn.error), (Some(Incomplete::Stopped), Some(Problem::aborted())));
    assert!(desk.prompts.borrow().is_empty());
}

#[test]
fn a_model_that_fails_leaves_its_text_and_the_passages() {
    let mut desk = Desk::new();
    *desk.reply.get_mut() = ("By timing", Some(Ending::Failed(Problem::new("llm_connection_lost", ""))));
    let turn = desk.ask_plainly();
    assert_eq!((turn.state, turn.incomplete), (State::Failed, Some(Incomplete::Failed)));
    assert_eq!((&*turn.text, turn.references.len()), ("By timing", 3));
    assert_eq!(desk.stored(), [turn]);
}

#[test]
fn without_retrieval_nothing_is_searched_and_a_model_is_needed() {
    let options = with(TurnOptions { retrieval: Some(false), ..TurnOptions::default() });
    let desk = Desk::new();
    let turn = run(desk.ask(QUESTION, &options)).unwrap();
    assert_eq!((turn.state, turn.options), (State::Completed, Some(json!({ "retrieval": false }))));
    assert!(desk.searches.borrow().is_empty() && turn.references.is_empty());
    assert_eq!(run(Desk::without_model().ask(QUESTION, &options)).unwrap().error.unwrap().code, "llm_required");
}

#[test]
fn a_search_with_too_many_queries_is_refused() {
    let options = askbook_protocol::SearchOptions { queries: vec!["light".into(); 9], ..Default::default() };
    assert_eq!(run(askbook_engine::search(&Desk::new(), QUESTION, &options)).unwrap_err().code, "invalid_input");
}

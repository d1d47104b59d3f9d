//! Answering a stored question again.

use askbook_chat::Ending;
use askbook_protocol::{AskOptions, Problem, SelectionPlace, State, Turn, TurnOptions};

use crate::support::{Desk, QUESTION, following, found, run};

fn again(desk: &Desk, turn: &Turn) -> Turn {
    run(desk.regenerate(turn, TurnOptions::default())).unwrap()
}

#[test]
fn the_new_answer_takes_the_place_of_the_old_and_does_not_see_later_turns() {
    let desk = Desk::new();
    let first = desk.ask_plainly();
    let second = run(desk.ask("And a sonar?", &following(&first))).unwrap();
    desk.reply.borrow_mut().0 = "With light [1].";
    let redone = again(&desk, &first);
    assert_eq!((&redone.id, redone.asked_at, &*redone.text), (&first.id, first.asked_at, "With light [1]."));
    assert_eq!(desk.prompts.borrow()[2].messages, desk.prompts.borrow()[0].messages);
    assert_eq!(desk.stored(), [redone, second]);
}

#[test]
fn a_complete_answer_outlasts_a_failure_and_a_refusal() {
    let desk = Desk::new();
    let first = desk.ask_plainly();
    *desk.reply.borrow_mut() = ("A start that is longer than all of the first", Some(Ending::Stopped));
    assert_eq!(again(&desk, &first), Turn { error: Some(Problem::aborted()), ..first.clone() });
    *desk.found.borrow_mut() = found(1, false);
    assert_eq!(again(&desk, &first).error.unwrap().code, "not_covered");
    assert_eq!(desk.stored(), [first]);
}

#[test]
fn of_two_partial_answers_the_longer_stays() {
    let desk = Desk::new();
    let stop_after = |text| desk.reply.replace((text, Some(Ending::Stopped)));
    stop_after("By timing");
    let first = desk.ask_plainly();
    for (text, kept) in [("By", "By timing"), ("By timing light", "By timing light")] {
        stop_after(text);
        assert_eq!(again(&desk, &first).text, kept);
        assert_eq!((desk.stored()[0].state, &*desk.stored()[0].text), (State::Failed, kept));
    }
}

#[test]
fn a_selection_keeps_its_place() {
    let desk = Desk::new();
    let selection_source = Some(SelectionPlace { url: "/sensors#lidar".into(), ..SelectionPlace::default() });
    let options =
        AskOptions { selected_text: Some("Some selected text.".into()), selection_source, ..AskOptions::default() };
    let first = run(desk.ask(QUESTION, &options)).unwrap();
    assert_eq!(again(&desk, &first).references[0].url, "/sensors#lidar");
}

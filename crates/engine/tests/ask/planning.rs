//! When a model's plan is followed, and when it is not.

use std::pin::pin;
use std::task::Poll;

use askbook_protocol::{AskOptions, Intent, State};

use crate::support::{Desk, QUESTION, run};

fn planning(plan: &'static str) -> Desk {
    Desk { plan: Some(plan), ..Desk::new() }
}

#[test]
fn passages_show_before_the_plan_and_are_searched_again_with_it() {
    let desk = planning(r#"{"intent": "book", "queries": ["time of flight"]}"#);
    let turn = desk.ask_plainly();
    assert_eq!(
        desk.steps.borrow()[..4],
        ["Submitted with 0", "Submitted with 3", "Submitted with 3", "Processing with 3"]
    );
    assert_eq!(*desk.searches.borrow(), [(QUESTION.into(), vec![]), (QUESTION.into(), vec!["time of flight".into()])]);
    assert_eq!(turn.plan.as_ref().unwrap().queries, ["time of flight"]);
    assert_eq!(desk.stored(), [turn]);
}

#[test]
fn a_plan_is_awaited_for_four_seconds() {
    let (desk, options) = (planning(""), AskOptions::default());
    let mut asking = pin!(desk.ask(QUESTION, &options));
    assert!(desk.advance(0, asking.as_mut()).is_pending() && desk.advance(3999, asking.as_mut()).is_pending());
    assert_eq!(desk.steps.borrow().last().unwrap(), "Submitted with 3");
    let Poll::Ready(Ok(turn)) = desk.advance(1, asking) else { panic!("it still waits") };
    assert_eq!((turn.state, turn.plan), (State::Completed, None));
}

#[test]
fn a_model_cannot_take_a_well_answered_question_for_talk() {
    for (score, intent, sources) in [(0.3, Intent::Chat, 0), (0.7, Intent::Book, 3)] {
        let mut desk = planning("intent: chat");
        desk.found.get_mut().as_mut().unwrap().result.hits[0].score = score;
        let turn = desk.ask_plainly();
        assert_eq!((turn.plan.unwrap().intent, turn.references.len()), (intent, sources));
    }
}

#[test]
fn plain_small_talk_costs_no_plan() {
    let desk = planning("");
    let turn = run(desk.ask("Thank you!", &AskOptions::default())).unwrap();
    assert_eq!((turn.state, turn.plan, turn.references), (State::Completed, None, vec![]));
}

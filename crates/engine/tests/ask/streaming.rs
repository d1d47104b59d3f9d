//! What the history holds while an answer is being written.

use std::pin::pin;
use std::task::Poll;

use askbook_chat::Ending;
use askbook_protocol::{AskOptions, State, TurnOptions};

use crate::support::{Desk, QUESTION, run};

#[test]
fn a_draft_is_stored_with_its_citations_and_its_turn_is_busy() {
    let (desk, options) = (Desk::new(), AskOptions::default());
    *desk.reply.borrow_mut() = ("By timing light [2]. And", None);
    let mut asking = pin!(desk.ask(QUESTION, &options));
    assert!(desk.advance(100, asking.as_mut()).is_pending());

    let draft = desk.stored().remove(0);
    assert_eq!((draft.state, &*draft.text), (State::Processing, "By timing light [2]. And"));
    assert_eq!(draft.citations().map(|it| it.number).collect::<Vec<_>>(), [2]);
    assert_eq!(run(desk.regenerate(&draft, TurnOptions::default())).unwrap_err().code, "turn_busy");

    desk.reply.borrow_mut().1 = Some(Ending::Complete);
    let Poll::Ready(Ok(turn)) = desk.advance(250, asking) else { panic!("the answer did not end") };
    assert_eq!((turn.state, turn.processing_ms), (State::Completed, Some(250)));
    assert!(run(desk.regenerate(&turn, TurnOptions::default())).is_ok());
}

#[test]
fn an_answer_that_is_dropped_reads_as_interrupted_with_as_much_as_was_saved() {
    for (saves_drafts, kept) in [(true, "By timing"), (false, "")] {
        let (mut desk, options) = (Desk::new(), AskOptions::default());
        desk.settings.saves_drafts = saves_drafts;
        *desk.reply.get_mut() = ("By timing", None);
        assert!(desk.advance(100, pin!(desk.ask(QUESTION, &options))).is_pending());
        let turn = desk.stored().remove(0);
        assert_eq!((&*turn.text, &*turn.error.unwrap().code), (kept, "interrupted"));
    }
}

#[test]
fn a_draft_does_not_displace_the_complete_answer_that_it_is_to_replace() {
    let desk = Desk::new();
    let first = desk.ask_plainly();
    *desk.reply.borrow_mut() = ("A start that is longer than all of the first", None);
    let mut redoing = pin!(desk.regenerate(&first, TurnOptions::default()));
    assert!(desk.advance(100, redoing.as_mut()).is_pending());
    assert_eq!(desk.stored(), std::slice::from_ref(&first));
}

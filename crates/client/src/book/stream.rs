//! Passes a model's answer to the caller as it arrives, and stores it along the way so that a reload loses little.

use std::cell::{Cell, RefCell};

use askbook_chat::{Answer, Claim, Event, Prompt, find_claims};
use js_sys::Date;

use super::Book;
use super::ask::Request;
use crate::history::Turn;
use crate::llm::Llm;
use crate::{js, to_json};

/// A short text is stored almost at once. The pause grows with the text, so a long one is not rewritten too often.
const BYTES_PER_PAUSE_MS: usize = 8;
const MIN_PAUSE_MS: usize = 20;
const MAX_PAUSE_MS: usize = 500;
/// A silent stream is stored this often, to show tabs without Web Locks that it is alive.
const HEARTBEAT_MS: f64 = 5000.0;
/// Other tabs are told of progress no more often than this.
const ANNOUNCE_MS: f64 = 400.0;

impl Book {
    pub(super) async fn stream(&self, turn: &Turn, llm: &Llm, prompt: &Prompt, request: &Request<'_>) -> Answer {
        let caller = request.caller;
        caller.notify("turn", &to_json(turn));
        let (so_far, is_new) = (RefCell::new(String::new()), Cell::new(true));
        let mut on_event = |event: Event| match event {
            Event::Thinking => caller.notify("thinking", "null"),
            Event::Text { piece, text } => {
                so_far.replace(text.into());
                is_new.set(true);
                caller.notify_text(piece, text);
            }
        };

        let keep_storing = async {
            let (mut draft, language) = (turn.clone(), self.language());
            let (mut stored_at, mut announced_at) = (0.0, 0.0);
            loop {
                if is_new.take() || Date::now() - stored_at >= HEARTBEAT_MS {
                    let text = so_far.borrow().clone();
                    let claims = find_claims(&text, &prompt.sources, &language);
                    draft.set_text(text, claims);
                    if request.may_store(&draft) && self.history.save_quietly(&draft).await.is_ok() {
                        stored_at = Date::now();
                    }
                }
                if stored_at > announced_at && Date::now() - announced_at >= ANNOUNCE_MS {
                    announced_at = Date::now();
                    self.history.announce(&draft.session_id);
                }
                js::sleep((draft.text.len() / BYTES_PER_PAUSE_MS).clamp(MIN_PAUSE_MS, MAX_PAUSE_MS) as u32).await;
            }
        };
        let signal = caller.signal();
        js::until(keep_storing, llm.generate(prompt, &request.sampling, Some(&signal), &mut on_event))
            .await
            .unwrap_or_default()
    }
}

pub(super) trait SetText {
    fn set_text(&mut self, text: String, claims: Vec<Claim>);
}

impl SetText for Turn {
    /// Sets the answer's text, and marks the references that it cites.
    fn set_text(&mut self, text: String, claims: Vec<Claim>) {
        for reference in &mut self.references {
            reference.cited = claims.iter().any(|claim| claim.number == reference.number);
        }
        (self.text, self.claims) = (text, claims);
    }
}

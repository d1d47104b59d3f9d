//! Stores an answer while it streams, so that a reload loses little and other tabs can follow it.

use std::cell::RefCell;
use std::convert::Infallible;

use askbook_protocol::{Claim, Turn};

use super::outcome::{may_replace, set_text};
use crate::history::History;
use crate::ports::Clock;

/// A short text is stored almost at once. The pause grows with the text, so a long one is not rewritten too often.
const BYTES_PER_PAUSE_MS: usize = 8;
const MIN_PAUSE_MS: usize = 20;
const USUAL_PAUSE_MS: usize = 500;
/// Past that the pause grows more slowly, but still so that all the drafts together cost in proportion to the answer.
const LONG_BYTES_PER_PAUSE_MS: usize = 64;
/// A draft's citations are checked this far. A stop cannot be heard meanwhile, so that must not take long.
const CLAIMED_CHARS: usize = 40_000;
/// A silent stream is stored this often, to show other tabs that it is alive.
const HEARTBEAT_MS: u64 = 5000;
/// Other tabs are told of progress no more often than this.
const ANNOUNCE_MS: u64 = 400;

pub(super) struct Drafts<'a, C> {
    pub history: &'a History,
    pub clock: &'a C,
    /// The answer that is being replaced. It stays in the store until a draft is better.
    pub previous: Option<&'a Turn>,
}

impl<C: Clock> Drafts<'_, C> {
    /// Stores `draft` whenever `text` has changed, until it is dropped.
    pub async fn keep(
        &self,
        mut draft: Turn,
        text: &RefCell<String>,
        claims_of: &dyn Fn(&str) -> Vec<Claim>,
    ) -> Infallible {
        let since = |then: u64| self.clock.now_ms().saturating_sub(then);
        let (mut stored_at, mut touched_at, mut announced_at) = (0, 0, 0);
        loop {
            let is_changed = *text.borrow() != draft.text;
            let is_due = is_changed || stored_at == 0 || since(stored_at) >= HEARTBEAT_MS;
            if is_changed {
                let text = text.borrow().clone();
                let claims =
                    claims_of(&text[..text.char_indices().nth(CLAIMED_CHARS).map_or(text.len(), |(at, _)| at)]);
                set_text(&mut draft, text, claims);
            }
            if self.previous.is_some_and(|previous| !may_replace(&draft, previous)) {
                if since(touched_at) >= HEARTBEAT_MS {
                    touched_at = self.clock.now_ms();
                    _ = self.history.touch(&draft.session_id).await;
                }
            } else if is_due && self.history.save_quietly(&draft).await.is_ok() {
                stored_at = self.clock.now_ms();
            }
            if stored_at > announced_at && since(announced_at) >= ANNOUNCE_MS {
                announced_at = self.clock.now_ms();
                self.history.announce(&draft.session_id);
            }
            self.clock.sleep(pause_ms(draft.text.len())).await;
        }
    }
}

fn pause_ms(bytes: usize) -> u32 {
    let usual = (bytes / BYTES_PER_PAUSE_MS).clamp(MIN_PAUSE_MS, USUAL_PAUSE_MS);
    usual.max(bytes / LONG_BYTES_PER_PAUSE_MS).min(HEARTBEAT_MS as usize) as u32
}

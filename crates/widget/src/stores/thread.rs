//! One conversation as this tab has it. It outlives its time on screen for as long as it is being answered.

use js_sys::Promise;
use leptos::prelude::*;
use web_sys::AbortController;

use super::turns::Turns;
use crate::api::sessions::StoredChat;

/// All of a conversation but its turns.
#[derive(Default)]
pub struct ThreadState {
    /// There is none until the first question.
    pub session_id: Option<String>,
    pub is_temporary: bool,
    pub has_damaged_turns: bool,
    /// The stored turns from before those that have been read.
    pub earlier: Option<StoredChat>,
    /// Whether the store may have still earlier ones, since only the latest were asked for.
    pub has_unread_turns: bool,
    pub is_drawing_earlier: bool,
    /// A question that is shown before the book has stored it. Empty if there is none.
    pub pending_question: String,
    /// Present while an answer is under way.
    pub stopper: Option<AbortController>,
    /// The request that the next one must wait for.
    pub last_request: Option<Promise>,
    /// It was deleted, or its book was closed.
    pub is_over: bool,
}

/// A conversation. Its clones are the same one.
#[derive(Clone)]
pub struct Thread {
    pub state: ArcRwSignal<ThreadState>,
    pub turns: Turns,
}

impl Thread {
    /// An empty one.
    pub fn new(is_temporary: bool) -> Self {
        Self {
            state: ArcRwSignal::new(ThreadState { is_temporary, ..ThreadState::default() }),
            turns: Turns::default(),
        }
    }

    pub fn session_id(&self) -> Option<String> {
        self.state.read_untracked().session_id.clone()
    }

    pub fn is_temporary(&self) -> bool {
        self.state.read_untracked().is_temporary
    }

    /// Whether it has turns above those that are drawn.
    pub fn has_earlier(&self) -> bool {
        self.turns.has_put_away() || self.state.read_untracked().earlier.as_ref().is_some_and(|it| !it.is_empty())
    }

    /// Draws one more of those, if there is one.
    pub fn draw_earlier(&self) {
        if self.turns.has_put_away() {
            self.turns.bring_back();
        } else if let Some(Ok(turn)) = self.state.read_untracked().earlier.as_ref().and_then(StoredChat::pop) {
            self.turns.merge_stored(turn, self.turns.oldest_id().as_deref());
        }
    }

    /// Stops the answer under way. What it has written is kept.
    pub fn stop(&self) {
        let stopper = self.state.read_untracked().stopper.clone();
        stopper.inspect(AbortController::abort);
    }

    /// Stops it for good.
    pub fn end(&self) {
        self.state.write().is_over = true;
        self.stop();
    }
}

impl PartialEq for Thread {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

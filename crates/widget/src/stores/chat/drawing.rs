//! Draws a stored conversation, a little at a time.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Chat;
use crate::api::book::Book;
use crate::api::values::JsResult;
use crate::browser::timer::{next_microtask, next_task};
use crate::stores::thread::Thread;

/// A long conversation is drawn from its end, this many turns at a time, as the reader scrolls up.
const TURNS_AT_A_TIME: usize = 20;
const TURNS_PER_FRAME: usize = 4;
/// How many turns that are on screen already are compared with the stored ones in one task.
const COMPARED_PER_TASK: usize = 50;

impl Chat {
    /// Gives `thread` a session's latest turns, and renews any that it has. The result is false if there is no such session.
    pub(super) async fn load(self, book: &Book, thread: &Thread, id: String) -> JsResult<bool> {
        let last = thread.turns.oldest_id().is_none().then_some(TURNS_AT_A_TIME);
        let Some(stored) = book.sessions().get(&id, last).await? else { return Ok(false) };
        self.enter_session(thread, id);
        thread.state.write().has_damaged_turns = stored.damaged_turns > 0;
        thread.state.write().earlier = None;

        // Newest first and one new turn to a task, so that the page is never held up.
        let (mut later_id, mut oldest_shown, mut count) = (None, thread.turns.oldest_id(), 0);
        while (count < TURNS_AT_A_TIME || oldest_shown.is_some())
            && *thread == self.thread()
            && let Some(turn) = stored.pop()
        {
            let turn = turn?;
            count += 1;
            oldest_shown.take_if(|id| *id == turn.id);
            let later_id = later_id.replace(turn.id.clone());
            if thread.turns.merge_stored(turn, later_id.as_deref()) || count % COMPARED_PER_TASK == 0 {
                next_task().await;
            }
        }
        thread.state.write().has_unread_turns = last == Some(count);
        thread.state.write().earlier = Some(stored);
        self.show_earlier();
        Ok(true)
    }

    /// Draws more of a long conversation, if the reader is near the top of what is drawn.
    pub fn show_earlier(self) {
        let thread = self.thread();
        if thread.state.read_untracked().is_drawing_earlier || !self.scroll.is_near_start() {
            return;
        }
        if !thread.has_earlier() {
            return self.read_earlier();
        }
        thread.state.write().is_drawing_earlier = true;
        spawn_local(async move {
            for _ in (0..TURNS_AT_A_TIME / TURNS_PER_FRAME).take_while(|_| thread == self.thread()) {
                let drawn = self.scroll.keep_place();
                for _ in 0..TURNS_PER_FRAME {
                    thread.draw_earlier();
                    // Given several new rows at the top at once, Leptos would move every other row.
                    next_microtask().await;
                }
                drawn.await;
            }
            thread.state.write().is_drawing_earlier = false;
            self.show_earlier();
        });
    }

    /// Reads the rest of a conversation of which only the end was read.
    fn read_earlier(self) {
        let thread = self.thread();
        if thread.state.read_untracked().has_unread_turns {
            thread.state.write().has_unread_turns = false;
            self.reload();
        }
    }

    /// Draws the conversation that was just opened as far back as a turn.
    pub async fn draw_back_to(self, turn_id: &str) {
        let thread = self.thread();
        let is_drawn = || untrack(|| thread.turns.get()).iter().any(|turn| turn.id == turn_id);
        self.reloads.finished().await;
        if !is_drawn() {
            self.read_earlier();
            self.reloads.finished().await;
        }
        while thread.state.read_untracked().is_drawing_earlier {
            next_task().await;
        }
        if is_drawn() {
            return;
        }
        thread.state.write().is_drawing_earlier = true;
        for count in 1.. {
            if thread != self.thread()
                || !thread.has_earlier()
                || thread.turns.first_drawn_id().as_deref() == Some(turn_id)
            {
                break;
            }
            thread.draw_earlier();
            if count % TURNS_AT_A_TIME == 0 { next_task().await } else { next_microtask().await }
        }
        thread.state.write().is_drawing_earlier = false;
    }
}

//! Whether the conversation scrolls along with the answer.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::HtmlElement;

use crate::browser::timer::next_frame;

/// The gap above an answer that is shown from its start.
const MARGIN: i32 = 16;
/// Within this many pixels of the top, it is time to draw what comes before.
const NEAR_START: i32 = 600;

/// The conversation's scroll position.
#[derive(Clone, Copy, Default)]
pub struct Scroll {
    pub scroller: NodeRef<Div>,
    /// Whether the reader is at the end of the conversation, and so follows the stream.
    pub is_following: RwSignal<bool>,
    last_top: StoredValue<i32>,
}

impl Scroll {
    /// Goes to the end, and stays there as the conversation grows.
    pub fn follow(self) {
        self.is_following.set(true);
    }

    /// Keeps the end in view, unless the reader has scrolled up.
    pub fn keep_up(self) {
        if let Some(scroller) = self.followed() {
            scroller.set_scroll_top(scroller.scroll_height());
        }
    }

    /// Shows a turn from its start if it does not fit, unless the reader has scrolled up.
    pub fn show_start_of(self, turn: &HtmlElement) {
        self.stop_at(turn.offset_top() - MARGIN);
    }

    /// On a small screen, what follows the `answer` of a `turn` must not push it out of view.
    pub fn keep_in_view(self, turn: &HtmlElement, answer: &HtmlElement) {
        let Some(scroller) = self.followed() else { return };
        let end = (answer.get_bounding_client_rect().bottom() - turn.get_bounding_client_rect().top()) as i32;
        if 3 * (turn.offset_height() - end) > 2 * scroller.client_height() {
            self.stop_at(turn.offset_top() + (end - scroller.client_height() * 3 / 4).max(-MARGIN));
        }
    }

    fn stop_at(self, top: i32) {
        let Some(scroller) = self.followed() else { return };
        if top < scroller.scroll_height() - scroller.client_height() {
            self.is_following.set(false);
            scroller.set_scroll_top(top);
        }
    }

    /// Whether the conversation is on screen, and scrolled nearly to its top.
    pub fn is_near_start(self) -> bool {
        self.scroller.get_untracked().is_some_and(|it| it.client_height() > 0 && it.scroll_top() < NEAR_START)
    }

    /// Call it before turns are added at the top, and await it afterwards, so that what the reader sees stays put.
    pub fn keep_place(self) -> impl Future<Output = ()> {
        let before = self.scroller.get_untracked().map(|it| (it.scroll_top(), it.scroll_height(), it));
        async move {
            next_frame().await;
            // Some browsers see to this themselves, but not at the very top.
            if let Some((top, height, scroller)) = before
                && scroller.scroll_top() <= top
            {
                scroller.set_scroll_top(scroller.scroll_top() + scroller.scroll_height() - height);
            }
        }
    }

    /// Takes note of a scroll, whether the reader's or the widget's.
    pub fn on_scroll(self) {
        let Some(scroller) = self.scroller.get_untracked() else { return };
        let top = scroller.scroll_top();
        let went_up = top < self.last_top.get_value();
        self.last_top.set_value(top);
        let was_following = self.is_following.get_untracked();
        if follows(was_following, went_up, scroller.scroll_height() - top - scroller.client_height()) != was_following {
            self.is_following.set(!was_following);
        }
    }

    fn followed(self) -> Option<web_sys::HtmlDivElement> {
        if self.is_following.get_untracked() { self.scroller.get_untracked() } else { None }
    }
}

/// Distance alone would not do: the answer may have grown again since the scroll that an event reports.
fn follows(was_following: bool, went_up: bool, distance_to_end: i32) -> bool {
    if went_up { distance_to_end < 2 } else { was_following || distance_to_end < 24 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scrolling_up_leaves_the_stream() {
        assert!(follows(true, false, 300));
        assert!(!follows(true, true, 10));
        assert!(follows(true, true, 0), "a conversation that shrinks pulls the position up");
    }

    #[test]
    fn nearing_the_end_rejoins_it() {
        assert!(follows(false, false, 10));
        assert!(!follows(false, false, 300));
    }
}

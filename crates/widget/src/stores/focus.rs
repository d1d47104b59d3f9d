//! Where the keyboard's focus goes.

use leptos::html::{Div, ElementType, Textarea};
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::scroll::Scroll;
use crate::browser::dom;

/// The places that actions all over the panel send the focus to.
#[derive(Clone, Copy)]
pub struct Focus {
    pub question_field: NodeRef<Textarea>,
    conversation: NodeRef<Div>,
    screen_start: Trigger,
}

impl Focus {
    pub fn new() -> Self {
        let conversation = expect_context::<Scroll>().scroller;
        Self { question_field: NodeRef::new(), conversation, screen_start: Trigger::new() }
    }

    /// Goes back to the chat: to the question field, or on a touch screen to the conversation,
    /// since the keyboard would cover the answer.
    pub fn return_to_chat(self) {
        if dom::is_touch_screen() { focus_when_drawn(self.conversation) } else { focus_when_drawn(self.question_field) }
    }

    /// Goes back to the control at which the screen over the chat starts.
    pub fn return_to_screen(self) {
        self.screen_start.notify();
    }

    /// Starts the screen that is being drawn at `control`.
    pub fn start_screen_at(self, control: impl Fn() -> Option<Element> + 'static) {
        Effect::new(move || {
            self.screen_start.track();
            control().inspect(dom::focus);
        });
    }
}

/// Focuses an element once the changes under way have drawn or shown it.
/// That is before the next event, so it cannot undo a move that the reader makes next.
pub fn focus_when_drawn<E>(element: NodeRef<E>)
where
    E: ElementType + 'static,
    E::Output: JsCast + Clone,
{
    spawn_local(async move {
        tick().await;
        if let Some(element) = element.try_get_untracked().flatten() {
            dom::focus(element.unchecked_ref());
        }
    });
}

//! The panel's inner edge, which a pointer drags and the arrow keys move.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;

use crate::browser::dom;
use crate::stores::labels::label;
use crate::stores::layout::{Layout, MIN_WIDTH};
use crate::stores::site::Site;

const KEY_STEP: i32 = 32;

/// The edge.
#[component]
pub fn ResizeHandle() -> impl IntoView {
    let site = expect_context::<Site>();
    let layout = expect_context::<Layout>();
    let handle = NodeRef::<Div>::new();
    let is_on_left = move || dom::matches(&site.element(), ":dir(rtl)");

    let grab = move |event: PointerEvent| {
        event.prevent_default();
        if let Some(handle) = handle.get() {
            _ = handle.set_pointer_capture(event.pointer_id());
        }
    };
    let drag = move |event: PointerEvent| {
        if handle.get().is_some_and(|handle| handle.has_pointer_capture(event.pointer_id())) {
            layout.resize(if is_on_left() { event.client_x() } else { dom::viewport_width() - event.client_x() });
        }
    };
    let step = move |event: KeyboardEvent| {
        let leftwards = if is_on_left() { -KEY_STEP } else { KEY_STEP };
        layout.resize(match dom::key(&event).as_str() {
            "ArrowLeft" => layout.width.get() + leftwards,
            "ArrowRight" => layout.width.get() - leftwards,
            "Home" => MIN_WIDTH,
            "End" => layout.max_width.get(),
            _ => return,
        });
        event.prevent_default();
    };

    view! {
        <div
            class="handle"
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label=label("resize")
            aria-valuemin=MIN_WIDTH.to_string()
            aria-valuemax=move || layout.max_width.get().to_string()
            aria-valuenow=move || layout.width.get().to_string()
            node_ref=handle
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=step
        ></div>
    }
}

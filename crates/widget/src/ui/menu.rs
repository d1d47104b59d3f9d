//! The header's menu, for what a reader seldom needs.

use leptos::ev::{FocusEvent, KeyboardEvent};
use leptos::html::{Button, Div};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::buttons::aria_state;
use super::icons::{self, Icon, Outline};
use super::words::Label;
use crate::browser::dom;
use crate::stores::labels::label;
use crate::stores::site::Site;

/// A button, and the list of [`MenuItem`]s that it shows.
#[component]
pub fn Menu(button: NodeRef<Button>, children: Children) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let menu = NodeRef::<Div>::new();
    let close = move || {
        button.get_untracked().inspect(|button| dom::focus(button));
        is_open.set(false);
    };
    let close_on_escape = move |event: KeyboardEvent| {
        if is_open.get() && dom::key(&event) == "Escape" {
            event.prevent_default();
            close();
        }
    };
    // Safari gives a pressed button no focus, so a press elsewhere is heard apart from the focus leaving.
    let close_on_leaving = move |event: FocusEvent| {
        if event.related_target().is_some_and(|next| dom::closest(next.unchecked_ref(), ".menu").is_none()) {
            is_open.set(false);
        }
    };
    expect_context::<Site>().listen(&window(), &["pointerdown"], move |event| {
        if menu.get_untracked().is_some_and(|menu| !event.composed_path().includes(&menu, 0)) {
            is_open.set(false);
        }
    });

    view! {
        <div class="menu" node_ref=menu on:keydown=close_on_escape on:focusout=close_on_leaving>
            <button
                type="button"
                class="icon"
                aria-label=label("more")
                title=label("more")
                aria-expanded=aria_state(is_open.into())
                node_ref=button
                on:click=move |_| is_open.set(!is_open.get())
            >
                <Icon outline=icons::MORE />
            </button>
            // It closes first, so that an item may send the focus elsewhere.
            <div class="menu-items" hidden=move || !is_open.get() on:click:capture=move |_| close()>{children()}</div>
        </div>
    }
}

/// One line of the menu. A tick shows that it is `pressed`.
#[component]
pub fn MenuItem(
    label: &'static str,
    icon: Outline,
    #[prop(into)] on_click: Callback<()>,
    #[prop(optional, into)] pressed: Option<Signal<bool>>,
    #[prop(optional, into)] hidden: Option<Signal<bool>>,
) -> impl IntoView {
    view! {
        <button type="button" aria-pressed=pressed.map(aria_state) hidden=hidden on:click=move |_| on_click.run(())>
            <Icon outline=icon />
            <Label key=label />
            <Icon outline=icons::TICK />
        </button>
    }
}

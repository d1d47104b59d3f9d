//! The buttons that every screen uses.

use leptos::html;
use leptos::prelude::*;

use super::icons::{Icon, Outline};
use super::words::Label;
use crate::stores::labels;

/// An ARIA state, which is spelt out where a boolean attribute would be present or absent.
pub fn aria_state(holds: Signal<bool>) -> impl Fn() -> &'static str + Copy + Send + Sync {
    move || if holds.get() { "true" } else { "false" }
}

/// A button with a label on it.
#[component]
pub fn TextButton(
    /// The label's key.
    label: &'static str,
    #[prop(into)] on_click: Callback<()>,
    #[prop(default = "button")] class: &'static str,
    /// Dims the button and leaves it in the tab order. Its action must decline for itself.
    #[prop(optional, into)]
    disabled: Option<Signal<bool>>,
    #[prop(optional)] node_ref: NodeRef<html::Button>,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class=class
            aria-disabled=disabled.map(aria_state)
            node_ref=node_ref
            on:click=move |_| on_click.run(())
        >
            <Label key=label />
        </button>
    }
}

/// A button with only an icon on it.
#[component]
pub fn IconButton(
    /// The key of the label that names it for screen readers and pointers.
    label: &'static str,
    icon: Outline,
    #[prop(into)] on_click: Callback<()>,
    #[prop(default = "icon")] class: &'static str,
    #[prop(optional, into)] pressed: Option<Signal<bool>>,
    /// Dims the button and leaves it in the tab order. Its action must decline for itself.
    #[prop(optional, into)]
    disabled: Option<Signal<bool>>,
    #[prop(optional, into)] hidden: Option<Signal<bool>>,
    #[prop(optional)] node_ref: NodeRef<html::Button>,
) -> impl IntoView {
    let name = labels::label(label);
    view! {
        <button
            type="button"
            class=class
            aria-label=name
            title=name
            aria-pressed=pressed.map(aria_state)
            aria-disabled=disabled.map(aria_state)
            hidden=hidden
            node_ref=node_ref
            on:click=move |_| on_click.run(())
        >
            <Icon outline=icon />
        </button>
    }
}

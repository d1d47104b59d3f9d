//! Shows a part of the screen only while something holds.

use leptos::prelude::*;

/// As `<Show>`, but compiled once, where that is compiled again for every condition and child.
#[component]
pub fn When(
    #[prop(into)] holds: Signal<bool>,
    #[prop(optional, into)] fallback: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    view! { <Show when=move || holds.get() fallback>{children()}</Show> }
}

//! A list whose rows stay as they are for as long as their keys do.

use leptos::prelude::*;

/// An item's key, and how to draw it.
pub struct KeyedRow(String, Box<dyn FnOnce() -> AnyView + Send>);

impl KeyedRow {
    pub fn new<V: IntoView>(key: String, draw: impl FnOnce() -> V + Send + 'static) -> Self {
        Self(key, Box::new(|| draw().into_any()))
    }
}

/// As `<For>`, but compiled once, where that is compiled again for every kind of item.
#[component]
pub fn Keyed(#[prop(into)] rows: Callback<(), Vec<KeyedRow>>) -> impl IntoView {
    view! { <For each=move || rows.run(()) key=|row| row.0.clone() children=|row| row.1() /> }
}

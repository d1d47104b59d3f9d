//! The panel of the `<ask-book>` element. It knows Askbook only through its public JavaScript API.
//!
//! Each layer uses only those below it:
//!
//! | Layer | Holds |
//! | --- | --- |
//! | `ui` | Leptos components |
//! | `stores` | Signals, and the actions on them |
//! | `api`, `page` | Askbook's JavaScript API, and the page around the widget |
//! | `browser` | Conveniences over the DOM, timers and storage |
//! | `answer`, `model_choice`, `quote`, `seal`, `unsent` | Pure logic, tested natively |
//!
//! The loader, `www/src/widget.ts`, drives it all through `Panel`.

#![cfg_attr(
    not(target_arch = "wasm32"),
    allow(dead_code, reason = "what uses the pure modules is built only for wasm")
)]

mod answer;
mod model_choice;
mod quote;
mod seal;
mod unsent;

#[cfg(target_arch = "wasm32")]
mod api;
#[cfg(target_arch = "wasm32")]
mod app;
#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod panel;
#[cfg(target_arch = "wasm32")]
mod stores;
#[cfg(target_arch = "wasm32")]
mod ui;

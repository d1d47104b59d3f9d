//! Copying text for the reader.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use crate::api::values::done;
use crate::browser::dom;
use crate::stores::labels::Labels;
use crate::stores::notices::Notices;

/// How long the button says that it has copied.
const CONFIRMATION: Duration = Duration::from_millis(1500);

/// A function that copies text, and shows on a button that it did.
pub fn use_clipboard() -> impl Fn(String, Element) + Copy + Send + Sync {
    let labels = expect_context::<Labels>();
    let notices = expect_context::<Notices>();
    move |text, button| {
        let copied = labels.get("copied");
        spawn_local(async move {
            // Pages without HTTPS have no clipboard at all.
            let clipboard = window().navigator().clipboard();
            if clipboard.is_undefined() || done(clipboard.write_text(&text)).await.is_err() {
                return notices.warn("copyFailed", &[]);
            }
            dom::set_attribute(&button, "data-done", Some(&copied));
            set_timeout(move || dom::set_attribute(&button, "data-done", None), CONFIRMATION);
            notices.announce(copied);
        });
    }
}

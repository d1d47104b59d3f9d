//! Buttons, icons and messages that every screen uses.

use leptos::prelude::document;
use web_sys::Event;

use super::el::{El, el};
use crate::dom;
use crate::state::{App, Notice};
use crate::text::direction::direction;

/// The outlines of the icons, on a grid of 24.
pub mod icons {
    pub const ARCHIVE: &str = "M3 4h18v5H3zM5 9v11h14V9M10 13h4";
    pub const BACK: &str = "M19 12H5m6-6-6 6 6 6";
    pub const BOOK: &str = "M12 7c-2-2-5-2.5-9-2.5v13c4 0 7 .5 9 2.5 2-2 5-2.5 9-2.5v-13c-4 0-7 .5-9 2.5v13";
    pub const CLOSE: &str = "m6 6 12 12M18 6 6 18";
    pub const COPY: &str = "M9 9h11v11H9zM5 15H4V4h11v1";
    pub const DELETE: &str = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5";
    pub const DOWN: &str = "M12 5v14m-6-6 6 6 6-6";
    pub const EXPAND: &str = "M14 4h6v6m0-6-6 6m-4 10H4v-6m0 6 6-6";
    pub const HISTORY: &str = "M3.5 12a8.5 8.5 0 1 0 2.6-6.1L3.5 8.5m0-4.5v4.5H8M12 8v4.5l3 1.5";
    pub const NEW: &str = "M12 5v14M5 12h14";
    pub const ONWARD: &str = "M5 12h14m-6-6 6 6-6 6";
    pub const REDO: &str = "M20 12a8 8 0 1 1-2.4-5.7L20 8.5m0-4.5v4.5h-4.5";
    pub const RENAME: &str = "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5";
    pub const SETTINGS: &str = "M4 7h9m5 0h2M4 17h2m5 0h9M15.5 4.5a2.5 2.5 0 1 0 .01 0M8.5 14.5a2.5 2.5 0 1 0 .01 0";
    pub const STOP: &str = "M8 8h8v8H8z";
    pub const TEMPORARY: &str = "M7 3h10M7 21h10M8 3v4l8 10v4M16 3v4L8 17v4";
    pub const THUMB_DOWN: &str =
        "M17 13V4h4v9h-4l-4 8c-2 0-3-1.5-2.5-3.5L11 15H5c-1.5 0-2.3-1.2-2-2.5l1.5-7C4.7 4.6 5.5 4 6.5 4H17";
    pub const THUMB_UP: &str =
        "M7 11v9H3v-9h4l4-8c2 0 3 1.5 2.5 3.5L13 9h6c1.5 0 2.3 1.2 2 2.5l-1.5 7c-.2.9-1 1.5-2 1.5H7";
    pub const UP: &str = "M12 19V5m-6 6 6-6 6 6";
}

/// An icon. It is drawn in place, since a strict CSP forbids `data:` images.
pub fn icon(outline: &'static str) -> El {
    let points_onward = outline == icons::BACK || outline == icons::ONWARD;
    el(if points_onward { "i.mirrored" } else { "i" }).attr("aria-hidden", "true").with(move |holder| {
        let create = |tag| document().create_element_ns(Some("http://www.w3.org/2000/svg"), tag);
        if let (Ok(svg), Ok(path)) = (create("svg"), create("path")) {
            dom::set_attribute(&svg, "viewBox", Some("0 0 24 24"));
            dom::set_attribute(&path, "d", Some(outline));
            _ = svg.append_child(&path).and(holder.append_child(&svg));
        }
    })
}

impl El {
    /// Adds a label's text.
    pub fn label(self, app: App, key: &str) -> Self {
        self.wording(&app.label(key))
    }

    /// Adds the widget's own words. Those that a right-to-left site has not translated keep their punctuation in place.
    pub fn wording(self, text: &str) -> Self {
        self.child(el("bdi").prose(text))
    }

    /// Sets the accessible name to a label.
    pub fn named(self, app: App, key: &str) -> Self {
        self.attr("aria-label", &app.label(key))
    }

    /// Adds text from a reader, a book or a model, in its own direction.
    pub fn prose(self, text: &str) -> Self {
        self.attr("dir", direction(text).unwrap_or("auto")).text(text)
    }

    /// Makes a button that submits no form, and handles its clicks.
    pub fn click(self, action: impl FnMut(Event) + 'static) -> Self {
        self.attr("type", "button").on("click", action)
    }

    /// Fills a button with an icon, and names it for screen readers and pointers.
    pub fn icon(self, app: App, key: &str, outline: &'static str) -> Self {
        self.named(app, key).attr("title", &app.label(key)).child(icon(outline))
    }
}

/// A button with a label on it.
pub fn button(app: App, key: &str) -> El {
    el("button.button").label(app, key)
}

/// A button with only an icon on it.
pub fn icon_button(app: App, key: &str, outline: &'static str) -> El {
    el("button.icon").icon(app, key, outline)
}

/// A message with its details. A site in another language gets the English details folded away.
pub fn message(app: App, notice: &Notice) -> El {
    let mut words = el("div.words");
    if notice.detail.is_empty() {
        words = words.wording(&notice.title);
    } else {
        let detail = el("p").attr("lang", "en").attr("dir", "ltr").text(&notice.detail);
        let folded = |detail| el("details").child(el("summary").label(app, "details")).child(detail);
        words = words.child(el("strong").wording(&notice.title)).child(if notice.translated {
            folded(detail)
        } else {
            detail
        });
    }
    el(if notice.is_error { "div.message.error" } else { "div.message" }).child(words)
}

/// A message that is only a label.
pub fn note(app: App, key: &str) -> El {
    message(app, &Notice { title: app.label(key), ..Notice::default() })
}

//! The icons. They are drawn in place, since a strict CSP forbids `data:` images.

use leptos::prelude::*;

/// An outline on a grid of 24.
#[derive(Clone, Copy, PartialEq)]
pub struct Outline(&'static str);

pub const ADAPT: Outline = Outline("M12 4a4 4 0 1 0 .01 0M4 21c0-8 16-8 16 0");
pub const ARCHIVE: Outline = Outline("M3 4h18v5H3zM5 9v11h14V9M10 13h4");
pub const BACK: Outline = Outline("M19 12H5m6-6-6 6 6 6");
pub const BOOK: Outline = Outline("M12 7Q9 4 3 4v13q6 0 9 3 3-3 9-3V4q-6 0-9 3v13");
pub const CLOSE: Outline = Outline("m6 6 12 12M18 6 6 18");
pub const COPY: Outline = Outline("M9 9h11v11H9zM5 15H4V4h11v1");
pub const DELETE: Outline = Outline("M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5");
pub const DOWN: Outline = Outline("M12 5v14m-6-6 6 6 6-6");
pub const EXPAND: Outline = Outline("M14 4h6v6m0-6-6 6m-4 10H4v-6m0 6 6-6");
pub const HISTORY: Outline = Outline("M3.5 12a8.5 8.5 0 1 0 2.6-6.1L3.5 8.5m0-4.5v4.5H8M12 8v4.5l3 1.5");
pub const MORE: Outline = Outline("M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0");
pub const NEW: Outline = Outline("M12 5v14M5 12h14");
pub const ONWARD: Outline = Outline("M5 12h14m-6-6 6 6-6 6");
pub const PLUG: Outline = Outline("M9 3v5m6-5v5M6 8h12v3a6 6 0 0 1-12 0zm6 9v4");
pub const QUIZ: Outline = Outline("M12 3a9 9 0 1 0 .01 0M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1.2-1.5 2M12 16.5v.1");
pub const REDO: Outline = Outline("M20 12a8 8 0 1 1-2.4-5.7L20 8.5m0-4.5v4.5h-4.5");
pub const RENAME: Outline = Outline("m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5");
pub const SETTINGS: Outline =
    Outline("M4 7h9m5 0h2M4 17h2m5 0h9M15.5 4.5a2.5 2.5 0 1 0 .01 0M8.5 14.5a2.5 2.5 0 1 0 .01 0");
pub const STOP: Outline = Outline("M8 8h8v8H8z");
pub const TEMPORARY: Outline = Outline("M7 3h10M7 21h10M8 3v4l8 10v4M16 3v4L8 17v4");
pub const THUMB_DOWN: Outline =
    Outline("M17 13V4h4v9h-4l-4 8c-2 0-3-1.5-2.5-3.5L11 15H5c-1.5 0-2.3-1.2-2-2.5l1.5-7C4.7 4.6 5.5 4 6.5 4H17");
pub const THUMB_UP: Outline =
    Outline("M7 11v9H3v-9h4l4-8c2 0 3 1.5 2.5 3.5L13 9h6c1.5 0 2.3 1.2 2 2.5l-1.5 7c-.2.9-1 1.5-2 1.5H7");
pub const TICK: Outline = Outline("m5 12.5 4.5 4.5L19 7.5");
pub const TRANSLATE: Outline = Outline("M3 6h11M8.5 3.5V6M12 6c-1 4-4 7-8 9M6 9c1 2 3 4 5 5m2 7 4-10 4 10m-6.8-3h5.6");
pub const UP: Outline = Outline("M12 19V5m-6 6 6-6 6 6");

/// An icon. An arrow along the line of text turns with the page's direction.
#[component]
pub fn Icon(outline: Outline) -> impl IntoView {
    view! {
        <i class:mirrored=[BACK, ONWARD].contains(&outline) aria-hidden="true">
            <svg viewBox="0 0 24 24">
                <path d=outline.0 />
            </svg>
        </i>
    }
}

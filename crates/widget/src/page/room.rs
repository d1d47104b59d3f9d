//! Tells `page.css` where the panel is, so that the page makes room for it.

use leptos::prelude::document;

use crate::browser::dom;

/// The least that the page keeps beside the panel. With less, the panel lies over it.
const MIN_PAGE_WIDTH: i32 = 560;

/// How the open panel stands to the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Beside,
    Over,
    /// On a phone, it covers the page.
    Sheet,
    /// On a phone, it has shrunk to a bar so that a passage in the page can be seen.
    Peek,
}

impl Placement {
    /// The placement on a screen wider than a phone's.
    pub fn of_side_panel(panel_width: i32, viewport_width: i32, site_wants_overlay: bool) -> Self {
        if viewport_width - panel_width >= MIN_PAGE_WIDTH && !site_wants_overlay { Self::Beside } else { Self::Over }
    }
}

/// Marks the page for an open panel of this width.
pub fn make(placement: Placement, panel_width: i32) {
    let Some(html) = document().document_element() else { return };
    let (name, inset) = match placement {
        Placement::Beside => ("beside", panel_width),
        Placement::Over => ("over", panel_width),
        Placement::Sheet => ("sheet", 0),
        Placement::Peek => ("peek", 0),
    };
    dom::set_attribute(&html, "data-askbook", Some(name));
    dom::set_pixels(&html, "--askbook-inset", inset.into());
}

/// Gives the page back.
pub fn release() {
    let Some(html) = document().document_element() else { return };
    dom::set_attribute(&html, "data-askbook", None);
    dom::remove_style(&html, "--askbook-inset");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_is_never_squeezed() {
        assert_eq!(Placement::of_side_panel(420, 980, false), Placement::Beside);
        assert_eq!(Placement::of_side_panel(420, 979, false), Placement::Over);
        assert_eq!(Placement::of_side_panel(420, 1440, true), Placement::Over);
    }
}

//! Tells `page.css` where the panel is, so that the page makes room for it.

use leptos::prelude::document;

use super::navbar;
use crate::browser::dom;

/// How the open panel stands to the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Beside,
    /// The site has asked that it lie over the page.
    Over,
    /// On a narrow screen, it covers the page.
    Sheet,
    /// It has shrunk to a bar so that a passage under it can be seen.
    Peek,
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
    let room = (placement == Placement::Beside).then(|| columns(dom::viewport_width() - panel_width));
    if room != Some("1") {
        navbar::close_drawer();
    }
    dom::set_attribute(&html, "data-askbook-columns", room);
    navbar::follow();
}

/// How many columns fit in a page of this width: an article, a sidebar, a table of contents.
/// The page's own media queries cannot tell, since they measure the window.
fn columns(page_width: i32) -> &'static str {
    match page_width {
        ..830 => "1",
        830..1150 => "2",
        _ => "3",
    }
}

/// Gives the page back.
pub fn release() {
    let Some(html) = document().document_element() else { return };
    navbar::close_drawer();
    dom::set_attribute(&html, "data-askbook", None);
    dom::set_attribute(&html, "data-askbook-columns", None);
    dom::remove_style(&html, "--askbook-inset");
    dom::remove_style(&html, "--askbook-navbar-end");
}

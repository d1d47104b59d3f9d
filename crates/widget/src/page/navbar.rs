//! Docusaurus's navigation beside the open panel. `page.css` leaves the navbar its full width, and makes a drawer of
//! a sidebar that has no room.
//!
//! A squeezed navbar would overlap itself, and React draws its menu for phones only in a narrow window.

use leptos::prelude::document;
use web_sys::Event;

use crate::browser::dom;

/// Has the panel start where the navbar ends. That moves with an announcement above it, or if it hides on scrolling.
pub fn follow() {
    let Some(html) = document().document_element().filter(|html| html.has_attribute("data-askbook-columns")) else {
        return;
    };
    if let Some(navbar) = dom::find(&html, ".navbar--fixed-top") {
        dom::set_pixels(&html, "--askbook-navbar-end", navbar.get_bounding_client_rect().bottom().max(0.0));
    }
}

/// Closes the drawer after the reader has chosen a page in it, or pressed Escape.
pub fn on_click_or_key(event: &Event) {
    const PAGE_LINK: &str = ":is(.theme-doc-sidebar-container,aside.col) a:not([role=button])";
    if dom::key(event) == "Escape" || (event.type_() == "click" && dom::target(event, PAGE_LINK).is_some()) {
        close_drawer();
    }
}

/// Docusaurus believes that its menu for phones is open, and closes that on a click beside it.
pub fn close_drawer() {
    dom::find_all_in_page("[data-askbook-columns='1'] .navbar-sidebar--show .navbar-sidebar__backdrop")
        .iter()
        .for_each(dom::click);
}

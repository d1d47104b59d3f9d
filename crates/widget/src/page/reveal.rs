//! Brings a range of the page into view.

use std::iter::successors;

use leptos::prelude::window;
use web_sys::{Element, Range, ScrollBehavior, ScrollIntoViewOptions, ScrollLogicalPosition, ScrollToOptions};

use super::tabs::{PANEL, RADIO_LABEL, tabs_of};
use crate::browser::dom;

/// Opens what hides a range, and scrolls to it.
pub fn reveal(range: &Range) {
    unfold(range);
    scroll_to(range);
}

/// Opens each closed `<details>` and hidden tab around the ends of a range, and the tab whose label it is.
fn unfold(range: &Range) {
    for end in [range.end_container(), range.start_container()] {
        let ancestors = successors(end.ok().and_then(|node| dom::element_of(&node)), |at| at.parent_element());
        for element in ancestors.collect::<Vec<_>>().iter().rev() {
            if dom::matches(element, "details:not([open])") {
                // A framework that animates the element listens for the click, and ignores the attribute.
                dom::find(element, "summary").inspect(dom::click);
                dom::set_attribute(element, "open", Some(""));
            } else if dom::matches(element, PANEL) && is_hidden(element) {
                tabs_of(element).inspect(|(tabs, position)| dom::click(&tabs[*position]));
            } else if dom::matches(element, "[role=tab]:not([aria-selected=true])")
                || dom::matches(element, RADIO_LABEL)
            {
                dom::click(element);
            }
        }
    }
}

fn is_hidden(element: &Element) -> bool {
    element.get_client_rects().length() == 0
}

fn scroll_to(range: &Range) {
    let Some(element) = range.start_container().ok().and_then(|node| dom::element_of(&node)) else { return };
    let centred = ScrollIntoViewOptions::new();
    centred.set_block(ScrollLogicalPosition::Center);
    centred.set_behavior(ScrollBehavior::Instant);
    element.scroll_into_view_with_scroll_into_view_options(&centred);

    // A long code block is one element, and its middle may be far from the sentence.
    let (top, height) = (range.get_bounding_client_rect().top(), dom::viewport_height());
    if !(height * 0.1..height * 0.75).contains(&top) {
        let step = ScrollToOptions::new();
        step.set_top(top - height / 3.0);
        step.set_behavior(ScrollBehavior::Instant);
        window().scroll_by_with_scroll_to_options(&step);
    }
}

//! The card beside a badge: the source's name and its supporting sentence.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

use super::passage::{CitedSource, WeakSupport};
use super::prose::Prose;
use crate::answer::citation::Citation;
use crate::browser::dom;
use crate::stores::citations::Citations;
use crate::stores::labels::Labels;

/// The gap between the badge and the card.
const GAP: f64 = 6.0;

/// The card. It stands above or below the badge, wherever `within` has more room.
#[component]
pub fn Preview(citation: Citation, badge: Element, within: NodeRef<Div>) -> impl IntoView {
    let citations = expect_context::<Citations>();
    let badge_box = badge.get_bounding_client_rect();
    Effect::new(move || {
        let (Some(card), Some(within)) = (citations.preview_card.get_untracked(), within.get()) else { return };
        let room = within.get_bounding_client_rect();
        let (above, below) = (badge_box.top() - room.top(), room.bottom() - badge_box.bottom());
        dom::set_pixels(&card, "--badge", badge_box.left() - room.left());
        dom::set_pixels(&card, if above > below { "bottom" } else { "top" }, room.height() - above.max(below) + GAP);
    });
    dom::set_attribute(&badge, "aria-describedby", Some("preview"));
    on_cleanup(move || dom::set_attribute(&badge, "aria-describedby", None));
    let labels = expect_context::<Labels>();
    let excerpt = untrack(|| citation.excerpt(&|key| labels.get(key)));

    view! {
        <div
            class="preview"
            id="preview"
            role="tooltip"
            node_ref=citations.preview_card
            on:pointerleave=move |_| citations.release_preview()
        >
            <CitedSource reference=citation.reference />
            <Prose tree=move || excerpt.clone() />
            {citation.is_weak.then(WeakSupport)}
        </div>
    }
}

//! Which control shows which panel in a group of tabs.

use std::iter::successors;

use leptos::prelude::document;
use web_sys::Element;

use crate::browser::dom;

/// What a tab shows.
pub const PANEL: &str = "[role=tabpanel],.tabbed-block,.sd-tab-content";
/// The label of a tab that is a radio button.
pub const RADIO_LABEL: &str = ".tabbed-labels>label,.sd-tab-label";

/// The controls of a panel's group, and which of them shows it: the one that ARIA names, else the one in the same position.
pub fn tabs_of(panel: &Element) -> Option<(Vec<Element>, usize)> {
    let named = panel.get_attribute("aria-labelledby").and_then(|id| document().get_element_by_id(&id));
    let controlling = || document().query_selector(&format!("[role=tab][aria-controls=\"{}\"]", panel.id())).ok()?;
    if let Some(tab) = named.or_else(controlling) {
        let tabs =
            dom::closest(&tab, "[role=tablist]").map(|list| dom::find_all(&list, "[role=tab]")).unwrap_or_default();
        return Some(tabs.iter().position(|other| *other == tab).map_or((vec![tab], 0), |position| (tabs, position)));
    }
    let controls = ":scope>[role=tablist] [role=tab],:scope>input[type=radio]";
    let groups = successors(panel.parent_element(), |at| at.parent_element()).take(3);
    let tabs = groups.map(|group| dom::find_all(&group, controls)).find(|tabs| !tabs.is_empty())?;
    let panels = dom::find_all(&panel.parent_element()?, &format!(":scope>:is({PANEL})"));
    // A page that draws only the open panel has no positions to go by.
    let selected = tabs.iter().position(|tab| panels.len() == 1 && dom::matches(tab, "[aria-selected=true]"));
    let position = selected.or_else(|| panels.iter().position(|other| other == panel))?;
    (position < tabs.len()).then_some((tabs, position))
}

/// The element that has a tab's name.
pub fn label_of(tab: &Element) -> Element {
    let label = || document().query_selector(&format!("label[for=\"{}\"]", tab.id())).ok()?;
    dom::matches(tab, "input").then(label).flatten().unwrap_or_else(|| tab.clone())
}

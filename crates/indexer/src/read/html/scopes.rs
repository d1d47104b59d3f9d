//! Finds the label of each tab, and the title of each admonition or box that folds away.

use scraper::ElementRef;

use super::select::selector;

/// Each list of tabs whose panels cannot be found may cost a scan of the whole page.
const MAX_UNPAIRED_TAB_LISTS: usize = 64;

/// The tabs of a page, as far as it has been read.
#[derive(Default)]
pub struct Tabs<'a> {
    /// Panels that are still to come, each with its tab.
    panels: Vec<(ElementRef<'a>, ElementRef<'a>)>,
    unpaired_lists: usize,
}

impl<'a> Tabs<'a> {
    /// If `element` is a tab or a list of them, saves each for its panel, and gives those whose panels the page lacks.
    pub fn read(&mut self, element: ElementRef<'a>) -> Option<Vec<ElementRef<'a>>> {
        // Tabs that need no script are radio buttons, each before its label and its panel.
        if selector!("input[type=radio] + label").matches(&element)
            && let Some(panel) = element
                .next_siblings()
                .find_map(ElementRef::wrap)
                .filter(|next| selector!("div[class*=tab]").matches(next))
        {
            self.panels.push((panel, element));
            return Some(Vec::new());
        }
        if !selector!("[role=tablist], .tabbed-labels, .nav-tabs, .tab:has(> button + button)").matches(&element) {
            return None;
        }
        let mut tabs: Vec<_> =
            element.select(selector!("[role=tab], label, :is(a, button):not([role=tab] *, label *)")).collect();
        let selected = tabs.iter().position(|tab| tab.attr("aria-selected") == Some("true"));
        let panel = selector!("[role=tabpanel], .tabbed-block, .tab-pane, .tabcontent");
        let levels = if self.unpaired_lists < MAX_UNPAIRED_TAB_LISTS && !tabs.is_empty() { 2 } else { 0 };
        for group in element.ancestors().take(levels).filter_map(ElementRef::wrap) {
            let is_own = |found: &ElementRef| {
                let outer = found.ancestors().filter_map(ElementRef::wrap);
                !outer.take_while(|outer| *outer != group).any(|outer| panel.matches(&outer))
            };
            let panels: Vec<_> = group.select(panel).filter(is_own).take(tabs.len() + 1).collect();
            if panels.len() == tabs.len() {
                self.panels.extend(panels.into_iter().zip(tabs));
                return Some(Vec::new());
            }
            // Lazy tabs have only the panel that is open.
            if let ([open], Some(selected)) = (&panels[..], selected) {
                self.panels.push((*open, tabs.remove(selected)));
                return Some(tabs);
            }
        }
        self.unpaired_lists += 1;
        (!tabs.is_empty()).then_some(tabs)
    }

    /// The tab whose panel `element` is.
    pub fn of_panel(&mut self, element: ElementRef) -> Option<ElementRef<'a>> {
        let at = self.panels.iter().position(|(panel, _)| *panel == element)?;
        Some(self.panels.remove(at).1)
    }
}

/// The title of `element`, if it is an aside that starts with one.
pub fn aside_title(element: ElementRef<'_>) -> Option<ElementRef<'_>> {
    let aside = selector!(
        "aside, details, [role=note], [role=alert], [class*=admonition], [class*=callout], [class*=alert], \
         .custom-block, .blockquote-tag"
    );
    let title = selector!("summary, [class*=title i], [class*=heading i], [class*=header i]");
    let has_text = |child: &ElementRef| child.text().any(|text| !text.trim().is_empty());
    if !aside.matches(&element) {
        return None;
    }
    element.child_elements().find(has_text).filter(|first| title.matches(first))
}

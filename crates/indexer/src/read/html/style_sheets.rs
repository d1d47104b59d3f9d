//! Finds what the `<style>` elements of a page do not display.

use scraper::{ElementRef, Html, Selector};

use super::select::{selector, with_element};

/// Each is matched against every element.
const MAX_RULES: usize = 100;

/// The selectors of the rules that set `display`.
#[derive(Default)]
pub struct StyleSheets {
    hiding: Vec<Selector>,
    showing: Vec<Selector>,
}

impl StyleSheets {
    pub fn of(document: &Html) -> Self {
        let mut sheets = Self::default();
        for style in document.select(selector!("style:not([media], noscript *)")) {
            let css: String = style.text().collect();
            let css: String =
                css.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after)).collect();
            // How many rules such as `@media` are open. What they hide is shown on some screen.
            let mut depth = 0_usize;
            for rule in css.split('}') {
                let mut parts = rule.rsplit('{');
                let (declarations, selector) =
                    (parts.next().unwrap_or_default().replace(char::is_whitespace, ""), parts.next());
                depth = if selector.is_some() { depth + parts.count() } else { depth.saturating_sub(1) };
                let Some(value) = declarations.split(';').find_map(|it| it.strip_prefix("display:")) else { continue };
                let rules = match value.starts_with("none") {
                    true if depth > 0 => continue,
                    true => &mut sheets.hiding,
                    false => &mut sheets.showing,
                };
                if rules.len() < MAX_RULES {
                    rules.extend(selector.and_then(|css| Selector::parse(css.trim()).ok()));
                }
            }
        }
        sheets
    }

    /// A closed tab is not hidden, nor is what any other rule displays.
    pub fn hides(&self, element: ElementRef) -> bool {
        let matches = |rules: &[Selector]| rules.iter().any(|rule| rule.matches(&element));
        matches(&self.hiding) && !matches(&self.showing) && !with_element(element, |it| it.is_panel())
    }
}

//! Selects elements by CSS, or by the rules for markup that every reader shares.

use askbook_protocol::markup::Element;
use scraper::{ElementRef, Selector};

use super::unescape;

/// Declares a CSS selector that is compiled on first use.
macro_rules! selector {
    ($css:expr) => {{
        static SELECTOR: std::sync::LazyLock<scraper::Selector> =
            std::sync::LazyLock::new(|| crate::read::html::select::compile($css));
        &*SELECTOR
    }};
}
pub(crate) use selector;

pub fn compile(css: &str) -> Selector {
    Selector::parse(css).expect("selectors are constants that the tests compile")
}

/// Asks the rules that Markdown shares what `element` means.
pub fn with_element<T>(element: ElementRef, ask: impl FnOnce(&Element) -> T) -> T {
    let name = element.value().name();
    let attribute = |key: &str| {
        let own_title = || element.child_elements().find(|child| child.value().name() == "title");
        let found = element.value().attrs().find(|(found, _)| *found == key).map(|(_, value)| value);
        // Docusaurus escapes what an image says twice.
        let is_escaped = name == "img" && matches!(key, "alt" | "title");
        let found = found.map(|value| if is_escaped { unescape(value) } else { value.into() });
        found.or_else(|| (name == "svg" && key == "title").then(own_title)?.map(|title| title.text().collect()))
    };
    ask(&Element { name, attribute: &attribute })
}

//! Tells what a page hides from what it has only folded away.

use super::element::Element;

/// Attributes by which a part of a page opts out of search: ours, Pagefind's and Material for MkDocs's.
const OPT_OUTS: &[&str] = &["data-askbook-ignore", "data-pagefind-ignore", SECTION_OPT_OUT];
/// On a heading, this one takes the whole section along.
pub const SECTION_OPT_OUT: &str = "data-search-exclude";
const VUE_CONDITIONS: &[&str] = &["v-if", "v-else-if", "v-else", "v-show"];
/// Words in the classes of what a click opens.
const PANEL_WORDS: &[&str] =
    &["tab", "tabs", "tabbed", "tabcontent", "tabpanel", "accordion", "collapse", "collapsible"];

impl Element<'_> {
    pub(super) fn is_hidden(&self) -> bool {
        self.opts_out() || (self.is_not_displayed() && !self.is_panel())
    }

    /// Whether it is no text of the page, even if a click displays it.
    pub fn opts_out(&self) -> bool {
        matches!(self.name, "rp" | "head" | "Head" | "template")
            || OPT_OUTS.iter().chain(VUE_CONDITIONS).any(|name| (self.attribute)(name).is_some())
            || self.has_class(&["no-search", "content-hidden"])
    }

    fn is_not_displayed(&self) -> bool {
        // Tailwind's `hidden md:block` and Bootstrap's `d-none d-md-block` show on wider screens.
        let is_responsive =
            || self.mentions("class", ":") || self.mentions("class", "-block") || self.mentions("class", "-flex");
        (self.attribute)("hidden").is_some_and(|value| value != "until-found")
            || self.style("display").is_some_and(|value| value.contains("none"))
            || self.style("visibility").is_some_and(|value| value.contains("hidden"))
            // A drawing has these as attributes.
            || self.is("display", "none")
            || self.is("visibility", "hidden")
            || (self.has_class(&["hidden", "d-none", "sd-d-none", "is-hidden", "invisible"]) && !is_responsive())
    }

    /// Whether it is the content of a tab or an accordion.
    pub fn is_panel(&self) -> bool {
        let has_word = |class: String| class.split([' ', '-', '_']).any(|word| PANEL_WORDS.contains(&word));
        self.is("role", "tabpanel")
            || (self.is("role", "region") && (self.attribute)("aria-labelledby").is_some())
            || (self.attribute)("class").is_some_and(has_word)
    }

    pub(super) fn is_for_screen_readers(&self) -> bool {
        self.has_class(&["sr-only", "visually-hidden", "screen-reader-text", "screen-reader-only"])
    }
}

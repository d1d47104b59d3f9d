//! What an element means for the text, whether it stands in an HTML page or in Markdown.

use super::grid::CellShape;

/// Attributes by which a part of a page opts out of search: ours, Pagefind's and Material for MkDocs's.
const OPT_OUTS: &[&str] = &["data-askbook-ignore", "data-pagefind-ignore", SECTION_OPT_OUT];
/// On a heading, this one takes the whole section along.
pub const SECTION_OPT_OUT: &str = "data-search-exclude";
/// Labels that tell how a link behaves, and nothing about the subject.
const LINK_HINTS: &[&str] = &["new tab", "new window", "external link", "permalink", "link to this", "direct link to"];

/// How the content of an element is to be read.
#[derive(Clone, PartialEq)]
pub enum Inline {
    /// Raised text.
    Superscript,
    /// Lowered text.
    Subscript,
    /// A superscript that points to a note.
    NoteMark,
    /// The pronunciation above a ruby's base.
    Reading,
    /// An icon with this label, unless the content has words of its own.
    Labelled(String),
    /// A picture with this label, which may be empty, whatever it holds.
    Picture(String),
    /// Text that is struck through.
    Struck,
    /// Text that the page does not show.
    Hidden,
}

/// An HTML element or a JSX component.
pub struct Element<'a> {
    /// In lower case, unless it is a component's.
    pub name: &'a str,
    /// Looks up an attribute by its name in HTML. An `<svg>` gives its `<title>` as `title`.
    pub attribute: &'a dyn Fn(&str) -> Option<String>,
}

impl Element<'_> {
    /// `None` if the content is ordinary text.
    pub fn span(&self) -> Option<Inline> {
        if self.is_hidden() {
            return Some(Inline::Hidden);
        }
        if matches!(self.name, "del" | "s" | "strike") || self.mentions("style", "line-through") {
            return Some(Inline::Struck);
        }
        let is_picture = self.is("role", "img");
        match self.name {
            "sup" if self.mentions("class", "footnote") || self.mentions("role", "note") => Some(Inline::NoteMark),
            "sup" => Some(Inline::Superscript),
            "sub" => Some(Inline::Subscript),
            "rt" => Some(Inline::Reading),
            "img" | "svg" => Some(Inline::Picture(self.label().unwrap_or_default())),
            // These fonts draw an icon in place of its name.
            _ if self.mentions("class", "material-icons") || self.mentions("class", "material-symbols") => {
                Some(Inline::Picture(self.label().unwrap_or_default()))
            }
            _ if is_picture => self.label().map(Inline::Picture),
            "i" | "span" => self.label().map(Inline::Labelled),
            _ if self.is_component() => self.label().map(Inline::Labelled),
            _ => None,
        }
    }

    /// Whether a checkbox is ticked. Themes also use checkboxes to open their menus.
    pub fn tick(&self) -> Option<bool> {
        let is_menu = || self.mentions("class", "toggle") || self.is_on("hidden");
        (self.name == "input" && self.is("type", "checkbox") && !is_menu())
            .then(|| self.is_on("checked") || self.is_on("defaultchecked"))
    }

    /// The shape of a `<td>` or `<th>`.
    pub fn cell(&self) -> CellShape {
        let count = |name| {
            let value = (self.attribute)(name)?;
            value.trim().split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
        };
        CellShape {
            // Zero reaches to the last row.
            rows: count("rowspan").map_or(1, |rows| if rows == 0 { u32::MAX } else { rows }),
            columns: count("colspan").unwrap_or(1).max(1),
            is_header: self.name == "th",
        }
    }

    /// Whether this is a `<meta>` that keeps search engines off the page.
    pub fn forbids_indexing(&self) -> bool {
        self.name == "meta"
            && self.is("name", "robots")
            && (self.attribute)("content").is_some_and(|rules| has_noindex(&rules))
    }

    fn is_hidden(&self) -> bool {
        let has_class = |wanted| (self.attribute)("class").is_some_and(|all| all.split(' ').any(|it| it == wanted));
        matches!(self.name, "rp" | "head" | "Head")
            || OPT_OUTS.iter().any(|name| (self.attribute)(name).is_some())
            || has_class("no-search")
            // A closed tab is text.
            || (self.is("aria-hidden", "true") && !self.is("role", "tabpanel"))
    }

    /// Empty if the label is only a hint about a link.
    fn label(&self) -> Option<String> {
        // A component's `title` and `alt` are read with its other props.
        let names: &[&str] = if self.is_component() { &["aria-label"] } else { &["alt", "aria-label", "title"] };
        let label = names.iter().filter_map(|name| (self.attribute)(name)).find(|label| !label.trim().is_empty())?;
        let lower = label.to_lowercase();
        let is_short = lower.split_whitespace().count() <= 8;
        let is_hint =
            self.mentions("class", "external") || (is_short && LINK_HINTS.iter().any(|it| lower.contains(it)));
        Some(if is_hint { String::new() } else { label })
    }

    fn is_component(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    fn is(&self, name: &str, value: &str) -> bool {
        (self.attribute)(name).is_some_and(|found| found.trim().eq_ignore_ascii_case(value))
    }

    fn is_on(&self, name: &str) -> bool {
        (self.attribute)(name).is_some_and(|value| value != "false")
    }

    fn mentions(&self, name: &str, part: &str) -> bool {
        (self.attribute)(name).is_some_and(|value| value.to_ascii_lowercase().contains(part))
    }
}

/// Whether rules for robots, such as `noindex, follow`, forbid indexing.
pub fn has_noindex(rules: &str) -> bool {
    let mut each = rules.split([',', ';']).map(str::trim);
    each.any(|rule| rule.eq_ignore_ascii_case("none") || rule.split(' ').any(|it| it.eq_ignore_ascii_case("noindex")))
}

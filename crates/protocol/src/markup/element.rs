//! What an element means for the text, whether it stands in an HTML page or in Markdown.

use super::grid::CellShape;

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
    /// An icon with this label, which may be empty, unless the content has words of its own.
    Labelled(String),
    /// A picture with this label, which may be empty, whatever it holds.
    Picture(String),
    /// Text that is struck through.
    Struck,
    /// Text for the eye alone, or for a screen reader alone. It repeats or adorns its neighbours, if it has any.
    Decorative,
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
        if matches!(self.name, "del" | "s" | "strike")
            || self.mentions("style", "line-through")
            || self.has_class(&["line-through"])
        {
            return Some(Inline::Struck);
        }
        let is_unspoken = self.is("aria-hidden", "true") && !self.is_panel();
        // These fonts draw an icon in place of its name.
        let is_ligature = self.mentions("class", "material-icons") || self.mentions("class", "material-symbols");
        let label = if is_unspoken { None } else { self.label() }.or_else(|| self.sign());
        match self.name {
            "sup" if self.mentions("class", "footnote") || self.mentions("role", "note") => Some(Inline::NoteMark),
            "sup" => Some(Inline::Superscript),
            "sub" => Some(Inline::Subscript),
            "rt" => Some(Inline::Reading),
            "img" => Some(Inline::Picture(label.unwrap_or_default())),
            _ if is_ligature => Some(label.map_or(Inline::Decorative, Inline::Picture)),
            _ if self.is_icon() => Some(Inline::Labelled(label.unwrap_or_default())),
            _ if is_unspoken || self.is_for_screen_readers() => Some(Inline::Decorative),
            _ if self.is("role", "img") => label.map(Inline::Picture),
            "i" | "span" => label.map(Inline::Labelled),
            _ if self.is_component() => label.map(Inline::Labelled),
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

    /// Whether its own style puts it on lines of its own.
    pub fn is_styled_as_block(&self) -> bool {
        self.style("display").is_some_and(|value| ["block", "flex", "grid"].contains(&value.as_str()))
    }

    /// The `-` or `+` of a line of code that a highlighter shows as removed or added.
    pub fn diff_mark(&self) -> Option<char> {
        let mark = |word: &str| match word {
            "del" | "delete" | "deleted" | "remove" | "removed" => Some('-'),
            "ins" | "insert" | "inserted" | "add" | "added" => Some('+'),
            _ => None,
        };
        let class = (self.attribute)("class").filter(|class| class.contains("line") || class.contains("diff"))?;
        class.split([' ', '-', '_']).find_map(mark)
    }

    /// Whether this is a `<meta>` that keeps search engines off the page.
    pub fn forbids_indexing(&self) -> bool {
        self.name == "meta"
            && self.is("name", "robots")
            && (self.attribute)("content").is_some_and(|rules| has_noindex(&rules))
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

    pub(super) fn is_component(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    pub(super) fn is(&self, name: &str, value: &str) -> bool {
        (self.attribute)(name).is_some_and(|found| found.trim().eq_ignore_ascii_case(value))
    }

    fn is_on(&self, name: &str) -> bool {
        (self.attribute)(name).is_some_and(|value| value != "false")
    }

    pub(super) fn has_class(&self, wanted: &[&str]) -> bool {
        (self.attribute)("class").is_some_and(|all| all.split_whitespace().any(|class| wanted.contains(&class)))
    }

    /// The value that the `style` attribute gives a property, as CSS or as an object of JSX.
    pub(super) fn style(&self, property: &str) -> Option<String> {
        let style = (self.attribute)("style")?.to_ascii_lowercase().replace([' ', '\n', '\t', '"', '\'', '-'], "");
        let value = |declaration: &str| Some(declaration.strip_prefix(property)?.strip_prefix(':')?.to_owned());
        style.rsplit([';', ',', '{', '}']).find_map(value)
    }

    pub(super) fn mentions(&self, name: &str, part: &str) -> bool {
        (self.attribute)(name).is_some_and(|value| value.to_ascii_lowercase().contains(part))
    }
}

/// Whether rules for robots, such as `noindex, follow`, forbid indexing.
pub fn has_noindex(rules: &str) -> bool {
    let mut each = rules.split([',', ';']).map(str::trim);
    each.any(|rule| rule.eq_ignore_ascii_case("none") || rule.split(' ').any(|it| it.eq_ignore_ascii_case("noindex")))
}

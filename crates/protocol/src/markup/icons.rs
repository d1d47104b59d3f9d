//! Reads a tick or a cross from the name of an icon that has no label.

use super::element::Element;

/// How the classes of icon fonts start, if they do not say "icon".
const ICON_FONTS: &[&str] = &["fa-", "bi-", "mdi-", "lucide-", "ti-", "ri-", "ph-"];
const TICKS: &[&str] = &["check", "checkmark", "tick", "done", "yes", "ok"];
const CROSSES: &[&str] = &["x", "xmark", "times", "close", "cross", "no", "ban", "cancel"];

/// An image that is no wider or taller than this is an icon.
const ICON_PIXELS: i64 = 32;
/// How an address ends if its image is shown only in a dark theme.
const DARK_FRAGMENTS: &[&str] = &["#gh-dark-mode-only", "#only-dark"];

impl Element<'_> {
    /// Whether it is an image, and more than an icon. Of a pair for two themes, only the light one counts.
    pub fn is_figure(&self) -> bool {
        let is_small = |size| self.integer(size).is_some_and(|pixels| pixels <= ICON_PIXELS);
        let is_icon = || self.mentions("class", "icon") || self.mentions("class", "emoji") || self.sign().is_some();
        let is_dark =
            || self.has_class(&["only-dark"]) || DARK_FRAGMENTS.iter().any(|fragment| self.mentions("src", fragment));
        let is_image = matches!(self.name, "img" | "Image" | "ThemedImage");
        is_image && !is_icon() && !is_small("width") && !is_small("height") && !is_dark()
    }

    pub(super) fn is_icon(&self) -> bool {
        self.name == "svg" || self.name.ends_with("Icon") || (self.name == "i" && !self.icon_classes().is_empty())
    }

    /// `✓` or `✗`, if the icon is named for one.
    pub(super) fn sign(&self) -> Option<String> {
        let name = match self.name {
            "img" => (self.attribute)("src")?.rsplit('/').next()?.split('.').next()?.to_owned(),
            "i" | "span" | "svg" => self.icon_classes(),
            _ if self.is_icon() => {
                let named = ["name", "icon"].iter().find_map(|key| (self.attribute)(key));
                // `faCheck` names the same icon as `fa-check`.
                let parted = |c: char| c.is_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]);
                named.as_deref().unwrap_or(self.name).chars().flat_map(parted).collect()
            }
            _ => return None,
        };
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        // A picture may be called `health-check`, or `no-signal`.
        if self.name == "img" && words.clone().filter(|word| *word != "icon").count() > 1 {
            return None;
        }
        let has = |wanted: &[&str]| words.clone().any(|word| wanted.contains(&word));
        (has(TICKS) || has(CROSSES)).then(|| if has(CROSSES) { "✗" } else { "✓" }.into())
    }

    fn icon_classes(&self) -> String {
        let names_icon = |class: &&str| class.contains("icon") || ICON_FONTS.iter().any(|font| class.starts_with(font));
        (self.attribute)("class").unwrap_or_default().split(' ').filter(names_icon).collect::<Vec<_>>().join(" ")
    }
}

/// Whether `text` is one sign for yes or no.
pub fn is_tick_or_cross(text: &str) -> bool {
    let sign = text.trim().trim_end_matches('\u{fe0f}');
    sign.chars().count() == 1 && "✓✔✅☑✗✘✕✖❌❎☒".contains(sign)
}

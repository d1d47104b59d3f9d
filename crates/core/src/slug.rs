//! Heading anchors as GitHub and Docusaurus make them.

use std::collections::BTreeMap;

use unicode_segmentation::UnicodeSegmentation;

use crate::text::is_mark;

/// Makes the anchors of one page. It remembers them, so that a repeated heading gets `-1`, `-2` and so on.
#[derive(Debug, Default)]
pub struct Slugger {
    /// Each anchor given out, and how often it has been asked for again.
    taken: BTreeMap<String, u32>,
    keeps_case: bool,
}

impl Slugger {
    /// A slugger whose anchors keep the case of their headings.
    pub fn keeping_case() -> Self {
        Self { keeps_case: true, ..Self::default() }
    }

    /// The anchor of the page's next heading.
    pub fn slug(&mut self, heading: &str) -> String {
        let heading = if self.keeps_case { heading.to_owned() } else { heading.to_lowercase() };
        let base: String = heading
            .chars()
            .filter(|&c| c.is_alphabetic() || is_digit(c) || is_mark(c) || matches!(c, ' ' | '-' | '_'))
            .map(|c| if c == ' ' { '-' } else { c })
            .collect();
        let mut slug = base.clone();
        while self.taken.contains_key(&slug) {
            let repeats = self.taken.entry(base.clone()).or_default();
            *repeats += 1;
            slug = format!("{base}-{repeats}");
        }
        self.taken.insert(slug.clone(), 0);
        slug
    }
}

/// A digit of any script, but not `²`, `½` or `①`. Only a digit continues a number.
fn is_digit(c: char) -> bool {
    c.is_numeric() && format!("0{c}").unicode_words().next() != Some("0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_numbered_past_taken_names() {
        let mut slugger = Slugger::default();
        let slugs = ["Set up", "Set up 1", "Set up", "C++ & `Rc<T>`?", "हिन्दी पाठ"].map(|title| slugger.slug(title));
        assert_eq!(slugs, ["set-up", "set-up-1", "set-up-2", "c--rct", "हिन्दी-पाठ"]);
    }

    #[test]
    fn only_decimal_digits_are_kept() {
        let slugs = ["Area in m²", "① Start", "½ cup", "१२ ٣ ４ Ⅳ"].map(|title| Slugger::default().slug(title));
        assert_eq!(slugs, ["area-in-m", "-start", "-cup", "१२-٣-４-ⅳ"]);
    }
}

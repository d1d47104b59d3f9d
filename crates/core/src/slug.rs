//! Heading anchors as GitHub and Docusaurus make them.

use std::collections::BTreeMap;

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
            .filter(|&c| c.is_alphanumeric() || is_mark(c) || matches!(c, ' ' | '-' | '_'))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_numbered_past_taken_names() {
        let mut slugger = Slugger::default();
        let slugs = ["Set up", "Set up 1", "Set up", "C++ & `Rc<T>`?", "हिन्दी पाठ"].map(|title| slugger.slug(title));
        assert_eq!(slugs, ["set-up", "set-up-1", "set-up-2", "c--rct", "हिन्दी-पाठ"]);
    }
}

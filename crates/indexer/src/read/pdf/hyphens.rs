//! Joins lines, and decides whether the hyphen at the end of one belongs to its word.

use std::collections::HashSet;

use askbook_core::is_unspaced;

const SOFT_HYPHEN: char = '\u{ad}';
const HYPHENS: [char; 3] = ['-', '‐', SOFT_HYPHEN];
/// These follow a hyphen that waits for a later word, as in "pre- and post-war".
const CONJUNCTIONS: [&str; 4] = ["and", "or", "und", "oder"];
/// Shorter words are syllables too.
const MIN_COMPOUND_PART: usize = 4;
/// Chinese has no spaces, and a paragraph of it must not be searched for one at each line.
const MAX_WORD_CHARS: usize = 200;

/// The words that a file has whole, which show how it spells those that it breaks.
pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut words, mut is_broken) = (HashSet::new(), false);
        for line in lines {
            let whole = line.split(' ').skip(usize::from(is_broken)).filter(|word| !word.ends_with(HYPHENS));
            words.extend(whole.map(key));
            is_broken = line.ends_with(HYPHENS);
        }
        Self(words)
    }

    /// Adds the next `line` to `text`.
    pub fn append(&self, text: &mut String, line: &str) {
        if line.is_empty() {
            return;
        }
        let tail = text.char_indices().nth_back(MAX_WORD_CHARS).map_or(0, |(at, _)| at);
        let last = text[tail..].rsplit(' ').next().unwrap_or_default();
        let next = line.split(' ').next().unwrap_or_default();
        match last.strip_suffix(HYPHENS).filter(|stem| stem.contains(char::is_alphanumeric)) {
            Some(stem) => {
                let joint = self.joint(stem, next, last.ends_with(SOFT_HYPHEN));
                text.pop();
                text.push_str(joint);
            }
            None if text.is_empty() || is_glued(last, next) => {}
            None => text.push(' '),
        }
        text.push_str(line);
    }

    /// What stands between `stem` and `rest`, which a hyphen and the end of a line have parted.
    fn joint(&self, stem: &str, rest: &str, is_soft: bool) -> &'static str {
        let has = |word: &str| self.0.contains(&key(word));
        let is_word = |word: &str| word.chars().all(|c| c.is_alphabetic() || "'’()—".contains(c));
        let stem = stem.trim_start_matches(|c: char| !c.is_alphanumeric() && !"-/.$".contains(c));
        let rest = rest.trim_end_matches(|c: char| !c.is_alphanumeric());
        if !stem.ends_with(char::is_alphabetic) || !rest.starts_with(char::is_alphabetic) {
            return "-";
        }
        let syllable = stem.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or(stem);
        let ending = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or(rest);
        let is_same_case = rest.starts_with(char::is_uppercase) == stem.ends_with(char::is_uppercase);
        let is_option = stem.starts_with('-');
        if has(&format!("{stem}-{rest}")) {
            return "-";
        }
        if (has(&format!("{stem}{rest}")) || (is_same_case && has(&format!("{syllable}{ending}")))) && !is_option {
            return "";
        }
        if CONJUNCTIONS.contains(&rest) && !is_soft {
            return "- ";
        }
        let is_compound = [stem, rest].iter().all(|part| part.chars().count() >= MIN_COMPOUND_PART && has(part));
        // An option, a path, an address or a name with other hyphens must be typed as it stands.
        let is_plain =
            is_word(stem) && rest.split('/').all(is_word) && is_same_case && !rest.starts_with(char::is_uppercase);
        if is_plain && (is_soft || !is_compound) { "" } else { "-" }
    }
}

/// Whether the line was broken where there is no space: in Chinese, in a range, or in an address.
fn is_glued(last: &str, next: &str) -> bool {
    let ends_with = |dash, before: fn(char) -> bool| last.strip_suffix(dash).is_some_and(|it| it.ends_with(before));
    let is_dash = ends_with('–', char::is_numeric) || ends_with('—', char::is_alphanumeric);
    let is_path = next.trim_end_matches(['.', ',', ')']).contains(['/', '.']);
    let is_address = last.contains("://") && last.ends_with(['/', '.', '_']) && is_path && !next.contains("://");
    is_dash || is_address || (last.ends_with(is_unspaced) && next.starts_with(is_unspaced))
}

fn key(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

//! Puts a line that holds Arabic or Hebrew, which a page draws from left to right, into the order of reading.

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::letters::{Letter, WORD_GAP, is_right_to_left};

/// Each is drawn as its partner in text that runs from right to left.
const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("«", "»")];

/// What a page says about the direction of its lines.
#[derive(Clone, Copy, Default)]
pub struct PageDirection {
    /// Of its letters, those that run from right to left.
    share: f64,
    left: f64,
    right: f64,
}

impl PageDirection {
    pub fn of(letters: &[Letter]) -> Self {
        let ink = || letters.iter().filter(|letter| !letter.is_space());
        let (left, right) = (ink().map(Letter::left).reduce(f64::min), ink().map(Letter::right).reduce(f64::max));
        Self { share: share(letters), left: left.unwrap_or(0.0), right: right.unwrap_or(0.0) }
    }

    pub fn is_right_to_left(self) -> bool {
        self.share > 0.5
    }

    /// A line's first letter does not tell, since a Latin word may stand at either end.
    fn reads_from_right(self, line: &[Letter]) -> bool {
        let (Some(first), Some(last)) = (line.first(), line.last()) else { return false };
        let own = share(line);
        if self.share.max(own) > 0.6 || self.share < 0.1 {
            return self.share.max(own) > 0.6;
        }
        match (first.left() - self.left < first.size, self.right - last.right() < last.size) {
            (true, false) => false,
            (false, true) => true,
            // Such prose borrows far more Latin words than the reverse, and they have more letters.
            _ => own > 0.35,
        }
    }
}

fn share(letters: &[Letter]) -> f64 {
    let alphabetic = || letters.iter().flat_map(|letter| letter.text.chars()).filter(|c| c.is_alphabetic());
    alphabetic().filter(|&c| is_right_to_left(c)).count() as f64 / alphabetic().count().max(1) as f64
}

/// The letters in the order of reading, with a space for each gap between them.
pub fn reorder(letters: &[&Letter], page: PageDirection) -> Vec<Letter> {
    let mut sorted = letters.to_vec();
    sorted.sort_by(|a, b| sort_key(a).total_cmp(&sort_key(b)));
    let mut visual: Vec<Letter> = Vec::new();
    let mut end = f64::INFINITY;
    for letter in sorted.into_iter().filter(|letter| !letter.text.is_empty()) {
        if letter.width > 0.0 {
            if letter.left() - end > WORD_GAP * letter.size {
                visual.push(Letter { text: " ".into(), script: None, ..letter.clone() });
            }
            end = letter.right();
        }
        visual.push(letter.clone());
    }
    visual.split_mut(Letter::is_space).for_each(face_brackets_inwards);

    // Putting a line in display order a second time gives its reading order back.
    let stand_in = |letter: &Letter| letter.text.chars().find(|&c| is_right_to_left(c)).or(letter.text.chars().next());
    let text: String = visual.iter().filter_map(stand_in).map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    let base = if page.reads_from_right(&visual) { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&text, Some(base)).reordered_levels_per_char(0..text.len());
    let logical = ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|at| {
        let letter = std::mem::take(&mut visual[at]);
        match bracket(&letter) {
            Some((open, close)) if levels[at].is_rtl() => {
                Letter { text: if letter.text == open { close } else { open }.into(), ..letter }
            }
            _ => letter,
        }
    });
    logical.collect()
}

/// A vowel point has no width, and must come to the left of its letter to be read after it.
fn sort_key(letter: &Letter) -> f64 {
    if letter.width > 0.0 { letter.left() + letter.width - 0.05 * letter.size } else { letter.left() }
}

fn bracket(letter: &Letter) -> Option<(&'static str, &'static str)> {
    BRACKETS.into_iter().find(|(open, close)| letter.text == *open || letter.text == *close)
}

/// Some files name a mirrored bracket by its shape and some by its meaning, so only its side of the word tells.
fn face_brackets_inwards(word: &mut [Letter]) {
    let is_body = |letter: &Letter| !matches!(letter.text.as_str(), "." | "," | ":" | ";" | "!" | "?" | "،" | "؛" | "؟");
    let (Some(first), Some(last)) = (word.iter().position(is_body), word.iter().rposition(is_body)) else { return };
    if first < last && let Some((open, _)) = bracket(&word[first]) {
        word[first].text = open.into();
    }
    if first < last && let Some((_, close)) = bracket(&word[last]) {
        word[last].text = close.into();
    }
}

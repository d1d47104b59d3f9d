//! Puts a line that holds Arabic or Hebrew, which a page draws from left to right, into the order of reading.

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::char::is_combining_mark;

use super::letters::{Letter, WORD_GAP, is_right_to_left};

/// Each is drawn as its partner in text that runs from right to left.
const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("«", "»")];

/// Arabic and Hebrew prose borrows many Latin words, so this share of a line's letters is enough to make it theirs.
const BORROWING_SHARE: f64 = 0.35;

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
        if self.share.max(own) > 0.6 {
            return true;
        }
        if self.share < 0.1 && own < BORROWING_SHARE {
            return false;
        }
        match (first.left() - self.left < first.size, self.right - last.right() < last.size) {
            (true, false) => false,
            (false, true) => true,
            _ => own > BORROWING_SHARE,
        }
    }
}

fn share(letters: &[Letter]) -> f64 {
    let alphabetic = || letters.iter().flat_map(|letter| letter.text.chars()).filter(|c| c.is_alphabetic());
    alphabetic().filter(|&c| is_right_to_left(c)).count() as f64 / alphabetic().count().max(1) as f64
}

/// The letters in the order of reading, with a space for each gap between them.
pub fn reorder(letters: &[&Letter], page: PageDirection) -> Vec<Letter> {
    let mut drawn: Vec<&Letter> = letters.iter().copied().filter(|letter| !letter.text.is_empty()).collect();
    let steps_left = drawn.windows(2).filter(|pair| pair[1].left() < pair[0].left()).count();
    if steps_left * 2 > drawn.len() {
        drawn.reverse();
    }
    // A vowel point has no width, and comes just before its letter in this order.
    let mut clusters: Vec<&[&Letter]> = drawn.split_inclusive(|letter| letter.width > 0.0).collect();
    clusters.sort_by(|a, b| a[a.len() - 1].left().total_cmp(&b[b.len() - 1].left()));
    let (mut visual, mut end) = (Vec::new(), f64::INFINITY);
    for cluster in clusters {
        let base = cluster[cluster.len() - 1];
        if base.left() - end > WORD_GAP * base.size {
            visual.push(Letter { text: " ".into(), script: None, ..base.clone() });
        }
        end = base.right();
        visual.extend(cluster.iter().copied().cloned());
    }
    visual.split_mut(Letter::is_space).for_each(face_brackets_inwards);

    // Putting a line in display order a second time gives its reading order back.
    let stand_in = |letter: &Letter| {
        // A point would take the direction of what is before it, which here is not its letter.
        let is_point = letter.text.starts_with(|c| matches!(c, '\u{590}'..='\u{6ff}') && is_combining_mark(c));
        if is_point {
            Some('א')
        } else {
            letter.text.chars().find(|&c| is_right_to_left(c)).or(letter.text.chars().next())
        }
    };
    let text: String =
        visual.iter().filter_map(stand_in).map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c }).collect();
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

fn bracket(letter: &Letter) -> Option<(&'static str, &'static str)> {
    BRACKETS.into_iter().find(|(open, close)| letter.text == *open || letter.text == *close)
}

/// Some files name a mirrored bracket by its shape and some by its meaning, so only its side of the word tells.
fn face_brackets_inwards(word: &mut [Letter]) {
    let is_body =
        |letter: &Letter| !matches!(letter.text.as_str(), "." | "," | ":" | ";" | "!" | "?" | "،" | "؛" | "؟");
    let (Some(first), Some(last)) = (word.iter().position(is_body), word.iter().rposition(is_body)) else { return };
    if first < last
        && let Some((open, _)) = bracket(&word[first])
    {
        word[first].text = open.into();
    }
    if first < last
        && let Some((_, close)) = bracket(&word[last])
    {
        word[last].text = close.into();
    }
}

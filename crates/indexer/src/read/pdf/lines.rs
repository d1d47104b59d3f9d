//! Spells out a line. A PDF has no words, so gaps become spaces.

use askbook_protocol::markup::{Inline, spelled};

use super::bidi::{self, PageDirection};
use super::letters::{Letter, Script, UNKNOWN, WORD_GAP, typical};
use super::runs::{self, Run};
use super::tables::Table;
use crate::read::decode::normalize;

/// Wider than any space of justified text.
pub const COLUMN_GAP: f64 = 1.5;
/// The dots that lead to a page number in a table of contents.
pub const LEADERS: [&str; 2] = [". . . .", "...."];
/// TeX's older fonts draw an accent apart from its letter.
const ACCENTS: [(&str, char); 7] = [
    ("´", '\u{301}'),
    ("`", '\u{300}'),
    ("¨", '\u{308}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¸", '\u{327}'),
    ("ˇ", '\u{30c}'),
];

/// A line of text, or a whole table, which takes its place among the lines.
#[derive(Default)]
pub struct Line {
    pub text: String,
    pub left: f64,
    pub right: f64,
    /// A table's first.
    pub baseline: f64,
    /// That of most of its letters.
    pub size: f64,
    /// The width of each letter, if all have the same.
    pub pitch: Option<f64>,
    /// It has wide gaps or a field, as a row of a list or a form does.
    pub is_row: bool,
    /// It opens with a raised mark.
    pub is_note: bool,
    /// It stands apart at the top or the bottom of its page.
    pub is_marginal: bool,
    pub table: Option<Table>,
}

impl Line {
    /// Of runs that stand side by side. There must be one.
    pub fn new(runs: &[&Run], page: PageDirection) -> Self {
        let letters: Vec<&Letter> = runs.iter().flat_map(|run| &run.letters).collect();
        let ink = || letters.iter().copied().filter(|letter| !letter.is_space());
        let usual = typical(ink());
        let text = if letters.iter().any(|letter| letter.is_right_to_left()) {
            spell(&bidi::reorder(&letters, page).iter().collect::<Vec<_>>(), |_, _| 0.0)
        } else {
            spell(&letters, |a, b| (b.left() - a.right()) / usual.size)
        };
        let has_field = ink().any(|letter| letter.is_field);
        let is_monospaced = ink().all(|letter| (letter.width - usual.width).abs() < 0.01 * usual.width);
        // Digits and Chinese characters are monospaced in any font.
        let has_letters = text.contains(|c: char| c.is_ascii_graphic() && !c.is_ascii_digit());
        let gap = |pair: &[&Run]| (pair[1].left - pair[0].right).max(pair[0].left - pair[1].right);
        Self {
            text: askbook_protocol::one_line(&normalize(&text)),
            left: runs.iter().map(|run| run.left).fold(f64::INFINITY, f64::min),
            right: runs.iter().map(|run| run.right).fold(f64::NEG_INFINITY, f64::max),
            baseline: usual.baseline(),
            size: usual.size,
            pitch: (is_monospaced && has_letters && !has_field).then_some(usual.width),
            is_row: has_field || runs.windows(2).any(|pair| gap(pair) > COLUMN_GAP * usual.size),
            is_note: letters[0].script == Some(Script::Raised),
            ..Self::default()
        }
    }

    pub fn has_leader(&self) -> bool {
        LEADERS.iter().any(|dots| self.text.contains(dots))
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn last_baseline(&self) -> f64 {
        self.table.as_ref().map_or(self.baseline, |table| table.last_baseline)
    }
}

/// Makes a line of each stretch of `runs` that goes on along one baseline.
pub fn assemble(runs: &[&Run], page: PageDirection) -> Vec<Line> {
    let goes_on = |a: &&Run, b: &&Run| {
        let is_near = (a.baseline - b.baseline).abs() < runs::LINE_SHIFT * a.size.max(b.size);
        let is_ahead = b.left > a.right - 2.0 * a.size || a.letters.iter().any(Letter::is_right_to_left);
        is_near && is_ahead && a.letters[0].direction.dot(b.letters[0].direction) > 0.9
    };
    runs.chunk_by(goes_on).map(|runs| Line::new(runs, page)).collect()
}

/// The text of a few letters, on one line.
pub fn plain_text(letters: &[Letter]) -> String {
    let runs = runs::split(letters);
    let lines = assemble(&runs.iter().collect::<Vec<_>>(), PageDirection::of(letters));
    lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join(" ")
}

/// Whether the text ends as a sentence does.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '\'', ')', ']', '”', '’', '»', '」', '）']);
    text.ends_with(['.', '!', '?', '。', '！', '？', '।', '۔', '؟'])
}

/// As in "3. Drain the pump" or "(b) Drain it".
pub fn is_numbered(text: &str) -> bool {
    let Some((mark, _)) = text.split_once(' ') else { return false };
    let label = mark.trim_matches(['(', ')', '.']);
    mark.ends_with(['.', ')']) && (label.len() == 1 || label.parse::<u8>().is_ok())
}

fn spell(letters: &[&Letter], gap_between: impl Fn(&Letter, &Letter) -> f64) -> String {
    let (mut text, mut last) = (String::new(), None::<&Letter>);
    for (at, stretch) in letters.chunk_by(|a, b| a.script == b.script).enumerate() {
        let mut part = String::new();
        for letter in stretch {
            let gap = last.map_or(0.0, |last| gap_between(last, letter));
            // The lower half of a fraction starts under the upper one.
            let is_stacked = gap < -0.3 && last.is_some_and(|last| last.script.is_some()) && letter.script.is_none();
            if gap > WORD_GAP || is_stacked || letter.is_field || last.is_some_and(|last| last.is_field) {
                part.push(' ');
            }
            let accent = ACCENTS.iter().find(|(accent, _)| gap < -0.2 && part.ends_with(accent));
            if accent.is_some() {
                part.pop();
            }
            part += &letter.text;
            part.extend(accent.map(|&(_, mark)| mark));
            // A mark that is drawn over its letter has no width.
            if letter.width > 0.0 || last.is_none() {
                last = Some(letter);
            }
        }
        match stretch[0].script {
            Some(script) if !part.trim().is_empty() => push_script(&mut text, &part, script),
            // A note's number is no part of its first word.
            _ if at == 1 && letters[0].script == Some(Script::Raised) && part.starts_with(char::is_alphanumeric) => {
                text.extend([" ", &part]);
            }
            _ => text += &part,
        }
    }
    // A soft hyphen that is drawn inside a line is a hyphen.
    let (body, end) = text.split_at(text.trim_end().trim_end_matches('\u{ad}').len());
    let text = body.replace('\u{ad}', "-") + end;
    // An unknown glyph that is no part of a word is an ornament, or a piece of a formula.
    let word = |word: &str| if is_damaged(word) { word.to_owned() } else { word.replace(UNKNOWN, "") };
    if text.contains(UNKNOWN) { text.split(' ').map(word).collect::<Vec<_>>().join(" ") } else { text }
}

fn push_script(text: &mut String, part: &str, script: Script) {
    if part.starts_with(' ') && !text.is_empty() {
        text.push(' ');
    }
    let span = if script == Script::Raised { Inline::Superscript } else { Inline::Subscript };
    *text += &spelled(&span, text, part.trim());
    if part.ends_with(' ') {
        text.push(' ');
    }
}

/// Whether a word lacks a letter, or has the letters of an Indian script in the order in which they are drawn.
pub fn is_damaged(word: &str) -> bool {
    let is_vowel_sign = |c| matches!(c, '\u{900}'..='\u{dff}') && unicode_normalization::char::is_combining_mark(c);
    let is_word = || word.chars().filter(|c| c.is_alphanumeric()).count() > 1 && !word.contains(['^', '_', '=']);
    (word.contains(UNKNOWN) && is_word()) || word.starts_with(is_vowel_sign)
}

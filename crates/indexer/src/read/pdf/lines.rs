//! Makes lines of letters. A PDF has no words, so gaps become spaces. All distances are shares of the type's size.

use askbook_protocol::markup::{Inline, spelled};
use unicode_bidi::ParagraphBidiInfo;
use unicode_normalization::UnicodeNormalization;

use super::letters::Letter;
use crate::read::decode::normalize;

const WORD_GAP: f64 = 0.13;
/// Wider than any space of justified text.
const COLUMN_GAP: f64 = 1.5;
/// A letter that is further above or below its neighbour is on another line.
const LINE_SHIFT: f64 = 0.7;
/// A smaller letter that is this far off the baseline is a superscript or a subscript.
const SCRIPT_SHIFT: f64 = 0.12;
const SCRIPT_SIZE: f64 = 0.9;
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

pub struct TextLine {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    /// That of most of its letters.
    pub size: f64,
    /// The width of each letter, if all have the same.
    pub pitch: Option<f64>,
    /// It has wide gaps, as a table's row does.
    pub has_columns: bool,
}

pub fn assemble(letters: &[Letter]) -> Vec<TextLine> {
    let is_same_line = |a: &Letter, b: &Letter| {
        let (step, size) = (b.start - a.start, a.size.max(b.size));
        let is_near = a.direction.cross(step).abs() < LINE_SHIFT * size;
        is_near && a.direction.dot(b.direction) > 0.9 && (a.direction.dot(step) > -size || is_right_to_left(a))
    };
    letters.chunk_by(is_same_line).map(line).filter(|line| !line.text.is_empty()).collect()
}

fn is_right_to_left(letter: &Letter) -> bool {
    letter.text.starts_with(|c| {
        matches!(unicode_bidi::bidi_class(c), unicode_bidi::BidiClass::R | unicode_bidi::BidiClass::AL)
    })
}

fn line(letters: &[Letter]) -> TextLine {
    let mut letters: Vec<&Letter> = letters.iter().collect();
    let direction = letters[0].direction;
    let position = |letter: &Letter| direction.dot(letter.start.to_vec2());
    let has_right_to_left = letters.iter().any(|letter| is_right_to_left(letter));
    if has_right_to_left {
        letters.sort_by(|a, b| position(a).total_cmp(&position(b)));
    }
    // Bold type can be faked by drawing each letter twice.
    letters.dedup_by(|b, a| a.text == b.text && (b.start - a.start).length() < 0.3 * a.width);
    let mut by_size = letters.clone();
    by_size.sort_by(|a, b| a.size.total_cmp(&b.size));
    let typical = by_size[by_size.len() * 3 / 4];

    let (mut text, mut has_columns, mut end) = (String::new(), false, position(letters[0]));
    for run in letters.chunk_by(|a, b| script(a, typical) == script(b, typical)) {
        let mut run_text = String::new();
        for (at, letter) in run.iter().enumerate() {
            let gap = (position(letter) - end) / typical.size;
            end = position(letter) + letter.width;
            has_columns |= gap > COLUMN_GAP;
            if gap > WORD_GAP {
                if at == 0 { &mut text } else { &mut run_text }.push(' ');
            }
            let accent = ACCENTS.iter().find(|(accent, _)| gap < -0.2 && run_text.ends_with(accent));
            if accent.is_some() {
                run_text.pop();
            }
            // Ligatures and the joined forms of Arabic stand for plain letters.
            let is_form = letter.text.starts_with(|c| matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'));
            let plain: String = if is_form { letter.text.nfkc().collect() } else { letter.text.clone() };
            // The line is turned round below, and a ligature's letters are in reading order already.
            if is_right_to_left(letter) {
                run_text.extend(plain.chars().rev())
            } else {
                run_text += &plain
            }
            run_text.extend(accent.map(|&(_, mark)| mark));
        }
        text += &match script(run[0], typical) {
            Some(span) if !run_text.trim().is_empty() => {
                spelled(&span, &text, run_text.trim()) + if run_text.ends_with(' ') { " " } else { "" }
            }
            _ => run_text,
        };
    }
    if has_right_to_left {
        // Putting a line in display order a second time gives its reading order back.
        text = ParagraphBidiInfo::new(&text, None).reorder_line(0..text.len()).into_owned();
    }
    let is_monospaced = letters.iter().all(|letter| (letter.width - typical.width).abs() < 0.01 * typical.width);
    // Digits and Chinese characters are monospaced in any font.
    let has_letters =
        letters.iter().any(|letter| letter.text.starts_with(|c: char| c.is_ascii_graphic() && !c.is_ascii_digit()));
    TextLine {
        text: askbook_protocol::one_line(&normalize(&text)),
        left: position(letters[0]),
        right: end,
        baseline: direction.cross(typical.start.to_vec2()),
        size: typical.size,
        pitch: (is_monospaced && has_letters).then_some(typical.width),
        has_columns,
    }
}

fn script(letter: &Letter, typical: &Letter) -> Option<Inline> {
    let drop = typical.direction.cross(letter.start - typical.start) / typical.size;
    let is_script = letter.size < SCRIPT_SIZE * typical.size && drop.abs() > SCRIPT_SHIFT;
    is_script.then_some(if drop < 0.0 { Inline::Superscript } else { Inline::Subscript })
}

//! The lines and tables that a page is made of.

use std::ops::Range;

use askbook_protocol::markup::CellShape;

use super::bidi::{self, PageDirection};
use super::letters::{Letter, Script, typical};
use super::runs::{self, Run};
use super::spelling::spell;
use crate::read::decode::normalize;

/// Wider than any space of justified text.
pub const COLUMN_GAP: f64 = 1.5;
/// The dots that lead to a page number in a table of contents.
pub const LEADERS: [&str; 2] = [". . . .", "...."];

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

pub struct Cell {
    pub lines: Vec<Line>,
    pub shape: CellShape,
}

pub struct Table {
    /// As in HTML, a row lacks the cells that others cover.
    pub rows: Vec<Vec<Cell>>,
    /// Where each column lies.
    pub columns: Vec<Range<f64>>,
    pub last_baseline: f64,
    /// Two columns with no rules are as often terms and their meanings, with no header. Each row is a paragraph.
    pub is_list: bool,
}

impl Table {
    /// The table as one entry among the lines of its page.
    pub fn new_line(mut rows: Vec<Vec<Cell>>, columns: Vec<Range<f64>>, is_list: bool, page: PageDirection) -> Line {
        if page.is_right_to_left() {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        let lines = || rows.iter().flatten().flat_map(|cell| &cell.lines);
        let least = |value: fn(&Line) -> f64| lines().map(value).fold(f64::INFINITY, f64::min);
        let most = |value: fn(&Line) -> f64| lines().map(value).fold(f64::NEG_INFINITY, f64::max);
        let last_baseline = most(|line| line.baseline);
        Line {
            text: lines().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "),
            left: least(|line| line.left),
            right: most(|line| line.right),
            baseline: least(|line| line.baseline),
            size: lines().next().map_or(1.0, |line| line.size),
            is_row: true,
            table: Some(Self { rows, columns, last_baseline, is_list }),
            ..Line::default()
        }
    }

    pub fn has_columns_of(&self, other: &Self) -> bool {
        let overlap = |(a, b): (&Range<f64>, &Range<f64>)| a.start < b.end && b.start < a.end;
        self.columns.len() == other.columns.len() && self.columns.iter().zip(&other.columns).all(overlap)
    }
}

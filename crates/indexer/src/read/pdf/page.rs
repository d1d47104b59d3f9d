//! Makes lines and tables of what one page has drawn, or tells why it cannot be read.

use hayro_interpret::hayro_syntax::page::Page;

use super::bidi::PageDirection;
use super::canvas::{Canvas, MAX_LETTERS};
use super::letters::{LetterIndex, UNKNOWN};
use super::lines::Line;
use super::spelling::is_damaged;
use super::{annotations, columns, grids, notes, runs, visibility};

/// If more than one word in this many is plainly damaged, others will be too.
const MAX_DAMAGED_WORDS: usize = 10;

#[derive(Default)]
pub struct PageText {
    /// In the order of reading.
    pub lines: Vec<Line>,
    pub height: f64,
    pub flaw: Option<Flaw>,
    pub has_hidden_text: bool,
}

/// Why some or all of a page's text is missing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Damaged,
    Scanned,
    Illegible,
    TooManyLetters,
    TooIntricate,
    UnknownLetters,
    IconsInCells,
    DrawnBoxes,
}

impl From<Flaw> for PageText {
    fn from(flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), ..Self::default() }
    }
}

pub fn read(page: &Page<'_>, mut canvas: Canvas) -> Result<PageText, Flaw> {
    if canvas.drawn > MAX_LETTERS {
        return Err(Flaw::TooManyLetters);
    }
    visibility::remove_unseen(&mut canvas).ok_or(Flaw::TooIntricate)?;
    annotations::apply(page, &mut canvas).ok_or(Flaw::TooIntricate)?;
    if canvas.letters.iter().filter(|letter| letter.text == UNKNOWN).count() * 2 > canvas.letters.len() {
        return Err(Flaw::Illegible);
    }

    let has_drawn_boxes = has_drawn_boxes(&canvas);
    let direction = PageDirection::of(&canvas.letters);
    let mut tables = grids::take_tables(&mut canvas, direction);
    tables.sort_by_key(|&(order, _)| order);
    let mut runs = runs::assemble(&canvas.letters);
    notes::remove_marks(&mut runs);
    let (mut lines, mut rest) = (Vec::new(), &runs[..]);
    for (order, table) in tables {
        let before;
        (before, rest) = rest.split_at(rest.partition_point(|run| run.order < order));
        lines.extend(columns::arrange(before, direction));
        lines.push(table);
    }
    lines.extend(columns::arrange(rest, direction));

    let words = || lines.iter().flat_map(|line| line.text.split_whitespace());
    let damaged_words = words().filter(|word| is_damaged(word)).count();
    if words().next().is_none() {
        lines.clear();
    } else if damaged_words * MAX_DAMAGED_WORDS > words().count() {
        return Err(Flaw::Illegible);
    }
    let flaw = if page.raw().contains_key("Contents") && page.page_stream().is_none() {
        Some(Flaw::Damaged)
    } else if lines.is_empty() && canvas.has_image {
        Some(Flaw::Scanned)
    } else if damaged_words > 0 {
        Some(Flaw::UnknownLetters)
    } else if !canvas.icons.is_empty() {
        Some(Flaw::IconsInCells)
    } else {
        has_drawn_boxes.then_some(Flaw::DrawnBoxes)
    };
    Ok(PageText { lines, height: canvas.bounds.height(), flaw, has_hidden_text: canvas.has_hidden_text })
}

/// Whether a box as large as the type stands beside some text, with no letter or field in it to tell its state.
fn has_drawn_boxes(canvas: &Canvas) -> bool {
    let mut index = LetterIndex::new(&canvas.letters);
    canvas.boxes.iter().any(|&area| {
        let near = index.within(area.inflate(2.0 * area.width(), 0.0)).unwrap_or_default();
        let ink = || near.iter().map(|&at| &canvas.letters[at]).filter(|letter| !letter.is_space());
        ink().any(|letter| area.width() > 0.6 * letter.size) && !ink().any(|letter| area.contains(letter.centre()))
    })
}

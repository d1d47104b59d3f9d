//! Finds text that stands in columns with no rules between them, and tells prose from tables.
//!
//! Most programs draw one column of prose after the other, which needs nothing. Runs that are drawn side by side are
//! the cells of a table, or prose that a report writer or OCR has drawn row by row.

use std::ops::Range;

use askbook_protocol::markup::CellShape;

use super::bands::{Band, Columns, MAX_COLUMNS, aligned, bands, column_of};
use super::bidi::PageDirection;
use super::lines::{self, COLUMN_GAP, LEADERS, Line, ends_sentence};
use super::runs::{MAX_LINE_STEP, Run};
use super::tables::{Cell, Table};

/// Full cells may leave no more than this between two columns.
const MIN_GUTTER: f64 = 0.25;
/// A narrower column holds too few words for prose.
const MIN_PROSE_WIDTH: f64 = 9.0;
/// A typewritten block with any of these is code.
const CODE_SIGNS: [&str; 5] = ["#", "=", "[", "{", ";"];

/// The lines in each column.
type Row = Vec<Vec<Line>>;

/// The lines and tables that `runs` make, in the order of reading.
pub fn arrange(runs: &[Run], page: PageDirection) -> Vec<Line> {
    let is_typewritten = monospaced_share(runs) == 1.0;
    let bands = bands(runs);
    let (mut lines, mut rest) = (Vec::new(), &bands[..]);
    while !rest.is_empty() {
        let [wide, narrow] = [COLUMN_GAP, MIN_GUTTER].map(|min_gap| {
            let (count, columns) = aligned(runs, rest, min_gap);
            Block { runs, bands: &rest[..count], columns, page }
        });
        let block = if narrow.is_deliberate() && narrow.bands.len() >= wide.bands.len() { &narrow } else { &wide };
        let count = block.bands.len();
        if let Some(prose) = [&wide, block].into_iter().find(|it| it.bands.len() == count && it.is_prose()) {
            lines.extend(prose.by_columns());
        } else if let Some(table) = block.table(is_typewritten) {
            lines.push(table);
        } else {
            lines.extend(lines::assemble(&block.runs_of(block.bands), page));
        }
        rest = &rest[count..];
    }
    lines
}

/// Bands that keep to the same columns.
struct Block<'a> {
    runs: &'a [Run],
    bands: &'a [Band],
    columns: Columns,
    page: PageDirection,
}

impl Block<'_> {
    fn runs_of(&self, bands: &[Band]) -> Vec<&Run> {
        bands.iter().flat_map(|band| &self.runs[band.runs.clone()]).collect()
    }

    /// The lines that `runs` make in each column.
    fn split(&self, runs: &[&Run]) -> Row {
        let mut columns = vec![Vec::new(); self.columns.len()];
        runs.iter().for_each(|&run| columns[column_of(&self.columns, run.left)].push(run));
        columns.iter().map(|runs| lines::assemble(runs, self.page)).collect()
    }

    /// The spaces of two justified lines may lie under each other by chance, but their words then do not line up.
    fn is_deliberate(&self) -> bool {
        let [above, below] = self.bands else { return self.bands.len() > 2 };
        let edges = |run: &Run| [run.left, run.right, run.left.midpoint(run.right)];
        let line_up = |a: &Run, b: &Run| edges(a).into_iter().zip(edges(b)).any(|(a, b)| (a - b).abs() < 0.5);
        let (above, below) = (&self.runs[above.runs.clone()], &self.runs[below.runs.clone()]);
        above.len() <= MAX_COLUMNS && below.iter().all(|run| above.iter().any(|other| line_up(run, other)))
    }

    /// In prose, most lines fill their column, and their sentences run on into the next.
    fn is_prose(&self) -> bool {
        let is_wide = |column: &Range<f64>| column.end - column.start > MIN_PROSE_WIDTH * self.bands[0].size;
        if self.columns.len() < 2 || !self.columns.iter().all(is_wide) {
            return false;
        }
        let columns = self.split(&self.runs_of(self.bands));
        let runs_on = |(lines, column): (&Vec<Line>, &Range<f64>)| {
            let is_wrapped = |pair: &&[Line]| {
                let is_full = pair[0].width() > 0.7 * (column.end - column.start);
                let is_next = pair[1].baseline - pair[0].baseline < 1.5 * MAX_LINE_STEP * pair[0].size;
                is_full && is_next && !pair[1].text.starts_with(char::is_uppercase)
            };
            lines.len() > 1 && lines.windows(2).filter(is_wrapped).count() * 5 >= (lines.len() - 1) * 2
        };
        let has_sentences = columns.iter().flatten().any(|line| line.text.split(' ').any(ends_sentence));
        let tall_bands = self.bands.iter().filter(|band| band.bottom - band.top > band.size).count();
        // Cells with several lines, drawn one after the other, are a table's.
        has_sentences && tall_bands < 2 && columns.iter().zip(&self.columns).all(runs_on)
    }

    /// A gap across all the columns may part the rows of a table, so what is above it is read first.
    fn by_columns(&self) -> Vec<Line> {
        let step = |a: &Band, b: &Band| b.top - a.bottom;
        let leading = self.bands.windows(2).map(|pair| step(&pair[0], &pair[1])).fold(f64::INFINITY, f64::min);
        let mut lines = Vec::new();
        for section in self.bands.chunk_by(|a, b| step(a, b) < 1.4 * leading.max(1.2 * a.size)) {
            let mut columns = self.split(&self.runs_of(section));
            if self.page.is_right_to_left() {
                columns.reverse();
            }
            lines.extend(columns.into_iter().flatten());
        }
        lines
    }

    /// Monospaced rows are code, unless the whole page `is_typewritten`.
    fn table(&self, is_typewritten: bool) -> Option<Line> {
        // Two columns are as often terms and their meanings, with no header, and read well as lines.
        if !(3..=MAX_COLUMNS).contains(&self.columns.len()) {
            return None;
        }
        let rows = self.rows();
        let has =
            |signs: &[&str]| rows.iter().flatten().flatten().any(|it| signs.iter().any(|sign| it.text.contains(sign)));
        let is_code = monospaced_share(self.runs_of(self.bands)) > 0.7 && (!is_typewritten || has(&CODE_SIGNS));
        let filled = |row: &Row| row.iter().filter(|cell| !cell.is_empty()).count();
        let has_header = filled(&rows[0]) * 2 > self.columns.len();
        let has_rows = rows.iter().filter(|row| filled(row) > 1).count() * 2 >= rows.len().max(4);
        let is_used = |column: usize| rows.iter().filter(|row| !row[column].is_empty()).count() > 1;
        let has_columns = filled(&rows[0]) > 2 || (0..self.columns.len()).all(is_used);
        if !has_header || !has_rows || !has_columns || is_code || has(&LEADERS) {
            return None;
        }
        let cells = |row: Vec<_>| row.into_iter().map(|lines| Cell { lines, shape: CellShape::default() }).collect();
        Some(Table::new_line(rows.into_iter().map(cells).collect(), self.columns.clone(), self.page.is_right_to_left()))
    }

    fn rows(&self) -> Vec<Row> {
        if let [_] = self.bands {
            // It was drawn column by column.
            let mut runs = self.runs_of(self.bands);
            runs.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
            return self.join_wrapped(runs.chunk_by(|a, b| a.is_level_with(b)).map(|row| self.split(row)));
        }
        self.join_wrapped(self.bands.chunks(1).map(|band| self.split(&self.runs_of(band))))
    }

    /// Makes one row of two if a cell's text only wraps from one into the other.
    fn join_wrapped(&self, rows: impl Iterator<Item = Row>) -> Vec<Row> {
        let mut rows: Vec<Row> = rows.collect();
        rows.dedup_by(|row, above| {
            let wraps_in = |at: usize| match (above[at].last(), row[at].first()) {
                (Some(above), Some(line)) => wraps(above, line, &self.columns[at]),
                _ => false,
            };
            let is_lowercase = |at: usize| row[at].iter().all(|line| line.text.starts_with(char::is_lowercase));
            let used = |row: &Row| (0..row.len()).filter(|&at| !row[at].is_empty()).collect::<Vec<_>>();
            let is_one = match (&used(above)[..], &used(row)[..]) {
                (_, &[only]) => wraps_in(only),
                // The other cells are centred beside a tall one.
                (&[only], _) => wraps_in(only) && is_lowercase(only),
                (_, some) => some.len() < row.len() && some.iter().all(|&at| wraps_in(at) && is_lowercase(at)),
            };
            if is_one {
                above.iter_mut().zip(row).for_each(|(above, cell)| above.append(cell));
            }
            is_one
        });
        rows
    }
}

/// Whether `line` closely follows one that had no room for its first word.
fn wraps(above: &Line, line: &Line, column: &Range<f64>) -> bool {
    let first_word = line.text.split(' ').next().unwrap_or_default();
    let room_needed = line.width() * (first_word.len() + 1) as f64 / line.text.len().max(1) as f64;
    let is_full = above.width() + room_needed > column.end - column.start;
    is_full && above.text.contains([' ', '-']) && line.baseline - above.baseline < MAX_LINE_STEP * line.size
}

/// The share of `runs` that are monospaced, among those that can tell.
fn monospaced_share<'a>(runs: impl IntoIterator<Item = &'a Run>) -> f64 {
    let verdicts: Vec<bool> = runs.into_iter().filter_map(Run::is_monospaced).collect();
    verdicts.iter().filter(|&&is_monospaced| is_monospaced).count() as f64 / verdicts.len().max(1) as f64
}

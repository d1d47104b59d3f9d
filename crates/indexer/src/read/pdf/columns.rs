//! Finds text that stands in columns with no rules between them, and tells prose from tables.
//!
//! Most programs draw one column of prose after the other, which needs nothing. Runs that are drawn side by side are
//! the cells of a table, or prose that a report writer or OCR has drawn row by row.

use std::ops::Range;

use askbook_protocol::markup::CellShape;

use super::bands::{Band, Columns, MAX_COLUMNS, aligned, bands, column_of};
use super::bidi::PageDirection;
use super::lines::{self, COLUMN_GAP, Cell, Line, Table, ends_sentence};
use super::runs::{LINE_SHIFT, MAX_LINE_STEP, Run};

/// Full cells may leave no more than this between two columns, and nothing if they wrap.
const MIN_GUTTER: f64 = 0.25;
/// How many rows ahead a table is searched for a cell that wraps.
const ROWS_AHEAD: usize = 20;
const MIN_PROSE_GUTTER: f64 = 0.7;
/// A narrower column holds too few words for prose.
const MIN_PROSE_WIDTH: f64 = 9.0;
/// A typewritten block with any of these is code.
const CODE_SIGNS: [char; 5] = ['#', '=', '[', '{', '<'];

/// The lines in each column.
type Row = Vec<Vec<Line>>;

/// The lines and tables that `runs` make, in the order of reading.
pub fn arrange(runs: &[Run], page: PageDirection) -> Vec<Line> {
    let is_typewritten = monospaced_share(runs) > 0.8;
    let bands = bands(runs);
    let (mut lines, mut at, mut no_prose_before) = (Vec::new(), 0, 0);
    while at < bands.len() {
        let block = |min_gap, min_width| {
            let (count, columns) = aligned(runs, &bands[at..], min_gap, min_width);
            Block { runs, bands: &bands[at..at + count], columns, page }
        };
        if at >= no_prose_before {
            let block = block(MIN_PROSE_GUTTER, MIN_PROSE_WIDTH);
            no_prose_before = at + block.bands.len();
            if block.is_prose(is_typewritten) {
                lines.extend(block.by_columns());
                at = no_prose_before;
                continue;
            }
        }
        let mut rows = bands[at..].iter().take(ROWS_AHEAD).take_while(|band| band.runs.len() > 1);
        let gutter = if rows.any(|band| has_tall_cell(&runs[band.runs.clone()], page)) { 0.0 } else { MIN_GUTTER };
        let (wide, narrow) = (block(COLUMN_GAP, 0.0), block(gutter, 0.0));
        let block = if narrow.is_deliberate() && narrow.bands.len() >= wide.bands.len() { narrow } else { wide };
        match block.table(is_typewritten) {
            Some(table) => lines.push(table),
            None => lines.extend(lines::assemble(&block.runs_of(block.bands), page)),
        }
        at += block.bands.len();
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
    fn is_prose(&self, is_typewritten: bool) -> bool {
        let size = self.bands[0].size;
        if self.columns.len() < 2
            || self.columns.iter().any(|column| column.end - column.start < MIN_PROSE_WIDTH * size)
        {
            return false;
        }
        let runs = self.runs_of(self.bands);
        let columns = self.split(&runs);
        // The spaces of two loose lines may lie under each other by chance.
        let is_far_apart = self.columns.windows(2).all(|pair| pair[1].start - pair[0].end > 2.0 * size);
        let min_lines = if is_far_apart { 2 } else { 3 };
        let runs_on = |(lines, column): (&Vec<Line>, &Range<f64>)| {
            let is_wrapped = |pair: &&[Line]| {
                let (above, line) = (&pair[0], &pair[1]);
                let is_full = above.width() > 0.7 * (column.end - column.start);
                let is_flush = (above.left - line.left).abs().min((above.right - line.right).abs()) < 0.2 * size;
                let is_next = line.baseline - above.baseline < 1.5 * MAX_LINE_STEP * size;
                is_full && is_flush && is_next && !line.text.starts_with(char::is_uppercase)
            };
            lines.len() >= min_lines && lines.windows(2).filter(is_wrapped).count() * 3 >= lines.len() - 1
        };
        let has_sentences = columns.iter().flatten().any(|line| line.text.split(' ').any(ends_sentence));
        // Cells with several lines, drawn one after the other, are a table's.
        let climbs = runs.windows(2).filter(|pair| pair[0].baseline - pair[1].baseline > pair[1].size).count();
        has_sentences
            && climbs < columns.len()
            && !self.is_code(is_typewritten)
            && columns.iter().zip(&self.columns).all(runs_on)
    }

    /// Several gaps across all the columns part the rows of a table, which are read one by one.
    fn by_columns(&self) -> Vec<Line> {
        let step = |a: &Band, b: &Band| b.top - a.bottom;
        let leading = self.bands.windows(2).map(|pair| step(&pair[0], &pair[1])).fold(f64::INFINITY, f64::min);
        let sections: Vec<&[Band]> = self.bands.chunk_by(|a, b| step(a, b) < 1.4 * leading.max(1.2 * a.size)).collect();
        let is_table = sections.iter().filter(|section| section[0].runs.len() > 1).count() > 2;
        let mut lines = Vec::new();
        for section in if is_table { sections } else { vec![self.bands] } {
            let mut columns = self.split(&self.runs_of(section));
            if self.page.is_right_to_left() {
                columns.reverse();
            }
            lines.extend(columns.into_iter().flatten());
        }
        lines
    }

    /// Monospaced rows are code, unless the whole page `is_typewritten`.
    fn is_code(&self, is_typewritten: bool) -> bool {
        let runs = self.runs_of(self.bands);
        let has_signs = || runs.iter().any(|run| run.raw_text().contains(CODE_SIGNS));
        monospaced_share(runs.iter().copied()) > 0.7 && (!is_typewritten || has_signs())
    }

    fn table(&self, is_typewritten: bool) -> Option<Line> {
        // Two columns read well as lines, unless a row's cells do not share one.
        let is_tall = |band: &Band| has_tall_cell(&self.runs[band.runs.clone()], self.page);
        let min_columns = if self.bands.len() > 1 && self.bands.iter().any(is_tall) { 2 } else { 3 };
        if !(min_columns..=MAX_COLUMNS).contains(&self.columns.len()) {
            return None;
        }
        let rows = self.rows();
        let filled = |row: &Row| row.iter().filter(|cell| !cell.is_empty()).count();
        let has_header = filled(&rows[0]) * 2 > self.columns.len();
        let has_rows = rows.iter().filter(|row| filled(row) > 1).count() * 2 >= rows.len().max(4);
        let is_used = |column: usize| rows.iter().filter(|row| !row[column].is_empty()).count() > 1;
        let has_columns = filled(&rows[0]) > 2 || (0..self.columns.len()).all(is_used);
        let is_contents = rows.iter().flatten().flatten().any(Line::has_leader);
        if !has_header || !has_rows || !has_columns || is_contents || self.is_code(is_typewritten) {
            return None;
        }
        let cells = |row: Vec<_>| row.into_iter().map(|lines| Cell { lines, shape: CellShape::default() }).collect();
        let is_list = self.columns.len() == 2;
        Some(Table::new_line(rows.into_iter().map(cells).collect(), self.columns.clone(), is_list, self.page))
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

/// Whether the drawing of a row goes back up to start its next cell, and not for a formula or a note in the margin.
fn has_tall_cell(row: &[Run], page: PageDirection) -> bool {
    let climbs = |pair: &[Run]| {
        let (last, next) = (&pair[0], &pair[1]);
        let is_ahead = (next.left < last.left) == page.is_right_to_left() && !next.overlaps(&row[0]);
        let is_alike = (last.size - next.size).abs() < 0.1 * next.size && next.letters.len() > 1;
        is_ahead && is_alike && last.baseline - next.baseline > LINE_SHIFT * next.size
    };
    row.windows(2).any(climbs) && !row.iter().any(|run| run.raw_text().contains('='))
}

/// Whether `line` closely follows one that had no room for its first word.
fn wraps(above: &Line, line: &Line, column: &Range<f64>) -> bool {
    let first_word = line.text.split(' ').next().unwrap_or_default();
    let room_needed = line.width() * (first_word.len() + 1) as f64 / line.text.len().max(1) as f64;
    let is_full = above.width() + room_needed > column.end - column.start;
    // Single words under each other are the values of two rows, unless they are as unlike as "12" and "bar".
    let is_unit =
        above.text.ends_with(char::is_numeric) && line.text.len() < 4 && line.text.chars().all(char::is_alphabetic);
    let goes_on = line.text.starts_with(char::is_lowercase)
        && above.text.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
    is_full
        && (above.text.contains([' ', '-']) || is_unit || goes_on)
        && line.baseline - above.baseline < MAX_LINE_STEP * line.size
}

/// The share of `runs` that are monospaced, among those that can tell.
fn monospaced_share<'a>(runs: impl IntoIterator<Item = &'a Run>) -> f64 {
    let verdicts: Vec<bool> = runs.into_iter().filter_map(Run::is_monospaced).collect();
    verdicts.iter().filter(|&&is_monospaced| is_monospaced).count() as f64 / verdicts.len().max(1) as f64
}

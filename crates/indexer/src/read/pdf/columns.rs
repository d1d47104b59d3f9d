//! Finds text that stands in columns with no rules between them, and tells prose from tables.
//!
//! Most programs draw one column of prose after the other, which needs nothing. Runs that are drawn side by side are
//! the cells of a table, or prose that a report writer or OCR has drawn row by row.

use std::ops::Range;

use askbook_protocol::markup::CellShape;

use super::bidi::PageDirection;
use super::lines::{self, COLUMN_GAP, LEADERS, Line, ends_sentence};
use super::runs::{CELL_GAP, LINE_SHIFT, Run};
use super::tables::{Cell, Table};

const MAX_COLUMNS: usize = 40;
/// The drawing goes no further back up to start the next cell of a row.
const MAX_CELL_HEIGHT: f64 = 12.0;
/// Rows are no further apart.
const MAX_ROW_STEP: f64 = 3.5;
/// The lines of a paragraph or a cell are no further apart.
const MAX_LINE_STEP: f64 = 1.6;
/// A narrower column holds too few words for prose.
const MIN_PROSE_WIDTH: f64 = 9.0;

/// Runs that are drawn one after the other and stand side by side: a line, or a row of cells with all their lines.
struct Band {
    runs: Range<usize>,
    top: f64,
    bottom: f64,
    size: f64,
}

type Columns = Vec<Range<f64>>;

/// The lines and tables that `runs` make, in the order of reading.
pub fn arrange(runs: &[Run], page: PageDirection) -> Vec<Line> {
    let is_typewritten = monospaced_share(runs) == 1.0;
    let bands = bands(runs);
    let (mut lines, mut rest) = (Vec::new(), &bands[..]);
    while !rest.is_empty() {
        let [wide, narrow] = [COLUMN_GAP, CELL_GAP].map(|min_gap| {
            let (count, columns) = aligned(runs, rest, min_gap);
            Block { runs, bands: &rest[..count], columns, page }
        });
        // Two narrow gaps may lie under each other by chance.
        let block = if narrow.bands.len() > 2 && narrow.bands.len() >= wide.bands.len() { &narrow } else { &wide };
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

fn bands(runs: &[Run]) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let mut band = Band { runs: at..at + 1, top: run.baseline, bottom: run.baseline, size: run.size };
        let is_next_cell = runs[..at].last().is_some_and(|last| {
            let rise = (last.baseline - run.baseline) / run.size;
            let may_drop = if run.left > last.left { LINE_SHIFT } else { 0.4 };
            (-may_drop..MAX_CELL_HEIGHT).contains(&rise) && !last.overlaps(run) && last.is_level() && run.is_level()
        });
        while is_next_cell
            && let Some(last) = bands.pop_if(|last| {
                let is_beside = last.bottom > run.baseline - 0.4 * run.size || band.runs.len() == 1;
                is_beside && last.bottom < run.baseline + MAX_CELL_HEIGHT * run.size
            })
        {
            let is_first = last.top < run.baseline + 0.4 * run.size;
            let (top, bottom) = (last.top.min(band.top), last.bottom.max(band.bottom));
            band = Band { runs: last.runs.start..at + 1, top, bottom, size: last.size };
            if is_first {
                break;
            }
        }
        bands.push(band);
    }
    bands
}

/// How many of `bands`, and at least one, keep to the same columns with `min_gap` between them; and those columns.
fn aligned(runs: &[Run], bands: &[Band], min_gap: f64) -> (usize, Columns) {
    let min_gap = min_gap * bands[0].size;
    let extents = |band: &Band| merged(runs[band.runs.clone()].iter().map(|run| run.left..run.right), min_gap);
    let mut columns = extents(&bands[0]);
    let mut found = (1, columns.clone());
    for (at, pair) in bands.windows(2).enumerate() {
        let step = (pair[1].top - pair[0].bottom) / pair[0].size;
        if !(2..=MAX_COLUMNS).contains(&columns.len()) || !(0.0..MAX_ROW_STEP).contains(&step) {
            break;
        }
        let own = extents(&pair[1]);
        let joint = merged(columns.iter().chain(&own).cloned(), min_gap);
        let shares_column = |parts: &Columns| parts.windows(2).any(|it| column_of(&joint, it[0].start) == column_of(&joint, it[1].start));
        if shares_column(&columns) || shares_column(&own) {
            break;
        }
        columns = joint;
        // A lone run after the last row belongs to it only if it follows closely.
        if own.len() > 1 || (found.0 == at + 1 && step < MAX_LINE_STEP) {
            found = (at + 2, columns.clone());
        } else if at + 2 - found.0 > MAX_CELL_HEIGHT as usize {
            break;
        }
    }
    found
}

/// The extents from left to right, with those that are nearer than `min_gap` made one.
fn merged(extents: impl Iterator<Item = Range<f64>>, min_gap: f64) -> Columns {
    let mut extents: Columns = extents.collect();
    extents.sort_by(|a, b| a.start.total_cmp(&b.start));
    extents.dedup_by(|next, extent| {
        let is_near = next.start - extent.end < min_gap;
        if is_near {
            extent.end = extent.end.max(next.end);
        }
        is_near
    });
    extents
}

fn column_of(columns: &Columns, left: f64) -> usize {
    columns.partition_point(|column| column.start <= left).saturating_sub(1)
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
    fn split(&self, runs: &[&Run]) -> Vec<Vec<Line>> {
        let mut columns = vec![Vec::new(); self.columns.len()];
        runs.iter().for_each(|&run| columns[column_of(&self.columns, run.left)].push(run));
        columns.iter().map(|runs| lines::assemble(runs, self.page)).collect()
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
        let has = |signs: &[&str]| rows.iter().flatten().flatten().any(|it| signs.iter().any(|sign| it.text.contains(sign)));
        let is_code = monospaced_share(self.runs_of(self.bands)) > 0.7 && (!is_typewritten || has(&["#", "=", "[", "{", ";"]));
        let filled = |row: &Vec<Vec<Line>>| row.iter().filter(|cell| !cell.is_empty()).count();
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

    /// The lines of each cell of each row.
    fn rows(&self) -> Vec<Vec<Vec<Line>>> {
        if let [_] = self.bands {
            // It was drawn column by column.
            let mut runs = self.runs_of(self.bands);
            runs.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
            return self.join_wrapped(runs.chunk_by(|a, b| a.is_level_with(b)).map(|row| self.split(row)));
        }
        self.join_wrapped(self.bands.chunks(1).map(|band| self.split(&self.runs_of(band))))
    }

    /// Adds a row to the one above it if it only goes on with cells that were full.
    fn join_wrapped(&self, rows: impl Iterator<Item = Vec<Vec<Line>>>) -> Vec<Vec<Vec<Line>>> {
        let mut rows: Vec<_> = rows.collect();
        rows.dedup_by(|row, above| {
            let goes_on = |((cell, above), column): ((&Vec<Line>, &Vec<Line>), &Range<f64>)| {
                let Some(line) = cell.first() else { return true };
                above.last().is_some_and(|above| {
                    let first_word = line.text.split(' ').next().unwrap_or_default();
                    let room_needed = line.width() * (first_word.len() + 1) as f64 / line.text.len().max(1) as f64;
                    let is_full = above.width() + room_needed > column.end - column.start;
                    is_full && above.text.contains([' ', '-']) && line.baseline - above.baseline < MAX_LINE_STEP * line.size
                })
            };
            let filled = row.iter().filter(|cell| !cell.is_empty()).count();
            let is_lowercase = || row.iter().flatten().all(|line| line.text.starts_with(char::is_lowercase));
            let is_partial = filled == 1 || (filled < row.len() && is_lowercase());
            let wraps = is_partial && row.iter().zip(above.iter()).zip(&self.columns).all(goes_on);
            if wraps {
                above.iter_mut().zip(row).for_each(|(above, cell)| above.append(cell));
            }
            wraps
        });
        rows
    }
}

/// The share of `runs` that are monospaced, among those that can tell.
fn monospaced_share<'a>(runs: impl IntoIterator<Item = &'a Run>) -> f64 {
    let verdicts: Vec<bool> = runs.into_iter().filter_map(Run::is_monospaced).collect();
    verdicts.iter().filter(|&&is_monospaced| is_monospaced).count() as f64 / verdicts.len().max(1) as f64
}

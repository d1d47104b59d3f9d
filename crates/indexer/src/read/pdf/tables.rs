//! A table, however it was found.

use std::ops::Range;

use askbook_protocol::markup::CellShape;

use super::lines::Line;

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
}

impl Table {
    /// The table as one entry among the lines of its page.
    pub fn new_line(mut rows: Vec<Vec<Cell>>, columns: Vec<Range<f64>>, is_right_to_left: bool) -> Line {
        if is_right_to_left {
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
            table: Some(Self { rows, columns, last_baseline }),
            ..Line::default()
        }
    }

    pub fn has_columns_of(&self, other: &Self) -> bool {
        let overlap = |(a, b): (&Range<f64>, &Range<f64>)| a.start < b.end && b.start < a.end;
        self.columns.len() == other.columns.len() && self.columns.iter().zip(&other.columns).all(overlap)
    }
}

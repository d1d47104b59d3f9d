//! Finds the runs that are drawn side by side, and the columns that they keep to.

use std::ops::Range;

use super::runs::{LINE_SHIFT, MAX_LINE_STEP, Run};

pub const MAX_COLUMNS: usize = 40;
/// The drawing goes no further back up to start the next cell of a row.
const MAX_CELL_HEIGHT: f64 = 12.0;
/// Rows are no further apart.
const MAX_ROW_STEP: f64 = 3.5;
/// Baselines that are nearer than this are one.
const SAME_HEIGHT: f64 = 0.4;

/// Runs that are drawn one after the other and stand side by side: a line, or a row of cells with all their lines.
pub struct Band {
    pub runs: Range<usize>,
    pub top: f64,
    pub bottom: f64,
    pub size: f64,
}

pub type Columns = Vec<Range<f64>>;

pub fn bands(runs: &[Run]) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let mut band = Band { runs: at..at + 1, top: run.baseline, bottom: run.baseline, size: run.size };
        if let Some(last) = runs[..at].last().filter(|last| last.is_level() && run.is_level()) {
            let rise = (last.baseline - run.baseline) / run.size;
            let may_drop = if run.left > last.left { LINE_SHIFT } else { SAME_HEIGHT };
            let is_next_cell = (-may_drop..MAX_CELL_HEIGHT).contains(&rise) && !last.overlaps(run);
            let reaches = |above: &Band, top: f64, slack: f64| {
                (-slack..MAX_CELL_HEIGHT).contains(&((above.bottom - top) / run.size))
            };
            // The next cell takes in all the lines that it stands beside. A cell's next line only joins its own band.
            while let Some(above) = bands.pop_if(|above| {
                if above.runs.end == at {
                    is_next_cell || (rise < 0.0 && reaches(above, run.baseline, SAME_HEIGHT))
                } else {
                    is_next_cell && reaches(above, band.top, MAX_LINE_STEP / 2.0)
                }
            }) {
                let (top, bottom) = (above.top.min(band.top), above.bottom.max(band.bottom));
                band = Band { runs: above.runs.start..at + 1, top, bottom, size: above.size };
            }
        }
        bands.push(band);
    }
    bands
}

/// How many of `bands`, and at least one, keep to the same columns with `min_gap` between them; and those columns.
/// Stretches under `min_width` may share a column, as the words of a loose line do.
pub fn aligned(runs: &[Run], bands: &[Band], min_gap: f64, min_width: f64) -> (usize, Columns) {
    let (min_gap, min_width) = (min_gap * bands[0].size, min_width * bands[0].size);
    let extents = |band: &Band| merged(runs[band.runs.clone()].iter().map(|run| run.left..run.right), min_gap);
    let mut columns = extents(&bands[0]);
    let mut found = (1, columns.clone());
    for (at, pair) in bands.windows(2).enumerate() {
        let step = (pair[1].top - pair[0].bottom) / pair[0].size;
        if !(2..=MAX_COLUMNS).contains(&columns.len()) || !(-LINE_SHIFT..MAX_ROW_STEP).contains(&step) {
            break;
        }
        let own = extents(&pair[1]);
        let joint = merged(columns.iter().chain(&own).cloned(), min_gap);
        let shares_column = |parts: &Columns| {
            let wide = parts.iter().filter(|part| part.end - part.start >= min_width);
            !wide.map(|part| column_of(&joint, part.start)).is_sorted_by(|a, b| a < b)
        };
        if joint.len() < 2 || shares_column(&columns) || shares_column(&own) {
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

pub fn column_of(columns: &Columns, left: f64) -> usize {
    columns.partition_point(|column| column.start <= left).saturating_sub(1)
}

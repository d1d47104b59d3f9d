//! Groups letters into runs: stretches of a line with no wide gap. A run is a line of a column, or of a table's cell.

use std::ops::Range;

use super::letters::{Letter, Script, WORD_GAP, typical};

/// A wider gap may part two cells. Justified text has such spaces too, but seldom under each other.
const CELL_GAP: f64 = 0.8;
/// On a page that draws its spaces, a gap with no space in it need only be this wide.
const BARE_CELL_GAP: f64 = 0.35;
/// A letter that is further above or below its neighbour is on another line.
pub const LINE_SHIFT: f64 = 0.7;
/// The lines of a paragraph or a cell are no further apart.
pub const MAX_LINE_STEP: f64 = 1.6;
/// Runs that are nearer than this are one, whenever they were drawn.
const TOUCHING_GAP: f64 = 0.6;
/// A smaller letter that is this far off the baseline is a superscript or a subscript.
const SCRIPT_SHIFT: f64 = 0.12;
const SCRIPT_SIZE: f64 = 0.9;
const MAX_LABEL_WORDS: usize = 5;

pub struct Run {
    pub letters: Vec<Letter>,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    /// That of most of its letters.
    pub size: f64,
    /// Its place in the order of reading.
    pub order: usize,
    /// It was drawn just before or after a line that is next to it, as the lines of a column or a cell are.
    is_stacked: bool,
    /// The `order` of the stack that was drawn just before it, up to that stack's last line.
    follows: Range<usize>,
}

impl Run {
    /// `None` if there are only spaces.
    fn new(letters: &[Letter]) -> Option<Self> {
        let ink = || letters.iter().filter(|letter| !letter.is_space());
        let (left, right) = (ink().map(Letter::left).reduce(f64::min)?, ink().map(Letter::right).reduce(f64::max)?);
        let (baseline, size) = (typical(ink()).baseline(), typical(ink()).size);
        Some(Self {
            letters: letters.to_vec(),
            left,
            right,
            baseline,
            size,
            order: letters[0].order,
            is_stacked: false,
            follows: 0..0,
        })
    }

    /// Its letters as they come, with no spaces added.
    pub fn raw_text(&self) -> String {
        self.letters.iter().map(|letter| letter.text.as_str()).collect()
    }

    pub fn is_level(&self) -> bool {
        self.letters[0].is_level()
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < 0.5 * self.size.max(other.size)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }

    /// Whether all its letters are as wide as each other; `None` if they would be in any font.
    pub fn is_monospaced(&self) -> Option<bool> {
        let ink = || self.letters.iter().filter(|letter| !letter.is_space());
        let sign =
            ink().find(|letter| letter.text.starts_with(|c: char| c.is_ascii_graphic() && !c.is_ascii_digit()))?;
        let is_even = ink().all(|letter| (letter.width - sign.width).abs() < 0.01 * sign.width);
        ink().any(|letter| letter.text != sign.text).then_some(is_even)
    }

    fn is_field(&self) -> bool {
        self.letters[0].is_field
    }

    fn is_checkbox(&self) -> bool {
        self.is_field() && self.right - self.left < 2.5 * self.size
    }

    fn is_short(&self) -> bool {
        self.raw_text().split_whitespace().count() <= MAX_LABEL_WORDS && self.right - self.left < 15.0 * self.size
    }

    /// As in "Cut-off pressure:".
    fn is_label(&self) -> bool {
        let text = self.raw_text();
        text.trim_end().ends_with(':') && !text.starts_with(char::is_lowercase) && self.is_short()
    }

    /// Sizes and heights tell which letters are raised or lowered, unless their glyphs have told already.
    fn mark_scripts(&mut self) {
        let mut follows_number = false;
        for letter in self.letters.iter_mut().filter(|letter| !letter.is_field) {
            let drop = (letter.baseline() - self.baseline) / self.size;
            let is_small = letter.size < SCRIPT_SIZE * self.size;
            let is_digit = letter.text.starts_with(|c: char| c.is_ascii_digit());
            // A small digit is no part of the number before it, even on the baseline.
            let is_mark = is_small && (letter.is_short_link || follows_number);
            if is_small && drop.abs() > SCRIPT_SHIFT {
                letter.script = Some(if drop < 0.0 { Script::Raised } else { Script::Lowered });
            } else if is_digit && (drop < -2.0 * SCRIPT_SHIFT || is_mark) {
                letter.script.get_or_insert(Script::Raised);
            }
            follows_number = is_digit && (!is_small || is_mark);
        }
    }
}

/// The runs of `letters`, in the order of drawing, but with what was filled in later moved to its place.
pub fn assemble(letters: &[Letter]) -> Vec<Run> {
    let (mut level, mut runs): (Vec<Run>, Vec<Run>) = split(letters).into_iter().partition(Run::is_level);
    let mut top = 0;
    for at in 1..level.len() {
        let (above, run) = (&level[at - 1], &level[at]);
        if (LINE_SHIFT..MAX_LINE_STEP).contains(&((run.baseline - above.baseline) / run.size)) && run.overlaps(above) {
            (level[at - 1].is_stacked, level[at].is_stacked) = (true, true);
        } else {
            level[at].follows = level[top].order..above.order;
            top = at;
        }
    }
    level.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Vec<Run>> = Vec::new();
    for run in level {
        match rows.last_mut() {
            Some(row) if row[0].is_level_with(&run) => row.push(run),
            _ => rows.push(vec![run]),
        }
    }
    let mut above = runs.len();
    for row in rows {
        let mut row = join_touching(row);
        place_values(&mut row, &runs[above..]);
        above = runs.len();
        runs.extend(row);
    }
    runs.sort_by_key(|run| run.order);
    runs.iter_mut().for_each(Run::mark_scripts);
    runs
}

/// Cuts the letters wherever the next one is not beside those before it.
pub fn split(letters: &[Letter]) -> Vec<Run> {
    let draws_spaces = letters.iter().filter(|letter| letter.is_space()).count() * 20 > letters.len();
    let mut runs = Vec::new();
    let (mut start, mut last) = (0, None::<&Letter>);
    let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
    for (at, letter) in letters.iter().enumerate() {
        if let Some(last) = last {
            let size = last.size.max(letter.size);
            let is_on_line = last.direction.cross(letter.start - last.start).abs() < LINE_SHIFT * size
                && last.direction.dot(letter.direction) > 0.9;
            let goes_back =
                letter.left() < last.left() - size && !last.is_right_to_left() && !letter.is_right_to_left();
            let gap = (letter.left() - right).max(left - letter.right());
            let is_bare = draws_spaces && !letter.is_space() && !letters[at - 1].is_space();
            let max_gap = if is_bare { BARE_CELL_GAP } else { CELL_GAP };
            let is_apart = goes_back || gap > max_gap * size || last.is_field || letter.is_field;
            if !is_on_line || is_apart {
                runs.extend(Run::new(&letters[start..at]));
                (start, left, right) = (at, f64::INFINITY, f64::NEG_INFINITY);
            }
        }
        if start == at {
            last = None;
        }
        if letter.is_space() {
            // Spaces that pad a column do not bridge its gap.
            start += usize::from(last.is_none());
        } else {
            (last, left, right) = (Some(letter), left.min(letter.left()), right.max(letter.right()));
        }
    }
    runs.extend(Run::new(&letters[start..]));
    runs
}

/// Sorts the runs of one row from left to right, and joins those that touch.
fn join_touching(mut row: Vec<Run>) -> Vec<Run> {
    row.sort_by(|a, b| a.left.total_cmp(&b.left));
    row.dedup_by(|next, run| {
        let gap = (next.left - run.right) / run.size.min(next.size);
        let is_level = (next.baseline - run.baseline).abs() < 0.2 * run.size;
        // `split` has parted those that were drawn in order. A cell that wraps may touch the next, and two columns nearly.
        let is_in_order =
            run.letters.last().is_some_and(|last| last.order + 1 == next.order) || next.follows.contains(&run.order);
        let is_apart =
            is_in_order || (run.is_stacked && next.is_stacked && gap > WORD_GAP) || run.is_field() || next.is_field();
        let touches = (-0.2..TOUCHING_GAP).contains(&gap) && is_level && !is_apart;
        if touches {
            run.letters.append(&mut next.letters);
            (run.right, run.order) = (next.right, run.order.min(next.order));
        }
        touches
    });
    row
}

/// Gives each value of a form the `order` of its label, which is beside it in `row` or else `above` it.
fn place_values(row: &mut [Run], above: &[Run]) {
    for at in 0..row.len() {
        let (run, before, after) = (&row[at], row[..at].last(), row.get(at + 1));
        let label = if run.is_field() {
            let over = above.get(above.partition_point(|it| it.right < run.left)).filter(|it| it.overlaps(run));
            if run.is_checkbox() {
                before.or(after).or(over)
            } else {
                before.filter(|it| !it.is_field()).or(over).or(before).or(after)
            }
        } else {
            // A form that was flattened has its values as text, drawn after all the rest.
            before.filter(|before| before.order < run.order && before.is_label() && run.is_short() && !run.is_label())
        };
        if let Some((order, is_level, baseline)) = label.map(|it| (it.order, it.is_level_with(run), it.baseline)) {
            let run = &mut row[at];
            run.order = order;
            if is_level && run.is_field() {
                run.baseline = baseline;
            }
        }
    }
}

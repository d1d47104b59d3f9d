//! Finds the tables whose cells are ruled, and takes their letters off the page.

use std::collections::BTreeMap;

use askbook_protocol::markup::CellShape;
use hayro_interpret::kurbo::{Point, Rect};

use super::bidi::PageDirection;
use super::canvas::Canvas;
use super::letters::{Letter, LetterIndex};
use super::lines::{self, Cell, Line, Table};
use super::notes;
use super::runs::{self, Run};
use super::shapes::Kind;

/// In points. Rules that come this near meet, and two that are this near are one double rule.
const SNAP: f64 = 3.0;
/// A page with more rules in either direction, once those in line are joined, holds a drawing.
const MAX_RULES: usize = 400;
/// A box with more letters frames a part of the page.
const MAX_CELL_LETTERS: usize = 1500;

/// A row and a column.
type Place = (usize, usize);
/// For each row and column, the place where its cell starts.
type Owners = Vec<Vec<Option<Place>>>;

/// A rule across the page or down it.
#[derive(Clone, Copy)]
struct Rule {
    /// Its distance from the page's top, or its left.
    at: f64,
    from: f64,
    to: f64,
}

/// Rules that are connected.
#[derive(Default)]
struct Grid {
    across: Vec<Rule>,
    down: Vec<Rule>,
}

/// Each table, with its place in the order of reading. Of the icons, only those that are alone in a cell are left.
pub fn take_tables(canvas: &mut Canvas, page: PageDirection) -> Vec<(usize, Line)> {
    let icons = std::mem::take(&mut canvas.icons);
    let bounds = || canvas.shapes.iter().filter(|shape| matches!(shape.kind, Kind::Rule)).map(|shape| shape.bounds);
    let rule = |it: Rect| (it.width() > it.height()).then_some(Rule { at: it.center().y, from: it.x0, to: it.x1 });
    let across = join(bounds().filter_map(rule).collect());
    let down = join(bounds().filter_map(|it| rule(Rect::new(it.y0, it.x0, it.y1, it.x1))).collect());
    if down.is_empty() || across.len().max(down.len()) > MAX_RULES {
        return Vec::new();
    }
    let mut index = LetterIndex::new(&canvas.letters);
    let (mut tables, mut is_taken) = (Vec::new(), vec![false; canvas.letters.len()]);
    for grid in connect(across, down) {
        let (xs, ys) = (edges(&grid.down, &grid.across), edges(&grid.across, &grid.down));
        let ([left, _, .., right], [top, _, .., bottom]) = (&xs[..], &ys[..]) else { continue };
        let frame = Rect::new(*left, *top, *right, *bottom);
        let mut inside = index.within(frame).unwrap_or_default();
        inside.retain(|&at| !is_taken[at]);
        inside.sort();
        let letters: Vec<&Letter> = inside.iter().map(|&at| &canvas.letters[at]).collect();
        let mut icons: Vec<Point> = icons.iter().copied().filter(|&icon| frame.contains(icon)).collect();
        if let Some(table) = grid.read(&xs, ys, &letters, &mut icons, page) {
            canvas.icons.extend(icons);
            inside.iter().for_each(|&at| is_taken[at] = true);
            tables.push((letters[0].order, table));
        }
    }
    let mut is_taken = is_taken.into_iter();
    canvas.letters.retain(|_| is_taken.next() == Some(false));
    tables
}

/// Makes one rule of those that are in line and touch, as the borders of single cells do.
fn join(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    rules.chunk_by_mut(|a, b| b.at - a.at < 1.0).for_each(|line| line.sort_by(|a, b| a.from.total_cmp(&b.from)));
    rules.dedup_by(|next, rule| {
        let touches = (next.at - rule.at).abs() < 1.0 && (rule.from..rule.to + SNAP).contains(&next.from);
        if touches {
            rule.to = rule.to.max(next.to);
        }
        touches
    });
    rules.retain(|rule| rule.to - rule.from > 2.0 * SNAP);
    rules
}

fn connect(across: Vec<Rule>, mut down: Vec<Rule>) -> Vec<Grid> {
    let meet = |a: &Rule, b: &Rule| a.reaches(b.at) && b.reaches(a.at);
    let mut grids: Vec<Grid> = Vec::new();
    for rule in across {
        let mut grid = Grid { across: vec![rule], down: down.extract_if(.., |it| meet(it, &rule)).collect() };
        for met in grids.extract_if(.., |grid| grid.down.iter().any(|it| meet(it, &rule))) {
            grid.across.extend(met.across);
            grid.down.extend(met.down);
        }
        grids.push(grid);
    }
    grids
}

/// Where `rules` part the cells. A table need not have a frame, so the ends of the `crossing` rules count too.
fn edges(rules: &[Rule], crossing: &[Rule]) -> Vec<f64> {
    let ends = [crossing.iter().map(|it| it.from).reduce(f64::min), crossing.iter().map(|it| it.to).reduce(f64::max)];
    let mut edges: Vec<f64> = rules.iter().map(|rule| rule.at).chain(ends.into_iter().flatten()).collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup_by(|next, edge| *next - *edge < 1.5 * SNAP);
    edges
}

/// Which of the spaces between `edges` holds `position`.
fn slot(edges: &[f64], position: f64) -> usize {
    edges[1..edges.len() - 1].partition_point(|&edge| edge < position)
}

impl Rule {
    fn reaches(&self, position: f64) -> bool {
        (self.from - SNAP..=self.to + SNAP).contains(&position)
    }
}

/// Whether a rule lies on `edge` in the middle of `side`.
fn is_ruled(rules: &[Rule], edge: f64, side: &[f64]) -> bool {
    rules.iter().any(|rule| (rule.at - edge).abs() < 1.5 * SNAP && rule.reaches(side[0].midpoint(side[1])))
}

impl Grid {
    /// `None` if the rules are a chart's or a frame's, or do not part all the columns. It drops the `icons`
    /// that stand beside text.
    fn read(
        mut self,
        xs: &[f64],
        mut ys: Vec<f64>,
        letters: &[&Letter],
        icons: &mut Vec<Point>,
        page: PageDirection,
    ) -> Option<Line> {
        if xs.len() * ys.len() > 10 * letters.len() {
            return None;
        }
        for at in self.unruled_rows(xs, &ys, letters).into_iter().take(MAX_RULES) {
            self.across.push(Rule { at, from: f64::NEG_INFINITY, to: f64::INFINITY });
            ys.push(at);
        }
        ys.sort_by(f64::total_cmp);
        let (owners, shapes) = self.cells(xs, &ys);
        let mut contents = BTreeMap::<_, Vec<Letter>>::new();
        // A word that is too long for its cell still belongs to it.
        for word in letters.chunk_by(|a, b| a.touches(b)) {
            let owner = owners[slot(&ys, word[0].centre().y)][slot(xs, word[0].centre().x)];
            contents.entry(owner).or_default().extend(word.iter().copied().cloned());
        }
        if contents.values().any(|letters| letters.len() > MAX_CELL_LETTERS) {
            return None;
        }
        icons.retain(|icon| !contents.contains_key(&owners[slot(&ys, icon.y)][slot(xs, icon.x)]));
        let mut rows: Vec<Vec<Cell>> = ys[1..].iter().map(|_| Vec::new()).collect();
        for (place, shape) in shapes {
            let mut runs = runs::assemble(&contents.remove(&Some(place)).unwrap_or_default());
            notes::remove_marks(&mut runs);
            let lines = lines::assemble(&runs.iter().collect::<Vec<&Run>>(), page);
            rows[place.0].push(Cell { lines, shape });
        }
        let mut filled: Vec<usize> =
            rows.iter().map(|row| row.iter().filter(|cell| !cell.lines.is_empty()).count()).collect();
        for icon in icons.iter() {
            let count = &mut filled[slot(&ys, icon.y)];
            *count += usize::from(*count > 0);
        }
        let full_rows = filled.iter().filter(|&&count| count > 1).count();
        let has_gap = |cell: &Cell| cell.lines.iter().any(|line| line.is_row);
        let rows_with_gaps = rows.iter().filter(|row| row.iter().any(has_gap)).count();
        let columns = xs.windows(2).map(|pair| pair[0]..pair[1]).collect();
        (full_rows > 1 && rows_with_gaps < full_rows).then(|| Table::new_line(rows, columns, false, page))
    }

    /// Where rows start that have no rule above them: the drawing comes back to the first column, lower down.
    fn unruled_rows(&self, xs: &[f64], ys: &[f64], letters: &[&Letter]) -> Vec<f64> {
        let ink: Vec<&Letter> = letters.iter().copied().filter(|letter| !letter.is_space()).collect();
        let place = |letter: &Letter| (slot(ys, letter.centre().y), slot(xs, letter.centre().x));
        let mut starts = Vec::new();
        for row in ink.chunk_by(|a, b| place(a).0 == place(b).0) {
            let is_lowercase = |letter: &Letter| letter.text.starts_with(char::is_lowercase);
            for pair in row.windows(2) {
                let comes_back = place(pair[0]).1 > 0 && place(pair[1]).1 == 0;
                let is_lower = pair[1].start.y - pair[0].start.y > runs::LINE_SHIFT * pair[1].size;
                let wraps = is_lowercase(pair[1]) && !is_lowercase(row[0]);
                if comes_back && is_lower && !wraps && place(row[0]).1 == 0 {
                    starts.push(pair[1].point(0.0, 0.8).y);
                }
            }
        }
        starts
    }

    /// Which cell covers each place, and the shape of each cell, in order.
    fn cells(&self, xs: &[f64], ys: &[f64]) -> (Owners, Vec<(Place, CellShape)>) {
        let (height, width) = (ys.len() - 1, xs.len() - 1);
        let (mut owners, mut shapes, mut header_rows) = (vec![vec![None; width]; height], Vec::new(), 1);
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
            if owners[row][column].is_some() {
                continue;
            }
            let is_closed = |&next: &usize| owners[row][next].is_some() || is_ruled(&self.down, xs[next], &ys[row..]);
            let right = (column + 1..width).find(is_closed).unwrap_or(width);
            let bottom =
                (row + 1..height).find(|&next| is_ruled(&self.across, ys[next], &xs[column..])).unwrap_or(height);
            owners[row..bottom].iter_mut().for_each(|owners| owners[column..right].fill(Some((row, column))));
            // A heading over some of the columns has their own headings below it.
            if row == 0 && (2..width).contains(&(right - column)) {
                header_rows = 2;
            }
            let (rows, columns) = ((bottom - row) as u32, (right - column) as u32);
            let shape = CellShape { rows, columns, is_header: row < header_rows };
            shapes.push(((row, column), shape));
        }
        (owners, shapes)
    }
}

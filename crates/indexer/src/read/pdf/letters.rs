//! A letter with its place on the page. The page's top left corner is at zero, and distances are in points.

use hayro_interpret::kurbo::{Point, Rect, Vec2};
use unicode_bidi::{BidiClass, bidi_class};

/// Stands for a glyph whose font does not say which letter it is.
pub const UNKNOWN: &str = "\u{fffd}";
/// A wider gap parts two words. Like most distances in these modules, it is a share of the type's size.
pub const WORD_GAP: f64 = 0.13;

/// Red, green and blue.
pub type Colour = [u8; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    Raised,
    Lowered,
}

/// A letter, a ligature, or whatever else is read as one piece.
#[derive(Clone, Default)]
pub struct Letter {
    /// Empty if it keeps its room but is not read, as when it is struck through.
    pub text: String,
    /// Where it starts on the baseline.
    pub start: Point,
    /// One unit along the baseline.
    pub direction: Vec2,
    pub width: f64,
    pub size: f64,
    /// How many letters were drawn before it. The order of drawing is nearly always that of reading.
    pub order: usize,
    /// `None` for a pattern.
    pub colour: Option<Colour>,
    pub opacity: f32,
    pub script: Option<Script>,
    /// An annotation drew it, and not the page itself.
    pub is_annotation: bool,
    /// It is in a link no longer than a note's mark.
    pub is_short_link: bool,
    /// It is the whole value of a form's field.
    pub is_field: bool,
}

impl Letter {
    /// The point that is `along` its width and `up` its size from its start.
    pub fn point(&self, along: f64, up: f64) -> Point {
        self.start + self.direction * (along * self.width) - self.direction.turn_90() * (up * self.size)
    }

    pub fn centre(&self) -> Point {
        self.point(0.5, 0.3)
    }

    /// Measured along the baseline, so that it also holds for a scan that is askew.
    pub fn left(&self) -> f64 {
        self.direction.dot(self.start.to_vec2())
    }

    pub fn right(&self) -> f64 {
        self.left() + self.width
    }

    pub fn baseline(&self) -> f64 {
        self.direction.cross(self.start.to_vec2())
    }

    /// Upright, or nearly so.
    pub fn is_level(&self) -> bool {
        self.direction.x > 0.99
    }

    pub fn is_space(&self) -> bool {
        self.text.starts_with(char::is_whitespace) && self.text.trim().is_empty()
    }

    /// Whether `next` follows in the same word.
    pub fn touches(&self, next: &Self) -> bool {
        let is_beside = ((next.left() - self.right()) / self.size).abs() < WORD_GAP;
        is_beside && (next.baseline() - self.baseline()).abs() < self.size && !self.is_space() && !next.is_space()
    }

    pub fn is_right_to_left(&self) -> bool {
        self.text.chars().any(is_right_to_left)
    }
}

pub fn is_right_to_left(c: char) -> bool {
    !c.is_ascii() && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

/// The letter whose size stands for all: most are no larger. `letters` must not be empty.
pub fn typical<'a>(letters: impl IntoIterator<Item = &'a Letter>) -> &'a Letter {
    let mut letters: Vec<&Letter> = letters.into_iter().collect();
    letters.sort_by(|a, b| a.size.total_cmp(&b.size));
    letters[letters.len() * 3 / 4]
}

/// Finds the letters of a page by their height, so that a shape need not be compared with all of them.
pub struct LetterIndex {
    /// Each letter's centre and index, from the top down.
    centres: Vec<(Point, usize)>,
    /// How many more letters may be looked at.
    budget: usize,
}

impl LetterIndex {
    /// Only a page that is built to be slow needs more for each of its letters and searches.
    const COMPARISONS: usize = 500;

    pub fn new(letters: &[Letter]) -> Self {
        let mut centres: Vec<_> = letters.iter().map(Letter::centre).zip(0..).collect();
        centres.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        Self { budget: Self::COMPARISONS * letters.len(), centres }
    }

    /// The indices of the letters whose centre is in `area`; `None` once the searches have cost too much.
    pub fn within(&mut self, area: Rect) -> Option<Vec<usize>> {
        let below = &self.centres[self.centres.partition_point(|(centre, _)| centre.y < area.y0)..];
        let level = &below[..below.partition_point(|(centre, _)| centre.y <= area.y1)];
        self.budget = self.budget.saturating_add(Self::COMPARISONS).checked_sub(level.len())?;
        Some(level.iter().filter(|(centre, _)| (area.x0..=area.x1).contains(&centre.x)).map(|&(_, at)| at).collect())
    }
}

//! What a page draws besides letters, reduced to what matters for reading: rules, and areas of paint.

use hayro_interpret::kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape as _};
use hayro_interpret::{DrawMode, FillRule};

use super::letters::Colour;

/// In points. A thicker bar is an area.
const MAX_RULE_THICKNESS: f64 = 3.0;
/// Enough for a box with round corners. A longer outline is taken for a picture.
const MAX_OUTLINE_ELEMENTS: usize = 40;

pub struct Shape {
    pub bounds: Rect,
    pub kind: Kind,
    /// Nothing shows through it.
    pub is_opaque: bool,
    /// How many letters were drawn before it.
    pub order: usize,
}

pub enum Kind {
    /// A thin line, across or down.
    Rule,
    /// One colour, inside an outline unless it fills its bounds.
    Fill(Colour, Option<(BezPath, FillRule)>),
    /// An image, a gradient or an intricate drawing.
    Picture,
}

impl Shape {
    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && match &self.kind {
                Kind::Fill(_, Some((outline, FillRule::EvenOdd))) => outline.winding(point) % 2 != 0,
                Kind::Fill(_, Some((outline, FillRule::NonZero))) => outline.winding(point) != 0,
                _ => true,
            }
    }
}

/// The shapes that a path makes on the page. `colour` is `None` for a pattern.
pub fn of_path(path: &BezPath, transform: Affine, mode: &DrawMode, colour: Option<Colour>) -> Vec<(Rect, Kind)> {
    let path = transform * path;
    let is_thin = |bounds: Rect| bounds.width().min(bounds.height()) <= MAX_RULE_THICKNESS;
    let bar = |bounds: Rect| match colour {
        _ if is_thin(bounds) => (bounds, Kind::Rule),
        Some(colour) => (bounds, Kind::Fill(colour, None)),
        None => (bounds, Kind::Picture),
    };
    match mode {
        DrawMode::Stroke(stroke) => {
            let half = f64::from(stroke.line_width) * transform.determinant().abs().sqrt() / 2.0;
            let straight = path.segments().filter(|segment| matches!(segment, PathSeg::Line(_)));
            let bounds = straight.map(|segment| segment.bounding_box()).filter(|&bounds| is_thin(bounds));
            let widen = |it: Rect| if it.width() > it.height() { it.inflate(0.0, half) } else { it.inflate(half, 0.0) };
            bounds.map(widen).map(bar).collect()
        }
        DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) => {
            // One path may hold all the rules of a table.
            let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
            let parts: Vec<Rect> = parts.filter(|part| part.len() > 1).map(|part| part.bounding_box()).collect();
            if parts.iter().all(|&part| is_thin(part)) {
                return parts.into_iter().map(bar).collect();
            }
            let bounds = path.bounding_box();
            match colour {
                Some(colour) if path.elements().len() <= MAX_OUTLINE_ELEMENTS => {
                    vec![(bounds, Kind::Fill(colour, Some((path, *rule))))]
                }
                _ => vec![(bounds, Kind::Picture)],
            }
        }
        DrawMode::Invisible => Vec::new(),
    }
}

/// Whether the path fills its bounds.
pub fn is_rectangle(path: &BezPath) -> bool {
    path.area().abs() > 0.99 * path.bounding_box().area()
}

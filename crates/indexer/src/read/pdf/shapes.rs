//! What a page draws besides letters, reduced to what matters for reading: rules, and areas of paint.

use hayro_interpret::kurbo::{Affine, BezPath, ParamCurve, PathEl, PathSeg, Point, Rect, Shape as _};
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
    /// Whether `next` is the next dot or dash of this rule.
    pub fn goes_on_in(&self, next: Rect) -> bool {
        let is_short = |length: f64| (0.0..5.0 * next.height()).contains(&length);
        let is_in_line = (self.bounds.y0 - next.y0).abs() + (self.bounds.y1 - next.y1).abs() < 0.01;
        let is_dash = next.height() <= MAX_RULE_THICKNESS && is_short(next.width());
        matches!(self.kind, Kind::Rule) && is_in_line && is_dash && is_short(next.x0 - self.bounds.x1)
    }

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
        DrawMode::Stroke(_) if is_wave(&path) => vec![(path.bounding_box(), Kind::Picture)],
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

/// Whether the path goes up and down on its way to the right, as a wavy line does.
fn is_wave(path: &BezPath) -> bool {
    let steps = || path.segments().map(|segment| segment.end() - segment.start());
    let height = path.bounding_box().height();
    steps().count() > 2 && steps().all(|step| step.x > 0.0) && (0.5..2.0 * MAX_RULE_THICKNESS).contains(&height)
}

/// Whether the path fills its bounds.
pub fn is_rectangle(path: &BezPath) -> bool {
    path.area().abs() > 0.99 * path.bounding_box().area()
}

/// Its corners may be round.
pub fn is_square_or_circle(path: &BezPath) -> bool {
    let size = path.bounding_box().size();
    size.min_side() > 0.9 * size.max_side() && path.area().abs() > 0.75 * size.area()
}

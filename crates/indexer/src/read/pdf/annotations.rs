//! Applies what lies over a page: links, strike-outs and the fields of a form.

use askbook_protocol::markup::tick_mark;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Point, Rect, Vec2};

use super::canvas::{Canvas, MAX_LETTERS};
use super::letters::{Letter, LetterIndex, typical};
use super::lines;
use super::objects::{decode, has_name, text_of};

/// The flags Hidden and NoView of an annotation.
const UNSEEN: u32 = 1 << 1 | 1 << 5;
/// Flags of a field.
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const DROP_DOWN: u32 = 1 << 17;
const COMB: u32 = 1 << 24;
const MAX_FIELD_DEPTH: usize = 16;
/// A longer link is no note's mark.
const MAX_MARK_LETTERS: usize = 3;
/// In points, for a page that has no other text.
const FIELD_SIZE: f64 = 10.0;

/// `None` if the page has too many annotations over too many letters, or its fields too much text.
pub fn apply(page: &Page<'_>, canvas: &mut Canvas) -> Option<()> {
    let Some(annotations) = page.raw().get::<Array<'_>>("Annots") else { return Some(()) };
    let mut index = LetterIndex::new(&canvas.letters);
    let mut labels = canvas.letters.iter().filter(|letter| !letter.is_annotation).peekable();
    let size = if labels.peek().is_some() { typical(labels).size } else { FIELD_SIZE };
    let mut in_field = vec![false; canvas.letters.len()];
    let mut fields = Vec::new();
    for annotation in annotations.iter::<Dict<'_>>().filter(|it| it.get::<u32>("F").unwrap_or(0) & UNSEEN == 0) {
        let is = |subtype| has_name(&annotation, "Subtype", subtype);
        for area in areas(&annotation).into_iter().map(|area| canvas.transform.transform_rect_bbox(area)) {
            let mut inside = index.within(area)?;
            if is("StrikeOut") || is("Redact") {
                inside.retain(|&at| !canvas.letters[at].is_space());
                canvas.has_hidden_text |= !inside.is_empty();
                inside.iter().for_each(|&at| canvas.letters[at].text.clear());
            } else if is("Link") && inside.len() <= MAX_MARK_LETTERS {
                inside.iter().for_each(|&at| canvas.letters[at].is_short_link = true);
            } else if is("Widget") {
                inside.sort();
                let letters = inside.iter().map(|&at| &canvas.letters[at]);
                let shown: Vec<Letter> = letters.filter(|letter| letter.is_annotation).cloned().collect();
                let text = field_value(&annotation, &shown);
                // The page itself draws the box to tick, or the dots to write on.
                for at in inside {
                    let letter = &canvas.letters[at];
                    in_field[at] |= letter.is_annotation || (!text.is_empty() && is_blank_to_fill(letter));
                }
                canvas.drawn += text.chars().count();
                if canvas.drawn > MAX_LETTERS {
                    return None;
                }
                if !text.is_empty() {
                    fields.push(field(text, area, size, canvas.drawn));
                }
            }
        }
    }
    let mut in_field = in_field.into_iter();
    canvas.letters.retain(|_| in_field.next() == Some(false));
    canvas.letters.extend(fields);
    Some(())
}

fn is_blank_to_fill(letter: &Letter) -> bool {
    matches!(letter.text.as_str(), "_" | "." | "…" | "☐" | "□" | "○")
}

/// One for each line that the annotation marks, or else its rectangle.
fn areas(annotation: &Dict<'_>) -> Vec<Rect> {
    let corners: Vec<f64> = annotation.get("QuadPoints").or_else(|| annotation.get("Rect")).unwrap_or_default();
    let bounds = |corners: &[f64]| {
        let points = corners.chunks_exact(2).map(|xy| Rect::new(xy[0], xy[1], xy[0], xy[1]));
        points.reduce(|a, b| a.union(b))
    };
    corners.chunks(8).filter_map(bounds).collect()
}

fn field(text: String, area: Rect, size: f64, order: usize) -> Letter {
    // A tall field starts at its top.
    let start = Point::new(area.x0, area.center().y.min(area.y0 + size) + 0.3 * size);
    let direction = Vec2::new(1.0, 0.0);
    Letter { text, start, direction, width: area.width(), size, order, is_field: true, ..Letter::default() }
}

/// What the field shows. `shown` are the letters of its appearance, which a file may leave to the viewer to draw.
fn field_value(widget: &Dict<'_>, shown: &[Letter]) -> String {
    let ancestors = std::iter::successors(Some(widget.clone()), |field| field.get("Parent"));
    let holder = |key| ancestors.clone().take(MAX_FIELD_DEPTH).find(|it| it.contains_key(key)).unwrap_or_default();
    let flags = holder("Ff").get::<u32>("Ff").unwrap_or(0);
    if flags & (PASSWORD | PUSH_BUTTON) != 0 {
        return String::new();
    }
    if has_name(&holder("FT"), "FT", "Btn") {
        let state = widget.get::<Name<'_>>("AS").or_else(|| holder("V").get("V"));
        return tick_mark(state.is_some_and(|state| !matches!(&*state, b"Off" | b""))).into();
    }
    // A list shows the choices that were not made too, and a comb spreads its letters out.
    let is_list = has_name(&holder("FT"), "FT", "Ch") && flags & DROP_DOWN == 0;
    if !shown.is_empty() && !is_list && flags & COMB == 0 {
        return lines::plain_text(shown);
    }
    let field = holder("V");
    let choices = field.get::<Array<'_>>("V").unwrap_or_default();
    let choices = choices.iter::<object::String<'_>>().map(|choice| decode(choice.as_bytes()));
    askbook_protocol::one_line(&text_of(&field, "V").unwrap_or_else(|| choices.collect::<Vec<_>>().join(", ")))
}

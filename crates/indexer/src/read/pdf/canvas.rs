//! Has the library interpret a page, and records the letters and shapes that it draws.

use std::collections::HashMap;

use hayro_interpret::font::{Glyph, GlyphRun, OutlineGlyph};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape as _, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, Paint, RenderContent, SoftMask, TransformExt, interpret_page,
};
use unicode_normalization::UnicodeNormalization;

use super::letters::{Colour, Letter, Script, UNKNOWN};
use super::objects::{has_name, text_of};
use super::shapes::{self, Kind, Shape};

/// In points.
const ICON_SIZES: std::ops::Range<f64> = 4.0..24.0;
/// Far more than the smallest print fits on a page.
pub const MAX_LETTERS: usize = 1_000_000;
/// The units of a glyph's own space.
const EM: f64 = 1000.0;
/// Office programs give the bullets and ticks of Symbol and Wingdings these private codes.
const DINGBATS: [(&str, &str); 5] =
    [("\u{f0b7}", "•"), ("\u{f0a7}", "▪"), ("\u{f0fb}", "✗"), ("\u{f0fc}", "✓"), ("\u{f0fe}", "☑")];

/// What a page draws.
#[derive(Default)]
pub struct Canvas {
    pub bounds: Rect,
    /// From the file's coordinates to the page's.
    pub transform: Affine,
    pub letters: Vec<Letter>,
    pub shapes: Vec<Shape>,
    /// The centres of the drawings and images that are of a letter's size, as a tick is.
    pub icons: Vec<Point>,
    /// The squares and circles of that size, which may be there to be ticked.
    pub boxes: Vec<Rect>,
    /// How many letters were drawn, whether they were kept or not.
    pub drawn: usize,
    pub has_image: bool,
    /// Letters were left out as struck, covered or invisible.
    pub has_hidden_text: bool,
    /// The open clips and transparency groups. The last holds the effect of them all.
    layers: Vec<Layer>,
    spans: Vec<Span>,
    glyph_scripts: HashMap<u128, Option<Script>>,
}

#[derive(Clone, Copy)]
struct Layer {
    clip: Rect,
    opacity: f32,
    /// No mask, blending or shaped clip spares any of what lies below.
    is_solid: bool,
}

/// An open sequence of marked content.
struct Span {
    first_letter: usize,
    /// What its glyphs stand for.
    actual_text: Option<String>,
    is_watermark: bool,
}

/// Draws the page, turned so that most of its text is upright.
pub fn draw<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Canvas {
    let canvas = draw_turned(page, cache, Affine::IDENTITY);
    for direction in [Vec2::new(0.0, 1.0), Vec2::new(0.0, -1.0), Vec2::new(-1.0, 0.0)] {
        let turned = canvas.letters.iter().filter(|letter| letter.direction.dot(direction) > 0.99);
        if turned.count() * 2 > canvas.letters.len() {
            return draw_turned(
                page,
                cache,
                Affine::new([direction.x, -direction.y, direction.y, direction.x, 0., 0.]),
            );
        }
    }
    canvas
}

fn draw_turned<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, turn: Affine) -> Canvas {
    let (width, height) = page.render_dimensions();
    let turned = turn.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
    let transform = (turn * page.initial_transform(true).to_kurbo()).then_translate(-turned.origin().to_vec2());
    let mut canvas = Canvas { bounds: turned.with_origin(Point::ZERO), transform, ..Canvas::default() };
    let interpret = |render_content, canvas: &mut Canvas| {
        let settings = InterpreterSettings { render_content, ..InterpreterSettings::default() };
        interpret_page(page, &mut Context::new(transform, canvas.bounds, cache, page.xref(), settings), canvas);
        // What is left open must not reach the annotations.
        canvas.spans.clear();
    };
    interpret(RenderContent::PAGE, &mut canvas);
    let own_letters = canvas.letters.len();
    interpret(RenderContent::ANNOTATIONS, &mut canvas);
    canvas.letters[own_letters..].iter_mut().for_each(|letter| letter.is_annotation = true);
    canvas
}

impl Canvas {
    fn layer(&self) -> Layer {
        self.layers.last().copied().unwrap_or(Layer { clip: self.bounds, opacity: 1.0, is_solid: true })
    }

    fn note_icon(&mut self, bounds: Rect) {
        if is_icon(bounds) {
            self.icons.push(bounds.center());
        }
    }

    fn add_shape(&mut self, bounds: Rect, kind: Kind, is_opaque: bool) {
        let layer = self.layer();
        if let Some(line) = self.shapes.last_mut().filter(|it| it.order == self.drawn && it.goes_on_in(bounds)) {
            line.bounds.x1 = bounds.x1;
        } else if bounds.is_finite() && bounds.overlaps(layer.clip) {
            let is_opaque = is_opaque && layer.is_solid && layer.opacity == 1.0;
            self.shapes.push(Shape { bounds: bounds.intersect(layer.clip), kind, is_opaque, order: self.drawn });
        }
    }

    /// Some fonts have raised and lowered glyphs of their own, which only their outlines give away.
    fn glyph_script(&mut self, glyph: &OutlineGlyph, text: &str) -> Option<Script> {
        let raised_above = match text.as_bytes() {
            [byte] if byte.is_ascii_alphanumeric() => 0.2,
            _ if matches!(text, "+" | "-" | "−") => 0.45,
            _ => return None,
        };
        *self.glyph_scripts.entry(glyph.identifier().cache_key()).or_insert_with(|| {
            let ink = glyph.outline().control_box().scale_from_origin(1.0 / EM);
            let is_lowered = text.starts_with(char::is_numeric) && ink.y0 < -0.05 && ink.y1 < 0.36;
            if ink.y0 > raised_above { Some(Script::Raised) } else { is_lowered.then_some(Script::Lowered) }
        })
    }
}

impl Device<'_> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, mode: &DrawMode) {
        let layer = self.layer();
        let (colour, alpha) = colour_of(&props.paint);
        let opacity = if matches!(mode, DrawMode::Invisible) { 0.0 } else { alpha * layer.opacity };
        for glyph in run.glyphs() {
            self.drawn += 1;
            if self.drawn > MAX_LETTERS {
                return;
            }
            let text = text_of_glyph(glyph);
            let (advance, script) = match &**glyph {
                Glyph::Outline(glyph) => (glyph.advance_width(), self.glyph_script(glyph, &text)),
                Glyph::Type3(glyph) => (glyph.advance_width(), None),
            };
            let transform = props.transform * glyph.transform();
            let start = transform * Point::ZERO;
            let along = transform * Point::new(EM, 0.0) - start;
            let width = along.length() * advance.map_or(0.5, |advance| f64::from(advance) / EM);
            let size = (transform * Point::new(0.0, EM) - start).length();
            let (direction, order) = (along.normalize(), self.drawn - 1);
            let letter =
                Letter { text, start, direction, width, size, order, colour, opacity, script, ..Letter::default() };
            // A cell's clip often shaves its letters.
            let shows = layer.clip.area() > 0.0 && layer.clip.inflate(0.1 * size, 0.1 * size).contains(letter.centre());
            if size.is_normal() && shows {
                self.letters.push(letter);
            } else {
                self.has_hidden_text |= !letter.is_space();
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, mode: &DrawMode) {
        let (colour, alpha) = colour_of(&props.paint);
        if alpha == 0.0 {
            return;
        }
        let is_solid = alpha == 1.0 && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        let bounds = props.transform.transform_rect_bbox(path.bounding_box());
        let is_plain = path.elements().last() == Some(&PathEl::ClosePath) && shapes::is_rectangle(path);
        if !is_plain {
            self.note_icon(bounds);
        }
        // A plain square with no outline is a bullet, or a chart's key.
        if is_icon(bounds) && shapes::is_square_or_circle(path) && !(is_plain && matches!(mode, DrawMode::Fill(_))) {
            self.boxes.push(bounds);
        }
        for (bounds, kind) in shapes::of_path(path, props.transform, mode, colour) {
            let is_opaque = is_solid && matches!(kind, Kind::Fill(..));
            self.add_shape(bounds, kind, is_opaque);
        }
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        self.has_image = true;
        let is_masked = |image: &Dict<'_>| ["SMask", "Mask", "SMaskInData"].iter().any(|key| image.contains_key(key));
        let is_solid = matches!(&image, Image::Raster(image) if !is_masked(image.stream().dict()));
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let outline = props.transform * pixels.to_path(0.1);
        self.note_icon(outline.bounding_box());
        let is_plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        self.add_shape(outline.bounding_box(), Kind::Picture, is_solid && is_plain && shapes::is_rectangle(&outline));
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let outer = self.layer();
        let is_solid = outer.is_solid && shapes::is_rectangle(&clip.path);
        self.layers.push(Layer { clip: outer.clip.intersect(clip.path.bounding_box()), is_solid, ..outer });
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'_>>, blend_mode: BlendMode) {
        let outer = self.layer();
        let is_solid = outer.is_solid && mask.is_none() && blend_mode == BlendMode::Normal;
        self.layers.push(Layer { opacity: outer.opacity * opacity, is_solid, ..outer });
    }

    fn pop_clip(&mut self) {
        self.layers.pop();
    }

    fn pop_transparency_group(&mut self) {
        self.layers.pop();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        if self.drawn > MAX_LETTERS {
            return;
        }
        let actual_text = properties.and_then(|it| text_of(it, "ActualText"));
        self.drawn += actual_text.as_ref().map_or(0, |text| text.chars().count());
        self.spans.push(Span {
            first_letter: self.letters.len(),
            actual_text,
            is_watermark: properties.is_some_and(|it| has_name(it, "Subtype", "Watermark")),
        });
    }

    fn end_marked_content(&mut self) {
        let Some(span) = self.spans.pop() else { return };
        if span.is_watermark {
            self.letters.truncate(span.first_letter);
        } else if let Some(text) = span.actual_text {
            let glyphs = self.letters.split_off(span.first_letter);
            self.letters.extend(replacement(&glyphs, &text));
        }
    }
}

fn is_icon(bounds: Rect) -> bool {
    ICON_SIZES.contains(&bounds.width()) && ICON_SIZES.contains(&bounds.height())
}

fn colour_of(paint: &Paint<'_>) -> (Option<Colour>, f32) {
    let Paint::Color(colour) = paint else { return (None, 1.0) };
    let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
    (Some([red, green, blue]), f32::from(alpha) / 255.0)
}

fn text_of_glyph(glyph: &Glyph<'_>) -> String {
    let text = match glyph.as_unicode() {
        Some(BfString::Char(letter)) => letter.to_string(),
        Some(BfString::String(letters)) => letters,
        None => String::new(),
    };
    if text.chars().all(|c| (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{e000}'..='\u{f8ff}')) {
        return DINGBATS.iter().find(|(code, _)| *code == text).map_or(UNKNOWN, |(_, sign)| sign).into();
    }
    without_forms(text)
}

/// Ligatures and the joined forms of Arabic stand for plain letters.
fn without_forms(text: String) -> String {
    let is_form = |c| matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    if text.contains(is_form) { text.nfkc().collect() } else { text }
}

/// One letter with this text, in the room that `glyphs` take on their first line.
fn replacement(glyphs: &[Letter], text: &str) -> Option<Letter> {
    let first = glyphs.iter().find(|glyph| glyph.width > 0.0).or(glyphs.first())?;
    let on_line = || glyphs.iter().filter(|glyph| (glyph.baseline() - first.baseline()).abs() < first.size / 2.0);
    let left = on_line().map(Letter::left).fold(first.left(), f64::min);
    let right = on_line().map(Letter::right).fold(first.right(), f64::max);
    // A hyphen that stands for nothing was put there to break a word.
    let text = if text.is_empty() && first.text == "-" { "\u{ad}".into() } else { without_forms(text.into()) };
    let start = first.start + first.direction * (left - first.left());
    Some(Letter { text, start, width: right - left, ..first.clone() })
}

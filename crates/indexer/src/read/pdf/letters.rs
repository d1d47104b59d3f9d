//! Collects the letters that a page draws, with their positions.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};

/// The units of a glyph's own space.
const EM: f64 = 1000.0;
/// Far more than the smallest print fits on a page.
const MAX_LETTERS: usize = 1_000_000;

/// A letter or a ligature. The page's top left corner is at zero.
pub struct Letter {
    pub text: String,
    /// Where it starts on the baseline.
    pub start: Point,
    /// One unit along the baseline.
    pub direction: Vec2,
    pub width: f64,
    pub size: f64,
}

/// What a page draws.
#[derive(Default)]
pub struct DrawnPage {
    /// In the order of drawing, which is nearly always that of reading.
    pub letters: Vec<Letter>,
    pub unknown_glyphs: usize,
    pub has_picture: bool,
    pub is_damaged: bool,
}

pub fn draw<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> DrawnPage {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default());
    let is_damaged = page.raw().contains_key(&b"Contents"[..]) && page.page_stream().is_none();
    let mut drawn = DrawnPage { is_damaged, ..DrawnPage::default() };
    interpret_page(page, &mut context, &mut drawn);
    drawn.letters.retain(|letter| bounds.inflate(letter.size, letter.size).contains(letter.start));
    drawn
}

impl Device<'_> for DrawnPage {
    /// Invisible text counts too: it is how a scan carries what OCR read.
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs().iter().take(MAX_LETTERS.saturating_sub(self.letters.len())) {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => String::new(),
            };
            if text
                .chars()
                .all(|c| (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'))
            {
                self.unknown_glyphs += 1;
                continue;
            }
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let transform = props.transform * glyph.transform();
            let start = transform * Point::ZERO;
            let along = transform * Point::new(EM, 0.0) - start;
            let width = along.length() * advance.map_or(0.5, |advance| f64::from(advance) / EM);
            let size = (transform * Point::new(0.0, EM) - start).length();
            if size.is_normal() && along.length().is_normal() && width.is_finite() {
                self.letters.push(Letter { text, start, direction: along.normalize(), width, size });
            }
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.has_picture = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

//! Keeps the letters that a reader sees and is meant to read, by replaying what was painted under and over each.

use std::collections::HashMap;

use hayro_interpret::kurbo::Rect;

use super::canvas::Canvas;
use super::letters::{Colour, Letter, LetterIndex};
use super::shapes::{Kind, Shape};

const PAPER: Colour = [255; 3];
/// Type with less contrast than this, on a scale to 1, cannot be seen.
const MIN_CONTRAST: f32 = 0.02;
const FAINT_CONTRAST: f32 = 0.4;
/// In points.
const WATERMARK_SIZE: f64 = 24.0;
/// A rule between these heights above the baseline strikes a letter. An underline is lower.
const STRIKE_HEIGHTS: std::ops::Range<f64> = 0.14..0.5;
/// In points. Rules strike no letter whose centre is further away.
const STRIKE_REACH: f64 = 12.0;
/// Bold type is faked with a copy that is nearer than this.
const OVERPRINT_SHIFT: f64 = 0.12;
const SHADOW_SHIFT: f64 = 0.5;
/// A word's shadow is looked for among this many of its last uses.
const MAX_SHADOW_SEARCH: usize = 32;
/// In points. Smaller type looks like a speck or a line.
const MIN_SIZE: f64 = 1.5;

/// What has happened to one letter.
#[derive(Clone, Default)]
struct State {
    /// `None` where a picture is behind it.
    background: Option<Colour>,
    is_on_picture: bool,
    is_covered: bool,
    /// Other text was written on its cover, or it is only there to strike other text.
    is_replaced: bool,
    is_struck: bool,
    /// The `order` of the text that it corrects.
    corrects: Option<usize>,
}

/// `None` if the page has too many shapes over too many letters to tell.
pub fn remove_unseen(canvas: &mut Canvas) -> Option<()> {
    let mut index = LetterIndex::new(&canvas.letters);
    let mut states = vec![State { background: Some(PAPER), ..State::default() }; canvas.letters.len()];
    for shape in &canvas.shapes {
        if !matches!(shape.kind, Kind::Rule) {
            let is_whole_page = shape.bounds.area() > canvas.bounds.area() / 2.0;
            paint(shape, is_whole_page, &index.within(shape.bounds)?, &canvas.letters, &mut states);
        }
        if shape.bounds.width() > 2.0 * shape.bounds.height() && shape.bounds.height() < STRIKE_REACH {
            strike(shape, index.within(shape.bounds.inflate(0.0, STRIKE_REACH))?, &canvas.letters, &mut states);
        }
    }
    strike_typed_over(&mut index, &canvas.letters, &mut states)?;
    let is_ocr_only = canvas.letters.iter().all(|letter| letter.opacity == 0.0);
    let mut states = states.into_iter();
    canvas.letters.retain_mut(|letter| {
        let state = states.next().unwrap_or_default();
        letter.order = state.corrects.unwrap_or(letter.order);
        if (state.is_struck || state.is_covered) && !letter.is_space() {
            letter.text.clear();
        }
        let contrast = contrast(letter, state.background);
        // Invisible text is how a scan carries what OCR read.
        let is_ocr = contrast < MIN_CONTRAST && state.is_on_picture || is_ocr_only;
        // A bitmap font may state any size, so the width counts too.
        let shows = contrast >= MIN_CONTRAST && letter.size.max(letter.width) >= MIN_SIZE;
        canvas.has_hidden_text |= !letter.is_space() && (state.is_struck || state.is_covered || !(shows || is_ocr));
        !state.is_replaced && (is_ocr || (shows && !is_watermark(letter, contrast)))
    });
    remove_shadows(&mut canvas.letters);
    canvas.letters.sort_by_key(|letter| letter.order);
    canvas.letters.iter_mut().zip(0..).for_each(|(letter, order)| letter.order = order);
    remove_overprints(&mut canvas.letters);
    Some(())
}

/// Applies an area of paint to the letters `near` it.
fn paint(shape: &Shape, is_whole_page: bool, near: &[usize], letters: &[Letter], states: &mut [State]) {
    let (mut covered, mut written) = (Vec::new(), Vec::new());
    let colour = if let Kind::Fill(colour, _) = shape.kind { Some(colour) } else { None };
    for &at in near.iter().filter(|&&at| shape.contains(letters[at].centre())) {
        let (letter, state) = (&letters[at], &mut states[at]);
        state.is_on_picture |= colour.is_none();
        if letter.order >= shape.order {
            state.background = colour.filter(|_| shape.is_opaque);
            // A label's box hides the line that runs behind it.
            state.is_struck &= !shape.is_opaque;
            written.push(at);
            continue;
        }
        // OCR programs may put their text under the scan, and under the white page that comes with it.
        let is_invisible = letter.opacity == 0.0;
        let is_scan = if colour.is_none() { is_whole_page || is_invisible } else { is_whole_page && is_invisible };
        let hides = shape.contains(letter.point(0.4, 0.1)) && shape.contains(letter.point(0.6, 0.5));
        if shape.is_opaque && hides && !is_scan {
            state.is_covered = true;
            covered.push(at);
        }
    }
    // A correction is drawn last, but is read where the old text was.
    if !written.is_empty()
        && let Some(first) = covered.iter().map(|&at| letters[at].order).min()
    {
        covered.iter().for_each(|&at| states[at].is_replaced = true);
        written.iter().for_each(|&at| states[at].corrects = Some(first));
    }
}

fn strike(rule: &Shape, mut near: Vec<usize>, letters: &[Letter], states: &mut [State]) {
    near.retain(|&at| {
        let letter = &letters[at];
        // A wavy or a thick line is an area. Under the letters, that would be a highlight.
        let is_line =
            matches!(rule.kind, Kind::Rule) || (letter.order < rule.order && rule.bounds.height() < 0.5 * letter.size);
        is_line
            && letter.is_level()
            && STRIKE_HEIGHTS.contains(&((letter.start.y - rule.bounds.center().y) / letter.size))
    });
    let left = near.iter().map(|&at| letters[at].start.x).fold(f64::INFINITY, f64::min);
    let right = near.iter().map(|&at| letters[at].start.x + letters[at].width).fold(f64::NEG_INFINITY, f64::max);
    // A line of a chart runs on far past a label that it crosses, and a short one is part of a symbol.
    if (0.6 * rule.bounds.width()..1.5 * rule.bounds.width()).contains(&(right - left)) {
        near.iter().for_each(|&at| states[at].is_struck = true);
    }
}

/// Office programs can strike text as a typewriter does: they go back, and type X or / over it.
fn strike_typed_over(index: &mut LetterIndex, letters: &[Letter], states: &mut [State]) -> Option<()> {
    let mut end = 0;
    for marks in letters.chunk_by(|a, b| a.text == b.text && a.touches(b)) {
        let (start, mark) = (end, &marks[0]);
        end += marks.len();
        if !matches!(mark.text.as_str(), "X" | "/") || letters[..start].last().is_none_or(|it| it.touches(mark)) {
            continue;
        }
        let area = Rect::from_points(mark.start, letters[end - 1].point(1.0, 0.6));
        // The last mark may have been clipped away.
        let mut under = index.within(Rect { x1: area.x1 + mark.width / 2.0, ..area })?;
        under.retain(|&at| {
            let is_alike = letters[at].colour == mark.colour && letters[at].opacity == mark.opacity;
            at < start && is_alike && !states[at].is_covered && (letters[at].start.y - mark.start.y).abs() < 0.1
        });
        // A slash over a sign negates it, and an X over a box ticks it.
        let is_text = |it: &Letter| it.text != mark.text && it.text.starts_with(char::is_alphanumeric);
        if under.iter().any(|&at| is_text(&letters[at]) && area.contains(letters[at].centre())) {
            under.iter().for_each(|&at| states[at].is_struck = true);
            states[start..end].iter_mut().for_each(|state| state.is_replaced = true);
        }
    }
    Some(())
}

/// From 0, for a letter that cannot be told from its background, to 1.
fn contrast(letter: &Letter, background: Option<Colour>) -> f32 {
    let Some((ink, background)) = letter.colour.zip(background) else { return letter.opacity };
    let difference = ink.iter().zip(background).map(|(ink, behind)| ink.abs_diff(behind)).max().unwrap_or(0);
    letter.opacity * f32::from(difference) / 255.0
}

/// A title may be large, a chart's label slanted and a hint faint. A watermark is two of these.
fn is_watermark(letter: &Letter, contrast: f32) -> bool {
    let is_slanted = letter.direction.x.abs().min(letter.direction.y.abs()) > 0.15;
    let signs = [is_slanted, letter.size >= WATERMARK_SIZE, contrast < FAINT_CONTRAST];
    signs.into_iter().filter(|&sign| sign).count() >= 2
}

/// A shadow is a word that is drawn again close by, in another colour.
fn remove_shadows(letters: &mut Vec<Letter>) {
    let ink = |letter: &Letter| (letter.colour, letter.opacity);
    let (mut is_shadow, mut earlier) = (Vec::new(), HashMap::<Vec<&str>, Vec<usize>>::new());
    for word in letters.chunk_by(|a, b| a.touches(b) && ink(a) == ink(b)) {
        let starts = earlier.entry(word.iter().map(|letter| letter.text.as_str()).collect()).or_default();
        let is_behind = |&&at: &&usize| {
            let (shadow, letter) = (&letters[at], &word[0]);
            let is_near = shadow.start.distance(letter.start) < SHADOW_SHIFT * letter.size;
            is_near && ink(shadow) != ink(letter) && !shadow.touches(letter)
        };
        if let Some(&start) = starts.iter().rev().take(MAX_SHADOW_SEARCH).find(is_behind) {
            is_shadow.iter_mut().skip(start).take(word.len()).for_each(|it| *it = true);
        }
        starts.push(is_shadow.len());
        is_shadow.resize(is_shadow.len() + word.len(), false);
    }
    let mut is_shadow = is_shadow.into_iter();
    letters.retain(|_| is_shadow.next() == Some(false));
}

/// Keeps one of the letters that are drawn on top of each other, whether by the letter, the word or the line.
fn remove_overprints(letters: &mut Vec<Letter>) {
    let is_level = |a: &Letter, b: &Letter| (a.start.y - b.start.y).abs() < OVERPRINT_SHIFT * a.size;
    let mut is_copy = vec![false; letters.len()];
    let mut sorted: Vec<&Letter> = letters.iter().collect();
    sorted.sort_by(|a, b| a.start.y.total_cmp(&b.start.y));
    for row in sorted.chunk_by_mut(|a, b| is_level(a, b)) {
        row.sort_by(|a, b| a.start.x.total_cmp(&b.start.x));
        let mut last_seen = HashMap::new();
        for &letter in &*row {
            let Some(other) = last_seen.insert(&letter.text, letter) else { continue };
            // Narrow letters that follow each other, as in "ll", are still a whole width apart.
            let reach = (OVERPRINT_SHIFT * other.size).min(0.6 * other.width.max(0.1 * other.size));
            if is_level(other, letter) && letter.start.x - other.start.x < reach {
                is_copy[letter.order.max(other.order)] = true;
                last_seen.insert(&letter.text, if other.order < letter.order { other } else { letter });
            }
        }
    }
    letters.retain(|letter| !is_copy[letter.order]);
}

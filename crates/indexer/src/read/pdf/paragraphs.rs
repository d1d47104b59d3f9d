//! Makes headings, paragraphs and code of a PDF's lines, from their type and their spacing.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::TextLine;
use crate::read::content::Content;
use crate::read::writer::ContentWriter;

/// Type that is this much larger than the body's makes a heading.
const HEADING_SIZE: f64 = 1.15;
const MAX_HEADING_BYTES: usize = 200;
/// Lines that are this much further apart than usual are in two paragraphs.
const PARAGRAPH_SPACING: f64 = 1.15;
const BULLETS: [char; 6] = ['•', '◦', '▪', '‣', '●', '∙'];

/// What is usual in one file.
struct Typography {
    body_size: f64,
    /// The distance of a paragraph's lines, as a share of their size.
    leading: f64,
    /// Half points, largest first.
    heading_sizes: Vec<i64>,
    /// Where all text is monospaced, that says nothing.
    monospace_is_code: bool,
    /// Words with a hyphen inside a line. They keep it at the end of one.
    hyphenated: BTreeSet<String>,
}

pub fn write(pages: &[Vec<TextLine>]) -> Content {
    let typography = Typography::of(pages);
    let mut writer = ContentWriter::default();
    for lines in pages {
        for block in lines.chunk_by(|a, b| typography.continues(a, b)) {
            let text = typography.joined(block);
            if typography.is_code(&block[0]) && text.len() > 3 {
                writer.code_block("", "", &indented(block));
            } else if let Some(level) = typography.heading_level(&block[0], &text) {
                writer.start_heading(level);
                writer.text(&text);
                writer.end_heading("");
            } else {
                writer.label(&text);
            }
        }
        writer.page_break();
    }
    writer.finish()
}

impl Typography {
    fn of(pages: &[Vec<TextLine>]) -> Self {
        let lines = || pages.iter().flatten();
        let body_size = weighted_mode(lines().map(|line| (line.size, line.text.len())), 0.1).unwrap_or(10.0);
        let pairs = pages.iter().flat_map(|lines| lines.windows(2));
        let steps = pairs.map(|pair| ((pair[1].baseline - pair[0].baseline) / pair[0].size, pair[0].text.len()));
        let sizes = lines().filter(|line| line.size > HEADING_SIZE * body_size).map(half_points);
        let words = lines().flat_map(|line| line.text.split(' ')).map(normalize_word);
        Self {
            body_size,
            leading: weighted_mode(steps.filter(|(step, _)| (0.8..2.6).contains(step)), 0.05).unwrap_or(1.2),
            heading_sizes: sizes.collect::<BTreeSet<_>>().into_iter().rev().collect(),
            monospace_is_code: lines().filter(|line| line.pitch.is_some()).count() * 10 < lines().count() * 8,
            hyphenated: words.filter(|word| word.contains('-')).collect(),
        }
    }

    fn is_code(&self, line: &TextLine) -> bool {
        self.monospace_is_code && line.pitch.is_some() && line.size <= HEADING_SIZE * self.body_size
    }

    fn heading_level(&self, line: &TextLine, text: &str) -> Option<u8> {
        let larger = self.heading_sizes.iter().position(|&size| size == half_points(line))?;
        let is_label = text.len() <= MAX_HEADING_BYTES && text.chars().filter(|c| c.is_alphabetic()).count() > 1;
        (is_label && !text.contains('…')).then_some(larger.min(5) as u8 + 1)
    }

    fn continues(&self, above: &TextLine, line: &TextLine) -> bool {
        let step = (line.baseline - above.baseline) / above.size;
        if self.is_code(above) && self.is_code(line) {
            // Code may have a blank line.
            return (0.0..2.2 * self.leading).contains(&step);
        }
        let is_next =
            (0.0..PARAGRAPH_SPACING * self.leading).contains(&step) && (line.size / above.size - 1.0).abs() < 0.06;
        // A paragraph's last line is short, and its first may be set in.
        let ends = above.text.ends_with(['.', ':', '?', '!', '。']) && above.right < line.right - 2.0 * line.size;
        let is_row = |line: &TextLine| line.has_columns || line.text.contains(". . . .") || line.text.contains("....");
        let starts_code = self.is_code(above) || (self.is_code(line) && above.text.ends_with(':'));
        is_next && !ends && !starts_code && !is_row(line) && !line.text.starts_with(BULLETS)
    }

    /// The lines as one, with words that were broken between them made whole.
    fn joined(&self, lines: &[TextLine]) -> String {
        let mut text = String::new();
        for line in lines {
            let stem = text.strip_suffix(['-', '\u{ad}', '‐']).filter(|stem| stem.ends_with(char::is_alphabetic));
            match stem.and_then(|stem| stem.rsplit(' ').next()) {
                Some(start) => {
                    let word = normalize_word(&format!("{start}-{}", line.text.split(' ').next().unwrap_or_default()));
                    if line.text.starts_with(char::is_lowercase) && !self.hyphenated.contains(&word) {
                        text.pop();
                    }
                }
                None if text.ends_with(askbook_core::is_unspaced)
                    && line.text.starts_with(askbook_core::is_unspaced) => {}
                None => text.push(' '),
            }
            text += &without_leader(&line.text);
        }
        let text = text.trim_start();
        text.strip_prefix(BULLETS).map_or_else(|| text.into(), |item| format!("- {}", item.trim_start()))
    }
}

/// A row of dots, as in a table of contents, becomes an ellipsis.
fn without_leader(text: &str) -> String {
    match text.split_once(". . . .").or_else(|| text.split_once("....")) {
        Some((before, after)) => format!("{} … {}", before.trim_end(), after.trim_start_matches(['.', ' '])),
        None => text.into(),
    }
}

fn indented(lines: &[TextLine]) -> String {
    let margin = lines.iter().map(|line| line.left).fold(f64::INFINITY, f64::min);
    let indent = |line: &TextLine| ((line.left - margin) / line.pitch.unwrap_or(line.size)).round().min(80.0) as usize;
    lines.iter().map(|line| " ".repeat(indent(line)) + &line.text + "\n").collect()
}

fn normalize_word(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

fn half_points(line: &TextLine) -> i64 {
    (line.size * 2.0).round() as i64
}

/// The value with the most weight, to the nearest `step`.
fn weighted_mode(weighted: impl Iterator<Item = (f64, usize)>, step: f64) -> Option<f64> {
    let mut totals = BTreeMap::<i64, usize>::new();
    weighted.for_each(|(value, weight)| *totals.entry((value / step).round() as i64).or_default() += weight);
    totals.into_iter().max_by_key(|&(_, total)| total).map(|(steps, _)| steps as f64 * step)
}

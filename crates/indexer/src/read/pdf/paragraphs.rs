//! Makes headings, paragraphs and code of a PDF's lines, from their type and their spacing.

use std::collections::{BTreeMap, BTreeSet};

use super::hyphens::Vocabulary;
use super::lines::{LEADERS, Line, ends_sentence, is_numbered};
use super::page::PageText;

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
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Paragraph,
    Heading(u8),
    Code,
    Table,
}

/// Lines that belong together. There is at least one.
pub struct Block<'a> {
    pub kind: Kind,
    pub text: String,
    pub lines: &'a [Line],
    pub page: usize,
}

pub fn blocks<'a>(pages: &'a [PageText], vocabulary: &Vocabulary) -> Vec<Block<'a>> {
    let typography = Typography::of(pages);
    let mut blocks = Vec::new();
    for (page, content) in pages.iter().enumerate() {
        for lines in content.lines.chunk_by(|a, b| typography.continues(a, b)) {
            let text = joined(lines, vocabulary);
            let text = text.strip_prefix(BULLETS).map(|item| format!("- {}", item.trim_start())).unwrap_or(text);
            blocks.push(Block { kind: typography.kind(&lines[0], &text), text, lines, page });
        }
    }
    blocks
}

impl Typography {
    fn of(pages: &[PageText]) -> Self {
        let lines = || pages.iter().flat_map(|page| &page.lines);
        let body_size = weighted_mode(lines().map(|line| (line.size, line.text.len())), 0.1).unwrap_or(10.0);
        let runs_on = |pair: &&[Line]| pair[0].table.is_none() && !ends_sentence(&pair[0].text);
        let pairs = pages.iter().flat_map(|page| page.lines.windows(2)).filter(runs_on);
        let steps = pairs.map(|pair| ((pair[1].baseline - pair[0].baseline) / pair[0].size, pair[0].text.len()));
        let is_large = |line: &&Line| line.size > HEADING_SIZE * body_size && line.text.contains(char::is_alphabetic);
        let sizes = lines().filter(is_large).map(half_points);
        Self {
            body_size,
            leading: weighted_mode(steps.filter(|(step, _)| (0.8..2.6).contains(step)), 0.05).unwrap_or(1.2),
            heading_sizes: sizes.collect::<BTreeSet<_>>().into_iter().rev().collect(),
            monospace_is_code: lines().filter(|line| line.pitch.is_some()).count() * 10 < lines().count() * 8,
        }
    }

    fn is_code(&self, line: &Line) -> bool {
        self.monospace_is_code && line.pitch.is_some() && line.size <= HEADING_SIZE * self.body_size
    }

    fn kind(&self, first: &Line, text: &str) -> Kind {
        if first.table.is_some() {
            Kind::Table
        } else if self.is_code(first) && text.len() > 3 {
            Kind::Code
        } else {
            self.heading_level(first, text).map_or(Kind::Paragraph, Kind::Heading)
        }
    }

    fn heading_level(&self, line: &Line, text: &str) -> Option<u8> {
        let larger = self.heading_sizes.iter().position(|&size| size == half_points(line))?;
        let is_label = text.len() <= MAX_HEADING_BYTES && text.chars().filter(|c| c.is_alphabetic()).count() > 1;
        (is_label && !text.contains('…')).then_some(larger.min(5) as u8 + 1)
    }

    fn continues(&self, above: &Line, line: &Line) -> bool {
        let step = (line.baseline - above.baseline) / above.size;
        if self.is_code(above) && self.is_code(line) {
            // Code may have a blank line.
            return (0.0..2.2 * self.leading).contains(&step);
        }
        let is_next =
            (0.0..PARAGRAPH_SPACING * self.leading).contains(&step) && (line.size / above.size - 1.0).abs() < 0.06;
        // A paragraph's last line is short, and its first may be set in.
        let ends = above.text.ends_with(['.', ':', '?', '!', '。']) && above.right < line.right - 2.0 * line.size;
        let starts_code = self.is_code(above) || (self.is_code(line) && above.text.ends_with(':'));
        let is_item = is_numbered(&line.text) && (is_numbered(&above.text) || ends_sentence(&above.text));
        let is_apart = above.table.is_some() || line.is_note || is_item;
        is_next
            && !ends
            && !starts_code
            && !is_apart
            && !line.is_row
            && !line.has_leader()
            && !line.text.starts_with(BULLETS)
    }
}

/// The lines as one, with words that were broken between them made whole.
pub fn joined(lines: &[Line], vocabulary: &Vocabulary) -> String {
    let mut text = String::new();
    lines.iter().for_each(|line| vocabulary.append(&mut text, &without_leader(&line.text)));
    text
}

/// A row of dots, as in a table of contents, becomes an ellipsis.
fn without_leader(text: &str) -> String {
    match LEADERS.iter().find_map(|dots| text.split_once(dots)) {
        Some((before, after)) => format!("{} … {}", before.trim_end(), after.trim_start_matches(['.', ' '])),
        None => text.into(),
    }
}

fn half_points(line: &Line) -> i64 {
    (line.size * 2.0).round() as i64
}

/// The value with the most weight, to the nearest `step`.
fn weighted_mode(weighted: impl Iterator<Item = (f64, usize)>, step: f64) -> Option<f64> {
    let mut totals = BTreeMap::<i64, usize>::new();
    weighted.for_each(|(value, weight)| *totals.entry((value / step).round() as i64).or_default() += weight);
    totals.into_iter().max_by_key(|&(_, total)| total).map(|(steps, _)| steps as f64 * step)
}

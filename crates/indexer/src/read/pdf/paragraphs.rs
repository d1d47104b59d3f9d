//! Makes headings, paragraphs and code of a PDF's lines, from their type and their spacing.

use std::collections::{BTreeMap, BTreeSet};

use super::continuation::join_sentences;
use super::hyphens::Vocabulary;
use super::lines::{LEADERS, Line, ends_sentence, is_numbered};
use super::page::PageText;
use super::tables::{Cell, Table};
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

pub fn write(pages: &[PageText]) -> Content {
    let typography = Typography::of(pages);
    let vocabulary = Vocabulary::new(pages.iter().flat_map(|page| &page.lines).map(|line| line.text.as_str()));
    let mut blocks = Vec::new();
    for (page, content) in pages.iter().enumerate() {
        for lines in content.lines.chunk_by(|a, b| typography.continues(a, b)) {
            let text = joined(lines, &vocabulary);
            let text = text.strip_prefix(BULLETS).map(|item| format!("- {}", item.trim_start())).unwrap_or(text);
            blocks.push(Block { kind: typography.kind(&lines[0], &text), text, lines, page });
        }
    }
    join_sentences(&mut blocks, &vocabulary);

    let (mut writer, mut page) = (ContentWriter::default(), 0);
    // The header and the page of the table that was written last, if nothing has come since.
    let mut open_table: Option<(&Table, usize)> = None;
    for block in &blocks {
        (page..block.page).for_each(|_| writer.page_break());
        page = block.page;
        let before = open_table.take_if(|_| !block.lines[0].is_note);
        match (block.kind, &block.lines[0].table) {
            (_, Some(table)) => {
                let start =
                    before.filter(|(it, on)| on + 1 == page && it.has_columns_of(table)).map_or(table, |it| it.0);
                write_table(&mut writer, table, start, &vocabulary);
                open_table = Some((start, page));
            }
            (Kind::Code, _) => writer.code_block("", "", &indented(block.lines)),
            (Kind::Heading(level), _) => {
                writer.start_heading(level);
                writer.text(&block.text);
                writer.end_heading("");
            }
            _ => writer.label(&block.text),
        }
    }
    (page..pages.len()).for_each(|_| writer.page_break());
    let warnings = writer.take_warnings();
    let (text, headings) = writer.finish();
    Content { text, headings, warnings, ..Content::default() }
}

/// `start` is the part of the table that has its header, which is an earlier one if it goes on from another page.
fn write_table(writer: &mut ContentWriter, table: &Table, start: &Table, vocabulary: &Vocabulary) {
    let texts = |row: &[Cell]| row.iter().map(|cell| joined(&cell.lines, vocabulary)).collect::<Vec<_>>();
    let is_flat = start.rows[0].iter().all(|cell| cell.shape.rows == 1);
    let lacks_header = is_flat && texts(&start.rows[0]) != texts(&table.rows[0]);
    for row in start.rows.iter().take(usize::from(lacks_header)).chain(&table.rows) {
        writer.start_row();
        for (cell, text) in row.iter().zip(texts(row)) {
            writer.start_cell(cell.shape);
            writer.text(&text);
        }
    }
    writer.flush();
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
fn joined(lines: &[Line], vocabulary: &Vocabulary) -> String {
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

fn indented(lines: &[Line]) -> String {
    let margin = lines.iter().map(|line| line.left).fold(f64::INFINITY, f64::min);
    let indent = |line: &Line| ((line.left - margin) / line.pitch.unwrap_or(line.size)).round().min(80.0) as usize;
    lines.iter().map(|line| " ".repeat(indent(line)) + &line.text + "\n").collect()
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

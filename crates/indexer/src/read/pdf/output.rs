//! Writes the pages of a PDF as content, with a page break after each.

use super::continuation::join_sentences;
use super::hyphens::Vocabulary;
use super::lines::{Cell, Line, Table};
use super::page::PageText;
use super::paragraphs::{self, Kind, joined};
use crate::read::content::Content;
use crate::read::writer::ContentWriter;

pub fn write(pages: &[PageText]) -> Content {
    let vocabulary = Vocabulary::new(pages.iter().flat_map(|page| &page.lines).map(|line| line.text.as_str()));
    let mut blocks = paragraphs::blocks(pages, &vocabulary);
    join_sentences(&mut blocks, &vocabulary);

    let (mut writer, mut page) = (ContentWriter::default(), 0);
    // The header and the page of the table that was written last, if nothing has come since.
    let mut open_table: Option<(&Table, usize)> = None;
    for block in &blocks {
        (page..block.page).for_each(|_| writer.page_break());
        page = block.page;
        let before = open_table.take_if(|_| !block.lines[0].is_note);
        match (block.kind, &block.lines[0].table) {
            (_, Some(table)) if table.is_list => {
                table.rows.iter().for_each(|row| writer.label(texts(row, &vocabulary).join(" ").trim()));
            }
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
    Content { warnings, ..writer.finish() }
}

/// `start` is the part of the table that has its header, which is an earlier one if it goes on from another page.
fn write_table(writer: &mut ContentWriter, table: &Table, start: &Table, vocabulary: &Vocabulary) {
    let texts = |row| texts(row, vocabulary);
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

fn texts(row: &[Cell], vocabulary: &Vocabulary) -> Vec<String> {
    row.iter().map(|cell| joined(&cell.lines, vocabulary)).collect()
}

fn indented(lines: &[Line]) -> String {
    let margin = lines.iter().map(|line| line.left).fold(f64::INFINITY, f64::min);
    let indent = |line: &Line| ((line.left - margin) / line.pitch.unwrap_or(line.size)).round().min(80.0) as usize;
    lines.iter().map(|line| " ".repeat(indent(line)) + &line.text + "\n").collect()
}

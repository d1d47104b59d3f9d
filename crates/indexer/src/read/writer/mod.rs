//! Collects what a reader finds into the light Markdown that passages are cut from.

mod figures;
mod inline;
mod links;
mod scopes;
mod table;

use askbook_protocol::Heading;
use askbook_protocol::markup::{CellShape, Inline, Numbering, tick_mark};
use figures::Figures;
use inline::InlineText;
use links::{Links, unmarked};
pub use scopes::Region;
use scopes::Regions;
use table::{MAX_REPEATED_BYTES, Table};

use super::code::{as_displayed, fenced};
use super::content::{Content, MAX_TITLE_CHARS, truncate_title};

/// An anchor is in the link of each passage of its section.
const MAX_ANCHOR_BYTES: usize = 2000;
const MAX_INDENT: usize = 24;
const NAMELESS_ICON: &str = "a table's cell has only an icon, and was read as empty; give it a title or an aria-label";

/// What the text that is being collected will become.
#[derive(Default)]
enum BlockKind {
    #[default]
    Paragraph,
    /// The first paragraph of a list item, with its indented bullet.
    Item(String),
    /// A heading of this level.
    Heading(u8),
}

/// Builds a document's content. Calls may come in any order, since the markup that they follow may be unbalanced.
#[derive(Default)]
pub struct ContentWriter {
    content: String,
    headings: Vec<Heading>,
    line: InlineText,
    block_kind: BlockKind,
    after_item: bool,
    /// How each open list counts, if it does, and how far the items of a list inside it are indented.
    lists: Vec<(Option<Numbering>, usize)>,
    regions: Regions,
    figures: Figures,
    links: Links,
    table: Table,
    /// The open cell.
    cell: Option<CellShape>,
    /// The level of the heading whose section is being left out.
    excluded_section: Option<u8>,
    has_hidden_text: bool,
    warnings: Vec<String>,
}

impl ContentWriter {
    /// Adds prose, with each run of white space as one space.
    pub fn text(&mut self, text: &str) {
        self.line.push(text);
    }

    /// Opens a code span.
    pub fn start_code(&mut self) {
        self.line.start_code();
    }

    /// Closes the code span, if one is open.
    pub fn end_code(&mut self) {
        self.line.end_code();
    }

    /// Opens a span, such as a superscript.
    pub fn start_span(&mut self, span: &Inline) {
        self.line.start_span(span);
    }

    /// Closes what `start_span` opened.
    pub fn end_span(&mut self, span: &Inline) {
        self.line.end_span(span);
    }

    /// Notes that text which the page hides was left out.
    pub fn note_hidden_text(&mut self) {
        self.has_hidden_text = true;
    }

    /// Notes that a link or a note's mark starts.
    pub fn link(&mut self) {
        self.line.link();
    }

    /// Adds a checkbox.
    pub fn checkbox(&mut self, is_ticked: bool) {
        self.text(&format!(" {} ", tick_mark(is_ticked)));
    }

    /// Leaves out the open paragraph, or the open heading and its section.
    pub fn exclude(&mut self) {
        self.line.take();
        self.has_hidden_text = true;
        if let (BlockKind::Heading(level), None) = (&self.block_kind, self.excluded_section) {
            self.excluded_section = Some(*level);
            self.line.start_span(&Inline::Hidden);
        }
    }

    /// Ends the paragraph. A heading or a cell has only one, so there it parts two words.
    pub fn end_block(&mut self) {
        if self.in_one_line() {
            self.text(" ");
        } else if !is_only_checkbox(self.line.as_str()) {
            self.flush_line();
        }
    }

    /// Adds a paragraph of its own.
    pub fn label(&mut self, text: &str) {
        self.end_block();
        self.text(text);
        self.end_block();
    }

    /// Whether text now goes into a heading.
    pub fn in_heading(&self) -> bool {
        matches!(self.block_kind, BlockKind::Heading(_))
    }

    fn in_one_line(&self) -> bool {
        self.cell.is_some() || self.in_heading()
    }

    /// Opens a heading.
    pub fn start_heading(&mut self, level: u8) {
        self.flush();
        if self.excluded_section.take_if(|excluded| level <= *excluded).is_some() {
            self.line.end_span(&Inline::Hidden);
        }
        self.block_kind = BlockKind::Heading(level);
    }

    /// Closes the heading, if one is open. An empty anchor links to the top of the page.
    pub fn end_heading(&mut self, anchor: &str) {
        let BlockKind::Heading(level) = self.block_kind else { return };
        self.block_kind = BlockKind::Paragraph;
        let line = self.line.take();
        let (title, text) = (line.plain(), line.markdown());
        if text.is_empty() {
            return;
        }
        // Each passage of the section carries its heading, so a long one is cut, and then given whole as prose.
        let short = truncate_title(&title);
        let offset = self.push_block(&format!("{} {}", "#".repeat(level.into()), short.as_ref().unwrap_or(&text)));
        if short.is_some() {
            self.push_block(&text);
            self.warnings
                .push(format!("a heading of over {MAX_TITLE_CHARS} characters was cut, and kept whole as prose"));
        }
        let anchor = if anchor.len() > MAX_ANCHOR_BYTES { "" } else { anchor };
        self.headings.push(Heading { offset, level, title: short.unwrap_or(title), anchor: anchor.into() });
    }

    /// Opens a list, which has bullets if it has no numbering.
    pub fn start_list(&mut self, numbering: Option<Numbering>) {
        self.end_block();
        self.lists.push((numbering, 0));
    }

    /// Opens an item of the innermost list. It may give its own number.
    pub fn start_item(&mut self, value: Option<i64>) {
        if self.line.is_hidden() {
            return;
        }
        if self.in_one_line() {
            return self.text(" ");
        }
        self.flush_line();
        let indent = self.lists.iter().rev().nth(1).map_or(0, |&(_, indent)| indent.min(MAX_INDENT));
        let mut marker = "- ".to_owned();
        if let Some((numbering, inner_indent)) = self.lists.last_mut() {
            marker = numbering.as_mut().map_or(marker, |numbering| numbering.marker(value));
            *inner_indent = indent + marker.find(' ').unwrap_or_default() + 1;
        }
        self.block_kind = BlockKind::Item(" ".repeat(indent) + &marker);
    }

    /// Closes the innermost list.
    pub fn end_list(&mut self) {
        if self.in_one_line() {
            self.text(" ")
        } else {
            self.flush_line()
        }
        self.lists.pop();
        if matches!(self.block_kind, BlockKind::Item(_)) {
            self.block_kind = BlockKind::Paragraph;
        }
        self.after_item &= !self.lists.is_empty();
    }

    /// Opens the head of a table, or another group of its rows.
    pub fn start_row_group(&mut self, is_head: bool) {
        self.table.start_group(is_head);
    }

    /// Opens a row, and a table if none is open.
    pub fn start_row(&mut self) {
        self.end_cell();
        self.table.start_row();
    }

    /// Opens a cell of the current row. It may be a header, or cover others.
    pub fn start_cell(&mut self, shape: CellShape) {
        self.end_cell();
        self.cell = Some(shape);
    }

    fn end_cell(&mut self) {
        self.end_heading("");
        match self.cell.take() {
            Some(shape) => {
                if !self.line.complete_cell() {
                    self.warnings.push(NAMELESS_ICON.into());
                }
                self.table.add_cell(self.line.take().markdown(), shape);
            }
            None => self.flush_line(),
        }
    }

    /// Writes whatever is open: a paragraph, a heading or a table.
    pub fn flush(&mut self) {
        self.end_cell();
        let had_room = self.table.repeated_bytes <= MAX_REPEATED_BYTES;
        let table = self.table.take();
        if !table.is_empty() {
            self.push_block(&table);
        }
        if had_room && self.table.repeated_bytes > MAX_REPEATED_BYTES {
            let megabytes = MAX_REPEATED_BYTES / 1_000_000;
            self.warnings.push(format!("merged cells repeat over {megabytes} MB of text, so the rest are given once"));
        }
    }

    /// Adds a fenced block, whose `title` may be empty. It ends a table that it is in, since a cell cannot hold lines.
    pub fn code_block(&mut self, language: &str, title: &str, code: &str) {
        let (language, code) = as_displayed(language, code);
        if !code.is_empty() && !self.line.is_hidden() {
            self.flush();
            let start = self.push_block(&fenced(language, title, &code));
            if language == "mermaid" {
                self.regions.add_diagram(start..self.content.len());
            }
        } else if !title.is_empty() {
            self.label(title);
        }
    }

    /// Adds a formula, as TeX.
    pub fn math(&mut self, tex: &str, display: bool) {
        let lines: Vec<&str> = tex.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        if lines.is_empty() || self.line.is_hidden() {
            return;
        }
        if display && !self.in_one_line() {
            self.flush();
            self.push_block(&format!("$$\n{}\n$$", lines.join("\n")));
        } else {
            self.text(&format!("${}$", lines.join(" ")));
        }
    }

    /// Starts the next page.
    pub fn page_break(&mut self) {
        self.flush();
        self.push_block("\x0c");
    }

    /// The bytes written so far.
    pub fn size(&self) -> usize {
        self.content.len() + self.line.as_str().len()
    }

    /// The limits that were passed since the last call. The reader knows where.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// What has been written. Whatever is still open ends with it.
    pub fn finish(mut self) -> Content {
        self.flush();
        let mut content = Content { text: self.content, headings: self.headings, ..Content::default() };
        content.has_hidden_text = self.has_hidden_text;
        content.annotations.figures = self.figures.finish(&content.text);
        content.annotations.links = self.links.placed;
        self.regions.finish(&mut content);
        content
    }

    fn flush_line(&mut self) {
        let line = self.line.take().markdown();
        if line.is_empty() || is_only_checkbox(&unmarked(&line)) {
            return;
        }
        let BlockKind::Item(bullet) = std::mem::take(&mut self.block_kind) else {
            self.push_block(&line);
            return;
        };
        if self.after_item {
            self.links.append(&mut self.content, &format!("\n{bullet}{line}"));
        } else {
            self.push_block(&(bullet + &line));
        }
        self.after_item = true;
    }

    /// Returns where the block starts.
    fn push_block(&mut self, block: &str) -> usize {
        if !self.content.is_empty() {
            self.content.push_str("\n\n");
        }
        self.after_item = false;
        self.block_kind = BlockKind::Paragraph;
        let start = self.content.len();
        self.links.append(&mut self.content, block);
        start
    }
}

/// A checkbox waits for its text, which themes put in the next element.
fn is_only_checkbox(line: &str) -> bool {
    [true, false].map(tick_mark).contains(&line.trim_end())
}

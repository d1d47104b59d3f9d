//! Collects what a reader finds into the light Markdown that passages are cut from.

use askbook_core::Heading;

/// What the text that is being collected will become.
#[derive(Default)]
enum Role {
    #[default]
    Paragraph,
    /// The first paragraph of a list item, with its indented bullet.
    Item(String),
    Heading {
        level: u8,
        /// The heading without the backticks of its code.
        title: String,
    },
}

/// Builds a document's content. Calls may come in any order, since the markup that they follow may be unbalanced.
#[derive(Default)]
pub struct Writer {
    content: String,
    headings: Vec<Heading>,
    line: String,
    role: Role,
    after_item: bool,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    rows: Vec<Vec<String>>,
    in_cell: bool,
    /// Where the open code span starts in `line`.
    code_start: Option<usize>,
}

impl Writer {
    /// Adds prose, with each run of white space as one space.
    pub fn text(&mut self, text: &str) {
        push_collapsed(&mut self.line, text);
        if let Role::Heading { title, .. } = &mut self.role {
            push_collapsed(title, text);
        }
    }

    /// Opens a code span.
    pub fn start_code(&mut self) {
        self.code_start.get_or_insert(self.line.len());
    }

    /// Closes the code span, if one is open.
    pub fn end_code(&mut self) {
        let Some(start) = self.code_start.take() else { return };
        let span = self.line.split_off(start);
        let code = span.trim();
        if code.is_empty() {
            return self.line.push_str(&span);
        }
        let ticks = "`".repeat(longest_backtick_run(code) + 1);
        let pad = if ticks.len() > 1 { " " } else { "" };
        let space = |present: bool| if present { " " } else { "" };
        let (before, after) = (space(span.starts_with(' ')), space(span.ends_with(' ')));
        self.line.extend([before, &ticks, pad, code, pad, &ticks, after]);
    }

    /// Ends the paragraph. A heading or a cell has only one, so there it parts two words.
    pub fn end_block(&mut self) {
        if self.in_cell || self.in_heading() {
            self.text(" ");
        } else {
            self.flush_line();
        }
    }

    /// Adds a paragraph of its own, such as the label of a tab.
    pub fn label(&mut self, text: &str) {
        self.end_block();
        self.text(text);
        self.end_block();
    }

    /// Whether text now goes into a heading.
    pub fn in_heading(&self) -> bool {
        matches!(self.role, Role::Heading { .. })
    }

    /// Opens a heading.
    pub fn start_heading(&mut self, level: u8) {
        self.flush();
        self.role = Role::Heading { level, title: String::new() };
    }

    /// Closes the heading, if one is open. An empty anchor links to the top of the page.
    pub fn end_heading(&mut self, anchor: &str) {
        if !self.in_heading() {
            return;
        }
        let line = self.take_line();
        if let Role::Heading { level, title } = std::mem::take(&mut self.role)
            && !line.is_empty()
        {
            let offset = self.push_block(&format!("{} {line}", "#".repeat(level.into())));
            self.headings.push(Heading { offset, level, title: title.trim().into(), anchor: anchor.into() });
        }
    }

    /// Opens a list that counts from `first`, or has bullets.
    pub fn start_list(&mut self, first: Option<u64>) {
        self.end_block();
        self.lists.push(first);
    }

    /// Opens an item of the innermost list.
    pub fn start_item(&mut self) {
        self.end_block();
        if self.in_cell || self.in_heading() {
            return;
        }
        let indent = "  ".repeat(self.lists.len().saturating_sub(1).min(8));
        self.role = Role::Item(match self.lists.last_mut() {
            Some(Some(next)) => format!("{indent}{}. ", std::mem::replace(next, next.saturating_add(1))),
            _ => format!("{indent}- "),
        });
    }

    /// Closes the innermost list.
    pub fn end_list(&mut self) {
        self.end_block();
        self.lists.pop();
        if matches!(self.role, Role::Item(_)) {
            self.role = Role::Paragraph;
        }
        self.after_item &= !self.lists.is_empty();
    }

    /// Opens a row, and a table if none is open.
    pub fn start_row(&mut self) {
        self.end_cell();
        self.rows.push(Vec::new());
    }

    /// Opens a cell of the current row.
    pub fn start_cell(&mut self) {
        self.end_cell();
        self.in_cell = true;
    }

    fn end_cell(&mut self) {
        self.end_heading("");
        if !std::mem::take(&mut self.in_cell) {
            return self.flush_line();
        }
        let cell = self.take_line();
        match self.rows.last_mut() {
            Some(row) => row.push(cell),
            None => self.rows.push(vec![cell]),
        }
    }

    /// Writes whatever is open: a paragraph, a heading or a table.
    pub fn flush(&mut self) {
        self.end_cell();
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        match rows.as_slice() {
            [] => {}
            // One row is layout, not data.
            [row] => _ = self.push_block(row.join(" ").trim()),
            [head, ..] => {
                let format = |row: &Vec<String>| {
                    row.iter().fold("|".to_owned(), |line, cell| line + " " + &cell.replace('|', "\\|") + " |")
                };
                let mut lines: Vec<String> = rows.iter().map(format).collect();
                lines.insert(1, format!("|{}", " --- |".repeat(head.len())));
                self.push_block(&lines.join("\n"));
            }
        }
    }

    /// Adds a fenced block. It ends a table that it is in, since a cell cannot hold lines.
    pub fn code_block(&mut self, language: &str, code: &str) {
        let lines: Vec<&str> = code.lines().map(str::trim_end).collect();
        let code = lines.join("\n");
        let code = code.trim_matches('\n');
        if !code.is_empty() {
            self.flush();
            let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
            self.push_block(&format!("{fence}{language}\n{code}\n{fence}"));
        }
    }

    /// Adds a formula, as TeX.
    pub fn math(&mut self, tex: &str, display: bool) {
        let lines: Vec<&str> = tex.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        if lines.is_empty() {
            return;
        }
        if display && !self.in_cell && !self.in_heading() {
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
        self.content.len() + self.line.len()
    }

    /// The content and its headings.
    pub fn finish(mut self) -> (String, Vec<Heading>) {
        self.flush();
        (self.content, self.headings)
    }

    fn take_line(&mut self) -> String {
        self.end_code();
        std::mem::take(&mut self.line).trim().to_owned()
    }

    fn flush_line(&mut self) {
        let line = self.take_line();
        if line.is_empty() {
            return;
        }
        let Role::Item(bullet) = std::mem::take(&mut self.role) else {
            self.push_block(&line);
            return;
        };
        if self.after_item {
            self.content.extend(["\n", &bullet, &line]);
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
        self.role = Role::Paragraph;
        self.content.push_str(block);
        self.content.len() - block.len()
    }
}

fn push_collapsed(line: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            // A soft hyphen would split a word for the analyzer and shows nothing.
            '\u{ad}' => {}
            _ if !character.is_whitespace() => line.push(character),
            _ if line.is_empty() || line.ends_with(' ') => {}
            _ => line.push(' '),
        }
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

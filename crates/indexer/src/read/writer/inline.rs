//! Builds the text of one paragraph, heading or cell, so that what its type said is still said in plain text.

use askbook_protocol::markup::{Inline, is_tick_or_cross, spelled, with_fractions};

use super::links::{LineLinks, MARKS, unmarked};
use crate::read::code::longest_backtick_run;

/// Stand for the backticks and the padding around code until the line is done, since a title goes without them.
const BACKTICK: char = '\u{fdd2}';
const PAD: char = '\u{fdd3}';
/// Closing a span costs its length, so deeper ones are plain text.
const MAX_OPEN_SPANS: usize = 32;

/// The text that is being collected. Spans may be opened and closed in any order.
#[derive(Default)]
pub struct InlineText {
    text: String,
    /// Where the open code span starts.
    code_start: Option<usize>,
    /// The open spans that rewrite their content, each with its start.
    spans: Vec<(Inline, usize)>,
    /// How many open spans leave their content out. They last from line to line.
    hidden_depth: usize,
    /// Where each open decorative span starts in `decoration`.
    decorative_starts: Vec<usize>,
    /// The line's decorative text.
    decoration: String,
    /// The line has an icon that nothing names.
    has_nameless_icon: bool,
    /// Something stood here, so the words on either side are two.
    needs_space: bool,
    links: LineLinks,
    /// A link has ended inside the open code span. It takes in the whole span, since code can hold no link.
    link_ends_with_code: bool,
}

/// A finished line.
pub struct FinishedText(String);

impl FinishedText {
    /// With the marks of its links.
    pub fn markdown(&self) -> String {
        self.0.replace(BACKTICK, "`").replace(PAD, " ")
    }

    pub fn plain(&self) -> String {
        askbook_protocol::one_line(&unmarked(&self.0).replace([BACKTICK, PAD], ""))
    }
}

impl InlineText {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden_depth > 0 || !self.decorative_starts.is_empty()
    }

    /// Ends a table's cell. One without words says what its decoration does. False if it has only a nameless icon.
    pub fn complete_cell(&mut self) -> bool {
        if !self.text.contains(char::is_alphanumeric) {
            let decoration = std::mem::take(&mut self.decoration);
            self.label(&decoration);
        }
        !(self.has_nameless_icon && self.text.trim().is_empty())
    }

    /// Adds prose, with each run of white space as one space.
    pub fn push(&mut self, text: &str) {
        if self.is_hidden() {
            self.decoration += if self.hidden_depth == 0 { text } else { "" };
            return;
        }
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '✓' | '✗');
        // A soft hyphen would split a word for the analyzer and shows nothing.
        for character in text.chars().filter(|c| !matches!(*c, '\u{ad}' | BACKTICK | PAD) && !MARKS.contains(c)) {
            if std::mem::take(&mut self.needs_space)
                && is_word(character)
                && self.text.ends_with(|c: char| is_word(c) || c == BACKTICK || ".,;:!?)".contains(c))
            {
                self.text.push(' ');
            }
            if !character.is_whitespace() {
                self.text.push(character);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    pub fn start_code(&mut self) {
        self.code_start.get_or_insert(self.text.len());
    }

    pub fn end_code(&mut self) {
        let Some(start) = self.code_start.take() else { return };
        self.spans.retain(|&(_, inner)| inner <= start);
        self.rewrite(start, |_, code| {
            let ticks = BACKTICK.to_string().repeat(longest_backtick_run(code) + 1);
            let pad = if code.contains('`') { PAD.to_string() } else { String::new() };
            format!("{ticks}{pad}{code}{pad}{ticks}")
        });
        if std::mem::take(&mut self.link_ends_with_code) {
            self.end_link();
        }
    }

    pub fn start_link(&mut self, number: usize) {
        self.links.open(self.code_start.unwrap_or(self.text.len()), number);
    }

    pub fn end_link(&mut self) {
        match self.code_start {
            Some(_) => self.link_ends_with_code = true,
            None => self.links.close(&self.text),
        }
    }

    pub fn start_span(&mut self, span: &Inline) {
        match span {
            Inline::Picture(label) => {
                self.label(label);
                self.hidden_depth += 1;
            }
            Inline::Struck | Inline::Hidden => self.hidden_depth += 1,
            Inline::Decorative => self.decorative_starts.push(self.decoration.len()),
            _ if self.spans.len() < MAX_OPEN_SPANS => self.spans.push((span.clone(), self.text.len())),
            _ => {}
        }
    }

    pub fn end_span(&mut self, span: &Inline) {
        if matches!(span, Inline::Picture(_) | Inline::Struck | Inline::Hidden) {
            self.hidden_depth = self.hidden_depth.saturating_sub(1);
            self.needs_space |= *span != Inline::Hidden;
            return;
        }
        if *span == Inline::Decorative {
            let start = self.decorative_starts.pop().unwrap_or_default().min(self.decoration.len());
            if self.decoration.get(start..).is_some_and(is_tick_or_cross) {
                let sign = self.decoration.split_off(start);
                self.label(&sign);
            }
            return;
        }
        let Some(&(_, start)) = self.spans.last() else { return };
        if self.code_start.is_some_and(|code| code > start) {
            self.end_code();
        }
        match self.spans.pop() {
            Some((Inline::Labelled(label), _)) if !self.text[start..].contains(char::is_alphanumeric) => {
                if !label.is_empty() {
                    self.links.forget_after(start);
                    self.text.truncate(start);
                }
                self.has_nameless_icon |= label.is_empty() && self.hidden_depth == 0;
                self.label(&label);
            }
            Some((Inline::Labelled(_), _)) | None => {}
            Some((span, _)) => {
                self.links.forget_after(start);
                if self.text[start..].starts_with(' ') && self.text.len() > start + 1 {
                    self.text.remove(start);
                }
                self.rewrite(start, |before, content| spelled(&span, before, content));
            }
        }
    }

    /// Notes a link, which makes a note's mark of a superscript that holds it.
    pub fn link(&mut self) {
        for (span, _) in self.spans.iter_mut().filter(|(span, _)| *span == Inline::Superscript) {
            *span = Inline::NoteMark;
        }
    }

    pub fn take(&mut self) -> FinishedText {
        self.end_code();
        self.spans.clear();
        self.decoration.clear();
        self.has_nameless_icon = false;
        FinishedText(with_fractions(self.links.mark(&std::mem::take(&mut self.text)).trim()))
    }

    fn label(&mut self, label: &str) {
        self.needs_space = true;
        self.push(label.trim());
        self.needs_space = true;
    }

    /// Replaces what follows `start`, inside the spaces at its ends. `with` also gets the text before it.
    fn rewrite(&mut self, start: usize, with: impl FnOnce(&str, &str) -> String) {
        let content = self.text[start..].trim();
        if !content.is_empty() {
            let from = self.text.len() - self.text[start..].trim_start().len();
            let (range, rewritten) = (from..from + content.len(), with(&self.text[..start], content));
            self.text.replace_range(range, &rewritten);
            if self.text.ends_with("  ") && self.text.len() > start {
                self.text.pop();
            }
        }
    }
}

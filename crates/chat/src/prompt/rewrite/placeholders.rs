//! Takes code and display formulas out of a text that a model is to rewrite, and puts them back in its reply.
//!
//! The model then cannot change them, and spends no tokens on them.

use std::ops::Range;

use askbook_core::scan_blocks;
use askbook_protocol::BlockKind;

/// No placeholder, fence or tag is this long, so no more of a line is held back.
const MAX_HELD_BYTES: usize = 400;
/// What models put around a placeholder.
const DECORATION: [char; 6] = [' ', '\t', '\r', '`', '*', '$'];
/// What a prompt writes for the first character of a tag that the text must not hold.
const ESCAPES: [(&str, &str); 2] = [("&lt;", "<"), ("&#91;", "[")];

/// Markdown with a line such as `@@1@@` in place of each of its blocks of code and formulas.
#[derive(Clone, Debug)]
pub(super) struct Masked {
    pub text: String,
    /// With the indentation of their first lines.
    pub blocks: Vec<String>,
    /// What stands on each side of a number. The rest of `text` has no run of `@` that is as long.
    mark: String,
}

impl Masked {
    pub fn of(markdown: &str) -> Self {
        let longest_run = markdown.split(|c| c != '@').map(str::len).max().unwrap_or(0);
        let mut masked = Self { text: String::new(), blocks: Vec::new(), mark: "@".repeat(longest_run.max(1) + 1) };
        let mut end = 0;
        for (bytes, kind) in scan_blocks(markdown) {
            if matches!(kind, BlockKind::Code | BlockKind::Formula) {
                masked.blocks.push(markdown[bytes.clone()].into());
                masked.text += &markdown[end..bytes.start];
                masked.text += &masked.placeholder(masked.blocks.len());
                end = bytes.end;
            }
        }
        masked.text += &markdown[end..];
        masked
    }

    pub fn placeholder(&self, number: usize) -> String {
        format!("{0}{number}{0}", self.mark)
    }

    /// The text with no placeholders.
    pub fn prose(&self) -> String {
        let lines: Vec<_> = self.text.lines().filter(|line| !line.starts_with(&self.mark)).collect();
        lines.join("\n").trim().into()
    }

    /// The first placeholder in `line`, and its number unless the model has translated the digits.
    fn find(&self, line: &str) -> Option<(Range<usize>, Option<usize>)> {
        line.match_indices(&self.mark).find_map(|(start, mark)| {
            let inside = &line[start + mark.len()..];
            let after = inside.trim_start_matches(|c: char| c.is_numeric() || c == ' ');
            let number = inside[..inside.len() - after.len()].trim();
            let end = line.len() - after.strip_prefix(mark)?.len();
            (!number.is_empty()).then(|| (start..end, number.parse().ok()))
        })
    }
}

/// Where a reply stands among fences of the model's own.
#[derive(Clone, Debug, PartialEq)]
enum Fence {
    Outside,
    /// This line opened one, and what it is for is not known yet.
    Opened(String),
    /// In the model's own code, which this fence will close.
    Code(String),
    /// It only wraps a placeholder, or the whole reply.
    Wrapper,
}

/// Turns a reply, in pieces of any size, into Markdown that has each block of the original once, and in order.
///
/// A block whose placeholder is missing comes before the next one, or at the end. A repeated or invented one is dropped.
#[derive(Clone, Debug)]
pub struct Restorer {
    masked: Masked,
    /// How many blocks have been put back.
    restored: usize,
    /// The end of the current line, which cannot be shown yet.
    held: String,
    is_mid_line: bool,
    has_words: bool,
    /// The line breaks that are due before any further text.
    breaks: usize,
    fence: Fence,
    /// Those of `ESCAPES` that the original does not have itself.
    escapes: Vec<(&'static str, &'static str)>,
    text: String,
}

impl Restorer {
    pub(super) fn new(masked: Masked) -> Self {
        let escapes = ESCAPES.into_iter().filter(|(escape, _)| !masked.text.contains(escape)).collect();
        let (held, text) = Default::default();
        Self {
            masked,
            restored: 0,
            held,
            is_mid_line: false,
            has_words: false,
            breaks: 0,
            fence: Fence::Outside,
            escapes,
            text,
        }
    }

    /// All that can be shown so far. It only grows.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the model has written any words of its own.
    pub fn has_words(&self) -> bool {
        self.has_words
    }

    /// Takes the next piece of the reply.
    pub fn push(&mut self, piece: &str) {
        for part in piece.split_inclusive('\n') {
            self.held += part.trim_end_matches('\n');
            if part.ends_with('\n') {
                self.end_line();
            }
        }
        // The last word may become a placeholder or an escape, and a line without words may be only their decoration.
        let settled = self.held.split(&self.masked.mark).next().unwrap_or_default();
        let settled = settled.trim_end_matches(|c: char| c.is_ascii_graphic()).trim_end_matches(DECORATION);
        let is_words = settled.contains(char::is_alphabetic) && !is_markup(&self.held);
        if self.is_mid_line || is_words {
            let settled: String = self.held.drain(..settled.len()).collect();
            self.write(&settled);
        }
        if self.held.len() > MAX_HELD_BYTES && !self.held.contains('@') {
            let held = std::mem::take(&mut self.held);
            self.write(&held);
        }
    }

    /// Releases what was held back. Only a reply that `is_complete` is given the blocks that it left out.
    pub fn finish(&mut self, is_complete: bool) {
        if !is_complete {
            self.held.truncate(self.held.find('@').unwrap_or(self.held.len()));
        }
        self.end_line();
        if is_complete {
            self.restore(self.masked.blocks.len());
        }
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.held);
        if !self.is_mid_line && is_markup(&line) && self.masked.find(&line).is_none() {
            return self.take_markup(&line);
        }
        let mut rest = line.trim_end_matches('\r');
        while let Some((bytes, number)) = self.masked.find(rest) {
            let (before, after) = (&rest[..bytes.start], &rest[bytes.end..]);
            // Marks that touch it are its own. Others close or open something in the sentence.
            let before = before.trim_end_matches(&DECORATION[3..]).trim_end();
            if self.is_mid_line || before.contains(char::is_alphabetic) {
                self.write(before);
            }
            self.restore(number.unwrap_or(self.restored + 1));
            rest = after.trim_start_matches(&DECORATION[3..]).trim_start();
            if !rest.contains(char::is_alphanumeric) {
                rest = "";
            }
        }
        if self.is_mid_line || !rest.trim().is_empty() {
            self.write(rest);
        }
        self.is_mid_line = false;
        self.breaks = if matches!(self.fence, Fence::Code(_)) { self.breaks + 1 } else { (self.breaks + 1).min(2) };
    }

    /// A fence, or one of the prompt's own tags.
    fn take_markup(&mut self, line: &str) {
        let info = line.trim().trim_start_matches(['`', '~']);
        match self.fence {
            _ if info.starts_with('<') => {}
            Fence::Code(_) if info.is_empty() => self.close_fence(),
            Fence::Code(_) => {
                self.write(line);
                (self.is_mid_line, self.breaks) = (false, 1);
            }
            Fence::Opened(_) | Fence::Wrapper if info.is_empty() => self.fence = Fence::Outside,
            _ if self.text.is_empty() && matches!(info, "" | "markdown" | "md") => self.fence = Fence::Wrapper,
            _ => self.fence = Fence::Opened(line.trim_end().into()),
        }
    }

    fn close_fence(&mut self) {
        if let Fence::Code(closing) = std::mem::replace(&mut self.fence, Fence::Outside) {
            self.breaks = 1;
            self.append(&closing);
            (self.is_mid_line, self.breaks) = (false, 1);
        }
    }

    /// Puts back the blocks up to `number`.
    fn restore(&mut self, number: usize) {
        if self.fence != Fence::Outside {
            self.close_fence();
            self.fence = Fence::Wrapper;
        }
        while self.restored < number && number <= self.masked.blocks.len() {
            self.breaks = 2;
            self.append(&self.masked.blocks[self.restored].clone());
            (self.restored, self.is_mid_line, self.breaks) = (self.restored + 1, false, 2);
        }
    }

    /// Adds the model's own words.
    fn write(&mut self, words: &str) {
        if words.is_empty() {
            return;
        }
        if let Fence::Opened(opening) = self.fence.clone() {
            self.append(&opening);
            let closing = opening.trim_end_matches(|c| !matches!(c, '`' | '~'));
            (self.fence, self.breaks) = (Fence::Code(closing.into()), 1);
        }
        let words = self.escapes.iter().fold(words.to_owned(), |words, (escape, plain)| words.replace(escape, plain));
        self.append(&words);
        self.is_mid_line = true;
        self.has_words |= words.contains(char::is_alphabetic);
    }

    fn append(&mut self, text: &str) {
        let breaks = std::mem::take(&mut self.breaks);
        if !self.text.is_empty() {
            self.text += &"\n".repeat(breaks);
        }
        self.text += text;
    }
}

/// Whether a line starts as a fence or as one of the prompt's own tags does.
fn is_markup(line: &str) -> bool {
    let line = line.trim();
    let is_fence = line.strip_prefix("```").is_some_and(|rest| !rest.trim_start_matches('`').contains('`'));
    is_fence || ["~~~", "<source", "</source>"].iter().any(|it| line.starts_with(it))
}

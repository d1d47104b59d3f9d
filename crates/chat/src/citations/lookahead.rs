//! Looking ahead in text that may not all have arrived.
//!
//! Every question is either answered for good or put off, so the outcome never depends on how the text was split.

use askbook_protocol::markup::is_formula;

use crate::text::{run_length, starts_like};

/// The answer depends on text that has not arrived.
pub(super) struct NeedMore;

pub(super) type Peek<T> = Result<T, NeedMore>;

/// Longer code spans and formulas are not recognised. This bounds how much text is held back.
const MAX_SPAN_BYTES: usize = 600;

/// The text from some point on.
#[derive(Clone, Copy)]
pub(super) struct Lookahead<'a> {
    pub text: &'a str,
    /// Whether nothing more will come.
    pub complete: bool,
}

/// What stands before a marker.
pub(super) struct Lookbehind<'a> {
    /// The line so far.
    pub line: &'a str,
    /// Whether it ends with another marker.
    pub marker: bool,
    /// Whether this text has put a space before a citation, as it then presumably always does.
    pub spaced: bool,
}

impl Lookahead<'_> {
    pub fn skip(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], ..self }
    }

    fn at_end<T>(self, value: T) -> Peek<T> {
        if self.complete { Ok(value) } else { Err(NeedMore) }
    }

    pub fn first(self) -> Peek<Option<char>> {
        self.text.chars().next().map_or_else(|| self.at_end(None), |first| Ok(Some(first)))
    }

    /// Blind to ASCII case.
    pub fn starts_with(self, prefix: &str) -> Peek<bool> {
        if self.text.len() < prefix.len() && starts_like(prefix, self.text) {
            return self.at_end(false);
        }
        Ok(starts_like(self.text, prefix))
    }

    /// How many times `mark` repeats here.
    pub fn run(self, mark: char) -> Peek<usize> {
        let length = run_length(self.text, mark);
        if length == self.text.len() { self.at_end(length) } else { Ok(length) }
    }

    /// How many bytes here are of characters that `fits` takes, up to about `limit`.
    pub fn run_of(self, fits: impl Fn(char) -> bool, limit: usize) -> Peek<usize> {
        let end = self.text.char_indices().find(|&(at, character)| at >= limit || !fits(character));
        end.map_or_else(|| self.at_end(self.text.len()), |(at, _)| Ok(at))
    }

    /// Where `needle` next starts, if that is on this line and within `limit` bytes.
    pub fn find(self, needle: &str, limit: usize) -> Peek<Option<usize>> {
        for (at, character) in self.text.char_indices() {
            if self.skip(at).starts_with(needle)? {
                return Ok(Some(at));
            }
            if character == '\n' || at >= limit {
                return Ok(None);
            }
        }
        self.at_end(None)
    }

    /// The length of the code span that starts here.
    pub fn code_span(self) -> Peek<Option<usize>> {
        let opening = self.run('`')?;
        let mut end = opening;
        while end < MAX_SPAN_BYTES {
            let Some(gap) = self.skip(end).find("`", MAX_SPAN_BYTES - end)? else { break };
            let closing = self.skip(end + gap).run('`')?;
            end += gap + closing;
            if closing == opening {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    /// The length of the `$formula$` that starts here. Prices are not formulas.
    pub fn inline_maths(self) -> Peek<Option<usize>> {
        let inside = self.skip(1);
        if inside.first()?.is_none_or(|first| first.is_whitespace() || first == '$') {
            return Ok(None);
        }
        let Some(length) = inside.find("$", MAX_SPAN_BYTES / 4)? else { return Ok(None) };
        Ok(is_formula(&inside.text[..length], inside.skip(length + 1).first()?).then_some(length + 2))
    }
}

/// The length of the code span at the start of `text`.
pub(crate) fn code_span(text: &str) -> Option<usize> {
    Lookahead { text, complete: true }.code_span().ok()?
}

/// The length of the `$formula$` at the start of `text`.
pub(crate) fn inline_maths(text: &str) -> Option<usize> {
    Lookahead { text, complete: true }.inline_maths().ok()?
}

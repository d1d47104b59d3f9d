//! Runs of letters and digits with their offsets, for the rules that look at a word's neighbours.

use super::script::gram_length;

/// A word or a number, such as `GB`, `v2.4.1` or `16`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// The byte at which it starts.
    pub start: usize,
    /// What parts it from the token before.
    pub gap: &'a str,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Scripts without spaces count as gaps, and a dot between digits does not.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let (mut tokens, mut open) = (Vec::<Token>::new(), None);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let is_point = c == '.' && is_digit(text.as_bytes()[..at].last()) && is_digit(text.as_bytes().get(at + 1));
        if is_point || (c.is_alphanumeric() && gram_length(c).is_none()) {
            open.get_or_insert(at);
        } else if let Some(start) = open.take() {
            tokens.push(Token {
                text: &text[start..at],
                start,
                gap: &text[tokens.last().map_or(0, Token::end)..start],
            });
        }
    }
    tokens
}

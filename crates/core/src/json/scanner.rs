//! The grammar of JSON, one piece at a time. Nothing here is generic, so the browser downloads it once.

use std::borrow::Cow;

/// As in serde_json. Reading recurses, so deeper text could overflow the stack.
const MAX_DEPTH: u8 = 127;

/// Why the text is not what was asked for.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub Box<str>);

pub fn not_json() -> Error {
    Error("it is not JSON".into())
}

pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: u8,
    /// Whether an array or object has just begun, so that no comma is due.
    is_first: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, is_first: false }
    }

    /// The first byte of what comes next, past any white space.
    pub fn peek(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.byte() {
            self.at += 1;
        }
        self.byte()
    }

    /// Steps over `word` if it comes next.
    pub fn take(&mut self, word: &str) -> bool {
        self.peek();
        let is_next = self.text.as_bytes()[self.at..].starts_with(word.as_bytes());
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    /// Steps over the bracket or brace that [`Self::peek`] has found.
    pub fn enter(&mut self) -> Result<(), Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error("it is nested too deeply".into()));
        }
        (self.at, self.depth, self.is_first) = (self.at + 1, self.depth + 1, true);
        Ok(())
    }

    /// Whether another item comes before `closer`.
    pub fn has_item(&mut self, closer: u8) -> Result<bool, Error> {
        let is_first = std::mem::take(&mut self.is_first);
        if self.peek() == Some(closer) {
            return Ok(false);
        }
        if !is_first {
            self.expect(b',')?;
        }
        Ok(true)
    }

    pub fn leave(&mut self, closer: u8) -> Result<(), Error> {
        self.depth -= 1;
        self.expect(closer)
    }

    /// The next key of an object, if it has another.
    pub fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        if !self.has_item(b'}')? {
            return Ok(None);
        }
        let key = self.string()?;
        self.expect(b':')?;
        Ok(Some(key))
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>, Error> {
        self.expect(b'"')?;
        let mut unescaped = String::new();
        loop {
            let (start, bytes) = (self.at, self.text.as_bytes());
            let mut end = start;
            while end < bytes.len() && !matches!(bytes[end], b'"' | b'\\' | ..b' ') {
                end += 1;
            }
            let plain = &self.text[start..end];
            self.at = end + 1;
            match bytes.get(end) {
                Some(b'"') if unescaped.is_empty() => return Ok(plain.into()),
                Some(b'"') => return Ok((unescaped + plain).into()),
                Some(b'\\') => {
                    unescaped.push_str(plain);
                    unescaped.push(self.escape().ok_or_else(not_json)?);
                }
                _ => return Err(not_json()),
            }
        }
    }

    pub fn number(&mut self) -> Result<f64, Error> {
        self.peek();
        let start = self.at;
        self.skip(b"-");
        let mut is_valid = self.skip(b"0") || self.digits();
        if self.skip(b".") {
            is_valid &= self.digits();
        }
        if self.skip(b"eE") {
            self.skip(b"+-");
            is_valid &= self.digits();
        }
        let literal = self.text.get(start..self.at).filter(|_| is_valid).ok_or_else(not_json)?;
        // Most numbers are small and whole, and need no call to JavaScript.
        let number = literal.parse::<i32>().map_or_else(|_| parse_float(literal), f64::from);
        Some(number).filter(|n| n.is_finite()).ok_or_else(not_json)
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn expect(&mut self, byte: u8) -> Result<(), Error> {
        if self.peek() != Some(byte) {
            return Err(not_json());
        }
        self.at += 1;
        Ok(())
    }

    /// Steps over one byte, if it is among `choices`.
    fn skip(&mut self, choices: &[u8]) -> bool {
        let is_next = choices.iter().any(|&choice| self.byte() == Some(choice));
        self.at += usize::from(is_next);
        is_next
    }

    fn digits(&mut self) -> bool {
        let start = self.at;
        while let Some(b'0'..=b'9') = self.byte() {
            self.at += 1;
        }
        self.at > start
    }

    /// What follows a backslash. Half of a surrogate pair, which JavaScript may write, becomes U+FFFD.
    fn escape(&mut self) -> Option<char> {
        let Some(unit) = self.unit_at(self.at - 1) else {
            let place = b"\"\\/bfnrt".iter().position(|&letter| self.byte() == Some(letter))?;
            self.at += 1;
            return Some(b"\"\\/\x08\x0c\n\r\t"[place].into());
        };
        let decoded = char::decode_utf16([unit, self.unit_at(self.at + 5).unwrap_or(0)]).next()?;
        let decoded = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * decoded.len_utf16() - 1;
        Some(decoded)
    }

    /// The value of a `\u` escape that starts at this byte.
    fn unit_at(&self, at: usize) -> Option<u16> {
        let hex = self.text.get(at..at + 6)?.strip_prefix("\\u")?;
        hex.chars().try_fold(0, |unit, digit| Some(unit * 16 + digit.to_digit(16)? as u16))
    }
}

// Rust's own parser brings a large table.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Number)]
    fn parse_float(literal: &str) -> f64;
}

#[cfg(not(target_arch = "wasm32"))]
fn parse_float(literal: &str) -> f64 {
    literal.parse().unwrap_or(f64::NAN)
}

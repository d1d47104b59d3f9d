//! What the reader has written and the history does not hold yet.

use serde::{Deserialize, Serialize};

use crate::quote::Quote;

/// The contents of the composer, now or when they were sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unsent {
    pub text: String,
    pub quotes: Vec<Quote>,
}

impl Unsent {
    /// One without quotes.
    pub fn of(text: String) -> Self {
        Self { text, quotes: Vec::new() }
    }

    /// Adds `later` on a line of its own, and repeats nothing.
    pub fn and(mut self, later: &Self) -> Self {
        if self.text.is_empty() {
            self.text.clone_from(&later.text);
        } else if !later.text.is_empty() && without_lines(&self.text, &later.text).is_none() {
            self.text = format!("{}\n{}", self.text, later.text);
        }
        let known = self.quotes.clone();
        self.quotes.extend(later.quotes.iter().filter(|quote| !has(&known, quote)).cloned());
        self
    }

    /// Takes `part` out again. Text that has been edited since stays.
    pub fn without(mut self, part: &Self) -> Self {
        self.text = without_lines(&self.text, &part.text).unwrap_or(self.text);
        self.quotes.retain(|quote| !has(&part.quotes, quote));
        self
    }
}

fn has(quotes: &[Quote], quote: &Quote) -> bool {
    quotes.iter().any(|other| other.text == quote.text)
}

/// The rest of `text`, if `lines` are whole lines of it.
fn without_lines(text: &str, lines: &str) -> Option<String> {
    let padded = format!("\n{text}\n");
    let (before, after) = padded.split_once(&format!("\n{lines}\n")).filter(|_| !lines.is_empty())?;
    Some(format!("{before}\n{after}").trim_matches('\n').into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unsent(text: &str, quotes: &[&str]) -> Unsent {
        let quotes = quotes.iter().map(|&text| Quote { text: text.into(), ..Quote::default() }).collect();
        Unsent { text: text.into(), quotes }
    }

    #[test]
    fn joining_loses_nothing_and_repeats_nothing() {
        assert_eq!(unsent("Why?", &["a"]).and(&unsent("Why", &["a", "b"])), unsent("Why?\nWhy", &["a", "b"]));
        for (first, second, both) in [("", "b", "b"), ("a", "", "a"), ("a\nb", "b", "a\nb"), ("a ", "a ", "a ")] {
            assert_eq!(unsent(first, &[]).and(&unsent(second, &[])).text, both);
        }
    }

    #[test]
    fn only_whole_lines_are_taken_out() {
        assert_eq!(unsent("a\nb", &["x", "y"]).without(&unsent("a", &["x"])), unsent("b", &["y"]));
        for (text, part, rest) in
            [("a\nb\nc\nd", "b\nc", "a\nd"), ("a", "a", ""), ("ab", "a", "ab"), ("a\n", "", "a\n")]
        {
            assert_eq!(unsent(text, &[]).without(&unsent(part, &[])).text, rest);
        }
    }
}

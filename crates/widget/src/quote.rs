//! Text from the page that is attached to a question.

use serde::{Deserialize, Serialize};

/// The most characters that the library accepts as a selection.
pub const MAX_CHARS: usize = 5000;

/// One selection, and where it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quote {
    pub text: String,
    /// The word or two that the reader selected, if `text` was widened from them.
    pub focus: String,
    pub url: String,
    pub title: String,
    pub section: String,
}

impl Quote {
    /// The text before and after the words in focus, if there are any.
    pub fn around_focus(&self) -> Option<(&str, &str)> {
        self.text.split_once(&self.focus).filter(|_| !self.focus.is_empty())
    }
}

/// The words in focus, across all quotes.
pub fn focus(quotes: &[Quote]) -> String {
    quotes.iter().map(|quote| quote.focus.as_str()).filter(|focus| !focus.is_empty()).collect::<Vec<_>>().join(", ")
}

/// The quotes as one selection.
pub fn joined(quotes: &[Quote]) -> String {
    quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join("\n\n")
}

/// The quotes with one more at the end, or their count of characters if that is too high.
pub fn with_added(mut quotes: Vec<Quote>, added: Quote) -> Result<Vec<Quote>, usize> {
    quotes.retain(|quote| quote.text != added.text);
    quotes.push(added);
    let count = joined(&quotes).chars().count();
    if count <= MAX_CHARS { Ok(quotes) } else { Err(count) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quote(text: &str, focus: &str) -> Quote {
        Quote { text: text.into(), focus: focus.into(), ..Quote::default() }
    }

    #[test]
    fn a_repeated_quote_moves_to_the_end() {
        let quotes = with_added(vec![quote("a", ""), quote("b", "")], quote("a", "")).unwrap();
        assert_eq!(joined(&quotes), "b\n\na");
    }

    #[test]
    fn the_limit_counts_characters_across_quotes() {
        let long = vec![quote(&"🤖".repeat(MAX_CHARS - 3), "")];
        assert!(with_added(long.clone(), quote("a", "")).is_ok());
        assert_eq!(with_added(long, quote("ab", "")), Err(MAX_CHARS + 1));
    }

    #[test]
    fn only_widened_quotes_have_a_focus() {
        let quotes = [quote("The gain is high.", "gain"), quote("Plain.", ""), quote("It lags.", "lags")];
        assert_eq!(focus(&quotes), "gain, lags");
        assert_eq!(quotes[0].around_focus(), Some(("The ", " is high.")));
        assert_eq!(quotes[1].around_focus(), None);
    }
}

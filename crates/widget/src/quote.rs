//! Text from the page that is attached to a question.

use serde::{Deserialize, Serialize};

/// The most characters that the library accepts as a selection.
pub const MAX_CHARS: usize = 5000;

/// One selection, and where it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quote {
    pub text: String,
    /// Each word or two that the reader selected, if `text` was widened from them.
    pub focuses: Vec<String>,
    pub url: String,
    pub title: String,
    pub section: String,
}

impl Quote {
    /// The text in pieces, each with whether it is in focus.
    pub fn pieces(&self) -> Vec<(&str, bool)> {
        let (mut pieces, mut rest) = (Vec::new(), self.text.as_str());
        let mut unmarked: Vec<&String> = self.focuses.iter().collect();
        let place = |rest: &str, focus: &str| find_word(rest, focus).or_else(|| rest.find(focus));
        while let Some((at, which)) = (0..unmarked.len()).filter_map(|it| Some((place(rest, unmarked[it])?, it))).min()
        {
            let end = at + unmarked.swap_remove(which).len();
            pieces.extend([(&rest[..at], false), (&rest[at..end], true)]);
            rest = &rest[end..];
        }
        pieces.push((rest, false));
        pieces
    }
}

/// Where `word` first stands in `text` by itself: the `t` of "what" does not count.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let stands_alone =
        |&at: &usize| !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter);
    text.match_indices(word).map(|(at, _)| at).find(stands_alone)
}

/// The words in focus across all quotes, unless `question` names them all already.
pub fn focus(quotes: &[Quote], question: &str) -> String {
    let all: Vec<&str> = quotes.iter().flat_map(|quote| &quote.focuses).map(String::as_str).collect();
    // A lone letter or mark in a question is more likely its "a" or its "?".
    let is_named = |focus: &&str| focus.chars().nth(1).is_some() && find_word(question, focus).is_some();
    if all.iter().all(is_named) { String::new() } else { all.join(", ") }
}

/// The quotes with one more at the end, or their count of characters if that is too high.
pub fn with_added(mut quotes: Vec<Quote>, mut added: Quote) -> Result<Vec<Quote>, usize> {
    if let Some(at) = quotes.iter().position(|quote| quote.text == added.text) {
        let mut focuses = quotes.remove(at).focuses;
        focuses.retain(|focus| !added.focuses.contains(focus));
        added.focuses.splice(0..0, focuses);
    }
    quotes.push(added);
    let count = quotes.iter().map(|quote| quote.text.chars().count()).sum();
    if count <= MAX_CHARS { Ok(quotes) } else { Err(count) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quote(text: &str, focus: &str) -> Quote {
        Quote { text: text.into(), focuses: focus.split_terminator(',').map(Into::into).collect(), ..Quote::default() }
    }

    #[test]
    fn a_repeated_quote_moves_to_the_end_and_keeps_each_focus() {
        let quotes = with_added(vec![quote("x y", "y"), quote("b", "")], quote("x y", "x")).unwrap();
        assert_eq!(quotes, [quote("b", ""), quote("x y", "y,x")]);
        assert_eq!(quotes[1].pieces(), [("", false), ("x", true), (" ", false), ("y", true), ("", false)]);
    }

    #[test]
    fn the_limit_counts_characters_across_quotes() {
        let long = vec![quote(&"🤖".repeat(MAX_CHARS - 1), "")];
        assert!(with_added(long.clone(), quote("a", "")).is_ok());
        assert_eq!(with_added(long, quote("ab", "")), Err(MAX_CHARS + 1));
    }

    #[test]
    fn a_question_names_its_focus_only_in_whole_words() {
        let quotes = [quote("The gain is high.", "gain"), quote("Plain.", ""), quote("It lags.", "lags")];
        assert_eq!([focus(&quotes, "again, lags?"), focus(&quotes, "gain or lags?")], ["gain, lags", ""]);
        assert_eq!(focus(&[quote("Use the ? operator.", "?")], "what is it ?"), "?");
    }
}

//! Words that one writer joins and another parts: `Wi-Fi`, `U.S.A.`, `16 GB`, `v2.4.1`.

use super::tokens::Token;

/// As long as `Mbps`. A longer word after a number is seldom written against it.
const LONGEST_UNIT: usize = 4;
/// Shorter letters before a number make a code, such as `E0382`, whose halves mean nothing.
const SHORTEST_NAME_BEFORE_A_NUMBER: usize = 3;

fn is_numeric(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(is_numeric)
}

fn letter_count(text: &str) -> Option<usize> {
    text.chars().all(char::is_alphabetic).then(|| text.chars().count())
}

/// The letters and the number of `16GB`, `utf8` or `v2.4.1`. A version's `v` is no word, so it comes back empty.
pub(super) fn halves(token: &str) -> Option<(&str, &str)> {
    let unit = token.trim_start_matches(is_numeric);
    let name = token.trim_end_matches(is_numeric);
    let (letters, number) =
        if unit.len() < token.len() { (unit, &token[..token.len() - unit.len()]) } else { token.split_at(name.len()) };
    match letter_count(letters).filter(|&count| count > 0 && is_number(number))? {
        _ if name.eq_ignore_ascii_case("v") => Some(("", number)),
        count => (letters == unit || count >= SHORTEST_NAME_BEFORE_A_NUMBER).then_some((letters, number)),
    }
}

/// `2.4` for `2.4.1`.
pub(super) fn release_line(number: &str) -> Option<&str> {
    let (second_dot, _) = number.match_indices('.').nth(1)?;
    is_number(number).then(|| &number[..second_dot])
}

/// How many of `tokens`, from the first, someone else might write as one word.
///
/// `joins_any_word` lets a plain space do, as in "file system". That is for questions: a book has too many pairs.
pub(super) fn joinable(tokens: &[Token], joins_any_word: bool) -> Option<usize> {
    let [first, second, ..] = tokens else { return None };
    let is_initial = |token: &Token| letter_count(token.text) == Some(1);
    let initials = 1 + tokens[1..].iter().take(8).take_while(|token| token.gap == "." && is_initial(token)).count();
    if is_initial(first) && initials > 1 {
        return (first.gap != ".").then_some(initials);
    }
    let joins = match second.gap {
        "-" | "\u{2010}" | "." => !(is_number(first.text) && is_number(second.text)),
        " " if is_number(first.text) => letter_count(second.text).is_some_and(|count| count <= LONGEST_UNIT),
        " " => joins_any_word,
        _ => false,
    };
    joins.then_some(2)
}

//! Which way a block of text runs.

use super::is_word_char;

/// `rtl`, `ltr`, or `None` for text without letters.
///
/// `dir="auto"` goes by the first letter, which turns an Urdu sentence around when it opens with an English term.
/// This counts words, and favours right to left since such prose borrows far more Latin terms than the reverse.
pub fn direction(text: &str) -> Option<&'static str> {
    let (mut right_to_left, mut words) = (0, 0);
    for first in text.split_whitespace().filter_map(|word| word.chars().find(|&c| is_letter(c))) {
        words += 1;
        right_to_left += usize::from(matches!(first, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}'));
    }
    (words > 0).then_some(if right_to_left * 3 > words { "rtl" } else { "ltr" })
}

fn is_letter(c: char) -> bool {
    is_word_char(c) && !c.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_prose_and_not_the_first_letter() {
        assert_eq!(direction("ROS 2 ایک middleware ہے"), Some("rtl"));
        assert_eq!(direction("ذہانت is the Urdu word for intelligence"), Some("ltr"));
        assert_eq!(direction("שלום"), Some("rtl"));
        assert_eq!(direction("42 + 7"), None);
    }
}

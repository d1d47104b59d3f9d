//! Finds the words that a search matched in the text that is shown for it.

use std::ops::Range;

use super::is_word_char;

/// The bytes of each of `marks`, which are in lower case, where it is a word or a part of a name such as `startsWith`.
pub fn find(text: &str, marks: &[String]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.char_indices().filter(|&(at, _)| is_boundary(text, at)) {
        let ends = marks.iter().filter_map(|mark| Some(start + length_of(mark, &text[start..])?));
        let Some(end) = ends.filter(|&end| end > start && is_boundary(text, end)).max() else { continue };
        match found.last_mut() {
            Some(last) if last.end >= start => last.end = last.end.max(end),
            _ => found.push(start..end),
        }
    }
    found
}

/// The length of `mark` as `text` begins with it, in any case.
fn length_of(mark: &str, text: &str) -> Option<usize> {
    let mut letters = text.chars();
    let is_next = |wanted| letters.next().is_some_and(|letter| letter.to_lowercase().next() == Some(wanted));
    mark.chars().all(is_next).then(|| text.len() - letters.as_str().len())
}

fn is_boundary(text: &str, at: usize) -> bool {
    let (Some(before), Some(after)) = (text[..at].chars().next_back(), text[at..].chars().next()) else { return true };
    // From Thai onwards, most scripts put no spaces between words.
    let is_inside = |c: char| is_word_char(c) && !matches!(c, '\u{e00}'..='\u{17ff}' | '\u{3040}'..='\u{d7af}');
    !is_inside(before) || !is_inside(after) || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked<'t>(text: &'t str, marks: &[&str]) -> Vec<&'t str> {
        find(text, &marks.iter().map(|&mark| mark.to_owned()).collect::<Vec<_>>())
            .into_iter()
            .map(|at| &text[at])
            .collect()
    }

    #[test]
    fn whole_words_and_parts_of_names_are_marked() {
        assert_eq!(marked("État: a gear, not gearbox; setGear", &["état", "gear"]), ["État", "gear", "Gear"]);
        assert_eq!(marked("机器人的关节", &["机器", "器人"]), ["机器人"]);
    }
}

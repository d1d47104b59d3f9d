//! How plain text says what a page says with its type.

use super::element::Inline;

const ORDINAL_ENDINGS: &[&str] = &["st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "eme", "nde"];

/// How plain text says what is raised, lowered or set above the text `before` it.
pub fn spelled(span: &Inline, before: &str, content: &str) -> String {
    let marked = |mark: char| {
        let unsigned = content.strip_prefix(['+', '-', '−']).unwrap_or(content);
        let is_one_run = !unsigned.is_empty() && unsigned.chars().all(char::is_alphanumeric);
        if is_one_run { format!("{mark}{content}") } else { format!("{mark}({content})") }
    };
    let is_ordinal = || before.ends_with(char::is_numeric) && ORDINAL_ENDINGS.contains(&&*content.to_lowercase());
    match span {
        Inline::Reading => format!("({content})"),
        // Small print, or the number before a note's own text.
        _ if before.is_empty() => content.into(),
        Inline::Subscript => marked('_'),
        Inline::Superscript if is_ordinal() || content.chars().all(|c| "ºª™®©".contains(c)) => content.into(),
        Inline::Superscript if !is_note_mark(content) => marked('^'),
        _ => String::new(),
    }
}

/// A line in which a raised and a lowered number around a slash are a fraction: `1^1/_2` becomes `1 1/2`.
pub fn with_fractions(line: &str) -> String {
    let mut pieces = line.split_inclusive(['/', '⁄']);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let above = text.strip_suffix(['/', '⁄']).unwrap_or_default();
        let before = above.trim_end_matches(char::is_numeric);
        let below = piece
            .strip_prefix('_')
            .or(text.ends_with('⁄').then_some(piece))
            .filter(|it| it.starts_with(char::is_numeric));
        match below.filter(|_| before.len() < above.len() && (before.is_empty() || before.ends_with('^'))) {
            Some(below) => {
                let (whole, numerator) = (before.trim_end_matches('^'), above[before.len()..].to_owned());
                let gap = if whole.ends_with(char::is_alphanumeric) { " " } else { "" };
                text.truncate(whole.len());
                text.extend([gap, &numerator, "/", below]);
            }
            None => text += piece,
        }
    }
    text
}

fn is_note_mark(text: &str) -> bool {
    let is_numbers = || text.chars().all(|c| c.is_ascii_digit() || "[], -–".contains(c));
    text.chars().all(|c| "*†‡".contains(c)) || (text.starts_with('[') && text.ends_with(']') && is_numbers())
}

/// A checkbox.
pub fn tick_mark(is_ticked: bool) -> &'static str {
    if is_ticked { "[x]" } else { "[ ]" }
}

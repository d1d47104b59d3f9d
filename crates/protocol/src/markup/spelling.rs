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

fn is_note_mark(text: &str) -> bool {
    let is_numbers = || text.chars().all(|c| c.is_ascii_digit() || "[], -–".contains(c));
    text.chars().all(|c| "*†‡".contains(c)) || (text.starts_with('[') && text.ends_with(']') && is_numbers())
}

/// A checkbox.
pub fn tick_mark(is_ticked: bool) -> &'static str {
    if is_ticked { "[x]" } else { "[ ]" }
}

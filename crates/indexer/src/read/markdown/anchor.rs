//! The text from which Docusaurus makes a heading's anchor.

/// Ends a run of text. No anchor keeps it.
pub const RUN_END: char = '\0';

/// `text` without its directives. Docusaurus makes anchors while the `:prod` of `build:prod` still is one.
pub fn without_directives(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    let mut parts = text.split(':').peekable();
    let mut previous = parts.next().unwrap_or_default();
    let (mut kept, mut follows_colon) = (previous.to_owned(), false);
    while let Some(part) = parts.next() {
        let (name, rest) = part.split_at(part.find(|c| !is_plain(c) && c != '-' && c != '_').unwrap_or(part.len()));
        // Neither `:smile:` nor the end of `std::mem` is one.
        let is_between_colons = (rest.is_empty() && parts.peek().is_some()) || (previous.is_empty() && follows_colon);
        kept += if name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.ends_with(is_plain) && !is_between_colons
        {
            rest
        } else {
            part
        };
        (previous, follows_colon) = (part, true);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::without_directives;

    #[test]
    fn a_colon_and_a_word_are_a_directive() {
        let kept = ["build:prod now", "At 12:30", "Note: this", "std::mem", "a:b:c", ":tada: Done", "x:y-z.js"];
        assert_eq!(
            kept.map(without_directives),
            ["build now", "At 1230", "Note this", "stdmem", "ab", "tada Done", "x.js"]
        );
    }
}

//! Signs that word segmentation drops, though a reader may ask about them: emoji, arrows, `⌘`, and the star of `A*`.

use super::tokens::Token;

/// Calls `found` with each emoji or technical sign. A skin tone is no part of it, and a flag is one.
pub(super) fn visit_signs(text: &str, found: &mut dyn FnMut(&str)) {
    let mut half_flag = None;
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        match u32::from(c) {
            0x1F1E6..=0x1F1FF => match half_flag.take() {
                Some(start) => found(&text[start..end]),
                None => half_flag = Some(at),
            },
            0x1F3FB..=0x1F3FF => {}
            0x2190..=0x23FF | 0x25A0..=0x27BF | 0x2B00..=0x2BFF | 0x1F000..=0x1FAFF => found(&text[at..end]),
            _ => half_flag = None,
        }
    }
}

/// `token` with the sign after it, if they make a name as in `A*` and `B+`, and neither a product nor emphasis.
pub(super) fn signed_name<'a>(text: &'a str, token: &Token) -> Option<&'a str> {
    let after = &text[token.end()..];
    let rest = if token.text.len() == 1 { after.strip_prefix(['*', '+'])? } else { after.strip_prefix('*')? };
    let goes_on = rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "*+(=".contains(c));
    (!goes_on && !token.gap.ends_with('*') && token.text.starts_with(char::is_alphabetic))
        .then(|| &text[token.start..=token.end()])
}

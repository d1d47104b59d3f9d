//! Tells the text files that Askbook wrote from all others. Each has a comment with the hash of the rest of it.
//!
//! A list of them kept elsewhere could be lost, and the copy of a page that has since been hidden would stay public.

use xxhash_rust::xxh3::xxh3_64;

const START: &str = "<!-- askbook ";

/// `head` and `tail`, with the comment between them. `head` ends with a blank line.
pub fn signed(head: &str, tail: &str) -> String {
    let tail = if tail.is_empty() { "\n".into() } else { format!("\n\n{tail}") };
    format!("{head}{}{tail}", comment(head, &tail))
}

/// Whether `text` is as [`signed`] made it. One that was edited since is its editor's.
pub fn is_signed(text: &str) -> bool {
    // A page may quote such a comment, so ours is the first in a list and the last in a page.
    [text.find(START), text.rfind(START)].into_iter().flatten().any(|at| {
        let (head, rest) = text.split_at(at);
        let (line, tail) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        line == comment(head, tail)
    })
}

/// Whether Askbook wrote `text`, which may have been edited since.
pub fn was_signed(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(START) && line.ends_with(" -->"))
}

/// Git may give the lines other endings.
fn comment(head: &str, tail: &str) -> String {
    format!("{START}{:016x} -->", xxh3_64([head, tail].concat().replace('\r', "").as_bytes()))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    #[test]
    fn only_an_edit_breaks_the_signature() {
        let quoting = signed("# A\n\n", "");
        for text in [signed("# A\n\n", "## B\n"), signed(&quoting, ""), signed("# A\n\n", &quoting)] {
            assert!(is_signed(&text) && is_signed(&text.replace('\n', "\r\n")), "{text}");
            assert!(!is_signed(&text.replacen('A', "Z", 1)) && !is_signed(&format!("{text}More.\n")), "{text}");
        }
        assert!(!is_signed("# A\n"));
    }
}

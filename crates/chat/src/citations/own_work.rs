//! Knows when a model is writing work of its own, for which the book must not seem to vouch.

use askbook_protocol::NOT_FROM_THE_BOOK;

use crate::text::starts_like;

/// Follows a growing text, and reads each of its lines once.
#[derive(Default)]
pub(crate) struct OwnWork {
    /// How far line breaks have been looked for, and where the last line starts.
    searched: usize,
    line: usize,
    /// Whether the line before that was inside.
    is_open: bool,
}

impl OwnWork {
    /// Whether `text` ends in a block quote that opened with [`NOT_FROM_THE_BOOK`].
    pub fn holds_end_of(&mut self, text: &str) -> bool {
        for (at, _) in text[self.searched..].match_indices('\n') {
            self.is_open = self.holds(&text[self.line..self.searched + at]);
            self.line = self.searched + at + 1;
        }
        self.searched = text.len();
        self.holds(&text[self.line..])
    }

    fn holds(&self, line: &str) -> bool {
        let opens = |quoted: &str| starts_like(quoted.trim_start_matches([' ', '*']), NOT_FROM_THE_BOOK);
        line.trim_start().strip_prefix('>').is_some_and(|quoted| self.is_open || opens(quoted))
    }
}

#[cfg(test)]
mod tests {
    use crate::Ending;
    use crate::testing::{letters, prompt, stream};

    #[test]
    fn a_models_own_work_has_no_citation() {
        let reply = "Light [1].\n\n> **Not from the book**\n>\n> Like an echo.[1][2]\n> `a[1]`\n\n> Pulses [1].";
        let (answer, _) = stream(&prompt(), letters(reply), Ending::Complete);
        assert_eq!((answer.text, answer.claims.len()), (reply.replace("[1][2]", ""), 2));
    }
}

//! The terms that an index of format 1 lacks, so that a word is found however it is typed.
//!
//! They are extras. In a question, one that the book lacks costs nothing; in a passage, they add no length.

use super::analyzer::{Analyzer, Emit, TermKind, TextContext, TextKind};
use super::normalize::lower;
use super::tokens::{Token, tokens};
use super::{joins, spellings, stop_words, symbols};

impl Analyzer {
    /// Emits what follows from the words of `text` and their neighbours.
    pub(super) fn visit_variants(&self, text: &str, context: TextContext, text_kind: TextKind, emit: Emit) {
        symbols::visit_signs(text, &mut |sign| emit(sign, sign, TermKind::Symbol));
        let tokens = tokens(text);
        for (at, token) in tokens.iter().enumerate() {
            let word = lower(token.text);
            if let Some(name) = symbols::signed_name(text, token).map(lower) {
                emit(&name, &name, TermKind::Symbol);
            }
            self.visit_halves(&word, text_kind, emit);
            if context == TextContext::CodeBlock {
                continue;
            }
            let is_stop_word = self.is_stop_word(&word);
            if is_stop_word
                && (context == TextContext::InlineCode
                    || stop_words::is_subject(&tokens, at, text_kind != TextKind::Text))
            {
                emit(&stop_words::subject_term(&word), &word, TermKind::Subject);
            }
            if let Some(count) = joins::joinable(&tokens[at..], text_kind == TextKind::Question && !is_stop_word) {
                self.visit_joined(text, &tokens[at..at + count], emit);
            }
        }
    }

    fn visit_halves(&self, word: &str, text_kind: TextKind, emit: Emit) {
        let halves = joins::halves(word);
        if let Some((letters, number)) = halves {
            emit(number, word, TermKind::Variant);
            if !letters.is_empty() && !self.is_stop_word(letters) {
                emit(&self.stem(letters), word, TermKind::Variant);
            }
        }
        // Who asks for 2.4 wants 2.4.1, but who asks for 2.4.7 does not.
        if let Some(line) = joins::release_line(halves.map_or(word, |(_, number)| number))
            && text_kind != TextKind::Question
        {
            emit(line, word, TermKind::Variant);
        }
    }

    fn visit_joined(&self, text: &str, pieces: &[Token], emit: Emit) {
        let written = lower(&text[pieces[0].start..pieces[pieces.len() - 1].end()]);
        let joined = lower(&pieces.iter().map(|piece| piece.text).collect::<String>());
        // "U.S." is not "us".
        let term = if self.is_stop_word(&joined) { stop_words::subject_term(&joined) } else { self.stem(&joined) };
        emit(&term, &written, TermKind::Variant);
    }

    /// Emits the other spellings of a lower-case word.
    pub(super) fn visit_spellings(&self, word: &str, stem: &str, emit: Emit) {
        if let Some(accented) = spellings::accented(word, stem).filter(|&accented| accented != stem) {
            emit(accented, word, TermKind::Variant);
        }
        let mut others = Vec::from_iter(spellings::spelt_out(word, self.language()));
        if self.has_format_3_spellings() {
            others.extend(spellings::without_ligatures(word).into_iter().chain(spellings::bare_hebrew(word)));
            others.dedup();
        }
        others.iter().for_each(|other| emit(&self.stem(other), word, TermKind::Variant));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(language: &str, text_kind: TextKind, text: &str, expected: &str) {
        let mut extras = Vec::new();
        Analyzer::new(language).visit(text, text_kind, &mut |term| {
            if term.kind.is_extra() {
                extras.push(term.text.to_owned());
            }
        });
        assert_eq!(extras.join(" "), expected);
    }

    #[test]
    fn numbers_are_parted_from_their_letters_and_joined_to_their_units() {
        check("en", TextKind::Text, "16GB, 2.5mm, utf8, 12 V, 3 batteries", "16 gb 2.5 mm 8 utf 12v");
        check("en", TextKind::Text, "v2.4.1, 10.0.3; V18, E0382, 1-2", "2.4.1 2.4 10.0 18");
        check("en", TextKind::Question, "v2.4.1", "2.4.1");
    }

    #[test]
    fn hyphens_and_dots_inside_words_are_optional() {
        check("en", TextKind::Text, "Wi‑Fi, e-mails, Node.js, U.S.A., U.S.", "wifi email nodej usa us`");
        check("en", TextKind::Text, "file system\n```\nself.value\n```", "");
        check("en", TextKind::Question, "a file system", "filesystem");
    }

    #[test]
    fn a_stop_word_is_a_subject_only_where_it_names_something() {
        check("en", TextKind::Text, "Use a for loop, `as`, the this keyword or WHERE.", "for` as` this` where`");
        check("en", TextKind::Text, "Wait for it. This keyword is old. DO NOT RUN IT", "");
        check("en", TextKind::Heading, "with", "with`");
        check("en", TextKind::Heading, "The end", "");
        check("en", TextKind::Question, "is it if vs when?", "if` vswhen when`");
    }

    #[test]
    fn signs_and_other_spellings() {
        check("en", TextKind::Text, "⚠️ 👍🏽 🇩🇪🇫🇷 ⌘ ─", "⚠ 👍 🇩🇪 🇫🇷 ⌘");
        check("en", TextKind::Text, "A* and RRT*, B+ trees, a*b, *bold*, C++", "a* rrt* b+");
        check("de", TextKind::Text, "Türen", "tür tuer");
        check("ko", TextKind::Text, "키를 앱에서 서버", "키 앱");
        check("ru", TextKind::Text, "колесо", "");
        check("fr", TextKind::Text, "cœur", "coeur");
        check("ja", TextKind::Text, "リンゴを", "りん んご ごを");
        check("he", TextKind::Text, "וכשהנורה, לְשָׁבוּעַ, הדף, מים", "כשהנור שהנורה הנורה נורה לשבוע שבוע דף");
    }
}

//! The one path from text to search terms, for books and questions alike.

use super::code_terms::{case_parts, scan};
use super::normalize::{lower, normalize};
use super::script::{Script, gram_length};
use super::spellings::{in_hiragana, short_korean_noun};
use super::stem::{borrows_english, fragments, stem};
use super::word_lists::{WORD_LISTS, WordSet};
use crate::format::{FIRST_VERSION, FORMAT_VERSION, SECOND_VERSION};
use std::cell::RefCell;
use std::collections::BTreeMap;
use unicode_segmentation::UnicodeSegmentation;

/// Longer runs are hashes or encoded data. Their start identifies them well enough.
const LONGEST_TERM_CHARS: usize = 64;
/// Stemming takes most of the time of analysis, and books repeat their words.
const REMEMBERED_STEMS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermKind {
    Word,
    StopWord,
    /// A compound name or an operator, whole.
    Name,
    /// A piece of a compound name.
    Part,
    /// Neighbouring characters of a script without spaces.
    Gram,
    /// A piece of a stem, which related words and compounds share.
    Fragment,
    /// Another way to write a word: joined, parted, or with its accents.
    Variant,
    /// A stop word that names something.
    Subject,
    /// An emoji or another sign.
    Symbol,
}

impl TermKind {
    /// Whether it is one of those that `variants.rs` adds.
    pub(crate) fn is_extra(self) -> bool {
        matches!(self, Self::Variant | Self::Subject | Self::Symbol)
    }
}

/// What a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    Text,
    /// Text of which no extras are wanted.
    BareText,
    /// A title or a heading.
    Heading,
    Question,
}

/// Takes a term, how it was written, and its kind.
pub(super) type Emit<'a> = &'a mut dyn FnMut(&str, &str, TermKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextContext {
    Prose,
    InlineCode,
    CodeBlock,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<'a> {
    /// What the index stores.
    pub text: &'a str,
    /// As it was written, in lower case.
    pub surface: &'a str,
    pub kind: TermKind,
    pub context: TextContext,
}

/// Turns text into the terms under which it is indexed and searched.
#[derive(Clone, Debug)]
pub struct Analyzer {
    language: String,
    /// The index format whose terms it makes.
    version: u32,
    stop_words: WordSet,
    stems: RefCell<BTreeMap<String, String>>,
}

impl Analyzer {
    /// An analyzer for a language code or locale. Any code is accepted: an unknown one gets no stop words.
    pub fn new(language: &str) -> Self {
        Self::of_format(language, FORMAT_VERSION)
    }

    /// The analyzer that made the terms of an index of this format.
    pub fn of_format(language: &str, version: u32) -> Self {
        let language = super::primary_language(language);
        let mut stop_words = String::new();
        for lists in &WORD_LISTS {
            if lists.language == language || (lists.language == "en" && borrows_english(&language)) {
                stop_words = stop_words + " " + lists.stop_words;
            }
        }
        let stop_words = WordSet::new(&stop_words);
        Self { language, version, stop_words, stems: RefCell::default() }
    }

    /// The terms of `text`, repeats included and stop words left out.
    pub fn terms(&self, text: &str) -> Vec<String> {
        self.terms_as(text, TextKind::BareText)
    }

    /// As [`Self::terms`], with the other ways to write each word, such as `wifi` for `Wi-Fi`.
    pub fn terms_and_variants(&self, text: &str) -> Vec<String> {
        self.terms_as(text, TextKind::Text)
    }

    fn terms_as(&self, text: &str, text_kind: TextKind) -> Vec<String> {
        let mut terms = Vec::new();
        self.visit(text, text_kind, &mut |term| {
            if !matches!(term.kind, TermKind::StopWord | TermKind::Fragment) {
                terms.push(term.text.to_owned());
            }
        });
        terms
    }

    /// Its language, without a region.
    pub fn language(&self) -> &str {
        &self.language
    }

    pub(crate) fn has_variants(&self) -> bool {
        self.version > FIRST_VERSION
    }

    pub(super) fn has_format_3_spellings(&self) -> bool {
        self.version > SECOND_VERSION
    }

    pub(crate) fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(word)
    }

    /// The stem of a lower-case word.
    pub fn stem(&self, word: &str) -> String {
        let mut stems = self.stems.borrow_mut();
        if let Some(known) = stems.get(word) {
            return known.clone();
        }
        if stems.len() >= REMEMBERED_STEMS {
            stems.clear();
        }
        let found = stem(word, &self.language);
        stems.insert(word.to_owned(), found.clone());
        found
    }

    /// Calls `found` with every term of a text whose blocks are not known, as a question's and format 1's are not.
    pub(crate) fn visit(&self, text: &str, text_kind: TextKind, found: &mut dyn FnMut(Term)) {
        let text = normalize(text);
        // The last passage of a long code block has only the closing fence.
        let starts_in_code = text.matches("```").count() % 2 == 1
            && text.split_once("```").is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with("\n\n"));
        for (piece, between_fences) in (usize::from(starts_in_code)..).zip(text.split("```")) {
            self.visit_normalized(between_fences, piece % 2 == 1, text_kind, found);
        }
    }

    /// Calls `found` with every term of one block.
    pub(crate) fn visit_block(&self, text: &str, is_code: bool, text_kind: TextKind, found: &mut dyn FnMut(Term)) {
        self.visit_normalized(&normalize(text), is_code, text_kind, found);
    }

    /// Readers seldom mark code, so a question's lone symbols count too.
    fn visit_normalized(&self, text: &str, is_code: bool, text_kind: TextKind, found: &mut dyn FnMut(Term)) {
        let has_extras = self.has_variants() && text_kind != TextKind::BareText;
        for (span, text) in text.split('`').enumerate() {
            let context = match span % 2 {
                _ if is_code => TextContext::CodeBlock,
                1 => TextContext::InlineCode,
                _ => TextContext::Prose,
            };
            let mut emit = |text: &str, surface: &str, kind: TermKind| {
                let end = text.char_indices().nth(LONGEST_TERM_CHARS).map_or(text.len(), |(at, _)| at);
                if has_extras || !kind.is_extra() {
                    found(Term { text: &text[..end], surface, kind, context });
                }
            };
            self.visit_runs(text, &mut emit);
            let lone_symbols = context == TextContext::InlineCode
                || (text_kind == TextKind::Question && context == TextContext::Prose);
            scan(text, lone_symbols, &mut |name| {
                let name = name.to_ascii_lowercase();
                emit(&name, &name, TermKind::Name);
            });
            if has_extras {
                self.visit_variants(text, context, text_kind, &mut emit);
            }
        }
    }

    /// Parts `text` into runs of spaced and unspaced scripts.
    fn visit_runs(&self, mut text: &str, emit: Emit) {
        while let Some(first) = text.chars().next() {
            let length = gram_length(first);
            let (run, rest) = text.split_at(text.find(|c| gram_length(c) != length).unwrap_or(text.len()));
            match length {
                Some(length) => self.visit_grams(run, length, emit),
                None => run.unicode_words().for_each(|word| self.visit_word(word, emit)),
            }
            text = rest;
        }
    }

    fn visit_word(&self, word: &str, emit: Emit) {
        let whole = lower(word);
        if self.stop_words.contains(&whole) {
            return emit(&whole, &whole, TermKind::StopWord);
        }
        if word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b',') {
            return emit(&whole.replace(',', ""), &whole, TermKind::Word);
        }
        let kind = if word.contains(['.', '_', ':']) { TermKind::Part } else { TermKind::Word };
        for piece in word.strip_suffix("'s").unwrap_or(word).split(['.', '_', ':', '\'', ',', ';']) {
            self.visit_piece(piece, kind, emit);
            case_parts(piece).into_iter().for_each(|part| self.visit_piece(part, TermKind::Part, emit));
        }
    }

    fn visit_piece(&self, piece: &str, kind: TermKind, emit: Emit) {
        let surface = lower(piece);
        if self.stop_words.contains(&surface) {
            emit(&surface, &surface, TermKind::StopWord);
        } else if !surface.is_empty() {
            let stem = self.stem(&surface);
            emit(&stem, &surface, kind);
            fragments(&stem, &self.language).iter().for_each(|fragment| emit(fragment, &surface, TermKind::Fragment));
            self.visit_spellings(&surface, &stem, emit);
        }
    }

    fn visit_grams(&self, run: &str, length: usize, emit: Emit) {
        let bounds: Vec<usize> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
        let length = length.min(bounds.len() - 1);
        for window in bounds.windows(length + 1) {
            let gram = &run[window[0]..window[length]];
            emit(gram, gram, TermKind::Gram);
            if self.has_format_3_spellings()
                && let Some(hiragana) = in_hiragana(gram)
            {
                emit(&hiragana, gram, TermKind::Variant);
            }
        }
        if let Some(noun) = short_korean_noun(run) {
            emit(noun, run, TermKind::Variant);
        }
        // One Chinese character is often a word.
        for (at, c) in run.char_indices().filter(|&(_, c)| length > 1 && Script::of(c) == Script::Han) {
            let character = &run[at..at + c.len_utf8()];
            emit(character, character, TermKind::Part);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(language: &str, text: &str, expected: &str) {
        assert_eq!(Analyzer::new(language).terms(text).join(" "), expected);
    }

    fn check_same(language: &str, one: &str, other: &str) {
        let analyzer = Analyzer::new(language);
        assert!(!analyzer.terms(one).is_empty());
        assert_eq!(analyzer.terms(one), analyzer.terms(other));
    }

    #[test]
    fn names_are_kept_whole_and_in_parts() {
        check("en", "string.startswith", "string startswith string.startswith");
        check("en", "check_tool_call", "check tool call check_tool_call");
        check("en", "camelCase HTTPServer GPUs", "camelcas camel case httpserver http server gpus");
        check("en", "Rc<T>, C++ or C#", "rc t c c rc<t> c++ c#");
        check("en", "1..=5 gives E0382", "1 5 give e0382 ..=");
        check("en", "std::mem::drop", "std mem drop std::mem::drop mem::drop");
        check("en", "Why? The `?` operator... **really**", "? oper");
        check("en", "--release 'static 'quoted' vec![]", "releas static quot vec --release 'static vec!");
    }

    #[test]
    fn spellings_of_one_word_meet() {
        check_same("en", "The robot’s wheels", "robot wheel");
        check_same("fr", "l'e\u{301}cole", "Ecole");
        check_same("de", "Straßen", "STRASSE");
        check_same("en", "ＲＯＳ ﬁle 1,000", "ros file 1000");
        check_same("ar", "الإِنْسَان ١٢", "الانسان 12");
        check_same("ur", "كتاب علي", "کتاب علی");
        check_same("hi", "लड़कों", "लडका");
        check_same("xx", "roboticky", "robotika");
    }

    #[test]
    fn unspaced_and_mixed_scripts() {
        check("zh", "机器人ROS节点", "机器 器人 机 器 人 ros 节点 节 点");
        check("th", "ภาษา", "ภาษ าษา");
        check("ur", "ذہانت اور sensors", "ذهانت sensor");
    }
}

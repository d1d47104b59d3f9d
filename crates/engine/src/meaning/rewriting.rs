//! Knows a request, in English, to translate or adapt a whole page. A model knows those in other words.

use askbook_chat::Language;
use askbook_core::{is_among, lowercase};

use super::words::POLITE;
use super::{Location, Meaning, Scope};

const ADAPTING: &str = "adapt rewrite simplify personalise personalize tailor reword rephrase paraphrase";
/// These ask for a translation only if a language follows, as in "Show me this page in Urdu".
const SHOWING: &str = "i i'd want need like to read show give get put write convert a an translation of";
const PAGES: &str = "page chapter section lesson article tutorial lecture";
const WHOLE: &str = "the this current whole entire full all of me i i'm am reading";
/// What ends the name of the page, and starts what is to become of it.
const LINKS: &str = "into to in for so as with using like at and without assuming";
const SIMPLE: &str = "simple simpler plain easy easier everyday basic layman's laymans something words terms";
/// After a translation, these ask for what it does anyway.
const FAITHFUL: &str = "keep keeping preserve preserving leave leaving except section fully completely accurately now";
/// To translate a page into one of these is to rewrite its code, which stays as it is here.
const PROGRAMMING: &str = "python java javascript js typescript ts c c++ c# go golang rust ruby php kotlin swift scala \
    haskell matlab r julia sql bash code pseudocode latex json html";
/// A longer question brings its own text to work on.
const MAX_WORDS: usize = 60;
/// The most words in the name of a language that is not a known one.
const MAX_LANGUAGE_WORDS: usize = 3;

/// What a question wants made of which page.
#[derive(Debug, PartialEq)]
pub(crate) struct RewriteRequest {
    pub scope: Scope,
    pub language: Option<String>,
    /// How to adapt it, in the reader's words. Empty if they do not say.
    pub adapt: Option<String>,
}

/// A word as it was written, and in lower case.
type Word<'a> = (&'a str, String);

impl RewriteRequest {
    /// In a conversation, a bare "this" is the last answer. With a selection, it and "this section" are that.
    pub fn of(question: &str, is_in_conversation: bool, has_selection: bool) -> Option<Self> {
        let trimmed = question.split_whitespace().map(|word| word.trim_matches(|c| ".,;:!?\"“”«»".contains(c)));
        let words = trimmed.filter(|word| !word.is_empty()).map(|word| (word, lowercase(word).replace('’', "'")));
        let mut words: Vec<Word> = words.take(MAX_WORDS + 1).collect();
        if words.len() > MAX_WORDS {
            return None;
        }
        words.retain(|(_, word)| !is_among("please pls kindly thanks", word));
        let opening = words.iter().take_while(|(_, it)| is_among(POLITE, it) || is_among(SHOWING, it)).count();
        words.drain(..opening);
        let verb = words.first()?.1.clone();
        let (translates, adapts) = (verb == "translate", is_among(ADAPTING, &verb));
        words.drain(..usize::from(translates || adapts));
        remove_pair(&mut words, |first, second| first == "for" && second == "me");
        remove_pair(&mut words, |first, second| first == "from" && Language::named(second).is_some());
        remove_pair(&mut words, |first, second| first == "in" && second == "full");
        let (mut language, language_at) = take_language(&mut words).unzip();

        let ends_name = |at: usize| is_among(LINKS, &words[at].1) || (at > 0 && Some(at) == language_at);
        let mut rest = words.split_off((0..words.len()).find(|&at| ends_name(at)).unwrap_or(words.len()));
        let is_bare = words.iter().all(|(_, word)| is_among(WHOLE, word));
        let is_other_text =
            (is_bare && (is_in_conversation || !translates)) || (has_selection && (is_bare || has(&words, "section")));
        let names_page = has(&rest, PAGES) && (is_bare || has(&rest, "this current"));
        if is_other_text || names_page || (!adapts && has(&rest, PROGRAMMING) && is_into(&rest)) {
            return None;
        }
        let scope = if is_bare { Scope::OpenPage } else { scope(&words)? };
        if translates && language.is_none() && is_into(&rest) && !has(&rest, SIMPLE) {
            let end = rest[1..].iter().position(|(_, it)| is_among(LINKS, it)).map_or(rest.len(), |at| at + 1);
            let name: Vec<_> = rest.drain(..end).skip(1).collect();
            if name.len() > MAX_LANGUAGE_WORDS || has(&name, "a an") {
                return None;
            }
            // "My language" is the reader's own.
            language = (!has(&name, "my")).then(|| written(&name));
        }
        if translates && has(&rest, FAITHFUL) && !has(&rest, SIMPLE) {
            rest.clear();
        }
        let is_shown_translated = language.is_some() && rest.is_empty() && !matches!(scope, Scope::Titled(_));
        let adapt = (adapts || !rest.is_empty()).then(|| written(&rest));
        // "Rewrite it in Urdu" only translates, while "simplify" says how.
        let adapt = match verb.as_str() {
            "simplify" => Some(format!("simpler {}", adapt.unwrap_or_default()).trim().into()),
            "rewrite" if is_shown_translated => None,
            _ => adapt,
        };
        (translates || adapts || is_shown_translated).then_some(Self { scope, language, adapt })
    }
}

/// The page that `words` name, if they name all of one and nothing else.
fn scope(words: &[Word]) -> Option<Scope> {
    let own: Vec<_> = words.iter().filter(|(_, word)| !is_among(WHOLE, word)).cloned().collect();
    match &own[..] {
        [(_, word)] if is_among(PAGES, word) => return Some(Scope::OpenPage),
        [(_, word)] if is_among("book textbook", word) => return Some(Scope::Book),
        [_, _] => {
            if let Some(Location { scope: scope @ Scope::Numbered(..), .. }) =
                Meaning::of(&written(&own), true, "").location
            {
                return Some(scope);
            }
        }
        _ => {}
    }
    // "The chapter on gears", or "the Gears chapter".
    let words = &words[words.iter().take_while(|(_, word)| is_among(WHOLE, word)).count()..];
    let title = match words {
        [(_, page), (_, link), title @ ..] if is_among(PAGES, page) && is_among("on about called titled", link) => {
            title
        }
        [(_, page), title @ ..] | [title @ .., (_, page)] if is_among(PAGES, page) => title,
        _ => return None,
    };
    Some(Scope::Titled(written(title)))
}

/// Removes "into Urdu", and gives the language and its place. "In simple Urdu" stays, since it also says how to write.
fn take_language(words: &mut Vec<Word>) -> Option<(String, usize)> {
    for at in 0..words.len() {
        let is_simple = words.get(at + 1).is_some_and(|(_, word)| is_among(SIMPLE, word));
        let start = at + 1 + usize::from(is_simple);
        let name_at = |length: usize| Some((length, Language::named(&written(words.get(start..start + length)?))?));
        if is_into(&words[at..])
            && let Some((length, language)) = name_at(2).or_else(|| name_at(1))
        {
            if !is_simple {
                let says_language = words.get(start + length).is_some_and(|(_, word)| word == "language");
                words.drain(at..start + length + usize::from(says_language));
            }
            return Some((language.name.into(), at));
        }
    }
    None
}

fn is_into(words: &[Word]) -> bool {
    words.first().is_some_and(|(_, word)| is_among("into to in", word))
}

fn has(words: &[Word], list: &str) -> bool {
    words.iter().any(|(_, word)| is_among(list, word))
}

fn remove_pair(words: &mut Vec<Word>, is_pair: fn(&str, &str) -> bool) {
    if let Some(at) = words.windows(2).position(|pair| is_pair(&pair[0].1, &pair[1].1)) {
        words.drain(at..at + 2);
    }
}

fn written(words: &[Word]) -> String {
    Vec::from_iter(words.iter().map(|(written, _)| *written)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(questions: &str, scope: Scope, language: Option<&str>, adapt: Option<&str>) {
        let expected = RewriteRequest { scope, language: language.map(Into::into), adapt: adapt.map(Into::into) };
        for question in questions.split('|') {
            assert_eq!(RewriteRequest::of(question, true, false).as_ref(), Some(&expected), "{question}");
        }
    }

    #[test]
    fn a_translation_is_asked_for_in_many_ways() {
        let urdu = "Translate this chapter into Urdu|can you translate the whole page to urdu, please?|\
                    Please translate into اردو this lesson|translate this page from English to Urdu for me|\
                    This chapter in Urdu|I'd like to read this page in Urdu|Rewrite this page in Urdu language|\
                    give me a translation of the chapter in Urdu|translate the page I'm reading to Urdu|\
                    Translate this chapter into Urdu, keeping the code as it is";
        check(urdu, Scope::OpenPage, Some("Urdu"), None);
        check("translate this page into Saraiki", Scope::OpenPage, Some("Saraiki"), None);
        check("translate this page into traditional Chinese", Scope::OpenPage, Some("Traditional Chinese"), None);
        check("Translate this page|translate the chapter into my language", Scope::OpenPage, None, None);
    }

    #[test]
    fn a_page_is_named_by_its_number_or_its_title() {
        let third = "translate chapter 3 to Spanish|Translate all of the third chapter into español";
        check(third, Scope::Numbered("chapter".into(), "3".into()), Some("Spanish"), None);
        let titled = "translate the chapter on Gears|translate the “Gears” page|translate section Gears";
        check(titled, Scope::Titled("Gears".into()), None, None);
        check("translate the whole book", Scope::Book, None, None);
    }

    #[test]
    fn an_adaptation_keeps_the_readers_words() {
        check("adapt this page for a beginner", Scope::OpenPage, None, Some("for a beginner"));
        check("Adapt this chapter|personalize this chapter for me", Scope::OpenPage, None, Some(""));
        check("Rewrite this page for a Python programmer", Scope::OpenPage, None, Some("for a Python programmer"));
        check("simplify this page", Scope::OpenPage, None, Some("simpler"));
        check("translate this page into plain words", Scope::OpenPage, None, Some("into plain words"));
        check("translate this page into simple Urdu", Scope::OpenPage, Some("Urdu"), Some("into simple Urdu"));
        check("translate this page to Hindi for a child", Scope::OpenPage, Some("Hindi"), Some("for a child"));
    }

    #[test]
    fn other_questions_ask_for_none() {
        let others = "How do I translate a page?|Translate this|translate that into Urdu|translate gear into Urdu|\
                      translate this page into Python|translate the code in this page to Urdu|Simplify this|in Urdu|\
                      Summarise this page in Urdu|explain chapter 3 in Urdu|translate exercise 2 into Urdu|this page|\
                      Is this page in Urdu?|translate this page into a list|rewrite the example on this page in Go||?";
        for question in others.split('|') {
            let request = RewriteRequest::of(question, true, false);
            assert!(request.is_none_or(|it| matches!(it.scope, Scope::Titled(_))), "{question}");
        }
    }

    #[test]
    fn a_bare_this_is_the_page_only_if_nothing_else_is_at_hand() {
        let is_page = |question, selected| RewriteRequest::of(question, false, selected).is_some();
        assert!(is_page("Translate this into Urdu", false) && is_page("Translate this page into Urdu", true));
        assert!(!is_page("Translate this into Urdu", true) && !is_page("Translate this section", true));
        assert!(!is_page("Simplify this", false));
    }
}

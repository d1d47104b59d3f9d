//! Knows when a question is about a part of the book: "this page", "chapter 3", "exercise 2", or the whole.

use askbook_core::{Analyzer, is_among, plain_words, split_number};

const PAGES: &str = "page section lesson article tutorial lecture";
/// In a question on something else, "this module" is more often code.
const LOOSE_PAGES: &str = "module unit part post text doc document guide";
const BOOKS: &str = "book textbook handbook manual course docs documentation site website";
const BOOK_PARTS: &str = "chapters topics contents subjects modules";
/// What is numbered within a page.
const ITEMS: &str = "exercise problem question task step example figure table listing ejercicio exercice aufgabe übung";
const SUMMARY_WORDS: &str = "summary summarise summarize summarised summarized sum recap overview outline gist tldr tl;dr \
                             takeaways takeaway synopsis";
const QUIZ_WORDS: &str = "quiz flashcards";
/// Words that ask for an account of a place, without naming anything in it.
const ACCOUNT_WORDS: &str = "all available brief briefly concepts contain contains content cover covered covers discuss \
    discussed discusses entire few help idea ideas important include included includes key learn learned list main me \
    organised organized point points questions quick quickly read reading remember review short solution solve \
    structure structured table translate talk talks taught teaches test things through topic understanding up walk whole";
const THIS_PAGE_ELSEWHERE: &str = "esta página|este capítulo|diese seite|dieser seite|dieses kapitel|diesem kapitel|\
    cette page|ce chapitre|questa pagina|эту страницу|этой странице|эта страница|هذه الصفحة|اس صفحے|یہ صفحہ|اس باب|\
    इस पेज|इस पृष्ठ|本页|这一页|这页|这个页面|本章|このページ|この章|이 페이지";
const NUMBERS: &str = "one two three four five six seven eight nine ten eleven twelve";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
/// A translated "Tell me about" has up to this many words that we do not know.
const WORDS_BESIDE_A_TITLE: usize = 2;

/// Some pages of the book.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scope {
    OpenPage,
    /// The open page, with any pages under it.
    OpenChapter,
    /// A word such as `chapter`, and its number.
    Numbered(String, String),
    /// The page or section of this title.
    Titled(String),
    Book,
}

/// The part of the book that a question is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Location {
    pub scope: Scope,
    /// Something numbered within it, such as `exercise 2`.
    pub item: Option<String>,
    /// What is asked there, unless the question is about all of it.
    pub question: Option<String>,
}

impl Location {
    pub fn whole(scope: Scope) -> Self {
        Self { scope, item: None, question: None }
    }

    /// `is_vague` says whether some words name no subject. In a conversation, a bare "summarise" is about the last answer.
    /// Otherwise it is about the open page.
    pub(super) fn of(
        question: &str,
        is_in_conversation: bool,
        analyzer: &Analyzer,
        is_vague: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        if let Some(title) = quoted_title(question, analyzer, is_vague) {
            return Some(Self::whole(Scope::Titled(title.into())));
        }
        let plain = plain_words(question);
        if THIS_PAGE_ELSEWHERE.split('|').any(|phrase| plain.contains(plain_words(phrase).trim_start())) {
            return Some(Self::whole(Scope::OpenPage));
        }
        let lower = askbook_core::lowercase(question);
        let mut words: Vec<&str> = lower
            .split_whitespace()
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '`'))
            .collect();
        let (mut scope, mut item) = (None, None);
        while let Some((word, number)) = take_numbered(&mut words) {
            if is_among(ITEMS, &word) {
                item = Some(format!("{word} {number}"));
            } else {
                scope = Some(Scope::Numbered(word, number));
            }
        }
        let has = |words: &[&str], list: &str| words.iter().any(|word| is_among(list, word));
        let open = take_pair(&mut words, "this current", "chapter").then_some(Scope::OpenChapter);
        let open = open.or_else(|| take_pair(&mut words, "this current", PAGES).then_some(Scope::OpenPage));
        let scope = scope.or(open).or_else(|| item.is_some().then_some(Scope::OpenPage));

        let lists = [PAGES, LOOSE_PAGES, BOOKS, BOOK_PARTS, SUMMARY_WORDS, QUIZ_WORDS, ACCOUNT_WORDS, "chapter"];
        let own: Vec<_> = words.iter().copied().filter(|word| !lists.iter().any(|list| is_among(list, word))).collect();
        let own = own.join(" ");
        let is_about_all = is_vague(&own);
        if let Some(scope) = scope {
            return Some(Self { scope, item, question: (!is_about_all).then_some(own) });
        }

        let is_summary =
            has(&words, SUMMARY_WORDS) || (has(&words, "main key") && has(&words, "points ideas concepts"));
        let wants_account =
            is_summary || has(&words, "about in cover covers covered contain learn teach list there table");
        let is_quiz = !has(&words, "how")
            && (has(&words, QUIZ_WORDS) && has(&words, "me my") || take_pair(&mut words, "test", "me my"));
        let scope = if !is_about_all || has(&words, "it that them") {
            return None;
        } else if take_pair(&mut words, "the", PAGES) || take_pair(&mut words, "this", LOOSE_PAGES) {
            Some(Scope::OpenPage)
        } else if take_pair(&mut words, "the", "chapter") {
            Some(Scope::OpenChapter)
        } else if (has(&words, BOOKS) || has(&words, BOOK_PARTS)) && !has(&words, "here") {
            (wants_account || has(&words, "what which")).then_some(Scope::Book)
        } else {
            let points_at_page = !is_in_conversation && (is_summary || (has(&words, "this here") && words.len() > 1));
            (is_quiz || points_at_page).then_some(Scope::OpenPage)
        };
        scope.map(Self::whole)
    }
}

/// The title in `Tell me about “Gears”`.
fn quoted_title<'a>(question: &'a str, analyzer: &Analyzer, is_vague: &dyn Fn(&str) -> bool) -> Option<&'a str> {
    let (before, rest) = question.split_once(['“', '„', '«', '「', '"'])?;
    let (title, after) = rest.rsplit_once(['”', '“', '»', '」', '"'])?;
    let beside = [before, after].join(" ");
    let latin: String = beside.split_whitespace().filter(|word| word.is_ascii()).flat_map(|word| [word, " "]).collect();
    let is_short = analyzer.terms(&latin).len() <= WORDS_BESIDE_A_TITLE && before.ends_with(|c: char| c != '`');
    let is_only_about_it = is_vague(&beside) || (is_short && rest.contains(['”', '“', '»', '」']));
    (is_only_about_it && !beside.trim().is_empty()).then(|| title.trim())
}

/// Removes a word of `firsts` with the word of `seconds` after it, and says whether there was such a pair.
fn take_pair(words: &mut Vec<&str>, firsts: &str, seconds: &str) -> bool {
    let is_second = |word: &str| is_among(seconds, word.trim_end_matches("'s").trim_end_matches("’s"));
    let at = words.windows(2).position(|pair| is_among(firsts, pair[0]) && is_second(pair[1]));
    at.map(|at| words.drain(at..at + 2)).is_some()
}

/// Removes the first "chapter 3", "chapter three", "third chapter" or "第3章", and gives its word and its number.
fn take_numbered(words: &mut Vec<&str>) -> Option<(String, String)> {
    let spelt = |list: &str, word: &str| list.split(' ').position(|it| it == word).map(|at| (at + 1).to_string());
    let read = |pair: &[&str]| {
        let (word, number) = match spelt(ORDINALS, pair[0]) {
            Some(number) if pair[1] != "step" => (pair[1], number),
            _ => (pair[0], spelt(NUMBERS, pair[1]).unwrap_or_else(|| pair[1].to_ascii_uppercase())),
        };
        let is_counted = number.starts_with(char::is_numeric) || is_among("appendix annex part", word);
        let label = format!("{} {number}", if is_among(ITEMS, word) { "exercise" } else { word });
        let is_label = split_number(&label).is_some_and(|(read, _)| read == number) && !is_among("book day", word);
        (is_counted && is_label).then(|| (word.to_owned(), number))
    };
    if let Some((at, found)) = words.windows(2).enumerate().find_map(|(at, pair)| Some((at, read(pair)?))) {
        words.drain(at..at + 2);
        return Some(found);
    }
    let in_word = |word: &str| split_number(&word[word.find(['第', '제'])?..]).map(|(number, _)| number.to_owned());
    let (at, number) = words.iter().enumerate().find_map(|(at, word)| Some((at, in_word(word)?)))?;
    words.remove(at);
    Some(("第".into(), number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(question: &str, is_in_conversation: bool) -> Option<Location> {
        crate::meaning::Meaning::of(question, is_in_conversation, "en").location
    }

    #[track_caller]
    fn check(questions: &str, expected: Option<Location>) {
        for question in questions.split('|') {
            assert_eq!([of(question, false), of(question, true)], [expected.clone(), expected.clone()], "{question}");
        }
    }

    fn chapter(number: &str) -> Scope {
        Scope::Numbered("chapter".into(), number.into())
    }

    #[test]
    fn the_open_page_is_named_in_many_ways() {
        let page = "summarise this page|What is this page about?|tl;dr of the page|quiz me|Test my understanding|\
                    key takeaways from this section|give me this page's main points|Resume esta página|总结本页";
        check(page, Some(Location::whole(Scope::OpenPage)));
        check("Summarize this chapter|what is the chapter about", Some(Location::whole(Scope::OpenChapter)));
        for question in ["summarise", "TL;DR", "explain this", "What are the key points?"] {
            assert_eq!([of(question, false), of(question, true)], [Some(Location::whole(Scope::OpenPage)), None]);
        }
    }

    #[test]
    fn numbers_name_chapters_and_items() {
        check(
            "chapter 3|What is Chapter three about?|summarise the third chapter",
            Some(Location::whole(chapter("3"))),
        );
        let exercise = |scope| Some(Location { item: Some("exercise 2".into()), ..Location::whole(scope) });
        check("exercise 2|help me solve Exercise #2|the second exercise", exercise(Scope::OpenPage));
        check("exercise 2 of chapter 4.1", exercise(chapter("4.1")));
    }

    #[test]
    fn a_question_may_ask_something_of_a_place() {
        let asked = of("What does chapter 3 say about lidars?", false).unwrap();
        assert_eq!((asked.scope, asked.question.as_deref()), (chapter("3"), Some("what does say about lidars")));
    }

    #[test]
    fn the_whole_book_and_a_title_are_places() {
        let book = "What does the book cover?|what's this book about|table of contents|list the chapters|\
                    Which topics are covered in these docs?|give me an overview of the course";
        check(book, Some(Location::whole(Scope::Book)));
        let titled = "Tell me about “Gears”|explain \"Gears\"|Háblame de «Gears»|请介绍“Gears”";
        check(titled, Some(Location::whole(Scope::Titled("Gears".into()))));
    }

    #[test]
    fn other_questions_name_no_place() {
        let others = "What is the page size?|does the book cover async?|What does the book say about it?|Python 3|\
                      summarise ownership|quiz me on gears|how do I test my code|is this module thread safe?|\
                      \"token expired\"|Why is \"foo\" slow?|what is the first step|an example a beginner can run|docs";
        check(others, None);
    }
}

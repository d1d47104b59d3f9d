//! Decides once what a question's own words say of it. They only choose the first sources: scores say whether it
//! follows up (`search.rs`), and a model may look anywhere else. The lists are fullest for English.

mod location;
mod quiz;
mod rewriting;
mod small_talk;
#[cfg(test)]
mod tests;
mod words;

use askbook_chat::Wanted;
use askbook_core::{Analyzer, is_among, is_unspaced, plain_words};
use askbook_protocol::StockReply;
pub(crate) use location::{Location, Scope};
use quiz::QuizRequest;
pub(crate) use rewriting::RewriteRequest;
use words::*;

/// Nothing after this many characters changes what a question means.
const MAX_CHARS: usize = 2000;
/// A question with more words of its own than this stands by itself, even with an "it" in it.
const MAX_SUBJECT_OF_A_FOLLOW_UP: usize = 5;

/// What a question's words say.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Meaning {
    /// The reply to it, if it is nothing but small talk.
    pub small_talk: Option<StockReply>,
    /// The part of the book that it names.
    pub location: Option<Location>,
    /// Present if it asks for a quiz.
    pub quiz: Option<QuizRequest>,
    /// Whether it sets a task that quotations cannot do.
    pub needs_model: bool,
    pub wanted: Wanted,
    /// Whether it asks how to do something, asks for steps, or is only keywords.
    pub may_want_steps: bool,
    /// The terms that say what it is about. "Why?" has none.
    pub subject: Vec<String>,
    /// The terms that ask about one side of any subject, as "downsides" does.
    pub aspects: Vec<String>,
    /// Whether it has a word such as "it".
    pub refers_back: bool,
    /// Whether its subject has a capital letter that does not just start the sentence.
    pub has_name: bool,
}

impl Meaning {
    pub fn of(question: &str, is_in_conversation: bool, language: &str) -> Self {
        let question: String = question.chars().take(MAX_CHARS).collect();
        let (analyzer, plain) = (Analyzer::new(language), plain_words(&question));
        let words: Vec<&str> = plain.split_whitespace().collect();
        let mut meaning = Self::of_words(&question, named_term(&words), language, &analyzer);
        meaning.small_talk = small_talk::reply_to(&question);
        meaning.wanted = wanted(&plain, &words, &meaning, is_in_conversation, &analyzer);
        meaning.may_want_steps =
            meaning.wanted == Wanted::Method || words.contains(&"steps") || words.len() <= meaning.subject.len() + 1;
        let is_vague = |rest: &str| {
            let Self { subject, aspects, .. } = Self::of_words(rest, None, language, &analyzer);
            subject.is_empty() && aspects.is_empty()
        };
        meaning.location = Location::of(&question, is_in_conversation, &analyzer, &is_vague);
        meaning.quiz = QuizRequest::of(&words, &is_vague);
        meaning.needs_model = meaning.quiz.is_some() || sets_task(&words);
        meaning
    }

    /// Whether the words alone show that it needs the earlier questions.
    pub fn is_follow_up(&self) -> bool {
        self.subject.is_empty() || (self.refers_back && self.subject.len() <= MAX_SUBJECT_OF_A_FOLLOW_UP)
    }

    /// Sorts the words into pronouns, general words, aspects and the subject. The `named` one is always of the subject.
    fn of_words(question: &str, named: Option<&str>, language: &str, analyzer: &Analyzer) -> Self {
        let (mut meaning, pronouns) = (Self::default(), pronouns(language));
        // Scripts without spaces have their small words inside longer runs.
        let mut question = question.to_owned();
        for small in pronouns.split(' ').chain(GENERAL.split(' ')).filter(|word| word.contains(is_unspaced)) {
            meaning.refers_back |= question.contains(small) && is_among(&pronouns, small);
            question = question.replace(small, " ");
        }
        for (at, written) in question.split_whitespace().enumerate() {
            let (plain, terms) = (plain_words(written), analyzer.terms(written));
            let word = plain.split_whitespace().next().unwrap_or_default();
            let is_in = |list: &str| is_among(list, word) || terms.iter().all(|term| is_among(list, term));
            if written.starts_with('`') || named == Some(word) {
                meaning.subject.push(terms.first().cloned().unwrap_or_else(|| word.into()));
            } else if is_among(&pronouns, word) {
                meaning.refers_back = true;
            } else if is_in(GENERAL) {
            } else if is_in(ASPECTS) {
                meaning.aspects.extend(terms);
            } else {
                meaning.has_name |= at > 0 && written.starts_with(char::is_uppercase);
                // Grams overlap, and a name comes again in its parts.
                let is_run = written.contains(is_unspaced);
                meaning.subject.extend(terms.into_iter().step_by(if is_run { 3 } else { usize::MAX }));
            }
        }
        meaning
    }
}

/// Whether `question` cannot be understood without its conversation, by its words alone.
pub fn is_follow_up(question: &str, language: &str) -> bool {
    Meaning::of(question, true, language).is_follow_up()
}

/// The word that is asked about as a term, as in "What does continue do?", however general it is elsewhere.
fn named_term<'a>(words: &[&'a str]) -> Option<&'a str> {
    match words {
        ["what", "does", word, "do" | "mean" | "return"] | ["what", "is" | "s", "a" | "an", word] => {
            Some(*word).filter(|word| !is_among("it this that example alternative", word))
        }
        [.., word, "keyword" | "statement"] => Some(*word).filter(|word| !is_among("the this that", word)),
        _ => None,
    }
}

/// "Translate this" sets a task, and "How do I translate a page?" does not.
fn sets_task(words: &[&str]) -> bool {
    words.iter().find(|word| !is_among(POLITE, word)).is_some_and(|verb| is_among(TASKS, verb))
}

fn wanted(plain: &str, words: &[&str], meaning: &Meaning, is_in_conversation: bool, analyzer: &Analyzer) -> Wanted {
    let has = |list: &str| words.iter().any(|word| is_among(list, word));
    let is_vague = meaning.subject.is_empty() && meaning.aspects.is_empty();
    let is_to_be_shown = has(SHOWING) || is_vague;
    let is_short = (1..=3).contains(&meaning.subject.len()) && meaning.aspects.is_empty() && !meaning.refers_back;
    let is_framed = words.iter().all(|word| is_among(DEFINING, word) || !analyzer.terms(word).is_empty());
    match words {
        _ if has(FORMULA) || plain.contains("公式") || plain.contains("方程") => Wanted::Formula,
        _ if has(CODE) && is_to_be_shown => Wanted::Code,
        _ if has("diagram flowchart") => Wanted::Diagram,
        _ if has("table") && is_to_be_shown => Wanted::Table,
        _ if is_vague && is_in_conversation => Wanted::More,
        _ if plain.contains(" how to ") || (has("how") && has("i we you")) => Wanted::Method,
        // "The default?" and "What does the gain do?" ask about the topic's.
        _ if is_short && is_framed && (!has("the") || has("is are s explain about")) => Wanted::Definition,
        _ => Wanted::Anything,
    }
}

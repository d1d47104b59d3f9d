//! Decides from its words how far a question depends on the ones before it.

use super::query::truncated;
use crate::Analyzer;
use crate::text::{TermKind, TextContext, TextKind, is_among, plain_words};

/// A question with more words of its own than this stands by itself, even with an "it" in it.
const MOST_WORDS_OF_A_FOLLOW_UP: f32 = 4.0;
/// Stems of words that ask for more, or for the same again, without saying of what.
const VAGUE: &str = "again ahead anoth anyth bit brief clarifi clear clearer clearli concis confus continu deeper \
    defin definit describ detail easier elabor eli5 els exact exampl expand explain follow further get give go \
    happen huh keep know littl longer lost mean more much next no ok okay one other plain possibl quit repeat \
    rephras reword said say sens shorten shorter show simpl simpler simpli simplifi someth sorri still summar \
    summari summaris sure teach tell thank understand want way work yeah yes más ejemplo explica mehr beispiel \
    erkläre exemple explique davantage mais exemplo ancora esempio подробнее пример ещё еще مزید مثال المزيد उदाहरण \
    详细 继续 例子 更多 詳し 자세 analog briefli specif unclear tldr tl dr";
const FILLERS: &str = "ah actually eh er hm hmm hmmm oh pls plz really ugh uh um umm well wow";
/// These are as vague, though some of their words name a subject elsewhere.
const IDIOMS: &str = " carry on | common mistakes | for instance | how come | me the code | simple words | simpler words \
    | too long | use case | use cases | wait what | watch out ";
/// Stems of words that ask about one side of a subject, and so need one.
const ASPECTS: &str = "advantag altern bad benefit best better catch caveat cheaper cheapest choos compar comparison \
    con cons cost danger differ disadvantag downsid drawback easiest expens faster fastest good gotcha harder \
    important issu limit matter option overhead perform pick pitfal point prefer pro pros problem purpos reason \
    recommend risk safe safer slower strength trade tradeoff upsid use weak wors worst worth off offs trade-offs \
    trade-off desventajas ventajas nachteile vorteile inconvénients avantages mistak";
/// Stems of words that say what form an answer should take, when they come in a request.
const FORMS: &str = "answer beginn bullet child code diagram english five form format kid languag less like line \
    list make new number old paragraph point put rewrit sentenc short step tabl technic term three turn two version \
    word write year french german spanish chines japanes hindi urdu arab translat sum";
const REQUEST_OPENINGS: &str = "again as can could explain give in just make now please put rewrite say show shorter \
    summarise summarize translate sum";
const ELLIPTICAL_OPENINGS: [&str; 6] = [" what about ", " how about ", " and ", " but ", " or ", " so "];
/// In these, "it" points at nothing.
const EMPTY_ITS: [&str; 7] =
    [" it possible", " it true that", " is it going to rain", " time is it", " day is it", " it rain", " it snow"];

/// How far a question depends on the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    /// "Why?", "Show me an example", "In bullet points please".
    Whole,
    /// "What are the downsides?", "Which is faster?"
    Aspect,
    /// "Is it waterproof?", "What about Windows?"
    FollowUp,
    /// A question with a subject of its own. The conversation only settles close calls.
    Slight,
}

impl Dependence {
    /// Judges `question` by lists of words, which are fullest for English.
    pub fn of(question: &str, analyzer: &Analyzer) -> Self {
        let Words { own, has_aspect, refers_back } = Words::of(question, analyzer);
        match own {
            0.0 if has_aspect => Self::Aspect,
            0.0 => Self::Whole,
            ..=MOST_WORDS_OF_A_FOLLOW_UP if refers_back => Self::FollowUp,
            _ => Self::Slight,
        }
    }

    /// Whether the question needs the earlier ones to be understood.
    pub fn is_follow_up(self) -> bool {
        self != Self::Slight
    }
}

/// Whether a word could stand in a question on any subject.
pub(super) fn is_general(stem: &str, surface: &str) -> bool {
    is_listed(VAGUE, stem, surface) || is_listed(ASPECTS, stem, surface)
}

fn is_listed(list: &str, stem: &str, surface: &str) -> bool {
    is_among(list, stem) || is_among(list, surface)
}

#[derive(Default)]
struct Words {
    /// How many of them name a subject.
    own: f32,
    has_aspect: bool,
    refers_back: bool,
}

impl Words {
    fn of(question: &str, analyzer: &Analyzer) -> Self {
        let question = truncated(question);
        let plain = plain_words(question) + " ";
        let list: Vec<&str> = plain.split_whitespace().collect();
        let (named, is_request) = (named_term(&list), is_request(&list));
        // "How do options work?" names its subject.
        let asks_how = plain.starts_with(" how do") && !plain.starts_with(" how do i ");
        let idioms: String = IDIOMS.split('|').filter(|idiom| plain.contains(idiom)).collect();
        let mut words =
            Self { refers_back: ELLIPTICAL_OPENINGS.iter().any(|it| plain.starts_with(it)), ..Self::default() };
        analyzer.visit(question, TextKind::Question, &mut |term| {
            let is_in = |list: &str| term.context == TextContext::Prose && is_listed(list, term.text, term.surface);
            match term.kind {
                TermKind::Variant | TermKind::Subject => {}
                // "More!" reads like the name of a macro. Its word comes too, and is judged.
                TermKind::Name if term.context == TextContext::Prose && term.surface.ends_with('!') => {}
                _ if term.context == TextContext::Prose && analyzer.refers_back(term.surface) => {
                    words.refers_back |= match term.surface {
                        // Not in "a function that returns".
                        "that" => words.own <= 1.0 || plain.ends_with(" that "),
                        "it" => !EMPTY_ITS.iter().any(|it| plain.contains(it)),
                        _ => true,
                    };
                }
                TermKind::Word if named == Some(term.surface) => words.own += 1.0,
                TermKind::Word if is_request && (is_in(FORMS) || term.text.parse::<u8>().is_ok()) => {}
                TermKind::Word | TermKind::Name if is_in(ASPECTS) && !asks_how => words.has_aspect = true,
                TermKind::Word | TermKind::Gram if is_in(VAGUE) || is_in(FILLERS) || is_in(&idioms) => {}
                TermKind::Word | TermKind::Name | TermKind::Symbol => words.own += 1.0,
                TermKind::StopWord if term.context != TextContext::Prose => words.own += 1.0,
                // Overlapping grams come several to a word.
                TermKind::Gram => words.own += 0.75 / term.text.chars().count() as f32,
                _ => {}
            }
        });
        words
    }
}

/// The word that is asked about as a term, as in "What does continue do?", however vague it is elsewhere.
fn named_term<'a>(words: &[&'a str]) -> Option<&'a str> {
    match words {
        ["what", "does", word, "do" | "mean" | "return"]
        | [.., word, "keyword" | "statement" | "command" | "function" | "method"]
        | ["what", "is" | "s", "a" | "an", word] => Some(word).filter(|&&word| !is_among("example alternative", word)),
        ["what", "is" | "s", word] => {
            Some(word).filter(|word| !word.ends_with("er") && !is_among("best next worse", word))
        }
        _ => None,
    }
    .copied()
}

/// Whether the reader is saying how to answer: "as a table", "bullet points please".
fn is_request(words: &[&str]) -> bool {
    let is_how_to = words.iter().any(|word| is_among("how what", word));
    let opens_so = words.first().is_some_and(|word| is_among(REQUEST_OPENINGS, word));
    // "Explain tables" names a subject, and "explain it in a table" a form.
    let has_cue = words.iter().any(|word| is_among("as by in into it like please that this bullet translate", word));
    !is_how_to && has_cue && (opens_so || words.iter().any(|word| is_among("by please bullet", word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(language: &str, questions: &str, expected: Dependence) {
        for question in questions.split('|') {
            assert_eq!(Dependence::of(question, &Analyzer::new(language)), expected, "{question}");
        }
    }

    #[test]
    fn some_questions_name_no_subject() {
        let more = "Why?|Can you show me an example?|Tell me more!|how does it work|go on|anything else?|keep going";
        let again = "I don't understand|I’m confused|Sorry, I still don't get it|can you rephrase that|\
                     shorter please|hmm, I'm lost|wait, what|carry on|for instance?";
        let form = "in bullet points please|as a table|Put that in 3 sentences|step by step|explain it like I'm five";
        [more, again, form].iter().for_each(|questions| check("en", questions, Dependence::Whole));
        let aspects = "What are the downsides?|Which is better?|any drawbacks|pros and cons?|which one should I use?|\
                       What's the catch?|What is faster?|Are there alternatives?|what are the trade-offs";
        check("en", aspects, Dependence::Aspect);
    }

    #[test]
    fn some_point_back_and_add_a_subject() {
        check("en", "Is it waterproof?|What about indoors?|can I switch off that?", Dependence::FollowUp);
        check("zh", "它防水吗？", Dependence::FollowUp);
    }

    #[test]
    fn the_rest_stand_by_themselves() {
        let standing = "What is a lidar?|Show an example of odometry|Is it possible to charge indoors?|explain `as`|\
                        a cheap sensor that sees glass|Why does the left motor overheat when I run it backwards?|\
                        What does `continue` do?|what does else mean|What is a table?|Explain lists|the go command|\
                        Is it going to rain tomorrow?|What time is it?|How do options work?|What are the downsides of sonar?";
        check("en", standing, Dependence::Slight);
    }
}

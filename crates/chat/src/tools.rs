//! The lines with which a model starts a reply: to ask for more sources, to hand over to a task, to say that the book
//! does not answer, or to judge an answer in a quiz.
//!
//! They are plain text, since small models lack tool calls and an application's function has only text.

use askbook_protocol::{Verdict, preview};

pub(crate) const SEARCH: &str = "SEARCH";
pub(crate) const READ: &str = "READ";
pub(crate) const QUIZ: &str = "QUIZ";
pub(crate) const TRANSLATE: &str = "TRANSLATE";
pub(crate) const ADAPT: &str = "ADAPT";
pub(crate) const DECLINE: &str = "NOT IN THE BOOK";
pub(crate) const DECLINE_SELECTION: &str = "NOT IN THE SELECTION";
pub(crate) const VERDICT: &str = "VERDICT";
const CALLS: [&str; 5] = [SEARCH, READ, QUIZ, TRANSLATE, ADAPT];
const DECLINES: [&str; 2] = [DECLINE, DECLINE_SELECTION];
/// What models put around a line: emphasis, code marks, bullets and quotation marks.
const DECORATION: &str = "*_`#>-\"'";
const MAX_CALLS: usize = 3;
const MAX_ARGUMENT_CHARS: usize = 200;
/// A reply is held back no further than this, however its lines run on.
const MAX_OPENING_BYTES: usize = 3000;

/// What a prompt lets the model do beside answering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tools {
    /// Nothing. The model is not told of the lines, and its reply is not searched for them.
    #[default]
    Off,
    /// Search, read or decline.
    All,
    /// Only decline, since this is the last call.
    Spent,
    /// Only decline, since the answer is to come from the selection alone.
    Selection,
    /// Only give a verdict on the reader's answer.
    Verdict,
}

/// A request for more sources, or for a task that has prompts of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToolCall {
    /// Search for these words.
    Search(String),
    /// Read the page or section of this name.
    Read(String),
    /// Start a quiz on this page, section or subject.
    Quiz(String),
    /// Translate the open page into this language.
    Translate(String),
    /// Adapt the open page in this way.
    Adapt(String),
}

impl ToolCall {
    fn new(name: &str, argument: String) -> Self {
        match name {
            SEARCH => Self::Search(argument),
            READ => Self::Read(argument),
            QUIZ => Self::Quiz(argument),
            TRANSLATE => Self::Translate(argument),
            _ => Self::Adapt(argument),
        }
    }

    pub(crate) fn line(&self) -> String {
        match self {
            Self::Search(words) => format!("{SEARCH}: {words}"),
            Self::Read(name) => format!("{READ}: {name}"),
            Self::Quiz(subject) => format!("{QUIZ}: {subject}"),
            Self::Translate(language) => format!("{TRANSLATE}: {language}"),
            Self::Adapt(way) => format!("{ADAPT}: {way}"),
        }
    }
}

/// What a model chose to do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Decision {
    /// Its text is the answer.
    #[default]
    Answer,
    /// Its text, if any, says why the book does not answer.
    Decline,
    /// Its text explains this verdict, and may go on to the next question.
    Judge(Verdict),
    /// Its text helps with a question that stays open.
    Hint,
    /// Its text, if any, ends a quiz that the reader wants no more of.
    Stop,
    /// It wrote no answer. There are no calls if it garbled them all, or was not to make any.
    Look(Vec<ToolCall>),
}

/// Reads the start of a reply. Gives the decision and the byte from which the reader may see the text, or `None` while
/// that depends on what is still to come.
pub(crate) fn read_opening(reply: &str, tools: Tools, is_complete: bool) -> Option<(Decision, usize)> {
    if tools == Tools::Off {
        return Some((Decision::Answer, 0));
    }
    let is_complete = is_complete || reply.len() > MAX_OPENING_BYTES;
    if tools == Tools::Verdict {
        return read_verdict(reply, is_complete);
    }
    let (mut calls, mut rest) = (Vec::new(), reply);
    while let Some((name, after)) = CALLS.iter().find_map(|&it| Some((it, after_name(rest, it)?))) {
        let (line, later) = after.split_once('\n').or(is_complete.then_some((after, "")))?;
        let call = clean(bare(line).trim_end_matches(is_decoration)).map(|argument| ToolCall::new(name, argument));
        calls.extend(call.filter(|call| tools == Tools::All && calls.len() < MAX_CALLS && !calls.contains(call)));
        rest = later;
    }
    let next = bare(rest);
    if !is_complete && CALLS.iter().chain(&DECLINES).any(|name| may_become(next, name)) {
        return None;
    }
    if !calls.is_empty() || (rest.len() < reply.len() && next.is_empty()) {
        return Some((Decision::Look(calls), reply.len()));
    }
    let declined = DECLINES.iter().find_map(|line| next.strip_prefix(line));
    match declined.filter(|after| !after.starts_with(char::is_alphanumeric)) {
        Some(after) => Some((Decision::Decline, reply.len() - explanation(after, is_complete)?.len())),
        None => Some((Decision::Answer, reply.len() - rest.trim_start().len())),
    }
}

fn read_verdict(reply: &str, is_complete: bool) -> Option<(Decision, usize)> {
    let Some(after) = after_name(reply, VERDICT).map(bare) else {
        return (is_complete || !may_become(reply, VERDICT)).then_some((Decision::Answer, 0));
    };
    let (word, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
    let start = reply.len() - explanation(after, is_complete)?.len();
    Some(match word.to_ascii_lowercase().as_str() {
        "right" | "correct" => (Decision::Judge(Verdict::Right), start),
        "partly" | "partial" | "partially" => (Decision::Judge(Verdict::Partly), start),
        "wrong" | "incorrect" => (Decision::Judge(Verdict::Wrong), start),
        "skipped" | "skip" => (Decision::Judge(Verdict::Skipped), start),
        "stop" => (Decision::Stop, start),
        "hint" => (Decision::Hint, start),
        "other" => (Decision::Look(Vec::new()), reply.len()),
        _ => (Decision::Answer, reply.len() - word.len() - after.len()),
    })
}

/// What stands `after` a marker, once it has begun.
fn explanation(after: &str, is_complete: bool) -> Option<&str> {
    // Marks that touch the marker close it. After a space they may open the explanation.
    let is_mark = |c: char| ".,:;!-–—".contains(c);
    let explanation = after
        .trim_start_matches(|c| is_mark(c) || DECORATION.contains(c))
        .trim_start_matches(|c: char| is_mark(c) || c.is_whitespace());
    (is_complete || !explanation.is_empty()).then_some(explanation)
}

/// What follows `name:` at the start of `text`.
pub(crate) fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    bare(text).strip_prefix(name)?.trim_start_matches(is_decoration).strip_prefix(':')
}

/// Whether more letters could make `text` start with `name`.
pub(crate) fn may_become(text: &str, name: &str) -> bool {
    name.starts_with(text.trim_matches(is_decoration))
}

fn is_decoration(c: char) -> bool {
    c.is_whitespace() || DECORATION.contains(c)
}

fn bare(text: &str) -> &str {
    text.trim_start_matches(is_decoration)
}

fn clean(argument: &str) -> Option<String> {
    argument.contains(char::is_alphanumeric).then(|| preview(argument, MAX_ARGUMENT_CHARS))
}

/// Bounds the queries of an application's planner as a model's are: a few distinct ones, each on one short line.
pub fn sanitize_queries(given: &[String]) -> Vec<String> {
    let mut queries = Vec::new();
    for query in given.iter().filter_map(|query| clean(query)) {
        if queries.len() < MAX_CALLS && !queries.contains(&query) {
            queries.push(query);
        }
    }
    queries
}

#[cfg(test)]
mod tests {
    use askbook_protocol::PromptOptions;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{self, letters, prompt_with, seeded, text_of};
    use crate::{Answer, AnswerWriter, Ask, Ending};

    fn stream<'a>(tools: Tools, pieces: impl IntoIterator<Item = &'a str>) -> (Answer, Vec<String>) {
        testing::stream(
            &prompt_with(Ask { tools, ..Ask::default() }, &PromptOptions::default()),
            pieces,
            Ending::Complete,
        )
    }

    #[track_caller]
    fn check(tools: Tools, reply: &str, decision: Decision, text: &str) {
        let (answer, seen) = stream(tools, letters(reply));
        assert_eq!((answer.decision, &*answer.text, answer.error), (decision, text, None), "{reply}");
        assert!(seen.iter().all(|seen| text.starts_with(seen)), "{seen:?}");
    }

    #[test]
    fn calls_are_read_however_they_are_dressed() {
        let calls = || Decision::Look(vec![ToolCall::Search("gear ratio".into()), ToolCall::Read("Gears".into())]);
        for reply in [
            "SEARCH: gear ratio\nREAD: Gears",
            "\n**SEARCH:** \"gear  ratio\"\r\n\n- **READ**: `Gears`\nI hope that helps.",
            "<think>SEARCH: no</think>```\nSEARCH: gear ratio\nSEARCH: gear ratio\nSEARCH: ...\nREAD: Gears\n```",
        ] {
            check(Tools::All, reply, calls(), "");
        }
        let (many, _) = stream(Tools::All, ["SEARCH: a\nSEARCH: b\nSEARCH: c\nSEARCH: d"]);
        assert!(matches!(many.decision, Decision::Look(calls) if calls.len() == 3));
    }

    #[test]
    fn a_decline_shows_only_its_explanation() {
        for line in ["NOT IN THE BOOK\n", "**NOT IN THE BOOK.** ", "NOT IN THE BOOK — "] {
            check(
                Tools::Spent,
                &format!("{line}**Gears** are nearest [2]."),
                Decision::Decline,
                "**Gears** are nearest [2].",
            );
        }
        check(Tools::All, "NOT IN THE BOOK", Decision::Decline, "");
        let (answer, _) = stream(Tools::All, ["NOT IN THE BOOK\nSee [2]."]);
        assert_eq!((answer.claims[0].marker.start, answer.claims[0].marker.end), (4, 7));
    }

    #[test]
    fn a_verdict_shows_only_its_explanation() {
        for line in ["VERDICT: wrong\n", "**VERDICT: Wrong**\n\n", "VERDICT: `incorrect` — "] {
            check(Tools::Verdict, &format!("{line}*It* is [1]."), Decision::Judge(Verdict::Wrong), "*It* is [1].");
        }
        check(Tools::Verdict, "VERDICT: hint\nThink.", Decision::Hint, "Think.");
        check(Tools::Verdict, "VERDICT: other\nBye.", Decision::Look(Vec::new()), "");
        check(Tools::Verdict, "VERDICT: Good try.", Decision::Answer, "Good try.");
        check(Tools::Verdict, "Right! SEARCH: is one.", Decision::Answer, "Right! SEARCH: is one.");
    }

    #[test]
    fn anything_else_is_the_answer_and_is_not_held_back() {
        for reply in
            ["Search: use the box.", "README files help.", "- NOTE this", "Yes.\nSEARCH: is a keyword.", "READ"]
        {
            check(Tools::All, reply, Decision::Answer, reply);
        }
        check(Tools::Off, "SEARCH: gears", Decision::Answer, "SEARCH: gears");
        assert_eq!(stream(Tools::All, letters("So")).1, ["So"]);
        assert_eq!(stream(Tools::All, letters("It")).1, ["I", "It"]);
    }

    #[test]
    fn calls_that_are_garbled_or_too_late_are_dropped() {
        check(Tools::All, "SEARCH:\nGears mesh.", Decision::Answer, "Gears mesh.");
        check(Tools::Spent, "SEARCH: gears\n\nGears mesh.", Decision::Answer, "Gears mesh.");
        check(Tools::All, "SEARCH:", Decision::Look(Vec::new()), "");
        check(Tools::Spent, "READ: Gears", Decision::Look(Vec::new()), "");
    }

    #[test]
    fn a_stop_leaves_no_half_of_a_marker() {
        let prompt = prompt_with(Ask { tools: Tools::All, ..Ask::default() }, &PromptOptions::default());
        let mut writer = AnswerWriter::new(&prompt);
        writer.push("SEA", &mut |_| {});
        assert_eq!(writer.finish(Ending::Stopped, &mut |_| {}).text, "");
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn how_a_reply_is_split_changes_nothing(reply in text_of("SEARCH|READ|NOT IN THE BOOK|VERDICT:|right|:|*|-| |\n|é|word|[1]|.", 10), kind in 0..3usize) {
            let tools = [Tools::All, Tools::Spent, Tools::Verdict][kind];
            let (split, seen) = stream(tools, letters(&reply));
            prop_assert!(seen.iter().all(|seen| split.text.starts_with(seen)));
            prop_assert_eq!(split, stream(tools, [&*reply]).0);
        }
    }
}

//! The lines with which a model ends a reply, to offer the reader things to say next.

use askbook_protocol::{Choice, preview};

use crate::citations::remove_citations;
use crate::tools::{after_name, may_become};

pub(crate) const CHOICE: &str = "CHOICE";
const MAX_CHOICES: usize = 5;
const MAX_CHOICE_CHARS: usize = 300;
/// More than this is no list of choices, and holding it back would cost its length for each piece.
const MAX_HELD_BYTES: usize = 8000;

/// How much of `tail`, the end of a reply, is text for the reader. The rest is choices, or may become so if the reply
/// `goes_on`.
pub(crate) fn text_length(tail: &str, goes_on: bool) -> usize {
    let (mut end, mut is_held) = (tail.len(), goes_on);
    while let Some((before, line)) = tail[..end].rsplit_once('\n') {
        let is_choice = after_name(line, CHOICE).is_some();
        let is_undecided = goes_on && end == tail.len() && may_become(line, CHOICE);
        if !is_choice && !is_undecided && !line.trim().is_empty() {
            break;
        }
        (end, is_held) = (before.len(), is_held || is_choice);
    }
    if is_held && tail.len() - end <= MAX_HELD_BYTES { end } else { tail.len() }
}

/// The choices among `lines`.
pub(crate) fn read(lines: &str) -> Vec<Choice> {
    let mut choices: Vec<Choice> = Vec::new();
    for written in lines.lines().filter_map(|line| after_name(line, CHOICE)) {
        // Emphasis may close at the colon, or at the end of the line. Any other sign may be part of an option.
        let text = written.strip_prefix("**").unwrap_or(written).trim();
        let text = text.strip_suffix("**").filter(|rest| !rest.contains("**")).unwrap_or(text);
        let choice = Choice { text: preview(&remove_citations(text), MAX_CHOICE_CHARS), topic: None };
        if !choice.text.is_empty() && choices.len() < MAX_CHOICES && !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    choices
}

/// `text` with `choices` as a model wrote them, for a later prompt.
pub fn with_choices(text: &str, choices: &[Choice]) -> String {
    let written = choices.iter().filter(|choice| choice.topic.is_none());
    written.fold(text.into(), |all, choice| format!("{all}\n{CHOICE}: {}", choice.text))
}

#[cfg(test)]
mod tests {
    use askbook_protocol::PromptOptions;
    use proptest::prelude::*;

    use crate::testing::{letters, prompt_with, seeded, stream, text_of};
    use crate::{Answer, Ask, Ending};

    fn answer<'a>(pieces: impl IntoIterator<Item = &'a str>, ending: Ending) -> (Answer, Vec<String>) {
        stream(&prompt_with(Ask { offers_choices: true, ..Ask::default() }, &PromptOptions::default()), pieces, ending)
    }

    #[track_caller]
    fn check(reply: &str, text: &str, choices: &[&str]) {
        let (answer, seen) = answer(letters(reply), Ending::Complete);
        assert_eq!((&*answer.text, Vec::from_iter(answer.choices.iter().map(|it| &*it.text))), (text, choices.into()));
        assert!(seen.iter().all(|seen| text.starts_with(seen)), "{seen:?}");
    }

    #[test]
    fn choices_are_read_however_they_are_dressed_and_are_never_shown() {
        check("Yes [1].\n\nCHOICE: Why?\nCHOICE: How [2]?\n", "Yes [1].", &["Why?", "How?"]);
        check("Yes.\n- **CHOICE:** Why?\n\n**CHOICE: How?**\nCHOICE:\nCHOICE: Why?", "Yes.", &["Why?", "How?"]);
        check("Which?\nCHOICE: `a[1]`\nCHOICE: -1\nCHOICE: *p", "Which?", &["`a[1]`", "-1", "*p"]);
    }

    #[test]
    fn such_lines_elsewhere_are_text() {
        for reply in ["Use:\n```yaml\nCHOICE: red\n```", "A\nCHOICE: b\nThen c.", "A\nChoice: b", "A\nCHO", "A\n\n"] {
            check(reply, reply, &[]);
        }
    }

    #[test]
    fn a_reply_that_breaks_off_has_no_half_of_a_choice() {
        for ending in [Ending::Stopped, Ending::Length] {
            for reply in ["Yes.\nCHOI", "Yes.\nCHOICE: Why is [2]"] {
                let (answer, _) = answer([reply], ending.clone());
                assert_eq!((&*answer.text, answer.choices.len(), answer.claims.len()), ("Yes.", 0, 0));
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn how_a_reply_is_split_changes_nothing(reply in text_of("CHOICE|CHOICE:|:|*|-| |\n|\r\n|é|word|[1]|```", 12)) {
            let (split, seen) = answer(letters(&reply), Ending::Complete);
            prop_assert!(seen.iter().all(|seen| split.text.starts_with(seen)));
            prop_assert_eq!(split, answer([&*reply], Ending::Complete).0);
        }
    }
}

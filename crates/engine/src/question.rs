//! Which questions and selections are accepted. Lengths count Unicode characters, after trimming.

use askbook_core::is_unspaced;
use askbook_protocol::{Problem, code};

const MIN_SELECTION_CHARS: usize = 10;
const MAX_SELECTION_CHARS: usize = 5000;

/// How long a question may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct QuestionLimits {
    min: usize,
    max: usize,
}

impl QuestionLimits {
    /// From `min` to `max` characters: by default, 1 to 4,000.
    pub fn new(min: Option<usize>, max: Option<usize>) -> Result<Self, Problem> {
        let max = max.unwrap_or(4000);
        let min = min.unwrap_or(1);
        if min > max {
            let message = format!("options.questionChars.min ({min}) must not be above its max ({max}).");
            return Err(Problem::new(code::INVALID_OPTION, message));
        }
        Ok(Self { min, max })
    }

    /// Returns the question trimmed. A follow-up such as "Why?", or one in Chinese, Japanese or Thai,
    /// may be below the minimum.
    pub fn accept<'a>(&self, question: &'a str, is_follow_up: bool) -> Result<&'a str, Problem> {
        let question = question.trim_matches(is_blank);
        let min = if is_follow_up || question.chars().any(is_unspaced) { 1 } else { self.min };
        check_length("question", question, min, self.max)
    }
}

/// Returns the selection without the blank lines around it. A blank selection is none.
pub fn accept_selection(selection: &str) -> Result<Option<&str>, Problem> {
    let trimmed = selection.trim_matches(is_blank);
    if trimmed.is_empty() {
        return Ok(None);
    }
    check_length("selection", trimmed, MIN_SELECTION_CHARS, MAX_SELECTION_CHARS)?;
    // The first line of a piece of code keeps its indentation.
    let kept = selection.trim_end_matches(is_blank);
    let blank = &kept[..kept.len() - trimmed.len()];
    Ok(Some(if trimmed.contains('\n') { &kept[blank.rfind('\n').map_or(0, |end| end + 1)..] } else { trimmed }))
}

fn check_length<'a>(what: &str, text: &'a str, min: usize, max: usize) -> Result<&'a str, Problem> {
    let (fault, limit) = match text.chars().count() {
        length if length < min => ("short", format!("Its length is {length}, and it needs at least {min} characters.")),
        length if length > max => ("long", format!("It has {length} characters, and may have at most {max}.")),
        _ => return Ok(text),
    };
    Err(Problem::new(format!("{what}_too_{fault}"), format!("The {what} is too {fault}. {limit}")))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::{QuestionLimits, accept_selection};

    fn check(question: &str, is_follow_up: bool, expected: Result<&str, &str>) {
        let outcome = QuestionLimits::new(Some(5), None).unwrap().accept(question, is_follow_up);
        assert_eq!(outcome.as_deref().map_err(|problem| &*problem.code), expected, "{question:?}");
    }

    #[test]
    fn questions_are_measured_in_characters() {
        check("  What?\n", false, Ok("What?"));
        check("Why?", false, Err("question_too_short"));
        check("کیوں", false, Err("question_too_short"));
        check(&"🤖".repeat(4000), false, Ok(&"🤖".repeat(4000)));
        check(&"a".repeat(4001), true, Err("question_too_long"));
    }

    #[test]
    fn follow_ups_and_unspaced_scripts_may_be_short_but_not_blank() {
        check("Why?", true, Ok("Why?"));
        for question in ["为何", "なぜ", "ทำไม"] {
            check(question, false, Ok(question));
        }
        check(" \u{200b} ", true, Err("question_too_short"));
    }

    #[test]
    fn limits_must_leave_room_for_a_question() {
        assert_eq!(QuestionLimits::new(Some(4001), None).unwrap_err().code, "invalid_option");
        assert_eq!(QuestionLimits::new(None, Some(3)).unwrap().accept("π", false), Ok("π"));
    }

    #[test]
    fn selections_have_10_to_5000_characters() {
        assert_eq!(accept_selection(" \n"), Ok(None));
        assert_eq!(accept_selection(" ten chars! "), Ok(Some("ten chars!")));
        assert_eq!(accept_selection("ééééééééé").unwrap_err().code, "selection_too_short");
        assert!(accept_selection(&"é".repeat(5000)).is_ok());
        assert_eq!(accept_selection(&"é".repeat(5001)).unwrap_err().code, "selection_too_long");
    }

    #[test]
    fn selected_code_keeps_its_indentation() {
        assert_eq!(accept_selection("\n\n    if a:\n        b()\n"), Ok(Some("    if a:\n        b()")));
    }
}

//! Knows when a question asks for a quiz, and on what.

use askbook_core::is_among;

use super::words::POLITE;

/// Words that say what kind of quiz is wanted, and nothing of its subject.
const FRAME: &str = "quiz test me my a an on about over give make set start take have with knowledge understanding \
                     question questions another again";

/// A request for a quiz.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct QuizRequest {
    /// What it is to be on, or "" if the words do not say.
    pub subject: String,
    /// How many questions were asked for.
    pub questions: Option<usize>,
}

impl QuizRequest {
    /// "Quiz me on gears" asks for one, and "How do I add a quiz?" does not.
    pub(super) fn of(words: &[&str], is_vague: &dyn Fn(&str) -> bool) -> Option<Self> {
        let request = &words[words.iter().position(|word| !is_among(POLITE, word))?..];
        let is_request = match request {
            ["quiz"] | ["quiz", "on" | "about", ..] | ["quiz" | "test", "me", ..] => true,
            ["test", "my", "knowledge" | "understanding", ..] => true,
            ["give" | "set", "me", rest @ ..] | ["make" | "start", rest @ ..] => {
                rest.iter().take(4).any(|&it| it == "quiz")
            }
            _ => false,
        };
        let count = request.windows(2).find(|pair| is_among("question questions", pair[1])).map(|pair| pair[0]);
        let own = request.iter().copied().filter(|&word| !is_among(FRAME, word) && Some(word) != count);
        let subject = Some(Vec::from_iter(own).join(" ")).filter(|subject| !is_vague(subject)).unwrap_or_default();
        // A model can tell which parts "chapters 1 and 2" are, and a search cannot.
        let names_several = request.iter().any(|word| is_among("chapters sections pages lessons parts", word));
        (is_request && !names_several).then(|| Self { subject, questions: count.and_then(|count| count.parse().ok()) })
    }
}

#[cfg(test)]
mod tests {
    use crate::meaning::Meaning;

    #[track_caller]
    fn check(questions: &str, expected: Option<(&str, Option<usize>)>) {
        for question in questions.split('|') {
            let quiz = Meaning::of(question, true, "en").quiz;
            assert_eq!(quiz.as_ref().map(|it| (&*it.subject, it.questions)), expected, "{question}");
        }
    }

    #[test]
    fn a_quiz_is_asked_for_and_not_just_mentioned() {
        check("Quiz me|quiz|Can you test me on that?|give me another quiz|Test my understanding", Some(("", None)));
        check("Please quiz me on gear ratios|quiz about gear ratios", Some(("gear ratios", None)));
        check("quiz me on gears with 3 questions|Give me a 3 question quiz on gears", Some(("gears", Some(3))));
        check(
            "How do I add a quiz?|test my code|quiz component props|Is there a quiz?|quiz me on chapters 1 and 2",
            None,
        );
    }
}

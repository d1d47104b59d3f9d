//! What makes answers a study companion: who is reading, what they may say next, and how their quiz stands.
//!
//! A turn stores its choices and its quiz, so a new field of those must be optional.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reference::Reference;

/// The first line of a block quote that holds a model's own work, in bold. An interface may show its own translation.
pub const NOT_FROM_THE_BOOK: &str = "Not from the book";

/// Who is reading, in their own words. This shapes answers, quizzes and adapted pages. It is sent to the model, but is
/// not stored with a turn or reported, except that a rewritten page records its language.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Reader {
    /// What the reader knows already, such as "I know Python, but no maths past school." Only the first 500 characters
    /// are used.
    pub background: String,
    /// The language that the reader wants answers in, such as "Urdu" or "ur". Only the first 100 characters are used.
    pub language: String,
}

impl Reader {
    /// How much of `background` a prompt takes.
    pub const BACKGROUND_CHARS: usize = 500;
    /// How much of `language` a prompt takes.
    pub const LANGUAGE_CHARS: usize = 100;

    /// Takes what is blank here from `other`.
    pub fn or(&self, other: &Self) -> Self {
        let either = |own: &str, other: &str| if own.trim().is_empty() { other } else { own }.trim().to_owned();
        Self {
            background: either(&self.background, &other.background),
            language: either(&self.language, &other.language),
        }
    }
}

/// Something that the reader may say next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// The question or reply to pass to `book.ask`. It is one line of Markdown. Treat it as untrusted.
    pub text: String,
    /// The name of a section, if `text` is Askbook's own English question about that section. An interface may then
    /// word the question in another language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
}

/// How a model judged the reader's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The answer is right.
    Right,
    /// A part of the answer is right.
    Partly,
    /// The answer is wrong.
    Wrong,
    /// The reader gave no answer.
    Skipped,
}

/// How a quiz stands after a turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quiz {
    /// The id of the turn that started the quiz.
    pub id: String,
    /// The part of the book, or the subject, that the quiz is on. It is empty for a quiz on selected text.
    pub title: String,
    /// How many questions the quiz has. If the reader ends it early, this becomes the number that they answered.
    pub total: usize,
    /// How many questions the reader has answered.
    pub answered: usize,
    /// How many answers were right.
    pub right: usize,
    /// How many answers were partly right, wrong or skipped. A small model may give no verdict, and the answer then
    /// counts as neither right nor missed.
    pub missed: usize,
    /// How the model judged the answer that the reader gave in this turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The passages for the open question, and for each question after it. They give the answers away, so do not show
    /// them. The quiz is over when this is empty.
    pub remaining: Vec<Vec<Reference>>,
    /// Once the quiz is over, the `number` of each of the turn's references that is worth reading again.
    pub review: Vec<usize>,
}

impl Quiz {
    /// Whether a question waits for the reader's answer.
    pub fn is_open(&self) -> bool {
        !self.remaining.is_empty()
    }
}

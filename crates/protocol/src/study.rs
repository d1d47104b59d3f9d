//! What makes answers a study companion: who is reading, what they may say next, and how their quiz stands.
//!
//! A turn stores its choices and its quiz, so a new field of those must be optional.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reference::Reference;

/// The first line of a block quote that holds a model's own work, in bold. An interface may show its own translation.
pub const NOT_FROM_THE_BOOK: &str = "Not from the book";

/// Who is reading, in their own words. It goes into prompts, and is never stored with a turn or reported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Reader {
    /// What they know already, such as "I know Python, but no maths past school." A prompt takes 500 characters of it.
    pub background: String,
    /// The language that they want to read, such as "Urdu" or "ur". A prompt takes 100 characters of it.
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
    /// What to pass to `ask`. It is one line of Markdown. Treat it as untrusted.
    pub text: String,
    /// Present if `text` asks about this section, in English. An interface may ask in its own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
}

/// How a model judged the reader's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is right.
    Right,
    /// A part of it is.
    Partly,
    /// It is wrong.
    Wrong,
    /// The reader gave none.
    Skipped,
}

/// How a quiz stands after a turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quiz {
    /// The id of the turn that started it.
    pub id: String,
    /// What it is on: a part of the book, or a subject. Empty for a selection.
    pub title: String,
    /// How many questions it has. If the reader stops it, that is how many they answered.
    pub total: usize,
    /// How many of them the reader has answered.
    pub answered: usize,
    /// How many of those were right.
    pub right: usize,
    /// How many had another verdict. A small model may give no verdict, and the answer then counts as neither.
    pub missed: usize,
    /// That on the answer which this turn judges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The passages for the open question, and for each after it. They give the answers away, so do not show them.
    /// The quiz is over when there are none.
    pub remaining: Vec<Vec<Reference>>,
    /// Once it is over, the numbers of the turn's references that are worth reading again.
    pub review: Vec<usize>,
}

impl Quiz {
    /// Whether a question waits for the reader's answer.
    pub fn is_open(&self) -> bool {
        !self.remaining.is_empty()
    }
}

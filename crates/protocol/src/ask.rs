//! How a question is asked, and what is heard of it until it is answered.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::llm::Sampling;
use crate::search::RankingOptions;
use crate::study::Reader;
use crate::turn::Turn;

/// The options that are stored with a turn, so that `regenerate` asks in the same way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TurnOptions {
    /// True answers from the selected text alone, and gives the model nothing else of the book. It needs `selectedText`
    /// or `selections`. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection_only: Option<bool>,
    /// True starts a quiz: on the selection, on the part of the book that the question names, or else on the open page.
    /// False makes this an ordinary question, which neither starts a quiz nor answers one. Default: decided by the
    /// question's words and the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiz: Option<bool>,
    /// False skips the search, and asks the model with no passages. That needs a model. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retrieval: Option<bool>,
    /// False asks the model for an answer without citation markers such as `[1]`. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub citations: Option<bool>,
    /// True asks for an answer even if the book does not seem to cover the question. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
    /// Asks the model to answer in JSON, which is parsed into the turn's `structured`. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<JsonRequest>")]
    pub json: Option<Value>,
    /// Chooses the passages to answer from. Each field that is set replaces the same field of the book's `search`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<RankingOptions>,
}

/// Whether an answer is to be JSON, and of what shape.
#[derive(JsonSchema)]
#[schemars(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "it only says which JSON the option may be, and the prompt takes that as it is")]
enum JsonRequest {
    /// `true` asks for `{ "answer": …, "confidence": … }`, and `false` for an ordinary answer.
    Wanted(bool),
    /// `{ schema }` asks for JSON that fits your JSON Schema. Askbook does not check the answer against the schema.
    Shaped {
        /// A JSON Schema.
        #[schemars(extend("tsType" = "Json"))]
        schema: Value,
    },
}

/// How to answer a question, for the first time or again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct AnswerOptions {
    /// What the turn remembers.
    #[serde(flatten)]
    pub turn: TurnOptions,
    /// Overrides the endpoint's own.
    #[serde(flatten)]
    pub sampling: Sampling,
    /// The reader's background and language, for this question. A blank field is taken from the book's `reader`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<Reader>,
}

/// Where a new question belongs, and how to answer it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct AskOptions {
    /// The id of the conversation to continue, such as an earlier turn's `sessionId`. Its questions then inform the
    /// search, and its turns go into the prompt. Default: a new conversation.
    pub session_id: Option<String>,
    /// Text that the question is about. It becomes source 1. All the selected texts of a question must have 10 to 5,000
    /// characters together.
    pub selected_text: Option<String>,
    /// Where in the book `selectedText` comes from. A field that is left out is taken from the passage that holds the
    /// text, if the search finds that passage.
    pub selection_source: Option<SelectionPlace>,
    /// Further texts that the question is about. Each becomes a source of its own, after `selectedText`.
    pub selections: Option<Vec<SelectedPart>>,
    /// How to answer.
    #[serde(flatten)]
    pub answer: AnswerOptions,
}

/// One of several selected texts that a question is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SelectedPart {
    /// The selected text.
    pub text: String,
    /// Where in the book the text comes from.
    pub source: Option<SelectionPlace>,
}

/// Where in the book a selected text comes from, for its citation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct SelectionPlace {
    /// The link to the text.
    pub url: String,
    /// The title of the text's page.
    pub title: String,
    /// The nearest heading above the text.
    pub section: String,
}

/// A step on the way to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Progress<'a> {
    /// The question has been stored, further sources are asked for or have come, or its sources are settled.
    Turn {
        /// The turn so far.
        turn: &'a Turn,
    },
    /// The model has begun to reason.
    Thinking,
    /// The answer grew.
    Text {
        /// What was added. If it is empty, what came before was reasoning, and the answer starts again.
        piece: &'a str,
        /// All of it so far. It is not sent, since that would cost the whole answer for each piece.
        #[serde(skip)]
        text: &'a str,
    },
}

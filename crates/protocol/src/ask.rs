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
    /// Answer from the selection alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection_only: Option<bool>,
    /// True starts a quiz: on the selection, on the part of the book that the question names, or else on the open page.
    /// False says that the question neither starts one nor answers one. By default its words and the conversation decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiz: Option<bool>,
    /// False asks the model with no passages. Default true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retrieval: Option<bool>,
    /// False asks for an answer without markers. Default true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub citations: Option<bool>,
    /// Answer even if the book does not seem to cover the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
    /// Ask for JSON, and parse it into the turn's `structured`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<JsonRequest>")]
    pub json: Option<Value>,
    /// Which passages to answer from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<RankingOptions>,
}

/// Whether an answer is to be JSON, and of what shape.
#[derive(JsonSchema)]
#[schemars(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "it only says which JSON the option may be, and the prompt takes that as it is")]
enum JsonRequest {
    /// Any JSON, or none.
    Wanted(bool),
    /// JSON that fits a schema.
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
    /// Who is reading. What is blank here is taken from the book's own `reader`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<Reader>,
}

/// Where a new question belongs, and how to answer it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct AskOptions {
    /// The conversation to continue. By default, a new one.
    pub session_id: Option<String>,
    /// Text to ask about. It becomes source 1.
    pub selected_text: Option<String>,
    /// Where the selection stands. What is left out is taken from the hits.
    pub selection_source: Option<SelectionPlace>,
    /// Further texts to ask about. Each becomes a source of its own, after `selectedText`.
    pub selections: Option<Vec<SelectedPart>>,
    /// How to answer.
    #[serde(flatten)]
    pub answer: AnswerOptions,
}

/// One of several selections.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SelectedPart {
    /// What was selected.
    pub text: String,
    /// Where it stands.
    pub source: Option<SelectionPlace>,
}

/// Where selected text stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct SelectionPlace {
    /// The link to it.
    pub url: String,
    /// The title of its page.
    pub title: String,
    /// Its nearest heading.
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

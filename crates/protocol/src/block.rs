//! The structure of a passage's text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a block holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BlockKind {
    /// A paragraph.
    #[default]
    Prose,
    /// Items with bullets or numbers.
    List,
    /// Fenced lines.
    Code,
    /// Rows between pipes.
    Table,
    /// Display TeX.
    Formula,
    /// A heading inside the passage.
    Heading,
}

/// A stretch of a passage's text that is of one kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Block {
    /// What it holds.
    pub kind: BlockKind,
    /// The character of the passage's text at which it starts.
    pub start: u32,
    /// The character after its last.
    pub end: u32,
    /// The language of code.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub language: String,
    /// The title of code.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// If it began in an earlier passage, the Markdown to put before it: a table's header, a fence or a list's lead-in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub opening: String,
    /// If it goes on in a later passage, the Markdown to put after it: the fence that closes it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub closing: String,
}

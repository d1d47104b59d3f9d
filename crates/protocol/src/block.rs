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

/// What kind of part of a page limits the facts in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScopeKind {
    /// One of several alternatives.
    Tab,
    /// An admonition, or a box that folds away.
    Aside,
}

/// A tab or an aside. What it says is true only under its label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// Which of the two it is.
    pub kind: ScopeKind,
    /// Such as `Windows` or `Deprecated`. It is also the first paragraph inside.
    pub label: String,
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
    /// The Markdown to put before it, if an earlier passage has its start: a table's header, a fence or a list's lead-in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub opening: String,
    /// The Markdown to put after it, if it does not end in its closing fence.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub closing: String,
    /// The tabs and asides that it stands in, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Scope>,
}

impl Block {
    /// Whether the block, whose text this is, only names the tab or aside that it opens.
    pub fn is_label(&self, text: &str) -> bool {
        self.scopes.last().is_some_and(|scope| scope.label == text)
    }
}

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
    /// A fenced code block.
    Code,
    /// A Markdown table.
    Table,
    /// A display formula in TeX.
    Formula,
    /// A heading inside the passage.
    Heading,
}

/// The kind of box around some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScopeKind {
    /// One of several alternatives.
    Tab,
    /// An admonition, or a box that folds away.
    Aside,
}

/// A tab or an aside around some text. The text holds only under its label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// Whether this is a tab or an aside.
    pub kind: ScopeKind,
    /// The label, such as `Windows` or `Deprecated`, of up to 120 characters. It is also the first paragraph inside.
    pub label: String,
}

/// A stretch of a passage's text that is of one kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Block {
    /// What the block holds.
    pub kind: BlockKind,
    /// Where the block starts in the passage's `text`.
    pub start: u32,
    /// The position after the block's last character.
    pub end: u32,
    /// The language of a code block, from its fence.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub language: String,
    /// The title of a code block, from a fence that has `title="timer.py"` or the like.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The Markdown to put before the block if an earlier passage has its start: a table's header, a code fence or the
    /// sentence that leads into a list.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub opening: String,
    /// The Markdown to put after the block if it does not end in its closing fence.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub closing: String,
    /// The tabs and asides around the block, outermost first. There are at most four.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Scope>,
}

impl Block {
    /// Whether the block, whose text this is, only names the tab or aside that it opens.
    pub fn is_label(&self, text: &str) -> bool {
        self.scopes.last().is_some_and(|scope| scope.label == text)
    }
}

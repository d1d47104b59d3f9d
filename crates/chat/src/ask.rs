//! What an answer is made from: a question, its passages and its conversation.

use std::ops::Range;

use askbook_core::blocks_of;
use askbook_protocol::{Block, EarlierTurn, Hit, selection_id};
use serde_json::Value;

/// A question, with everything that may go into its answer.
#[derive(Clone, Copy, Default)]
pub struct Ask<'a> {
    /// The question as the reader wrote it.
    pub question: &'a str,
    /// The retrieved passages, best first.
    pub hits: &'a [Hit],
    /// Texts that the reader asks about. They become the first sources.
    pub selections: &'a [Selection<'a>],
    /// How many of the last `hits` only surround the others. They fill spare room, or complete a quotation.
    pub surrounding: usize,
    /// What kind of answer is wanted.
    pub purpose: Purpose<'a>,
    /// What the question leaves unsaid: the conversation's subject, and a plan's searches.
    pub subject: &'a str,
    /// The book, and the reader's place in it. With it, a prompt has its passages in reading order.
    pub book: Option<BookContext<'a>>,
    /// The earlier turns, oldest first.
    pub history: &'a [EarlierTurn],
    /// The book's language tag, or "" if it is unknown.
    pub language: &'a str,
    /// Leaves the passages out, so that the model answers from what it knows.
    pub no_retrieval: bool,
    /// Asks for an answer without citations.
    pub no_citations: bool,
    /// `true` or `{"schema": …}` asks for JSON.
    pub json: Option<&'a Value>,
}

/// What kind of answer is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose<'a> {
    /// One from the best of the hits.
    #[default]
    Answer,
    /// One from the start of the section of this name, which the hits hold in order.
    Section(&'a str),
    /// Every step of a procedure, which the hits hold in order.
    Steps,
    /// One that covers all the hits, which are in reading order.
    Overview,
    /// An overview of the book that has this outline. Each hit opens a chapter.
    Contents(&'a str),
    /// A few friendly words, from no source.
    Talk,
}

/// What a prompt says of the book. What is unknown is "".
#[derive(Clone, Copy, Debug, Default)]
pub struct BookContext<'a> {
    /// The book's title.
    pub book: &'a str,
    /// The title of the page that is open.
    pub page: &'a str,
}

/// Selected text, and where it stands.
#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    /// The text, which is never cut.
    pub text: &'a str,
    /// The page's title, or "".
    pub title: &'a str,
    /// The nearest heading, or "".
    pub section: &'a str,
}

/// A passage or selection that an answer may cite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// Its number in this answer, from 1.
    pub number: usize,
    /// The passage's id, or `selection`.
    pub chunk_id: String,
    /// What the model is told to write in order to cite it.
    pub marker: String,
    /// Its position in [`Ask::hits`], or `None` for a selection.
    pub hit: Option<usize>,
    /// Its whole text, even if the prompt holds only the start.
    pub text: String,
    /// The title of its page.
    pub title: String,
    /// Its nearest heading.
    pub section: String,
}

impl Source {
    /// Gives the source its number, and the default marker.
    pub(crate) fn numbered(self, number: usize) -> Self {
        Self { number, marker: format!("[{number}]"), ..self }
    }
}

impl Ask<'_> {
    /// Whether the hit at this position is one of those that were looked for, and not of their surroundings.
    pub(crate) fn is_found(&self, position: usize) -> bool {
        position + self.surrounding < self.hits.len()
    }

    /// The selections, then each distinct passage that has text. None has a number yet.
    pub(crate) fn candidates(&self) -> Vec<Source> {
        let source = |hit, id: &str, text: &str, title: &str, section: &str| Source {
            hit,
            chunk_id: id.into(),
            text: text.into(),
            title: title.into(),
            section: section.into(),
            ..Source::default()
        };
        let selected =
            |(it, number): (&Selection, usize)| source(None, &selection_id(number), it.text, it.title, it.section);
        let mut sources: Vec<Source> = self.selections.iter().zip(1..).map(selected).collect();
        let hits = if self.no_retrieval { &[] } else { self.hits };
        for (at, Hit { passage, .. }) in hits.iter().enumerate() {
            if !sources.iter().any(|other| other.hit.is_some() && other.chunk_id == passage.id) {
                sources.push(source(Some(at), &passage.id, &passage.text, &passage.title, &passage.section));
            }
        }
        sources.retain(|source| !source.text.trim().is_empty());
        sources
    }

    /// The blocks of one of the [candidates](Self::candidates), each with its bytes.
    pub(crate) fn blocks(&self, source: &Source) -> Vec<(Range<usize>, Block)> {
        blocks_of(&source.text, source.hit.map_or(&[], |at| &self.hits[at].passage.blocks))
    }
}

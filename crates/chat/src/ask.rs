//! What an answer is made from: a question, its passages and its conversation.

use std::collections::BTreeSet;
use std::ops::Range;

use askbook_core::{blocks_of, is_among};
use askbook_protocol::{Block, BlockKind, Caveat, EarlierTurn, Hit, Reader, selection_id};
use serde_json::Value;

use crate::Tools;

/// A question, with everything that may go into its answer.
#[derive(Clone, Default)]
pub struct Ask<'a> {
    /// The question as the reader wrote it.
    pub question: &'a str,
    /// The passages, in the order in which they deserve room. One that was read, and not found, has a score of 0.
    pub hits: &'a [Hit],
    /// Texts that the reader asks about. They become the first sources.
    pub selections: &'a [Selection<'a>],
    /// What kind of answer is wanted.
    pub purpose: Purpose,
    /// What the reader wants to be shown.
    pub wanted: Wanted,
    /// The terms that say what the question is about, in order.
    pub subject: &'a [String],
    /// What the conversation is about, if the question follows up. Otherwise "".
    pub topic: &'a str,
    /// The ids of the passages that the reader is looking at: around a selection, or in the last answer's section.
    pub focus: &'a [String],
    /// Why quotations may not be what was asked for.
    pub caveat: Option<Caveat>,
    /// The book, and the reader's place in it. With it, a prompt has its passages in reading order.
    pub book: Option<BookContext<'a>>,
    /// The book's outline, or "".
    pub outline: &'a str,
    /// The parts of the book that were to be read, so that a model can be told how much of each it sees.
    pub extents: &'a [Extent],
    /// The words that were searched for and that the book lacks.
    pub missing_words: &'a [String],
    /// Whether what the model asked for could not be fetched.
    pub is_out_of_reach: bool,
    /// What the model may do beside answering.
    pub tools: Tools,
    /// Whether the model may start a quiz, with [`Tools::All`].
    pub may_quiz: bool,
    /// Whether the model may end with things for the reader to say next.
    pub offers_choices: bool,
    /// Whether the reader wants an answer even if the book has none.
    pub is_forced: bool,
    /// The earlier turns, oldest first.
    pub history: &'a [EarlierTurn],
    /// The book's language tag, or "" if it is unknown.
    pub language: &'a str,
    /// Who is reading.
    pub reader: Reader,
    /// Leaves the passages out, so that the model answers from what it knows.
    pub no_retrieval: bool,
    /// Asks for an answer without citations.
    pub no_citations: bool,
    /// `true` or `{"schema": …}` asks for JSON.
    pub json: Option<&'a Value>,
}

/// What kind of answer is wanted.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Purpose {
    /// One from the best of the hits.
    #[default]
    Answer,
    /// One from the start of the section of this name, which the first so many hits hold in order.
    Section(String, usize),
    /// Every step of a procedure, which the first so many hits hold in order.
    Steps(usize),
    /// One that covers all the hits, which are in reading order.
    Overview,
    /// An overview of the book. Each hit opens a chapter.
    Contents,
    /// A few friendly words, from no source.
    Talk,
}

/// What a question asks to be shown, beside its subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Wanted {
    #[default]
    Anything,
    Definition,
    /// How to do something.
    Method,
    Formula,
    Code,
    Diagram,
    Table,
    /// What has not been said yet.
    More,
}

impl Wanted {
    /// Whether a block is of the very kind that was asked for.
    pub fn is_met_by(self, kind: BlockKind, language: &str) -> bool {
        let is_diagram = is_among("mermaid plantuml dot graphviz d2", language);
        let is_output = is_among("text txt output plaintext log", language);
        match self {
            Self::Formula => kind == BlockKind::Formula,
            Self::Code => kind == BlockKind::Code && !is_diagram && !is_output,
            Self::Diagram => kind == BlockKind::Code && (is_diagram || is_output || language.is_empty()),
            Self::Table => kind == BlockKind::Table,
            _ => false,
        }
    }
}

/// A page or a section that was to be read.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// What it is called.
    pub label: String,
    /// The ids of those of its passages that were read. None, if the book has no such part.
    pub passage_ids: Vec<String>,
    /// How many passages it has.
    pub passage_count: usize,
    /// The labels of its sections.
    pub sections: Vec<String>,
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
    /// Whether the hit at this position belongs to the part that was asked for, and not to its surroundings.
    pub(crate) fn is_asked_for(&self, position: usize) -> bool {
        match self.purpose {
            Purpose::Section(_, count) | Purpose::Steps(count) => position < count,
            _ => true,
        }
    }

    /// Whether a passage was asked for by its place. It is then wanted even if another has the same text.
    pub(crate) fn is_read(&self, id: &String) -> bool {
        self.purpose != Purpose::Answer || self.extents.iter().any(|extent| extent.passage_ids.contains(id))
    }

    /// The selections, then the passages, without those that repeat another or say nothing. None has a number yet.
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
        let (mut ids, mut texts) = (BTreeSet::new(), BTreeSet::new());
        for (at, Hit { passage, .. }) in hits.iter().enumerate() {
            let is_heading =
                !passage.blocks.is_empty() && passage.blocks.iter().all(|it| it.kind == BlockKind::Heading);
            let is_repeat = !texts.insert(passage.text.trim()) && !self.is_read(&passage.id);
            if ids.insert(&passage.id) && !is_repeat && !(is_heading && hits.len() > 1) {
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

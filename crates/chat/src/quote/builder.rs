//! The answer as quotations are added to it.

use askbook_core::Analyzer;
use askbook_protocol::{BlockKind, Claim, Hit, Span, letters};

use super::blocks::{self, QuotableBlock};
use super::excerpt::{BLOCK_CHARS, Excerpt, SourceText, WHOLE_BLOCK_CHARS};
use super::markdown;
use crate::citations::Placed;
use crate::{Answer, Ask, Source};

/// A source, cut up for quoting.
pub(super) struct Quotable<'a> {
    pub source: Source,
    /// `None` for a selection.
    pub hit: Option<&'a Hit>,
    pub blocks: Vec<QuotableBlock>,
}

impl<'a> Quotable<'a> {
    pub fn new(ask: &Ask<'a>, source: Source, analyzer: &Analyzer) -> Self {
        let cut = |(bytes, block)| blocks::cut(&source.text, bytes, block, analyzer);
        let blocks = ask.blocks(&source).into_iter().filter_map(cut).collect();
        Self { hit: source.hit.map(|at| &ask.hits[at]), source, blocks }
    }

    pub fn text<'t>(&'t self, seen: &'t str) -> SourceText<'t> {
        SourceText { whole: &self.source.text, blocks: &self.blocks, seen }
    }

    /// The name of the section that a block stands in. Short sections share a passage.
    pub fn section_at(&self, block: usize) -> &str {
        let is_heading = |it: &&QuotableBlock| it.kind == BlockKind::Heading;
        match self.blocks[..=block].iter().rfind(|it| is_heading(it) && it.flows_into(&self.blocks[block])) {
            Some(heading) => &self.source.text[heading.bytes()],
            // A hit is named for the section that matched, which may be a later one.
            None if self
                .blocks
                .iter()
                .filter(is_heading)
                .any(|it| self.source.text[it.bytes()] == self.source.section) =>
            {
                ""
            }
            None => &self.source.section,
        }
    }

    pub fn shares_section_with(&self, other: &Self) -> bool {
        let is_same_page = self.hit.zip(other.hit).is_some_and(|(a, b)| a.passage.document_id == b.passage.document_id);
        is_same_page && self.source.section == other.source.section
    }

    /// The one of `all` that comes next in the same section.
    pub fn successor<'q>(&self, all: &'q [Self]) -> Option<&'q Self> {
        let next = self.hit?.passage.index.checked_add(1)?;
        all.iter()
            .find(|other| other.shares_section_with(self) && other.hit.is_some_and(|hit| hit.passage.index == next))
    }
}

/// A name after that of what it stands in, unless the two are the same.
pub(super) fn trail(outer: &str, name: &str) -> String {
    let mut names = vec![outer, name];
    names.retain(|name| !name.trim().is_empty());
    names.dedup();
    names.join(" › ")
}

#[derive(Clone, Default)]
pub(super) struct AnswerBuilder {
    pub sources: Vec<Source>,
    pub answer: Answer,
    /// The letters of all that has been quoted. Passages overlap, and a selection is part of one.
    pub seen: String,
    /// How many excerpts there are.
    pub count: usize,
    /// The heading of the last, with its labels. Excerpts under one heading share a block quote.
    pub heading: String,
    pub no_citations: bool,
}

impl AnswerBuilder {
    /// The number of `source`, which is listed if it is not yet.
    pub fn list(&mut self, source: &Source) -> usize {
        let known = self.sources.iter().position(|it| it.hit == source.hit && it.chunk_id == source.chunk_id);
        1 + known.unwrap_or_else(|| {
            self.sources.push(source.clone().numbered(self.sources.len() + 1));
            self.sources.len() - 1
        })
    }

    /// Quotes an excerpt of `from`, under `heading`. If its passage breaks off and one of `all`
    /// goes on, that is quoted too, with a citation of its own.
    pub fn quote(&mut self, from: &Quotable, heading: &str, mut excerpt: Excerpt, all: &[Quotable]) {
        let next = if excerpt.breaks_off() { from.successor(all) } else { None };
        let seen = self.seen.clone();
        let is_among_steps = excerpt.parts.iter().any(|part| from.text("").is_steps(part.block));
        let continuation = next.and_then(|next| {
            let (text, first) = (next.text(&seen), next.blocks.first()?);
            let goes_on = !is_among_steps || text.is_steps(first) || first.kind == BlockKind::Code;
            let limit = if first.kind == BlockKind::Prose { BLOCK_CHARS } else { WHOLE_BLOCK_CHARS };
            let stays_inside = excerpt.parts.last()?.block.flows_into(first);
            (goes_on && stays_inside && text.next_new(0) == Some((0, 0)))
                .then(|| (next, Excerpt::new(text, 0, text.forwards(0, 0, limit), 0).with_ending(true)))
        });
        if continuation.is_none() {
            excerpt.drop_announcement();
        }
        self.write(&from.source, heading, &excerpt);
        if let Some((next, continuation)) = continuation {
            self.quote(next, heading, continuation, all);
        }
    }

    fn write(&mut self, source: &Source, heading: &str, excerpt: &Excerpt) {
        let number = self.list(source);
        self.count += 1;
        let [first, last] = [0, excerpt.parts.len() - 1].map(|at| trail(heading, &excerpt.parts[at].block.labels()));
        let is_repeat = std::mem::replace(&mut self.heading, last) == first && !first.is_empty();
        let (before, after) =
            markdown::block_quote(&source.text, if is_repeat { "" } else { &first }, &excerpt.parts, &self.seen);
        self.seen.extend(excerpt.parts.iter().map(|part| letters(&source.text[part.bytes()]) + " "));
        let text = &mut self.answer.text;
        text.push_str(if is_repeat {
            "\n>\n"
        } else if text.is_empty() {
            ""
        } else {
            "\n\n"
        });
        if self.no_citations {
            text.push_str(before.strip_suffix("\n>\n> ").unwrap_or(before.trim_end()));
        } else {
            text.push_str(&before);
            let marker = Placed::append(text, number).bytes;
            let (marker, support) = (Span::of(text, marker), Span::of(&source.text, excerpt.key.clone()));
            self.answer.claims.push(Claim { number, marker, support, weak: false });
        }
        text.push_str(&after);
    }
}

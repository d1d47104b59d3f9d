//! Plans a rewrite: the parts of the page as it is now, each with the turn that was written of it.

use std::cmp::Reverse;
use std::ops::Range;

use askbook_chat::Language;
use askbook_core::{content_hash, plain_words, to_json};
use askbook_protocol::{
    Adapt, BookPart, Filter, NextPage, OutlineEntry, OutlineKind, Passage, PlannedPart, Problem, Reader, Reference,
    Rewrite, RewriteOptions, RewritePlan, RewrittenPart, State, Turn, preview, safe_link,
};

use super::parts::{Divided, MAX_PART_BYTES};
use crate::gather::{Page, name_in_full, read_page};
use crate::history::{History, written_at};
use crate::hits::unscored;
use crate::ports::{Retriever, on_one_edition};

/// A plan, with what it takes to write its parts.
pub(super) struct Planned {
    pub plan: RewritePlan,
    /// Of each part, the hashes of its blocks and the positions of its passages.
    contents: Vec<(Vec<u32>, Range<usize>)>,
    passages: Vec<Passage>,
}

/// The parts in which `page` would be rewritten, with what `history` has of them. `reader` is the book's own.
pub async fn plan_rewrite(
    book: &impl Retriever,
    history: &History,
    reader: &Reader,
    page: &str,
    options: &RewriteOptions,
) -> Result<RewritePlan, Problem> {
    let reader = options.reader.clone().unwrap_or_default().or(reader);
    Ok(Planned::new(book, history, &reader, page, options).await?.plan)
}

impl Planned {
    pub async fn new(
        book: &impl Retriever,
        history: &History,
        reader: &Reader,
        page: &str,
        options: &RewriteOptions,
    ) -> Result<Self, Problem> {
        let read = async || read_page(book, &book.outline(&Filter::default()).await?, page).await;
        let Page { text: BookPart { entry, markdown, passages }, sections, next } = on_one_edition(book, read).await?;
        let whole = describe(&entry, &markdown, options, reader, &book.language())?;
        let (mut turns, session_id) = history.rewritten(&whole.key, options.session_id.as_deref()).await?;
        // Of two turns for the same text, the better is used.
        turns.sort_by_key(|turn| Reverse((turn.state == State::Completed, written_at(turn))));
        let latest = turns.iter().max_by_key(|turn| written_at(turn)).and_then(|turn| turn.rewrite.as_ref());
        let is_new_version = latest.is_some_and(|part| part.whole.version != whole.version);

        let divided = Divided::new(&markdown, MAX_PART_BYTES);
        let (headed, placed) = (entries_of(&divided, &markdown, &sections), positions(&passages, &markdown));
        let (mut parts, mut contents) = (Vec::new(), Vec::new());
        for units in divided.parts(&Vec::from_iter(turns.iter().map(hashes_of))) {
            let bytes = divided.bytes(&units);
            let first = placed.partition_point(|passage| passage.end <= bytes.start);
            let own = first..placed.partition_point(|passage| passage.start < bytes.end).max(first);
            let section = divided.heading_at(bytes.start).and_then(|at| headed[at]);
            let (heading, url) = match (section, passages.get(first)) {
                (Some(section), _) => (&section.label, &section.url),
                // A PDF may have no headings, but its passages link to their pages.
                (None, Some(passage)) if bytes.start > 0 => (&passage.section, &passage.url),
                _ => (&whole.title, &entry.url),
            };
            let (heading, url, markdown) = (heading.clone(), safe_link(url), divided.text(&units));
            parts.push(PlannedPart { heading, url, markdown, turn: None, changed: false, done: false });
            contents.push((divided.hashes[units].to_vec(), own));
        }
        assign(turns, &mut parts, &Vec::from_iter(contents.iter().map(|(hashes, _)| hashes.as_slice())));

        let changed = is_new_version || parts.iter().any(|part| part.changed);
        let next = next.map(|it| NextPage { page: it.document_id, title: it.title, url: safe_link(&it.url) });
        let plan = RewritePlan { whole, url: safe_link(&entry.url), session_id, changed, parts, next };
        Ok(Self { plan, contents, passages })
    }

    /// What the turn of the part at `index` says of it.
    pub fn part(&self, index: usize, asked: bool) -> RewrittenPart {
        let RewritePlan { whole, parts, .. } = &self.plan;
        let (heading, url, hashes) =
            (parts[index].heading.clone(), parts[index].url.clone(), self.contents[index].0.clone());
        RewrittenPart { whole: whole.clone(), index, count: parts.len(), heading, url, asked, hashes }
    }

    /// Copies of the passages of the part at `index`.
    pub fn references(&self, index: usize, book: &impl Retriever) -> Vec<Reference> {
        let passages = self.passages[self.contents[index].1.clone()].iter().zip(1..);
        passages.map(|(passage, number)| book.reference(number, &unscored(passage.clone()))).collect()
    }
}

/// What is to be made of the page or section `entry`, whose text is `markdown`.
fn describe(
    entry: &OutlineEntry,
    markdown: &str,
    options: &RewriteOptions,
    reader: &Reader,
    book_language: &str,
) -> Result<Rewrite, Problem> {
    let adapt = match &options.adapt {
        None | Some(Adapt::ToReader(false)) => None,
        Some(Adapt::AsAsked(words)) if !words.trim().is_empty() => {
            Some(Adapt::AsAsked(preview(words, Reader::BACKGROUND_CHARS)))
        }
        Some(_) => Some(Adapt::ToReader(true)),
    };
    let given = options.language.as_ref().filter(|it| !it.trim().is_empty()).unwrap_or(&reader.language);
    let given = preview(given, Reader::LANGUAGE_CHARS);
    let known = match given.as_str() {
        "" if adapt.is_none() => {
            let message = "Say which language to translate into, or set the reader's language.";
            return Err(Problem::new("language_required", message));
        }
        "" => Language::tagged(book_language),
        given => Language::named(given).or_else(|| Language::tagged(given)),
    };
    let language = known.map_or(given, |it| it.name.into());

    let (page, title) =
        (name_in_full(entry), if entry.kind == OutlineKind::Section { &entry.label } else { &entry.title });
    let background =
        if adapt.is_some() { preview(&reader.background, Reader::BACKGROUND_CHARS) } else { String::new() };
    let key = || hash(&[&page, &plain_words(&language), &to_json(&adapt), &background].map(String::as_str).join("\0"));
    Ok(Rewrite {
        key: options.key.clone().unwrap_or_else(key),
        page,
        title: title.clone(),
        language,
        language_tag: known.map(|it| it.tag.into()),
        direction: known.map(Language::direction),
        adapt,
        version: hash(markdown),
    })
}

fn hash(text: &str) -> String {
    format!("{:016x}", content_hash(text.as_bytes()))
}

fn hashes_of(turn: &Turn) -> &[u32] {
    turn.rewrite.as_ref().map_or(&[], |part| &part.hashes)
}

/// Gives each part the turn that was written of its very text, or else one that was written of an earlier form of it.
fn assign(turns: Vec<Turn>, parts: &mut [PlannedPart], hashes: &[&[u32]]) {
    let mut stale = Vec::new();
    for turn in turns {
        match hashes.iter().position(|&own| own == hashes_of(&turn)) {
            Some(at) if parts[at].turn.is_none() => parts[at].set_turn(turn, false),
            Some(_) => {}
            None => stale.push(turn),
        }
    }
    for turn in stale {
        let Some(then) = &turn.rewrite else { continue };
        let likeness = |at: usize| {
            let shared = hashes[at].iter().filter(|hash| then.hashes.contains(hash)).count();
            usize::from(parts[at].heading == then.heading) + shared
        };
        let free = (0..parts.len()).filter(|&at| parts[at].turn.is_none() && likeness(at) > 0);
        if let Some(at) = free.max_by_key(|&at| (likeness(at), Reverse(at.abs_diff(then.index)))) {
            parts[at].set_turn(turn, true);
        }
    }
}

/// For each heading of the page, its entry among `sections`. Both are in order, but the title has no entry.
fn entries_of<'a>(page: &Divided, markdown: &str, sections: &'a [OutlineEntry]) -> Vec<Option<&'a OutlineEntry>> {
    let mut later = sections;
    let entry = |heading: &Range<usize>| {
        let words = plain_words(&markdown[heading.clone()]);
        let at = later.iter().position(|section| heading.start > 0 && plain_words(&section.label) == words)?;
        let found = &later[at];
        later = &later[at + 1..];
        Some(found)
    };
    page.headings.iter().map(entry).collect()
}

/// Where each passage stands in `markdown`, in rising order. One that a section shares with another is only partly there.
fn positions(passages: &[Passage], markdown: &str) -> Vec<Range<usize>> {
    let mut last = 0..0;
    let position = |(at, passage): (usize, &Passage)| {
        let overlaps = at > 0 && passage.start < passages[at - 1].end;
        let from = if overlaps { last.start } else { last.end };
        last = match markdown.get(from..).and_then(|rest| rest.find(&passage.text)) {
            Some(offset) => from + offset..(from + offset + passage.text.len()).max(last.end),
            None if at + 1 == passages.len() => last.end..markdown.len(),
            None => last.end..last.end + 1,
        };
        last.clone()
    };
    passages.iter().enumerate().map(position).collect()
}

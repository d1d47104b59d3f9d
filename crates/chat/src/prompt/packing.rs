//! Chooses the sources that fit a prompt's budget, and their order.

use askbook_protocol::{BlockKind, Passage, Problem, PromptOptions};

use super::sources::{CitationFormat, Tagged};
use crate::text::{chars, sample_evenly};
use crate::{Ask, Purpose, Source};

/// With less room than this, a source would be little but its tag.
const MIN_SHARE_CHARS: usize = 200;
/// Among several pages, a source needs room to name its own too.
const MIN_SHARE_CHARS_OF_PAGES: usize = 500;

/// The sources that fitted.
#[derive(Default)]
pub(super) struct Packed {
    pub sources: Vec<Source>,
    pub text: String,
    /// How many characters of `text` count against the budget.
    pub counted: usize,
    /// The ids of the passages that `text` has only the start of.
    pub cut: Vec<String>,
}

/// A passage, and the characters that it takes or may take.
type Measured = (Source, usize);

/// Takes the selections, and then passages as the purpose of `ask` wants them. What the model has `seen` is left out.
pub(super) fn pack(ask: &Ask, options: &PromptOptions, seen: &[Source], room: usize) -> Result<Packed, Problem> {
    let format = CitationFormat::new(options.citation_format.as_deref())?;
    let numbered = |source: Source, number: usize| {
        let source = source.numbered(number);
        Source { marker: format.marker(&source), ..source }
    };
    let mut candidates = ask.candidates();
    let repeats = |new: &Source, old: &Source| {
        old.chunk_id == new.chunk_id || (old.text == new.text && !ask.is_read(&new.chunk_id))
    };
    candidates.retain(|new| !seen.iter().any(|old| repeats(new, old)));
    let continuation = |source: &Source| {
        let passage = &ask.hits[source.hit?].passage;
        ask.hits.iter().map(|hit| &hit.passage).find(|next| completes(passage, next))
    };
    // Numbers are not settled yet, so each passage is measured with the longest.
    let last_number = seen.len() + candidates.len();
    let (mut chosen, mut passages) = (Vec::new(), Vec::new());
    for source in candidates.into_iter().map(|source| numbered(source, last_number)) {
        let size = chars(&Tagged::new(ask, &source, continuation(&source).is_some()).whole());
        if source.hit.is_some() { passages.push((source, size)) } else { chosen.push((source, usize::MAX)) }
    }

    let most = options.max_chunks.unwrap_or(PromptOptions::DEFAULT_CHUNKS);
    let is_survey = matches!(ask.purpose, Purpose::Steps(_) | Purpose::Overview | Purpose::Contents);
    let taken = if is_survey { every_section(ask, passages, most, room) } else { best_first(passages, most, room) };
    chosen.extend(if ask.book.is_some() { in_reading_order(ask, taken, !is_survey) } else { taken });

    let is_sent = |id: &str| seen.iter().chain(chosen.iter().map(|(it, _)| it)).any(|it| it.chunk_id == id);
    let mut packed = Packed::default();
    for ((source, room), number) in chosen.iter().zip(seen.len() + 1..) {
        let source = numbered(source.clone(), number);
        let tagged = Tagged::new(ask, &source, continuation(&source).is_some_and(|next| !is_sent(&next.id)));
        let text = tagged.within(*room).ok_or_else(no_room)?;
        if text != tagged.whole() {
            packed.cut.push(source.chunk_id.clone());
        }
        packed.counted += if source.hit.is_some() { chars(&text) } else { 0 };
        packed.text.push_str(&text);
        packed.sources.push(source);
    }
    Ok(packed)
}

/// Whether `next` holds the list, code, table or formula that `passage` leads into or has begun.
pub fn completes(passage: &Passage, next: &Passage) -> bool {
    let follows = next.document_id == passage.document_id && next.index.checked_sub(1) == Some(passage.index);
    let announces = || passage.text.trim_end_matches(['*', '_', ' ', '\n']).ends_with([':', '：']);
    let is_in_section = || next.section == passage.inner_headings.last().map_or(&*passage.section, |it| &it.title);
    let is_block = |kind: BlockKind| !matches!(kind, BlockKind::Prose | BlockKind::Heading);
    follows && is_in_section() && (announces() || next.blocks.first().is_some_and(|block| is_block(block.kind)))
}

/// Each passage that fits whole. The first is cut if it must be.
fn best_first(passages: Vec<Measured>, most: usize, mut room: usize) -> Vec<Measured> {
    let mut taken = Vec::new();
    for (source, size) in passages {
        if taken.len() < most && (taken.is_empty() || size <= room) {
            taken.push((source, size.min(room)));
            room = room.saturating_sub(size);
        }
    }
    taken
}

/// The first passage of every section, cut to an equal share if need be; then their second passages, and so on. If the
/// sections are too many, one page gives an even sample of them, and several pages their first ones.
fn every_section(ask: &Ask, passages: Vec<Measured>, most: usize, room: usize) -> Vec<Measured> {
    let (passages, surrounding): (Vec<_>, Vec<_>) =
        passages.into_iter().partition(|(source, _)| source.hit.is_some_and(|at| ask.is_asked_for(at)));
    let section_of = |(source, _): &Measured| (&passage_of(ask, source).document_id, source.section.clone());
    let mut sections: Vec<&[Measured]> = passages.chunk_by(|a, b| section_of(a) == section_of(b)).collect();
    let leads_take = |sections: &[&[Measured]], share: usize| -> usize {
        sections.iter().map(|section| section[0].1.min(share)).sum()
    };
    let pages: Vec<_> = sections.chunk_by(|a, b| section_of(&a[0]).0 == section_of(&b[0]).0).collect();
    let is_division = pages.len() > 1 && pages.len() < sections.len();
    let least = if is_division { MIN_SHARE_CHARS_OF_PAGES } else { MIN_SHARE_CHARS };
    let fitting = if leads_take(&sections, least) <= room { most } else { room / least }.clamp(1, most.max(1));
    if is_division {
        let first = |count: usize| Vec::from_iter(pages.iter().flat_map(|page| page.iter().take(count)).copied());
        sections = first((2..=fitting).take_while(|&count| first(count).len() <= fitting).last().unwrap_or(1));
    }
    sample_evenly(&mut sections, fitting);
    let mut share = sections.iter().map(|section| section[0].1).max().unwrap_or(0).min(room);
    while leads_take(&sections, share) > room {
        share -= 1 + share / 50;
    }
    let mut wanted: Vec<Measured> =
        sections.iter().map(|section| (section[0].0.clone(), section[0].1.min(share))).collect();
    for depth in 1..sections.iter().map(|section| section.len()).max().unwrap_or(0) {
        wanted.extend(sections.iter().filter_map(|section| section.get(depth)).cloned());
    }
    wanted.extend(surrounding);
    best_first(wanted, most, room)
}

/// Keeps the passages of a page together and in its order. Pages stay in the order of their first. If the best `leads`,
/// its section comes before the rest of its page, since models heed the first source most.
fn in_reading_order(ask: &Ask, mut taken: Vec<Measured>, leads: bool) -> Vec<Measured> {
    let passages: Vec<_> = taken.iter().map(|(source, _)| passage_of(ask, source)).collect();
    taken.sort_by_cached_key(|(source, _)| {
        let passage = passage_of(ask, source);
        let page = passages.iter().position(|it| it.document_id == passage.document_id);
        (page, !(leads && page == Some(0) && passage.section == passages[0].section), passage.index)
    });
    taken
}

fn passage_of<'a>(ask: &Ask<'a>, source: &Source) -> &'a Passage {
    &ask.hits[source.hit.unwrap_or_default()].passage
}

fn no_room() -> Problem {
    Problem::new("invalid_option", "maxContextChars leaves no room for any passage. Raise it; the default is 4000.")
}

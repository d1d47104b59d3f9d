//! Chooses the sources that fit a prompt's budget, and their order.

use askbook_protocol::{Problem, shorten};

use super::sources::{CitationFormat, Tagged, escape_tags, tag};
use crate::text::{chars, sample_evenly};
use crate::{Ask, Purpose, Source};

/// With less room than this, a source would be little but its tag.
const MIN_SHARE_CHARS: usize = 200;

/// The sources that fitted.
#[derive(Default)]
pub(super) struct Packed {
    pub sources: Vec<Source>,
    pub text: String,
    /// How many characters of `text` count against the budget.
    pub counted: usize,
}

/// A passage, and the characters that it takes or may take.
type Measured = (Source, usize);

/// Takes the selections, and then passages as the purpose of `ask` wants them.
pub(super) fn pack(ask: &Ask, format: &CitationFormat, max_chunks: usize, budget: usize) -> Result<Packed, Problem> {
    let numbered = |source: Source, number: usize| {
        let source = source.numbered(number);
        Source { marker: format.marker(&source), ..source }
    };
    let candidates = ask.candidates();
    // Numbers are not settled yet, so each passage is measured with the longest.
    let last_number = candidates.len();
    let (mut chosen, mut passages) = (Vec::new(), Vec::new());
    for source in candidates.into_iter().map(|source| numbered(source, last_number)) {
        match source.hit {
            None => chosen.push((source, usize::MAX)),
            Some(_) => passages.push((source.clone(), chars(&Tagged::new(ask, &source).whole()))),
        }
    }

    let mut packed = Packed::default();
    if let Purpose::Contents(outline) = ask.purpose
        && budget >= 3 * MIN_SHARE_CHARS
    {
        packed.text = tag(" kind=\"outline\"", &shorten(&escape_tags(outline), budget / 3));
        packed.counted = chars(&packed.text);
    }
    let room = budget - packed.counted;
    chosen.extend(match ask.purpose {
        Purpose::Steps | Purpose::Overview | Purpose::Contents(_) => {
            in_reading_order(ask, every_section(ask, passages, max_chunks, room))
        }
        _ => best_first(passages, max_chunks, room),
    });
    // The best passage keeps the first number, wherever on its page it stands.
    let mut chosen: Vec<Measured> =
        chosen.into_iter().zip(1..).map(|((source, room), number)| (numbered(source, number), room)).collect();
    packed.sources = chosen.iter().map(|(source, _)| source.clone()).collect();
    if ask.book.is_some() {
        let passages = chosen.split_off(ask.selections.len());
        chosen.extend(in_reading_order(ask, passages));
    }
    for (source, room) in chosen {
        let text = Tagged::new(ask, &source).within(room).ok_or_else(no_room)?;
        packed.counted += if source.hit.is_some() { chars(&text) } else { 0 };
        packed.text.push_str(&text);
    }
    Ok(packed)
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

/// The first passage of every section, cut to an equal share if need be; then their second passages, and so on.
fn every_section(ask: &Ask, passages: Vec<Measured>, most: usize, room: usize) -> Vec<Measured> {
    let (passages, surrounding): (Vec<_>, Vec<_>) =
        passages.into_iter().partition(|(source, _)| source.hit.is_some_and(|at| ask.is_found(at)));
    let section_of = |(source, _): &Measured| (&passage_of(ask, source).document_id, source.section.clone());
    let mut sections: Vec<&[Measured]> = passages.chunk_by(|a, b| section_of(a) == section_of(b)).collect();
    let leads_take = |sections: &[&[Measured]], share: usize| -> usize {
        sections.iter().map(|section| section[0].1.min(share)).sum()
    };
    let fitting = if leads_take(&sections, MIN_SHARE_CHARS) <= room { most } else { room / MIN_SHARE_CHARS };
    sample_evenly(&mut sections, fitting.clamp(1, most.max(1)));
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

/// Keeps the passages of a page together and in its order. Pages stay in the order of their first.
fn in_reading_order(ask: &Ask, mut taken: Vec<Measured>) -> Vec<Measured> {
    let pages: Vec<_> = taken.iter().map(|(source, _)| &passage_of(ask, source).document_id).collect();
    taken.sort_by_cached_key(|(source, _)| {
        let passage = passage_of(ask, source);
        (pages.iter().position(|&page| *page == passage.document_id), passage.index)
    });
    taken
}

fn passage_of<'a>(ask: &Ask<'a>, source: &Source) -> &'a askbook_protocol::Passage {
    &ask.hits[source.hit.unwrap_or_default()].passage
}

fn no_room() -> Problem {
    Problem::new("invalid_option", "maxContextChars leaves no room for any passage. Raise it; the default is 4000.")
}

//! Answers with the start of each section: a summary, the steps of a procedure, or one section that was named.

use askbook_core::plain_words;
use askbook_protocol::BlockKind;

use super::builder::{AnswerBuilder, Quotable, trail};
use super::excerpt::{BLOCK_CHARS, Excerpt, WHOLE_BLOCK_CHARS};
use crate::text::sample_evenly;
use crate::{Ask, Purpose};

/// A summary shares about this many characters among its sections.
const SUMMARY_CHARS: usize = 2400;
const LEAD_CHARS: (usize, usize) = (160, 420);
const STEP_CHARS: usize = 700;
const SECTION_CHARS: usize = 1100;
const MAX_SECTIONS: usize = 40;

/// A section, as the places at which a stretch of it starts: a passage, and a block of that.
struct Section {
    name: String,
    starts: Vec<(usize, usize)>,
}

/// Only the passages that are quoted become sources.
pub(super) fn quote(ask: &Ask, all: &[Quotable], builder: &mut AnswerBuilder) {
    let found = all.iter().take_while(|it| it.source.hit.is_none_or(|at| ask.is_asked_for(at))).count();
    let mut sections = sections(&all[..found], &ask.purpose);
    sample_evenly(&mut sections, MAX_SECTIONS);
    let limit = match &ask.purpose {
        Purpose::Section(name, _) => {
            sections = named(name, sections, &all[..found]).into_iter().collect();
            SECTION_CHARS
        }
        Purpose::Steps(_) => STEP_CHARS,
        _ => (SUMMARY_CHARS / sections.len().max(1)).clamp(LEAD_CHARS.0, LEAD_CHARS.1),
    };
    let is_summary = limit <= LEAD_CHARS.1;
    for Section { name, starts } in sections {
        let seen = builder.seen.clone();
        let first_new = |&(at, block): &(usize, usize)| Some((&all[at], all[at].text(&seen).next_new(block)?));
        let Some((from, (block, unit))) = starts.iter().find_map(first_new) else { continue };
        let text = from.text(&seen);
        let is_whole = !is_summary && from.blocks[block].kind == BlockKind::Code;
        let lead = text.forwards(block, unit, if is_whole { WHOLE_BLOCK_CHARS } else { limit.min(BLOCK_CHARS) });
        let lead = Excerpt::new(text, block, lead, unit);
        let excerpt = if is_summary { lead.with_ending(false) } else { lead.with_more(limit).with_ending(true) };
        let is_page = ask.purpose == Purpose::Contents;
        builder.quote(from, &if is_page { name } else { trail(&from.source.title, &name) }, excerpt, all);
    }
}

fn sections(all: &[Quotable], purpose: &Purpose) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for (at, Quotable { source, hit, blocks }) in all.iter().enumerate() {
        let Some(passage) = hit.map(|hit| &hit.passage) else { continue };
        if *purpose == Purpose::Contents {
            let name = trail(&passage.chapter, &passage.title);
            let text_starts = (0..blocks.len()).filter(|&block| blocks[block].kind != BlockKind::Heading);
            sections.push(Section { name, starts: text_starts.map(|block| (at, block)).collect() });
            continue;
        }
        let is_same_page = at > 0 && all[at - 1].hit.is_some_and(|it| it.passage.document_id == passage.document_id);
        match sections.last_mut().filter(|last| is_same_page && last.name == source.section) {
            Some(last) => last.starts.push((at, 0)),
            None => sections.push(Section { name: source.section.clone(), starts: vec![(at, 0)] }),
        }
        for (block, heading) in blocks.iter().enumerate().filter(|(_, block)| block.kind == BlockKind::Heading) {
            sections.push(Section { name: source.text[heading.bytes()].into(), starts: vec![(at, block + 1)] });
        }
    }
    sections
}

/// The section whose name starts with `name`, or else the text from the paragraph that does, or else the first.
/// Its subsections stand in for it if it has no text of its own.
fn named(name: &str, sections: Vec<Section>, all: &[Quotable]) -> Option<Section> {
    let wanted = plain_words(name) + " ";
    let is_named = |text: &str| (plain_words(text) + " ").starts_with(&wanted);
    let paragraph = all.iter().enumerate().find_map(|(at, it)| {
        let block = it.blocks.iter().position(|block| is_named(&it.source.text[block.units[0].bytes.clone()]))?;
        Some(Section { name: it.section_at(block).into(), starts: vec![(at, block)] })
    });
    let position = sections.iter().position(|section| is_named(&section.name));
    let mut rest = sections.into_iter().skip(position.unwrap_or(0));
    let mut section = if position.is_some() { rest.next()? } else { paragraph.or_else(|| rest.next())? };
    section.starts.extend(rest.flat_map(|later| later.starts));
    Some(section)
}

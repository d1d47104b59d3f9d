//! Answers a question with the best few sentences of the passages, each with what it needs around it.

use askbook_core::Analyzer;
use askbook_protocol::{BlockKind, Caveat, PromptOptions, letters};

use super::blocks::QuotableBlock;
use super::builder::{AnswerBuilder, Quotable, trail};
use super::excerpt::{BLOCK_CHARS, Excerpt, Part, SourceText, WHOLE_BLOCK_CHARS};
use super::ranking::{p, rank};
use crate::text::chars;
use crate::{Ask, Wanted};

/// In a long table, the rows beside the one that matches are seldom of use.
const LONG_TABLE_CHARS: usize = 240;

/// The selections, the quoted passages and then the other best hits become the sources.
pub(super) fn quote(
    ask: &Ask,
    all: &[Quotable],
    analyzer: &Analyzer,
    embed: super::Embed,
    builder: &mut AnswerBuilder,
) {
    let (selections, passages) = all.split_at(all.partition_point(|it| it.hit.is_none()));
    for selection in selections {
        builder.list(&selection.source);
        // The reader has just read it.
        builder.seen += &letters(&selection.source.text);
    }
    let is_brief = ask.caveat == Some(Caveat::WeakMatch);
    let ranked = rank(ask, all, analyzer, embed);
    let (mut best_score, mut count) = (None, 0);
    for key in &ranked {
        let (from, seen) = (&all[key.passage], builder.seen.clone());
        let (text, block) = (from.text(&seen), &from.blocks[key.block]);
        if !text.is_new(&block.units[key.unit]) {
            continue;
        }
        let is_enough = count >= p(if is_brief { "WQ" } else { "Q" }, 3.0) as usize
            || chars(&builder.answer.text) >= if is_brief { p("WE", 600.0) } else { p("GE", 1100.0) } as usize;
        if is_enough || key.score < *best_score.get_or_insert(key.score) - p("MARGIN", 0.35) {
            break;
        }
        let prose_chars = match ask.wanted {
            _ if is_brief => p("WC", 250.0),
            Wanted::Definition => p("DC", 250.0),
            _ if count == 0 => p("C1", 440.0),
            _ => p("C2", 320.0),
        } as usize;
        let may_grow = count == 0 && !is_brief;
        let excerpt = Excerpt::new(text, key.block, around(text, block, key.unit, prose_chars, is_brief), key.unit);
        let heading = trail(&from.source.title, from.section_at(key.block));
        builder.quote(from, &heading, excerpt.with_lead_in().with_ending(may_grow), if is_brief { &[] } else { all });
        count += 1;
    }
    // With nothing else to go on, a selection is its own answer, and a heading is better than nothing.
    if let Some(from) = all.first().filter(|it| count == 0 && ask.wanted != Wanted::More && !it.blocks.is_empty()) {
        let text = from.text("");
        builder.quote(from, "", Excerpt::new(text, 0, text.forwards(0, 0, BLOCK_CHARS), 0).with_ending(true), &[]);
    }
    for passage in passages {
        if builder.sources.len() < selections.len() + PromptOptions::DEFAULT_CHUNKS {
            builder.list(&passage.source);
        }
    }
}

/// Grows from one unit while there is room. It grows forwards first, since what follows a match usually explains it;
/// but one unit before it says what "it" and "this" are.
fn around<'a>(text: SourceText, block: &'a QuotableBlock, key: usize, prose_chars: usize, is_brief: bool) -> Part<'a> {
    let is_code = block.kind == BlockKind::Code;
    let fits_whole = block.is_cut == (false, false) && chars(&text.whole[block.bytes()]) <= WHOLE_BLOCK_CHARS;
    let limit = match block.kind {
        _ if is_brief => prose_chars,
        BlockKind::Prose => prose_chars,
        _ if text.is_steps(block) || (is_code && fits_whole) => WHOLE_BLOCK_CHARS,
        BlockKind::Table if !fits_whole => LONG_TABLE_CHARS,
        _ => BLOCK_CHARS,
    };
    let mut part = Part { block, units: key..key + 1 };
    loop {
        let (start, end) = (part.units.start, part.units.end);
        let with = |added: usize| {
            block.units.get(added).filter(|unit| is_code || text.is_new(unit))?;
            let wider = Part { block, units: start.min(added)..end.max(added + 1) };
            // In long code, a blank line ends a function.
            let gap = if added < start { added } else { end - 1 };
            let is_past_blank = text.whole[block.units[gap].bytes.end..block.units[gap + 1].bytes.start].len() > 1;
            let leaves_function = is_code && !fits_whole && is_past_blank && (added < start || part.units.len() > 2);
            (chars(&text.whole[wider.bytes()]) <= limit && !leaves_function).then_some(wider)
        };
        let (forwards, backwards) = (with(end), start.checked_sub(1).and_then(with));
        let looks_back = start == key && end > key + 1 && !is_code;
        match if looks_back { backwards.or(forwards) } else { forwards.or(backwards) } {
            Some(wider) => part = wider,
            None => return part,
        }
    }
}

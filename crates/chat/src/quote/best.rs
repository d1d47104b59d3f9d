//! Answers a question with the best few sentences of the passages, each with what it needs around it.

use std::collections::BTreeSet;

use askbook_core::Analyzer;
use askbook_protocol::{BlockKind, Caveat, PromptOptions, letters};

use super::Embed;
use super::blocks::QuotableBlock;
use super::builder::{AnswerBuilder, Quotable, trail};
use super::excerpt::{BLOCK_CHARS, Excerpt, Part, SourceText, WHOLE_BLOCK_CHARS};
use super::ranking::{Scored, rank};
use crate::text::chars;
use crate::{Ask, Wanted};

/// Few good quotations beat many. There may be one more excerpt than quotations, unless the match is weak.
const MAX_QUOTATIONS: usize = 3;
/// A further excerpt must score this near the best, and nearer for each that there is, unless the answer is still scant.
const MARGIN: f32 = 0.7;
const MARGIN_STEP: f32 = 0.1;
const SCANT_CHARS: usize = 350;
/// How much prose a quotation may have: the best and a further one.
const PROSE_CHARS: (usize, usize) = (600, 480);
/// The same for a definition, which says most in its first sentences, and for a weak match.
const BRIEF_PROSE_CHARS: usize = 330;
/// No further quotation is begun once the answer is this long: usually, and for a weak match.
const ENOUGH_CHARS: (usize, usize) = (1400, 750);
/// In a long table, the rows beside the one that matches are seldom of use.
const LONG_TABLE_CHARS: usize = 240;

/// The selections, the quoted passages and then the other best hits become the sources.
pub(super) fn quote(ask: &Ask, all: &[Quotable], analyzer: &Analyzer, embed: Embed, builder: &mut AnswerBuilder) {
    let (selections, passages) = all.split_at(all.partition_point(|it| it.hit.is_none()));
    for selection in selections {
        builder.list(&selection.source);
        // The reader has just read it.
        builder.seen += &letters(&selection.source.text);
    }
    let keys = choose(ask, all, rank(ask, all, analyzer, embed), builder.clone());
    // Those from one passage read best together, and in its order.
    let mut in_order: Vec<_> = keys.iter().enumerate().collect();
    in_order.sort_by_key(|(_, key)| (keys.iter().position(|it| it.passage == key.passage), key.block, key.unit));
    in_order.into_iter().for_each(|(rank, key)| _ = quote_at(ask, all, key, rank == 0, builder));
    // With nothing else to go on, a selection is its own answer, and a heading is better than nothing.
    if let Some(from) = all.first().filter(|it| keys.is_empty() && ask.wanted != Wanted::More && !it.blocks.is_empty())
    {
        let text = from.text("");
        builder.quote(from, "", Excerpt::new(text, 0, text.forwards(0, 0, BLOCK_CHARS), 0).with_ending(true), &[]);
    }
    for passage in passages {
        if builder.sources.len() < selections.len() + PromptOptions::DEFAULT_CHUNKS {
            builder.list(&passage.source);
        }
    }
}

/// The units to quote for. `draft` shows what the earlier ones leave unsaid, and how long the answer has become.
fn choose(ask: &Ask, all: &[Quotable], mut ranked: Vec<Scored>, mut draft: AnswerBuilder) -> Vec<Scored> {
    let is_weak = ask.caveat == Some(Caveat::WeakMatch);
    let (most, enough) = if is_weak { (MAX_QUOTATIONS, ENOUGH_CHARS.1) } else { (MAX_QUOTATIONS + 1, ENOUGH_CHARS.0) };
    let (mut keys, mut sections): (Vec<Scored>, BTreeSet<_>) = Default::default();
    ranked.sort_by_key(|key| !key.is_relevant);
    for key in ranked {
        let is_spent = ask.wanted == Wanted::More && !key.is_relevant;
        let (length, margin) = (chars(&draft.answer.text), MARGIN - MARGIN_STEP * keys.len() as f32);
        let is_far_behind =
            |best: &Scored| !key.is_relevant || (key.score < best.score - margin && length > SCANT_CHARS);
        if is_spent || keys.first().is_some_and(is_far_behind) || keys.len() == most || length >= enough {
            break;
        }
        let section = (key.passage, all[key.passage].section_at(key.block));
        let has_room = sections.len() < MAX_QUOTATIONS || sections.contains(&section);
        let adds_something = match all[key.passage].blocks[key.block].kind {
            BlockKind::Prose => true,
            BlockKind::Code
                if !keys.is_empty() && !matches!(ask.wanted, Wanted::Code | Wanted::Method | Wanted::More) =>
            {
                false
            }
            _ => keys.iter().all(|it| (it.passage, it.block) != (key.passage, key.block)),
        };
        if has_room && adds_something && quote_at(ask, all, &key, keys.is_empty(), &mut draft) {
            sections.insert(section);
            keys.push(key);
        }
    }
    keys
}

/// Quotes the text around a unit, unless that has been quoted. Says whether it did.
fn quote_at(ask: &Ask, all: &[Quotable], key: &Scored, is_best: bool, builder: &mut AnswerBuilder) -> bool {
    let (from, seen) = (&all[key.passage], builder.seen.clone());
    let (text, block) = (from.text(&seen), &from.blocks[key.block]);
    if !text.is_new(&block.units[key.unit]) {
        return false;
    }
    let is_weak = ask.caveat == Some(Caveat::WeakMatch);
    let prose_chars = match ask.wanted {
        _ if is_weak => BRIEF_PROSE_CHARS,
        Wanted::Definition => BRIEF_PROSE_CHARS,
        _ if is_best => PROSE_CHARS.0,
        _ => PROSE_CHARS.1,
    };
    let excerpt = Excerpt::new(text, key.block, around(text, block, key.unit, prose_chars, is_weak), key.unit);
    let heading = trail(&from.source.title, from.section_at(key.block));
    let may_grow = is_best && !is_weak;
    // How a thing is done is usually shown after the sentence that names it.
    let wanted_chars = if may_grow && ask.wanted == Wanted::Method { prose_chars } else { 0 };
    builder.quote(from, &heading, excerpt.with_lead_in().with_more(wanted_chars).with_ending(may_grow), all);
    true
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

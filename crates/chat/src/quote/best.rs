//! Answers a question with the best sentences of the best passages.

use askbook_core::Analyzer;
use askbook_protocol::{BlockKind, letters, one_line};

use super::builder::{AnswerBuilder, Quotable};
use super::excerpt::Part;
use super::matching::Matcher;
use super::preference::Preference;
use crate::Ask;
use crate::text::{chars, distinct_variants};

/// How much prose each quotation may have, in characters. There are no more quotations than entries.
const PROSE_CHARS: [usize; 5] = [440, 320, 320, 320, 320];
/// A reader who has got the formula or the code that they asked for needs few.
const MAX_WITH_A_PREFERENCE: usize = 2;
/// No further quotation is begun once the answer has this many characters.
const ENOUGH_CHARS: usize = 1250;
/// A further passage is quoted only if its search score is this share of the best one's…
const MIN_SCORE_SHARE: f64 = 0.55;
/// …and its best sentence matches the question this well, compared with the best sentence quoted so far.
const MIN_MATCH_SHARE: f32 = 0.2;

/// Every selection and every passage that the search found becomes a source, whether quoted or not.
pub(super) fn quote(ask: &Ask, preference: Preference, analyzer: &Analyzer, builder: &mut AnswerBuilder) {
    let all: Vec<_> = ask.candidates().into_iter().map(|source| Quotable::new(ask, source, analyzer)).collect();
    let is_found = |it: &&Quotable| it.source.hit.is_none_or(|at| ask.is_found(at));
    let (selections, found): (Vec<_>, Vec<_>) = all.iter().filter(is_found).partition(|it| it.hit.is_none());
    selections.iter().chain(&found).for_each(|it| _ = builder.list(&it.source));

    // "Explain this" says nothing of the subject; the selection does.
    let asked = ask.selections.iter().fold(ask.question.to_owned(), |asked, it| asked + "\n" + it.text);
    let blocks: Vec<_> = selections.iter().chain(&found).flat_map(|it| &it.blocks).collect();
    let matcher = Matcher::new(
        distinct_variants(analyzer, &asked),
        distinct_variants(analyzer, ask.subject),
        preference,
        &blocks,
    );

    // A formula says nothing by itself, so it is quoted within its passage if that was found.
    let is_in_a_passage =
        |it: &Quotable| found.iter().any(|hit| letters(&hit.source.text).contains(&letters(&it.source.text)));
    for selection in selections.iter().filter(|it| preference != Preference::Formula || !is_in_a_passage(it)) {
        if let Some(excerpt) = matcher.best_excerpt(selection.text(""), "", PROSE_CHARS[0], true) {
            builder.quote(selection, "", excerpt.with_ending(true), &[]);
        }
        builder.seen += &letters(&selection.source.text);
    }

    let preferred = found.first().and_then(|best| preferred_passage(preference, best, &all, &builder.seen));
    quote_passages(&matcher, preferred, &found, &all, builder);
}

/// The passage that has what the reader prefers: in the section of the `best` hit, or else among the good ones.
fn preferred_passage<'q, 'a>(
    preference: Preference,
    best: &Quotable,
    all: &'q [Quotable<'a>],
    seen: &str,
) -> Option<&'q Quotable<'a>> {
    let has_it = |it: &&Quotable| {
        let text = it.text(seen);
        let mut units = it.blocks.iter().flat_map(|block| block.units.iter().map(move |unit| (block, unit)));
        units.any(|(block, unit)| {
            let is_more = preference == Preference::More && block.kind != BlockKind::Heading;
            text.is_new(unit) && (is_more || preference.is_met_by(block, &text.whole[unit.bytes.clone()]))
        })
    };
    let in_section = all.iter().filter(|it| it.shares_section_with(best)).find(has_it);
    in_section.or_else(|| all.iter().filter(|it| preference != Preference::More && scores_like(it, best)).find(has_it))
}

fn scores_like(one: &Quotable, best: &Quotable) -> bool {
    one.hit.zip(best.hit).is_some_and(|(one, best)| one.score >= MIN_SCORE_SHARE * best.score)
}

fn quote_passages(
    matcher: &Matcher,
    preferred: Option<&Quotable>,
    found: &[&Quotable],
    all: &[Quotable],
    builder: &mut AnswerBuilder,
) {
    let others =
        found.iter().copied().filter(|it| preferred.is_none_or(|preferred| preferred.source.hit != it.source.hit));
    // Something must be quoted, unless all has been already.
    let mut must_quote = preferred.is_some() || (builder.answer.text.is_empty() && builder.seen.is_empty());
    let most = if preferred.is_some() { MAX_WITH_A_PREFERENCE } else { PROSE_CHARS.len() };
    let (mut count, mut best_match) = (0, 0.0_f32);
    for from in preferred.into_iter().chain(others) {
        let is_first = count == 0;
        if count == most || (!is_first && chars(&builder.answer.text) >= ENOUGH_CHARS) {
            break;
        }
        let (seen, snippet) = (builder.seen.clone(), from.hit.map_or_else(String::new, |hit| one_line(&hit.snippet)));
        let Some(excerpt) = matcher.best_excerpt(from.text(&seen), &snippet, PROSE_CHARS[count], is_first) else {
            continue;
        };
        let excerpt = excerpt.with_ending(is_first);
        let matched = matcher.matched(excerpt.parts.iter().flat_map(Part::units));
        let adds_enough = matched > 0.0
            && matched >= MIN_MATCH_SHARE * best_match
            && excerpt.parts.iter().any(|part| part.block.kind != BlockKind::Heading)
            && scores_like(from, found[0]);
        if std::mem::take(&mut must_quote) || adds_enough {
            (count, best_match) = (count + 1, best_match.max(matched));
            builder.quote(from, "", excerpt, all);
        }
    }
}

//! The answer without a model: the best sentences of the best passages, quoted and cited.

mod blocks;
mod excerpt;
mod markdown;
#[cfg(test)]
mod tests;

use askbook_core::{Analyzer, BlockKind};

use crate::citations::Placed;
use crate::text::{distinct_variants, one_line};
use crate::{Answer, Ask, Claim, NOT_COVERED, Source, Span};
use blocks::Block;
use excerpt::Query;

const MAX_QUOTATIONS: usize = 3;
/// A further passage is quoted only if its search score is this share of the best one's…
const MIN_SCORE_SHARE: f64 = 0.7;
/// …and its best sentence matches the question this well, compared with the best sentence quoted so far.
const MIN_MATCH_SHARE: f32 = 0.5;

/// Answers in the book's own words, as Markdown block quotes. Every hit becomes a source, whether quoted or not.
pub fn quote(ask: &Ask) -> (Vec<Source>, Answer) {
    let sources: Vec<_> =
        ask.candidates().into_iter().zip(1..).map(|(source, number)| source.numbered(number)).collect();
    let analyzer = Analyzer::new(ask.language);
    let cut = |source: &Source| {
        let blocks = ask.blocks(source).into_iter();
        blocks.filter_map(|(bytes, block)| blocks::cut(&source.text, bytes, block, &analyzer)).collect()
    };
    let passages: Vec<Vec<Block>> = sources.iter().map(cut).collect();
    // "Explain this" says nothing of the subject; the selection does.
    let subject = format!("{}\n{}", ask.question, ask.selection.map_or("", |it| it.text));
    let query = Query::new(distinct_variants(&analyzer, &subject), &passages);
    let top_score = ask.hits.first().map_or(0.0, |hit| hit.score);

    let mut answer = Answer::default();
    // Passages overlap, and the selection is part of one.
    let mut seen = String::new();
    let (mut quotations, mut best_match) = (0, 0.0_f32);
    for (source, blocks) in sources.iter().zip(&passages) {
        let snippet = source.hit.map_or_else(String::new, |at| one_line(&ask.hits[at].snippet));
        let Some(excerpt) = query.best_excerpt(&source.text, blocks, &snippet, &seen) else { continue };
        let adds_enough = excerpt.matched > 0.0
            && excerpt.matched >= MIN_MATCH_SHARE * best_match
            && excerpt.parts.iter().any(|part| part.block.kind != BlockKind::Heading)
            && source.hit.is_some_and(|at| ask.hits[at].score >= MIN_SCORE_SHARE * top_score);
        if quotations == MAX_QUOTATIONS || (quotations > 0 && !adds_enough) {
            continue;
        }
        quotations += 1;
        if source.hit.is_some() {
            best_match = best_match.max(excerpt.matched);
            seen.extend(excerpt.parts.iter().map(|part| one_line(&source.text[part.bytes()]) + " "));
        } else {
            seen += &one_line(&source.text);
        }

        let (before, after) = markdown::block_quote(&source.text, &excerpt.parts);
        let text = &mut answer.text;
        text.push_str(if text.is_empty() { "" } else { "\n\n" });
        if ask.no_citations {
            text.push_str(before.strip_suffix("\n>\n> ").unwrap_or(before.trim_end()));
        } else {
            text.push_str(&before);
            let marker = Placed::append(text, source.number).bytes;
            let (marker, support) = (Span::of(text, marker), Span::of(&source.text, excerpt.key));
            answer.claims.push(Claim { number: source.number, marker, support, weak: false });
        }
        text.push_str(&after);
    }
    if answer.text.is_empty() {
        answer.text = NOT_COVERED.into();
    }
    (sources, answer)
}

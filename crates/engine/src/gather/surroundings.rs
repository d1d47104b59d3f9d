//! Adds to the best hits what a reader would see around them on the page.

use askbook_core::{Analyzer, matches_filter};
use askbook_protocol::{BlockKind, Filter, Hit, Passage, Problem};

use super::{Gathered, Shape, continues, procedure};
use crate::hits::unscored;
use crate::ports::Pages;

const SURROUNDED_HITS: usize = 3;
/// How many passages are read on each side of a hit. A section that lies within them counts as short.
const REACH: u32 = 3;
const SHORT_SECTION_CHARS: usize = 3000;

/// What a passage near a hit is worth, as a share of the hit's score. It competes with the further hits for room.
const REST_OF_A_THOUGHT: f64 = 0.95;
const REST_OF_A_SHORT_SECTION: f64 = 0.75;
const NEIGHBOUR: f64 = 0.7;
const NEIGHBOUR_IN_ANOTHER_SECTION: f64 = 0.5;
/// Each hit after the best passes this much less to its surroundings.
const LATER_HIT: f64 = 0.85;

/// Gives the hits their surroundings, or puts a whole procedure in their place if `question` asks for that.
pub(crate) async fn surround(
    book: &dyn Pages,
    gathered: &mut Gathered,
    question: &str,
    filter: &Filter,
    analyzer: &Analyzer,
) -> Result<(), Problem> {
    let (hits, mut surrounding) = (&gathered.hits, Vec::new());
    let with_score = |passage: &Passage| {
        let score = hits.iter().find(|hit| hit.passage.id == passage.id).map_or(0.0, |hit| hit.score);
        Hit { score, ..unscored(passage.clone()) }
    };
    for (rank, Hit { passage: found, .. }) in hits.iter().take(SURROUNDED_HITS).enumerate() {
        let window =
            |reach: u32| book.passages(&found.document_id, found.index.saturating_sub(reach)..found.index + reach + 1);
        let mut near = window(REACH).await?;
        if rank == 0 && near.iter().any(procedure::has_step) {
            near = window(procedure::REACH).await?;
        }
        near.retain(|passage| matches_filter(filter, passage));
        let Some(at) = near.iter().position(|passage| passage.id == found.id) else { continue };
        let steps = procedure::around(&near, at).filter(|_| rank == 0).unwrap_or_default();
        if !steps.is_empty() && procedure::is_asked_for(question, &near, at, steps.start, analyzer) {
            let surrounding = hits.iter().map(|hit| (0.0, hit.clone())).collect();
            *gathered =
                Gathered { hits: near[steps].iter().map(with_score).collect(), surrounding, shape: Shape::Steps };
            return Ok(());
        }
        // A hit may have been put ahead of its score.
        let score = hits[rank..].iter().map(|hit| hit.score).fold(0.0, f64::max) * LATER_HIT.powi(rank as i32);
        for (other, passage) in near.iter().enumerate().filter(|&(other, _)| other != at) {
            let share = if steps.contains(&other) { Some(REST_OF_A_SHORT_SECTION) } else { None };
            surrounding.extend(share_of(&near, at, other).or(share).map(|share| (share * score, with_score(passage))));
        }
    }
    gathered.surrounding = surrounding;
    Ok(())
}

/// What the passage at `other` is worth beside the hit at `at`, if anything.
fn share_of(near: &[Passage], at: usize, other: usize) -> Option<f64> {
    let between = &near[at.min(other)..=at.max(other)];
    let all = |holds: fn(&Passage, &Passage) -> bool| between.windows(2).all(|pair| holds(&pair[0], &pair[1]));
    let is_adjacent = between.len() == 2;
    if !all(continues) {
        return is_adjacent.then_some(NEIGHBOUR_IN_ANOTHER_SECTION);
    }
    let section = near.chunk_by(continues).find(|run| run.iter().any(|passage| passage.id == near[at].id))?;
    let is_short = section.iter().map(|passage| passage.text.chars().count()).sum::<usize>() <= SHORT_SECTION_CHARS;
    if all(share_steps) || (is_adjacent && other > at && announces(&near[at])) {
        Some(REST_OF_A_THOUGHT)
    } else if is_short {
        Some(REST_OF_A_SHORT_SECTION)
    } else {
        is_adjacent.then_some(NEIGHBOUR)
    }
}

fn announces(passage: &Passage) -> bool {
    passage.text.trim_end_matches(['*', '_', ' ', '\n']).ends_with([':', '：'])
}

/// Whether a numbered list runs from `passage` into `next`.
fn share_steps(passage: &Passage, next: &Passage) -> bool {
    let has_steps = |passage: &Passage| {
        let starts_with_digit =
            |start: u32| passage.text.chars().nth(start as usize).is_some_and(|c| c.is_ascii_digit());
        passage.blocks.iter().any(|block| block.kind == BlockKind::List && starts_with_digit(block.start))
    };
    has_steps(passage) && has_steps(next)
}

//! Adds to the hits what a reader would see around them on the page.

use askbook_chat::completes;
use askbook_core::{matches_filter, try_join_all};
use askbook_protocol::{Filter, Hit, Passage, Problem};

use super::continues;
use crate::hits::{distinct, unscored};
use crate::ports::Pages;

/// The later hits get only what completes them.
const SURROUNDED_HITS: usize = 3;
/// How many passages are read on each side of a hit. A section that lies within them counts as short.
const REACH: u32 = 3;
const SHORT_SECTION_CHARS: usize = 3000;

/// What a passage near a hit is worth, as a share of the hit's score. It competes with the further hits for room.
const COMPLETION: f64 = 0.97;
const REST_OF_A_SHORT_SECTION: f64 = 0.75;
const NEIGHBOUR: f64 = 0.7;
const NEIGHBOUR_IN_ANOTHER_SECTION: f64 = 0.5;
/// Each hit after the best passes this much less to its surroundings.
const LATER_HIT: f64 = 0.85;

/// `hits` and their surroundings, in the order in which they deserve room.
pub(crate) async fn surround(book: &dyn Pages, hits: Vec<Hit>, filter: &Filter) -> Result<Vec<Hit>, Problem> {
    let windows = hits.iter().enumerate().map(|(rank, Hit { passage, .. })| {
        let (before, after) = if rank < SURROUNDED_HITS { (REACH, REACH) } else { (0, 1) };
        book.passages(&passage.document_id, passage.index.saturating_sub(before)..passage.index + after + 1)
    });
    let mut ranked = Vec::new();
    for (rank, mut near) in try_join_all(windows).await?.into_iter().enumerate() {
        // A hit may have been put ahead of its score.
        let worth = hits[rank..].iter().map(|hit| hit.score).fold(0.0, f64::max);
        ranked.push((worth, hits[rank].clone()));
        near.retain(|passage| matches_filter(filter, passage));
        let Some(at) = near.iter().position(|passage| passage.id == hits[rank].passage.id) else { continue };
        for (other, passage) in near.iter().enumerate().filter(|&(other, _)| other != at) {
            let share = if other == at + 1 && completes(&near[at], passage) {
                Some(COMPLETION.powi(rank as i32 + 1))
            } else {
                share_of(&near, at, other).filter(|_| rank < SURROUNDED_HITS).map(|it| it * LATER_HIT.powi(rank as i32))
            };
            let found = hits.iter().find(|hit| hit.passage.id == passage.id).cloned();
            ranked.extend(share.map(|share| (share * worth, found.unwrap_or_else(|| unscored(passage.clone())))));
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(distinct(ranked.into_iter().map(|(_, hit)| hit)))
}

/// What the passage at `other` is worth beside the hit at `at`, if anything.
fn share_of(near: &[Passage], at: usize, other: usize) -> Option<f64> {
    let (section, is_adjacent) = (section_of(near, at), at.abs_diff(other) == 1);
    if !section.contains(&near[other]) {
        is_adjacent.then_some(NEIGHBOUR_IN_ANOTHER_SECTION)
    } else if section.iter().map(|passage| passage.text.chars().count()).sum::<usize>() <= SHORT_SECTION_CHARS {
        Some(REST_OF_A_SHORT_SECTION)
    } else {
        is_adjacent.then_some(NEIGHBOUR)
    }
}

fn section_of(near: &[Passage], at: usize) -> &[Passage] {
    near.chunk_by(continues).find(|run| run.contains(&near[at])).unwrap_or_default()
}

/// The passage at `index` of `page`, then the rest of its section as far as that is near.
pub(crate) async fn section_around(
    book: &dyn Pages,
    page: &str,
    index: u32,
    filter: &Filter,
) -> Result<Vec<Hit>, Problem> {
    let mut near = book.passages(page, index.saturating_sub(REACH)..index.saturating_add(REACH + 1)).await?;
    near.retain(|passage| matches_filter(filter, passage));
    let mut section = near.iter().position(|it| it.index == index).map_or(&[][..], |at| section_of(&near, at)).to_vec();
    section.sort_by_key(|passage| (passage.index.abs_diff(index), passage.index < index));
    Ok(section.into_iter().map(unscored).collect())
}

//! Finds a stored passage in the text of a page.
//!
//! The two differ: the passage is Markdown with TeX, and the page may have been edited. So the passage is cut into
//! phrases, both sides are reduced to their letters and digits, and phrases that the page lacks are passed over.

mod page;
mod phrases;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::iter::successors;
use std::ops::Range;

use page::Choice;
pub use page::{PageText, fold};
use phrases::{Phrase, phrases};

/// A phrase this long, in bytes, does not match by chance.
const DISTINCT: usize = 20;
/// How many bytes of other text, such as captions and new sentences, a byte that matches makes up for.
const DISTINCT_WORTH: usize = 20;
const SHORT_WORTH: usize = 6;
/// Bounds the work on pages that repeat a phrase.
const MAX_PLACES: usize = 1000;

/// Where a passage stands, in bytes of the folded page.
#[derive(Debug, PartialEq)]
pub struct Location {
    /// The stretches that are the passage's own text.
    pub passage: Vec<Range<usize>>,
    /// Those of the sentence that was asked for. Empty if the page lacks it.
    pub sentence: Vec<Range<usize>>,
    /// What to show: the sentence, or else what is nearest to it.
    pub focus: Range<usize>,
}

/// What a search of a page gives.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub location: Option<Location>,
    /// The number of a tab that should hold the sentence, and whose text the page gets only once it is pressed.
    pub tab_to_press: Option<usize>,
}

/// A phrase at one place in the page, as the end of the best chain that leads there.
struct Match {
    phrase: usize,
    at: Range<usize>,
    worth: usize,
    previous: Option<usize>,
}

/// Looks for `passage`, and for its bytes `sentence`. Of equal matches it takes the first after the page's anchor.
pub fn locate(page: &PageText, passage: &str, sentence: Range<usize>) -> Outcome {
    let phrases = phrases(passage);
    let chain = best_chain(page, &phrases);
    let Some(last) = phrases.len().checked_sub(1) else { return Outcome::default() };
    let first = phrases.partition_point(|phrase| phrase.source.end <= sentence.start).min(last);
    let wanted = first..phrases.partition_point(|phrase| phrase.source.start < sentence.end).max(first + 1);
    let own: Vec<_> = chain.iter().filter(|(phrase, _)| wanted.contains(phrase)).map(|(_, at)| at.clone()).collect();

    let mut choice = Choice::new(page);
    let follows_label =
        phrases[..=first].iter().map(|phrase| choice.follow(phrase)).fold([false; 2], |[_, a], b| [a, b]);
    let start = own.first().map(|at| at.start);
    let is_in_its_tab = start.is_some_and(|at| choice.is_in_chosen_tab(at) && !choice.is_in_other_tab(at));
    let is_astray =
        start.is_none_or(|at| choice.is_in_other_tab(at) || (follows_label.contains(&true) && !is_in_its_tab));

    let total: usize = phrases.iter().map(|phrase| phrase.folded.len()).sum();
    let matched: usize = chain.iter().map(|(_, at)| at.len()).sum();
    let is_found = is_in_its_tab || matched >= (total / 2).min(2 * DISTINCT);
    let nearest = chain.iter().find(|(phrase, _)| *phrase >= first).or(chain.last()).map(|(_, at)| at.clone());
    let near = nearest.as_ref().map(|at| at.start).filter(|&at| is_found || at >= page.anchor);
    let tab_to_press = if is_astray { choice.undrawn_tab_near(near.unwrap_or(page.anchor)) } else { None };

    // What another tab says in the same words is not the passage.
    let is_false = tab_to_press.is_some() && start.is_some();
    let location = nearest.filter(|_| is_found && !is_false).map(|nearest| {
        let sentence = if sentence.is_empty() { Vec::new() } else { joined(own) };
        let focus = sentence.iter().rev().max_by_key(|at| at.len()).cloned().unwrap_or(nearest);
        // A few letters by themselves may well be other text.
        let touch =
            |left: usize| chain.get(left + 1).is_some_and(|(_, next)| page.is_blank(chain[left].1.end..next.start));
        let is_sure = |&(link, (phrase, at)): &(usize, &(usize, Range<usize>))| {
            at.len() >= DISTINCT || wanted.contains(phrase) || touch(link) || link.checked_sub(1).is_some_and(touch)
        };
        let passage = joined(chain.iter().enumerate().filter(is_sure).map(|(_, (_, at))| at.clone()).collect());
        Location { passage, sentence, focus }
    });
    Outcome { location, tab_to_press }
}

fn joined(mut stretches: Vec<Range<usize>>) -> Vec<Range<usize>> {
    stretches.dedup_by(|next, stretch| {
        let touches = stretch.end == next.start;
        if touches {
            stretch.end = next.end;
        }
        touches
    });
    stretches
}

/// The phrases, by number and in order, whose places cover the most with the least other text between them.
fn best_chain(page: &PageText, phrases: &[Phrase]) -> Vec<(usize, Range<usize>)> {
    let mut matches: Vec<Match> = Vec::new();
    // The matches that a later phrase may follow. Each ends later than the one before, and carries further.
    let mut ends: Vec<usize> = Vec::new();
    let reach = |it: &Match| it.at.end + it.worth;
    let mut choice = Choice::new(page);
    for (number, phrase) in phrases.iter().enumerate() {
        choice.follow(phrase);
        let (known, length) = (matches.len(), phrase.folded.len());
        // A selection may start or end inside a word.
        let may_cut_words = length >= DISTINCT || number == 0 || number + 1 == phrases.len();
        let places = page.places_of(&phrase.folded).filter(|at| may_cut_words || page.is_whole_words(at));
        for at in places.take(MAX_PLACES) {
            let doubts = u32::from(!page.is_whole_words(&at)) + u32::from(choice.is_in_other_tab(at.start));
            let worth = (length * if length >= DISTINCT { DISTINCT_WORTH } else { SHORT_WORTH }) >> doubts;
            let before = &ends[..ends.partition_point(|&end| matches[end].at.end <= at.start)];
            let previous = before.last().copied().filter(|&end| reach(&matches[end]) > at.start);
            let carried = previous.map_or(0, |end| reach(&matches[end]) - at.start);
            matches.push(Match { phrase: number, at, worth: worth + carried, previous });
        }
        ends.extend(known..matches.len());
        ends.sort_by_key(|&end| matches[end].at.end);
        ends.dedup_by(|later, earlier| reach(&matches[*later]) <= reach(&matches[*earlier]));
    }
    let best = matches.iter().min_by_key(|it| (Reverse(it.worth), it.at.start < page.anchor, it.at.start));
    let backwards = successors(best, |it| matches.get(it.previous?));
    let mut chain: Vec<_> = backwards.map(|it| (it.phrase, it.at.clone())).collect();
    chain.reverse();
    chain
}

//! Finds a stored passage in the text of a page.
//!
//! The two differ: the passage is Markdown with TeX, and the page may have been edited. So the passage is cut into
//! phrases, both sides are reduced to their letters and digits, and phrases that the page lacks are passed over.

use std::ops::Range;

use super::is_word_char;

/// A phrase this long, in bytes, does not match by chance.
const DISTINCT: usize = 20;
/// How much text the page may hold between phrases that follow each other: captions, tab labels, new sentences.
const GAP: usize = 400;
/// Bounds the work on pages that repeat a phrase.
const MAX_TRIES: usize = 40;

/// Where a passage stands, in bytes of the folded page.
#[derive(Debug, PartialEq)]
pub struct Location {
    pub passage: Range<usize>,
    pub sentence: Option<Range<usize>>,
}

struct Phrase {
    source: Range<usize>,
    folded: String,
}

/// The letters and digits of `text`.
pub fn fold(text: &str) -> String {
    text.chars().filter(|&c| is_word_char(c)).collect()
}

/// Looks for `passage`, and for its bytes `sentence`, in a folded `page`.
/// Of equal matches it takes the first after `anchor`, where the passage's heading stands.
pub fn locate(page: &str, passage: &str, sentence: Range<usize>, anchor: usize) -> Option<Location> {
    let phrases = phrases(passage);
    let total: usize = phrases.iter().map(|phrase| phrase.folded.len()).sum();
    let present = (0..phrases.len()).filter(|&index| page.contains(&phrases[index].folded));
    let seed = present.max_by_key(|&index| phrases[index].folded.len())?;

    let needle = phrases[seed].folded.as_bytes();
    let starts = (anchor..page.len()).chain(0..anchor).filter(|&at| page.as_bytes()[at..].starts_with(needle));
    let (mut best, mut best_length) = (Vec::new(), 0);
    for start in starts.take(MAX_TRIES) {
        let found = grow(page, &phrases, seed, start);
        let length = found.iter().map(|(_, at)| at.len()).sum();
        if length > best_length {
            (best, best_length) = (found, length);
        }
    }
    if best_length < (total / 2).min(2 * DISTINCT) {
        return None;
    }
    let passage = cover(best.iter())?;
    let in_sentence = |source: &Range<usize>| source.start < sentence.end && sentence.start < source.end;
    Some(Location { passage, sentence: cover(best.iter().filter(|(index, _)| in_sentence(&phrases[*index].source))) })
}

type Match = (usize, Range<usize>);

fn cover<'m>(mut matches: impl Iterator<Item = &'m Match>) -> Option<Range<usize>> {
    let first = matches.next()?;
    Some(first.1.start..matches.last().unwrap_or(first).1.end)
}

/// Matches phrases outwards from `seed`, which stands at `start`. The result is in the page's order.
///
/// Distinct phrases go first and short ones only fill the gaps. Otherwise a short one that the page lacks,
/// such as a tab's label, could match inside a sentence and take its place.
fn grow(page: &str, phrases: &[Phrase], seed: usize, start: usize) -> Vec<Match> {
    let mut found = vec![(seed, start..start + phrases[seed].folded.len())];
    for distinct in [true, false] {
        let outwards = (0..seed).rev().chain(seed + 1..phrases.len());
        for index in outwards.filter(|&index| (phrases[index].folded.len() >= DISTINCT) == distinct) {
            let Phrase { source, folded } = &phrases[index];
            let slot = found.partition_point(|(other, _)| *other < index);
            let low = found[..slot].last().map_or(0, |(_, at)| at.end);
            let high = found.get(slot).map_or(page.len(), |(_, at)| at.start);
            let neighbour = &phrases[found[if index < seed { slot } else { slot - 1 }].0].source;
            let reach = if distinct { GAP + source.start.abs_diff(neighbour.start) } else { folded.len() * 3 };
            let fits = |&at: &usize| page.as_bytes()[at..high].starts_with(folded.as_bytes());
            let at = match index < seed {
                true => (low.max(high.saturating_sub(reach))..high).rfind(fits),
                false => (low..high.min(low + reach)).find(fits),
            };
            if let Some(at) = at {
                found.insert(slot, (index, at..at + folded.len()));
            }
        }
    }
    found
}

fn phrases(passage: &str) -> Vec<Phrase> {
    let (mut phrases, mut offset) = (Vec::new(), 0);
    let breaks = ['\n', '$', '|', ']', '.', ':', '!', '?', '。', '۔', '؟', '।'];
    for piece in passage.split_inclusive(breaks) {
        let source = offset..offset + piece.len();
        offset = source.end;
        let folded = fold(piece);
        if !folded.is_empty() && !piece.trim_start().starts_with("```") {
            phrases.push(Phrase { source, folded });
        }
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn found(page: &str, passage: &str, sentence: &str) -> Option<(String, String)> {
        let (page, start) = (fold(page), passage.find(sentence).unwrap());
        let place = locate(&page, passage, start..start + sentence.len(), 0)?;
        Some((page[place.passage].to_owned(), page[place.sentence.unwrap_or_default()].to_owned()))
    }

    #[test]
    fn looks_past_markup_and_formulas() {
        let passage = "## Gains\n\n1. The error $e_k$ is “scaled”.\n2. Then it is summed.\n\n```python\nrun(x)\n```";
        let page = "Intro. Gains# The error is \"scaled\". Then it is summed. run(x) Copy Next";
        let expected = ("GainsTheerrorisscaledThenitissummedrunx".into(), "Thenitissummed".into());
        assert_eq!(found(page, passage, "Then it is summed."), Some(expected));
    }

    #[test]
    fn survives_an_edit_but_not_a_rewrite() {
        let passage = "A lidar measures range by light. It is costly. Its returns form a cloud of points.";
        let edited = "A lidar measures range by light. It is now cheap. Its returns form a cloud of points.";
        assert_eq!(found(edited, passage, "It is costly."), Some((fold(edited), String::new())));
        assert_eq!(found("Radar is different. It is costly.", passage, "It is costly."), None);
    }

    #[test]
    fn a_tab_label_does_not_hide_a_sentence_that_repeats_it() {
        let (long, short) = ("Raise the gain by hand until the response is quick.", "The relay method uses a relay.");
        for (first, second) in [(long, short), (short, long)] {
            let passage = format!("{first}\n\nrelay\n\n{second}");
            assert_eq!(found(&format!("{first} {second}"), &passage, short).unwrap().1, fold(short));
        }
    }

    #[test]
    fn a_repeated_passage_is_taken_under_its_heading() {
        let page = fold("One: run the setup script. Two: run the setup script.");
        let anchor = page.find("Two").unwrap();
        assert_eq!(locate(&page, "run the setup script.", 0..0, anchor).unwrap().passage.start, anchor + 3);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn finds_any_passage_that_is_there(before in "[x-z .]{0,40}", passage in "[a-hé語][a-hé語 .$\n]{0,120}") {
            let page = fold(&format!("{before}{passage} zzz"));
            let place = locate(&page, &passage, 0..1, 0).unwrap();
            prop_assert_eq!(&page[place.passage], fold(&passage));
        }
    }
}

//! The numbers that a reader sees. A turn numbers its sources as the model was given them, and so cites 7 and then 2.

use std::collections::BTreeMap;

use askbook_protocol::{Reference, Turn};

use crate::markers::{self, Marker};

/// The number that each source is shown with: from 1 in the order first cited, and then the rest, best match first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbering(BTreeMap<usize, usize>);

impl Numbering {
    /// For a finished answer.
    pub fn of(turn: &Turn) -> Self {
        Self::new(&turn.references, turn.claims.iter().map(|claim| claim.number))
    }

    /// For an answer that has got as far as `text`. A source that it has cited keeps its number as it grows.
    pub fn so_far(turn: &Turn, text: &str) -> Self {
        Self::new(&turn.references, markers::provisional(text).into_iter().map(|(_, number)| number))
    }

    fn new(references: &[Reference], cited: impl Iterator<Item = usize>) -> Self {
        let mut rest = Vec::from_iter(references);
        rest.sort_by(|a, b| b.cited.cmp(&a.cited).then(b.score.total_cmp(&a.score)));
        let mut shown: BTreeMap<usize, usize> = rest.iter().map(|source| (source.number, 0)).collect();
        let mut count = 0;
        for number in cited.chain(rest.iter().map(|source| source.number)) {
            if let Some(unset @ 0) = shown.get_mut(&number) {
                count += 1;
                *unset = count;
            }
        }
        Self(shown)
    }

    /// What the reader sees for the turn's source `number`.
    pub fn shown(&self, number: usize) -> usize {
        self.0.get(&number).copied().unwrap_or(number)
    }

    /// The turn's sources with the reader's numbers, in their order.
    pub fn sources<'t>(&self, turn: &'t Turn) -> Vec<(usize, &'t Reference)> {
        let mut sources = Vec::from_iter(turn.references.iter().map(|source| (self.shown(source.number), source)));
        sources.sort_by_key(|&(shown, _)| shown);
        sources
    }

    /// The turn's text with the reader's numbers in its markers.
    pub fn text(&self, turn: &Turn) -> String {
        let marker = |(at, claim): (_, &askbook_protocol::Claim)| Marker {
            at,
            number: claim.number,
            shown: self.shown(claim.number),
            ..Marker::default()
        };
        let markers: Vec<_> =
            markers::of_claims(&turn.text, &turn.claims).into_iter().zip(&turn.claims).map(marker).collect();
        markers::replace(&turn.text, &markers, str::to_owned, |index| format!("[{}]", markers[index].shown))
    }
}

#[cfg(test)]
mod tests {
    use askbook_protocol::{Claim, Span};

    use super::*;

    const TEXT: &str = "Ça [4], not `x = [1]`,\n```\n[2]\n```\nbut hours[2][4]. Or [9].";

    fn turn() -> Turn {
        let source = |number| Reference { number, score: number as f64, ..Reference::default() };
        let claim =
            |(bytes, number)| Claim { number, marker: Span::of(TEXT, bytes), support: Span::default(), weak: false };
        let claims = markers::provisional(TEXT).into_iter().take(3).map(claim).collect();
        Turn { text: TEXT.into(), references: (1..=4).map(source).collect(), claims, ..Turn::default() }
    }

    #[test]
    fn sources_count_up_in_the_order_first_cited() {
        let numbering = Numbering::of(&turn());
        assert_eq!([4, 2, 3, 1].map(|number| numbering.shown(number)), [1, 2, 3, 4]);
        assert_eq!(numbering.text(&turn()), "Ça [1], not `x = [1]`,\n```\n[2]\n```\nbut hours[2][1]. Or [9].");
    }

    #[test]
    fn a_badge_keeps_its_number_while_the_answer_grows() {
        let (turn, last) = (turn(), Numbering::of(&turn()));
        for (end, _) in TEXT.char_indices() {
            let numbering = Numbering::so_far(&turn, &TEXT[..end]);
            for (_, number) in markers::provisional(&TEXT[..end]) {
                assert_eq!(numbering.shown(number), last.shown(number), "{}", &TEXT[..end]);
            }
        }
    }
}

//! A source as one citation uses it.

use std::ops::Range;

use askbook_protocol::{AnswerKind, Reference, Span, Turn};

use askbook_text::claim::cited_statements;
use askbook_text::direction::direction;
use askbook_text::markdown::LabelLookup;
use askbook_text::numbering::Numbering;
use askbook_text::tree::{Element, Node};
use askbook_text::{byte_offset, excerpt, markers};

/// The bytes of `text` that a span's characters take.
pub fn bytes_of(span: Span, text: &str) -> Range<usize> {
    let start = byte_offset(text, span.start);
    start..byte_offset(text, span.end).max(start)
}

/// A source, with the claim that cites it.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// On screen, it has the number that the reader sees.
    pub reference: Reference,
    /// The bytes of the passage that support the claim.
    pub support: Range<usize>,
    /// Empty if the answer does not cite the source.
    pub claim: String,
    pub is_weak: bool,
}

impl Citation {
    /// Source `number` of a turn, with the first claim that cites it at or after position `first_claim`.
    pub fn new(turn: &Turn, number: usize, first_claim: usize) -> Option<Self> {
        let reference = turn.references.iter().find(|reference| reference.number == number)?.clone();
        let Some((position, claim)) =
            turn.claims.iter().enumerate().skip(first_claim).find(|(_, it)| it.number == number)
        else {
            return Some(Self { reference, support: 0..0, claim: String::new(), is_weak: false });
        };
        Some(Self {
            support: bytes_of(claim.support, &reference.full_text),
            // A quotation is its own support.
            claim: if turn.kind == AnswerKind::Generated { statement_at(turn, position) } else { String::new() },
            is_weak: claim.weak,
            reference,
        })
    }

    /// The same, with the number that the reader sees.
    pub fn numbered(mut self, numbering: &Numbering) -> Self {
        self.reference.number = numbering.shown(self.reference.number);
        self
    }

    /// The supporting sentence, or else the passage's snippet.
    pub fn excerpt(&self, labels: LabelLookup) -> Vec<Node> {
        let Reference { opening, full_text, .. } = &self.reference;
        let support = opening.len() + self.support.start..opening.len() + self.support.end;
        let sentence = excerpt::rendered(&format!("{opening}{full_text}"), support, labels);
        if !sentence.is_empty() {
            return sentence;
        }
        let snippet = excerpt::snippet(&self.reference);
        vec![Node::Element(Element::new("p", "").attr("dir", direction(&snippet).unwrap_or("auto")).text(&snippet))]
    }
}

/// What the marker at this position among the turn's claims was checked against.
fn statement_at(turn: &Turn, position: usize) -> String {
    let markers = markers::of_claims(&turn.text, &turn.claims);
    let statement = cited_statements(&turn.text, &markers).into_iter().find(|it| it.markers.contains(&position));
    statement.map(|it| it.text.to_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use askbook_protocol::Claim;

    use super::*;

    fn turn() -> Turn {
        let source = |number| Reference {
            number,
            full_text: "Ça joue. It lags.".into(),
            snippet: "Ça…".into(),
            ..Reference::default()
        };
        let claim = |marker: usize, (start, end), weak| Claim {
            number: 1,
            marker: Span { start: marker, end: marker + 3 },
            support: Span { start, end },
            weak,
        };
        Turn {
            text: "🤖 Play [1]. Lag [1].".into(),
            references: vec![source(1), source(2)],
            claims: vec![claim(7, (0, 8), false), claim(16, (9, 99), true)],
            ..Turn::default()
        }
    }

    #[track_caller]
    fn check(turn: &Turn, number: usize, first_claim: usize, expected: (&str, &str, bool)) {
        let citation = Citation::new(turn, number, first_claim).unwrap();
        let mut excerpt = String::new();
        Element { children: citation.excerpt(&str::to_owned), ..Element::new("div", "") }.prose(&mut excerpt);
        assert_eq!((&*citation.claim, excerpt.trim(), citation.is_weak), expected);
    }

    #[test]
    fn each_badge_has_its_own_claim_and_support() {
        check(&turn(), 1, 0, ("🤖 Play", "Ça joue.", false));
        check(&turn(), 1, 1, ("Lag", "It lags.", true));
    }

    #[test]
    fn consulted_sources_and_quotations_have_no_claim() {
        check(&turn(), 2, 0, ("", "Ça…", false));
        check(&Turn { kind: AnswerKind::Quotations, ..turn() }, 1, 0, ("", "Ça joue.", false));
        assert_eq!(Citation::new(&turn(), 3, 0), None);
    }

    #[test]
    fn a_damaged_span_is_empty() {
        assert_eq!(bytes_of(Span { start: 2, end: 1 }, "éé!"), 4..4);
    }
}

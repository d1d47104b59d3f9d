//! Finds the sentence of a source that best supports each cited claim, by the terms that they share.

use std::ops::Range;

use askbook_core::{Analyzer, is_in_other_language};
use askbook_text::claim::{CitedStatement, cited_statements};
use askbook_text::sentence::sentences;

use super::Placed;
use super::figures::stated_figures;
use crate::Source;
use crate::text::distinct_terms;
use askbook_protocol::{Claim, Span};

/// A claim is supported if its source holds this share of its terms, with one more for rewording. It was chosen on
/// ExpertQA; see docs/answers.md.
const SUPPORTED_SHARE: f32 = 0.385;
/// A claim this close to its source's words should have every one of its figures from there.
const COPIED_SHARE: f32 = 0.8;

/// A source, analysed once for all its citations.
struct Evidence<'a> {
    source: &'a Source,
    /// Terms of the title and section, which every sentence is about.
    topic: Vec<String>,
    sentences: Vec<(Range<usize>, Vec<String>)>,
}

impl<'a> Evidence<'a> {
    fn new(source: &'a Source, analyzer: &Analyzer) -> Self {
        let text = &source.text;
        let with_terms = |range: Range<usize>| (range.clone(), distinct_terms(analyzer, &text[range]));
        Self {
            source,
            topic: distinct_terms(analyzer, &format!("{}\n{}", source.title, source.section)),
            sentences: sentences(text).into_iter().map(with_terms).collect(),
        }
    }

    /// The best sentence for a claim's terms, and how many of them the whole source holds.
    fn support(&self, claim: &[String]) -> (Range<usize>, usize) {
        let holders = |term: &String| self.sentences.iter().filter(|(_, terms)| terms.contains(term)).count();
        let spread: Vec<usize> = claim.iter().map(holders).collect();
        let mut best = (-1.0, 0..0);
        for (range, terms) in &self.sentences {
            // A term that few sentences hold points at them more surely.
            let shared = claim.iter().zip(&spread).filter(|(term, _)| terms.contains(term));
            let score: f32 = shared.map(|(_, &holders)| 1.0 + 1.0 / holders as f32).sum();
            let score = if self.source.text[range.clone()].starts_with('#') { score / 2.0 - 0.5 } else { score };
            if score > best.0 {
                best = (score, range.clone());
            }
        }
        let held = claim.iter().zip(&spread).filter(|&(term, &holders)| holders > 0 || self.topic.contains(term));
        (best.1, held.count())
    }
}

/// Makes a claim of each marker, whose number must be that of a source.
pub(crate) fn claims_at(text: &str, placed: &[Placed], sources: &[Source], language: &str) -> Vec<Claim> {
    let analyzer = Analyzer::new(language);
    let cited = sources.iter().filter(|source| placed.iter().any(|it| it.number == source.number));
    let evidence: Vec<_> = cited.map(|source| Evidence::new(source, &analyzer)).collect();
    let evidence_for = |marker: &Placed| evidence.iter().find(|it| it.source.number == marker.number);

    // Words cannot show whether a translation is faithful.
    let is_translated = is_in_other_language(text, language);
    let mut claims = Vec::new();
    // Characters are counted on from the last marker, since counting from the start would be quadratic.
    let (mut counted_bytes, mut counted_chars) = (0, 0);
    let markers: Vec<_> = placed.iter().map(|marker| marker.bytes.clone()).collect();
    for CitedStatement { text: claim, markers } in cited_statements(text, &markers) {
        let group = &placed[markers];
        let terms = distinct_terms(&analyzer, claim);
        let cited = group.iter().filter_map(evidence_for).map(|it| it.source);
        let texts: Vec<&str> = cited.flat_map(|it| [&*it.text, &it.title, &it.section]).collect();
        let figures = stated_figures(claim, &texts);
        for marker in group {
            let Some(evidence) = evidence_for(marker) else { continue };
            let (sentence, held) = evidence.support(&terms);
            let holds = |share: f32| (held + 1) as f32 >= share * terms.len() as f32;
            let has_wrong_figure = figures.contains(&false) && (!figures.contains(&true) || holds(COPIED_SHARE));
            let start = counted_chars + text[counted_bytes..marker.bytes.start].chars().count();
            (counted_bytes, counted_chars) = (marker.bytes.end, start + text[marker.bytes.clone()].chars().count());
            claims.push(Claim {
                number: marker.number,
                marker: Span { start, end: counted_chars },
                support: Span::of(&evidence.source.text, sentence),
                weak: has_wrong_figure || !(is_translated || holds(SUPPORTED_SHARE)),
            });
        }
    }
    claims
}

//! Finds the sentence of a source that best supports each cited claim, by the terms that they share.

use std::ops::Range;

use askbook_core::{Analyzer, sentences};

use super::Placed;
use crate::text::distinct_terms;
use crate::{Claim, Source, Span};

/// A claim is supported if one sentence holds this share of its terms…
const SENTENCE_SHARE: f32 = 0.4;
/// …or if the whole source holds this share, as it does for a summary.
const SOURCE_SHARE: f32 = 0.6;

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

    /// The best sentence for a claim's terms, and whether the support is weak.
    fn support(&self, claim: &[String]) -> (Range<usize>, bool) {
        let holders = |term: &String| self.sentences.iter().filter(|(_, terms)| terms.contains(term)).count();
        let spread: Vec<usize> = claim.iter().map(holders).collect();
        let mut best = (-1.0, 0..0, &[][..]);
        for (range, terms) in &self.sentences {
            // A term that few sentences hold points at them more surely.
            let shared = claim.iter().zip(&spread).filter(|(term, _)| terms.contains(term));
            let score: f32 = shared.map(|(_, &holders)| 1.0 + 1.0 / holders as f32).sum();
            let score = if self.source.text[range.clone()].starts_with('#') { score / 2.0 - 0.5 } else { score };
            if score > best.0 {
                best = (score, range.clone(), terms);
            }
        }
        let (_, range, terms) = best;
        let count = |holds: &dyn Fn(&String) -> bool| {
            claim.iter().filter(|term| holds(term) || self.topic.contains(term)).count() as f32
        };
        let all = claim.len() as f32;
        let weak = count(&|term| terms.contains(term)) < SENTENCE_SHARE * all
            && count(&|term| holders(term) > 0) < SOURCE_SHARE * all;
        (range, weak)
    }
}

/// Makes a claim of each marker, whose number must be that of a source.
pub(crate) fn claims_at(text: &str, placed: &[Placed], sources: &[Source], language: &str) -> Vec<Claim> {
    let analyzer = Analyzer::new(language);
    let cited = sources.iter().filter(|source| placed.iter().any(|it| it.number == source.number));
    let evidence: Vec<_> = cited.map(|source| Evidence::new(source, &analyzer)).collect();
    let evidence_for = |marker: &Placed| evidence.iter().find(|it| it.source.number == marker.number);

    let mut claims = Vec::new();
    let (mut done, mut from) = (0, 0);
    // Markers with no word between them cite the same claim.
    for group in placed.chunk_by(|a, b| !has_words(&text[a.bytes.end..b.bytes.start])) {
        done += group.len();
        let (start, end) = (group[0].bytes.start, group[group.len() - 1].bytes.end);
        let next = placed.get(done).map_or(text.len(), |it| it.bytes.start);
        let claim = claim_between(&text[from..start], &text[end..next]);
        from = end;

        let terms = distinct_terms(&analyzer, claim);
        let stated = |figure: &String| {
            let mut sources = group.iter().filter_map(evidence_for).map(|it| it.source);
            sources.any(|it| [&it.text, &it.title, &it.section].iter().any(|text| figures(text).contains(figure)))
        };
        // One digit may be a list's number, or a word in the source.
        let invented = figures(claim).iter().any(|figure| figure.len() > 1 && !stated(figure));
        for marker in group {
            let Some(evidence) = evidence_for(marker) else { continue };
            let (sentence, weak) = evidence.support(&terms);
            claims.push(Claim {
                number: marker.number,
                marker: Span::of(text, marker.bytes.clone()),
                support: Span::of(&evidence.source.text, sentence),
                weak: weak || invented,
            });
        }
    }
    claims
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// What a marker vouches for: the sentence before it, or the one after if that says more ("As [1] says, …").
fn claim_between<'a>(before: &'a str, after: &'a str) -> &'a str {
    /// Fewer bytes than this only introduce a source.
    const INTRODUCTION: usize = 20;
    let last_sentence = |text: &'a str| sentences(text).into_iter().map(|it| &text[it]).rfind(|it| has_words(it));
    let same_line = last_sentence(before.rsplit('\n').next().unwrap_or(before)).unwrap_or_default();
    let rest = after.lines().next().unwrap_or_default();
    let goes_on = !same_line.ends_with(['.', '!', '?', '。']) && rest.starts_with([' ', ',', ':', '，']);
    let following = sentences(rest).into_iter().next().map_or("", |it| &rest[it]);
    if goes_on && same_line.len() < INTRODUCTION && following.len() > same_line.len() {
        following
    } else if same_line.is_empty() {
        last_sentence(before).unwrap_or(following)
    } else {
        same_line
    }
}

/// The numbers in `text`, without thousands separators or a needless `.0`.
fn figures(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').map(|it| it.trim_matches(['.', ',']));
    let plain = |run: &str| {
        let run = if run.contains('.') { run.trim_end_matches('0').trim_end_matches('.') } else { run };
        run.replace(',', "")
    };
    runs.filter(|run| !run.is_empty()).map(plain).collect()
}

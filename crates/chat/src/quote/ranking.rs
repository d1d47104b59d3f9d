//! Scores each sentence, item, row and line of the passages as an answer to the question.

use askbook_core::{Analyzer, is_among, plain_words};
use askbook_protocol::{BlockKind, letters, shorten};

use super::blocks::{QuotableBlock, Unit};
use super::builder::Quotable;
use super::excerpt::is_label;
use crate::text::{distinct_terms, distinct_variants};
use crate::{Ask, Wanted};

pub(super) fn p(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}

/// Each unit is compared with every term, and a selection can have hundreds.
const MAX_TERMS: usize = 64;
const EMBEDDED_CHARS: usize = 300;
/// What follows a term that is being defined.
const DEFINING_WORDS: &str = "is are means refers describes";

/// A unit of a passage, by its positions.
pub(super) struct Scored {
    pub passage: usize,
    pub block: usize,
    pub unit: usize,
    pub score: f32,
}

/// Every unit that can be quoted, best first.
pub(super) fn rank(ask: &Ask, all: &[Quotable], analyzer: &Analyzer, embed: super::Embed) -> Vec<Scored> {
    let scorer = Scorer::new(ask, all, analyzer);
    let mut ranked = Vec::new();
    for (at, from) in all.iter().enumerate().filter(|(_, it)| it.hit.is_some()) {
        let of_passage = p("R", 1.0) * relevance(from, all)
            + if ask.focus.contains(&from.source.chunk_id) { p("F", 0.3) } else { 0.0 };
        for (block, it) in from.blocks.iter().enumerate().filter(|(_, it)| it.kind != BlockKind::Heading) {
            let score = |unit| of_passage + scorer.score(from, block, unit);
            ranked.extend((0..it.units.len()).map(|unit| Scored { passage: at, block, unit, score: score(unit) }));
        }
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));

    let asked = format!("{} {}", scorer.selected, ask.question);
    if let Some(question) = embed(&shorten(asked.trim(), EMBEDDED_CHARS)) {
        let topic = if ask.topic.is_empty() { None } else { embed(&format!("{} {}", ask.topic, ask.question)) };
        let mut cosines = Vec::new();
        for it in ranked
            .iter_mut()
            .filter(|it| all[it.passage].blocks[it.block].kind != BlockKind::Code)
            .take(p("N", 32.0) as usize)
        {
            let (from, block) = (&all[it.passage], &all[it.passage].blocks[it.block]);
            let words = &from.source.text[block.units[it.unit].bytes.clone()];
            let section = if p("H", 0.0) > 0.0 { from.section_at(it.block) } else { "" };
            let Some(vector) = embed(&shorten(&format!("{section} {} {words}", block.head), EMBEDDED_CHARS)) else {
                continue;
            };
            let dot = |other: &[f32]| vector.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
            let t = p("T", 0.5);
            cosines
                .push((topic.as_ref().map_or(dot(&question), |topic| t * dot(topic) + (1.0 - t) * dot(&question)), it));
        }
        // A unit that was not embedded counts as an average one.
        let mean = cosines.iter().map(|(cosine, _)| cosine).sum::<f32>() / cosines.len() as f32;
        cosines.into_iter().for_each(|(cosine, it)| it.score += p("C", 1.0) * (cosine - mean + p("CB", 0.0)));
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    ranked
}

/// A passage's score as a share of the best. One that was only read takes most of that of its section's best.
fn relevance(from: &Quotable, all: &[Quotable]) -> f32 {
    let score = |it: &Quotable| it.hit.map_or(0.0, |hit| hit.score as f32);
    let best = all.iter().map(score).fold(0.0, f32::max);
    if best == 0.0 {
        // An application's hits may have only their order.
        return 1.0 - 0.1 * from.source.hit.unwrap_or(0) as f32;
    }
    let of_section = all.iter().filter(|it| it.shares_section_with(from)).map(score).fold(0.0, f32::max);
    score(from).max(p("I", 0.8) * of_section) / best
}

struct Scorer<'a> {
    analyzer: &'a Analyzer,
    wanted: Wanted,
    /// The question's terms and the topic's, each weighed by how few of the units hold it. The weights sum to 1.
    terms: Vec<(String, f32)>,
    /// The question's own terms, in order.
    own: Vec<String>,
    selected: String,
    /// The letters of the selections, and of the earlier answers if the question follows up.
    selected_letters: String,
    said: String,
}

impl<'a> Scorer<'a> {
    fn new(ask: &Ask, all: &[Quotable], analyzer: &'a Analyzer) -> Self {
        // "Explain this" says nothing of the subject; the selection does.
        let selected: String = ask.selections.iter().flat_map(|it| [it.text, "\n"]).collect();
        let units: Vec<_> = all.iter().flat_map(|it| &it.blocks).flat_map(|block| &block.units).collect();
        let mut terms: Vec<(String, f32)> = Vec::new();
        for (text, share) in [(ask.question, 1.0), (&selected, p("TS", 0.6)), (ask.topic, p("TS", 0.6))] {
            for term in distinct_variants(analyzer, text) {
                let holders = units.iter().filter(|unit| unit.terms.contains(&term)).count();
                if terms.len() < MAX_TERMS && terms.iter().all(|(known, _)| *known != term) {
                    terms.push((term, share / (1.0 + holders.max(1) as f32).powf(p("E", 0.5))));
                }
            }
        }
        let total: f32 = terms.iter().map(|(_, weight)| weight).sum();
        terms.iter_mut().for_each(|(_, weight)| *weight /= total);
        let earlier = if ask.topic.is_empty() { &[] } else { ask.history };
        let said = earlier.iter().map(|turn| letters(&turn.text)).collect();
        let own = distinct_terms(analyzer, ask.question);
        Self { analyzer, wanted: ask.wanted, terms, own, selected_letters: letters(&selected), selected, said }
    }

    fn matched(&self, holds: impl Fn(&String) -> bool) -> f32 {
        self.terms.iter().filter(|(term, _)| holds(term)).map(|(_, weight)| weight).sum()
    }

    fn score(&self, from: &Quotable, block_at: usize, unit_at: usize) -> f32 {
        let block = &from.blocks[block_at];
        let unit = &block.units[unit_at];
        let words = &from.source.text[unit.bytes.clone()];
        let before =
            unit_at.checked_sub(1).map(|at| &block.units[at]).or_else(|| from.blocks[..block_at].last()?.units.last());
        let after = block.units.get(unit_at + 1).or_else(|| from.blocks.get(block_at + 1)?.units.first());
        let heading = self.analyzer.terms(from.section_at(block_at));
        let head = self.analyzer.terms(&block.head);
        let is_near = |term: &String| {
            heading.contains(term) || [before, Some(unit), after].iter().flatten().any(|it| it.terms.contains(term))
        };
        let mut score = p("L", 0.6) * self.matched(|term| unit.terms.contains(term) || head.contains(term))
            + p("LN", 0.3) * self.matched(is_near)
            + p("LH", 0.1) * self.matched(|term| heading.contains(term))
            - p("LATE", 0.05) * unit.bytes.start as f32 / from.source.text.len() as f32;

        let opens_section = unit_at == 0
            && from.blocks[..block_at].last().map_or(from.opens_section(), |it| it.kind == BlockKind::Heading);
        let has_equation = || words.split('$').skip(1).step_by(2).any(|maths| maths.contains('='));
        score += match (self.wanted, block.kind) {
            (wanted, kind) if wanted.is_met_by(kind, &block.language) => p("W", 0.6),
            (Wanted::Formula, BlockKind::Prose) if has_equation() => p("W", 0.6) * 0.7,
            (_, BlockKind::Code) => -p("CODE", 0.3),
            (_, BlockKind::Prose) if is_label(words) => -0.4,
            (Wanted::Definition, _) if self.defines(block, unit, words) => {
                p("D", 0.3) + if opens_section { 0.1 } else { 0.0 }
            }
            (Wanted::Definition, _) if opens_section && self.own.iter().all(|it| heading.contains(it)) => p("D2", 0.2),
            (Wanted::Method, _) if self.own.first().is_some_and(|action| heading.contains(action)) => p("M", 0.3),
            _ => 0.0,
        };
        let is_in = |text: &str, unit: &Unit| !unit.letters.is_empty() && text.contains(&unit.letters);
        let touches = |unit: &Unit| {
            is_in(&self.selected_letters, unit)
                || (!self.selected.is_empty() && unit.letters.contains(&self.selected_letters))
        };
        if [before, Some(unit), after].into_iter().flatten().any(touches) {
            score += 0.4;
        }
        if is_in(&self.said, unit) {
            score -= p("S", 0.25);
        } else if before.is_some_and(|before| is_in(&self.said, before)) {
            score += p("NEXT", 0.1);
        }
        score
    }

    /// Whether a sentence starts with what is asked about, and goes on to say what that is.
    fn defines(&self, block: &QuotableBlock, unit: &Unit, words: &str) -> bool {
        let plain = plain_words(words);
        let words: Vec<_> = plain.split_whitespace().take(self.own.len() + 5).collect();
        let start = words.iter().position(|word| is_among(DEFINING_WORDS, word)).map(|verb| words[..verb].join(" "));
        let ends_in_subject =
            |start: String| self.analyzer.terms(&start).last().is_some_and(|last| self.own.contains(last));
        block.kind != BlockKind::Table
            && self.own.iter().all(|it| unit.terms.contains(it))
            && start.is_some_and(ends_in_subject)
    }
}

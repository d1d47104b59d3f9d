//! Scores each sentence, item, row and line of the passages as an answer to the question.
//!
//! A score starts as its passage's share of the best search score, so the weights below are shares of that too.

use askbook_core::{Analyzer, is_among, plain_words, split_number};
use askbook_protocol::{BlockKind, Hit, ScopeKind, letters, shorten};

use super::Embed;
use super::blocks::Unit;
use super::builder::Quotable;
use super::excerpt::is_label;
use crate::text::distinct_variants;
use crate::{Ask, Wanted};

/// For the share of the question's terms that a unit holds, and that its heading does.
const TERMS: f32 = 0.3;
const TERMS_WITHOUT_ENCODER: f32 = 0.6;
const HEADING_TERMS: f32 = 0.4;
const COSINE: f32 = 1.5;
const RELEVANT_COSINE: f32 = 0.2;
/// The terms and the meaning of the conversation's topic count this much beside the question's own.
const TOPIC_SHARE: f32 = 0.6;
/// For the very thing that is wanted: a formula, code, or the section on what the reader wants to do.
const WANTED_BLOCK: f32 = 0.6;
/// For a sentence that defines the subject, that opens a section on it, or that has the formula in it.
const WANTED_PROSE: f32 = 0.35;
const BESIDE_SELECTION: f32 = 0.4;
/// For each small sign: the unit opens its section, is in the last answer's, or goes on from what was said.
const HINT: f32 = 0.1;
const ALREADY_SAID: f32 = -0.15;
/// For code that was not asked for, and for captions.
const NOT_PROSE: f32 = -0.3;
/// A passage usually states its subject first and qualifies it later.
const LATENESS: f32 = -0.05;
/// A passage that no search found takes this share of the score of its section's best.
const INHERITED: f32 = 0.6;

/// Each unit is compared with every term, and a selection can have hundreds.
const MAX_TERMS: usize = 64;
/// Each costs a run of the encoder, and together they are most of an answer's time. Fewer quote follow-ups worse.
const EMBEDDED_UNITS: usize = 24;
const EMBEDDED_CHARS: usize = 300;
/// What follows a term that is being defined.
const DEFINING_WORDS: &str = "is are means refers describes";

/// A unit, by its positions.
#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub passage: usize,
    pub block: usize,
    pub unit: usize,
    pub score: f32,
    /// Whether anything speaks for it but its passage's score.
    pub is_relevant: bool,
}

/// Every unit of the passages, best first.
pub(super) fn rank(ask: &Ask, all: &[Quotable], analyzer: &Analyzer, embed: Embed) -> Vec<Scored> {
    // "Explain this" says nothing of the subject; the selection does.
    let selected: String = ask.selections.iter().flat_map(|it| [it.text, "\n"]).collect();
    let embed = |text: String| embed(&shorten(text.trim(), EMBEDDED_CHARS));
    // Nor does "Tell me more".
    let asked = if ask.wanted == Wanted::More { ask.topic } else { ask.question };
    let question = embed(format!("{selected} {asked}"));
    let earlier = if ask.topic.is_empty() { &[] } else { ask.history };
    let scorer = Scorer {
        ask,
        analyzer,
        terms: weighted_terms([asked, &selected, ask.topic], all, analyzer),
        terms_weight: if question.is_some() { TERMS } else { TERMS_WITHOUT_ENCODER },
        selected: letters(&selected),
        said: earlier.iter().map(|turn| letters(&turn.text)).collect(),
    };
    let mut ranked = Vec::new();
    for (passage, from) in all.iter().enumerate().filter(|(_, it)| it.hit.is_some()) {
        // What the reader is looking at counts at least as much as the best hit.
        let is_in_focus = ask.focus.contains(&from.source.chunk_id);
        let of_passage = if is_in_focus { relevance(from, all).max(1.0 - HINT) + HINT } else { relevance(from, all) };
        let leads_here = |it: &Quotable| {
            let is_previous = |(a, b): (&Hit, &Hit)| {
                a.passage.document_id == b.passage.document_id && a.passage.index + 1 == b.passage.index
            };
            ask.focus.contains(&it.source.chunk_id) && it.hit.zip(from.hit).is_some_and(is_previous)
        };
        let reads_on = ask.wanted == Wanted::More && all.iter().any(leads_here);
        let is_before = |it: &Quotable| it.hit.zip(from.hit).is_some_and(|(a, b)| a.passage.index < b.passage.index);
        let starts_section = !all.iter().any(|it| it.shares_section_with(from) && is_before(it));
        for block in (0..from.blocks.len()).filter(|&at| from.blocks[at].kind != BlockKind::Heading) {
            for (unit, (score, is_relevant)) in scorer.scores(from, block, starts_section).into_iter().enumerate() {
                let (score, is_relevant) = (of_passage + score, is_relevant || is_in_focus || reads_on);
                ranked.push(Scored { passage, block, unit, score, is_relevant });
            }
        }
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));

    let Some(mut question) = question else { return ranked };
    if let Some(joint) = (!ask.topic.is_empty()).then(|| embed(format!("{} {}", ask.topic, ask.question))).flatten() {
        question.iter_mut().zip(joint).for_each(|(own, joint)| *own += TOPIC_SHARE * (joint - *own));
    }
    let mut cosines = Vec::new();
    for it in
        ranked.iter_mut().filter(|it| all[it.passage].blocks[it.block].kind != BlockKind::Code).take(EMBEDDED_UNITS)
    {
        let (text, block) = (&all[it.passage].source.text, &all[it.passage].blocks[it.block]);
        let vector = embed(format!("{} {} {}", block.labels(), block.head, &text[block.units[it.unit].bytes.clone()]));
        cosines.extend(vector.map(|vector| (vector.iter().zip(&question).map(|(a, b)| a * b).sum::<f32>(), it)));
    }
    // A unit that was not embedded counts as an average one.
    let mean = cosines.iter().map(|(cosine, _)| cosine).sum::<f32>() / cosines.len() as f32;
    for (cosine, it) in cosines {
        it.score += COSINE * (cosine - mean);
        it.is_relevant |= cosine >= RELEVANT_COSINE;
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

fn relevance(from: &Quotable, all: &[Quotable]) -> f32 {
    let score = |it: &Quotable| it.hit.map_or(0.0, |hit| hit.score as f32);
    let best = all.iter().map(score).fold(0.0, f32::max);
    if best == 0.0 {
        // An application's hits may have only their order.
        return 1.0 - HINT * from.source.hit.unwrap_or(0) as f32;
    }
    let of_section = all.iter().filter(|it| it.shares_section_with(from)).map(score).fold(0.0, f32::max);
    score(from).max(INHERITED * of_section) / best
}

/// The terms of the question and its setting, each weighed by how few of the units hold it. The weights sum to 1.
fn weighted_terms(texts: [&str; 3], all: &[Quotable], analyzer: &Analyzer) -> Vec<(String, f32)> {
    let units = all.iter().flat_map(|it| &it.blocks).flat_map(|block| &block.units);
    let mut terms: Vec<(String, f32)> = Vec::new();
    for (text, share) in texts.into_iter().zip([1.0, TOPIC_SHARE, TOPIC_SHARE]) {
        for term in distinct_variants(analyzer, text) {
            if terms.len() < MAX_TERMS && terms.iter().all(|(known, _)| *known != term) {
                let holders = units.clone().filter(|unit| unit.terms.contains(&term)).count().max(1);
                terms.push((term, share / (1.0 + holders as f32).sqrt()));
            }
        }
    }
    let total: f32 = terms.iter().map(|(_, weight)| weight).sum();
    terms.into_iter().map(|(term, weight)| (term, weight / total)).collect()
}

struct Scorer<'a> {
    ask: &'a Ask<'a>,
    analyzer: &'a Analyzer,
    terms: Vec<(String, f32)>,
    terms_weight: f32,
    /// The letters of the selections, and of the earlier answers if the question follows up.
    selected: String,
    said: String,
}

impl Scorer<'_> {
    /// What its words and its place say of each unit of a block: a score, and whether it is relevant at all.
    fn scores(&self, from: &Quotable, at: usize, starts_section: bool) -> Vec<(f32, bool)> {
        let (block, above, Ask { wanted, subject, .. }) = (&from.blocks[at], from.blocks[..at].last(), self.ask);
        let name = from.section_at(at);
        let [heading, head, labels] = [name, &block.head, &block.labels()].map(|text| self.analyzer.terms(text));
        let matched = |held: &[&Vec<String>]| -> f32 {
            self.terms
                .iter()
                .filter(|(term, _)| held.iter().any(|it| it.contains(term)))
                .map(|(_, weight)| weight)
                .sum()
        };
        let opens_section = above.map_or(starts_section, |it| it.kind == BlockKind::Heading);
        let is_aside = block.scopes.last().is_some_and(|scope| scope.kind == ScopeKind::Aside);
        let opens_aside = is_aside && above.is_none_or(|it| it.scopes != block.scopes);
        let score = |(position, unit): (usize, &Unit)| {
            let words = &from.source.text[unit.bytes.clone()];
            let before = position.checked_sub(1).map(|it| &block.units[it]).or_else(|| above?.units.last());
            let after = block.units.get(position + 1).or_else(|| from.blocks.get(at + 1)?.units.first());
            let is_opening = opens_section && position == 0;
            let is_caption = is_label(words) || (block.units.len() == 1 && words.ends_with(char::is_alphanumeric));
            let has_equation = || words.split('$').skip(1).step_by(2).any(|maths| maths.contains('='));
            let of_kind = match (wanted, block.kind) {
                (_, kind) if wanted.is_met_by(kind, &block.language) => WANTED_BLOCK,
                (_, BlockKind::Code) => NOT_PROSE,
                (_, BlockKind::Prose) if is_caption => NOT_PROSE,
                (Wanted::Formula, _) if has_equation() => WANTED_PROSE,
                (Wanted::Method, _) if subject.first().is_some_and(|action| heading.contains(action)) => WANTED_BLOCK,
                _ => 0.0,
            };
            let is_said = |unit: &Unit| !unit.letters.is_empty() && self.said.contains(&unit.letters);
            let is_selected = |unit: &Unit| {
                let (own, selected) = (&unit.letters, &self.selected);
                !own.is_empty() && !selected.is_empty() && (selected.contains(own) || own.contains(selected))
            };
            let signs = [
                (is_opening, HINT),
                (*wanted == Wanted::Definition && is_opening, WANTED_PROSE * dedication(name, subject, self.analyzer)),
                (*wanted == Wanted::Definition && self.defines(words), WANTED_PROSE),
                (is_said(unit), ALREADY_SAID),
                (!is_said(unit) && before.is_some_and(is_said), HINT),
                ([before, Some(unit), after].into_iter().flatten().any(is_selected), BESIDE_SELECTION),
            ];
            // An aside's title leads to its first words, as a folded question does to its answer.
            let label_terms = if opens_aside && position == 0 { &labels } else { &head };
            let of_terms =
                self.terms_weight * matched(&[&unit.terms, &head, label_terms]) + HEADING_TERMS * matched(&[&heading]);
            let score = of_terms
                + LATENESS * unit.bytes.start as f32 / from.source.text.len() as f32
                + of_kind
                + signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<f32>();
            (score, of_terms > 0.0 || of_kind > 0.0)
        };
        block.units.iter().enumerate().map(score).collect()
    }

    /// Whether a sentence says what the subject is, or what it stands for.
    fn defines(&self, sentence: &str) -> bool {
        let (subject, plain) = (self.ask.subject, plain_words(sentence));
        let words: Vec<_> = plain.split_whitespace().collect();
        let ends_in_subject =
            |text: &str| self.analyzer.terms(text).last().is_some_and(|it| subject.last() == Some(it));
        // "An inertial measurement unit (IMU)…", or "SLAM (simultaneous localisation and mapping)…"
        let is_spelt_out = |(name, other): (&str, &str)| {
            let (short, long) = if other.contains(' ') { (name, other) } else { (other, name) };
            short.len() < long.len() && short.ends_with(char::is_uppercase) && ends_in_subject(short)
        };
        // "This is called shadowing."
        let is_named = |at: usize| {
            let name = words[at + 1..].iter().flat_map(|word| self.analyzer.terms(word));
            words[at] == "called" && name.take(subject.len()).eq(subject.iter().cloned())
        };
        // "Closures are stored…" and "Closures are usually…" say something else of them.
        let says_what = |verb: usize| {
            words.get(verb + 1).is_none_or(|next| !next.ends_with("ed") && !next.ends_with("ly"))
                && self.analyzer.terms(&words[..verb].join(" ")).first().is_some_and(|first| subject.contains(first))
                && ends_in_subject(&words[..verb].join(" "))
        };
        sentence.split(')').filter_map(|start| start.rsplit_once(" (")).any(is_spelt_out)
            || (0..words.len()).any(is_named)
            || words
                .iter()
                .take(subject.len() + 5)
                .position(|word| is_among(DEFINING_WORDS, word))
                .is_some_and(says_what)
    }
}

/// How far a heading is about `subject` and nothing else, from 0 to 1. Its number and its subtitle do not count.
pub fn dedication(heading: &str, subject: &[String], analyzer: &Analyzer) -> f32 {
    let name = split_number(heading).map_or(heading, |(_, name)| name);
    let terms = analyzer.terms(name.split([':', '(']).next().unwrap_or_default());
    // The last word of "a ROS 2 node" is the one that it is about.
    if subject.last().is_none_or(|noun| !terms.contains(noun)) {
        return 0.0;
    }
    terms.iter().filter(|term| subject.contains(term)).count() as f32 / terms.len() as f32
}

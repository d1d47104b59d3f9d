//! How an answer's sources are named, listed and copied.

use std::collections::HashSet;

use askbook_protocol::{AnswerKind, Reference, ReferenceKind, Turn};

use askbook_text::markdown::{LabelLookup, LinkCheck};
use askbook_text::numbering::Numbering;
use askbook_text::{excerpt, export};

/// A prompt may hold twenty passages. While none is cited, the rest are folded away.
const MAX_UNCITED: usize = 5;

/// What a source is called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceName {
    /// Its section.
    pub name: String,
    /// Its page, if that is called something else.
    pub place: String,
}

impl SourceName {
    pub fn of(reference: &Reference, label: LabelLookup) -> Self {
        let (page, section) = (reference.source_name.clone(), reference.section.clone());
        if reference.kind == ReferenceKind::Selection {
            Self { name: label("yourSelection"), place: if section.is_empty() { page } else { section } }
        } else if section.is_empty() || section == page {
            Self { name: page, place: String::new() }
        } else {
            Self { name: section, place: page }
        }
    }
}

/// One source in a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListedSource {
    /// As the turn has it.
    pub number: usize,
    /// As the reader sees it, if it is settled and refers to something.
    pub shown: Option<usize>,
    pub name: SourceName,
    /// Shown while no answer cites anything, and where two cited sources have one name.
    pub snippet: Option<String>,
}

/// The lists under an answer: what it cites, in that order, and the rest with the best match first.
#[derive(Clone, Debug, PartialEq)]
pub struct Footer {
    /// The key of its label.
    pub heading: &'static str,
    pub listed: Vec<ListedSource>,
    /// Those that are folded away.
    pub consulted: Vec<ListedSource>,
}

impl Footer {
    /// It lists the matching passages as soon as they are found, and sorts them out when the answer ends.
    pub fn of(turn: &Turn, is_unfinished: bool, label: LabelLookup) -> Self {
        let numbering = if is_unfinished { Numbering::so_far(turn, "") } else { Numbering::of(turn) };
        let mut references = Vec::from_iter(numbering.sources(turn).into_iter().map(|(_, source)| source));
        let is_declined = turn.kind == AnswerKind::NotCovered && !is_unfinished;
        let is_bare_refusal = is_declined && !references.iter().any(|source| source.cited);
        let mut names = HashSet::new();
        // The reader's own selection is no section to turn to.
        let is_passage = |source: &Reference| source.kind == ReferenceKind::Passage;
        references
            .retain(|source| !is_bare_refusal || (is_passage(source) && names.insert(SourceName::of(source, label))));
        let (cited, others): (Vec<_>, Vec<_>) = references.iter().partition(|source| source.cited && !is_unfinished);
        let has_namesake = |source: &Reference| {
            let is_namesake = |other: &&&Reference| SourceName::of(other, label) == SourceName::of(source, label);
            source.cited && cited.iter().filter(is_namesake).count() > 1
        };
        let list = |references: &[&Reference]| {
            let row = |reference: &&Reference| ListedSource {
                number: reference.number,
                shown: (!is_unfinished && !is_bare_refusal).then(|| numbering.shown(reference.number)),
                name: SourceName::of(reference, label),
                snippet: (cited.is_empty() || has_namesake(reference)).then(|| excerpt::snippet(reference)),
            };
            references.iter().map(row).collect()
        };
        if !cited.is_empty() {
            return Self {
                heading: if is_declined { "nearest" } else { "sources" },
                listed: list(&cited),
                consulted: list(&others),
            };
        }
        let heading = if is_declined { "nearest" } else { "matching" };
        let (best, rest) = others.split_at(others.len().min(MAX_UNCITED));
        Self { heading, listed: list(best), consulted: list(rest) }
    }
}

/// The answer as Markdown, with a line for each source that it cites.
pub fn with_sources(turn: &Turn, label: LabelLookup, link: LinkCheck) -> String {
    let line = |(number, source): (usize, &Reference)| {
        let SourceName { name, place } = SourceName::of(source, label);
        let name = export::plain(&if place.is_empty() { name } else { format!("{place} › {name}") });
        let link = link(&source.url).map(|url| format!(" {}", export::address(&url))).unwrap_or_default();
        format!("\n[{number}] {name}{link}")
    };
    let numbering = Numbering::of(turn);
    let lines: String = numbering.sources(turn).into_iter().filter(|(_, source)| source.cited).map(line).collect();
    let text = export::answer(&numbering.text(turn), link);
    if lines.is_empty() { text } else { format!("{text}\n\n{}:{lines}", label("sources")) }
}

#[cfg(test)]
mod tests {
    use askbook_protocol::{Claim, Span};

    use super::*;

    fn turn() -> Turn {
        let source = |number, section: &str, score, cited| Reference {
            number,
            source_name: "Gears".into(),
            section: section.into(),
            url: if number == 1 { "/gears".into() } else { String::new() },
            score,
            cited,
            ..Reference::default()
        };
        let references = vec![source(1, "Gears", 0.5, true), source(2, "", 0.5, false), source(3, "Play", 0.9, true)];
        let claim = |number, start| Claim {
            number,
            marker: Span { start, end: start + 3 },
            support: Span::default(),
            weak: false,
        };
        Turn { text: "So [1][3].".into(), references, claims: vec![claim(1, 3), claim(3, 6)], ..Turn::default() }
    }

    #[track_caller]
    fn check(turn: &Turn, is_unfinished: bool, expected: (&str, &[usize], &[usize])) {
        let footer = Footer::of(turn, is_unfinished, &str::to_owned);
        let numbers = |list: &[ListedSource]| list.iter().map(|source| source.number).collect::<Vec<_>>();
        assert_eq!((footer.heading, &*numbers(&footer.listed), &*numbers(&footer.consulted)), expected);
    }

    #[test]
    fn cited_sources_of_one_section_are_told_apart() {
        let has_snippets = |turn: &Turn| {
            Vec::from_iter(Footer::of(turn, false, &str::to_owned).listed.iter().map(|row| row.snippet.is_some()))
        };
        let mut turn = turn();
        assert!(!has_snippets(&turn).contains(&true));
        turn.references.iter_mut().for_each(|source| source.section = "Play".into());
        assert!(!has_snippets(&turn).contains(&false));
    }

    #[test]
    fn sources_are_sorted_out_when_the_answer_ends() {
        check(&turn(), true, ("matching", &[3, 1, 2], &[]));
        check(&turn(), false, ("sources", &[1, 3], &[2]));
        let Footer { listed, consulted, .. } = Footer::of(&turn(), false, &str::to_owned);
        assert_eq!(Vec::from_iter(listed.iter().chain(&consulted).filter_map(|source| source.shown)), [1, 2, 3]);
        let references = vec![Reference::default()];
        check(&Turn { kind: AnswerKind::NotCovered, references, ..turn() }, false, ("nearest", &[0], &[]));
    }

    #[test]
    fn a_copy_names_and_links_what_is_cited() {
        let link = |url: &str| (!url.is_empty()).then(|| format!("https://example.org{url}"));
        let copy = |turn: &Turn| with_sources(turn, &str::to_owned, &link);
        assert_eq!(copy(&turn()), "So [1][2].\n\nsources:\n[1] Gears https://example.org/gears\n[2] Gears › Play");
        let references = vec![turn().references.swap_remove(1)];
        let uncited = Turn { text: "<b> [a](/b)".into(), references, ..Turn::default() };
        assert_eq!(copy(&uncited), "&lt;b> [a] (https://example.org/b)");
    }
}

//! Chooses the sections to offer after quotations, where no model says what might be asked next.

use askbook_protocol::{Choice, OutlineEntry, OutlineKind, Reference};

use super::outline::boilerplate;

const LATER: usize = 2;
const EARLIER: usize = 1;

/// The sections after and before that of the first of `quoted`, less those that are quoted too.
pub(crate) fn neighbours(outline: &[OutlineEntry], quoted: &[Reference]) -> Vec<Choice> {
    let Some(own) = quoted.iter().find_map(|source| entry_of(outline, source)) else { return Vec::new() };
    let (boilerplate, seen) = (boilerplate(outline), Vec::from_iter(quoted.iter().map(|it| entry_of(outline, it))));
    let is_worth_offering = |&at: &usize| {
        let OutlineEntry { kind, label, .. } = &outline[at];
        *kind != OutlineKind::Group && !boilerplate.contains(label.as_str()) && !seen.contains(&Some(at))
    };
    let later = (own + 1..outline.len()).filter(is_worth_offering).take(LATER);
    let earlier = (0..own).rev().filter(is_worth_offering).take(EARLIER);
    let choice = |at: usize| {
        let OutlineEntry { kind, label, title, .. } = &outline[at];
        let is_ambiguous = *kind == OutlineKind::Section && outline.iter().filter(|it| it.label == *label).count() > 1;
        let topic = if is_ambiguous { format!("{title} › {label}") } else { label.clone() };
        Choice { text: format!("Tell me about “{topic}”"), topic: Some(topic) }
    };
    later.chain(earlier).map(choice).collect()
}

/// Short sections share a passage, so one of the right name wins over a later one.
fn entry_of(outline: &[OutlineEntry], source: &Reference) -> Option<usize> {
    let is_above =
        |&at: &usize| outline[at].document_id == source.source_id && outline[at].first_passage <= source.chunk_index;
    let above = (0..outline.len()).filter(|&at| outline[at].kind != OutlineKind::Group).filter(is_above);
    above.max_by_key(|&at| (outline[at].label == source.section, at))
}

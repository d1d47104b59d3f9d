//! The texts that a reader selected, as the first sources of a turn.

use askbook_protocol::{AskOptions, Problem, Reference, ReferenceKind, SelectionPlace, Turn, selection_id};

use crate::question::accept_selection;

/// Those of a new question. Each must be long enough, and all together short enough.
pub(super) fn accept(options: &AskOptions) -> Result<Vec<Reference>, Problem> {
    let first = options.selected_text.as_ref().map(|text| (text, &options.selection_source));
    let further = options.selections.iter().flatten().map(|part| (&part.text, &part.source));
    let (mut selections, mut all) = (Vec::new(), String::new());
    for (text, place) in first.into_iter().chain(further) {
        let Some(text) = accept_selection(text)? else { continue };
        all.push_str(text);
        accept_selection(&all)?;
        let SelectionPlace { url, title, section } = place.clone().unwrap_or_default();
        let number = selections.len() + 1;
        let selection = Reference::from_selection(text, &url, &title, &section);
        selections.push(Reference { number, chunk_id: selection_id(number), ..selection });
    }
    Ok(selections)
}

/// Those that `turn` was asked about, with their places if those were kept.
pub(super) fn stored(turn: &Turn) -> Vec<Reference> {
    let Some(text) = &turn.selected_text else { return Vec::new() };
    let kept = turn.references.iter().take_while(|it| it.kind == ReferenceKind::Selection);
    let kept: Vec<_> = kept.zip(1..).map(|(it, number)| Reference { number, cited: false, ..it.clone() }).collect();
    if kept.is_empty() { vec![Reference::from_selection(text, "", "", "")] } else { kept }
}

/// All of them as a turn's `selected_text`.
pub(super) fn joined(selections: &[Reference]) -> Option<String> {
    let texts: Vec<&str> = selections.iter().map(|it| it.full_text.as_str()).collect();
    (!texts.is_empty()).then(|| texts.join("\n\n"))
}

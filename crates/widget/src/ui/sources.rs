//! The sources under an answer: those that it cites, and those that were only consulted.

use std::sync::Arc;

use leptos::prelude::*;

use super::el::{El, el, row};
use crate::api::Reference;
use crate::dom;
use crate::state::{App, Citation, Entry};

/// The footer. It lists the matching passages as soon as they are found, and sorts them out when the answer ends.
pub fn sources(app: App, entry: Arc<Entry>) -> El {
    el("div.sources").attr("part", "sources").one(move || {
        let (entry, turn) = (entry.clone(), entry.turn.get());
        let (mut cited, mut consulted) = (Vec::new(), Vec::new());
        let is_live = entry.is_live();
        let mut key = String::new();
        for reference in turn.references() {
            let is_cited = reference.cited() && !is_live;
            key += &format!("{is_cited} {}", reference.snippet());
            let group: &mut Vec<Reference> = if is_cited { &mut cited } else { &mut consulted };
            // A handful of items: inserting in order spares readers the code of a sort.
            group.insert(group.iter().take_while(|other| other.score() >= reference.score()).count(), reference);
        }
        let heading = match turn.kind().as_str() {
            _ if !cited.is_empty() => "sources",
            "not_covered" if !is_live => "nearest",
            _ => "matching",
        };
        (!key.is_empty()).then(|| row(key + heading, move || groups(app, &entry, heading, cited, consulted)))
    })
}

fn groups(app: App, entry: &Arc<Entry>, heading: &str, cited: Vec<Reference>, consulted: Vec<Reference>) -> El {
    let groups = el("div").child(el("h3").label(app, heading));
    if cited.is_empty() {
        return groups.child(list(app, entry, consulted, true));
    }
    let groups = groups.child(list(app, entry, cited, false));
    if consulted.is_empty() {
        return groups;
    }
    let summary = el("summary").wording(&app.fill("consulted", &[("count", &consulted.len().to_string())]));
    groups.child(el("details").child(summary).child(list(app, entry, consulted, false)))
}

fn list(app: App, entry: &Arc<Entry>, references: Vec<Reference>, with_snippets: bool) -> El {
    references.into_iter().fold(el("ul"), |list, reference| {
        let (entry, number) = (entry.clone(), reference.number());
        let mut words = heading(app, &reference);
        if with_snippets {
            words = words.child(el("span.snippet").prose(&reference.snippet()));
        }
        let open = move |event| {
            let origin = dom::target(&event, "button");
            if let Some(citation) = origin.and_then(|origin| Citation::new(&entry.turn.get(), number, None, origin)) {
                app.open_passage(citation);
            }
        };
        let button = el("button.source").child(el("span.number").text(&number.to_string())).child(words).click(open);
        list.child(el("li").child(button))
    })
}

/// A source's name, with the page that it is on.
pub fn heading(app: App, reference: &Reference) -> El {
    let (name, place) = app.name_of(reference);
    el("span.names").child(el("span.name").prose(&name)).text(" ").child(el("span.place").prose(&place))
}

//! The text of `llms.txt`: a title, a summary, and a list of links under each part of the outline.

use std::collections::BTreeMap;

use askbook_protocol::indexing::Llms;
use askbook_protocol::{Document, OutlineEntry, OutlineKind, one_line, preview};

use super::page::{as_text, destination};

const MAX_DESCRIPTION_CHARS: usize = 200;

/// The opening, which `llms-full.txt` shares, and the lists. `link_of` gives a page's link, which may be empty.
pub fn listing(
    options: &Llms,
    outline: &[OutlineEntry],
    documents: &BTreeMap<&str, &Document>,
    link_of: &dyn Fn(&OutlineEntry) -> String,
) -> (String, String) {
    let entries = Vec::from_iter(outline.iter().filter(|entry| entry.kind != OutlineKind::Section));
    let first_title = || entries.iter().find(|entry| entry.kind == OutlineKind::Page).map(|page| &page.title);
    let mut head = format!("# {}\n\n", name(options.title.as_ref().or_else(first_title).map_or("", |it| it)));
    if let Some(summary) = options.summary.as_deref().map(one_line).filter(|summary| !summary.is_empty()) {
        head += &format!("> {summary}\n\n");
    }

    let is_flat = entries.iter().all(|entry| entry.depth == 0);
    let mut sections = Vec::new();
    for part in entries.chunk_by(|_, next| is_flat || next.depth > 0) {
        let (mut lines, mut trail) = (String::new(), Vec::new());
        for entry in part {
            // A list is flat, so each name starts with those above it, below the heading.
            trail.truncate(entry.depth.saturating_sub(1) as usize);
            trail.push(entry.label.as_str());
            let link = link_of(entry);
            if let Some(document) = documents.get(entry.document_id.as_str()).filter(|_| !link.is_empty()) {
                // MkDocs's own theme writes this where a site has no description.
                let description = document
                    .metadata
                    .get("description")
                    .filter(|text| *text != "None")
                    .map(|it| preview(it, MAX_DESCRIPTION_CHARS));
                let note = description.map(|text| format!(": {}", as_text(&text))).unwrap_or_default();
                lines += &format!("- [{}]({}){note}\n", name(&trail.join(" › ")), destination(&link));
            }
        }
        if !lines.is_empty() {
            sections.push(format!("## {}\n\n{lines}", if is_flat { "Pages".into() } else { name(&part[0].label) }));
        }
    }
    (head, sections.join("\n"))
}

/// Programs read these lines with a pattern that knows no escapes, so a name has no square brackets at all.
fn name(label: &str) -> String {
    as_text(&one_line(label).replace('[', "(").replace(']', ")").replace('\\', "\\\\"))
}

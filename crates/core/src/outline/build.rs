//! Puts a book's groups, pages and sections in reading order.

use super::number::split_number;
use crate::ChunkedDocument;
use crate::chunk::{Cursor, Layout};
use crate::format::outline::{EntryTarget, StoredEntry};
use askbook_protocol::{ContentsEntry, one_line};
use std::collections::BTreeMap;

/// The outline of `documents`, which are in the catalog's order. Those that `contents` leaves out come last.
pub(crate) fn entries(documents: &[&ChunkedDocument], contents: &[ContentsEntry]) -> Vec<StoredEntry> {
    let mut unlisted: BTreeMap<_, _> =
        documents.iter().map(|chunked| natural_key(&chunked.document.id)).zip(0..).collect();
    let mut entries = Vec::new();
    let mut ahead: Vec<_> = contents.iter().rev().map(|listed| (listed, 0)).collect();
    while let Some((listed, depth)) = ahead.pop() {
        drop_empty_groups(&mut entries, depth);
        let (label, count) = (one_line(&listed.label), entries.len());
        match listed.document_id.as_ref().and_then(|id| unlisted.remove(&natural_key(id))) {
            Some(position) => add_page(&mut entries, documents[position], position, label, depth),
            None if label.is_empty() => {}
            None => entries.push(entry(label, depth, EntryTarget::Group)),
        }
        let depth = depth + usize::from(entries.len() > count);
        ahead.extend(listed.children.iter().rev().map(|child| (child, depth)));
    }
    drop_empty_groups(&mut entries, 0);
    for position in unlisted.into_values() {
        add_page(&mut entries, documents[position], position, String::new(), 0);
    }
    entries
}

/// Removes the last entries while they are groups that end here, before an entry at `depth`, with nothing in them.
fn drop_empty_groups(entries: &mut Vec<StoredEntry>, depth: usize) {
    while entries.pop_if(|last| matches!(last.target, EntryTarget::Group) && last.depth >= depth).is_some() {}
}

fn entry(label: String, depth: usize, target: EntryTarget) -> StoredEntry {
    let (number, name) = split_number(&label).unwrap_or(("", &label));
    StoredEntry { depth, number: number.into(), name_start: label.len() - name.len(), label, target }
}

fn add_page(entries: &mut Vec<StoredEntry>, chunked: &ChunkedDocument, position: usize, label: String, depth: usize) {
    let ChunkedDocument { document, passages, .. } = chunked;
    let layout = Layout::new(document);
    let label = if label.is_empty() { layout.title.clone() } else { label };
    let mut page = entry(label, depth, EntryTarget::Page { document: position, title: layout.title.clone() });
    if page.number.is_empty() {
        page.number = split_number(&layout.title).unwrap_or_default().0.into();
    }
    entries.push(page);

    // The level and the entry of each section that has not ended yet.
    let mut open: Vec<(u8, usize)> = Vec::new();
    let mut cursor = Cursor::new(&document.content);
    for heading in layout.headings.iter().filter(|heading| !layout.is_title(heading.offset)) {
        let start = cursor.move_to(heading.offset).character;
        while let Some((_, ended)) = open.pop_if(|(level, _)| *level >= heading.level) {
            if let EntryTarget::Section { passages: own, .. } = &mut entries[ended].target {
                own.end = passages.partition_point(|passage| passage.start < start);
            }
        }
        let first = passages.partition_point(|passage| passage.end <= start);
        let target = EntryTarget::Section { anchor: layout.anchor(heading).into(), passages: first..passages.len() };
        open.push((heading.level, entries.len()));
        entries.push(entry(heading.title.clone(), depth + open.len(), target));
    }
}

/// Sorts as `id` does, but with `2` before `10`. No two ids have the same key.
fn natural_key(id: &str) -> String {
    let (mut key, mut rest) = (String::new(), id);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        key += &format!("{}{:0>20}", &rest[..start], &rest[start..rest.len() - after.len()]);
        rest = after;
    }
    format!("{key}{rest}\0{id}")
}

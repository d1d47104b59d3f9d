//! The outline: a book's groups, pages and sections in reading order. No search needs it.
//!
//! A count, then each entry: its depth, label and number, the byte of the label at which its name starts, and a tag.
//! After a page's tag come its position in the catalog and its title, which is empty if the label says the same. After a
//! section's come its anchor, its first passage and their count. A section belongs to the page before it.

use super::catalog::{Catalog, DocumentEntry};
use super::codec::{ByteReader, ByteWriter};
use askbook_protocol::{OutlineEntry, OutlineKind, link_to};
use std::ops::Range;

pub(crate) const OUTLINE_STEM: &str = "outline";
const GROUP: u8 = 0;
const PAGE: u8 = 1;
const SECTION: u8 = 2;

pub(crate) struct StoredEntry {
    pub depth: usize,
    pub label: String,
    pub number: String,
    pub name_start: usize,
    pub target: EntryTarget,
}

pub(crate) enum EntryTarget {
    Group,
    Page { document: usize, title: String },
    Section { anchor: String, passages: Range<usize> },
}

pub(crate) fn write(entries: &[StoredEntry]) -> Vec<u8> {
    let mut writer = ByteWriter::default();
    writer.count(entries.len());
    for StoredEntry { depth, label, number, name_start, target } in entries {
        writer.count(*depth).text(label).text(number).count(*name_start);
        match target {
            EntryTarget::Group => writer.number(GROUP),
            EntryTarget::Page { document, title } => {
                writer.number(PAGE).count(*document).text(if title == label { "" } else { title })
            }
            EntryTarget::Section { anchor, passages } => {
                writer.number(SECTION).text(anchor).count(passages.start).count(passages.len())
            }
        };
    }
    writer.0
}

pub(crate) fn read(payload: &[u8], catalog: &Catalog) -> Option<Vec<OutlineEntry>> {
    let mut page = OutlineEntry::default();
    let mut deepest = 0;
    ByteReader(payload).list(|reader| {
        let depth = reader.number().filter(|&depth| depth <= deepest)?;
        deepest = depth + 1;
        let (label, number) = (reader.text()?, reader.text()?);
        let name = label.get(reader.number::<usize>()?..)?.to_owned();
        let target = match reader.number()? {
            GROUP => {
                page = OutlineEntry::default();
                page.clone()
            }
            PAGE => {
                let (document, title) = (catalog.documents.get(reader.number::<usize>()?)?, reader.text()?);
                page = page_entry(document, if title.is_empty() { &label } else { &title });
                page.clone()
            }
            SECTION if page.kind == OutlineKind::Page => {
                let url = link_to(&page.url, &reader.text()?);
                let (first_passage, passage_count): (u32, _) = (reader.number()?, reader.number()?);
                first_passage.checked_add(passage_count).filter(|&end| end <= page.passage_count)?;
                OutlineEntry { kind: OutlineKind::Section, url, first_passage, passage_count, ..page.clone() }
            }
            _ => return None,
        };
        Some(OutlineEntry { depth, label, number, name, ..target })
    })
}

/// A page at the top of the outline, labelled with its title.
pub(crate) fn page_entry(document: &DocumentEntry, title: &str) -> OutlineEntry {
    OutlineEntry {
        kind: OutlineKind::Page,
        label: title.into(),
        name: title.into(),
        url: document.url.clone(),
        document_id: document.id.clone(),
        title: title.into(),
        path: document.path.clone(),
        passage_count: document.passages.len() as u32,
        ..OutlineEntry::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reads(entries: Vec<(usize, usize, EntryTarget)>) -> bool {
        let (id, path, url, tags, metadata) = Default::default();
        let documents = vec![DocumentEntry {
            id,
            path,
            url,
            labels: crate::passage::SharedLabels::new(tags, metadata),
            passages: 0..2,
        }];
        let entry = |(depth, name_start, target)| StoredEntry {
            depth,
            label: "é".into(),
            number: String::new(),
            name_start,
            target,
        };
        let payload = write(&Vec::from_iter(entries.into_iter().map(entry)));
        read(&payload, &Catalog { documents, ..Catalog::default() }).is_some()
    }

    #[test]
    fn entries_that_point_nowhere_are_refused() {
        let page = |document| EntryTarget::Page { document, title: String::new() };
        let section = |passages| EntryTarget::Section { anchor: String::new(), passages };
        assert!(reads(vec![(0, 2, page(0)), (1, 0, section(1..2))]));
        assert!(!reads(vec![(0, 1, page(0))]));
        assert!(!reads(vec![(0, 0, page(1))]));
        assert!(!reads(vec![(0, 0, page(0)), (2, 0, section(1..2))]));
        assert!(!reads(vec![(0, 0, page(0)), (1, 0, section(1..3))]));
        assert!(!reads(vec![(0, 0, page(0)), (0, 0, EntryTarget::Group), (1, 0, section(0..0))]));
    }
}

//! Reads a page or a section by its name: `book.read`, and a model's `READ`.

use std::ops::Range;

use askbook_chat::{Extent, sample_evenly};
use askbook_core::{blocks_of, matches_filter, plain_words, try_join_all};
use askbook_protocol::{Block, BlockKind, BookPart, Filter, OutlineEntry, OutlineKind, Passage, Problem};

use super::outline::{entries_under, pages_under};
use crate::hits::unscored;
use crate::ports::Pages;

/// Of several pages with more passages than this, only the start of each is read. That bounds the download.
const MAX_PASSAGES_READ: u32 = 400;
const MAX_PAGES: usize = 30;

/// The page, section or group that has `name` as its label, path or URL.
pub async fn read(book: &dyn Pages, name: &str) -> Result<BookPart, Problem> {
    let outline = book.outline(&Filter::default()).await?;
    let at = find_entry(book, &outline, name, &[]).await?.ok_or_else(|| not_found(name))?;
    read_at(book, &outline, at).await
}

pub(super) fn not_found(name: &str) -> Problem {
    let message = format!("The book has no page or section \"{name}\". Give a label, path or URL from its outline.");
    Problem::new("page_not_found", message)
}

/// The entry at `at` of the outline, read whole.
pub async fn read_at(book: &dyn Pages, outline: &[OutlineEntry], at: usize) -> Result<BookPart, Problem> {
    let entry = outline[at].clone();
    let parts = if entry.kind == OutlineKind::Group { pages_under(outline, at).collect() } else { vec![&entry] };
    let passages = try_join_all(parts.iter().map(|it| passages_of(book, it, u32::MAX))).await?;
    let texts: Vec<_> = parts.iter().zip(&passages).map(|(part, passages)| markdown(outline, part, passages)).collect();
    let passages = passages.into_iter().flatten().map(|passage| unscored(passage).passage).collect();
    Ok(BookPart { markdown: texts.join("\n\n"), passages, entry })
}

/// Joins passages as their page had them, by their offsets. Neighbours may overlap, or part within a block. A heading
/// that stands before a passage is not in its text.
fn markdown(outline: &[OutlineEntry], entry: &OutlineEntry, passages: &[Passage]) -> String {
    let (mut text, mut end) = (String::new(), 0);
    let on_page: Vec<_> = outline.iter().filter(|it| it.document_id == entry.document_id).collect();
    for passage in passages {
        let has_heading =
            |label: &str| passage.text.lines().any(|it| it.starts_with('#') && plain_words(it) == plain_words(label));
        let later = &on_page[on_page.partition_point(|it| it.first_passage < passage.index)..];
        let opened = later.iter().take_while(|it| it.first_passage == passage.index);
        for section in opened.filter(|it| it.kind == OutlineKind::Section && !has_heading(&it.label)) {
            let level = 1 + section.depth.saturating_sub(on_page[0].depth) as usize;
            text += &format!("{}{} {}", if text.is_empty() { "" } else { "\n\n" }, "#".repeat(level), section.label);
        }
        let Block { kind, opening, .. } = passage.blocks.first().cloned().unwrap_or_default();
        let is_inside_line = kind == BlockKind::Prose || !(opening.is_empty() || opening.ends_with('\n'));
        match passage.start.saturating_sub(end) as usize {
            _ if text.is_empty() => {}
            1 if is_inside_line => text.push(' '),
            // The indentation of an item lies before its passage.
            gap @ 3..=12 if kind == BlockKind::List && !text.lines().last().is_some_and(|it| it.starts_with('#')) => {
                text += &format!("\n{}", " ".repeat(gap - 1));
            }
            gap if kind == BlockKind::Code && !opening.is_empty() => text += &"\n".repeat(gap),
            gap => text += &"\n".repeat(gap.min(2)),
        }
        text.extend(passage.text.chars().skip(if text.is_empty() {
            0
        } else {
            end.saturating_sub(passage.start) as usize
        }));
        end = passage.end;
    }
    match entry.kind {
        OutlineKind::Section => section_in(&text, &entry.label).unwrap_or(&text).trim_end().into(),
        _ if text.starts_with("# ") => text,
        _ => format!("# {}\n\n{text}", entry.title),
    }
}

/// From the heading `label` up to the next that is not under it. Short sections share a passage.
fn section_in<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let level = |bytes: &Range<usize>| text[bytes.clone()].chars().take_while(|&c| c == '#').count();
    let headings = blocks_of(text, &[]).into_iter().filter(|(_, block)| block.kind == BlockKind::Heading);
    let mut headings = headings.map(|(bytes, _)| bytes);
    let own = headings.find(|bytes| plain_words(&text[bytes.clone()]) == plain_words(label))?;
    let next = headings.find(|bytes| level(bytes) <= level(&own));
    Some(&text[own.start..next.map_or(text.len(), |bytes| bytes.start)])
}

/// The position of the entry that `name` means: a label or a title, perhaps after its page's as in "Sensors › Encoders",
/// or a path or a URL. Of several, a page wins over a section, and then what is on the pages `near`.
pub async fn find_entry(
    book: &dyn Pages,
    outline: &[OutlineEntry],
    name: &str,
    near: &[&str],
) -> Result<Option<usize>, Problem> {
    let is_called = |entry: &OutlineEntry, name: &str| {
        let title = if entry.kind == OutlineKind::Page { &entry.title } else { &entry.label };
        let name = plain_words(name);
        !name.is_empty() && [&entry.label, &entry.name, title].iter().any(|it| plain_words(it) == name)
    };
    let best = |name: &str, outer: &str| {
        let called = (0..outline.len()).filter(|&at| is_called(&outline[at], name));
        called.min_by_key(|&at| {
            let mut above = (0..at).filter(|&it| at - it <= entries_under(outline, it).len());
            let is_under = !outer.is_empty() && above.any(|it| is_called(&outline[it], outer));
            (!is_under, outline[at].kind == OutlineKind::Section, !near.contains(&outline[at].document_id.as_str()))
        })
    };
    let is_address = |entry: &OutlineEntry| entry.url == name || entry.path == name || entry.document_id == name;
    let nested =
        || name.rsplit_once(['›', '>']).and_then(|(outer, inner)| best(inner, outer.rsplit(['›', '>']).next()?));
    if let Some(at) = outline.iter().position(is_address).or_else(|| best(name, "")).or_else(nested) {
        return Ok(Some(at));
    }
    // The index knows the other ways to write a page's address.
    let (page, anchor) = name.split_once('#').unwrap_or((name, ""));
    let Some(first) = book.passages(page, 0..1).await?.pop() else { return Ok(None) };
    let on_page = (0..outline.len()).filter(|&at| outline[at].document_id == first.document_id);
    Ok(on_page.min_by_key(|&at| outline[at].url.split_once('#').is_none_or(|(_, own)| own != anchor)))
}

/// The passages of the entry at `at`, or of the pages in it if it is a group, as far as they are worth a download.
pub(crate) async fn read_entry(
    book: &dyn Pages,
    outline: &[OutlineEntry],
    at: usize,
    filter: &Filter,
) -> Result<(Vec<Passage>, Extent), Problem> {
    let entry = &outline[at];
    let parts = if entry.kind == OutlineKind::Section { vec![entry] } else { pages_under(outline, at).collect() };
    let (passages, extent) = read_parts(book, parts, &entry.label, filter).await?;
    let inner =
        entries_under(outline, at).iter().filter(|it| entry.kind != OutlineKind::Group || it.depth == entry.depth + 1);
    Ok((passages, Extent { sections: inner.map(|it| it.label.clone()).collect(), ..extent }))
}

/// The same for some pages or sections, which together are called `label`.
pub(super) async fn read_parts(
    book: &dyn Pages,
    mut parts: Vec<&OutlineEntry>,
    label: &str,
    filter: &Filter,
) -> Result<(Vec<Passage>, Extent), Problem> {
    let passage_count: u32 = parts.iter().map(|part| part.passage_count).sum();
    let most = if parts.len() > 1 && passage_count > MAX_PASSAGES_READ { 2 } else { u32::MAX };
    sample_evenly(&mut parts, MAX_PAGES);
    let mut passages = try_join_all(parts.iter().map(|part| passages_of(book, part, most))).await?.concat();
    passages.retain(|passage| matches_filter(filter, passage));
    let passage_ids = passages.iter().map(|passage| passage.id.clone()).collect();
    Ok((
        passages,
        Extent { label: label.into(), passage_ids, passage_count: passage_count as usize, sections: Vec::new() },
    ))
}

async fn passages_of(book: &dyn Pages, entry: &OutlineEntry, most: u32) -> Result<Vec<Passage>, Problem> {
    let OutlineEntry { document_id, first_passage, passage_count, .. } = entry;
    book.passages(document_id, *first_passage..first_passage + most.min(*passage_count)).await
}

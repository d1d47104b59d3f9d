//! Reads the part of the book that a question names.

use askbook_chat::sample_evenly;
use askbook_core::{matches_filter, plain_words, try_join_all};
use askbook_protocol::{Filter, OutlineEntry, OutlineKind, Passage, Problem};

use super::outline::{chapter_openings, filed_under, numbered, outline_text, pages_under};
use super::{Gathered, Shape, continues, sections_of};
use crate::hits::unscored;
use crate::intent::{Place, Scope};
use crate::ports::Pages;

/// These bound the download. Of more passages than this, only the start of each page is read…
const MOST_PASSAGES_READ: u32 = 400;
const MOST_PAGES: usize = 30;
/// …and of more than this, only the start of each section is kept.
const MOST_PASSAGES_KEPT: usize = 160;

/// Where the reader is, and what they may be shown.
pub(crate) struct Reading<'a> {
    /// The id of the open page, or "".
    pub open_page: &'a str,
    /// The id of the page that the last answer came from, or "".
    pub discussed_page: &'a str,
    pub filter: &'a Filter,
    pub outline_chars: usize,
}

/// The passages of `place`, or `None` if the book has no such place.
pub(crate) async fn read_place(
    book: &dyn Pages,
    place: &Place,
    reading: &Reading<'_>,
) -> Result<Option<Gathered>, Problem> {
    let Reading { open_page, discussed_page, filter, .. } = *reading;
    let name = match &place.scope {
        Scope::Titled(title) => Some(title),
        _ => place.item.as_ref(),
    };
    // What is at hand is tried first, and needs no outline.
    if matches!(place.scope, Scope::OpenPage | Scope::Titled(_)) {
        let is_step = name.is_some_and(|name| name.starts_with("step"));
        let pages = if is_step { vec![discussed_page, open_page] } else { vec![open_page] };
        for page in pages {
            let passages = read_pages(book, vec![(page, u32::MAX)], filter).await?;
            let gathered = if let Some(name) = name { part(passages, name, place) } else { overview(passages) };
            if gathered.is_some() || name.is_none() {
                return Ok(gathered);
            }
        }
    }

    let outline = book.outline().await?;
    let is_open = |entry: &OutlineEntry| entry.kind == OutlineKind::Page && entry.document_id == open_page;
    let entry = match &place.scope {
        Scope::Book => return contents(book, &outline, reading).await,
        Scope::OpenChapter => outline.iter().position(is_open),
        Scope::Numbered(word, number) => numbered(&outline, word, number, open_page),
        Scope::OpenPage | Scope::Titled(_) => name.and_then(|name| titled(&outline, name, place)),
    };
    let mut pages: Vec<&OutlineEntry> = match (entry, &place.scope) {
        (Some(at), _) if outline[at].kind == OutlineKind::Section => vec![&outline[at]],
        (Some(at), _) => pages_under(&outline, at).collect(),
        (None, Scope::Numbered(word, number)) => filed_under(&outline, word, number),
        (None, _) => Vec::new(),
    };
    sample_evenly(&mut pages, MOST_PAGES);
    let is_long = pages.len() > 1 && pages.iter().map(|page| page.passage_count).sum::<u32>() > MOST_PASSAGES_READ;
    let starts = pages.iter().map(|page| (&*page.document_id, if is_long { 2 } else { u32::MAX })).collect();
    let mut passages = read_pages(book, starts, filter).await?;
    let section = pages.first().filter(|entry| entry.kind == OutlineKind::Section);
    if let Some(OutlineEntry { first_passage, passage_count, .. }) = section {
        passages.retain(|passage| (*first_passage..first_passage + passage_count).contains(&passage.index));
    }
    Ok(match (&place.item, section) {
        (Some(item), _) => part(passages, item, place),
        (None, Some(section)) if section.passage_count <= 2 => part(passages, &section.label, place),
        (None, _) => overview(passages),
    })
}

/// The first passages of each page, by its id and their count.
async fn read_pages(book: &dyn Pages, starts: Vec<(&str, u32)>, filter: &Filter) -> Result<Vec<Passage>, Problem> {
    let pages = try_join_all(starts.into_iter().map(|(page, count)| book.passages(page, 0..count))).await?;
    Ok(pages.into_iter().flatten().filter(|passage| matches_filter(filter, passage)).collect())
}

async fn contents(
    book: &dyn Pages,
    outline: &[OutlineEntry],
    reading: &Reading<'_>,
) -> Result<Option<Gathered>, Problem> {
    let pages = chapter_openings(outline);
    let is_one_page = pages.len() == 1;
    let starts = pages.iter().map(|page| (&*page.document_id, if is_one_page { u32::MAX } else { 1 })).collect();
    let gathered = overview(read_pages(book, starts, reading.filter).await?);
    // The outline would name the pages that a filter leaves out.
    let text =
        if *reading.filter == Filter::default() { outline_text(outline, reading.outline_chars) } else { String::new() };
    Ok(gathered.map(|it| if is_one_page { it } else { Gathered { shape: Shape::Contents(text), ..it } }))
}

fn overview(mut passages: Vec<Passage>) -> Option<Gathered> {
    if passages.len() > MOST_PASSAGES_KEPT && passages.chunk_by(continues).count() > 1 {
        passages = passages.chunk_by(continues).map(|section| section[0].clone()).collect();
    }
    sample_evenly(&mut passages, MOST_PASSAGES_KEPT);
    let hits: Vec<_> = passages.into_iter().map(unscored).collect();
    (!hits.is_empty()).then_some(Gathered { hits, surrounding: Vec::new(), shape: Shape::Overview })
}

/// Whether `label` is the title that `place` names, or starts with its item.
fn is_called(label: &str, name: &str, place: &Place) -> bool {
    let (label, name) = (plain_words(label) + " ", plain_words(name) + " ");
    if place.item.is_some() { label.starts_with(&name) } else { label == name }
}

/// The entry of that title, pages first. An item must be the only one of its name.
fn titled(outline: &[OutlineEntry], name: &str, place: &Place) -> Option<usize> {
    let is_it = |entry: &OutlineEntry| match entry.kind {
        OutlineKind::Page => [&entry.label, &entry.name, &entry.title].iter().any(|it| is_called(it, name, place)),
        kind => kind == OutlineKind::Section && is_called(&entry.label, name, place),
    };
    let found: Vec<usize> = (0..outline.len()).filter(|&at| is_it(&outline[at])).collect();
    let page = found.iter().find(|&&at| outline[at].kind == OutlineKind::Page);
    page.or(found.first()).copied().filter(|_| place.item.is_none() || found.len() == 1)
}

/// The section or paragraph called `name`, with the rest of its page around it.
fn part(passages: Vec<Passage>, name: &str, place: &Place) -> Option<Gathered> {
    if place.item.is_none() && passages.first().is_some_and(|first| is_called(&first.title, name, place)) {
        return overview(passages);
    }
    let with_heading = |name: &str| passages.iter().position(|it| sections_of(it).any(|it| is_called(it, name, place)));
    let with_line =
        || passages.iter().position(|it| place.item.is_some() && it.text.lines().any(|it| is_called(it, name, place)));
    // Exercise 2 may be the second item of a list under "Exercises".
    let plural = format!("{}s", name.split(' ').next().unwrap_or_default());
    let (start, name) = match with_heading(name).or_else(with_line) {
        Some(start) => (start, name),
        None => (with_heading(&plural).filter(|_| place.item.is_some())?, plural.as_str()),
    };
    let end = start + passages[start..].chunk_by(continues).next()?.len();
    let mut rest: Vec<_> = passages.into_iter().map(unscored).collect();
    let hits = rest.drain(start..end).collect();
    // What follows may be its subsections, and what precedes it is nearest at its end.
    let after = rest.split_off(start);
    let surrounding = after.into_iter().take(2).chain(rest.into_iter().rev()).take(MOST_PASSAGES_KEPT);
    Some(Gathered {
        hits,
        surrounding: surrounding.map(|hit| (0.0, hit)).collect(),
        shape: Shape::Section(name.into()),
    })
}

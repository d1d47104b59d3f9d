//! Reads the part of the book that a question names.

use askbook_chat::{Extent, Purpose, sample_evenly};
use askbook_core::{matches_filter, plain_words, try_join_all};
use askbook_protocol::{Filter, OutlineEntry, OutlineKind, Passage, Problem};

use super::outline::{chapter_openings, filed_under, numbered, pages_of_division};
use super::reading::{find_entry, read_entry, read_parts};
use super::{continues, sections_of};
use crate::meaning::{Location, Scope};
use crate::ports::Pages;

/// Of more passages than this, only the start of each section is kept.
const MAX_PASSAGES_KEPT: usize = 160;

/// Where the reader is, and what they may be shown.
pub(crate) struct Whereabouts<'a> {
    pub book: &'a dyn Pages,
    pub outline: &'a [OutlineEntry],
    /// The id of the open page, or "".
    pub open_page: &'a str,
    /// The id of the page that the last answer came from, or "".
    pub discussed_page: &'a str,
    pub filter: &'a Filter,
}

/// The passages of a location, and what kind of answer they are for.
pub(crate) struct Located {
    pub passages: Vec<Passage>,
    pub purpose: Purpose,
    /// Absent for the whole book.
    pub extent: Option<Extent>,
}

/// `None` if the book has no such location.
pub(crate) async fn locate(location: &Location, at: &Whereabouts<'_>) -> Result<Option<Located>, Problem> {
    let Whereabouts { book, outline, open_page, discussed_page, filter } = *at;
    let page = |id: &str| outline.iter().position(|entry| entry.kind == OutlineKind::Page && entry.document_id == id);
    let item = location.item.as_deref();
    let entry = match &location.scope {
        Scope::Book => return contents(at).await,
        Scope::OpenChapter => page(open_page),
        Scope::OpenPage => {
            // "Step 2" is of the procedure that was just given.
            let is_step = item.is_some_and(|item| item.starts_with("step"));
            for id in if is_step { vec![discussed_page, open_page] } else { vec![open_page] } {
                let Some(entry) = page(id).map(|at| &outline[at]) else { continue };
                if let Some(found) = narrow(read_parts(book, vec![entry], &entry.label, filter).await?, item) {
                    return Ok(Some(found));
                }
            }
            // Elsewhere, an item must be the only one of its name.
            let called =
                (0..outline.len()).filter(|&at| item.is_some_and(|item| starts_with(&outline[at].label, item)));
            if let [only] = called.collect::<Vec<_>>()[..] { Some(only) } else { None }
        }
        Scope::Numbered(word, number) => {
            let entry = numbered(outline, word, number, open_page);
            if entry.is_none_or(|at| outline[at].kind != OutlineKind::Section) {
                let (pages, label) = match entry {
                    Some(at) => (pages_of_division(outline, at, word), outline[at].label.clone()),
                    None => (filed_under(outline, word, number, open_page), format!("{word} {number}")),
                };
                return Ok(narrow(read_parts(book, pages, &label, filter).await?, item));
            }
            entry
        }
        Scope::Titled(title) => {
            let on_open_page = |it: &OutlineEntry| it.document_id == open_page && it.label == *title;
            match outline.iter().position(on_open_page) {
                None => find_entry(book, outline, title, &[open_page]).await?,
                found => found,
            }
        }
    };
    let Some(entry) = entry else { return Ok(None) };
    let read = read_entry(book, outline, entry, filter).await?;
    let OutlineEntry { kind, label, passage_count, .. } = &outline[entry];
    let is_short_section = *kind == OutlineKind::Section && *passage_count <= 2;
    Ok(narrow(read, item.or(is_short_section.then_some(label))))
}

async fn contents(Whereabouts { book, outline, filter, .. }: &Whereabouts<'_>) -> Result<Option<Located>, Problem> {
    let pages = chapter_openings(outline);
    if let [only] = pages[..] {
        return Ok(narrow(read_parts(*book, pages, &only.label, filter).await?, None));
    }
    let mut passages = try_join_all(pages.iter().map(|page| book.passages(&page.document_id, 0..1))).await?.concat();
    passages.retain(|passage| matches_filter(filter, passage));
    Ok((!passages.is_empty()).then_some(Located { passages, purpose: Purpose::Contents, extent: None }))
}

fn starts_with(label: &str, name: &str) -> bool {
    (plain_words(label) + " ").starts_with(&(plain_words(name) + " "))
}

/// All that was read, or else the section or paragraph called `name`, followed by what stands around it.
fn narrow((mut passages, extent): (Vec<Passage>, Extent), name: Option<&str>) -> Option<Located> {
    let Some(name) = name else {
        if passages.len() > MAX_PASSAGES_KEPT && passages.chunk_by(continues).count() > 1 {
            passages = passages.chunk_by(continues).map(|section| section[0].clone()).collect();
        }
        sample_evenly(&mut passages, MAX_PASSAGES_KEPT);
        return (!passages.is_empty()).then_some(Located {
            passages,
            purpose: Purpose::Overview,
            extent: Some(extent),
        });
    };
    let with_heading = |name: &str| passages.iter().position(|it| sections_of(it).any(|it| starts_with(it, name)));
    let with_line = || passages.iter().position(|it| it.text.lines().any(|line| starts_with(line, name)));
    // Exercise 2 may be the second item of a list under "Exercises".
    let plural = format!("{}s", name.split(' ').next().unwrap_or_default());
    let (start, name) = match with_heading(name).or_else(with_line) {
        Some(start) => (start, name),
        None => (with_heading(&plural)?, plural.as_str()),
    };
    let count = passages[start..].chunk_by(continues).next()?.len();
    // What follows may be its subsections, and what precedes it is nearest at its end.
    let own = passages.split_off(start).into_iter().take(count + 2);
    let passages = own.chain(passages.into_iter().rev()).take(MAX_PASSAGES_KEPT).collect();
    Some(Located { passages, purpose: Purpose::Section(name.into(), count), extent: None })
}

//! Finds and reads the one page that a reader wants rewritten.

use askbook_protocol::{BookPart, OutlineEntry, OutlineKind, Problem};

use super::outline::{entries_under, filed_under, numbered};
use super::reading::{find_entry, not_found, read_at};
use crate::meaning::{Meaning, Scope};
use crate::ports::Pages;

/// A page or a section, read whole.
pub(crate) struct Page {
    pub text: BookPart,
    /// The sections under it.
    pub sections: Vec<OutlineEntry>,
    /// The page that follows it in the book.
    pub next: Option<OutlineEntry>,
}

/// What has `name` as its label, path or URL, or its number as in "chapter 3". Of a group, that is its first page.
pub(crate) async fn read_page(book: &dyn Pages, outline: &[OutlineEntry], name: &str) -> Result<Page, Problem> {
    let by_number = || match Meaning::of(name, true, "").location?.scope {
        Scope::Numbered(word, number) => with_number(outline, &word, &number, ""),
        _ => None,
    };
    let found = find_entry(book, outline, name, &[]).await?.or_else(by_number);
    let at = found.and_then(|at| first_with_text(outline, at)).ok_or_else(|| not_found(name))?;
    let text = read_at(book, outline, at).await?;
    if text.markdown.trim().is_empty() {
        return Err(not_found(name));
    }
    let sections =
        entries_under(outline, at).iter().take_while(|it| it.kind == OutlineKind::Section).cloned().collect();
    let next = outline[at + 1..].iter().find(|it| it.kind == OutlineKind::Page && it.passage_count > 0).cloned();
    Ok(Page { text, sections, next })
}

/// A name by which `read_page` finds where `scope` starts. `open_page` is the address of the reader's page.
pub(crate) async fn name_of(
    book: &dyn Pages,
    outline: &[OutlineEntry],
    scope: &Scope,
    open_page: &str,
) -> Result<Option<String>, Problem> {
    let open = book.passages(open_page, 0..1).await?.pop().map(|it| it.document_id).unwrap_or_default();
    let found = match scope {
        Scope::OpenPage | Scope::OpenChapter => {
            outline.iter().position(|it| !open.is_empty() && it.document_id == open)
        }
        Scope::Numbered(word, number) => with_number(outline, word, number, &open),
        Scope::Titled(title) => find_entry(book, outline, title, &[&open]).await?,
        Scope::Book => Some(0),
    };
    Ok(found.and_then(|at| first_with_text(outline, at)).map(|at| name_in_full(&outline[at])))
}

/// A name that no other page or section has, as far as the book tells them apart.
pub(crate) fn name_in_full(entry: &OutlineEntry) -> String {
    match entry.kind {
        OutlineKind::Section if entry.url.contains('#') => entry.url.clone(),
        OutlineKind::Section => format!("{} › {}", entry.title, entry.label),
        _ => entry.document_id.clone(),
    }
}

fn with_number(outline: &[OutlineEntry], word: &str, number: &str, open_page: &str) -> Option<usize> {
    numbered(outline, word, number, open_page).or_else(|| {
        let first = *filed_under(outline, word, number, open_page).first()?;
        outline.iter().position(|entry| entry == first)
    })
}

/// The entry at `at`, or else the first under it that has any text.
fn first_with_text(outline: &[OutlineEntry], at: usize) -> Option<usize> {
    outline.get(at)?;
    (at..=at + entries_under(outline, at).len()).find(|&it| outline[it].passage_count > 0)
}

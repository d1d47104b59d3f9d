//! Gives each page its own title where all open with the name of their book.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{replace, take};

use askbook_protocol::{Document, Heading};

use super::content::Content;
use crate::paths;

/// Where pages of one folder share their opening heading, drops it for the one under it, if that heads all the rest.
pub fn remove<'a>(documents: impl Iterator<Item = &'a mut Document>) {
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for document in documents {
        let folder = paths::parent(document.path.trim_end_matches("/index.html"));
        namesakes.entry((folder.to_owned(), document.title.clone())).or_default().push(document);
    }
    for pages in namesakes.into_values() {
        let own_titles: BTreeSet<_> = pages.iter().map(|page| own_heading(page).map(|it| &it.title)).collect();
        // Other titles are no better if they are all the same too.
        if own_titles.len() > 1 {
            pages.into_iter().for_each(retitle);
        }
    }
}

fn own_heading(document: &Document) -> Option<&Heading> {
    let [head, own, rest @ ..] = document.headings.as_deref()? else { return None };
    let stands_alone = head.offset == 0 && !document.content[..own.offset].trim().contains('\n');
    (head.title == document.title && stands_alone && rest.iter().all(|heading| heading.level > own.level))
        .then_some(own)
}

fn retitle(document: &mut Document) {
    let Some(own) = own_heading(document).cloned() else { return };
    let running_head = 0..own.offset;
    // The shared heading still finds the page.
    let shared = replace(&mut document.title, own.title);
    let keywords = document.metadata.entry("keywords".into()).or_default();
    *keywords = if keywords.is_empty() { shared } else { format!("{keywords}, {shared}") };
    let mut content = Content {
        text: take(&mut document.content),
        headings: document.headings.take().unwrap_or_default(),
        annotations: take(&mut document.annotations),
        ..Content::default()
    };
    content.remove(&[running_head]);
    (document.content, document.headings, document.annotations) =
        (content.text, Some(content.headings), content.annotations);
}

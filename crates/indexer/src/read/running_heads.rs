//! Gives each page its own title where all open with the name of their book.

use std::collections::BTreeMap;
use std::mem::take;

use askbook_protocol::Document;

use super::content::Content;
use crate::paths;

/// Where pages of one folder share their opening heading, drops it for the one under it, if that heads all the rest.
pub fn remove<'a>(documents: impl Iterator<Item = &'a mut Document>) {
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for document in documents {
        let folder = paths::parent(document.path.trim_end_matches("/index.html"));
        namesakes.entry((folder.to_owned(), document.title.clone())).or_default().push(document);
    }
    namesakes.into_values().filter(|pages| pages.len() > 1).flatten().for_each(retitle);
}

fn retitle(document: &mut Document) {
    let Some([head, own, rest @ ..]) = document.headings.as_deref() else { return };
    let running_head = 0..own.offset;
    let stands_alone = head.offset == 0 && !document.content[running_head.clone()].trim().contains('\n');
    if head.title != document.title || !stands_alone || rest.iter().any(|heading| heading.level <= own.level) {
        return;
    }
    document.title = own.title.clone();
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

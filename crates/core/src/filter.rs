//! Which passages a search may return, and which document the reader is on.

use crate::format::catalog::{Catalog, DocumentEntry};
use crate::passage::block_keys;
use askbook_protocol::{Filter, Passage};

/// For each passage, whether it meets the filter; `None` if the filter is empty.
pub(crate) fn allowed(filter: &Filter, catalog: &Catalog) -> Option<Vec<bool>> {
    if *filter == Filter::default() {
        return None;
    }
    let mut allowed = Vec::with_capacity(catalog.passage_count());
    for document in &catalog.documents {
        let is_wanted = page_matches(filter, &document.path, &document.labels.tags);
        for &flags in &catalog.block_flags[document.passages.clone()] {
            let has = |(key, value): (&String, &String)| match block_keys(flags).any(|set| set == key) {
                true => value == "true",
                false if block_keys(u8::MAX).any(|known| known == key) => value == "false",
                false => document.labels.metadata.get(key) == Some(value),
            };
            allowed.push(is_wanted && filter.metadata.iter().all(has));
        }
    }
    Some(allowed)
}

/// Gives a score of 0 to each passage that is not [`allowed`].
pub(crate) fn apply(allowed: Option<&[bool]>, scores: &mut [f32]) {
    for (score, _) in scores.iter_mut().zip(allowed.unwrap_or_default()).filter(|(_, is_allowed)| !**is_allowed) {
        *score = 0.0;
    }
}

/// Whether a passage of the index meets the filter.
pub fn matches_filter(filter: &Filter, passage: &Passage) -> bool {
    let has = |(key, value): (&String, &String)| match passage.metadata.get(key) {
        Some(own) => own == value,
        None => value == "false" && block_keys(u8::MAX).any(|known| known == key),
    };
    page_matches(filter, &passage.path, &passage.tags) && filter.metadata.iter().all(has)
}

fn page_matches(filter: &Filter, path: &str, tags: &[String]) -> bool {
    (filter.paths.is_empty() || filter.paths.iter().any(|wanted| is_within(path, wanted)))
        && (filter.tags.is_empty() || filter.tags.iter().any(|tag| tags.contains(tag)))
}

/// A filter's file or folder, without the marks that people write around one.
pub(crate) fn bare_path(file_or_folder: &str) -> &str {
    file_or_folder.trim_start_matches("./").trim_matches('/')
}

fn is_within(path: &str, file_or_folder: &str) -> bool {
    let prefix = bare_path(file_or_folder);
    let rest = path.trim_start_matches('/').strip_prefix(prefix);
    prefix.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The position of the document that has `page` as its path, or whose link is the longest ending of it.
pub(crate) fn document_at(page: &str, documents: &[DocumentEntry]) -> Option<usize> {
    let address = route(page);
    let fit = |document: &DocumentEntry| match route(&document.url) {
        _ if document.path == page => usize::MAX,
        link if address.strip_suffix(link).is_some_and(|rest| rest.is_empty() || rest.ends_with('/')) => link.len(),
        _ => 0,
    };
    documents.iter().map(fit).enumerate().filter(|&(_, fit)| fit > 0).max_by_key(|&(_, fit)| fit).map(|(at, _)| at)
}

/// A link without the parts that differ between ways of writing it.
fn route(link: &str) -> &str {
    let path = link.split(['#', '?']).next().unwrap_or_default();
    path.trim_end_matches(".html").trim_end_matches("/index").trim_matches('/')
}

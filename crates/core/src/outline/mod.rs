//! Finds the way around a book: its outline, a page's passages, and a passage's neighbours and trail.

mod build;
mod number;

pub(crate) use build::entries;
pub use number::split_number;

use crate::filter::{self, document_at};
use crate::format::outline::{self, OUTLINE_STEM};
use crate::passage::split_passage_id;
use crate::{FileSource, Index};
use askbook_protocol::{Filter, IndexError, OutlineEntry, OutlineKind, Passage};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

impl<S: FileSource> Index<S> {
    /// The book's groups, pages and sections in reading order. The first call fetches them.
    ///
    /// Format 1 records no outline, so such an index gives its pages in the order of their ids, labelled by path.
    pub async fn outline(&self) -> Result<&[OutlineEntry], IndexError> {
        Ok(self.shared_outline().await?)
    }

    async fn shared_outline(&self) -> Result<&Rc<[OutlineEntry]>, IndexError> {
        let catalog = &self.catalog;
        let Some(shard) = catalog.outline else {
            let pages = catalog.documents.iter().map(|document| outline::page_entry(document, &document.path));
            return Ok(self.outline.get_or_init(|| pages.collect()));
        };
        let path = || shard.entry(OUTLINE_STEM).path;
        self.cached(&self.outline, path, |payload| outline::read(&payload, catalog).map(Rc::from)).await
    }

    /// The [outline](Self::outline) without the pages that `filter` leaves out, or the groups that are then empty.
    pub async fn outline_within(&self, filter: &Filter) -> Result<Rc<[OutlineEntry]>, IndexError> {
        let outline = self.shared_outline().await?;
        let Some(allowed) = filter::allowed(filter, &self.catalog) else { return Ok(outline.clone()) };
        let documents = self.catalog.documents.iter().filter(|it| allowed[it.passages.clone()].contains(&true));
        let pages: BTreeSet<&String> = documents.map(|document| &document.id).collect();
        let mut kept: Vec<OutlineEntry> = Vec::new();
        for entry in outline.iter().rev() {
            let has_children = kept.last().is_some_and(|next| next.depth > entry.depth);
            if pages.contains(&entry.document_id) || (entry.kind == OutlineKind::Group && has_children) {
                kept.push(entry.clone());
            }
        }
        kept.reverse();
        Ok(kept.into())
    }

    /// The passages of a page, given by its id, path or URL, in order. `None` if the index has no such page.
    pub async fn page_passages(&self, page: &str) -> Result<Option<Vec<Passage>>, IndexError> {
        self.page_passages_in(page, 0..u32::MAX).await
    }

    /// Those of the [passages of a page](Self::page_passages) whose `index` is in `range`.
    pub async fn page_passages_in(&self, page: &str, range: Range<u32>) -> Result<Option<Vec<Passage>>, IndexError> {
        let documents = &self.catalog.documents;
        let position =
            documents.iter().position(|document| document.id == page).or_else(|| document_at(page, documents));
        // The site's root is the one link that has no ending to compare.
        let position =
            position.or_else(|| documents.iter().position(|document| !page.is_empty() && document.url == page));
        let number = |all: &Range<usize>, index: u32| all.start + all.len().min(index as usize);
        let all = position.map(|at| &documents[at].passages);
        self.run_of_passages(all.map(|all| number(all, range.start)..number(all, range.end))).await
    }

    /// The passage `id` with up to `before` and `after` of its neighbours on the same page, in order. `None` if the
    /// index has no such passage.
    pub async fn passages_around(
        &self,
        id: &str,
        before: usize,
        after: usize,
    ) -> Result<Option<Vec<Passage>>, IndexError> {
        let numbers = split_passage_id(id).and_then(|(document_id, index)| {
            let page = &self.catalog.documents.iter().find(|document| document.id == document_id)?.passages;
            let number = page.clone().nth(index as usize)?;
            Some(number.saturating_sub(before).max(page.start)..(number + 1).saturating_add(after).min(page.end))
        });
        self.run_of_passages(numbers).await
    }

    async fn run_of_passages(&self, numbers: Option<Range<usize>>) -> Result<Option<Vec<Passage>>, IndexError> {
        let Some(numbers) = numbers else { return Ok(None) };
        self.passages(&numbers.collect::<Vec<_>>()).await.map(Some)
    }
}

/// The entries of `outline` that lead to a passage or a hit, outermost first: groups, its page, and its sections.
pub fn trail_of<'a>(outline: &'a [OutlineEntry], passage: &Passage) -> Vec<&'a OutlineEntry> {
    let holds = |entry: &OutlineEntry| {
        entry.document_id == passage.document_id
            && passage.index.checked_sub(entry.first_passage).is_some_and(|position| position < entry.passage_count)
            && (entry.kind == OutlineKind::Page || entry.label == passage.section)
    };
    // Short sections share a passage, and may share a name too.
    let own = (0..outline.len()).filter(|&at| holds(&outline[at])).max_by_key(|&at| outline[at].url == passage.url);
    let mut trail: Vec<&OutlineEntry> = Vec::new();
    for entry in outline[..own.map_or(0, |at| at + 1)].iter().rev() {
        if trail.first().is_none_or(|inner| entry.depth < inner.depth) {
            trail.insert(0, entry);
        }
    }
    trail
}

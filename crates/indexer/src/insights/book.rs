//! What the index adds to reports: the book's pages, and the meaning of a question.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use askbook_protocol::{Passage, Problem, SearchOptions};
use serde::Serialize;
use url::Url;

use super::question::Source;
use crate::host::Host;
use crate::searcher::HostIndex;

/// A page of the book.
#[derive(Clone, Serialize)]
pub struct Page {
    pub path: String,
    pub title: String,
    /// Only the index gives one. A report is a stranger's word, so nothing in it becomes a link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// The book as it is now.
pub struct Book<'a, H> {
    searcher: HostIndex<'a, H>,
    /// By document id.
    pub(super) pages: BTreeMap<String, Page>,
    vectors: RefCell<HashMap<String, Option<Rc<[f32]>>>>,
}

impl<'a, H: Host> Book<'a, H> {
    /// Links are resolved against `site`.
    pub async fn new(searcher: HostIndex<'a, H>, site: Option<&Url>) -> Result<Self, Problem> {
        let page = |passage: Passage| {
            let link = Url::options().base_url(site).parse(&passage.link_to("")).ok();
            let url = link.filter(|url| !passage.url.is_empty() && matches!(url.scheme(), "http" | "https"));
            (passage.document_id, Page { path: passage.path, title: passage.title, url: url.map(Into::into) })
        };
        let pages = searcher.index.all_passages().await?.into_iter().filter(|it| it.index == 0).map(page).collect();
        Ok(Self { searcher, pages, vectors: Default::default() })
    }

    pub(super) fn has_vectors(&self) -> bool {
        self.searcher.has_encoder()
    }

    /// The cosine of two texts, or 0 if the index has no vectors.
    pub(super) async fn similarity(&self, a: &str, b: &str) -> Result<f32, Problem> {
        let (Some(a), Some(b)) = (self.embed(a).await?, self.embed(b).await?) else { return Ok(0.0) };
        Ok(a.iter().zip(b.iter()).map(|(a, b)| a * b).sum())
    }

    /// A vector of length 1. A text is compared with many others, and is embedded once.
    async fn embed(&self, text: &str) -> Result<Option<Rc<[f32]>>, Problem> {
        if let Some(known) = self.vectors.borrow().get(text) {
            return Ok(known.clone());
        }
        let vector = self.searcher.embed(text).await?.map(|vector| {
            let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
            vector.iter().map(|value| value / length).collect::<Rc<_>>()
        });
        self.vectors.borrow_mut().insert(text.into(), vector.clone());
        Ok(vector)
    }

    pub(super) async fn nearest_page(&self, question: &str) -> Result<Option<Page>, Problem> {
        let found = askbook_engine::search(&self.searcher, question, &SearchOptions::default()).await?;
        Ok(found.hits.first().and_then(|hit| self.pages.get(&hit.passage.document_id)).cloned())
    }
}

/// A reported page: as the book has it, or else as the report does.
pub(super) fn page_of<H>(book: Option<&Book<H>>, Source { document_id, title }: &Source) -> Page {
    let reported = || Page { path: document_id.clone(), title: title.clone(), url: None };
    book.and_then(|book| book.pages.get(document_id)).cloned().unwrap_or_else(reported)
}

pub(super) fn language_of<'a, H: Host>(book: Option<&'a Book<H>>) -> &'a str {
    book.map_or("en", |book| &book.searcher.index.manifest().language)
}

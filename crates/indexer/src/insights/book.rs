//! What the index adds to reports: the book's pages, and the meaning of a question.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use askbook_core::Analyzer;
use askbook_protocol::{Passage, Problem, ReportedPassage, SearchOptions};
use serde::Serialize;
use url::Url;

use crate::host::Host;
use crate::searcher::DiskIndex;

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
    searcher: DiskIndex<'a, H>,
    /// By document id.
    pub(super) pages: BTreeMap<String, Page>,
    vectors: RefCell<HashMap<String, Option<Vec<f32>>>>,
}

impl<'a, H: Host> Book<'a, H> {
    /// Links are resolved against `site`.
    pub async fn new(searcher: DiskIndex<'a, H>, site: Option<&Url>) -> Result<Self, Problem> {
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

    /// The same question may stand in several lists, and is embedded once.
    pub(super) async fn embed(&self, question: &str) -> Result<Option<Vec<f32>>, Problem> {
        if let Some(known) = self.vectors.borrow().get(question) {
            return Ok(known.clone());
        }
        let vector = self.searcher.embed(question).await?;
        self.vectors.borrow_mut().insert(question.into(), vector.clone());
        Ok(vector)
    }

    pub(super) async fn nearest_page(&self, question: &str) -> Result<Option<Page>, Problem> {
        let found = askbook_engine::search(&self.searcher, question, &SearchOptions::default()).await?;
        Ok(found.hits.first().and_then(|hit| self.pages.get(&hit.passage.document_id)).cloned())
    }
}

/// The page of a reported passage: as the book has it, or else as the report does.
pub(super) fn page_of<H>(book: Option<&Book<H>>, passage: &ReportedPassage) -> Page {
    let reported = || Page { path: passage.document_id.clone(), title: passage.title.clone(), url: None };
    book.and_then(|book| book.pages.get(&passage.document_id)).cloned().unwrap_or_else(reported)
}

pub(super) fn analyzer_of<H: Host>(book: Option<&Book<H>>) -> Analyzer {
    Analyzer::new(book.map_or("en", |book| &book.searcher.index.manifest().language))
}

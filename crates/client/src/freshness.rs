//! Compares a stored reference with the index that it came from, which need not be the open one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use askbook_core::{Index, figure_urls};
use askbook_fetch::{Folder, IndexFiles, ServedIndex};
use askbook_protocol::{CitedText, FoundReference, IndexedVersion, OwnIndex, Passage, Problem};

use crate::application::Application;
use crate::extras::Extras;
use crate::loader::Loader;

/// The passages with figures that the application's retriever has given. No index can vouch for their images.
#[derive(Default)]
pub struct RetrievedFigures(RefCell<BTreeMap<String, Passage>>);

impl RetrievedFigures {
    pub fn remember(&self, passage: &Passage) {
        if !passage.figures.is_empty() {
            self.0.borrow_mut().insert(passage.id.clone(), passage.clone());
        }
    }

    /// The addresses of a reference's figures, if it is one of those passages.
    pub fn find(&self, cited: &CitedText) -> Option<FoundReference> {
        let passage = self.0.borrow().get(&cited.chunk_id)?.clone();
        let url = Some(passage.url.clone()).filter(|url| !url.is_empty());
        Some(FoundReference { url, figure_urls: figure_urls(cited, &[passage]), ..FoundReference::default() })
    }
}

/// `None` if what has become of it cannot be known.
pub async fn find_reference(loader: &Rc<Loader>, cited: &CitedText) -> Option<FoundReference> {
    // Selections and a retriever's hits come from no index, so they have no version.
    if cited.index_version.as_deref() == Some("") {
        return None;
    }
    let open = loader.served_edition().await.ok()?.index.clone();
    let manifest = open.manifest();
    if let Some(version) = manifest.version_of(cited) {
        let found = find_in_version(loader, &open, version, cited).await.unwrap_or_default();
        return Some(FoundReference { version: Some(version.version.label.clone()), ..found });
    }
    if let Some(version) = &cited.version {
        let version = Some(version.label.clone());
        return Some(FoundReference { version, own_index: Some(OwnIndex::Withdrawn), ..FoundReference::default() });
    }
    // A site that lists its versions has each of its other pages in every index.
    let may_be_foreign = if cited.index.is_empty() { loader.shares_history } else { cited.index != loader.url };
    if may_be_foreign && manifest.versions.is_empty() {
        // An imported reference may name any address, so only the open index's host is asked.
        if origin_of(&cited.index) == origin_of(&loader.url) {
            match open_index(&cited.index, &loader.application).await {
                Ok(own) => {
                    let found = own.find_passage(cited).await.ok()?;
                    // Only the reference says that this index is the book's, so its images are not loaded.
                    return Some(FoundReference { own_index: Some(OwnIndex::Other), figure_urls: Vec::new(), ..found });
                }
                Err(problem) if matches!(&*problem.code, "index_missing" | "index_is_html") => {}
                Err(_) => return None,
            }
        }
        if !open.is_about(&cited.url) {
            return None;
        }
    }
    open.find_passage(cited).await.ok()
}

async fn find_in_version(
    loader: &Loader,
    open: &Index<IndexFiles>,
    IndexedVersion { version, index }: &IndexedVersion,
    cited: &CitedText,
) -> Option<FoundReference> {
    // A release gives the version that was the latest another route, which is no move within that version.
    let within = cited.version.as_ref().and_then(|then| cited.url.strip_prefix(then.route.trim_end_matches('/')));
    let url = within.map_or_else(|| cited.url.clone(), |within| [version.route.trim_end_matches('/'), within].concat());
    let cited = &CitedText { url, ..cited.clone() };

    let folder = format!("{}/{index}/", loader.url.trim_end_matches('/').rsplit_once('/')?.0);
    if folder == loader.url {
        return open.find_passage(cited).await.ok();
    }
    open_index(&folder, &loader.application).await.ok()?.find_passage(cited).await.ok()
}

async fn open_index(url: &str, application: &Application) -> Result<Rc<Index<IndexFiles>>, Problem> {
    let index = ServedIndex::open_as_served(Folder::new(url, application.file_reader()).await).await?;
    Extras::load_stemmer(&index.manifest().language, application).await?;
    Ok(index)
}

/// Whether a history has the name that the index at `url` gives it by default.
pub fn is_named_after(book_id: &str, url: &str) -> bool {
    url.strip_suffix(book_id).is_some_and(|rest| rest.is_empty() || rest == origin_of(url))
}

/// The scheme and the host of an absolute address.
fn origin_of(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(path, _)| &url[..path])
}

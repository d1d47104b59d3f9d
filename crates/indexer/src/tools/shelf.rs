//! Keeps the indexes of one site open between calls, and follows them across deploys.
//!
//! Each call asks for the manifest again. That is one round trip beside a model's seconds, and no answer is then stale.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_core::Index;
use askbook_engine::find_entry;
use askbook_protocol::{OutlineEntry, Problem, preview};
use async_lock::Mutex;
use futures_util::future::join3;
use url::Url;

use super::given;
use crate::host::Host;
use crate::open::{Editions, Found, Location, Source, find, open_found};
use crate::read::warnings::list_first;
use crate::searcher::{HostIndex, SearchMethod};
use crate::site_url::{SiteUrl, as_folder, web_url, without_file_ending};

/// Each holds an encoder of its own.
const KEPT_EDITIONS: usize = 4;
const MOST_TAGS: usize = 50;

/// The indexes of one site.
pub struct Shelf<'a, H> {
    host: &'a H,
    address: String,
    site: Option<Url>,
    /// Where the address leads.
    home: Mutex<Option<Found>>,
    /// The one that was used last comes last.
    open: RefCell<Vec<Rc<Edition<'a, H>>>>,
}

/// One build of one version and locale.
pub struct Edition<'a, H> {
    host: &'a H,
    pub index: Rc<Index<Source<'a, H>>>,
    /// What its links start from.
    pub site: SiteUrl,
    searcher: Mutex<Option<Rc<HostIndex<'a, H>>>>,
}

impl<'a, H: Host> Shelf<'a, H> {
    /// `address` is as [`find`] takes it. Links start from `site`, or else from where the index is published.
    pub fn new(host: &'a H, address: String, site: Option<Url>) -> Self {
        Self { host, address, site: site.as_ref().map(as_folder), home: Mutex::default(), open: RefCell::default() }
    }

    /// The edition that the address leads to, as it is now.
    pub async fn home(&self) -> Result<Rc<Edition<'a, H>>, Problem> {
        let mut home = self.home.lock().await;
        if let Some(found) = home.clone() {
            drop(home);
            return self.edition(found.at(self.host, found.location.clone()).await?).await;
        }
        let found = find(self.host, &self.address).await?;
        self.edition(home.insert(found).clone()).await
    }

    pub fn last_used(&self) -> Option<Rc<Edition<'a, H>>> {
        self.open.borrow().last().cloned()
    }

    /// Has the next call look for the index anew.
    pub async fn forget(&self) {
        *self.home.lock().await = None;
    }

    /// The edition of this version and locale, starting from that of `from`.
    pub async fn chosen(
        &self,
        mut from: Rc<Edition<'a, H>>,
        version: &Option<String>,
        locale: &Option<String>,
    ) -> Result<Rc<Edition<'a, H>>, Problem> {
        if let Some(locale) = given(locale) {
            from = self.beside(&from, Some(from.editions().locale(locale)?)).await?;
        }
        let location = given(version).map(|version| from.editions().version(version)).transpose()?;
        self.beside(&from, location).await
    }

    /// The edition and the place in its outline that `name` means. A link says which version and locale it is of, unless
    /// others are asked for.
    pub async fn find(
        &self,
        home: Rc<Edition<'a, H>>,
        name: &str,
        version: &Option<String>,
        locale: &Option<String>,
    ) -> Result<(Rc<Edition<'a, H>>, usize), Problem> {
        let Some(link) = home.as_link(name) else {
            let edition = self.chosen(home, version, locale).await?;
            let at = edition.position_of(name).await?;
            return Ok((edition, at));
        };
        let in_locale = self.beside(&home, home.editions().locale_at(link.path())).await?;
        let own = self.beside(&in_locale, in_locale.editions().version_at(link.path())).await?;
        let (at, wanted) = (own.position_of(name).await?, self.chosen(own.clone(), version, locale).await?);
        if Rc::ptr_eq(&own, &wanted) {
            return Ok((own, at));
        }
        // A page has the same path in every version and locale.
        let OutlineEntry { path, url, .. } = &own.index.outline().await?[at];
        let at = wanted.position_of(&format!("{path}{}", url.find('#').map_or("", |hash| &url[hash..]))).await?;
        Ok((wanted, at))
    }

    async fn beside(
        &self,
        edition: &Rc<Edition<'a, H>>,
        other: Option<Location>,
    ) -> Result<Rc<Edition<'a, H>>, Problem> {
        let own = &edition.index.source().found;
        match other.filter(|other| *other != own.location) {
            Some(other) => self.edition(own.at(self.host, other).await?).await,
            None => Ok(edition.clone()),
        }
    }

    async fn edition(&self, found: Found) -> Result<Rc<Edition<'a, H>>, Problem> {
        let location = found.location.clone();
        let known = self.open.borrow().iter().find(|edition| edition.index.source().found == found).cloned();
        let edition = match known {
            Some(edition) => edition,
            None => {
                let index = Rc::new(open_found(self.host, found).await?);
                let recorded = index.manifest().site.as_deref().and_then(web_url);
                let site = SiteUrl::new(self.site.as_ref().or(index.source().site()).or(recorded.as_ref()));
                Rc::new(Edition { host: self.host, index, site, searcher: Mutex::default() })
            }
        };
        let mut open = self.open.borrow_mut();
        open.retain(|edition| edition.index.source().found.location != location);
        if open.len() == KEPT_EDITIONS {
            open.remove(0);
        }
        open.push(edition.clone());
        Ok(edition)
    }
}

impl<'a, H: Host> Edition<'a, H> {
    pub fn editions(&self) -> Editions<'_> {
        Editions::new(self.index.manifest(), &self.index.source().found.location)
    }

    /// The first of its tags, as a list in words, if it has any.
    pub fn tags(&self) -> Option<String> {
        let tags = Vec::from_iter(self.index.tags().into_iter().map(|tag| format!("\"{}\"", preview(tag, 60))));
        (!tags.is_empty()).then(|| list_first(&tags, MOST_TAGS))
    }

    /// The index with its encoder and vectors, which only a search needs. If they fail to load, the next tries again.
    pub async fn searcher(&self) -> Rc<HostIndex<'a, H>> {
        let mut kept = self.searcher.lock().await;
        if let Some(searcher) = &*kept {
            return searcher.clone();
        }
        // The search meets any failure of the vectors or the outline again, and reports it.
        let searcher = HostIndex::of(self.host, self.index.clone(), SearchMethod::default());
        let searcher = Rc::new(join3(searcher, self.index.load_vectors(), self.index.outline()).await.0);
        *kept = Some(searcher.clone()).filter(|searcher| searcher.is_whole());
        searcher
    }

    fn as_link(&self, name: &str) -> Option<SiteUrl> {
        if name.starts_with('/') || web_url(name).is_some() { self.site.join(name) } else { None }
    }

    /// Where the outline has the page, section or chapter of this link, path or title.
    pub async fn position_of(&self, name: &str) -> Result<usize, Problem> {
        let outline = self.index.outline().await?;
        let as_given = |name: &str| {
            let link = self.as_link(name)?;
            // An index may hold a link with its letters escaped or not.
            outline.iter().position(|it| !it.url.is_empty() && self.site.join(&it.url).as_ref() == Some(&link))
        };
        // That of a page's Markdown copy leads to the page.
        for name in [name, without_file_ending(name)].into_iter().filter(|name| !name.is_empty()) {
            let found = match as_given(name) {
                None => find_entry(&*self.index, outline, name, &[]).await?,
                found => found,
            };
            if let Some(at) = found {
                return Ok(at);
            }
        }
        let name = preview(name, 200);
        let message = format!("The book has no page or section \"{name}\". Give a link from `search` or `outline`.");
        Err(Problem::new("page_not_found", message))
    }
}

//! Finds an index from its own folder or address, from its site's, or from that of one of its pages.

use askbook_core::{FileSource, Index, MANIFEST_NAME, Manifest, ReadError, try_join_all};
use askbook_protocol::{IndexError, Problem};
use scraper::{Html, Selector};
use url::Url;

use super::{Editions, Location, download, open_found, stored};
use crate::host::Host;
use crate::llms::{FULL_TEXT, LISTING};
use crate::paths;
use crate::site_url::{SiteUrl, as_folder, web_url, without_credentials, without_file_ending};

/// Where the recipes and the Docusaurus plugin put an index, from the site's root.
const USUAL_FOLDERS: [&str; 2] = ["askbook", "askbook/latest"];
/// The plugin's scripts lie beside its indexes, in a folder whose name starts so.
const PLUGIN_CODE: &str = "askbook/code.";
/// The name, in the cache, of the note of where an address led.
const NOTE: &str = "found-index";

/// An index that has been found.
#[derive(Clone, PartialEq)]
pub struct Found {
    pub location: Location,
    pub manifest: Vec<u8>,
    /// The page that names it, if one does. The index may then lie on another host than its site.
    pub page: Option<Url>,
}

impl Found {
    /// What is now at `location`, which is this one's or that of another index of the same site.
    pub async fn at(&self, host: &impl Host, location: Location) -> Result<Self, Problem> {
        Ok(Self { manifest: location.expected_manifest(host).await?, location, page: self.page.clone() })
    }
}

/// The index that `address` means.
pub async fn find(host: &impl Host, address: &str) -> Result<Found, Problem> {
    let names_folder = [MANIFEST_NAME, LISTING, FULL_TEXT].contains(&paths::name(address));
    let address = if names_folder { paths::parent(address) } else { address };
    let Some(url) = web_url(address) else {
        return in_folder(host, address).await;
    };
    let note = as_folder(&url).join(NOTE).unwrap_or_else(|_| url.clone());
    if let Some(found) = as_noted(host, &url, &note).await? {
        return Ok(found);
    }
    let found = match at_or_under(host, &Location::Web(as_folder(&url))).await? {
        Some(found) => found,
        None => from_page(host, &url).await?,
    };
    if let Location::Web(folder) = &found.location {
        let addresses = [Some(folder), found.page.as_ref()].into_iter().flatten().map(without_credentials);
        stored::write(host, &note, Vec::from_iter(addresses.map(String::from)).join("\n").as_bytes());
    }
    Ok(found)
}

async fn in_folder(host: &impl Host, path: &str) -> Result<Found, Problem> {
    let location = Location::Folder(path.into());
    if let Some(found) = at_or_under(host, &location).await? {
        return Ok(found);
    }
    // Opening it will say what is wrong with it.
    let manifest = location.manifest(host).await?.ok_or_else(|| missing_on_disk(path))?;
    Ok(Found { location, manifest, page: None })
}

/// Where the address led last time. That takes one request, and works without a network.
async fn as_noted(host: &impl Host, url: &Url, note: &Url) -> Result<Option<Found>, Problem> {
    let text = String::from_utf8(stored::read(host, note).unwrap_or_default()).unwrap_or_default();
    let mut addresses = text.lines().filter_map(web_url);
    let Some(mut folder) = addresses.next() else { return Ok(None) };
    if folder.origin() == url.origin() {
        _ = (folder.set_username(url.username()), folder.set_password(url.password()));
    }
    let found = first_of(host, vec![Location::Web(folder)]).await?;
    match (found, addresses.next()) {
        (Some(found), Some(page)) => for_page(host, found, page).await.map(Some),
        (found, _) => Ok(found),
    }
}

async fn at_or_under(host: &impl Host, folder: &Location) -> Result<Option<Found>, Problem> {
    first_of(host, [""].iter().chain(&USUAL_FOLDERS).map(|path| folder.join(path)).collect()).await
}

/// The first of `locations` that holds an index. All are asked at once.
async fn first_of(host: &impl Host, locations: Vec<Location>) -> Result<Option<Found>, Problem> {
    let manifests = try_join_all(locations.iter().map(async |it| Ok::<_, Problem>(it.manifest(host).await))).await?;
    let mut failure = None;
    for (location, manifest) in locations.into_iter().zip(manifests) {
        match manifest {
            Ok(Some(manifest)) if is_ours(&manifest) => return Ok(Some(Found { location, manifest, page: None })),
            other => failure = failure.or(other.err()),
        }
    }
    failure.map_or(Ok(None), Err)
}

/// Web apps have a `manifest.json` too, and many hosts answer any path with a page. One that is cut short still counts.
fn is_ours(manifest: &[u8]) -> bool {
    String::from_utf8_lossy(manifest).contains("\"askbook-index\"")
}

/// The index that the page at `url` names, or else one in a folder above it that holds the page.
async fn from_page(host: &impl Host, url: &Url) -> Result<Found, Problem> {
    let (page, html) = match download::get(host, url, download::PAGE).await {
        Ok(reply) => (reply.url, reply.bytes),
        Err(ReadError::NotFound) => (url.clone(), Vec::new()),
        Err(ReadError::Failed(reason)) => {
            return Err(IndexError::Unreachable { file: without_credentials(url).into(), reason }.into());
        }
    };
    if let Some(found) = first_of(host, named_in(&String::from_utf8_lossy(&html), &page)).await? {
        return for_page(host, found, page).await;
    }
    let mut folder = Location::Web(as_folder(&page));
    loop {
        if let Some(found) = at_or_under(host, &folder).await? {
            let found = for_page(host, found, page.clone()).await?;
            // One host may serve several books, each in a folder of its own.
            if has_pages_at(&open_found(host, found.clone()).await?, &page).await? {
                return Ok(found);
            }
        }
        let above = folder.join("..");
        if std::mem::replace(&mut folder, above) == folder {
            return Err(missing_on_web(url, !html.is_empty()));
        }
    }
}

/// The indexes that a page's `<ask-book>` and the plugin's script point to.
fn named_in(html: &str, page: &Url) -> Vec<Location> {
    let selector = Selector::parse("ask-book[index], script[src]").expect("it is a selector");
    let html = Html::parse_document(html);
    let folders = html.select(&selector).filter_map(|element| match element.attr("index") {
        Some(index) => Some(index.trim_end_matches(MANIFEST_NAME).to_owned()),
        None => Some(format!("{}{}", element.attr("src")?.split_once(PLUGIN_CODE)?.0, USUAL_FOLDERS[1])),
    });
    let urls = folders.filter_map(|folder| web_url(page.join(&folder).ok()?.as_str()));
    urls.take(2).map(|url| Location::Web(as_folder(&url))).collect()
}

async fn has_pages_at(index: &Index<impl FileSource>, address: &Url) -> Result<bool, Problem> {
    let (site, wanted) = (SiteUrl::new(Some(address)), without_file_ending(address.path()));
    let mut pages = index.outline().await?.iter().filter(|entry| !entry.url.is_empty());
    Ok(pages.any(|entry| site.join(&entry.url).is_some_and(|url| format!("{}/", url.path()).starts_with(wanted))))
}

/// The version that `page` belongs to, among those of the index that it names.
async fn for_page(host: &impl Host, found: Found, page: Url) -> Result<Found, Problem> {
    let own = Editions::new(&Manifest::parse(&found.manifest)?, &found.location).version_at(page.path());
    let found = Found { page: Some(page), ..found };
    match own.filter(|own| *own != found.location) {
        Some(location) => found.at(host, location).await,
        None => Ok(found),
    }
}

fn missing_on_disk(path: &str) -> Problem {
    let message = format!(
        "{path} holds no index: {MANIFEST_NAME} is missing. For a published site, give its address, starting with \
         https://. For a folder, make an index with `askbook index DOCS --out {path}`."
    );
    Problem::new("index_missing", message)
}

fn missing_on_web(url: &Url, is_page: bool) -> Problem {
    let remedy = match is_page {
        true => "Give the address of the book's front page or, if you are its author, of the index's folder.",
        false => "The server has no such page either, so check the address.",
    };
    Problem::new("index_missing", format!("{} has no public Askbook index. {remedy}", without_credentials(url)))
}

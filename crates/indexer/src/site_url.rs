//! Resolves links as a browser does, on a site whose address may not be known.

use url::Url;

/// Stands for the site, where its address is not known.
const ANY_SITE: &str = "https://site.invalid";

/// The address of a site or of one of its pages.
#[derive(Clone, PartialEq)]
pub struct SiteUrl(Url);

impl SiteUrl {
    /// Without `address`, links stay paths from the site's root. A user name and a password never get into one.
    pub fn new(address: Option<&Url>) -> Self {
        let address = address.map(without_credentials);
        Self(address.unwrap_or_else(|| Url::parse(ANY_SITE).expect("it is an address")))
    }

    /// Where `link` leads from here.
    pub fn join(&self, link: &str) -> Option<Self> {
        self.0.join(link).ok().map(Self)
    }

    /// The same as text. It is empty for an empty link, and for one that is not safe to follow.
    pub fn link(&self, link: &str) -> String {
        let is_safe = |url: &Self| !link.is_empty() && matches!(url.0.scheme(), "http" | "https" | "mailto");
        self.join(link).filter(is_safe).map(|url| url.to_string()).unwrap_or_default()
    }

    /// Its path, with escapes.
    pub fn path(&self) -> &str {
        self.0.path()
    }

    /// What its path has after that of `folder`, if it lies there.
    pub fn within(&self, folder: &Self) -> Option<&str> {
        let is_folder = format!("{}/", self.path()) == folder.path();
        let rest = if is_folder { Some("") } else { self.path().strip_prefix(folder.path()) };
        rest.filter(|_| self.0.origin() == folder.0.origin())
    }
}

impl std::fmt::Display for SiteUrl {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let url = self.0.as_str();
        formatter.write_str(url.strip_prefix(ANY_SITE).filter(|path| path.starts_with('/')).unwrap_or(url))
    }
}

/// `text` as an address, if it is one of the web.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// `url` as the address of a folder.
pub fn as_folder(url: &Url) -> Url {
    let mut folder = url.clone();
    folder.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    folder.set_query(None);
    folder.set_fragment(None);
    folder
}

/// The address of a page or of its Markdown copy, cut to what all ways of writing it have in common.
pub fn without_file_ending(address: &str) -> &str {
    ["index.html", "index.md", ".md"].iter().find_map(|ending| address.strip_suffix(ending)).unwrap_or(address)
}

/// `url`, fit to be shown.
pub fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    _ = (url.set_username(""), url.set_password(None));
    url
}

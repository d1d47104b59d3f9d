//! Which file of a built site is served at which address.

use askbook_protocol::indexing::Llms;
use askbook_protocol::{Document, Problem, code};
use percent_encoding::percent_decode_str;

use crate::host::{Entry, Files};
use crate::options::{IndexOptions, Input};
use crate::paths;
use crate::read::route;
use crate::site_url::{SiteUrl, web_url};

/// A folder, and where it is served. A "file" here is a path from that folder.
pub struct Layout {
    root: String,
    pub root_url: SiteUrl,
    /// The folder that takes `llms.txt`.
    own_folder: String,
}

impl Layout {
    pub fn new(files: &impl Files, options: &Llms, index: &IndexOptions, pages: &[Document]) -> Result<Self, Problem> {
        let root = &options.root;
        if root.is_empty() || files.entry(root).is_ok_and(|entry| entry != Entry::Folder) {
            let message = format!("cannot write llms.txt to \"{root}\": it is not a folder. Give the built site's.");
            return Err(Problem::new("output_unwritable", message));
        }
        let base_url = if let Input::Tree(tree) = &index.input { tree.base_url.as_str() } else { "/" };
        let site = index.site.as_deref().and_then(web_url);
        let origin = SiteUrl::new(site.as_ref().or(web_url(base_url).as_ref()));
        let at = |path: &str| {
            let root_url = origin.join(&format!("{}/", path.trim_end_matches('/'))).unwrap_or_else(|| origin.clone());
            Self { root: root.clone(), root_url, own_folder: String::new() }
        };
        let layout = match site.as_ref().map(|site| site.path()).filter(|path| *path != "/") {
            Some(path) => at(path),
            // The folder may be served anywhere from the host's root down to the pages. Its built pages show where.
            None => {
                let base = origin.join(base_url).map(|url| url.path().to_owned()).unwrap_or_default();
                let built = |it: &Self| pages.iter().filter(|page| it.built_page(files, &page.url).is_some()).count();
                paths::ancestors(&base).map(at).max_by_key(built).unwrap_or_else(|| at("/"))
            }
        };
        if site.is_some() && pages.iter().all(|page| layout.file_at(&page.url).is_none()) {
            let message =
                format!("no page's link is under {}. Make --base-url start with --site's path.", layout.root_url);
            return Err(Problem::new(code::INVALID_OPTION, message));
        }
        let own_folder = options.route.as_deref().and_then(|route| layout.file_at(route)).unwrap_or_default();
        Ok(Self { own_folder, ..layout })
    }

    /// What `link` has after the root's address, unless it leads elsewhere.
    fn file_at(&self, link: &str) -> Option<String> {
        let url = self.root_url.join(link).filter(|_| !link.is_empty())?;
        let name =
            |segment| percent_decode_str(segment).decode_utf8().ok().filter(|it| !it.contains(['/', '\\', '\0']));
        let file = url.within(&self.root_url)?.split('/').map(name).collect::<Option<Vec<_>>>()?.join("/");
        (!file.starts_with('/')).then_some(file)
    }

    /// The Markdown file beside the page at `link`.
    pub fn markdown_file(&self, link: &str) -> Option<String> {
        let file = self.file_at(link)?;
        let is_replaced = matches!(paths::extension(&file).as_str(), "html" | "htm" | "md");
        let page = file.rsplit_once('.').filter(|_| is_replaced).map_or(file.as_str(), |(page, _)| page);
        Some(format!("{page}{}.md", if paths::name(page).is_empty() { "index" } else { "" }))
    }

    /// Where on disk the HTML of the page at `link` is, if it has been built.
    pub fn built_page(&self, files: &impl Files, link: &str) -> Option<String> {
        let file = self.file_at(link)?;
        let candidates = [paths::join(&file, "index.html"), format!("{}.html", file.trim_end_matches('/')), file];
        let mut pages = candidates.iter().filter(|file| paths::extension(file).starts_with("htm"));
        pages.find_map(|file| {
            Some(self.on_disk(file)).filter(|path| matches!(files.entry(path), Ok(Entry::File { .. })))
        })
    }

    /// The file of this name beside `llms.txt`.
    pub fn own_file(&self, name: &str) -> String {
        paths::join(&self.own_folder, name)
    }

    pub fn url_of(&self, file: &str) -> SiteUrl {
        self.root_url.join(&route::link(".", file)).unwrap_or_else(|| self.root_url.clone())
    }

    pub fn on_disk(&self, file: &str) -> String {
        paths::join(&self.root, file)
    }
}

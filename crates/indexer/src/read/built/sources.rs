//! Finds the source files of a built site, since most generators leave no trace of front matter in their HTML.

use std::collections::BTreeMap;

use askbook_protocol::one_line;

use super::route_key;
use crate::host::Files;
use crate::paths;
use crate::read::content::MAX_PAGE_BYTES;
use crate::read::format::Format;
use crate::read::front_matter::{self, SplitPage};
use crate::read::omitted::Reason;
use crate::read::project::{Inheritance, Project};
use crate::read::reader::BookReader;
use crate::read::walk::{is_hidden, walk};

/// How far below its project a site is built, as in `docs/_build/html/en`.
const MAX_DEPTH: usize = 4;

struct Source {
    /// Its [`route_key`].
    key: String,
    /// What its route may end with.
    names: Vec<String>,
    /// As [`plain`] gives them.
    titles: Vec<String>,
    hidden: Option<Reason>,
}

/// The pages that a site was built from.
pub struct Sources {
    /// Where the built folder may lie in the site: `site/de` is its top, or its folder `de`.
    prefixes: Vec<String>,
    by_key: BTreeMap<String, Vec<Source>>,
    /// The keys of the hidden ones.
    hidden: Vec<String>,
}

impl Sources {
    /// Looks for the project above the `built` folder, and then in the working folder.
    pub fn find(reader: &BookReader<impl Files>, built: &str) -> Option<Self> {
        let files = reader.files;
        let (built, working) = (files.real_path(&paths::join(built, ".")).ok()?, files.real_path(".").ok()?);
        let mut projects = paths::ancestors(&built).skip(1).take(MAX_DEPTH).chain([working.as_str()]);
        let (folder, project) = projects.find_map(|folder| Some((folder, Project::all_in(reader, folder).next()?)))?;
        let root = &project.root;
        let listing = walk(files, root, &mut |path, _| {
            is_hidden(paths::name(path)) || paths::within_folder(root, &built).is_some_and(|built| built == path)
        });

        let below = paths::within_folder(folder, &built).unwrap_or_default();
        let prefixes = below.match_indices('/').map(|(slash, _)| &below[slash + 1..]).chain([""]).map(Into::into);
        let mut sources = Self { prefixes: prefixes.collect(), by_key: BTreeMap::new(), hidden: Vec::new() };
        let mut inheritance = Inheritance::default();
        for path in listing.files.iter().filter(|path| has_front_matter(path)) {
            let Ok(decoded) = reader.decode(&paths::join(root, path), MAX_PAGE_BYTES) else { continue };
            let mut page = front_matter::split(&decoded.text);
            let mut source = Source::new(path, &page);
            inheritance.complete(reader, &project, path, &mut page.front_matter);
            source.hidden = source.hidden.or_else(|| page.front_matter.hidden().map(|_| Reason::SiteSettings));
            if source.hidden.is_some() {
                sources.hidden.push(source.key.clone());
            }
            sources.by_key.entry(source.key.clone()).or_default().push(source);
        }
        Some(sources)
    }

    /// Why the source of the built page at `path` keeps it out, if it does.
    pub fn hides(&self, path: &str, title: &str) -> Option<Reason> {
        let keys = self.prefixes.iter().map(|prefix| route_key(&paths::join(prefix, path)));
        let own: Vec<_> = keys.filter_map(|key| self.by_key.get(&key)).flatten().collect();
        if !own.is_empty() {
            return own.iter().find_map(|source| source.hidden.clone());
        }
        // A plugin or a setting has moved the page, so the source that is most like it decides.
        let (key, title) = (route_key(path), plain(title));
        let likeness = |source: &Source| source.likeness(&key, &title);
        let hidden = self.hidden.iter().flat_map(|key| &self.by_key[key]).filter(|source| source.hidden.is_some());
        let nearest = hidden.max_by_key(|source| likeness(source)).filter(|source| likeness(source) > 0)?;
        let has_better = self.by_key.values().flatten().any(|source| likeness(source) > likeness(nearest));
        if has_better { None } else { nearest.hidden.clone() }
    }
}

impl Source {
    fn new(path: &str, page: &SplitPage) -> Self {
        let key = route_key(path);
        let given = |key| page.front_matter.get(key);
        let routes = ["slug", "permalink", "url", "id"].into_iter().filter_map(given).map(route_key);
        let heading = page.body.lines().find_map(|line| line.strip_prefix("# ")?.split(" {").next());
        Self {
            names: routes.chain([key.clone()]).map(|route| paths::name(&route).into()).collect(),
            titles: given("title").into_iter().chain(heading).map(plain).filter(|title| !title.is_empty()).collect(),
            hidden: page.hidden(),
            key,
        }
    }

    /// How many of its title, its name and the folders above it a built page shares with this source.
    fn likeness(&self, key: &str, title: &str) -> usize {
        let has_title = usize::from(self.titles.iter().any(|own| own == title));
        if key.is_empty() || !self.names.iter().any(|name| name == paths::name(key)) {
            return has_title;
        }
        has_title + 1 + key.rsplit('/').zip(self.key.rsplit('/')).skip(1).take_while(|(a, b)| a == b).count()
    }
}

/// A title without its markup, and without the quotation marks that a generator may curl.
fn plain(title: &str) -> String {
    one_line(&title.replace(|c: char| !c.is_alphanumeric(), " "))
}

fn has_front_matter(path: &str) -> bool {
    Format::of(path) == Some(Format::Markdown) || matches!(paths::extension(path).as_str(), "qmd" | "rmd" | "mdoc")
}

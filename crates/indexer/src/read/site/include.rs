//! Works out what the plugin's option `include` adds to the docs: blog posts, standalone pages and further files.

use std::collections::BTreeSet;

use askbook_protocol::Problem;
use askbook_protocol::indexing::{Extras, Page};

use crate::host::{Entry, Files};
use crate::paths;
use crate::read::boundary::is_stray_link;
use crate::read::decode::normalize;
use crate::read::format::Format;
use crate::read::omitted::{Omitted, Reason};
use crate::read::walk::{is_hidden, walk};
use crate::read::{git, globs, route};

const NOT_SERVED: &str = "cited without a link, since the site serves only the files of its static directories";

/// What joins the docs, and what the author should hear about it.
#[derive(Default)]
pub struct Additions {
    /// Posts and standalone pages.
    pub pages: Vec<Page>,
    pub files: Vec<Page>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

/// What `exclude` matches is chosen too, so that it is named among the pages left out.
pub fn resolve_includes(
    files: &impl Files,
    site_folder: &str,
    extras: &Extras,
    exclude: &[String],
) -> Result<Additions, Problem> {
    let mut resolver = IncludeResolver {
        files,
        exclude,
        site_folder,
        extras,
        paths: BTreeSet::new(),
        omitted: Vec::new(),
        additions: Additions::default(),
    };
    for entry in &extras.include {
        resolver.entry(entry)?;
    }
    resolver.note_omitted();
    resolver.note_unindexed();
    Ok(resolver.additions)
}

struct IncludeResolver<'a, F> {
    files: &'a F,
    exclude: &'a [String],
    site_folder: &'a str,
    extras: &'a Extras,
    /// Of what is chosen so far, since entries may overlap.
    paths: BTreeSet<String>,
    /// One entry may name what another leaves out, so these wait for the end.
    omitted: Vec<(String, Reason)>,
    additions: Additions,
}

impl<F: Files> IncludeResolver<'_, F> {
    fn entry(&mut self, entry: &str) -> Result<(), Problem> {
        let Extras { posts, pages, .. } = self.extras;
        let (pages, files, reason): (Vec<_>, _, _) = match entry {
            "blog" => (posts.iter().collect(), Vec::new(), "the site has no public blog post"),
            "pages" => (pages.iter().collect(), Vec::new(), "the site has no public standalone page"),
            _ => {
                let glob = Glob::new(entry)?;
                let pages = posts.iter().chain(pages).filter(|page| glob.matches(&page.path)).collect();
                let reason = "it matches no public post or page, and no further file that can be read; \
                            a glob starts at the site's folder, as in \"static/**/*.pdf\"";
                (pages, self.extra_files(entry, &glob), reason)
            }
        };
        if pages.is_empty() && files.is_empty() {
            self.additions.warnings.push(format!("include \"{entry}\" adds nothing: {reason}"));
        }
        self.additions.pages.extend(pages.into_iter().filter(|page| self.paths.insert(page.path.clone())).cloned());
        files.iter().for_each(|path| self.add_file(path));
        Ok(())
    }

    /// The paths of the readable files that `glob` matches, other than the sources of the site's own pages.
    fn extra_files(&mut self, entry: &str, glob: &Glob) -> Vec<String> {
        let (readable, others): (Vec<_>, Vec<_>) = self
            .files_under(glob)
            .into_iter()
            .filter(|path| glob.matches(path) && !self.is_content(path))
            .partition(|path| Format::of(path).is_some());
        let kinds: BTreeSet<_> = others.iter().map(|path| paths::extension(path)).collect();
        if !kinds.is_empty() {
            let name = |kind: String| if kind.is_empty() { "no extension".into() } else { format!(".{kind}") };
            let kinds = kinds.into_iter().map(name).collect::<Vec<_>>().join(", ");
            self.additions.notes.push(format!("include \"{entry}\" skips kinds of file that have no reader ({kinds})"));
        }
        self.without_ignored(glob, readable)
    }

    fn without_ignored(&mut self, glob: &Glob, found: Vec<String>) -> Vec<String> {
        let root = glob.root();
        // A glob that is the path of one file names it.
        if found.iter().any(|path| path == root) {
            return found;
        }
        let mut inner = found.iter().filter_map(|path| within(root, path)).map(Into::into).collect();
        let include = [format!("/{}", within(root, &glob.0).unwrap_or("**"))];
        let ignored = git::remove_ignored(self.files, &paths::join(self.site_folder, root), &mut inner, &include);
        self.omitted.extend(ignored.iter().map(|path| (paths::join(root, path), Reason::GitIgnored)));
        inner.iter().map(|path| paths::join(root, path)).collect()
    }

    /// Hidden files, packages and built files are found only by a glob that names them.
    fn files_under(&mut self, glob: &Glob) -> Vec<String> {
        let root = glob.root();
        let on_disk = paths::join(self.site_folder, root);
        match self.files.entry(&on_disk) {
            Ok(Entry::Folder) => {}
            Ok(_) => return vec![root.into()],
            Err(_) => return Vec::new(),
        }
        let bounds: Vec<_> = [self.site_folder, &on_disk].iter().flat_map(|it| self.files.real_path(it)).collect();
        let listing = walk(self.files, &on_disk, &mut |inner, is_folder| {
            let path = paths::join(root, inner);
            if is_hidden(paths::name(inner)) || self.extras.build_folders.contains(&path) {
                return true;
            }
            let is_stray = is_stray_link(self.files, &paths::join(&on_disk, inner), &bounds)
                && !globs::names(&glob.0, paths::name(inner));
            if is_stray && (is_folder || glob.matches(&path)) {
                self.omitted.push((path, Reason::Link));
            }
            is_stray
        });
        let errors =
            listing.errors.iter().map(|(path, cause)| format!("{}: skipped: {cause}", paths::join(root, path)));
        self.additions.warnings.extend(errors);
        listing.files.iter().map(|path| paths::join(root, path)).collect()
    }

    /// Markdown that the site has made no page of, such as a partial or a post that is held back, must stay unpublished.
    fn is_content(&self, path: &str) -> bool {
        let Extras { posts, pages, content_folders, .. } = self.extras;
        match Format::of(path) {
            Some(Format::Markdown) => {
                self.route_of(path).is_none() && content_folders.iter().any(|folder| within(folder, path).is_some())
            }
            Some(_) => false,
            None => posts.iter().chain(pages).any(|page| page.path == path),
        }
    }

    /// Where the site serves a file as it is.
    fn route_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        self.extras.static_folders.iter().find_map(|folder| within(folder, path))
    }

    fn add_file(&mut self, path: &str) {
        if !self.paths.insert(path.into()) {
            return;
        }
        let url = self.route_of(path).map(|route| route::link(&self.extras.base_url, route));
        // The records of a JSONL file have links of their own.
        if url.is_none() && Format::of(path) != Some(Format::Jsonl) && !globs::any_matches(self.exclude, path) {
            self.additions.notes.push(format!("{path}: {NOT_SERVED}"));
        }
        let file = paths::join(self.site_folder, path);
        self.additions.files.push(Page { file, path: path.into(), url: url.unwrap_or_default(), ..Page::default() });
    }

    fn note_omitted(&mut self) {
        let mut omitted = Omitted::default();
        for (path, reason) in self.omitted.drain(..) {
            if !self.paths.iter().any(|chosen| paths::within_folder(&path, chosen).is_some()) {
                omitted.add(&path, reason);
            }
        }
        self.additions.notes.extend(omitted.notes("the option "));
    }

    fn note_unindexed(&mut self) {
        let kinds = [(&self.extras.posts, "blog post", "'blog'"), (&self.extras.pages, "standalone page", "'pages'")];
        let (mut amounts, mut entries) = (Vec::new(), Vec::new());
        for (pages, noun, entry) in kinds {
            let is_overlooked =
                |page: &&Page| !self.paths.contains(&page.path) && !globs::any_matches(self.exclude, &page.path);
            let count = pages.iter().filter(is_overlooked).count();
            if count > 0 {
                amounts.push(format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
                entries.push(entry);
            }
        }
        if !entries.is_empty() {
            let (amounts, entries) = (amounts.join(" and "), entries.join(", "));
            self.additions.notes.push(format!("not indexed, unless the option include has {entries}: {amounts}"));
        }
    }
}

/// The rest of `path`, if it lies in `folder`.
fn within<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// A pattern for paths from the site's folder.
struct Glob(String);

impl Glob {
    fn new(entry: &str) -> Result<Self, Problem> {
        // To the matcher it means every other file of the site.
        if entry.starts_with('!') {
            let cause = "what is to be left out belongs in the option \"exclude\"";
            return Err(Problem::new("invalid_option", format!("cannot include \"{entry}\": {cause}.")));
        }
        globs::validate(&[entry.into()], "include")?;
        Ok(Self(normalize(entry)))
    }

    /// The file or folder that holds every match.
    fn root(&self) -> &str {
        match self.0.find(['*', '?', '[', '{', '\\']) {
            Some(wildcard) => paths::parent(&self.0[..wildcard]),
            None => &self.0,
        }
    }

    fn matches(&self, path: &str) -> bool {
        // The slash keeps a bare name from matching at any depth.
        globs::matches(&format!("/{}", self.0), path)
    }
}

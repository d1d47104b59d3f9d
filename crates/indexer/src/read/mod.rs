//! Turns an author's files into documents. A file that cannot be read costs a warning, never the build.

mod code;
mod decode;
mod front_matter;
mod html;
mod jsonl;
mod markdown;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
mod route;
mod text;
mod tree;
mod walk;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

use askbook_chat::one_line;
use askbook_core::{Document, Heading, Problem};
use decode::normalize;
use front_matter::FrontMatter;
pub(crate) use jsonl::records;
pub use route::LinkStyle;
pub use tree::Tree;

use crate::host::{Entry, Files};
use crate::paths;

const MAX_PAGE_BYTES: u64 = 20_000_000;
const MAX_JSONL_BYTES: u64 = 200_000_000;
const MAX_WARNINGS_PER_FILE: usize = 10;

/// A Markdown or MDX file, with what the site generator knows about it.
#[derive(Debug, Clone, Default, serde::Deserialize)]
pub struct Page {
    /// Where the source is on disk.
    pub file: String,
    /// The page's id, and its path in search results.
    pub path: String,
    /// Its link, without an anchor.
    pub url: String,
    /// Replaces the title in the file.
    pub title: Option<String>,
    /// Defaults to the title.
    pub chapter: Option<String>,
    /// Replaces the tags in the front matter.
    pub tags: Option<Vec<String>>,
    /// Adds to the metadata in the front matter.
    pub metadata: Option<BTreeMap<String, String>>,
}

/// Where a book's pages come from.
#[derive(Debug, Clone)]
pub enum Input {
    /// Every page in a folder.
    Tree(Tree),
    /// The pages that a site generator lists.
    Pages {
        /// The pages.
        pages: Vec<Page>,
        /// What `@site/` stands for in imports.
        site_folder: Option<String>,
        /// Anchors keep the case of their headings, as under Docusaurus's `markdown.anchors.maintainCase`.
        maintain_case: bool,
    },
}

/// What was read.
#[derive(Debug, Default)]
pub struct Book {
    /// Sorted by id.
    pub documents: Vec<Document>,
    /// Each names a file and a cause.
    pub warnings: Vec<String>,
    /// Drafts, partials and whatever else is left out on purpose.
    pub left_out: Vec<String>,
}

/// Reads the pages of `input` whose paths match none of the `exclude` globs.
pub fn read_book(files: &impl Files, input: &Input, exclude: &[String]) -> Result<Book, Problem> {
    for glob in exclude {
        fast_glob::validate(glob)
            .map_err(|error| Problem::new("invalid_option", format!("cannot exclude \"{glob}\": {error}.")))?;
    }
    let mut reader =
        Reader { files, exclude, site_folder: None, maintain_case: false, ids: BTreeSet::new(), book: Book::default() };
    match input {
        Input::Tree(tree) => reader.tree(tree)?,
        Input::Pages { pages, site_folder, maintain_case } => {
            reader.maintain_case = *maintain_case;
            reader.site_folder.clone_from(site_folder);
            pages.iter().for_each(|page| reader.page(page));
        }
    }
    reader.book.documents.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Book { warnings: abridged(&reader.book.warnings), ..reader.book })
}

/// One broken file must not bury the warnings about the others.
fn abridged(warnings: &[String]) -> Vec<String> {
    fn file(warning: &str) -> &str {
        warning.split(':').next().unwrap_or_default()
    }
    let mut kept = Vec::new();
    for group in warnings.chunk_by(|a, b| file(a) == file(b)) {
        kept.extend(group.iter().take(MAX_WARNINGS_PER_FILE).cloned());
        if group.len() > MAX_WARNINGS_PER_FILE {
            kept.push(format!("{}: and {} more", file(&group[0]), group.len() - MAX_WARNINGS_PER_FILE));
        }
    }
    kept
}

/// The text of a file that the user named, such as a list of questions.
pub(crate) fn read_text(files: &impl Files, path: &str) -> Result<String, Problem> {
    let text = files.read(path).map_err(|error| error.to_string()).and_then(|bytes| decode::decode(&bytes, None));
    text.map(|decoded| decoded.text)
        .map_err(|cause| Problem::new("file_unreadable", format!("cannot read {path}: {cause}.")))
}

/// The clean text of one page.
#[derive(Default)]
struct Content {
    text: String,
    headings: Vec<Heading>,
    faults: Vec<String>,
}

impl Content {
    /// The heading that the page opens with, or else its first of level one.
    fn title(&self) -> Option<String> {
        let heading = self.headings.iter().find(|heading| heading.offset == 0 || heading.level == 1)?;
        Some(heading.title.clone())
    }

    fn into_document(self, path: &str, title: Option<String>) -> Document {
        let path = normalize(path);
        Document {
            title: title
                .or_else(|| self.title())
                .unwrap_or_else(|| route::without_number_prefix(paths::stem(&path)).into()),
            id: path.clone(),
            path,
            content: self.text,
            headings: Some(self.headings),
            ..Document::default()
        }
    }
}

struct Reader<'a, F> {
    files: &'a F,
    exclude: &'a [String],
    site_folder: Option<String>,
    maintain_case: bool,
    ids: BTreeSet<String>,
    book: Book,
}

impl<F: Files> Reader<'_, F> {
    fn page(&mut self, page: &Page) {
        if self.excludes(&page.path) {
            return self.book.left_out.push(page.path.clone());
        }
        let source = match self.text(&page.file, &page.path, MAX_PAGE_BYTES) {
            Ok(source) => source,
            Err(cause) => return self.skip(&page.path, &cause),
        };
        let Some((mut document, _)) = self.markdown(&page.file, &page.path, &source) else { return };
        let page = page.clone();
        document.url = page.url;
        document.title = page.title.unwrap_or(document.title);
        if document.chapter.is_empty() {
            document.chapter = page.chapter.unwrap_or_else(|| document.title.clone());
        }
        document.tags = page.tags.unwrap_or(document.tags);
        document.metadata.extend(page.metadata.into_iter().flatten());
        self.add(document);
    }

    /// The document without its link; `None` if the front matter hides it.
    fn markdown(&mut self, file: &str, path: &str, source: &str) -> Option<(Document, FrontMatter)> {
        let front_matter::Split { front_matter, body, fault } = front_matter::split(source);
        if front_matter.is_hidden() {
            self.book.left_out.push(path.into());
            return None;
        }
        let mut content = markdown::read(file, body, &front_matter, self);
        self.warn(path, fault.into_iter().chain(std::mem::take(&mut content.faults)));
        let mut document = content.into_document(path, front_matter.get("title").map(Into::into));
        document.chapter = front_matter.get("chapter").unwrap_or_default().into();
        document.tags = front_matter.tags();
        document.metadata = front_matter.metadata().collect();
        Some((document, front_matter))
    }

    /// Decodes `file`, which warnings call `path`.
    fn text(&mut self, file: &str, path: &str, limit: u64) -> Result<String, String> {
        let decoded = self.decode(file, limit)?;
        self.warn(path, decoded.doubt);
        Ok(decoded.text)
    }

    fn decode(&self, file: &str, limit: u64) -> Result<decode::Decoded, String> {
        match self.files.entry(file).map_err(|error| error.to_string())? {
            Entry::File { size } if size <= limit => {}
            Entry::File { .. } => return Err(format!("it is larger than {} MB; split it", limit / 1_000_000)),
            _ => return Err("it is not a regular file".into()),
        }
        let bytes = self.files.read(file).map_err(|error| error.to_string())?;
        decode::decode(
            &bytes,
            paths::extension(file).contains("htm").then(|| html::declared_encoding(&bytes)).flatten(),
        )
    }

    /// A glob matches a path or one of its folders. Without a slash it matches a name at any depth.
    fn excludes(&self, path: &str) -> bool {
        let path = normalize(path);
        let mut prefixes = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path.as_str()]);
        prefixes.any(|prefix| {
            self.exclude.iter().map(|glob| glob.trim_end_matches('/')).any(|glob| {
                let subject = if glob.contains('/') { prefix } else { paths::name(prefix) };
                fast_glob::glob_match(glob.trim_start_matches("./").trim_start_matches('/'), subject)
            })
        })
    }

    fn add(&mut self, document: Document) {
        self.add_from(&document.path.clone(), document);
    }

    /// Adds a document, which warnings call `place`.
    fn add_from(&mut self, place: &str, mut document: Document) {
        document.title = one_line(&document.title);
        document.chapter = one_line(&document.chapter);
        if document.content.trim().is_empty() {
            self.skip(place, "it has no text");
        } else if !self.ids.insert(document.id.clone()) {
            self.skip(place, &format!("another document has the id \"{}\"", document.id));
        } else {
            self.book.documents.push(document);
        }
    }

    fn warn(&mut self, place: &str, faults: impl IntoIterator<Item = String>) {
        self.book.warnings.extend(faults.into_iter().map(|fault| format!("{place}: {fault}")));
    }

    fn skip(&mut self, place: &str, cause: &str) {
        self.warn(place, [format!("skipped: {cause}")]);
    }
}

impl<F: Files> markdown::Site for Reader<'_, F> {
    fn maintains_case(&self) -> bool {
        self.maintain_case
    }

    fn load(&self, importer: &str, source: &str) -> Result<(String, String), String> {
        let file = match (source.strip_prefix("@site/"), &self.site_folder) {
            (Some(path), Some(site)) => paths::join(site, path),
            _ if source.starts_with('.') => paths::join(paths::parent(importer), source),
            _ => return Err("only imports that start with ./, ../ or @site/ are followed".into()),
        };
        let text = self.decode(&file, MAX_PAGE_BYTES)?.text;
        Ok((file, text))
    }
}

//! Builds an index: reads, cuts, embeds and writes.

use std::collections::BTreeSet;

use askbook_core::{
    BuildOptions, ChunkOptions, ChunkedDocument, Problem, build_index, detect_language, primary_language,
};
use serde::Serialize;

use crate::embed::{Embedding, Encoder, Progress};
use crate::host::Host;
use crate::output::Output;
use crate::read::{Book, Input, read_book};

/// The last second of the year 9999.
pub const LATEST_TIME: u64 = 253_402_300_799;

/// What to index, and how.
#[derive(Debug, Clone)]
pub struct IndexOptions {
    /// The pages.
    pub input: Input,
    /// The folder to write.
    pub out: String,
    /// Globs of paths to leave out.
    pub exclude: Vec<String>,
    /// A language tag. Without one it is detected.
    pub language: Option<String>,
    /// How long passages are.
    pub chunking: ChunkOptions,
    /// What makes the vectors.
    pub encoder: Encoder,
    /// Where the browser's encoder files go, relative to `out`. By default, `model`.
    pub encoder_folder: Option<String>,
    /// Where models and vectors are kept between runs. By default, in the user's cache folder.
    pub cache: Option<String>,
    /// How many threads embed. By default, one for each core.
    pub threads: Option<usize>,
    /// Fail, and write nothing, if any file earns a warning.
    pub strict: bool,
}

impl IndexOptions {
    /// The defaults.
    pub fn new(input: Input, out: &str) -> Self {
        Self {
            input,
            out: out.into(),
            exclude: Vec::new(),
            language: None,
            chunking: ChunkOptions::default(),
            encoder: Encoder::named(None),
            encoder_folder: None,
            cache: None,
            threads: None,
            strict: false,
        }
    }
}

/// A link that a citation can have.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Link {
    /// The path of its page.
    pub path: String,
    /// The link, with its anchor.
    pub url: String,
}

/// What a build did.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How many pages the index holds.
    pub pages: usize,
    /// How many passages it holds.
    pub passages: usize,
    /// How many of those were not in the cache.
    pub embedded: usize,
    /// The language, as given or detected.
    pub language: String,
    /// `None` for an index of keywords alone.
    pub model: Option<String>,
    /// Seconds since 1970: `SOURCE_DATE_EPOCH`, or else the clock's time, which the index does not record.
    pub indexed_at: u64,
    /// Each names a file and a cause.
    pub warnings: Vec<String>,
    /// Facts that are no fault.
    pub notes: Vec<String>,
    /// Every distinct link of the index.
    pub links: BTreeSet<Link>,
}

/// Builds an index. If it fails or is interrupted, the folder still holds the previous index, whole.
pub async fn index(
    host: &impl Host,
    options: &IndexOptions,
    progress: &mut dyn FnMut(Progress),
) -> Result<Report, Problem> {
    options.chunking.validate()?;
    let recorded_time = source_date_epoch(host)?;
    let output = Output::open(host, &options.out, options.encoder_folder.as_deref())?;
    let book = read_book(host, &options.input, &options.exclude)?;
    check(&book, options)?;

    let language = options.language.as_deref().map_or_else(|| detect_language(&book.documents), primary_language);
    let notes = left_out_note(&book).into_iter().collect();
    let mut report = Report { language: language.clone(), notes, warnings: book.warnings, ..Report::default() };
    let mut documents: Vec<_> =
        book.documents.into_iter().map(|document| ChunkedDocument::new(document, &options.chunking)).collect();
    let embeddings = Embedding { host, options, report: &mut report, progress }.run(&mut documents).await?;
    report.model = embeddings.as_ref().map(|embeddings| embeddings.model.clone());
    output.write(&build_index(&documents, &BuildOptions { language, indexed_at: recorded_time, embeddings })?)?;

    for passage in documents.iter().flat_map(|document| &document.passages) {
        let inner = passage.inner_headings.iter().map(|heading| passage.link_to(&heading.anchor));
        report.links.extend(inner.chain([passage.url.clone()]).map(|url| Link { path: passage.path.clone(), url }));
        report.passages += 1;
    }
    report.pages = documents.len();
    report.indexed_at = recorded_time.unwrap_or((host.now_ms() / 1000.0) as u64);
    Ok(report)
}

fn source_date_epoch(host: &impl Host) -> Result<Option<u64>, Problem> {
    let Some(text) = host.env("SOURCE_DATE_EPOCH") else { return Ok(None) };
    match text.trim().parse() {
        Ok(seconds) if seconds <= LATEST_TIME => Ok(Some(seconds)),
        _ => Err(Problem::new(
            "invalid_option",
            format!("SOURCE_DATE_EPOCH must be whole seconds since 1970, not \"{text}\"."),
        )),
    }
}

fn check(book: &Book, options: &IndexOptions) -> Result<(), Problem> {
    let (code, summary) = if !book.documents.is_empty() {
        if !options.strict || book.warnings.is_empty() {
            return Ok(());
        }
        ("warnings", "--strict allows no warnings, so nothing was written.".into())
    } else if let Input::Tree(tree) = &options.input {
        (
            "no_pages",
            format!("{} has no page to index. Askbook reads .md, .mdx, .html, .jsonl and .txt files.", tree.root),
        )
    } else {
        ("no_pages", "There is no page to index.".into())
    };
    let details = book.warnings.iter().cloned().chain(left_out_note(book));
    Err(Problem::new(code, details.fold(summary, |message, detail| message + "\n  " + &detail)))
}

fn left_out_note(book: &Book) -> Option<String> {
    const NAMED: usize = 5;
    let named = book.left_out.iter().take(NAMED).map(String::as_str).collect::<Vec<_>>().join(", ");
    let more = book.left_out.len().saturating_sub(NAMED);
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    (!named.is_empty())
        .then(|| format!("left out as drafts, unlisted, excluded, partials or navigation: {named}{more}"))
}

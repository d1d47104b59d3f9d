//! Builds an index: reads, cuts, embeds and writes.

use askbook_core::{BuildOptions, ChunkedDocument, Index, MemoryFiles, build_index, detect_language, primary_language};
use askbook_protocol::Problem;
use askbook_protocol::indexing::{Link, Progress, Report};

use crate::embed::EmbeddingStep;
use crate::host::Host;
use crate::llms::LlmsOutput;
use crate::options::{IndexOptions, Input};
use crate::output::Output;
use crate::read::warnings::list_first;
use crate::read::{Corpus, read_pages};
use crate::utc::LATEST_TIME;

/// Builds an index. If it fails or is interrupted, the folder still holds the previous index, whole.
pub async fn index(
    host: &impl Host,
    options: &IndexOptions,
    progress: &mut dyn FnMut(Progress),
) -> Result<Report, Problem> {
    options.chunking.validate()?;
    let recorded_time = source_date_epoch(host)?;
    let output = Output::open(host, &options.out, options.encoder_folder.as_deref())?;
    let now = recorded_time.unwrap_or((host.now_ms() / 1000.0) as u64);
    let corpus = read_pages(host, options, now)?;
    check_corpus(&corpus, options)?;
    let llms =
        options.llms.as_ref().map(|llms| LlmsOutput::open(host, llms, options, &corpus.documents)).transpose()?;

    let language = options.language.as_deref().map_or_else(|| detect_language(&corpus.documents), primary_language);
    let notes = notes(&corpus, options);
    let mut report = Report { language: language.clone(), notes, warnings: corpus.warnings, ..Report::default() };
    let mut documents: Vec<_> =
        corpus.documents.into_iter().map(|document| ChunkedDocument::new(document, &options.chunking)).collect();
    let embeddings = EmbeddingStep { host, options, report: &mut report, progress }.run(&mut documents).await?;
    report.model = embeddings.as_ref().map(|embeddings| embeddings.model.clone());
    let build = BuildOptions {
        language,
        indexed_at: recorded_time,
        embeddings,
        versions: options.versions.clone(),
        locales: options.locales.clone(),
        site: options.site.clone(),
        llms: llms.as_ref().map(LlmsOutput::address),
    };
    let files = build_index(&documents, &corpus.contents, &build)?;
    output.write(&files).await?;
    if let Some(llms) = llms {
        let index = Index::open(MemoryFiles(files)).await?;
        llms.write(&documents, index.outline().await?, &mut report)?;
    }

    for passage in documents.iter().flat_map(|document| &document.passages) {
        let inner = passage.inner_headings.iter().map(|heading| passage.link_to(&heading.anchor));
        report.links.extend(inner.chain([passage.url.clone()]).map(|url| Link { path: passage.path.clone(), url }));
        report.passages += 1;
    }
    report.pages = documents.len();
    report.indexed_at = now;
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

fn check_corpus(corpus: &Corpus, options: &IndexOptions) -> Result<(), Problem> {
    let (code, summary) = if !corpus.documents.is_empty() {
        if !options.strict || corpus.warnings.is_empty() {
            return Ok(());
        }
        ("warnings", "--strict allows no warnings, so nothing was written.".into())
    } else if let Input::Tree(tree) = &options.input {
        let kinds = ".md, .mdx, .html, .jsonl and .txt files, and with --include also .pdf and .ipynb files";
        ("no_pages", format!("{} has no page to index. In a folder, Askbook reads {kinds}.", tree.root))
    } else {
        ("no_pages", "There is no page to index.".into())
    };
    let details = corpus.warnings.iter().cloned().chain(notes(corpus, options));
    Err(Problem::new(code, details.fold(summary, |message, detail| message + "\n  " + &detail)))
}

fn notes(corpus: &Corpus, options: &IndexOptions) -> Vec<String> {
    let option = if matches!(options.input, Input::Tree(_)) { "--" } else { "the option " };
    let mut notes = corpus.omitted.notes(option);
    if !corpus.dropped_keys.is_empty() {
        let keys = list_first(&Vec::from_iter(corpus.dropped_keys.iter().cloned()), 20);
        notes.push(format!(
            "left out these keys of front matter: {keys}; to publish one, name it with {option}metadata"
        ));
    }
    [notes, corpus.notes.clone()].concat()
}

//! `askbook index`.

use std::num::NonZeroUsize;

use askbook_protocol::indexing::{Llms, Remote};
use askbook_protocol::{ChunkOptions, Problem};
use url::Url;

use super::address::web_address;
use super::progress::ProgressBar;
use super::show;
use crate::build::index;
use crate::host::Host;
use crate::options::{Encoder, IndexOptions, Input, LinkStyle, Tree};
use crate::site_url::{as_folder, without_credentials};
use crate::{paths, utc};

const LLMS: &str = "For assistants";
const CHUNKING: &str = "Passages";
const REMOTE: &str = "Embedding service (its key is read from ASKBOOK_EMBEDDINGS_KEY)";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of pages, or one file
    docs: String,
    /// The folder to write the index to
    #[arg(long, short, value_name = "DIR")]
    out: String,
    /// The embedding model: a Hugging Face name with an optional @revision, a folder that holds a model, or "none" for
    /// keyword search alone [default: all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|FOLDER|none")]
    model: Option<String>,
    /// The book's language, such as en or pt-BR; it also picks one language of a built site [default: detected from the
    /// pages]
    #[arg(long, value_name = "TAG", value_parser = language_tag)]
    language: Option<String>,
    /// The path or URL at which the site serves DOCS, such as /docs/; every citation's link starts with it [default:
    /// the path of --site, or /]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// How a Markdown file's path becomes its link
    #[arg(long, value_name = "STYLE", value_enum, default_value_t)]
    links: LinkStyle,
    /// Also read matching files that are otherwise left out, such as '*.pdf' or '*.ipynb'; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out matching files and folders; a glob with a slash starts at DOCS, and one without matches a name at any
    /// depth; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Publish this key of the front matter in the index, so that searches can filter by it; may be repeated
    #[arg(long, value_name = "KEY")]
    metadata: Vec<String>,
    /// The folder for the encoder, the model that readers download, relative to DIR; indexes can share one, such as
    /// ../model [default: model]
    #[arg(long, value_name = "PATH")]
    encoder_dir: Option<String>,
    /// How many threads embed passages [default: one for each core, and under npm at most one for each 500 MB of
    /// memory]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Fail, and write nothing, if reading any file gives a warning
    #[arg(long)]
    strict: bool,
    /// Show only warnings and errors
    #[arg(long, short)]
    quiet: bool,

    /// Also write llms.txt, llms-full.txt and a Markdown file beside each page, into the built site's folder [default:
    /// the one above DIR]
    #[arg(long, value_name = "SITE_ROOT", help_heading = LLMS)]
    llms: Option<Option<String>>,
    /// The book's title in llms.txt [default: that of its first page]
    #[arg(long, value_name = "TEXT", help_heading = LLMS, overrides_with = "title")]
    title: Option<String>,
    /// The address at which SITE_ROOT is published, which makes links absolute in those files and in `askbook mcp`
    #[arg(long, value_name = "URL", help_heading = LLMS, value_parser = web_address, overrides_with = "site")]
    site: Option<Url>,

    /// The most characters in a passage; code, tables and formulas stay whole up to this length
    #[arg(long, value_name = "N", help_heading = CHUNKING, default_value_t = ChunkOptions::default().max_chars)]
    max_chars: usize,
    /// The fewest characters in a passage, unless its page is shorter
    #[arg(long, value_name = "N", help_heading = CHUNKING, default_value_t = ChunkOptions::default().min_chars)]
    min_chars: usize,
    /// How many characters a passage repeats from the one before it, up to half of --max-chars
    #[arg(long, value_name = "N", help_heading = CHUNKING, default_value_t = ChunkOptions::default().overlap_chars)]
    overlap_chars: usize,
    /// Let a passage end within a paragraph
    #[arg(long, help_heading = CHUNKING)]
    no_prefer_paragraphs: bool,
    /// Let a passage end within a sentence
    #[arg(long, help_heading = CHUNKING)]
    no_prefer_sentences: bool,

    /// The base URL of an OpenAI-compatible /embeddings service, to use in place of a local model
    #[arg(long, value_name = "URL", help_heading = REMOTE, requires = "embeddings_model", conflicts_with = "model")]
    embeddings_endpoint: Option<String>,
    /// The model's name at that service
    #[arg(long, value_name = "NAME", help_heading = REMOTE, requires = "embeddings_endpoint")]
    embeddings_model: Option<String>,
    /// Shorten each vector to this many numbers; only for a model that is trained for that [default: the model's full
    /// width]
    #[arg(long, value_name = "N", help_heading = REMOTE, requires = "embeddings_endpoint")]
    embeddings_dimensions: Option<NonZeroUsize>,
    /// Text to put before each question [default: the usual prefix for Qwen3-Embedding, E5 and nomic-embed-text]
    #[arg(long, value_name = "TEXT", help_heading = REMOTE, requires = "embeddings_endpoint")]
    query_prefix: Option<String>,
    /// The base URL that readers' browsers call to embed their questions, such as your proxy [default: none, so they
    /// search by keywords]
    #[arg(long, value_name = "URL", help_heading = REMOTE, requires = "embeddings_endpoint")]
    public_endpoint: Option<String>,
}

/// "English" would otherwise pass for an unknown language, and quietly cost the book its stemmer and encoder.
fn language_tag(tag: &str) -> Result<String, &'static str> {
    let code = tag.split(['-', '_']).next().unwrap_or_default();
    let is_code = matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_code { Ok(tag.into()) } else { Err("give a language code such as en, de or pt-BR") }
}

impl From<Arguments> for IndexOptions {
    fn from(given: Arguments) -> Self {
        let encoder = match given.embeddings_endpoint.zip(given.embeddings_model) {
            Some((endpoint, model)) => Encoder::Remote(Remote {
                endpoint,
                model,
                dimensions: given.embeddings_dimensions.map(usize::from),
                query_prefix: given.query_prefix,
                public_endpoint: given.public_endpoint,
            }),
            None => Encoder::named(given.model),
        };
        let site = given.site.as_ref().map(|site| without_credentials(&as_folder(site)));
        let root = given.llms.map(|root| root.unwrap_or_else(|| paths::above(&given.out)));
        let base_url = given.base_url.unwrap_or_else(|| site.as_ref().map_or("/", Url::path).into());
        Self {
            input: Input::Tree(Tree { root: given.docs, base_url, links: given.links }),
            site: site.map(Into::into),
            llms: root.map(|root| Llms { root, title: given.title, ..Llms::default() }),
            out: given.out,
            include: given.include,
            exclude: given.exclude,
            metadata: given.metadata,
            language: given.language,
            chunking: ChunkOptions {
                max_chars: given.max_chars,
                min_chars: given.min_chars,
                overlap_chars: given.overlap_chars,
                prefer_paragraphs: !given.no_prefer_paragraphs,
                prefer_sentences: !given.no_prefer_sentences,
            },
            encoder,
            encoder_folder: given.encoder_dir,
            threads: given.threads.map(usize::from),
            strict: given.strict,
            ..Self::default()
        }
    }
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let (started_ms, is_quiet) = (host.now_ms(), arguments.quiet);
    let options = IndexOptions::from(arguments);
    let mut bar = (!is_quiet).then(|| ProgressBar::new(host));
    let report = index(host, &options, &mut |progress| bar.iter_mut().for_each(|bar| bar.update(progress))).await?;
    drop(bar);
    report.warnings.iter().for_each(|warning| show::log(host, "warning", warning));
    if is_quiet {
        return Ok(());
    }
    report.notes.iter().for_each(|note| show::log(host, "note", note));
    let vectors = report.model.map_or("keywords alone".into(), |model| {
        format!("{model}: {} embedded, {} from the cache", report.embedded, report.passages - report.embedded)
    });
    let summary = format!(
        "Indexed {} as {} into {} at {}, in {:.2} s.\nLanguage {}; {vectors}.\n",
        show::count(report.pages, "page"),
        show::count(report.passages, "passage"),
        options.out,
        utc::time(report.indexed_at),
        (host.now_ms() - started_ms) / 1000.0,
        report.language,
    );
    show::text(host, &summary);
    if let Some(Llms { root, .. }) = &options.llms {
        show::text(host, &format!("Wrote the pages as Markdown into {root}.\n"));
    }
    Ok(())
}

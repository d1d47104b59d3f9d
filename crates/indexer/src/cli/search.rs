//! `askbook search`, and the options that it shares with `ask` and `eval`.

use std::num::NonZeroUsize;

use askbook_engine::search;
use askbook_protocol::{
    Correction, Filter, Match, Problem, QdrantCollection, RankingOptions, SearchOptions, SearchResult,
};
use serde_json::Value;

use super::{questions, show};
use crate::host::Host;
use crate::open::open_index;
use crate::searcher::{HostIndex, SearchMethod};

/// An index, and how to search it.
#[derive(clap::Args)]
pub struct IndexArguments {
    #[arg(value_name = "INDEX", help = super::address::INDEX)]
    dir: String,
    /// The most hits from one page [default: 2 in a search, and any number in an answer]
    #[arg(long, value_name = "N")]
    max_per_page: Option<NonZeroUsize>,
    /// Search only this file or folder; may be repeated
    #[arg(long)]
    path: Vec<String>,
    /// Search only pages with this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
    /// Search only passages with this metadata; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    metadata: Vec<(String, String)>,
    /// Search by keywords alone, as a reader's browser does until it has downloaded the encoder
    #[arg(long)]
    keyword: bool,
    /// The base URL of the embedding service to call for questions [default: the one that the index records]
    #[arg(long, value_name = "URL")]
    embeddings_endpoint: Option<String>,
    /// Search the copy of the index that `askbook qdrant` loaded into this Qdrant; its key is read from
    /// ASKBOOK_QDRANT_KEY
    #[arg(long, value_name = "URL", requires = "collection")]
    qdrant: Option<String>,
    /// The name of the book's collection in that Qdrant
    #[arg(long, value_name = "NAME", requires = "qdrant")]
    collection: Option<String>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("write it as KEY=VALUE")
}

/// Opens an index, and says so if its embedding service is not given the user's key.
pub async fn open_searcher<'a, H: Host>(
    host: &'a H,
    dir: &'a str,
    method: SearchMethod<'_>,
) -> Result<HostIndex<'a, H>, Problem> {
    let searcher = HostIndex::of(host, open_index(host, dir).await?.into(), method).await;
    if searcher.withholds_key {
        let message = "ASKBOOK_EMBEDDINGS_KEY is not sent to the service that this index names, since no build on this \
                       machine named it. `askbook inspect` shows its address. If you trust it, give it as --embeddings-endpoint.";
        show::log(host, "warning", message);
    }
    Ok(searcher)
}

impl IndexArguments {
    pub async fn open<'a, H: Host>(&'a self, host: &'a H) -> Result<HostIndex<'a, H>, Problem> {
        let place = self.qdrant.clone().zip(self.collection.clone());
        let method = SearchMethod {
            keywords_only: self.keyword,
            embeddings_endpoint: self.embeddings_endpoint.as_deref(),
            qdrant: place.map(|(endpoint, collection)| QdrantCollection { endpoint, collection }),
        };
        open_searcher(host, &self.dir, method).await
    }

    pub fn ranking(&self, top_k: Option<usize>) -> RankingOptions {
        let metadata = self.metadata.iter().cloned().collect();
        RankingOptions {
            top_k,
            max_chunks_per_document: self.max_per_page.map(usize::from),
            filter: Some(Filter { paths: self.path.clone(), tags: self.tag.clone(), metadata }),
            ..RankingOptions::default()
        }
    }

    pub fn options(&self, top_k: usize, history: &[String]) -> SearchOptions {
        SearchOptions { ranking: self.ranking(Some(top_k)), history: history.to_vec(), queries: Vec::new() }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    index: IndexArguments,
    /// The question to search for; leave it out with --batch
    #[arg(required_unless_present = "batch", conflicts_with = "batch", allow_hyphen_values = true, value_parser = question)]
    question: Option<String>,
    /// Search for each line of this file, or of standard input for "-", and print a line of JSON for each; a line is
    /// {"question", "id"?, "history"?, "queries"?}
    #[arg(long, value_name = "QUESTIONS.jsonl")]
    batch: Option<String>,
    /// The most hits to list
    #[arg(long, value_name = "N", default_value = "5")]
    top_k: NonZeroUsize,
    /// An earlier question of the conversation; may be repeated, oldest first
    #[arg(long, value_name = "QUESTION")]
    history: Vec<String>,
    /// Print the result as JSON, with the fields that the library's `book.search` gives
    #[arg(long)]
    json: bool,
}

/// Refuses a blank question.
pub fn question(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("the question is empty") } else { Ok(text.into()) }
}

/// One line of a batch's output.
#[derive(serde::Serialize)]
struct BatchResult<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a Value>,
    #[serde(flatten)]
    result: SearchResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Problem>,
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let searcher = arguments.index.open(host).await?;
    let options = arguments.index.options(arguments.top_k.get(), &arguments.history);
    if let Some(path) = &arguments.batch {
        return batch(host, &searcher, path, &options).await;
    }
    let result = search(&searcher, &arguments.question.unwrap_or_default(), &options).await?;
    warn_of_fallback(host, result.notice.as_ref());
    if arguments.json {
        show::json(host, &result);
        return Ok(());
    }
    for Correction { typed, searched } in &result.corrections {
        show::text(host, &format!("The book has no \"{typed}\". Searched for \"{searched}\".\n\n"));
    }
    if result.hits.is_empty() {
        host.print("No passage matches.\n");
    } else if !result.covered {
        host.print("The book does not seem to answer this. These passages are the nearest.\n\n");
    } else if result.quality == Match::Weak {
        host.print("These passages are the nearest. They may not answer.\n\n");
    }
    for (hit, number) in result.hits.iter().zip(1..) {
        let (place, link) = (show::place(&hit.passage), show::link(&hit.passage, searcher.index.source().site()));
        let snippet = askbook_protocol::one_line(&hit.snippet);
        show::text(host, &format!("{number}. {place} ({:.2})\n   {link}\n   {snippet}\n\n", hit.score));
    }
    Ok(())
}

/// Says why a search fell back to keywords, if it did.
pub fn warn_of_fallback(host: &impl Host, notice: Option<&Problem>) {
    if let Some(notice) = notice {
        show::log(host, "warning", &format!("searched by keywords alone: {notice}"));
    }
}

/// A line that fails gets a line of output too, so that input and output stay in step.
async fn batch<H: Host>(
    host: &H,
    searcher: &HostIndex<'_, H>,
    path: &str,
    options: &SearchOptions,
) -> Result<(), Problem> {
    let (mut first_error, mut first_notice) = (None, None);
    for line in questions::read(host, path)? {
        let outcome = match line.query(options) {
            Ok((question, options)) => search(searcher, question, &options).await,
            Err(problem) => Err(problem),
        };
        let output = BatchResult {
            id: line.get("id"),
            error: outcome.as_ref().err().cloned(),
            result: outcome.unwrap_or_default(),
        };
        show::json(host, &output);
        first_error = first_error.or(output.error);
        first_notice = first_notice.or(output.result.notice);
    }
    warn_of_fallback(host, first_notice.as_ref());
    first_error.map_or(Ok(()), Err)
}

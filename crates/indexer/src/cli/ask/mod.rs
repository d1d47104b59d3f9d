//! `askbook ask`.

mod ports;
mod printer;

use std::cell::RefCell;
use std::num::{NonZeroU32, NonZeroUsize};

use askbook_chat::Endpoint;
use askbook_engine::question::QuestionLimits;
use askbook_engine::{Pipeline, RemoteModel, Settings};
use askbook_protocol::{AskOptions, Problem, PromptOptions, Provider, Sampling};

use super::search::{self, IndexArguments};
use crate::host::Host;
use crate::http::HostTransport;
use ports::{DiskRetriever, HostClock, passing_history};
use printer::Printer;

const LLM: &str = "LLM (its key is read from ASKBOOK_API_KEY)";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    index: IndexArguments,
    /// The question
    #[arg(allow_hyphen_values = true, value_parser = search::question)]
    question: String,
    /// How many passages to answer from
    #[arg(long, value_name = "N", default_value = "5")]
    top_k: NonZeroUsize,
    /// Answer even if the book does not seem to
    #[arg(long)]
    insist: bool,
    /// Print the finished answer as JSON
    #[arg(long)]
    json: bool,

    /// An OpenAI-style base URL; without one, the answer is quotations
    #[arg(long, value_name = "URL", help_heading = LLM)]
    endpoint: Option<String>,
    /// The model's name there
    #[arg(long, value_name = "NAME", help_heading = LLM, requires = "endpoint")]
    model: Option<String>,
    /// Whose API the endpoint has [default: guessed from the URL]
    #[arg(long, value_name = "NAME", help_heading = LLM, requires = "endpoint")]
    provider: Option<Provider>,
    /// The most tokens to write
    #[arg(long, value_name = "N", help_heading = LLM, requires = "endpoint")]
    max_tokens: Option<NonZeroU32>,
    /// The most characters of passages to send [default: 4000]
    #[arg(long, value_name = "N", help_heading = LLM, requires = "endpoint")]
    max_context_chars: Option<usize>,
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let retriever = DiskRetriever { searcher: arguments.index.open(host).await?, hits: RefCell::default() };
    let model = endpoint(host, &arguments).map(|endpoint| RemoteModel { endpoint, transport: HostTransport(host) });
    let (clock, printer) = (HostClock(host), Printer::new(host, arguments.json));
    let pipeline = Pipeline {
        retriever: &retriever,
        model: model.as_ref(),
        history: &passing_history(&clock),
        clock: &clock,
        settings: &Settings {
            prompt: PromptOptions {
                max_chunks: Some(arguments.top_k.get()),
                max_context_chars: arguments.max_context_chars,
                ..PromptOptions::default()
            },
            // The limits guard an author's budget from readers, and here the author is asking.
            limits: QuestionLimits::new(Some(1), Some(usize::MAX))?,
            saves_drafts: false,
        },
        on_progress: &|progress| printer.follow(progress),
    };
    let mut options = AskOptions::default();
    options.answer.turn.force = Some(arguments.insist);
    options.answer.turn.search = Some(arguments.index.ranking(arguments.top_k.get()));
    let turn = pipeline.ask(&arguments.question, &options).await?;
    printer.finish(turn, &retriever.hits.take())
}

fn endpoint(host: &impl Host, arguments: &Arguments) -> Option<Endpoint> {
    Some(Endpoint {
        endpoint: arguments.endpoint.clone()?,
        model: arguments.model.clone(),
        provider: arguments.provider,
        api_key: host.env("ASKBOOK_API_KEY"),
        sampling: Sampling { max_tokens: arguments.max_tokens.map(u32::from), ..Sampling::default() },
        ..Endpoint::default()
    })
}

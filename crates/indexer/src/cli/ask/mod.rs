//! `askbook ask`.

pub mod ports;
mod printer;

use std::num::{NonZeroU32, NonZeroUsize};

use askbook_engine::{Pipeline, Planning};
use askbook_protocol::{AskOptions, Problem, PromptOptions, RankingOptions, Sampling};

use super::llm::{self, LlmArguments};
use super::search::{self, IndexArguments};
use crate::host::Host;
use ports::{HostClock, HostRetriever, memory_history};
use printer::Printer;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    index: IndexArguments,
    /// The question to answer
    #[arg(allow_hyphen_values = true, value_parser = search::question)]
    question: String,
    /// The most passages to answer from [default: 5, and more with a larger --max-context-chars]
    #[arg(long, value_name = "N")]
    top_k: Option<NonZeroUsize>,
    /// The path or URL of the page that "this page" means in the question
    #[arg(long)]
    page: Option<String>,
    /// Answer even if the book does not seem to cover the question
    #[arg(long)]
    insist: bool,
    /// Print the finished answer as JSON: kind, match, covered, retrieval, text, citations, incomplete, error, plan and
    /// choices
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    llm: LlmArguments,
    /// Let the model search and read further before it answers, in up to three calls
    #[arg(long, help_heading = llm::HEADING, requires = "endpoint")]
    plan: bool,
    /// The most tokens that the model may write, reasoning included
    #[arg(long, value_name = "N", help_heading = llm::HEADING, requires = "endpoint")]
    max_tokens: Option<NonZeroU32>,
    /// The most characters of passages to send [default: 4000]
    #[arg(long, value_name = "N", help_heading = llm::HEADING, requires = "endpoint")]
    max_context_chars: Option<usize>,
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let retriever = HostRetriever::new(arguments.index.open(host).await?);
    let model =
        arguments.llm.model(host, Sampling { max_tokens: arguments.max_tokens.map(u32::from), ..Sampling::default() });
    let prompt = PromptOptions { max_context_chars: arguments.max_context_chars, ..PromptOptions::default() };
    let (clock, printer) =
        (HostClock(host), Printer::new(host, arguments.json, retriever.searcher.index.source().site()));
    let pipeline = Pipeline {
        retriever: &retriever,
        model: model.as_ref(),
        planning: if arguments.plan { Planning::Model } else { Planning::Off },
        history: &memory_history(&clock),
        clock: &clock,
        settings: &arguments.llm.settings(prompt)?,
        on_progress: &|progress| printer.follow(progress),
    };
    let ranking = arguments.index.ranking(arguments.top_k.map(usize::from));
    let mut options = AskOptions::default();
    options.answer.turn.force = Some(arguments.insist);
    options.answer.turn.search = Some(RankingOptions { current_page: arguments.page.clone(), ..ranking });
    let turn = pipeline.ask(&arguments.question, &options).await?;
    printer.finish(turn, &retriever.given.take())
}

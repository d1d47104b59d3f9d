//! `askbook ask`.

use std::num::{NonZeroU32, NonZeroUsize};

use askbook_chat::{
    Answer, Ask, Endpoint, Event, Incomplete, NOT_COVERED, PromptOptions, Provider, Sampling, Source, build_prompt,
    generate, quote,
};
use askbook_core::{Hit, Problem};
use serde_json::json;

use super::search::{self, IndexArguments};
use super::show;
use crate::host::Host;
use crate::http::HostTransport;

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
    let searcher = arguments.index.open(host).await?;
    let found = searcher.search(&arguments.question, &arguments.index.options(arguments.top_k.get(), &[])).await?;
    search::warn_of_fallback(host, found.notice.as_ref());
    let language = &searcher.index.manifest().language;
    let ask = Ask { question: &arguments.question, hits: &found.hits, language, ..Ask::default() };
    let hits_of = |sources: Vec<Source>| {
        sources.iter().filter_map(|source| Some((source.number, found.hits.get(source.hit?)?))).collect()
    };

    let mut printed = String::new();
    let (kind, answer, mut sources): (_, _, Vec<(usize, &Hit)>) = if found.hits.is_empty()
        || !(found.covered || arguments.insist)
    {
        let text = if found.hits.is_empty() { "No passage of the book matches this question." } else { NOT_COVERED };
        ("not_covered", Answer { text: text.into(), ..Answer::default() }, (1..).zip(&found.hits).collect())
    } else if let Some(endpoint) = endpoint(host, &arguments) {
        let options = PromptOptions {
            max_chunks: Some(arguments.top_k.get()),
            max_context_chars: arguments.max_context_chars,
            ..PromptOptions::default()
        };
        let prompt = build_prompt(&ask, &options)?;
        let mut on_event = |event: Event| match event {
            Event::Text { text, .. } if !arguments.json => print_rest(host, &mut printed, text),
            _ => {}
        };
        let answer = generate(&HostTransport(host), &endpoint, &prompt, &Sampling::default(), &mut on_event).await;
        ("generated", answer, hits_of(prompt.sources))
    } else {
        let (sources, answer) = quote(&ask);
        ("quotations", answer, hits_of(sources))
    };
    // An answer without citations lists all that it was made from.
    if !answer.claims.is_empty() || answer.text.is_empty() {
        sources.retain(|&(number, _)| answer.cites(number));
    }

    if arguments.json {
        let citation = |&(number, hit): &(usize, &Hit)| {
            let passage = &hit.passage;
            json!({
                "number": number, "chunkId": passage.id, "path": passage.path, "title": passage.title, "section": passage.section,
                "pages": passage.pages, "url": passage.url, "fullText": passage.text, "score": hit.score, "cited": answer.cites(number),
            })
        };
        let turn = json!({
            "kind": kind, "covered": found.covered, "retrieval": found.retrieval, "text": answer.text,
            "citations": sources.iter().map(citation).collect::<Vec<_>>(), "incomplete": answer.incomplete, "error": answer.error,
        });
        show::json(host, &turn);
    } else if !answer.text.is_empty() {
        if kind == "quotations" {
            host.print("Quotations from the book:\n\n");
        }
        print_rest(host, &mut printed, &answer.text);
        host.print(if sources.is_empty() { "\n" } else { "\n\nSources:\n" });
        for (number, Hit { passage, .. }) in sources {
            show::text(host, &format!("[{number}] {}\n    {}\n", show::place(passage), show::link(passage)));
        }
    }
    if answer.incomplete == Some(Incomplete::Length) {
        show::log(host, "warning", "the answer was cut at the output limit; raise --max-tokens");
    }
    answer.error.map_or(Ok(()), Err)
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

/// Prints what `text` adds to what is `printed`. If the answer started over, it goes on in a new paragraph.
fn print_rest(host: &impl Host, printed: &mut String, text: &str) {
    match text.strip_prefix(printed.as_str()) {
        Some(rest) => show::text(host, rest),
        None if text == printed.trim_end() => {}
        None => show::text(host, &format!("\n\n{text}")),
    }
    text.clone_into(printed);
}

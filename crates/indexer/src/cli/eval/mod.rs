//! `askbook eval`.

mod answers;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use askbook_engine::search;
use askbook_protocol::{Problem, PromptOptions, Sampling};
use serde::Serialize;
use serde_json::{Value, json};

use super::ask::ports::HostRetriever;
use super::llm::{self, LlmArguments};
use super::questions::{self, Line};
use super::search::IndexArguments;
use super::show;
use crate::host::Host;
use crate::score::{Gold, Metrics, QuestionScore, SCORED_HITS, SEEN_HITS};
use answers::Evaluator;

const THRESHOLDS: &str = "Thresholds, from 0 to 1; the command fails if one is missed";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    index: IndexArguments,
    /// A file with a question on each line, and in "gold" the places that answer it: {"question", "gold": [{"path",
    /// "text"?}], "id"?, "kind"?, "history"?, "queries"?, "searches"?}
    #[arg(value_name = "QUESTIONS.jsonl")]
    questions: String,
    /// Print the figures and the missed questions as JSON: all, kinds and misses
    #[arg(long)]
    json: bool,
    /// The most characters of passages in the prompts that are scored; the default is what the widget sends to a hosted
    /// model
    #[arg(long, value_name = "N", default_value_t = 12_000)]
    max_context_chars: usize,

    #[command(flatten)]
    llm: LlmArguments,
    /// Have the model answer from the first passages, in one call with no further search
    #[arg(long, help_heading = llm::HEADING, requires = "endpoint")]
    no_plan: bool,
    /// The most tokens that the model may write in one call
    #[arg(long, value_name = "N", help_heading = llm::HEADING, requires = "endpoint")]
    max_tokens: Option<NonZeroU32>,

    /// The lowest hit@5, the share of answerable questions with a right passage among the first five hits
    #[arg(long, value_name = "SHARE", help_heading = THRESHOLDS, value_parser = share)]
    min_hit: Option<f64>,
    /// The lowest MRR@10, the mean of 1 / the rank of the first right hit, which counts as 0 past the tenth
    #[arg(long, value_name = "SHARE", help_heading = THRESHOLDS, value_parser = share)]
    min_mrr: Option<f64>,
    /// The lowest share of unanswerable questions that search reports as not covered
    #[arg(long, value_name = "SHARE", help_heading = THRESHOLDS, value_parser = share)]
    min_rightly_refused: Option<f64>,
    /// The highest share of answerable questions that search reports as not covered
    #[arg(long, value_name = "SHARE", help_heading = THRESHOLDS, value_parser = share)]
    max_wrongly_refused: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

/// A question that did not fare as its labels say it should.
#[derive(Serialize)]
struct Miss<'a> {
    id: Value,
    question: &'a str,
    /// `not_found`, `wrongly_refused` or `not_refused`.
    reason: &'static str,
    rank: Option<usize>,
    expected: BTreeSet<&'a str>,
    found: Vec<String>,
}

fn gold(line: &Line) -> Result<Vec<Gold>, Problem> {
    let gold = line.get("gold").and_then(|gold| serde_json::from_value(gold.clone()).ok());
    gold.ok_or_else(|| {
        line.invalid("\"gold\" must be a list of {\"path\", \"text\"?}, or [] if the book does not answer")
    })
}

fn searches(line: &Line) -> Result<Option<Vec<Vec<String>>>, Problem> {
    let searches = line.get("searches").map(|searches| serde_json::from_value(searches.clone())).transpose();
    searches.map_err(|_| line.invalid("\"searches\" must be a list of steps, each a list of searches"))
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let prompt = PromptOptions { max_context_chars: Some(arguments.max_context_chars), ..PromptOptions::default() };
    let evaluator = Evaluator {
        host,
        retriever: HostRetriever::new(arguments.index.open(host).await?),
        model: arguments
            .llm
            .model(host, Sampling { max_tokens: arguments.max_tokens.map(u32::from), ..Sampling::default() }),
        may_look: !arguments.no_plan,
        settings: arguments.llm.settings(prompt)?,
        ranking: arguments.index.ranking(None),
    };
    let searcher = &evaluator.retriever.searcher;
    let options = arguments.index.options(SCORED_HITS, &[]);
    let lines = questions::read(host, &arguments.questions)?;
    let labelled = lines
        .iter()
        .map(|line| Ok((line, line.query(&options)?, gold(line)?, searches(line)?)))
        .collect::<Result<Vec<_>, Problem>>()?;
    let pages: BTreeSet<String> =
        searcher.index.all_passages().await?.into_iter().map(|passage| passage.path).collect();

    let (mut outcomes, mut misses) = (Vec::new(), Vec::new());
    for (line, (question, options), gold, searches) in &labelled {
        for unknown in gold.iter().filter(|gold| !pages.contains(&gold.path)) {
            show::log(host, "warning", &format!("{}: the index has no page {}", line.place, unknown.path));
        }
        let result = search(searcher, question, options).await?;
        if let Some(notice) = &result.notice {
            // Figures for keywords alone must not pass for the index's own.
            return Err(Problem::new(&notice.code, format!("{notice} Use --keyword to score keywords alone.")));
        }
        let answers = evaluator.evaluate(question, options, searches.as_deref(), gold).await?;
        let outcome = QuestionScore::new(gold, &result, answers);
        let reason = match (outcome.is_answerable, outcome.was_refused) {
            (true, _) if !outcome.is_hit() => Some("not_found"),
            (true, true) => Some("wrongly_refused"),
            (false, false) => Some("not_refused"),
            _ => None,
        };
        misses.extend(reason.map(|reason| Miss {
            id: line.get("id").cloned().unwrap_or_else(|| line.place.clone().into()),
            question,
            reason,
            rank: outcome.rank,
            expected: gold.iter().map(|gold| gold.path.as_str()).collect(),
            found: result.hits.into_iter().take(SEEN_HITS).map(|hit| hit.passage.path).collect(),
        }));
        outcomes.push((line.get("kind").and_then(Value::as_str), outcome));
    }

    let of_kind = |kind| Metrics::of(outcomes.iter().filter(|(own, _)| *own == Some(kind)).map(|(_, outcome)| outcome));
    let names: BTreeSet<&str> = outcomes.iter().filter_map(|(kind, _)| *kind).collect();
    let kinds: BTreeMap<&str, Metrics> = names.into_iter().map(|kind| (kind, of_kind(kind))).collect();
    let all = Metrics::of(outcomes.iter().map(|(_, outcome)| outcome));
    if arguments.json {
        show::json(host, &json!({ "all": all, "kinds": kinds, "misses": misses }));
    } else {
        show::text(host, &(misses.iter().map(describe).collect::<String>() + &table(&kinds, &all)));
    }
    check_thresholds(&arguments, &all)
}

fn describe(miss: &Miss) -> String {
    let reason = match (miss.reason, miss.rank) {
        ("not_found", Some(rank)) => format!("found only at rank {rank}"),
        (reason, _) => reason.replace('_', " "),
    };
    let id = miss.id.as_str().map_or_else(|| miss.id.to_string(), Into::into);
    let question = askbook_protocol::one_line(miss.question);
    let expected =
        if miss.expected.is_empty() { "a refusal".into() } else { Vec::from_iter(miss.expected.clone()).join(", ") };
    format!("{id}: {reason}\n  question: {question}\n  expected: {expected}\n  found:    {}\n\n", miss.found.join(", "))
}

fn table(kinds: &BTreeMap<&str, Metrics>, all: &Metrics) -> String {
    let columns = |it: &Metrics| {
        [
            ("questions", Some(it.questions as f64), 0),
            ("hit@5", it.hit_at_5, 3),
            ("MRR@10", it.mrr_at_10, 3),
            ("wrongly refused", it.wrongly_refused, 3),
            ("rightly refused", it.rightly_refused, 3),
            ("wrongly doubted", it.wrongly_doubted, 3),
            ("rightly doubted", it.rightly_doubted, 3),
            ("passage chars", it.passage_chars, 0),
            ("in prompt", it.in_prompt, 3),
            ("with plan", it.in_planned_prompt, 3),
            ("quoted", it.in_quotations, 3),
            ("quoted chars", it.quotation_chars, 0),
            ("calls", it.calls, 2),
            ("answered", it.answered, 3),
            ("declined", it.declined, 3),
        ]
    };
    let groups: Vec<_> = kinds.iter().chain([(&"all", all)]).map(|(kind, metrics)| (*kind, columns(metrics))).collect();
    // A column that applies to no question is left out.
    let shown: Vec<_> = columns(all).into_iter().enumerate().filter(|(_, (_, metric, _))| metric.is_some()).collect();
    let width = kinds.keys().map(|kind| kind.chars().count()).fold(4, usize::max);
    let mut table = format!("{:width$}  {}\n", "kind", Vec::from_iter(shown.iter().map(|(_, it)| it.0)).join("  "));
    for (kind, columns) in groups {
        let cells = shown.iter().map(|&(at, (name, _, digits))| {
            format!("{:>1$}", columns[at].1.map_or("-".into(), |metric| format!("{metric:.digits$}")), name.len())
        });
        table += &format!("{kind:width$}  {}\n", Vec::from_iter(cells).join("  "));
    }
    table
}

fn check_thresholds(arguments: &Arguments, all: &Metrics) -> Result<(), Problem> {
    let thresholds = [
        ("hit@5", all.hit_at_5, "under", arguments.min_hit),
        ("MRR@10", all.mrr_at_10, "under", arguments.min_mrr),
        ("rightly refused", all.rightly_refused, "under", arguments.min_rightly_refused),
        ("wrongly refused", all.wrongly_refused, "over", arguments.max_wrongly_refused),
    ];
    let missed = thresholds.into_iter().filter_map(|(name, metric, side, limit)| match (metric, limit?) {
        (None, _) => Some(format!("{name} has a threshold, but no question that it applies to.")),
        (Some(metric), limit) => {
            let is_missed = if side == "under" { metric < limit } else { metric > limit };
            is_missed.then(|| format!("{name} is {metric:.4}, {side} {limit}."))
        }
    });
    let message = missed.collect::<Vec<_>>().join(" ");
    if message.is_empty() { Ok(()) } else { Err(Problem::new("threshold_missed", message)) }
}

//! `askbook insights`.

use askbook_protocol::Problem;
use url::Url;

use super::address::web_address;
use super::search::open_searcher;
use super::show;
use crate::host::{Host, write_whole};
use crate::insights::{Book, Collected, Insights, eval_questions, page};
use crate::paths;
use crate::read::read_text;
use crate::searcher::SearchMethod;

/// The page counts the rest.
const MAX_WARNINGS: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of reports, one on each line, or readers' exported chats; "-" is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// The book's index, to group questions by meaning and to list the pages that are never cited
    #[arg(long, value_name = "DIR")]
    index: Option<String>,
    /// The book's address, to link to its pages
    #[arg(long, value_name = "URL", requires = "index", value_parser = web_address)]
    site: Option<Url>,
    /// Embed questions here, and not at the service that the index records
    #[arg(long, value_name = "URL", requires = "index")]
    embeddings_endpoint: Option<String>,
    /// The page to write; the same figures go into a .json file beside it
    #[arg(long, value_name = "PAGE.html", default_value = "insights.html", value_parser = page_name)]
    out: String,
    /// Also write the rated and the unanswered questions as a file for `askbook eval`
    #[arg(long, value_name = "QUESTIONS.jsonl")]
    questions: Option<String>,
    /// Also print the figures as JSON
    #[arg(long)]
    json: bool,
}

fn page_name(path: &str) -> Result<String, &'static str> {
    if paths::extension(path) == "html" { Ok(path.into()) } else { Err("give a name that ends in .html") }
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let figures_path = format!("{}json", &arguments.out[..arguments.out.len() - "html".len()]);
    refuse_to_overwrite(
        host,
        &arguments.files,
        [&arguments.out, &figures_path].into_iter().chain(&arguments.questions),
    )?;
    let mut collected = Collected::default();
    for path in &arguments.files {
        collected.add(path, &read_text(host, path)?);
    }
    collected
        .skipped
        .iter()
        .take(MAX_WARNINGS)
        .for_each(|cause| show::log(host, "warning", &format!("skipped {cause}")));
    let skipped = collected.skipped.len();
    let questions = collected.into_questions();
    if questions.is_empty() {
        let message =
            "There is no question in the input. Give the proxy's reports, or a chat history exported as JSON.";
        return Err(Problem::new("no_reports", message));
    }

    let method =
        SearchMethod { embeddings_endpoint: arguments.embeddings_endpoint.as_deref(), ..SearchMethod::default() };
    let book = match &arguments.index {
        Some(dir) => Some(Book::new(open_searcher(host, dir, method).await?, arguments.site.as_ref()).await?),
        None => None,
    };
    let insights = Insights::of(&questions, skipped, book.as_ref()).await?;
    save(host, &arguments.out, &page(&insights))?;
    save(host, &figures_path, &(serde_json::to_string_pretty(&insights).unwrap_or_default() + "\n"))?;
    if let Some(path) = &arguments.questions {
        let lines = eval_questions(&questions, book.as_ref());
        save(host, path, &lines.iter().map(|line| format!("{line}\n")).collect::<String>())?;
        let written = show::count(lines.len(), "question");
        show::log(host, "note", &format!("{path} has {written}. Their \"gold\" is a guess from ratings, so check it."));
    }
    if arguments.json {
        show::json(host, &insights);
        return Ok(());
    }
    let (read, skipped) = (show::count(questions.len(), "question"), show::count(skipped, "bad line"));
    show::text(host, &format!("Read {read} and skipped {skipped}. Wrote {} and {figures_path}.\n", arguments.out));
    Ok(())
}

fn refuse_to_overwrite<'a>(
    host: &impl Host,
    inputs: &[String],
    outputs: impl Iterator<Item = &'a String>,
) -> Result<(), Problem> {
    let inputs: Vec<_> = inputs.iter().filter_map(|path| host.real_path(path).ok()).collect();
    for output in outputs {
        if host.real_path(output).is_ok_and(|path| inputs.contains(&path)) {
            let message =
                format!("{output} is an input, and would be written over. Choose another --out or --questions.");
            return Err(Problem::new("invalid_option", message));
        }
    }
    Ok(())
}

fn save(host: &impl Host, path: &str, text: &str) -> Result<(), Problem> {
    write_whole(host, path, text.as_bytes())
        .map_err(|error| Problem::new("output_unwritable", format!("cannot write {path}: {error}.")))
}

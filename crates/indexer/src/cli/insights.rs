//! `askbook insights`.

use askbook_protocol::Problem;
use url::Url;

use super::address::web_address;
use super::search::open_searcher;
use super::show;
use crate::host::{Host, write_whole};
use crate::insights::{Book, Collected, EvalFile, Insights, page, read_log};
use crate::paths;
use crate::searcher::SearchMethod;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of reports, one on each line, or readers' exported chats; "-" is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// The book's index, to group questions by meaning and to list the pages that are never cited
    #[arg(long, value_name = "DIR")]
    index: Option<String>,
    /// The address of the published book, so that the page can link to it
    #[arg(long, value_name = "URL", requires = "index", value_parser = web_address)]
    site: Option<Url>,
    /// The base URL of the embedding service to call for questions [default: the one that the index records]
    #[arg(long, value_name = "URL", requires = "index")]
    embeddings_endpoint: Option<String>,
    /// The HTML page to write; the same figures go into a .json file beside it
    #[arg(long, value_name = "PAGE.html", default_value = "insights.html", value_parser = page_name)]
    out: String,
    /// Also add the rated and the unanswered questions to this file, for `askbook eval`; lines already in it are kept
    #[arg(long, value_name = "QUESTIONS.jsonl", value_parser = file_name)]
    questions: Option<String>,
    /// Also print the figures as JSON
    #[arg(long)]
    json: bool,
}

fn page_name(path: &str) -> Result<String, &'static str> {
    if paths::extension(path) == "html" { Ok(path.into()) } else { Err("give a name that ends in .html") }
}

fn file_name(path: &str) -> Result<String, &'static str> {
    if path == "-" { Err("give the name of a file") } else { Ok(path.into()) }
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let figures_path = format!("{}json", &arguments.out[..arguments.out.len() - "html".len()]);
    refuse_to_overwrite(
        host,
        &arguments.files,
        [&arguments.out, &figures_path].into_iter().chain(&arguments.questions),
    )?;
    refuse_to_overwrite(host, arguments.questions.as_slice(), [&arguments.out, &figures_path].into_iter())?;
    if let Some(path) = &arguments.questions {
        EvalFile::open(host, path)?;
    }
    let mut collected = Collected::default();
    for path in &arguments.files {
        collected.add(path, &read_log(host, path)?);
    }
    collected.warnings.iter().for_each(|warning| show::log(host, "warning", warning));
    let skipped = collected.skipped;
    let questions = collected.into_questions(host.now_ms() as u64);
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
        // It is read again, since the author may have saved it meanwhile.
        let mut file = EvalFile::open(host, path)?;
        let added = file.add(&questions, book.as_ref());
        let mut note = format!("Added {} to {path}.", show::count(added, "question"));
        if added > 0 {
            // A link to the file must stay one.
            save(host, &host.real_path(path).unwrap_or_else(|_| path.clone()), &file.text)?;
            note += " Their \"gold\" is a guess from ratings, so check it.";
        }
        show::log(host, "note", &note);
    }
    if arguments.json {
        show::json(host, &insights);
        return Ok(());
    }
    let (read, skipped) = (show::count(insights.questions, "question"), show::count(skipped, "bad line"));
    let rest = match questions.len() - insights.questions {
        0 => String::new(),
        count => format!(" Searches, small talk and stopped answers are {count} more."),
    };
    show::text(
        host,
        &format!("Read {read} and skipped {skipped}.{rest} Wrote {} and {figures_path}.\n", arguments.out),
    );
    Ok(())
}

fn refuse_to_overwrite<'a>(
    host: &impl Host,
    inputs: &[String],
    outputs: impl Iterator<Item = &'a String>,
) -> Result<(), Problem> {
    let real = |path: &String| host.real_path(path).unwrap_or_else(|_| path.clone());
    let inputs: Vec<_> = inputs.iter().map(real).collect();
    for output in outputs {
        if inputs.contains(&real(output)) {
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

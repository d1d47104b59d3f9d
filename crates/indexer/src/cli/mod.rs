//! The `askbook` command. Results go to standard output; progress, notes and errors go to standard error.

mod address;
mod ask;
mod eval;
mod index;
mod init;
mod insights;
mod inspect;
mod llm;
mod mcp;
mod progress;
mod qdrant;
mod questions;
mod search;
pub mod show;

use clap::{Parser, Subcommand};

use crate::host::{Host, npm_only};

/// npx keeps a `--help` for itself unless a command's name comes before it.
const AFTER_HELP: &str = "\
Environment:
  ASKBOOK_API_KEY         The key of the model that writes answers
  ASKBOOK_EMBEDDINGS_KEY  The key of the embedding service
  ASKBOOK_QDRANT_KEY      The key of Qdrant
  ASKBOOK_CACHE_DIR       The folder for downloaded models, vectors and sites' indexes
                          [default: askbook in XDG_CACHE_HOME, or else in the system's cache folder]
  HF_ENDPOINT             A mirror to download models from [default: https://huggingface.co]
  HF_TOKEN                A Hugging Face token, for private models and a higher rate limit;
                          it is not passed on when a download redirects to another host
  HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, NO_PROXY
                          An HTTP proxy that allows CONNECT, and the hosts that bypass it;
                          lower-case names win, and localhost, 127.0.0.1 and [::1] are never proxied
  SSL_CERT_FILE           Certificates to trust in place of the system's; the npm command also trusts Node's own
                          and NODE_EXTRA_CA_CERTS, and needs Node 22.15 to read those of Windows and macOS
  SOURCE_DATE_EPOCH       The time to record in the index, and to compare with the dates of pages,
                          in seconds since 1970 [default: the clock's time, which is not recorded]

Run `npx --no askbook help COMMAND` for a command's options.";

/// Index a book, and ask it questions.
#[derive(Parser)]
#[command(name = "askbook", version, arg_required_else_help = true, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Add Askbook to a Docusaurus, mdBook, MkDocs or VitePress site
    Init(init::Arguments),
    /// Turn Markdown, MDX, HTML, PDF, notebooks, JSONL or text files into an index
    Index(index::Arguments),
    /// Find the passages that answer a question, as the browser does
    Search(search::Arguments),
    /// Answer a question with quotations, or through an LLM
    Ask(ask::Arguments),
    /// Score an index on labelled questions
    Eval(eval::Arguments),
    /// Show what an index holds and what readers download
    Inspect(inspect::Arguments),
    /// Serve a book to an assistant or a coding agent, over MCP (npm package only)
    Mcp(mcp::Arguments),
    /// Make a page of what readers ask, from reports or exported chats
    Insights(insights::Arguments),
    /// Load an index into Qdrant, for a book too large to search in the browser
    Qdrant(qdrant::Arguments),
    /// Serve an LLM to readers without revealing its key, and take their reports (npm package only)
    #[command(disable_help_flag = true)]
    Proxy {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true, hide = true)]
        arguments: Vec<String>,
    },
}

/// Runs the command with `arguments`, which do not include its name. Gives 0, 1 for a failure or 2 for wrong usage.
pub async fn run(host: &impl Host, arguments: Vec<String>) -> u8 {
    let command = match Arguments::try_parse_from(std::iter::once("askbook".into()).chain(arguments)) {
        Ok(parsed) => parsed.command,
        Err(error) if error.use_stderr() => {
            host.log(&error.to_string());
            return 2;
        }
        Err(help) => {
            host.print(&help.to_string());
            return 0;
        }
    };
    let result = match command {
        Command::Init(arguments) => init::run(host, arguments),
        Command::Index(arguments) => index::run(host, arguments).await,
        Command::Search(arguments) => search::run(host, arguments).await,
        Command::Ask(arguments) => ask::run(host, arguments).await,
        Command::Eval(arguments) => eval::run(host, arguments).await,
        Command::Inspect(arguments) => inspect::run(host, arguments).await,
        Command::Mcp(arguments) => mcp::run(host, arguments).await,
        Command::Insights(arguments) => insights::run(host, arguments).await,
        Command::Qdrant(arguments) => qdrant::run(host, arguments).await,
        Command::Proxy { .. } => Err(npm_only("The proxy", "proxy")),
    };
    let Err(problem) = result else { return 0 };
    show::log(host, &format!("error[{}]", problem.code), &problem.message);
    1
}

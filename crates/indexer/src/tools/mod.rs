//! The tools that a reader's own assistant gets: `search`, `read` and `outline`. `www/src/mcp/` serves them over MCP.

#[cfg(target_arch = "wasm32")]
mod bindings;
mod definitions;
mod outline;
mod pieces;
mod read;
mod scopes;
mod search;
mod shelf;

use askbook_protocol::{Problem, code};
use serde::de::DeserializeOwned;
use serde_json::Value;
use shelf::Shelf;

use crate::host::Host;
use crate::site_url::{as_folder, web_url, without_credentials};

/// The tools of one book.
pub struct Tools<'a, H> {
    shelf: Shelf<'a, H>,
    /// The web address that the user gave, if any.
    name: Option<String>,
}

impl<'a, H: Host> Tools<'a, H> {
    /// Reads nothing yet. `address` is a folder or a web address. Links start from `site`, if that is an address.
    pub fn new(host: &'a H, address: String, site: Option<&str>) -> Self {
        let site = site.and_then(web_url);
        let name = site.clone().or_else(|| web_url(&address)).map(|url| without_credentials(&as_folder(&url)).into());
        Self { shelf: Shelf::new(host, address, site), name }
    }

    /// What a model is told of the tools together.
    pub fn instructions(&self) -> String {
        definitions::instructions(self.name.as_deref())
    }

    /// The tools, as MCP lists them.
    pub fn definitions(&self) -> Value {
        definitions::definitions(self.name.as_deref())
    }

    /// Opens the index.
    pub async fn open(&self) -> Result<(), Problem> {
        self.shelf.home().await.map(drop)
    }

    /// Loads what the first search will need, if the index is open.
    pub async fn prepare(&self) {
        if let Some(edition) = self.shelf.last_used() {
            edition.searcher().await;
        }
    }

    /// Runs a tool, and gives the text for the model.
    pub async fn call(&self, name: &str, arguments: &Value) -> Result<String, Problem> {
        let run = async || match name {
            "search" => search::search(&self.shelf, parse(arguments)?).await,
            "read" => read::read(&self.shelf, parse(arguments)?).await,
            "outline" => outline::outline(&self.shelf, parse(arguments)?).await,
            _ => Err(Problem::new(code::INVALID_OPTION, "There is no such tool. Call search, read or outline.")),
        };
        match run().await {
            // A deploy may have taken a file away, or the whole index elsewhere, after the manifest was read.
            Err(problem) if problem.code.starts_with("index_") && problem.code != "index_unreachable" => {
                self.shelf.forget().await;
                run().await
            }
            outcome => outcome,
        }
    }
}

fn parse<T: DeserializeOwned>(arguments: &Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(arguments)
        .map_err(|error| Problem::new(code::INVALID_OPTION, format!("The arguments are wrong: {error}.")))
}

/// Models often send an empty string for what they mean to leave out.
fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

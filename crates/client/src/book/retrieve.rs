//! Finds passages, in the book's index or through the application's retriever.

use askbook_core::{Hit, Passage, Problem, Retrieval, SearchOptions, SearchResult};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::Book;
use crate::host::Caller;
use crate::sources::tidy;
use crate::{js, to_json};
use askbook_protocol::preview;

const RETRIEVER_TIMEOUT_MS: u32 = 60_000;

impl Book {
    /// What was found, and the version of the index that had it.
    pub async fn search(
        &self,
        question: &str,
        options: &SearchOptions,
        caller: &Caller,
    ) -> Result<(SearchResult, String), Problem> {
        let search = async {
            match self.loader.as_ref().filter(|_| !self.has_retriever) {
                Some(loader) => loader.search(question, options).await,
                None => Ok((ask_retriever(question, options, caller).await?, String::new())),
            }
        };
        let (mut result, version) = caller.unless_cancelled(search).await?;
        result.hits.iter_mut().for_each(tidy);
        Ok((result, version))
    }
}

async fn ask_retriever(question: &str, options: &SearchOptions, caller: &Caller) -> Result<SearchResult, Problem> {
    let failed =
        |reason: &str| Problem::new("retriever_failed", format!("The site's search failed ({reason}). Try again."));
    let request = format!(r#"{{"question":{},"history":{}}}"#, to_json(question), to_json(&options.history));
    let reply = js::timeout(RETRIEVER_TIMEOUT_MS, JsFuture::from(caller.request("retrieve", &request))).await;
    let reply = reply.ok_or_else(|| failed("it did not answer"))?.map_err(|error| failed(&js::describe(&error)))?;
    let mut hits = read_hits(&js::get(&reply, "hits"), options.snippet_chars)?;
    hits.truncate(options.top_k);
    let covered = js::get(&reply, "covered").is_truthy() && !hits.is_empty();
    Ok(SearchResult { covered, retrieval: Retrieval::External, hits, notice: None })
}

/// Reads an application's hits, which need only an id and a text, and fills in the rest.
pub fn read_hits(hits: &JsValue, snippet_chars: usize) -> Result<Vec<Hit>, Problem> {
    let read = |hit: JsValue| {
        let mut passage: Passage = js::from_js(&hit)?;
        let or = |field: &mut String, default: &str| {
            if field.is_empty() {
                *field = default.into();
            }
        };
        or(&mut passage.document_id, if passage.path.is_empty() { &passage.id } else { &passage.path });
        or(&mut passage.path, &passage.document_id);
        or(&mut passage.title, &passage.document_id);
        or(&mut passage.chapter, &passage.title);
        or(&mut passage.section, &passage.title);
        if passage.end <= passage.start {
            passage.end = passage.start + passage.text.chars().count() as u32;
        }
        let snippet = js::get(&hit, "snippet").as_string().unwrap_or_else(|| preview(&passage.text, snippet_chars));
        Ok(Hit { passage, score: js::get(&hit, "score").as_f64().unwrap_or(0.0), snippet })
    };
    hits.unchecked_ref::<Array>().iter().map(read).collect()
}

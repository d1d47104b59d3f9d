//! The search box's lookups, without the chat. `www/src/search/worker.ts` is the other half.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

use askbook_core::needs_stemmer;
use askbook_fetch::js::{from_js, to_js};
use askbook_fetch::{Folder, SEARCH_MAX_AGE_MS, ServedIndex};
use askbook_protocol::{Correction, LookupResult, Problem, RankingOptions, ResultGroup};
use askbook_text::results::groups;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The fields of a [`LookupResult`] that the box shows.
#[derive(Serialize)]
struct Listing {
    groups: Vec<ResultGroup>,
    marks: Vec<String>,
    corrections: Vec<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completed: Option<String>,
    ignored: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<bool>,
}

/// One book's index.
#[wasm_bindgen]
pub struct Finder(ServedIndex);

#[wasm_bindgen]
impl Finder {
    /// Opens the index in the folder `url`, or rejects with a `Problem`.
    pub async fn open(url: String) -> Result<Self, JsValue> {
        ServedIndex::open(Folder::new(&url, None).await, None).await.map(Self).map_err(|problem| to_js(&problem))
    }

    /// Resolves to the `Listing` of what `book.lookup` would give, or rejects with a `Problem`.
    pub async fn lookup(&self, text: String, options: JsValue) -> Result<JsValue, JsValue> {
        self.find(&text, options).await.map(|listing| to_js(&listing)).map_err(|problem| to_js(&problem))
    }

    async fn find(&self, text: &str, options: JsValue) -> Result<Listing, Problem> {
        let options: RankingOptions = from_js(options)?;
        self.0.revalidate(SEARCH_MAX_AGE_MS).await;
        if needs_stemmer(&self.0.current().manifest().language) {
            return Err(Problem::new("stemmer_missing", "This module stems only English."));
        }
        let result = self.0.read(async |index| Ok(index.lookup(text, &options).await?)).await?;
        let groups = groups(&result);
        let LookupResult { found, marks, completed, ignored, more, .. } = result;
        Ok(Listing { groups, marks, corrections: found.corrections, completed, ignored, more })
    }
}

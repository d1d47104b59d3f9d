//! `book.sessions` of the JavaScript API.

use askbook_protocol::{
    ExportFormat, ExportOptions, GetSessionOptions, ImportOptions, Imported, ListOptions, NewSession, RateOptions,
    Rating, Session, Turn,
};
use js_sys::{Array, Promise, Reflect};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::values::{JsResult, detach, done, from_js, resolved, to_js};

#[wasm_bindgen]
extern "C" {
    pub type Sessions;

    #[wasm_bindgen(method, js_name = list)]
    fn js_list(this: &Sessions, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = get)]
    fn js_get(this: &Sessions, id: &str, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = create)]
    fn js_create(this: &Sessions, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = rename)]
    fn js_rename(this: &Sessions, id: &str, title: &str) -> Promise;
    #[wasm_bindgen(method, js_name = archive)]
    fn js_archive(this: &Sessions, id: &str, archived: bool) -> Promise;
    #[wasm_bindgen(method, js_name = end)]
    fn js_end(this: &Sessions, id: &str) -> Promise;
    #[wasm_bindgen(method, js_name = rate)]
    fn js_rate(this: &Sessions, turn_id: &str, rating: JsValue, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = delete)]
    fn js_delete(this: &Sessions, id: &str) -> Promise;
    #[wasm_bindgen(method, js_name = clear)]
    fn js_clear(this: &Sessions) -> Promise;
    #[wasm_bindgen(method, js_name = export)]
    fn js_export(this: &Sessions, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = import)]
    fn js_import(this: &Sessions, json: &JsValue, options: JsValue) -> Promise;
}

/// A conversation whose turns are read one by one, since reading hundreds at once would hold up the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredChat {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    turns: Array,
    pub damaged_turns: usize,
}

impl StoredChat {
    /// Takes the newest of the turns that are left.
    pub fn pop(&self) -> Option<JsResult<Turn>> {
        (!self.is_empty()).then(|| from_js(self.turns.pop()))
    }

    pub fn is_empty(&self) -> bool {
        self.turns.length() == 0
    }
}

/// All that the chat needs of a session. Reading the rest can wait for the history screen's code.
#[derive(Deserialize)]
struct SessionId {
    id: String,
}

impl Sessions {
    /// The id of the session that was last active.
    pub async fn latest(&self) -> JsResult<Option<String>> {
        let first = to_js(&ListOptions { limit: Some(1), ..ListOptions::default() })?;
        Ok(resolved::<Vec<SessionId>>(self.js_list(first)).await?.pop().map(|session| session.id))
    }

    pub async fn list(&self, options: &ListOptions) -> JsResult<Vec<Session>> {
        resolved(self.js_list(to_js(options)?)).await
    }

    /// Whether there is no stored session, archived or not.
    pub async fn is_empty(&self) -> JsResult<bool> {
        let archived = ListOptions { limit: Some(1), archived: Some(true), ..ListOptions::default() };
        Ok(self.latest().await?.is_none() && self.list(&archived).await?.is_empty())
    }

    /// A session with its `last` so many turns, or with all.
    pub async fn get(&self, id: &str, last: Option<usize>) -> JsResult<Option<StoredChat>> {
        resolved(self.js_get(id, to_js(&GetSessionOptions { last })?)).await
    }

    /// Resolves to its id.
    pub async fn create_temporary(&self) -> JsResult<String> {
        let options = to_js(&NewSession { temporary: true, ..NewSession::default() })?;
        Ok(resolved::<SessionId>(self.js_create(options)).await?.id)
    }

    pub async fn rename(&self, id: &str, title: &str) -> JsResult<()> {
        done(self.js_rename(id, title)).await
    }

    pub async fn archive(&self, id: &str, archived: bool) -> JsResult<()> {
        done(self.js_archive(id, archived)).await
    }

    /// Records that the reader closed the chat. Nothing is lost if that fails.
    pub fn end(&self, id: &str) {
        detach(self.js_end(id));
    }

    /// Stores a rating, and gives the promise of whether its report arrives.
    pub async fn rate(&self, turn_id: &str, rating: Option<Rating>, options: &RateOptions) -> JsResult<Promise> {
        // Only `null` clears a rating, and `None` would become `undefined`.
        let rating = rating.map_or(Ok(JsValue::NULL), |rating| to_js(&rating))?;
        let rated = JsFuture::from(self.js_rate(turn_id, rating, to_js(options)?)).await?;
        Ok(Reflect::get(&rated, &"reported".into())?.unchecked_into())
    }

    pub async fn delete(&self, id: &str) -> JsResult<()> {
        done(self.js_delete(id)).await
    }

    pub async fn clear(&self) -> JsResult<()> {
        done(self.js_clear()).await
    }

    /// One session, or all. The text stays in JavaScript, since it may be very long.
    pub async fn export(&self, format: ExportFormat, session_id: Option<String>) -> JsResult<JsValue> {
        JsFuture::from(self.js_export(to_js(&ExportOptions { format, session_id })?)).await
    }

    pub async fn import(&self, json: &JsValue, options: ImportOptions) -> JsResult<Imported> {
        resolved(self.js_import(json, to_js(&options)?)).await
    }
}

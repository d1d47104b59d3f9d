//! `Book` of the JavaScript API.

use std::rc::Rc;

use askbook_protocol::{
    AnswerOptions, AskOptions, BookInfo, BookStatus, FoundReference, LoadEncoderOptions, PendingSignIn, Reference,
    RewriteOptions, RewritePlan, SignInOptions, Turn,
};
use js_sys::{JsString, Promise, Reflect};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

use super::sessions::Sessions;
use super::values::{JsResult, detach, from_js, resolved, to_js};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Book;

    #[wasm_bindgen(method, getter)]
    pub fn sessions(this: &Book) -> Sessions;

    #[wasm_bindgen(method, catch, js_name = setLlm)]
    pub fn set_llm(this: &Book, llm: &JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(method, getter = info)]
    fn js_info(this: &Book) -> JsValue;
    #[wasm_bindgen(method, getter = status)]
    fn js_status(this: &Book) -> JsValue;
    #[wasm_bindgen(method, js_name = topics)]
    fn js_topics(this: &Book, page: &str) -> Promise;
    #[wasm_bindgen(method, js_name = prefetch)]
    fn js_prefetch(this: &Book, question: &str) -> Promise;
    #[wasm_bindgen(method, js_name = read)]
    fn js_read(this: &Book, page: &str) -> Promise;
    #[wasm_bindgen(method, js_name = ask)]
    fn js_ask(this: &Book, question: &str, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = regenerate)]
    fn js_regenerate(this: &Book, turn_id: &str, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = planRewrite)]
    fn js_plan_rewrite(this: &Book, page: &str, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = rewritePart)]
    fn js_rewrite_part(this: &Book, page: &str, index: usize, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = findReference)]
    fn js_find_reference(this: &Book, reference: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = loadEncoder)]
    fn js_load_encoder(this: &Book, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = startSignIn)]
    fn js_start_sign_in(this: &Book, options: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = finishSignIn)]
    fn js_finish_sign_in(this: &Book, pending: JsValue, returned_url: &str) -> Promise;
    #[wasm_bindgen(method, js_name = close)]
    fn js_close(this: &Book) -> Promise;
}

/// Follows an answer as it is made.
pub trait AnswerListener {
    /// The question is stored, or its plan or its sources have come.
    fn on_turn(&self, turn: Turn);
    /// The model has started to reason.
    fn on_thinking(&self);
    /// All of the text so far. It stays in JavaScript, since most pieces are overtaken before they are drawn.
    fn on_text(self: Rc<Self>, text: JsString);
}

/// A turn whose answer has ended.
pub struct Answered {
    pub turn: Turn,
    /// The library's own object, for the page.
    pub original: JsValue,
}

impl Book {
    /// What the index says of itself. A book with only a retriever has none.
    pub fn info(&self) -> Option<BookInfo> {
        from_js(self.js_info()).ok()
    }

    pub fn status(&self) -> Option<BookStatus> {
        from_js(self.js_status()).ok()
    }

    /// Titles to suggest to a reader on `page`.
    pub async fn topics(&self, page: &str) -> JsResult<Vec<String>> {
        resolved(self.js_topics(page)).await
    }

    /// Downloads what `question` will need. Nothing is lost if that fails.
    pub async fn prefetch(&self, question: &str) {
        _ = JsFuture::from(self.js_prefetch(question)).await;
    }

    /// Whether the book has a page at this URL.
    pub async fn has_page(&self, page: &str) -> bool {
        JsFuture::from(self.js_read(page)).await.is_ok()
    }

    pub async fn ask(
        &self,
        question: &str,
        options: &AskOptions,
        signal: &AbortSignal,
        listener: Rc<dyn AnswerListener>,
    ) -> JsResult<Answered> {
        answered(self.js_ask(question, &with_hooks(to_js(options)?, signal, listener)?)).await
    }

    pub async fn regenerate(
        &self,
        turn_id: &str,
        options: &AnswerOptions,
        signal: &AbortSignal,
        listener: Rc<dyn AnswerListener>,
    ) -> JsResult<Answered> {
        answered(self.js_regenerate(turn_id, &with_hooks(to_js(options)?, signal, listener)?)).await
    }

    pub async fn plan_rewrite(&self, page: &str, options: &RewriteOptions) -> JsResult<RewritePlan> {
        resolved(self.js_plan_rewrite(page, &to_js(options)?)).await
    }

    pub async fn rewrite_part(
        &self,
        page: &str,
        index: usize,
        options: &RewriteOptions,
        signal: &AbortSignal,
        listener: Rc<dyn AnswerListener>,
    ) -> JsResult<Turn> {
        resolved(self.js_rewrite_part(page, index, &with_hooks(to_js(options)?, signal, listener)?)).await
    }

    pub async fn find_reference(&self, reference: &Reference) -> JsResult<FoundReference> {
        resolved(self.js_find_reference(to_js(reference)?)).await
    }

    /// Starts the encoder's download, with `force` even under Save-Data. A failure arrives as a status.
    pub fn start_encoder(&self, force: bool) {
        detach(self.js_load_encoder(to_js(&LoadEncoderOptions { force }).unwrap_or_default()));
    }

    pub async fn start_sign_in(&self, return_url: String) -> JsResult<PendingSignIn> {
        resolved(self.js_start_sign_in(to_js(&SignInOptions { return_url, endpoint: None })?)).await
    }

    /// Resolves to the reader's key.
    pub async fn finish_sign_in(&self, pending: &PendingSignIn, returned_url: &str) -> JsResult<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Granted {
            api_key: String,
        }
        Ok(resolved::<Granted>(self.js_finish_sign_in(to_js(pending)?, returned_url)).await?.api_key)
    }

    /// Starts to close the book.
    pub fn close(&self) {
        detach(self.js_close());
    }
}

/// Adds the options that are not data.
fn with_hooks(options: JsValue, signal: &AbortSignal, listener: Rc<dyn AnswerListener>) -> JsResult<JsValue> {
    let on_turn = Closure::<dyn Fn(JsValue)>::new({
        let listener = listener.clone();
        move |turn| {
            if let Ok(turn) = from_js(turn) {
                listener.on_turn(turn);
            }
        }
    });
    let on_thinking = Closure::<dyn Fn()>::new({
        let listener = listener.clone();
        move || listener.on_thinking()
    });
    let on_text = Closure::<dyn Fn(JsValue, JsString)>::new(move |_piece, text| listener.clone().on_text(text));
    for (name, hook) in [
        ("signal", signal.into()),
        ("onTurn", on_turn.into_js_value()),
        ("onThinking", on_thinking.into_js_value()),
        ("onText", on_text.into_js_value()),
    ] {
        Reflect::set(&options, &name.into(), &hook)?;
    }
    Ok(options)
}

async fn answered(turn: Promise) -> JsResult<Answered> {
    let original = JsFuture::from(turn).await?;
    Ok(Answered { turn: from_js(original.clone())?, original })
}

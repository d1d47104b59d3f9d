//! Bindings to Askbook's public JavaScript API, as `www/src/types` declares it, and to the loader.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ShadowRoot};

#[wasm_bindgen]
extern "C" {
    /// What the loader hands to the panel.
    pub type Bridge;
    #[wasm_bindgen(method, getter)]
    pub fn host(this: &Bridge) -> HtmlElement;
    #[wasm_bindgen(method, getter)]
    pub fn root(this: &Bridge) -> ShadowRoot;
    /// The site's own labels, by key.
    #[wasm_bindgen(method)]
    pub fn labels(this: &Bridge) -> JsValue;
    #[wasm_bindgen(method, js_name = addStyles)]
    pub fn add_styles(this: &Bridge, panel: &str, page: &str);
    /// Opens the book that the element's attributes and options name.
    #[wasm_bindgen(method, js_name = openBook)]
    pub fn open_book(this: &Bridge, llm: &JsValue, on_event: &JsValue) -> Promise;
    /// The author's model, if there is one.
    #[wasm_bindgen(method, js_name = siteLlm)]
    pub fn site_llm(this: &Bridge) -> JsValue;
    /// Whether the element names another book than at the last `open_book`.
    #[wasm_bindgen(method, js_name = bookChanged)]
    pub fn book_changed(this: &Bridge) -> bool;
    #[wasm_bindgen(method, js_name = renderMaths)]
    pub fn render_maths(this: &Bridge, element: &Element);
    /// Sets a CSS custom highlight, or clears it.
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Bridge, name: &str, range: Option<&web_sys::Range>);
    #[wasm_bindgen(method, js_name = formatTime)]
    pub fn format_time(this: &Bridge, time: f64) -> String;

    #[derive(Clone)]
    pub type Book;
    #[wasm_bindgen(method, getter)]
    pub fn sessions(this: &Book) -> Sessions;
    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Book) -> Status;
    #[wasm_bindgen(method)]
    pub fn ask(this: &Book, question: &str, options: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn regenerate(this: &Book, turn_id: &str, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = checkReference)]
    pub fn check_reference(this: &Book, reference: &Reference) -> Promise;
    #[wasm_bindgen(method, js_name = loadEncoder)]
    pub fn load_encoder(this: &Book, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, catch, js_name = setLlm)]
    pub fn set_llm(this: &Book, llm: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = startSignIn)]
    pub fn start_sign_in(this: &Book, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = finishSignIn)]
    pub fn finish_sign_in(this: &Book, pending: &JsValue, returned_url: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn close(this: &Book) -> Promise;

    #[derive(Clone)]
    pub type Status;
    #[wasm_bindgen(method, getter)]
    pub fn encoder(this: &Status) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn progress(this: &Status) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn storage(this: &Status) -> String;
    #[wasm_bindgen(method, getter, js_name = storageProblem)]
    pub fn storage_problem(this: &Status) -> Option<js_sys::Object>;

    pub type Sessions;
    #[wasm_bindgen(method)]
    pub fn list(this: &Sessions, options: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn get(this: &Sessions, id: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn create(this: &Sessions, options: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn rename(this: &Sessions, id: &str, title: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn archive(this: &Sessions, id: &str, archived: bool) -> Promise;
    #[wasm_bindgen(method)]
    pub fn end(this: &Sessions, id: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn rate(this: &Sessions, turn_id: &str, rating: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn delete(this: &Sessions, id: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn clear(this: &Sessions) -> Promise;
    #[wasm_bindgen(method)]
    pub fn export(this: &Sessions, options: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn import(this: &Sessions, json: &JsValue) -> Promise;

    /// A session, with its turns if it came from `get`.
    #[derive(Clone)]
    pub type Session;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Session) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &Session) -> String;
    #[wasm_bindgen(method, getter, js_name = lastActivityAt)]
    pub fn last_activity_at(this: &Session) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn archived(this: &Session) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn turns(this: &Session) -> Vec<Turn>;
    #[wasm_bindgen(method, getter, js_name = damagedTurns)]
    pub fn damaged_turns(this: &Session) -> u32;

    #[derive(Clone)]
    pub type Turn;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Turn) -> String;
    #[wasm_bindgen(method, getter, js_name = sessionId)]
    pub fn session_id(this: &Turn) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn question(this: &Turn) -> String;
    #[wasm_bindgen(method, getter, js_name = selectedText)]
    pub fn selected_text(this: &Turn) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn state(this: &Turn) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn error(this: &Turn) -> Option<js_sys::Object>;
    #[wasm_bindgen(method, getter)]
    pub fn notice(this: &Turn) -> Option<js_sys::Object>;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Turn) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn kind(this: &Turn) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn incomplete(this: &Turn) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn rating(this: &Turn) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn references(this: &Turn) -> Vec<Reference>;
    #[wasm_bindgen(method, getter)]
    pub fn citations(this: &Turn) -> Vec<Reference>;
    #[wasm_bindgen(method, getter)]
    pub fn claims(this: &Turn) -> Vec<Claim>;

    #[derive(Clone)]
    pub type Reference;
    #[wasm_bindgen(method, getter)]
    pub fn number(this: &Reference) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn kind(this: &Reference) -> String;
    #[wasm_bindgen(method, getter, js_name = sourceName)]
    pub fn source_name(this: &Reference) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn chapter(this: &Reference) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn section(this: &Reference) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn pages(this: &Reference) -> Option<PageRange>;
    #[wasm_bindgen(method, getter)]
    pub fn score(this: &Reference) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn url(this: &Reference) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn snippet(this: &Reference) -> String;
    #[wasm_bindgen(method, getter, js_name = fullText)]
    pub fn full_text(this: &Reference) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn cited(this: &Reference) -> bool;

    pub type PageRange;
    #[wasm_bindgen(method, getter)]
    pub fn first(this: &PageRange) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn last(this: &PageRange) -> u32;

    pub type Claim;
    #[wasm_bindgen(method, getter)]
    pub fn number(this: &Claim) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn marker(this: &Claim) -> Span;
    #[wasm_bindgen(method, getter)]
    pub fn support(this: &Claim) -> Span;
    #[wasm_bindgen(method, getter)]
    pub fn weak(this: &Claim) -> bool;

    pub type Span;
    #[wasm_bindgen(method, getter)]
    pub fn start(this: &Span) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn end(this: &Span) -> usize;
}

impl Span {
    /// The bytes of `text` that the span's characters take.
    pub fn bytes(&self, text: &str) -> std::ops::Range<usize> {
        let start = crate::text::byte_offset(text, self.start());
        start..crate::text::byte_offset(text, self.end()).max(start)
    }
}

impl Turn {
    /// Whether the answer is still to come, here or in another tab.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.state().as_str(), "submitted" | "processing")
    }
}

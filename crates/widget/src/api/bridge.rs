//! What the element's JavaScript does for the panel. Its other half is `Bridge` in `www/src/widget/panel.ts`.

use askbook_protocol::BookStatus;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement, Range, ShadowRoot};

use super::book::Book;
use super::values::{JsResult, from_js};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Bridge;

    #[wasm_bindgen(method, getter)]
    pub fn element(this: &Bridge) -> HtmlElement;

    #[wasm_bindgen(method, getter)]
    pub fn root(this: &Bridge) -> ShadowRoot;

    /// The labels of the page's language and the site's own, as an object of strings.
    #[wasm_bindgen(method)]
    pub fn labels(this: &Bridge) -> JsValue;

    /// The site's own first questions.
    #[wasm_bindgen(method)]
    pub fn suggestions(this: &Bridge) -> Option<Vec<String>>;

    /// The site's `llm` option: an endpoint, a function or `undefined`.
    #[wasm_bindgen(method, js_name = siteLlm)]
    pub fn site_llm(this: &Bridge) -> JsValue;

    /// Whether the site leaves it to the widget to download the encoder.
    #[wasm_bindgen(method, js_name = loadsEncoder)]
    pub fn loads_encoder(this: &Bridge) -> bool;

    /// Whether the element names another book than at the last `open_book`.
    #[wasm_bindgen(method, js_name = namesAnotherBook)]
    pub fn names_another_book(this: &Bridge) -> bool;

    #[wasm_bindgen(method, js_name = openBook)]
    fn js_open_book(
        this: &Bridge,
        llm: &JsValue,
        only_history: bool,
        on_status: JsValue,
        on_history: JsValue,
    ) -> Promise;

    #[wasm_bindgen(method, js_name = addStyles)]
    pub fn add_styles(this: &Bridge, panel: &str);

    #[wasm_bindgen(method, js_name = addPageStyles)]
    pub fn add_page_styles(this: &Bridge, page: &str);

    /// The site's id for its reader, or an empty string.
    #[wasm_bindgen(method, js_name = userId)]
    pub fn user_id(this: &Bridge) -> String;

    /// Differs between histories.
    #[wasm_bindgen(method, js_name = historyName)]
    pub fn history_name(this: &Bridge) -> String;

    /// Whether the reader lets reports go out. It is `None` on a site that asks for none.
    #[wasm_bindgen(method)]
    pub fn shares(this: &Bridge) -> Option<bool>;

    #[wasm_bindgen(method, js_name = toggleSharing)]
    pub fn toggle_sharing(this: &Bridge);

    /// The site's `search.filter` option, or `undefined`.
    #[wasm_bindgen(method)]
    pub fn filter(this: &Bridge) -> JsValue;

    #[wasm_bindgen(method, js_name = renderMaths)]
    pub fn render_maths(this: &Bridge, element: &Element);

    /// Sets a CSS custom highlight, or clears it.
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Bridge, name: &str, range: Option<&Range>);

    /// What the page's language calls the language with this code.
    #[wasm_bindgen(method, js_name = languageName)]
    pub fn language_name(this: &Bridge, code: &str) -> String;

    /// Spells out milliseconds since 1970 in the page's language.
    #[wasm_bindgen(method, js_name = formatTime)]
    pub fn format_time(this: &Bridge, time: f64) -> String;
}

/// A change to the stored chats.
pub struct HistoryChange {
    /// Without one, any session may have changed.
    pub session_id: Option<String>,
    pub is_from_other_tab: bool,
}

/// The book's events that the widget acts on. The others hold whole turns and results, so they stay in JavaScript.
pub enum BookNews {
    Status(BookStatus),
    History(HistoryChange),
}

impl Bridge {
    /// Starts to open the book that the element's attributes and options name now, with `only_history` without its index.
    pub fn open_book<F>(
        &self,
        llm: &JsValue,
        only_history: bool,
        hear: F,
    ) -> impl Future<Output = JsResult<Book>> + use<F>
    where
        F: Fn(BookNews) + Copy + 'static,
    {
        let on_status = Closure::<dyn Fn(JsValue)>::new(move |status| {
            if let Ok(status) = from_js(status) {
                hear(BookNews::Status(status));
            }
        });
        let on_history = Closure::<dyn Fn(Option<String>, bool)>::new(move |session_id, is_from_other_tab| {
            hear(BookNews::History(HistoryChange { session_id, is_from_other_tab }));
        });
        let opened =
            JsFuture::from(self.js_open_book(llm, only_history, on_status.into_js_value(), on_history.into_js_value()));
        async { Ok(opened.await?.unchecked_into()) }
    }
}

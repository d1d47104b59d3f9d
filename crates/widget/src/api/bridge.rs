//! What the element's JavaScript does for the panel. Its other half is `Bridge` in `www/src/widget/panel.ts`.

use askbook_protocol::{BookStatus, Destination};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement, Range, ShadowRoot, Url};

use super::book::Book;
use super::values::{JsResult, from_js, to_js};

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

    /// The browser's own model, as an `llm` function.
    #[wasm_bindgen(method, js_name = builtInLlm)]
    pub fn built_in_llm(this: &Bridge) -> JsValue;

    /// Resolves to whether that model is ready.
    #[wasm_bindgen(method, js_name = hasBuiltInModel)]
    pub fn has_built_in_model(this: &Bridge) -> Promise;

    /// The hosts that get a question, as a list: the model's, those that search, and with `reports` the author's.
    #[wasm_bindgen(method)]
    pub fn recipients(this: &Bridge, llm: &JsValue, index_embeddings: Option<String>, reports: bool) -> String;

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
        history_only: bool,
        on_status: JsValue,
        on_history: JsValue,
        on_bot_check: JsValue,
    ) -> Promise;

    #[wasm_bindgen(method, js_name = addStyles)]
    pub fn add_styles(this: &Bridge, panel: &str);

    #[wasm_bindgen(method, js_name = addPageStyles)]
    pub fn add_page_styles(this: &Bridge, page: &str);

    /// The address of the index, as the site gave it.
    #[wasm_bindgen(method)]
    pub fn index(this: &Bridge) -> Option<String>;

    /// Resolves to whether the open page's Markdown is on the clipboard.
    #[wasm_bindgen(method, js_name = copyPageAsMarkdown)]
    pub fn copy_page_as_markdown(this: &Bridge) -> Promise;

    /// The site's id for its reader, or an empty string.
    #[wasm_bindgen(method, js_name = userId)]
    pub fn user_id(this: &Bridge) -> String;

    /// The element's `reader`, and that of its `options`.
    #[wasm_bindgen(method)]
    pub fn readers(this: &Bridge) -> JsValue;

    /// A plain copy of the options of the element's `ask`. It fails as the library does.
    #[wasm_bindgen(method, catch, js_name = checkAsk)]
    pub fn check_ask(this: &Bridge, options: &JsValue) -> JsResult<JsValue>;

    /// The same for its `study`.
    #[wasm_bindgen(method, catch, js_name = checkStudy)]
    pub fn check_study(this: &Bridge, action: &JsValue, options: &JsValue) -> JsResult<JsValue>;

    /// Whether the reader lets reports go out. It is `None` on a site that asks for none.
    #[wasm_bindgen(method)]
    pub fn shares(this: &Bridge) -> Option<bool>;

    #[wasm_bindgen(method, js_name = toggleSharing)]
    pub fn toggle_sharing(this: &Bridge);

    /// Clears the search box's recent searches, and gives them.
    #[wasm_bindgen(method, js_name = takeSearches)]
    pub fn take_searches(this: &Bridge) -> Vec<String>;

    #[wasm_bindgen(method, js_name = restoreSearches)]
    pub fn restore_searches(this: &Bridge, searches: Vec<String>);

    #[wasm_bindgen(method, js_name = navigate)]
    fn js_navigate(this: &Bridge, destination: JsValue, keeps_tab: bool) -> JsValue;

    /// Whether a link leads to the page on screen, however the server spells it.
    #[wasm_bindgen(method, js_name = isHere)]
    pub fn is_here(this: &Bridge, url: &Url) -> bool;

    #[wasm_bindgen(method, js_name = renderMaths)]
    pub fn render_maths(this: &Bridge, element: &Element);

    /// Makes a change to the page's width, and scrolls `subject`, or else the text at the top, back to where it stood.
    #[wasm_bindgen(method, js_name = keepPlace)]
    pub fn keep_place(this: &Bridge, subject: Option<Range>, change: &mut dyn FnMut());

    /// Sets a CSS custom highlight, or with no ranges clears it.
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Bridge, name: &str, ranges: Vec<Range>);

    /// Resolves to the text of this page as the server has it now, without its tags. It is empty if that is out of reach.
    #[wasm_bindgen(method, js_name = servedText)]
    pub fn served_text(this: &Bridge) -> Promise;

    /// What the page's language calls the language with this code.
    #[wasm_bindgen(method, js_name = languageName)]
    pub fn language_name(this: &Bridge, code: &str) -> String;

    /// Spells out milliseconds since 1970 in the page's language.
    #[wasm_bindgen(method, js_name = formatTime)]
    pub fn format_time(this: &Bridge, time: f64) -> String;

    /// Such as "in 3 hours (14:00)", unless that time has passed.
    #[wasm_bindgen(method, js_name = formatWait)]
    pub fn format_wait(this: &Bridge, until: f64) -> Option<String>;
}

/// A change to the stored chats.
pub struct HistoryChange {
    /// Without one, any session may have changed.
    pub session_id: Option<String>,
    pub is_from_other_tab: bool,
}

/// The book's events that the widget acts on. The others hold whole turns and results, so they stay in JavaScript.
pub enum BookChange {
    Status(BookStatus),
    History(HistoryChange),
    /// Whether the site's bot check is running.
    BotCheck(bool),
}

impl Bridge {
    /// Goes to a passage, with `keeps_tab` in a new tab if it is on another page. Gives it back if this page is to land on it.
    pub fn navigate(&self, destination: &Destination, keeps_tab: bool) -> Option<Destination> {
        from_js(self.js_navigate(to_js(destination).ok()?, keeps_tab)).ok()
    }

    /// Starts to open the book that the element's attributes and options name now, with `history_only` without its index.
    pub fn open_book<F>(
        &self,
        llm: &JsValue,
        history_only: bool,
        on_change: F,
    ) -> impl Future<Output = JsResult<Book>> + use<F>
    where
        F: Fn(BookChange) + Copy + 'static,
    {
        let on_status = Closure::<dyn Fn(JsValue)>::new(move |status| {
            if let Ok(status) = from_js(status) {
                on_change(BookChange::Status(status));
            }
        });
        let on_history = Closure::<dyn Fn(Option<String>, bool)>::new(move |session_id, is_from_other_tab| {
            on_change(BookChange::History(HistoryChange { session_id, is_from_other_tab }));
        });
        let on_bot_check = Closure::<dyn Fn(bool)>::new(move |is_running| on_change(BookChange::BotCheck(is_running)));
        let (on_status, on_history) = (on_status.into_js_value(), on_history.into_js_value());
        let opened =
            JsFuture::from(self.js_open_book(llm, history_only, on_status, on_history, on_bot_check.into_js_value()));
        async { Ok(opened.await?.unchecked_into()) }
    }
}

//! What the loader, `www/src/widget.ts`, can ask of the panel.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use askbook_protocol::AskOptions;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlTextAreaElement, Range};

use crate::api::bridge::Bridge;
use crate::api::values::{JsResult, from_js};
use crate::app::App;
use crate::quote;
use crate::stores::draft::Draft;
use crate::ui::widget::Widget;
use crate::unsent::Unsent;

const PANEL_STYLES: &str = concat!(
    include_str!("../styles/palette.css"),
    include_str!("../styles/frame.css"),
    include_str!("../styles/controls.css"),
    include_str!("../styles/menu.css"),
    include_str!("../styles/chat.css"),
    include_str!("../styles/prose.css"),
    include_str!("../styles/sources.css"),
    include_str!("../styles/study.css"),
    include_str!("../styles/comment.css"),
    include_str!("../styles/passage.css"),
    include_str!("../styles/quotes.css"),
    include_str!("../styles/screens.css"),
    include_str!("../styles/reading.css"),
);
const PAGE_STYLES: &str = include_str!("../styles/page.css");

/// One element's chat. It lasts as long as the element, which may leave the page and come back.
#[wasm_bindgen]
pub struct Panel {
    app: App,
    /// Dropping it would remove the view, and then dispose of the stores.
    _view: Box<dyn Any>,
}

#[wasm_bindgen]
impl Panel {
    /// Draws the panel, closed, into the element's shadow root.
    #[wasm_bindgen(constructor)]
    pub fn new(bridge: Bridge) -> Self {
        bridge.add_styles(PANEL_STYLES);
        bridge.add_page_styles(PAGE_STYLES);
        let container = document().create_element("div").expect_throw("`div` is a valid name");
        _ = bridge.root().append_child(&container);
        // The stores start effects, which only work once mounting has begun.
        let made = Rc::new(OnceCell::new());
        let app = made.clone();
        let view = mount_to(container.unchecked_into(), move || {
            app.get_or_init(|| App::new(bridge));
            Widget()
        });
        Self { app: *made.get().expect_throw("mounting is done at once"), _view: Box::new(view) }
    }

    /// Catches up with the element: its attributes and properties, and whether it is in a page.
    pub fn refresh(&self) {
        self.app.refresh();
    }

    /// Opens the book, for a reader who may be about to ask.
    pub fn prefetch(&self) {
        self.app.book.prefetch();
    }

    /// Asks a question that was sent from the loader's stand-in, about these ranges of the page.
    #[wasm_bindgen(js_name = sendEarly)]
    pub fn send_early(&self, question: String, quotes: Vec<Range>) {
        quotes.into_iter().for_each(|range| self.app.dialog.attach(range));
        untrack(|| self.app.asking.send_typed(question));
    }

    /// Goes on from that stand-in, with what was typed in its `field` and attached to it.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&self, field: &HtmlTextAreaElement, quotes: Vec<Range>, opener: Option<Element>) {
        quotes.into_iter().for_each(|range| self.app.dialog.attach(range));
        let (draft, sealed) = (self.app.draft, Unsent::of(self.app.draft.text.get_untracked()));
        untrack(|| self.app.dialog.replace_stand_in(field, opener));
        // The stand-in could not read a temporary chat's draft, so its field lacks that.
        if self.is_temporary() {
            draft.set(sealed.and(&draft.get()));
        }
    }

    /// Opens the chat. If `quote` holds text of the book, that is attached to the next question.
    pub fn open(&self, quote: Option<Range>) {
        self.app.dialog.open_with(quote);
    }

    /// Closes the chat.
    pub fn close(&self) {
        self.app.dialog.close();
    }

    /// Puts a question in the field, unsent, below anything that is there.
    #[wasm_bindgen(js_name = setDraft)]
    pub fn set_draft(&self, text: String) {
        self.app.draft.set(self.app.draft.get().and(&Unsent::of(text)));
    }

    /// Sends a question from the search box.
    pub fn send(&self, question: String) {
        self.app.asking.send_alone(question);
    }

    /// Whether leaving the page would lose an answer or a chat.
    #[wasm_bindgen(js_name = wouldLoseChat)]
    pub fn would_lose_chat(&self) -> bool {
        self.app.navigation.would_lose_chat()
    }

    /// Whether the chat is a temporary one, during which nothing is reported.
    #[wasm_bindgen(js_name = isTemporary)]
    pub fn is_temporary(&self) -> bool {
        self.app.chat.thread().is_temporary()
    }

    /// Scrolls to a `Destination` and highlights it, as soon as the page shows it.
    pub fn land(&self, destination: JsValue) -> JsResult<()> {
        self.app.navigation.land(from_js(destination)?);
        Ok(())
    }

    /// Opens the chat and asks. It resolves to the turn.
    pub fn ask(&self, question: String, options: JsValue) -> JsResult<js_sys::Promise> {
        let options: AskOptions = from_js(self.app.site.bridge().check_ask(&options)?)?;
        self.app.dialog.open();
        let draft = Unsent { text: question.clone(), quotes: quote::of_options(&options) };
        Ok(self.app.answering.ask(question, draft, options.answer, Draft::release))
    }

    /// Starts to study a page, unless the reader closed the loader's stand-in while they waited for that.
    pub fn study(&self, action: JsValue, options: JsValue) -> JsResult<()> {
        let request = from_js(self.app.site.bridge().check_study(&action, &options)?)?;
        let action = from_js(action)?;
        if untrack(|| self.app.layout.is_open()) {
            untrack(|| self.app.study.start(action, request));
        }
        Ok(())
    }
}

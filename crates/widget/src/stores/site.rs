//! The `<ask-book>` element, through which the site configures the widget and hears from it.

use askbook_protocol::Reader;
use js_sys::{Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit, Event, EventTarget, HtmlElement, ShadowRoot};

use crate::api::bridge::Bridge;
use crate::api::values::from_js;
use crate::browser::dom;

/// What the element tells the page.
pub enum SiteEvent<'a> {
    Open,
    Close,
    /// An answer ended. It holds the library's own object for the turn.
    Answer(&'a JsValue),
    Error(&'a JsValue),
}

/// The element, with its attributes and properties.
#[derive(Clone, Copy)]
pub struct Site {
    bridge: StoredValue<Bridge>,
    changed: Trigger,
    pub is_connected: RwSignal<bool>,
}

impl Site {
    pub fn new(bridge: Bridge) -> Self {
        Self { bridge: StoredValue::new(bridge), changed: Trigger::new(), is_connected: RwSignal::new(false) }
    }

    /// The element's JavaScript side.
    pub fn bridge(self) -> Bridge {
        self.bridge.get_value()
    }

    /// The element itself.
    pub fn element(self) -> HtmlElement {
        self.bridge().element()
    }

    /// Its shadow root.
    pub fn root(self) -> ShadowRoot {
        self.bridge().root()
    }

    /// Has everything that reads the element read it again, and says whether it entered or left a page.
    pub fn refresh(self) -> bool {
        self.changed.notify();
        let is_connected = self.element().is_connected();
        let has_moved = is_connected != self.is_connected.get_untracked();
        if has_moved {
            self.is_connected.set(is_connected);
        }
        has_moved
    }

    /// The labels that replace English ones. It is the same object until they change.
    pub fn labels(self) -> JsValue {
        self.changed.track();
        self.bridge().labels()
    }

    /// The site's own first questions, if it has set any.
    pub fn suggestions(self) -> Option<Vec<String>> {
        self.changed.track();
        self.bridge().suggestions()
    }

    /// The site's id for its reader, or an empty string.
    pub fn user_id(self) -> String {
        self.changed.track();
        self.bridge().user_id()
    }

    /// What the site says of its reader.
    pub fn reader(self) -> Reader {
        self.changed.track();
        let [own, of_options] = from_js::<[Reader; 2]>(self.bridge().readers()).unwrap_or_default();
        own.or(&of_options)
    }

    /// Whether a question about a quote is answered from that alone, until the reader says otherwise.
    pub fn is_selection_only(self) -> bool {
        self.changed.track();
        self.element().get_attribute("selection-only").is_some_and(|value| value != "false")
    }

    /// Where the site serves its book over MCP, if it does.
    pub fn mcp(self) -> Option<String> {
        self.changed.track();
        self.element().get_attribute("mcp").filter(|address| !address.is_empty())
    }

    /// Whether the site provides a model.
    pub fn has_model(self) -> bool {
        self.changed.track();
        self.bridge().site_llm().is_truthy()
    }

    /// Whether the reader's questions go to the author, if the site asks for them.
    pub fn shares(self) -> Option<bool> {
        self.changed.track();
        self.bridge().shares()
    }

    /// Turns that off, or on again.
    pub fn toggle_sharing(self) {
        self.bridge().toggle_sharing();
        self.changed.notify();
    }

    /// The keys that open the chat, as the attribute spells them.
    pub fn shortcut(self) -> String {
        self.changed.track();
        self.element().get_attribute("shortcut").unwrap_or_else(|| "mod+i".into())
    }

    /// The selector of the text that can be asked about and landed on.
    pub fn content_selector(self) -> String {
        const USUAL: &str = "main,article,[role=main]";
        let fallback = || if dom::find_all_in_page(USUAL).is_empty() { "body" } else { USUAL }.to_owned();
        self.element().get_attribute("content").unwrap_or_else(fallback)
    }

    /// Fires an event on the element.
    pub fn emit(self, event: SiteEvent) {
        let options = CustomEventInit::new();
        options.set_bubbles(true);
        options.set_composed(true);
        let (name, detail) = match event {
            SiteEvent::Open => ("askbook:open", JsValue::NULL),
            SiteEvent::Close => ("askbook:close", JsValue::NULL),
            SiteEvent::Answer(turn) => ("askbook:answer", detail("turn", turn)),
            SiteEvent::Error(error) => ("askbook:error", detail("error", error)),
        };
        options.set_detail(&detail);
        let event = CustomEvent::new_with_event_init_dict(name, &options);
        _ = event.and_then(|event| self.element().dispatch_event(&event));
    }

    /// Hears events of the page in their capture phase, whenever the element is in the page.
    pub fn listen(self, target: &EventTarget, names: &'static [&'static str], handler: impl Fn(Event) + 'static) {
        self.add_listener(target.clone(), names, Closure::new(handler));
    }

    fn add_listener(self, target: EventTarget, names: &'static [&'static str], listener: Closure<dyn Fn(Event)>) {
        let listener: js_sys::Function = listener.into_js_value().unchecked_into();
        Effect::new(move || {
            for name in names {
                _ = if self.is_connected.get() {
                    target.add_event_listener_with_callback_and_bool(name, &listener, true)
                } else {
                    target.remove_event_listener_with_callback_and_bool(name, &listener, true)
                };
            }
        });
    }

    /// Whether an event that the page hears came from inside the widget.
    pub fn is_target_of(self, event: &Event) -> bool {
        event.target().is_some_and(|target| self.element().is_same_node(target.dyn_ref()))
    }
}

fn detail(name: &str, value: &JsValue) -> JsValue {
    let detail = Object::new();
    _ = Reflect::set(&detail, &name.into(), value);
    detail.into()
}

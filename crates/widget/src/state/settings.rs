//! The reader's choice of who writes the answers, and where it is kept.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::{Screen, State};
use crate::storage::Store;
use crate::{dom, js};

const SETTINGS_KEY: &str = "askbook:settings";

/// A service that takes the reader's own key.
pub struct Provider {
    pub id: &'static str,
    pub name: &'static str,
    /// Fixed here and never stored, so that nothing can send a key anywhere else.
    endpoint: &'static str,
}

/// The providers on offer. The first has a sign-in.
pub const PROVIDERS: [Provider; 4] = [
    Provider { id: "openrouter", name: "OpenRouter", endpoint: "https://openrouter.ai/api/v1" },
    Provider { id: "openai", name: "OpenAI", endpoint: "https://api.openai.com/v1" },
    Provider { id: "anthropic", name: "Anthropic", endpoint: "https://api.anthropic.com/v1" },
    Provider { id: "gemini", name: "Gemini", endpoint: "https://generativelanguage.googleapis.com/v1beta/openai" },
];

/// Who writes the answers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Way {
    #[default]
    Site,
    Key,
    Local,
}

/// The settings form.
#[derive(Clone, Default)]
pub struct Settings {
    pub way: Way,
    /// A position in `PROVIDERS`.
    pub provider: usize,
    pub api_key: String,
    pub server_url: String,
    pub model: String,
    /// Whether the key outlives the tab.
    pub remember: bool,
}

impl Settings {
    /// The stored settings. Anything unreadable counts as none.
    pub fn load() -> Self {
        let stored = Store::Tab.read(SETTINGS_KEY).or_else(|| Store::Device.read(SETTINGS_KEY));
        stored.map(|stored| Self::from_js(&stored)).filter(|settings| settings.fault().is_none()).unwrap_or_default()
    }

    fn from_js(stored: &JsValue) -> Self {
        let provider_id = js::string(stored, "provider");
        let provider = PROVIDERS.iter().position(|provider| provider.id == provider_id);
        let way = match js::string(stored, "way").as_str() {
            "key" if provider.is_some() => Way::Key,
            "local" => Way::Local,
            _ => return Self::default(),
        };
        Self {
            way,
            provider: provider.unwrap_or_default(),
            api_key: js::string(stored, "apiKey"),
            server_url: js::string(stored, "endpoint"),
            model: js::string(stored, "model"),
            remember: js::get(stored, "remember").is_truthy(),
        }
    }

    /// Only the chosen way's fields are written, so a key that is no longer used is forgotten.
    fn to_js(&self) -> JsValue {
        let model = ("model", self.model.as_str().into());
        match self.way {
            Way::Site => JsValue::NULL,
            Way::Local => js::object(&[("way", "local".into()), ("endpoint", self.server_url.as_str().into()), model]),
            Way::Key => js::object(&[
                ("way", "key".into()),
                ("provider", PROVIDERS[self.provider].id.into()),
                ("apiKey", self.api_key.as_str().into()),
                model,
                ("remember", self.remember.into()),
            ]),
        }
    }

    /// The name of the first field that is wrong, and the key of the label that says why.
    fn fault(&self) -> Option<(&'static str, &'static str)> {
        match self.way {
            Way::Key if self.api_key.is_empty() || !self.api_key.bytes().all(|b| b.is_ascii_graphic()) => {
                Some(("apiKey", "keyInvalid"))
            }
            Way::Key if self.model.is_empty() && self.provider != 0 => Some(("model", "modelMissing")),
            Way::Local if !self.server_url.contains("://") || dom::safe_url(&self.server_url).is_none() => {
                Some(("serverUrl", "urlInvalid"))
            }
            _ => None,
        }
    }
}

impl State {
    /// The library's `llm` option: the reader's choice, or else the author's.
    pub fn llm(&self) -> JsValue {
        let settings = self.settings.get_untracked();
        let provider = &PROVIDERS[settings.provider];
        let llm = match settings.way {
            Way::Site => return self.bridge.site_llm(),
            Way::Local => js::object(&[("endpoint", settings.server_url.into())]),
            Way::Key => js::object(&[
                ("endpoint", provider.endpoint.into()),
                ("provider", provider.id.into()),
                ("apiKey", settings.api_key.into()),
                ("model", "openrouter/auto".into()),
            ]),
        };
        if !settings.model.is_empty() {
            js::set(&llm, "model", &settings.model.into());
        }
        llm
    }

    /// Checks, stores and applies the form. `done` is the key of the label that confirms it.
    pub fn save_settings(&'static self, settings: Settings, done: &str) {
        if let Some((field, label)) = settings.fault() {
            self.focus(&format!("[name={field}]"));
            return self.tell(self.label(label), true);
        }
        Store::Tab.take(SETTINGS_KEY);
        Store::Device.take(SETTINGS_KEY);
        let store = if settings.way == Way::Key && !settings.remember { Store::Tab } else { Store::Device };
        let is_stored = settings.way == Way::Site || store.write(SETTINGS_KEY, &settings.to_js());
        self.settings.set(settings);
        self.frame.screen.set(Screen::Chat);
        self.focus_field();
        self.tell(self.label(if is_stored { done } else { "settingsUnsaved" }), !is_stored);
        self.apply_llm();
    }

    /// Sends the reader to OpenRouter, to come back here with a key of their own.
    pub fn start_sign_in(&'static self, form: Settings) {
        self.spawn(async move {
            let here = dom::here();
            here.set_hash("");
            let options = js::object(&[("returnUrl", here.href().into())]);
            let pending = js::wait(self.book().await?.start_sign_in(&options)).await?;
            let url = js::string(&pending, "url");
            let form = Settings { api_key: String::new(), ..form }.to_js();
            if self.leave_note("signIn", js::object(&[("pending", pending), ("form", form)])) {
                return window().location().assign(&url);
            }
            self.tell(self.label("signInNeedsStorage"), true);
            Ok(())
        });
    }

    /// Trades the code in the page's address for a key. Without one, the reader turned back.
    pub(super) fn finish_sign_in(&'static self, sign_in: JsValue) {
        let returned_url = dom::here().href();
        if !sign_in.is_object() || dom::take_parameter("code").is_none() {
            return;
        }
        self.spawn(async move {
            let book = self.book().await?;
            let llm = js::wait(book.finish_sign_in(&js::get(&sign_in, "pending"), &returned_url)).await?;
            let form = Settings::from_js(&js::get(&sign_in, "form"));
            self.save_settings(Settings { api_key: js::string(&llm, "apiKey"), ..form }, "signedIn");
            Ok(())
        });
    }
}

//! JSON in Web Storage, which may be blocked, full or hold anything at all.

use js_sys::JSON;
use leptos::prelude::window;
use wasm_bindgen::JsValue;

use crate::js;

/// How long a value is kept.
#[derive(Clone, Copy)]
pub enum Store {
    /// Until the tab closes.
    Tab,
    /// Until the reader clears the site's data.
    Device,
}

impl Store {
    fn open(self) -> Option<web_sys::Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Device => window().local_storage().ok()?,
        }
    }

    /// The stored value, if there is one and it is JSON.
    pub fn read(self, key: &str) -> Option<JsValue> {
        JSON::parse(&self.open()?.get_item(key).ok()??).ok()
    }

    /// Stores a value, and says whether that worked.
    pub fn write(self, key: &str, value: &JsValue) -> bool {
        self.open().is_some_and(|storage| storage.set_item(key, &js::to_json(value)).is_ok())
    }

    /// Removes a value, and returns it.
    pub fn take(self, key: &str) -> Option<JsValue> {
        let value = self.read(key);
        _ = self.open()?.remove_item(key);
        value
    }
}

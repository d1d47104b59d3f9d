//! JSON in Web Storage, which may be blocked, full or hold anything at all.

use js_sys::JSON;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Where a value is kept, and so for how long.
#[derive(Clone, Copy)]
pub enum Storage {
    /// Until the tab closes.
    Tab,
    /// Until the reader clears the site's data.
    Device,
}

impl Storage {
    fn open(self) -> Option<web_sys::Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Device => window().local_storage().ok()?,
        }
    }

    /// Whether the browser denies it to this page.
    pub fn is_blocked(self) -> bool {
        self.open().is_none()
    }

    /// Whether anything is stored under `key`.
    pub fn has(self, key: &str) -> bool {
        self.open().is_some_and(|storage| matches!(storage.get_item(key), Ok(Some(_))))
    }

    /// The stored value, if there is one of this type.
    pub fn read<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        from_json(&self.open()?.get_item(key).ok()??)
    }

    /// Stores a value, and says whether that worked.
    pub fn write(self, key: &str, value: &impl Serialize) -> bool {
        self.open().zip(to_json(value)).is_some_and(|(storage, json)| storage.set_item(key, &json).is_ok())
    }

    /// Removes a value.
    pub fn remove(self, key: &str) {
        if let Some(storage) = self.open() {
            _ = storage.remove_item(key);
        }
    }
}

/// A value as it is stored.
pub fn to_json(value: &impl Serialize) -> Option<String> {
    JSON::stringify(&serde_wasm_bindgen::to_value(value).ok()?).ok()?.as_string()
}

/// Reads that back.
pub fn from_json<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_wasm_bindgen::from_value(JSON::parse(json).ok()?).ok()
}

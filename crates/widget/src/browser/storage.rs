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

    /// Whether anything is stored under `key`.
    pub fn has(self, key: &str) -> bool {
        self.open().is_some_and(|storage| matches!(storage.get_item(key), Ok(Some(_))))
    }

    /// The stored value, if there is one of this type.
    pub fn read<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        let json = self.open()?.get_item(key).ok()??;
        serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
    }

    /// Stores a value, and says whether that worked.
    pub fn write(self, key: &str, value: &impl Serialize) -> bool {
        let json = serde_wasm_bindgen::to_value(value).ok().and_then(|value| JSON::stringify(&value).ok()?.as_string());
        self.open().zip(json).is_some_and(|(storage, json)| storage.set_item(key, &json).is_ok())
    }

    /// Removes a value.
    pub fn remove(self, key: &str) {
        if let Some(storage) = self.open() {
            _ = storage.remove_item(key);
        }
    }
}

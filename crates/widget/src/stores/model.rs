//! The model that answers: the reader's choice, or else the site's.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::site::Site;
use crate::api::values::to_js;
use crate::browser::address;
use crate::browser::storage::Storage;
use crate::model_choice::{Fault, ModelChoice, Way};

const SETTINGS_KEY: &str = "askbook:settings";

/// What is wrong with a choice, as this browser reads addresses.
pub fn fault_of(choice: &ModelChoice) -> Option<Fault> {
    choice.fault(|url| address::safe_url(url).is_some())
}

/// The choice in force.
#[derive(Clone, Copy)]
pub struct Model {
    site: Site,
    pub choice: RwSignal<ModelChoice>,
}

impl Model {
    /// Starts from the stored choice. Anything unreadable counts as none.
    pub fn new() -> Self {
        let stored = Storage::Tab.read(SETTINGS_KEY).or_else(|| Storage::Device.read(SETTINGS_KEY));
        Self {
            site: expect_context(),
            choice: RwSignal::new(stored.filter(|choice| fault_of(choice).is_none()).unwrap_or_default()),
        }
    }

    /// Puts a choice in force, and says whether it could also be stored.
    pub fn choose(self, choice: ModelChoice) -> bool {
        Storage::Tab.remove(SETTINGS_KEY);
        Storage::Device.remove(SETTINGS_KEY);
        let is_stored = match choice.way {
            Way::Site => true,
            Way::Key if !choice.remember => Storage::Tab.write(SETTINGS_KEY, &choice),
            Way::Key | Way::Local => Storage::Device.write(SETTINGS_KEY, &choice),
        };
        self.choice.set(choice);
        is_stored
    }

    /// Whether a model writes the answers. Without one they are quotations.
    pub fn is_present(self) -> bool {
        self.choice.read().way != Way::Site || self.site.has_model()
    }

    /// The library's `llm` option. The site's may be a function.
    pub fn llm_option(self) -> JsValue {
        match self.choice.read_untracked().endpoint() {
            Some(endpoint) => to_js(&endpoint).unwrap_or_default(),
            None => self.site.bridge().site_llm(),
        }
    }
}

//! The reader's choice of who writes the answers: what may be chosen, what is valid, and how it is stored.

use askbook_protocol::{LlmEndpoint, Provider};
use serde::{Deserialize, Serialize};

/// The model that OpenRouter picks for itself, when the reader names none.
pub const AUTOMATIC_MODEL: &str = "openrouter/auto";

/// A service that takes the reader's own key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Service {
    provider: Provider,
    pub name: &'static str,
    /// Fixed here and never stored, so that nothing can send a key anywhere else.
    pub endpoint: &'static str,
}

/// The services on offer.
pub const SERVICES: [Service; 4] = [
    Service { provider: Provider::OpenRouter, name: "OpenRouter", endpoint: "https://openrouter.ai/api/v1" },
    Service { provider: Provider::OpenAi, name: "OpenAI", endpoint: "https://api.openai.com/v1" },
    Service { provider: Provider::Anthropic, name: "Anthropic", endpoint: "https://api.anthropic.com/v1" },
    Service {
        provider: Provider::Gemini,
        name: "Gemini",
        endpoint: "https://generativelanguage.googleapis.com/v1beta/openai",
    },
];

impl Service {
    /// OpenRouter alone has a sign-in, and can pick a model.
    pub fn is_open_router(self) -> bool {
        self.provider == Provider::OpenRouter
    }
}

impl Default for Service {
    fn default() -> Self {
        SERVICES[0]
    }
}

/// Who writes the answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    #[default]
    Site,
    Key,
    Local,
    /// The browser's own model.
    Browser,
}

/// What the settings screen asks for. It has no `Debug`, so that the key cannot be logged by accident.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "StoredChoice", into = "StoredChoice")]
pub struct ModelChoice {
    pub way: Way,
    pub service: Service,
    pub api_key: String,
    pub server_url: String,
    pub model: String,
    /// Whether the key outlives the tab.
    pub remember: bool,
}

/// Why a choice cannot be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    KeyInvalid,
    ModelMissing,
    UrlInvalid,
}

impl Fault {
    /// The key of the label that tells the reader.
    pub fn label(self) -> &'static str {
        match self {
            Self::KeyInvalid => "keyInvalid",
            Self::ModelMissing => "modelMissing",
            Self::UrlInvalid => "urlInvalid",
        }
    }
}

impl ModelChoice {
    /// The first thing that is wrong. `is_web_address` is the browser's verdict on a URL.
    pub fn fault(&self, is_web_address: impl Fn(&str) -> bool) -> Option<Fault> {
        let is_key = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        match self.way {
            Way::Key if !is_key(&self.api_key) => Some(Fault::KeyInvalid),
            Way::Key if self.model.is_empty() && !self.service.is_open_router() => Some(Fault::ModelMissing),
            Way::Local if !self.server_url.contains("://") || !is_web_address(&self.server_url) => {
                Some(Fault::UrlInvalid)
            }
            _ => None,
        }
    }

    /// Where questions go, or `None` if that is left to the site or they stay in the browser.
    pub fn endpoint(&self) -> Option<LlmEndpoint> {
        let model = Some(self.model.clone()).filter(|model| !model.is_empty());
        match self.way {
            Way::Site | Way::Browser => None,
            Way::Local => Some(LlmEndpoint {
                endpoint: self.server_url.clone(),
                // Either gets the short prompts that a reader's own machine needs.
                provider: Some(if self.server_url.contains(":11434") { Provider::Ollama } else { Provider::LlamaCpp }),
                model,
                ..LlmEndpoint::default()
            }),
            Way::Key => Some(LlmEndpoint {
                endpoint: self.service.endpoint.into(),
                provider: Some(self.service.provider),
                api_key: Some(self.api_key.clone()),
                model: model.or_else(|| Some(AUTOMATIC_MODEL.into())),
                ..LlmEndpoint::default()
            }),
        }
    }
}

/// Settings format 1. Only the chosen way's fields are written, so a key that is no longer used is forgotten.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StoredChoice {
    way: Way,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<Provider>,
    #[serde(skip_serializing_if = "Option::is_none")]
    api_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    endpoint: Option<String>,
    model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    remember: Option<bool>,
}

impl From<ModelChoice> for StoredChoice {
    fn from(choice: ModelChoice) -> Self {
        let has_key = choice.way == Way::Key;
        Self {
            way: choice.way,
            provider: has_key.then_some(choice.service.provider),
            api_key: has_key.then_some(choice.api_key),
            endpoint: (choice.way == Way::Local).then_some(choice.server_url),
            model: choice.model,
            remember: has_key.then_some(choice.remember),
        }
    }
}

impl From<StoredChoice> for ModelChoice {
    fn from(stored: StoredChoice) -> Self {
        let service = SERVICES.into_iter().find(|service| Some(service.provider) == stored.provider);
        if stored.way == Way::Key && service.is_none() {
            return Self::default();
        }
        Self {
            way: stored.way,
            service: service.unwrap_or_default(),
            api_key: stored.api_key.unwrap_or_default(),
            server_url: stored.endpoint.unwrap_or_default(),
            model: stored.model,
            remember: stored.remember.unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json, to_value};

    use super::*;

    fn read(stored: Value) -> ModelChoice {
        from_value(stored).unwrap()
    }

    #[test]
    fn format_1_is_read_and_written_unchanged() {
        let fixture = include_str!("../../../tests/fixtures/widget-settings-v1/settings.json");
        let fixture: Value = serde_json::from_str(fixture).unwrap();
        for (way, endpoint) in [("key", "https://api.openai.com/v1"), ("local", "http://localhost:11434/v1")] {
            let choice = read(fixture[way].clone());
            assert_eq!(choice.endpoint().unwrap().endpoint, endpoint);
            assert_eq!(to_value(choice).unwrap(), fixture[way]);
        }
    }

    #[test]
    fn a_key_goes_only_to_its_service() {
        let redirected = json!({ "way": "key", "provider": "openai", "apiKey": "k", "endpoint": "https://a.example" });
        assert_eq!(read(redirected).endpoint().unwrap().endpoint, "https://api.openai.com/v1");
        assert!(read(json!({ "way": "key", "provider": "ollama", "apiKey": "k" })).endpoint().is_none());

        let local = read(json!({ "way": "local", "endpoint": "http://localhost", "apiKey": "k" }));
        assert_eq!(local.endpoint().unwrap().api_key, None);
        assert_eq!(to_value(local).unwrap().get("apiKey"), None);
    }

    #[test]
    fn names_the_first_fault() {
        let check = |stored, fault| assert_eq!(read(stored).fault(|url| url.starts_with("http")), fault);
        check(json!({ "way": "key", "provider": "openai", "apiKey": "k\u{200b}" }), Some(Fault::KeyInvalid));
        check(json!({ "way": "key", "provider": "openai", "apiKey": "k" }), Some(Fault::ModelMissing));
        check(json!({ "way": "key", "provider": "openrouter", "apiKey": "k" }), None);
        check(json!({ "way": "local", "endpoint": "httpd:11434" }), Some(Fault::UrlInvalid));
        check(json!({ "way": "local", "endpoint": "ftp://localhost" }), Some(Fault::UrlInvalid));
    }
}

//! The options with which `ask` and `eval` name a model.

use askbook_engine::question::QuestionLimits;
use askbook_engine::{RemoteModel, Settings};
use askbook_protocol::{BookOptions, LlmEndpoint, Problem, PromptOptions, Provider, Sampling};
use url::Url;

use super::address::web_address;
use crate::host::Host;
use crate::http::HostTransport;

pub const HEADING: &str = "LLM (its key is read from ASKBOOK_API_KEY)";

#[derive(clap::Args)]
pub struct LlmArguments {
    /// The base URL of the model that writes answers, such as http://localhost:11434/v1 [default: none, so answers are
    /// quotations]
    #[arg(long, value_name = "URL", help_heading = HEADING)]
    endpoint: Option<String>,
    /// The model's name at that endpoint; leave it out for Askbook's proxy
    #[arg(long, value_name = "NAME", help_heading = HEADING, requires = "endpoint")]
    model: Option<String>,
    /// Whose API the endpoint has: openai-compatible, openai, openrouter, gemini, ollama, llama.cpp or anthropic
    /// [default: guessed from the URL]
    #[arg(long, value_name = "NAME", help_heading = HEADING, requires = "endpoint")]
    provider: Option<Provider>,
    /// Send this site as the request's origin, for a proxy that serves only its author's sites
    #[arg(long, value_name = "URL", help_heading = HEADING, requires = "endpoint", value_parser = web_address)]
    origin: Option<Url>,
    /// The book's title, which prompts tell the model
    #[arg(long, help_heading = HEADING, requires = "endpoint")]
    title: Option<String>,
}

impl LlmArguments {
    pub fn model<'a, H: Host>(&self, host: &'a H, sampling: Sampling) -> Option<RemoteModel<HostTransport<'a, H>>> {
        let endpoint = LlmEndpoint {
            endpoint: self.endpoint.clone()?,
            model: self.model.clone(),
            provider: self.provider,
            api_key: host.env("ASKBOOK_API_KEY"),
            sampling,
            ..LlmEndpoint::default()
        };
        Some(RemoteModel { endpoint, transport: HostTransport::for_site(host, self.origin.as_ref()) })
    }

    pub fn settings(&self, prompt: PromptOptions) -> Result<Settings, Problem> {
        let options = BookOptions { prompt: Some(prompt), title: self.title.clone(), ..BookOptions::default() };
        let usual = Settings::new(&options)?;
        Ok(Settings {
            // The limits guard an author's budget from readers, and here the author is asking.
            limits: QuestionLimits::new(Some(1), Some(usize::MAX))?,
            saves_drafts: false,
            ..usual
        })
    }
}

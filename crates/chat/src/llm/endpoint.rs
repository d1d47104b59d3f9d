//! Where a model is, who provides it, and how it should sample.

use askbook_protocol::{Dialect, LlmEndpoint, Problem, Provider, Sampling};

use crate::service::{Address, Service, clean_key};

/// Fills the gaps of `given` from `defaults`, and spells `deterministic` out. It outranks a default temperature.
fn merge_sampling(given: &Sampling, defaults: &Sampling) -> Sampling {
    let deterministic = given.deterministic.or(defaults.deterministic) == Some(true);
    let default_temperature = if given.deterministic == Some(true) { None } else { defaults.temperature };
    Sampling {
        max_tokens: given.max_tokens.or(defaults.max_tokens),
        temperature: given.temperature.or(default_temperature).or(deterministic.then_some(0.0)),
        top_k: given.top_k.or(defaults.top_k),
        seed: given.seed.or(defaults.seed).or(deterministic.then_some(0)),
        deterministic: None,
    }
}

/// An endpoint that has been checked, with the sampling for one question.
pub(super) struct Target<'a> {
    pub address: Address<'a>,
    pub dialect: &'static Dialect,
    pub model: Option<&'a str>,
    pub key: Option<&'a str>,
    pub sampling: Sampling,
}

impl<'a> Target<'a> {
    pub fn new(endpoint: &'a LlmEndpoint, overrides: &Sampling) -> Result<Self, Problem> {
        let address = Address::parse(&endpoint.endpoint)?;
        Ok(Self {
            dialect: endpoint.provider.map_or_else(|| address.dialect(), Dialect::of),
            address,
            model: endpoint.model.as_deref().map(str::trim).filter(|model| !model.is_empty()),
            key: clean_key(endpoint.api_key.as_deref(), Service::Llm)?,
            sampling: merge_sampling(overrides, &endpoint.sampling),
        })
    }
}

/// Finds the mistakes in an address or a key that need no request to find.
pub fn check_endpoint(endpoint: &LlmEndpoint) -> Result<(), Problem> {
    Target::new(endpoint, &Sampling::default()).map(drop)
}

/// Whether a model runs in Ollama or llama.cpp, where contexts are small and reading is slow. An address cannot tell:
/// an author tries the site's proxy on their own machine too.
pub fn is_local_server(endpoint: &LlmEndpoint) -> bool {
    Target::new(endpoint, &Sampling::default())
        .is_ok_and(|target| matches!(target.dialect.provider, Provider::Ollama | Provider::LlamaCpp))
}

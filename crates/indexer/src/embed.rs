//! Gives every passage its vector: from the cache, from a local model or from a service.

use std::cmp::Reverse;

use askbook_chat::{Address, RemoteEmbeddings};
use askbook_core::{ChunkedDocument, Embeddings, EncoderPart, QuantizedVector, RemoteEncoder};
use askbook_protocol::Problem;
use askbook_protocol::indexing::{Progress, Remote, Report, Stage};

use crate::cache::{self, EncoderCache};
use crate::host::{EmbeddingJob, Host};
use crate::http::HostTransport;
use crate::model::{self, LocalModel};
use crate::options::{Encoder, IndexOptions};
use crate::trust;

/// The environment variable that holds the key of an embedding service.
pub const KEY_VARIABLE: &str = "ASKBOOK_EMBEDDINGS_KEY";
/// Its vector shows what an encoder does today, which its name alone does not.
const PROBE: &str = "Askbook checks its encoder with this sentence.";
const NO_PUBLIC_ENDPOINT: &str = "the index does not hold the embedding service's address, so readers search by keywords \
    unless their page gives one; to publish an address, give it as --public-endpoint, or as the plugin's publicEndpoint";
/// Passages between two saves to the cache.
const REMOTE_BATCH: usize = 64;

/// The embedding step of one build.
pub struct EmbeddingStep<'a, H> {
    pub host: &'a H,
    pub options: &'a IndexOptions,
    pub report: &'a mut Report,
    pub progress: &'a mut dyn FnMut(Progress),
}

impl<'a, H: Host> EmbeddingStep<'a, H> {
    /// Fills in the vectors and token counts of `documents`. `None` if the index is to have keywords alone.
    pub async fn run(mut self, documents: &mut [ChunkedDocument]) -> Result<Option<Embeddings>, Problem> {
        let name = match &self.options.encoder {
            Encoder::None => return Ok(None),
            Encoder::Remote(remote) => return self.remote(remote, documents).await.map(Some),
            Encoder::Local(name) => name,
        };
        let is_english = self.report.language == "en";
        let cache = self.cache_folder();
        match model::load(self.host, name, is_english, &cache, &mut self.report.notes, self.progress).await? {
            Some(model) => self.local(name, &model, documents).await.map(Some),
            None => {
                let name = model::short_name(name);
                let language = match self.report.language.as_str() {
                    "und" => "unknown".into(),
                    code => format!("\"{code}\""),
                };
                self.report.notes.push(format!(
                    "{name} knows only English and the book's language is {language}, so the index has keywords \
                     alone. Name a multilingual model or an embedding service, or set the language if this one is wrong"
                ));
                Ok(None)
            }
        }
    }

    async fn local(
        &mut self,
        name: &str,
        local: &LocalModel,
        documents: &mut [ChunkedDocument],
    ) -> Result<Embeddings, Problem> {
        let LocalModel { model, folder } = local;
        let encoder = model.passage_encoder();
        let probe: Vec<u32> = encoder.embed(PROBE).into_iter().map(f32::to_bits).collect();
        let mut cache = self.open_cache(&format!("{} {probe:x?}", model.fingerprint()));
        let texts = embedding_texts(documents);
        let missing = missing(&texts, &mut cache);
        let threads = self.options.threads.unwrap_or_else(|| self.host.cores()).max(1);
        let job = EmbeddingJob { encoder: &encoder, model_folder: folder, texts: &missing, threads };
        let mut done = |at: usize, vector| {
            cache.insert(missing[at], vector);
            self.report.embedded += 1;
            (self.progress)(Progress { stage: Stage::Embed, done: self.report.embedded, total: missing.len() });
        };
        self.host.embed(&job, &mut done).await?;

        let mut parts = cache.shared_parts(|| model.shared_parts());
        parts.push(model.book_part(texts.iter().map(String::as_str)));
        for passage in documents.iter_mut().flat_map(|document| &mut document.passages) {
            passage.token_count = model.count_tokens(&passage.text) as u32;
        }
        self.assign(cache, &texts, documents)?;
        Ok(Embeddings {
            model: model::short_name(name).into(),
            remote: None,
            parts: parts
                .into_iter()
                .map(|part| EncoderPart { name: part.name, bytes: part.bytes, eager: part.eager })
                .collect(),
            folder: self.options.encoder_folder.clone().unwrap_or_default(),
        })
    }

    async fn remote(&mut self, remote: &Remote, documents: &mut [ChunkedDocument]) -> Result<Embeddings, Problem> {
        let transport = HostTransport::new(self.host);
        let mut service = RemoteEmbeddings {
            endpoint: remote.endpoint.clone(),
            model: remote.model.clone(),
            api_key: self.host.env(KEY_VARIABLE),
            dimensions: remote.dimensions,
            model_width: None,
            query_prefix: remote.query_prefix.clone(),
        };
        let endpoint = remote.public_endpoint.as_deref().map(str::trim);
        match endpoint {
            Some(endpoint) => check_publishable(endpoint, service.api_key.as_deref())?,
            None => self.report.notes.push(NO_PUBLIC_ENDPOINT.into()),
        }
        let model_width = service.embed_passages(&transport, &[PROBE.into()], &mut |_| {}).await?.model_width;
        service.model_width = Some(model_width);
        endpoint.inspect(|endpoint| trust::remember(self.host, endpoint));

        let mut cache =
            self.open_cache(&format!("{} {} {model_width} {:?}", remote.endpoint, remote.model, remote.dimensions));
        let texts = embedding_texts(documents);
        let missing = missing(&texts, &mut cache);
        for batch in missing.chunks(REMOTE_BATCH) {
            let batch: Vec<String> = batch.iter().map(|&text| text.into()).collect();
            let (before, total) = (self.report.embedded, missing.len());
            let mut progress = |done| (self.progress)(Progress { stage: Stage::Embed, done: before + done, total });
            let embedded = service.embed_passages(&transport, &batch, &mut progress).await?;
            batch.iter().zip(embedded.vectors).for_each(|(text, vector)| cache.insert(text, vector));
            cache.flush();
            self.report.embedded += batch.len();
        }
        self.assign(cache, &texts, documents)?;
        let (endpoint, query_prefix) = (endpoint.map(Into::into), service.query_prefix().into());
        let record = RemoteEncoder { endpoint, query_prefix, model_width: model_width as u32 };
        Ok(Embeddings { model: service.model, remote: Some(record), ..Embeddings::default() })
    }

    fn cache_folder(&self) -> String {
        self.options.cache.clone().unwrap_or_else(|| cache::default_folder(self.host))
    }

    fn open_cache(&self, identity: &str) -> EncoderCache<'a, H> {
        EncoderCache::open(self.host, &self.cache_folder(), identity, self.host.now_ms())
    }

    fn assign(
        &mut self,
        mut cache: EncoderCache<H>,
        texts: &[String],
        documents: &mut [ChunkedDocument],
    ) -> Result<(), Problem> {
        let mut texts = texts.iter();
        for document in documents {
            let own = texts.by_ref().take(document.passages.len());
            document.vectors =
                own.filter_map(|text| cache.get(text).map(QuantizedVector::new)).collect::<Result<_, _>>()?;
        }
        self.report.warnings.extend(cache.close());
        Ok(())
    }
}

fn embedding_texts(documents: &[ChunkedDocument]) -> Vec<String> {
    documents.iter().flat_map(|document| &document.passages).map(|passage| passage.embedding_text()).collect()
}

/// The distinct texts that have no vector yet. The longest come first, so that the threads end together.
fn missing<'t>(texts: &'t [String], cache: &mut EncoderCache<impl Host>) -> Vec<&'t str> {
    let mut missing: Vec<&str> = texts.iter().map(String::as_str).filter(|text| cache.get(text).is_none()).collect();
    missing.sort_unstable_by_key(|&text| (Reverse(text.len()), text));
    missing.dedup();
    missing
}

/// The index is public, so the address that it records must hold no secret.
fn check_publishable(endpoint: &str, key: Option<&str>) -> Result<(), Problem> {
    Address::parse(endpoint)?;
    let query = endpoint.split_once('?').unwrap_or_default().1.to_lowercase();
    let holds_key = key.map(str::trim).is_some_and(|key| key.len() >= 8 && endpoint.contains(key));
    if holds_key || ["key=", "token=", "secret="].iter().any(|name| query.contains(name)) {
        let message = format!(
            "The public endpoint is written into the index, so it must hold no key. Put the key in {KEY_VARIABLE}."
        );
        return Err(Problem::new("invalid_option", message));
    }
    Ok(())
}

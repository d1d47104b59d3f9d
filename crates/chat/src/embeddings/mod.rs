//! Embeddings from any OpenAI-compatible service: batches, retries, shortening and width checks.

use askbook_protocol::Problem;
use serde_json::Value;

use crate::service::{Address, Failure, HttpRequest, Retries, Service, Transport, clean_key, fetch_json, object};

const BATCH_TEXTS: usize = 32;
const BATCH_BYTES: usize = 48_000;

/// The prefixes that model families are trained with: part of the name, then for a query, then for a passage.
const PREFIXES: [(&str, &str, &str); 3] = [
    ("qwen3-embedding", "Instruct: Given a question, retrieve passages of a book that answer it\nQuery: ", ""),
    ("nomic-embed-text", "search_query: ", "search_document: "),
    ("e5-", "query: ", "passage: "),
];

/// How long to keep trying.
struct RetryPolicy {
    timeout_ms: u32,
    retries: u32,
    max_retry_after_ms: u32,
    retry_network: bool,
}

/// A reader is waiting, and keywords can answer instead.
const FOR_QUERY: RetryPolicy =
    RetryPolicy { timeout_ms: 8000, retries: 1, max_retry_after_ms: 1000, retry_network: false };
/// A build has time, and much to lose.
const FOR_BUILD: RetryPolicy =
    RetryPolicy { timeout_ms: 120_000, retries: 4, max_retry_after_ms: 90_000, retry_network: true };

/// An embedding model behind an `/embeddings` endpoint. It has no `Debug`, so that the key cannot be logged by accident.
#[derive(Clone, Default)]
pub struct RemoteEmbeddings {
    /// A base URL such as `https://example.org/v1`.
    pub endpoint: String,
    /// The model's name.
    pub model: String,
    /// Sent to the endpoint and nowhere else.
    pub api_key: Option<String>,
    /// Vectors are cut to this width. Servers ignore or refuse a `dimensions` field, so none is sent.
    pub dimensions: Option<usize>,
    /// The width that the model gave when the index was built. Any other means that the model has changed.
    pub model_width: Option<usize>,
    /// Put before each question. `None` takes the prefix that the model's family is known to need.
    pub query_prefix: Option<String>,
}

/// The vectors of some passages.
#[derive(Debug, PartialEq)]
pub struct Embedded {
    /// One unit vector for each text, in order.
    pub vectors: Vec<Vec<f32>>,
    /// Their width before they were cut, or 0 if there are none.
    pub model_width: usize,
}

impl RemoteEmbeddings {
    fn usual_prefixes(&self) -> (&'static str, &'static str) {
        let model = self.model.to_ascii_lowercase();
        let family = PREFIXES.iter().find(|(name, ..)| model.contains(name) && !model.contains("-instruct"));
        family.map_or(("", ""), |&(_, query, passage)| (query, passage))
    }

    /// What is put before each question.
    pub fn query_prefix(&self) -> &str {
        self.query_prefix.as_deref().unwrap_or(self.usual_prefixes().0)
    }

    /// Embeds a question. It gives up within seconds.
    pub async fn embed_query(&self, transport: &impl Transport, text: &str) -> Result<Vec<f32>, Problem> {
        let texts = [text.into()];
        let mut embedded = self.embed(transport, self.query_prefix(), &texts, &FOR_QUERY, &mut |_| {}).await?;
        Ok(embedded.vectors.pop().unwrap_or_default())
    }

    /// Embeds passages in batches. `progress` is told how many are done.
    pub async fn embed_passages(
        &self,
        transport: &impl Transport,
        texts: &[String],
        progress: &mut dyn FnMut(usize),
    ) -> Result<Embedded, Problem> {
        self.embed(transport, self.usual_prefixes().1, texts, &FOR_BUILD, progress).await
    }

    async fn embed(
        &self,
        transport: &impl Transport,
        prefix: &str,
        texts: &[String],
        policy: &RetryPolicy,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Embedded, Problem> {
        let address = Address::parse(&self.endpoint)?;
        let key = clean_key(self.api_key.as_deref(), Service::Embeddings)?;
        let explain = |failure: Failure| failure.problem(Service::Embeddings, address.origin, key);
        let url = address.join(if address.is_ollama() { "/v1" } else { "" }, "/embeddings");
        let model = Some(self.model.as_str()).filter(|model| !model.is_empty());

        let mut vectors = Vec::with_capacity(texts.len());
        let mut model_width = self.model_width.filter(|&width| width > 0);
        let mut batch_texts = BATCH_TEXTS;
        while vectors.len() < texts.len() {
            let batch = next_batch(&texts[vectors.len()..], batch_texts);
            // Services refuse an empty text.
            let input = batch.iter().map(|text| [prefix, if text.is_empty() { " " } else { text }].concat()).collect();
            let request = HttpRequest::json(url.clone(), key, &object([("model", model.into()), ("input", input)]));
            let reply = match fetch_with_retries(transport, &request, policy).await {
                Err(failure) if failure.is_too_long() && batch.len() > 1 => {
                    batch_texts = batch.len() / 2;
                    continue;
                }
                reply => reply.map_err(explain)?,
            };
            for vector in read_vectors(&reply, batch.len()).ok_or_else(|| explain(Failure::bad_reply()))? {
                self.check_width(vector.len(), *model_width.get_or_insert(vector.len()))?;
                vectors.push(self.shorten(vector).ok_or_else(|| explain(Failure::bad_reply()))?);
            }
            progress(vectors.len());
        }
        Ok(Embedded { vectors, model_width: model_width.unwrap_or(0) })
    }

    fn check_width(&self, width: usize, model_width: usize) -> Result<(), Problem> {
        let complaint = match self.dimensions {
            _ if width != model_width => format!("not {model_width} as before. Use the model that built the index"),
            Some(dimensions) if width < dimensions => {
                format!("fewer than the {dimensions} needed. Check the model, or lower the dimensions")
            }
            _ => return Ok(()),
        };
        let message = format!("The embeddings service gave vectors of {width} numbers, {complaint}.");
        Err(Problem::new("embeddings_wrong_width", message))
    }

    /// Cuts a vector and scales it to length 1, unless it has no direction.
    fn shorten(&self, mut vector: Vec<f32>) -> Option<Vec<f32>> {
        vector.truncate(self.dimensions.unwrap_or(usize::MAX));
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        length.is_normal().then(|| vector.iter().map(|value| value / length).collect())
    }
}

/// At least one text, and as many more as the limits allow.
fn next_batch(texts: &[String], max_texts: usize) -> &[String] {
    let mut bytes = 0;
    let fitting = texts.iter().take(max_texts).take_while(|text| {
        bytes += text.len();
        bytes <= BATCH_BYTES
    });
    &texts[..fitting.count().max(1)]
}

async fn fetch_with_retries(
    transport: &impl Transport,
    request: &HttpRequest,
    policy: &RetryPolicy,
) -> Result<Value, Failure> {
    let mut retries = Retries::new(policy.retries, policy.max_retry_after_ms);
    loop {
        let mut failure = match fetch_json(transport, request, policy.timeout_ms).await {
            Ok(reply) => return Ok(reply),
            Err(failure) => failure,
        };
        failure.is_transient |= policy.retry_network && failure.is_network();
        retries.pause(transport, failure).await?;
    }
}

/// The reply's vectors in the order of their texts, if there is exactly one for each.
fn read_vectors(reply: &Value, count: usize) -> Option<Vec<Vec<f32>>> {
    let items = reply["data"].as_array().filter(|items| items.len() == count)?;
    let mut vectors = vec![None; count];
    for (position, item) in items.iter().enumerate() {
        let index = item["index"].as_u64().map_or(Some(position), |index| index.try_into().ok())?;
        let numbers = item["embedding"].as_array()?.iter().map(|number| Some(number.as_f64()? as f32));
        *vectors.get_mut(index)? = Some(numbers.collect::<Option<_>>()?);
    }
    vectors.into_iter().collect()
}

#[cfg(test)]
mod tests;

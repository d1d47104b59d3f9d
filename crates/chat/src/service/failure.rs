//! Sorts what went wrong with a service into stable codes, each with advice, and keeps the key out of messages.

use askbook_core::{parse_json, to_json};
use askbook_protocol::{Problem, one_line, shorten};
use serde_json::Value;

use super::transport::Fault;

const MAX_DETAIL_CHARS: usize = 400;
/// Providers echo parts of a key, so any run of this many of its characters is hidden.
const KEY_FRAGMENT: usize = 8;
/// How providers say that the input is too long. Few have a code for it.
const OVERFLOW_SIGNS: [&str; 9] = [
    "context_length",
    "context_size",
    "context length",
    "context size",
    "context window",
    "prompt is too long",
    "too large to process",
    "input token count",
    "maximum number of tokens",
];

/// What was called.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Service {
    Llm,
    Embeddings,
    Search,
}

impl Service {
    pub fn code(self, suffix: &str) -> String {
        match self {
            Self::Llm => format!("llm_{suffix}"),
            Self::Embeddings => format!("embeddings_{suffix}"),
            Self::Search => "retriever_failed".into(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Llm => "The AI service",
            Self::Embeddings => "The embeddings service",
            Self::Search => "The search service",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Stopped,
    Unauthorized,
    PaymentRequired,
    Forbidden,
    /// Askbook's proxy turned the caller away, and its own message says why.
    CallerRefused,
    NotFound,
    Timeout,
    RateLimited,
    BudgetSpent,
    Unavailable,
    BadRequest,
    ContextOverflow,
    StreamError,
    Stalled,
    ConnectionLost,
    Unreachable,
    BadReply,
    Refused,
}

impl Kind {
    /// The code's suffix, and a sentence to follow the service's name.
    fn describe(self, service: Service) -> (&'static str, &'static str) {
        match self {
            Self::Stopped => ("stopped", "was not waited for, as the request was cancelled."),
            Self::Unauthorized => ("unauthorized", "needs a valid API key. Check the key, or sign in again."),
            Self::PaymentRequired => {
                ("payment_required", "says that the account is out of credit. Add credit, or use another key.")
            }
            Self::Forbidden => {
                ("forbidden", "does not allow this request. Reword it, or check what the key may be used for.")
            }
            Self::CallerRefused => ("forbidden", "turned this caller away."),
            Self::NotFound if service == Service::Search => ("", "has no such collection. Run `askbook qdrant`."),
            Self::Stalled if service == Service::Search => ("", "did not answer in time."),
            Self::BudgetSpent if service == Service::Search => ("", "has used this site's budget for today."),
            Self::ContextOverflow if service == Service::Search => ("", "found the search too long."),
            Self::NotFound => (
                "not_found",
                "has no such address or model. Check the model's name and the endpoint, which usually ends in /v1.",
            ),
            Self::Timeout => ("timeout", "timed out. Try again."),
            Self::RateLimited => ("rate_limited", "is getting too many requests. Try again later."),
            Self::BudgetSpent => {
                ("budget_spent", "has used this site's budget for today. Try again tomorrow, or use a key of your own.")
            }
            Self::Unavailable => ("unavailable", "is not working at the moment. Try again later."),
            Self::BadRequest => {
                ("bad_request", "did not accept the request. Check the model, the provider and the other settings.")
            }
            Self::ContextOverflow if service == Service::Embeddings => (
                "context_overflow",
                "found a text too long for its model. Use shorter passages, or raise the server's limit.",
            ),
            Self::ContextOverflow => (
                "context_overflow",
                "found the prompt too long. Start a new chat, select less text, or lower maxContextChars.",
            ),
            Self::StreamError => ("stream_error", "failed while it was answering. Try again."),
            Self::Stalled => {
                ("stalled", "stopped responding. Try again; a slow local model may need a larger timeoutMs.")
            }
            Self::ConnectionLost => {
                ("connection_lost", "was cut off before it finished. Check the connection and try again.")
            }
            Self::Unreachable => ("unreachable", "could not be reached. Check the endpoint and the connection."),
            Self::BadReply => (
                "bad_reply",
                "sent something that is not an API reply. Check the endpoint, which usually ends in /v1, and the provider.",
            ),
            Self::Refused => ("refused", "declined to answer. Reword the question."),
        }
    }
}

/// A failed call. It may hold the key until [`Failure::problem`] has hidden it.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    kind: Kind,
    status: Option<u16>,
    /// The provider's or the transport's own words.
    detail: String,
    /// All of the provider's error in lower case, since a gateway puts the cause beside its own message.
    whole: String,
    /// Whether the same request may well succeed in a moment.
    pub is_transient: bool,
    pub retry_after_seconds: Option<u32>,
}

impl Failure {
    fn new(kind: Kind, detail: &str) -> Self {
        let (detail, whole) = (detail.into(), String::new());
        Self { kind, status: None, detail, whole, is_transient: false, retry_after_seconds: None }
    }

    pub fn bad_reply() -> Self {
        Self::new(Kind::BadReply, "")
    }

    pub fn refused(explanation: &str) -> Self {
        Self::new(Kind::Refused, explanation)
    }

    pub fn before_reply(fault: Fault) -> Self {
        match fault {
            Fault::Network(cause) => Self::new(Kind::Unreachable, &cause),
            other => Self::during_reply(other),
        }
    }

    pub fn during_reply(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Stopped => Kind::Stopped,
            Fault::TimedOut => Kind::Stalled,
            Fault::Network(_) => Kind::ConnectionLost,
        };
        Self::new(kind, "")
    }

    /// Reads an HTTP error, whose body may be JSON, plain text or a gateway's HTML.
    pub fn from_status(status: u16, body: &[u8], retry_after: Option<&str>) -> Self {
        if status < 400 {
            return Self::new(Kind::BadReply, "It redirects, and a request with a key is never passed on.");
        }
        let text = String::from_utf8_lossy(body);
        let plain = || Value::from(if text.trim_start().starts_with('<') { "" } else { &text });
        let reply = parse_json(&String::from_utf8_lossy(body)).unwrap_or_else(|_| plain());
        let retry_after_seconds = retry_after.and_then(|seconds| seconds.trim().parse().ok());
        let mut failure = Self::classify(status, error_of(&reply).unwrap_or(&reply));
        // Askbook's proxy has tried each of its models, and asking again would only spend more of their quotas.
        failure.is_transient &= retry_after_seconds.is_some() || !failure.whole.contains("askbook_no_model");
        Self { status: Some(status), retry_after_seconds, ..failure }
    }

    /// The error that a reply or event carries in spite of HTTP 200.
    pub fn inside(reply: &Value) -> Option<Self> {
        error_of(reply).map(Self::in_stream)
    }

    pub fn in_stream(error: &Value) -> Self {
        let code = &error["code"];
        let numeric = code.as_u64().and_then(|it| it.try_into().ok()).or_else(|| code.as_str()?.parse().ok());
        let named = || {
            let names = [code, &error["type"], &error["metadata"]["error_type"]];
            let statuses = [
                ("rate_limit", 429),
                ("overloaded", 529),
                ("server", 500),
                ("api_error", 500),
                ("authentication", 401),
            ];
            let named = |word| names.iter().any(|name| name.as_str().is_some_and(|name| name.contains(word)));
            statuses.into_iter().find(|(word, _)| named(*word)).map(|(_, status)| status)
        };
        let mut failure = Self::classify(numeric.or_else(named).unwrap_or(400), error);
        if matches!(failure.kind, Kind::Unavailable | Kind::BadRequest | Kind::BadReply) {
            failure.kind = Kind::StreamError;
        }
        failure
    }

    fn classify(status: u16, error: &Value) -> Self {
        let whole = to_json(error).to_ascii_lowercase();
        let says = |signs: &[&str]| signs.iter().any(|sign| whole.contains(sign));
        let kind = match status {
            ..400 => Kind::BadReply,
            401 => Kind::Unauthorized,
            402 => Kind::PaymentRequired,
            _ if says(&["askbook_budget_spent"]) => Kind::BudgetSpent,
            // OpenAI says this with 429, Anthropic and Gemini with 400.
            _ if says(&["insufficient_quota", "credit balance"]) => Kind::PaymentRequired,
            400 if says(&["api key not valid", "api_key_invalid", "valid api key"]) => Kind::Unauthorized,
            403 if says(&["askbook_"]) => Kind::CallerRefused,
            403 => Kind::Forbidden,
            404 | 405 => Kind::NotFound,
            408 => Kind::Timeout,
            429 => Kind::RateLimited,
            _ if status == 413 || says(&OVERFLOW_SIGNS) => Kind::ContextOverflow,
            400..=499 | 501 => Kind::BadRequest,
            _ => Kind::Unavailable,
        };
        let detail = match [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str) {
            Some(words) => words.into(),
            // Servers that validate against a schema list what they refused, in no common form.
            None if kind == Kind::BadRequest && !error.is_null() => to_json(error),
            None => String::new(),
        };
        let is_transient = matches!(kind, Kind::Timeout | Kind::RateLimited | Kind::Unavailable);
        Self { is_transient, whole, ..Self::new(kind, &detail) }
    }

    pub fn is_stop(&self) -> bool {
        self.kind == Kind::Stopped
    }

    pub fn is_too_long(&self) -> bool {
        self.kind == Kind::ContextOverflow
    }

    /// Whether the connection failed, and not the service.
    pub fn is_network(&self) -> bool {
        matches!(self.kind, Kind::Unreachable | Kind::ConnectionLost | Kind::Stalled)
    }

    /// Whether the server refused the request and named this field or word, which is in lower case.
    pub fn blames(&self, field: &str) -> bool {
        self.kind == Kind::BadRequest && self.whole.contains(field)
    }

    /// What a reader is told about a call to the service at `origin`.
    /// The widget finds the origin in its message, and the service's own words in the brackets that end it.
    pub fn problem(&self, service: Service, origin: &str, key: Option<&str>) -> Problem {
        let (suffix, advice) = self.kind.describe(service);
        let name = service.name();
        let mut message =
            if origin.is_empty() { format!("{name} {advice}") } else { format!("{name} at {origin} {advice}") };
        if let Some(seconds) = self.retry_after_seconds.filter(|&seconds| seconds > 0) {
            message += &format!(" It asks for a pause of {seconds} s.");
        }
        let detail = hide_key(&one_line(&self.detail), key);
        message += &match (self.status, shorten(&detail, MAX_DETAIL_CHARS).as_str()) {
            _ if self.kind == Kind::Unreachable => format!(" {detail}"),
            (None, "") => String::new(),
            (None, detail) => format!(" ({detail})"),
            (Some(status), "") => format!(" (HTTP {status})"),
            (Some(status), detail) => format!(" (HTTP {status}: {detail})"),
        };
        Problem::new(service.code(suffix), message)
    }
}

/// Gemini wraps its error in an array, OpenRouter may put one inside a choice, and Qdrant puts it in the status.
fn error_of(reply: &Value) -> Option<&Value> {
    let places = [&reply["error"], &reply[0]["error"], &reply["choices"][0]["error"], &reply["status"]["error"]];
    places.into_iter().find(|error| error.is_object() || error.as_str().is_some_and(|text| !text.is_empty()))
}

/// Replaces each word that holds the key or a fragment of it. A key has no spaces, and is ASCII.
fn hide_key(line: &str, key: Option<&str>) -> String {
    let Some(key) = key else { return line.into() };
    let length = key.len().min(KEY_FRAGMENT);
    let leaks = |word: &str| (0..=key.len() - length).any(|at| word.contains(&key[at..at + length]));
    line.split(' ')
        .take(MAX_DETAIL_CHARS)
        .map(|word| if leaks(word) { "[key]" } else { word })
        .collect::<Vec<_>>()
        .join(" ")
}

//! The network and the clock, which the caller lends.

/// A POST request. Its header values are visible ASCII.
#[derive(Clone)]
pub struct HttpRequest {
    /// Where it goes.
    pub url: String,
    /// Lower-case names, with their values. One may hold the API key.
    pub headers: Vec<(&'static str, String)>,
    /// JSON.
    pub body: String,
}

/// The head of a response, of any status.
pub struct HttpResponse<Body> {
    /// The HTTP status.
    pub status: u16,
    /// The `Retry-After` header.
    pub retry_after: Option<String>,
    /// What [`Transport::read`] reads. Dropping it must end the request.
    pub body: Body,
}

/// Why a transport gave nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The caller cancelled.
    Stopped,
    /// The time ran out.
    TimedOut,
    /// The connection failed. The text gives the cause, or the likely ones.
    Network(String),
}

/// The network and the clock.
#[expect(async_fn_in_trait, reason = "no caller moves these futures between threads")]
pub trait Transport {
    /// A response body that is being read.
    type Body;

    /// Posts the request and waits for the head of its response. It must not follow redirects, which could pass the key on.
    async fn send(&self, request: &HttpRequest, timeout_ms: u32) -> Result<HttpResponse<Self::Body>, Fault>;

    /// The next bytes, or `None` at the end.
    async fn read(&self, body: &mut Self::Body, timeout_ms: u32) -> Result<Option<Vec<u8>>, Fault>;

    /// Waits between attempts.
    async fn sleep(&self, ms: u32) -> Result<(), Fault>;

    /// Milliseconds since any fixed moment.
    fn now_ms(&self) -> f64;
}

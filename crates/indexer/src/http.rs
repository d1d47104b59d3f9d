//! The HTTP rules that both hosts share: which proxy to use, and how to reach a service.

use askbook_chat::{Fault, HttpRequest, HttpResponse, Transport};
use url::Url;

use crate::host::{Host, Request, Response};

/// How many redirects a download follows.
pub const MAX_REDIRECTS: usize = 8;

/// Sends a GET, or with a `body` a POST, through the proxy that the environment names for it.
pub async fn send<H: Host>(
    host: &H,
    url: &str,
    headers: &[(&'static str, String)],
    body: Option<&str>,
    timeout_ms: u32,
) -> Result<Response<H::Body>, Fault> {
    send_as(host, None, url, headers, body, timeout_ms).await
}

/// As [`send`], with another method if one is given.
pub async fn send_as<H: Host>(
    host: &H,
    method: Option<&str>,
    url: &str,
    headers: &[(&'static str, String)],
    body: Option<&str>,
    timeout_ms: u32,
) -> Result<Response<H::Body>, Fault> {
    let proxy = proxy_for(url, |name| host.env(&name.to_lowercase()).or_else(|| host.env(name)));
    let mut headers = headers.to_vec();
    headers.push(("user-agent", concat!("askbook/", env!("CARGO_PKG_VERSION")).into()));
    let method = method.unwrap_or(if body.is_some() { "POST" } else { "GET" });
    host.send(&Request { method, url, proxy: proxy.as_deref(), headers: &headers, body, timeout_ms }).await
}

/// Where a `Location` header in the reply from `url` points.
pub fn redirected(url: &Url, location: &str) -> Result<Url, String> {
    url.join(location).map_err(|error| format!("the server redirects to a malformed address ({error})"))
}

/// Why a download failed, in words.
pub fn cause(fault: Fault) -> String {
    match fault {
        Fault::Network(cause) => cause,
        _ => "the server stopped answering".into(),
    }
}

fn proxy_for(url: &str, env: impl Fn(&str) -> Option<String>) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let name = url.host_str()?;
    let name_and_port = format!("{name}:{}", url.port_or_known_default()?);
    let exceptions = env("NO_PROXY").unwrap_or_default().to_lowercase();
    let is_excepted = exceptions.split([',', ' ']).chain(["localhost", "127.0.0.1", "[::1]"]).any(|exception| {
        let domain = exception.trim_start_matches(['*', '.']);
        let is_within = name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        exception == "*" || exception == name_and_port || (!domain.is_empty() && is_within)
    });
    if is_excepted {
        return None;
    }
    let proxy = env(if url.scheme() == "https" { "HTTPS_PROXY" } else { "HTTP_PROXY" }).or_else(|| env("ALL_PROXY"));
    proxy.map(|proxy| if proxy.contains("://") { proxy } else { format!("http://{proxy}") })
}

/// Lets `askbook-chat` reach LLM and embedding services through a host.
pub struct HostTransport<'a, H> {
    host: &'a H,
    /// The site in whose name it calls, for a proxy that serves only some.
    origin: Option<String>,
}

impl<'a, H> HostTransport<'a, H> {
    pub fn new(host: &'a H) -> Self {
        Self { host, origin: None }
    }

    pub fn for_site(host: &'a H, site: Option<&Url>) -> Self {
        Self { host, origin: site.map(|site| site.origin().ascii_serialization()) }
    }
}

impl<H: Host> Transport for HostTransport<'_, H> {
    type Body = H::Body;

    async fn send(&self, request: &HttpRequest, timeout_ms: u32) -> Result<HttpResponse<H::Body>, Fault> {
        let mut headers = request.headers.clone();
        headers.extend(self.origin.clone().map(|origin| ("origin", origin)));
        let reply = send(self.host, &request.url, &headers, Some(&request.body), timeout_ms).await?;
        Ok(HttpResponse {
            status: reply.status,
            retry_after: reply.header("retry-after").map(Into::into),
            body: reply.body,
        })
    }

    async fn read(&self, body: &mut H::Body, _timeout_ms: u32) -> Result<Option<Vec<u8>>, Fault> {
        // The request's own timeout goes on limiting each silence.
        self.host.receive(body).await
    }

    async fn sleep(&self, ms: u32) -> Result<(), Fault> {
        self.host.sleep(ms).await;
        Ok(())
    }

    fn now_ms(&self) -> f64 {
        self.host.now_ms()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirects_may_be_relative() {
        let url = Url::parse("https://a.test/x/y?z=1/2").unwrap();
        let check = |location, expected| assert_eq!(redirected(&url, location).unwrap().as_str(), expected);
        check("http://b.test/f", "http://b.test/f");
        check("//b.test/f", "https://b.test/f");
        check("/f", "https://a.test/f");
        check("f", "https://a.test/x/f");
        check("../f", "https://a.test/f");
        assert!(redirected(&url, "https://[").is_err());
    }

    #[test]
    fn the_proxy_follows_the_scheme_and_the_exceptions() {
        let env = |name: &str| match name {
            "HTTPS_PROXY" => Some("secure.test:3128".into()),
            "ALL_PROXY" => Some("http://any.test".into()),
            "NO_PROXY" => Some(".inner.test, Other.test:8080".into()),
            _ => None,
        };
        let check = |url, expected| assert_eq!(proxy_for(url, env).as_deref(), expected, "{url}");
        check("https://hub.test/a", Some("http://secure.test:3128"));
        check("http://hub.test/a", Some("http://any.test"));
        check("https://winner.test", Some("http://secure.test:3128"));
        check("https://a.inner.test:444/a", None);
        check("http://other.test:8080/", None);
        check("http://localhost:11434/v1", None);
        check("http://[::1]/v1", None);
    }
}

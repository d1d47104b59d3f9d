//! Checks the addresses and keys that people type.

use std::net::Ipv4Addr;

use askbook_protocol::{Dialect, Problem, Provider};
use http::Uri;

use super::failure::Service;

/// Full addresses that people paste in place of the base.
const ROUTES: [&str; 3] = ["/chat/completions", "/messages", "/embeddings"];

/// A service's base URL, taken apart.
pub struct Address<'a> {
    /// The scheme, host and port, or "" for a path on the page's own site.
    pub origin: &'a str,
    /// The host, without its port.
    pub host: &'a str,
    path: &'a str,
    query: &'a str,
}

impl<'a> Address<'a> {
    /// Accepts an http or https URL without credentials, or an absolute path.
    pub fn parse(url: &'a str) -> Result<Self, Problem> {
        // The value is not repeated: it may be a key that was pasted into the wrong field.
        let message = "The endpoint must be a base URL such as https://example.org/v1, with no user name or password.";
        let url = url.trim().split('#').next().unwrap_or_default();
        let (origin, host) = origin_and_host(url).ok_or_else(|| Problem::new("invalid_option", message))?;
        let rest = &url[origin.len()..];
        let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let path = path.trim_end_matches('/');
        let path = ROUTES.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path);
        Ok(Self { origin, host, path, query })
    }

    /// Whether the host is the machine that asks, or one on its private network.
    pub(crate) fn is_local(&self) -> bool {
        matches!(self.host, "localhost" | "[::1]")
            || [".localhost", ".local"].iter().any(|suffix| self.host.ends_with(suffix))
            || self.host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback() || ip.is_private())
    }

    /// The dialect that its host or its port suggests.
    pub(crate) fn dialect(&self) -> &'static Dialect {
        Dialect::guess(self.host, self.origin.rsplit_once(':').and_then(|(_, port)| port.parse().ok()))
    }

    /// Whether this is the port on which Ollama listens by default.
    pub(crate) fn is_ollama(&self) -> bool {
        self.dialect().provider == Provider::Ollama
    }

    /// The URL of a route under the base. `default_path` stands in if the base is a bare origin.
    pub(crate) fn join(&self, default_path: &str, route: &str) -> String {
        let path = if self.path.is_empty() { default_path } else { self.path };
        [self.origin, path, route, self.query].concat()
    }
}

/// Both are empty for an absolute path. `None` if `url` is neither that nor an http or https URL without credentials.
fn origin_and_host(url: &str) -> Option<(&str, &str)> {
    if url.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return None;
    }
    // `Uri` takes only ASCII hosts, but a browser takes any. Letters stand in for other bytes, so lengths still hold.
    let ascii: Vec<u8> = url.bytes().map(|byte| if byte.is_ascii() { byte } else { b'x' }).collect();
    let uri = Uri::try_from(ascii.as_slice()).ok()?;
    match (uri.scheme_str(), uri.authority()) {
        (Some(scheme @ ("http" | "https")), Some(authority)) if !authority.as_str().contains('@') => {
            let start = url.starts_with(scheme).then_some(scheme.len() + "://".len())?;
            Some((url.get(..start + authority.as_str().len())?, url.get(start..start + authority.host().len())?))
        }
        (None, None) if url.starts_with('/') && !url.starts_with("//") => Some(("", "")),
        _ => None,
    }
}

/// Trims a pasted key. One that still cannot go in a header is refused, since browsers throw on it.
pub(crate) fn clean_key(key: Option<&str>, service: Service) -> Result<Option<&str>, Problem> {
    let padding = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let key = key.unwrap_or_default().trim_matches(padding);
    let key = key.strip_prefix("Bearer ").unwrap_or(key);
    if key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(Some(key).filter(|key| !key.is_empty()));
    }
    let message = "The API key holds a space or another character that no key has. Copy it again from the provider.";
    Err(Problem::new(service.code("invalid_key"), message))
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn an_address_keeps_its_parts_as_typed() {
        for (url, host, joined) in [
            (" https://LLM.example:8443/v1/ ", "LLM.example", "https://LLM.example:8443/v1/x"),
            ("http://[::1]:8080", "[::1]", "http://[::1]:8080/base/x"),
            ("https://a.example/v1/chat/completions?v=1&w[]=@#top", "a.example", "https://a.example/v1/x?v=1&w[]=@"),
            ("https://a.example?v=/1", "a.example", "https://a.example/base/x?v=/1"),
            ("https://bücher.example/语", "bücher.example", "https://bücher.example/语/x"),
            ("/api", "", "/api/x"),
        ] {
            let address = Address::parse(url).unwrap();
            assert_eq!((address.host, address.join("/base", "/x").as_str()), (host, joined));
        }
    }

    #[test]
    fn what_is_no_base_url_is_refused() {
        for url in
            ["a.example/v1", "a.example", "*", "?v=1", "https:///v1", r"https://a\b", "https://[::1", "/a\u{a0}b"]
        {
            assert!(Address::parse(url).is_err(), "{url}");
        }
    }

    #[test]
    fn only_loopback_and_private_hosts_are_local() {
        let is_local = |host| Address::parse(&format!("http://{host}:80")).unwrap().is_local();
        assert!(["127.0.0.2", "10.1.2.3", "172.31.0.1", "192.168.0.9", "[::1]", "nas.local"].into_iter().all(is_local));
        assert!(!["172.32.0.1", "10.0.example.org", "local.example"].into_iter().any(is_local));
    }
}

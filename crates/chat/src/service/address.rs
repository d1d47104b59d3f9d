//! Checks the addresses and keys that people type.

use askbook_core::Problem;

use super::Service;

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
        let url = url.trim().split('#').next().unwrap_or_default();
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let after_scheme = base.strip_prefix("https://").or_else(|| base.strip_prefix("http://"));
        let authority = after_scheme.and_then(|rest| rest.split('/').next());
        let well_formed = match authority {
            Some(authority) => !authority.is_empty() && !authority.contains(['@', '\\']),
            None => base.starts_with('/') && !base.starts_with("//"),
        };
        if !well_formed || url.contains(|c: char| c.is_whitespace() || c.is_control()) {
            // The value is not repeated: it may be a key that was pasted into the wrong field.
            let message =
                "The endpoint must be a base URL such as https://example.org/v1, with no user name or password.";
            return Err(Problem::new("invalid_option", message));
        }
        let authority = authority.unwrap_or_default();
        let (origin, path) = base.split_at(after_scheme.map_or(0, |rest| base.len() - rest.len() + authority.len()));
        let host = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(authority, |it| it.0);
        let path = path.trim_end_matches('/');
        let path = ROUTES.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path);
        Ok(Self { origin, host, path, query })
    }

    /// Whether the host is the machine that asks, or one on its private network.
    pub(crate) fn is_local(&self) -> bool {
        let octets: Vec<_> = self.host.split('.').map(|part| part.parse::<u8>().ok()).collect();
        matches!(self.host, "localhost" | "[::1]")
            || [".localhost", ".local"].iter().any(|suffix| self.host.ends_with(suffix))
            || matches!(octets[..], [Some(10 | 127), Some(_), _, _] | [Some(192), Some(168), _, _])
            || matches!(octets[..], [Some(172), Some(16..=31), _, _])
    }

    /// Whether this is the port on which Ollama listens by default.
    pub(crate) fn is_ollama(&self) -> bool {
        self.origin.ends_with(":11434")
    }

    /// The URL of a route under the base. `default_path` stands in if the base is a bare origin.
    pub(crate) fn join(&self, default_path: &str, route: &str) -> String {
        let path = if self.path.is_empty() { default_path } else { self.path };
        [self.origin, path, route, self.query].concat()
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

//! Why a page's request may have failed. Browsers say only "Failed to fetch", whatever the cause.

use super::address::Address;

/// The causes that fit a request for `url` from the origin `page`, each with its remedy.
pub fn likely_causes(url: &str, page: &str, offline: bool) -> String {
    let Ok(address) = Address::parse(url) else { return String::new() };
    let origin = address.origin;
    if offline && !address.is_local() {
        return "The browser says that it is offline.".into();
    }
    if page.starts_with("https:") && origin.starts_with("http:") && !address.is_local() {
        return "An https page may not call a plain http address: use https.".into();
    }

    let mut causes = vec![String::from("the server is not running")];
    if address.is_ollama() {
        causes.push(format!("Ollama was not started with OLLAMA_ORIGINS={page} (CORS)"));
    } else if !origin.is_empty() && origin != page {
        causes
            .push(format!("it does not allow {page} (CORS), or sent an error such as a bad key without CORS headers"));
    }
    if address.is_local() && Address::parse(page).is_ok_and(|page| !page.is_local()) {
        causes.push("the browser was denied access to the local network (see this site's permissions)".into());
    }
    if page.starts_with("https:") && origin.starts_with("http:") {
        causes.push("the browser is Safari, which lets no https page call a local http server".into());
    }
    causes.push("the page's Content-Security-Policy does not list it under connect-src".into());
    format!("Likely causes: {}.", causes.join("; "))
}

#[cfg(test)]
mod tests {
    use super::likely_causes;

    const SITE: &str = "https://book.example";

    #[track_caller]
    fn check(url: &str, page: &str, offline: bool, expected: &[&str]) {
        let text = likely_causes(url, page, offline);
        let signs = ["offline", "use https", "OLLAMA_ORIGINS=https://book.example", "does not allow", "local network"];
        assert_eq!(signs.into_iter().filter(|sign| text.contains(sign)).collect::<Vec<_>>(), expected, "{text}");
    }

    #[test]
    fn safari_is_named_only_for_a_local_server_under_an_https_page() {
        let pairs = [("http://localhost:8080", SITE), ("http://localhost:8080", "http://a.example"), (SITE, SITE)];
        assert_eq!(pairs.map(|(url, page)| likely_causes(url, page, false).contains("Safari")), [true, false, false]);
    }

    #[test]
    fn only_the_causes_that_fit_are_listed() {
        check("https://llm.example/v1", SITE, false, &["does not allow"]);
        check("https://llm.example/v1", SITE, true, &["offline"]);
        check("http://llm.example/v1", SITE, false, &["use https"]);
        check("https://book.example/api", SITE, false, &[]);
        check("http://localhost:11434/v1", SITE, true, &["OLLAMA_ORIGINS=https://book.example", "local network"]);
        check("http://192.168.1.5:8080/v1", SITE, false, &["does not allow", "local network"]);
        check("http://[::1]:8080/v1", "http://localhost:3000", false, &["does not allow"]);
    }
}

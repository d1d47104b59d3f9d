//! What a reader is told of a failure. The library's own messages are worded for the site's author.

use askbook_protocol::Problem;

use crate::model_choice::{SERVICES, Way};

/// Advice for a reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Remedy {
    /// The key of its label.
    pub label: &'static str,
    pub is_in_settings: bool,
}

/// The key of the title for the error with this code. There may be no such label.
pub fn title(code: &str, way: Way) -> String {
    let code = match (code, way) {
        ("not_covered", _) => return "notCovered".into(),
        // The browser's model is called as a site's own function is, and is none of the site's.
        ("llm_function_failed", Way::Browser) => "llm_unavailable",
        // A local server has no provider, account or key.
        ("llm_unauthorized" | "llm_payment_required" | "llm_forbidden" | "llm_bad_request", Way::Local) => {
            "localRefusal"
        }
        ("storage_unavailable", _) => "storage_failed",
        _ => code,
    };
    format!("error.{code}")
}

/// The remedy for the error with this code, given whose model was asked and whether it is known when it will end.
/// `None` if its own message serves a reader.
pub fn remedy(code: &str, way: Way, knows_wait: bool) -> Option<Remedy> {
    if let Some(cause) = code.strip_prefix("llm_") {
        return Some(for_model(cause, way, knows_wait));
    }
    let label = match code {
        "index_unreachable" | "index_truncated" | "wasm_unavailable" => "remedy.connection",
        "import_invalid" => "remedy.import",
        "import_too_new" => "remedy.importNewer",
        "storage_full" => "remedy.storage",
        "storage_failed" | "storage_unavailable" | "retriever_failed" | "engine_failed" => "remedy.retry",
        "storage_too_new" | "index_too_new" | "closed" => "remedy.reload",
        "invalid_option" | "csp_blocked" | "embedding_mismatch" => "remedy.site",
        _ if code.starts_with("index_") => "remedy.site",
        _ => return None,
    };
    Some(Remedy { label, is_in_settings: false })
}

fn for_model(cause: &str, way: Way, knows_wait: bool) -> Remedy {
    let is_limit = matches!(cause, "budget_spent" | "rate_limited");
    let will_pass = is_limit || matches!(cause, "unavailable" | "timeout");
    let is_set_up_wrongly =
        matches!(cause, "unauthorized" | "invalid_key" | "payment_required" | "not_found" | "bad_request");
    let (label, is_in_settings) = match (cause, way) {
        ("context_overflow", _) => ("remedy.shorter", false),
        ("refused", _) => ("remedy.reword", false),
        (_, Way::Browser) => ("remedy.builtIn", true),

        (_, Way::Site) if will_pass && knows_wait => ("remedy.waitOrOwnKey", true),
        _ if will_pass && knows_wait => ("remedy.wait", false),

        ("unreachable", Way::Local) => ("remedy.localServer", true),
        (_, Way::Local) if !is_limit => ("remedy.localSettings", true),

        // A refusal may be for the question or for the caller, so it blames nobody.
        (_, Way::Site) if will_pass || cause == "forbidden" => ("remedy.laterOrOwnKey", true),
        (_, Way::Site) if is_set_up_wrongly || cause == "bad_reply" => ("remedy.siteModel", true),
        (_, Way::Key) if is_set_up_wrongly || cause == "forbidden" => ("remedy.ownModel", true),

        _ if will_pass => ("remedy.later", false),
        ("unreachable" | "connection_lost" | "bad_reply", _) => ("remedy.connection", false),
        _ => ("remedy.retry", false),
    };
    Remedy { label, is_in_settings }
}

/// What the model's server itself said. The library puts that in brackets, after its own advice.
pub fn reason(problem: &Problem) -> Option<&str> {
    let (_, said) = problem.message.strip_suffix(')')?.split_once(". (")?;
    let words = if said.starts_with("HTTP ") { said.split_once(": ").map_or(said, |(_, words)| words) } else { said };
    problem.code.starts_with("llm_").then_some(words)
}

/// Who would answer now, and how the site's own model is reached.
pub struct Models<'a> {
    pub way: Way,
    /// The endpoint that the reader chose, or nothing.
    pub chosen: &'a str,
    /// The site's, or nothing.
    pub site: &'a str,
    pub is_site_function: bool,
}

impl Models<'_> {
    /// Whose model failed. A chat keeps its failures, and the reader may have chosen another since.
    pub fn way_of(&self, problem: &Problem) -> Way {
        if problem.code == "llm_function_failed" {
            return if self.is_site_function && self.way != Way::Browser { Way::Site } else { Way::Browser };
        }
        let named = problem.message.strip_prefix("The AI service at ").and_then(|rest| rest.split(' ').next());
        let Some(origin) = named else { return self.way };
        let is_at = |endpoint: &str| endpoint.strip_prefix(origin).is_some_and(|path| path.starts_with('/'));
        if is_at(self.chosen) {
            self.way
        } else if is_at(self.site) {
            Way::Site
        } else if SERVICES.iter().any(|service| is_at(service.endpoint)) {
            Way::Key
        } else if origin.starts_with("http:") {
            Way::Local
        } else {
            Way::Site
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LABELS: &str = include_str!("../../labels.json");
    const WAYS: [Way; 4] = [Way::Site, Way::Key, Way::Local, Way::Browser];

    /// Every code in the documentation's tables of errors.
    fn codes() -> Vec<&'static str> {
        let pages = [include_str!("../../../../docs/api.md"), include_str!("../../../../docs/answers.md")];
        let tables = pages.map(|page| page.split_once("\n## Errors").unwrap().1);
        let cells =
            tables.into_iter().flat_map(str::lines).filter_map(|row| row.strip_prefix("| `")?.split('|').next());
        let others = ["storage_full", "storage_failed", "storage_unavailable", "storage_too_new"];
        let listed =
            cells.flat_map(|cell| cell.split(['`', ',', ' '])).filter(|it| !it.is_empty() && !it.ends_with('*'));
        listed.chain(others).chain(["import_invalid", "import_too_new"]).collect()
    }

    fn english(key: &str) -> &'static str {
        LABELS.split_once(&format!("\"{key}\": ")).map_or("", |(_, rest)| rest.lines().next().unwrap())
    }

    #[test]
    fn no_error_blames_the_wrong_party_or_promises_a_short_wait() {
        assert!(codes().len() > 40);
        for (code, way) in codes().into_iter().flat_map(|code| WAYS.map(|way| (code, way))) {
            let advice = remedy(code, way, false).map(|remedy| english(remedy.label));
            assert_ne!(advice, Some(""), "{code}");
            let words = format!("{} {}", english(&title(code, way)), advice.unwrap_or_default());
            let is_the_sites = match code.strip_prefix("llm_") {
                Some(_) => way == Way::Site,
                None => ["index_", "invalid_option", "csp_", "embedding_"].iter().any(|it| code.starts_with(it)),
            };
            assert!(is_the_sites || !words.contains("problem with the site"), "{code} {way:?}: {words}");
            assert!(way == Way::Key || !words.contains("your account"), "{code} {way:?}: {words}");
            assert!(way != Way::Local || !words.contains("provider"), "{code}: {words}");
            assert!(!words.contains("moment") && !words.contains("{wait}"), "{code} {way:?}: {words}");
        }
    }

    #[test]
    fn the_advice_depends_on_whose_model_it_is() {
        let labels =
            |code, knows_wait| WAYS.map(|way| &remedy(code, way, knows_wait).unwrap().label["remedy.".len()..]);
        assert_eq!(labels("llm_not_found", false), ["siteModel", "ownModel", "localSettings", "builtIn"]);
        assert_eq!(labels("llm_unreachable", false), ["connection", "connection", "localServer", "builtIn"]);
        assert_eq!(labels("llm_rate_limited", false), ["laterOrOwnKey", "later", "later", "builtIn"]);
        assert_eq!(labels("llm_rate_limited", true), ["waitOrOwnKey", "wait", "wait", "builtIn"]);
        assert_eq!(labels("llm_payment_required", true), ["siteModel", "ownModel", "localSettings", "builtIn"]);
        assert_eq!(remedy("question_too_long", Way::Site, false), None);
    }

    #[test]
    fn the_reason_is_the_servers_own() {
        let said = |ending: &str| {
            reason(&Problem::new("llm_not_found", format!("It failed. Check it.{ending}"))).map(String::from)
        };
        assert_eq!(said(" (HTTP 404: no model: x. (Pull it.))").unwrap(), "no model: x. (Pull it.)");
        assert_eq!([said(" (HTTP 502)").unwrap(), said(" (out of memory)").unwrap()], ["HTTP 502", "out of memory"]);
        assert_eq!(said(""), None);
    }

    #[test]
    fn an_earlier_failure_stays_with_the_model_that_failed() {
        let now = Models { way: Way::Site, chosen: "", site: "https://book.example/v1", is_site_function: false };
        let way = |origin| now.way_of(&Problem::new("llm_not_found", format!("The AI service at {origin} has none.")));
        let origins = ["https://book.example", "https://api.openai.com", "http://localhost:11434"];
        assert_eq!(origins.map(way), [Way::Site, Way::Key, Way::Local]);
        assert_eq!(now.way_of(&Problem::new("llm_function_failed", "")), Way::Browser);
    }
}

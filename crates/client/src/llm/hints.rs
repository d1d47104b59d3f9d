//! Why a request may have failed. Browsers say only "Failed to fetch", whatever the cause.

use askbook_chat::Address;

use crate::js;

/// The causes that fit this page and this address, each with its remedy.
pub fn likely_causes(url: &str) -> String {
    let global = js_sys::global();
    let page = js::get(&js::get(&global, "location"), "origin").as_string();
    let (Some(page), Ok(address)) = (page, Address::parse(url)) else {
        return "The server may not be running.".into();
    };
    let origin = address.origin;
    if js::get(&js::get(&global, "navigator"), "onLine").as_bool() == Some(false) && !address.is_local() {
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
    if address.is_local() && Address::parse(&page).is_ok_and(|page| !page.is_local()) {
        causes.push("the browser was denied access to the local network (see this site's permissions)".into());
    }
    causes.push("the page's Content-Security-Policy does not list it under connect-src".into());
    format!("Likely causes: {}.", causes.join("; "))
}

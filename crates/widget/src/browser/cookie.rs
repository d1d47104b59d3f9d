//! Cookies that last for the browser's session. They may be blocked.

use js_sys::Reflect;
use leptos::prelude::document;

use super::address;

/// The value of a cookie.
pub fn read(name: &str) -> Option<String> {
    let all = Reflect::get(&document(), &"cookie".into()).ok()?.as_string()?;
    all.split("; ").find_map(|cookie| Some(cookie.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// Sets a cookie for every page of this host, or removes it.
pub fn write(name: &str, value: Option<&str>) {
    let secure = if address::origin().starts_with("https:") { ";Secure" } else { "" };
    let cookie = format!("{name}={};Path=/;SameSite=Lax{secure}", value.unwrap_or(";Max-Age=0"));
    _ = Reflect::set(&document(), &"cookie".into(), &cookie.into());
}

//! Cookies. They may be blocked.

use js_sys::Reflect;
use leptos::prelude::document;

use super::address;

/// The value of a cookie.
pub fn read(name: &str) -> Option<String> {
    let all = Reflect::get(&document(), &"cookie".into()).ok()?.as_string()?;
    all.split("; ").find_map(|cookie| Some(cookie.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// Sets a cookie for every page of this host. It lasts for `seconds`, or else for the browser's session.
pub fn write(name: &str, value: &str, seconds: Option<u32>) {
    let secure = if address::origin().starts_with("https:") { ";Secure" } else { "" };
    let life = seconds.map(|seconds| format!(";Max-Age={seconds}")).unwrap_or_default();
    let cookie = format!("{name}={value};Path=/;SameSite=Lax{secure}{life}");
    _ = Reflect::set(&document(), &"cookie".into(), &cookie.into());
}

/// Removes one.
pub fn remove(name: &str) {
    write(name, "", Some(0));
}

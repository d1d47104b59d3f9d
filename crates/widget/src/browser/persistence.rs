//! Asks the browser not to evict the site's storage.

use js_sys::{Date, Function, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::storage::Storage;

const ASKED_KEY: &str = "askbook:persist-asked";
/// Firefox asks the reader each time. Chromium asks nobody, and may agree once it has seen more visits.
const PAUSE_MS: f64 = 30.0 * 24.0 * 3_600_000.0;

/// Whether the browser has promised to keep it.
pub async fn is_granted() -> bool {
    call("persisted").await.unwrap_or(false)
}

/// Asks for that promise, unless it was asked for lately.
pub async fn request() {
    let is_due = Storage::Device.read::<f64>(ASKED_KEY).is_none_or(|at| Date::now() - at > PAUSE_MS);
    if is_due && Storage::Device.write(ASKED_KEY, &Date::now()) && !is_granted().await {
        call("persist").await;
    }
}

/// Pages that are not secure have no `navigator.storage`.
async fn call(method: &str) -> Option<bool> {
    let manager = Reflect::get(&window().navigator(), &"storage".into()).ok()?;
    let method: Function = Reflect::get(&manager, &method.into()).ok()?.dyn_into().ok()?;
    JsFuture::from(Promise::resolve(&method.call0(&manager).ok()?)).await.ok()?.as_bool()
}

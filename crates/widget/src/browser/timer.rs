//! Doing things later.

use std::time::Duration;

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

/// Calls `action` in a task of its own, by when Leptos has brought the DOM up to date.
pub fn after_render(action: impl FnOnce() + 'static) {
    set_timeout(action, Duration::ZERO);
}

/// Lets the browser handle input and paint before the caller goes on.
pub async fn next_task() {
    let elapsed = Promise::new(&mut |resolve, _| _ = window().set_timeout_with_callback(&resolve));
    _ = JsFuture::from(elapsed).await;
}

/// Lets the effects that are due run before the caller goes on.
pub async fn next_microtask() {
    _ = JsFuture::from(Promise::resolve(&JsValue::NULL)).await;
}

/// Resolves just before the browser next paints.
pub async fn next_frame() {
    let frame = Promise::new(&mut |resolve, _| _ = window().request_animation_frame(&resolve));
    _ = JsFuture::from(frame).await;
}

/// A timeout of which only the latest counts.
#[derive(Clone, Copy, Default)]
pub struct Timer(StoredValue<Option<TimeoutHandle>>);

impl Timer {
    /// Plans `action` in place of whatever was planned.
    pub fn restart(self, delay: Duration, action: impl FnOnce() + 'static) {
        self.cancel();
        self.0.set_value(set_timeout_with_handle(action, delay).ok());
    }

    /// Drops whatever was planned.
    pub fn cancel(self) {
        if let Some(handle) = self.0.try_get_value().flatten() {
            handle.clear();
        }
    }
}

//! Time, and work that is given up when it takes too long or is no longer wanted.

use std::pin::pin;

use askbook_engine::Clock;
use futures_channel::oneshot;
use futures_util::future::{Either, select};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use web_sys::AbortSignal;

/// `setTimeout` fires at once for anything longer.
const MAX_TIMER_MS: u32 = i32::MAX as u32;

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now_ms(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    /// Dropping it clears its timer, so it cannot keep a Node process alive.
    async fn sleep(&self, ms: u32) {
        TimeoutFuture::new(ms.min(MAX_TIMER_MS)).await;
    }
}

/// Runs `work` for at most `ms` milliseconds.
pub async fn timeout<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    until(BrowserClock.sleep(ms), work).await
}

/// Runs `work`, and gives `None` if `signal` fires first or has already.
pub async fn unless_aborted<T>(signal: &AbortSignal, work: impl Future<Output = T>) -> Option<T> {
    if signal.aborted() {
        return None;
    }
    let (abort, aborted) = oneshot::channel::<()>();
    let _listener = EventListener::once(signal, "abort", |_| drop(abort));
    until(aborted, work).await.filter(|_| !signal.aborted())
}

async fn until<T>(limit: impl Future, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(limit)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

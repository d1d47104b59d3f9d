//! Waiting, and ending a wait by a timer or a signal.

use std::pin::pin;

use futures_channel::oneshot;
use futures_util::future::{Either, select};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use web_sys::AbortSignal;

/// `setTimeout` fires at once for anything longer.
const MAX_TIMER_MS: u32 = i32::MAX as u32;

/// Waits. Dropping it clears its timer, so it cannot keep a Node process alive.
pub async fn sleep(ms: u32) {
    TimeoutFuture::new(ms.min(MAX_TIMER_MS)).await;
}

/// Runs `work` for at most `ms` milliseconds.
pub async fn timeout<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    until(sleep(ms), work).await
}

/// Runs `work`, and gives `None` if `signal` fires first or has already.
pub async fn unless_aborted<T>(signal: &AbortSignal, work: impl Future<Output = T>) -> Option<T> {
    if signal.aborted() {
        return None;
    }
    let (abort, aborted) = oneshot::channel::<()>();
    let _listener = EventListener::once(signal, "abort", |_| drop(abort));
    let outcome = until(aborted, work).await;
    if signal.aborted() { None } else { outcome }
}

async fn until<T>(limit: impl Future, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(limit)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

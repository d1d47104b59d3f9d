//! The engine's clock.

use askbook_engine::Clock;
use askbook_fetch::time::sleep;

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now_ms(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    async fn sleep(&self, ms: u32) {
        sleep(ms).await;
    }
}

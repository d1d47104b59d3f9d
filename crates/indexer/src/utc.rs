//! Writes times, given as seconds since 1970.

use std::time::{Duration, SystemTime};

/// The last second of the year 9999.
pub const LATEST_TIME: u64 = 253_402_300_799;

/// As in `2025-01-31T09:30:00Z`.
pub fn time(seconds: u64) -> String {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.min(LATEST_TIME));
    humantime::format_rfc3339_seconds(time).to_string()
}

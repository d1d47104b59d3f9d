//! Which embedding services may be sent the user's key. An index names one, but anyone may have written that index.

use xxhash_rust::xxh3::xxh3_128;

use crate::host::Host;
use crate::{cache, paths};

fn record_of(host: &impl Host, endpoint: &str) -> String {
    paths::join(&cache::default_folder(host), &format!("services/{:x}", xxh3_128(endpoint.trim().as_bytes())))
}

/// Records that the user named this address in a build. If that fails, a later search says to name it again.
pub fn remember(host: &impl Host, endpoint: &str) {
    _ = host.write(&record_of(host, endpoint), endpoint.trim().as_bytes());
}

/// Whether a build on this machine named `endpoint`.
pub fn was_named(host: &impl Host, endpoint: &str) -> bool {
    host.read(&record_of(host, endpoint)).is_ok_and(|named| named == endpoint.trim().as_bytes())
}

//! Tells whether a file in the cache is still what was downloaded.

use sha2::{Digest, Sha256};

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// What is kept beside a file. Every build checks it, so it is a faster hash than the hub's.
pub fn cache_checksum(bytes: &[u8]) -> Vec<u8> {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes)).into_bytes()
}

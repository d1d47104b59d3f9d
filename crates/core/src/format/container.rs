//! The frame around every binary file: magic number, format version, lengths and checksum.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 0..4 | `ASKB` |
//! | 4..8 | format version |
//! | 8..16 | XXH64 of everything after it, which is also in the file's name |
//! | 16..20 | length of the payload as stored |
//! | 20..24 | length once inflated; the same if it is stored as it is |

use super::FORMAT_VERSION;
use super::codec::LARGEST_PAYLOAD;
use askbook_protocol::IndexError;

const MAGIC: &[u8; 4] = b"ASKB";
const HASHED_FROM: usize = 16;
const HEADER_BYTES: usize = 24;
const HASH_DIGITS: usize = 16;
const SAMPLE_BYTES: usize = 1 << 15;

/// A file to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexFile {
    /// Relative to the index's folder, with `/` between folders.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// A quick hash that is the same on every machine. It detects accidents, not forgery.
pub fn content_hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, 0)
}

/// Static hosts seldom compress binary files, so we do, unless the saving is not worth the reader's time to inflate.
fn deflate(payload: &[u8]) -> Option<Vec<u8>> {
    let packed = |bytes: &[u8]| {
        Some(miniz_oxide::deflate::compress_to_vec(bytes, 6)).filter(|packed| packed.len() < bytes.len() / 8 * 7)
    };
    if payload.len() > 4 * SAMPLE_BYTES {
        packed(&payload[payload.len() / 2..][..SAMPLE_BYTES])?;
    }
    packed(payload)
}

/// Frames `payload` as the file `{stem}-{hash}.bin`.
pub(crate) fn write_frame(stem: &str, version: u32, payload: &[u8], compress: bool) -> (IndexFile, u64) {
    let packed = if compress { deflate(payload) } else { None };
    let stored = packed.as_deref().unwrap_or(payload);
    let mut bytes = Vec::with_capacity(HEADER_BYTES + stored.len());
    bytes.extend_from_slice(MAGIC);
    bytes.extend_from_slice(&version.to_le_bytes());
    bytes.extend_from_slice(&[0; 8]);
    bytes.extend_from_slice(&(stored.len() as u32).to_le_bytes());
    bytes.extend_from_slice(&(payload.len() as u32).to_le_bytes());
    bytes.extend_from_slice(stored);
    let hash = content_hash(&bytes[HASHED_FROM..]);
    bytes[8..HASHED_FROM].copy_from_slice(&hash.to_le_bytes());
    (IndexFile { path: file_name(stem, hash), bytes }, hash)
}

pub(crate) fn file_name(stem: &str, hash: u64) -> String {
    format!("{stem}-{hash:016x}.bin")
}

fn hash_in_name(path: &str) -> Option<u64> {
    let (_, digits) = path.strip_suffix(".bin")?.rsplit_once('-')?;
    if digits.len() == HASH_DIGITS { u64::from_str_radix(digits, 16).ok() } else { None }
}

/// Whether the name is of the kind that holds its file's hash, so that the file can be cached for good.
pub fn is_index_file_name(path: &str) -> bool {
    hash_in_name(path).is_some()
}

/// Servers of single-page sites answer any unknown path with their HTML shell.
pub(crate) fn is_web_page(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"<")
}

/// Checks that `bytes` are the whole, undamaged content of the binary index file at `path`.
pub fn check_file(path: &str, bytes: &[u8]) -> Result<(), IndexError> {
    let file = path.to_owned();
    if is_web_page(bytes) {
        return Err(IndexError::WebPage { file });
    }
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(IndexError::Corrupt { file });
    }
    if bytes.len() < HEADER_BYTES {
        return Err(IndexError::Truncated { file });
    }
    let found = field(bytes, 4);
    if found > FORMAT_VERSION {
        return Err(IndexError::TooNew { file, found, known: FORMAT_VERSION });
    }
    if bytes.len() - HEADER_BYTES < field(bytes, 16) as usize {
        return Err(IndexError::Truncated { file });
    }
    let hash = content_hash(&bytes[HASHED_FROM..]);
    let is_intact = found > 0 && bytes[8..HASHED_FROM] == hash.to_le_bytes();
    if is_intact && hash_in_name(path).is_none_or(|named| named == hash) {
        Ok(())
    } else {
        Err(IndexError::Corrupt { file })
    }
}

/// The checked and inflated payload of a file.
pub(crate) fn read_frame(path: &str, mut bytes: Vec<u8>) -> Result<Vec<u8>, IndexError> {
    check_file(path, &bytes)?;
    let length = field(&bytes, 20) as usize;
    if length == bytes.len() - HEADER_BYTES {
        bytes.drain(..HEADER_BYTES);
        return Ok(bytes);
    }
    // The buffer grows with what the stream really holds, not with what the header claims.
    miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes[HEADER_BYTES..], length.min(LARGEST_PAYLOAD))
        .ok()
        .filter(|payload| payload.len() == length)
        .ok_or_else(|| IndexError::corrupt(path))
}

/// The format version in the frame of a file that [`check_file`] has passed.
pub(crate) fn version_of(bytes: &[u8]) -> u32 {
    field(bytes, 4)
}

fn field(header: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]])
}

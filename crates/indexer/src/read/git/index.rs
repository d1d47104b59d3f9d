//! Reads the paths in `.git/index`, as gitformat-index(5) describes it.

use std::collections::BTreeSet;

use crate::read::decode::normalize;

/// The times, numbers and SHA-1 that open an entry. Its flags follow.
const STAT_BYTES: usize = 60;
const HAS_MORE_FLAGS: u8 = 0x40;

/// The files that git tracks. `None` for a damaged index, or one of a kind that is not known here.
pub fn tracked_paths(index: &[u8]) -> Option<BTreeSet<String>> {
    let (version, rest) = index.strip_prefix(b"DIRC")?.split_first_chunk()?;
    let (count, mut rest) = rest.split_first_chunk()?;
    let is_compressed = u32::from_be_bytes(*version) >= 4;
    let (mut paths, mut path) = (BTreeSet::new(), Vec::new());
    for _ in 0..u32::from_be_bytes(*count) {
        let mut at = STAT_BYTES + if rest.get(STAT_BYTES)? & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        // Version 4 says how much of the previous path to drop, and then gives only the new ending.
        let dropped = if is_compressed { varint(rest, &mut at)? } else { path.len() };
        path.truncate(path.len().checked_sub(dropped)?);
        let ending = rest.get(at..)?.split(|&byte| byte == 0).next()?;
        path.extend(ending);
        paths.insert(normalize(&String::from_utf8_lossy(&path)));
        let length = at + ending.len() + 1;
        rest = rest.get(if is_compressed { length } else { length.next_multiple_of(8) }..)?;
    }
    Some(paths)
}

fn varint(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value = value.checked_add(usize::from(byte & 0x7f))?;
        if byte < 0x80 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}

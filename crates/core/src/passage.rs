//! How a passage is named and labelled.

/// Keys that a passage's metadata holds, set to `"true"`, when it has such a block.
pub(crate) const BLOCK_KEYS: [&str; 3] = ["hasCode", "hasTable", "hasMath"];

/// The padding makes ids sort in reading order.
pub(crate) fn passage_id(document_id: &str, index: u32) -> String {
    format!("{document_id}:{index:04}")
}

pub(crate) fn split_passage_id(id: &str) -> Option<(&str, u32)> {
    let (document_id, index) = id.rsplit_once(':')?;
    Some((document_id, index.parse().ok()?))
}

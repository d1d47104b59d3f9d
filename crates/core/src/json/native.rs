//! Parses JSON outside wasm.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(&without_lone_surrogates(text)).map_err(|error| error.to_string())
}

/// A server that cuts its stream in the middle of an emoji escapes each half alone. That is valid JSON, which
/// serde_json refuses, so such a half becomes U+FFFD here and the rest of the answer is kept.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut escape_end) = (Cow::from(text), 0);
    for (at, _) in text.match_indices('\\') {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match unit_at(at) {
            Some(0xD800..0xDC00) if matches!(unit_at(at + 6), Some(0xDC00..0xE000)) => escape_end = at + 12,
            Some(0xD800..0xE000) => mended.to_mut().replace_range(at..at + 6, "\\uFFFD"),
            _ => {}
        }
    }
    mended
}

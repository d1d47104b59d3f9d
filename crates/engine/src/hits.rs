//! Makes hits, from whatever source, fit to hand out.

use askbook_protocol::{Hit, safe_link};

/// Makes a hit's link safe to follow, and rounds its score so that it comes back from JSON exactly.
pub fn tidy(hit: &mut Hit) {
    hit.passage.url = safe_link(&hit.passage.url);
    hit.score = (hit.score.clamp(0.0, 1.0) * 1e6).round() / 1e6;
}

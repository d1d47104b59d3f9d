//! Finds the tabs and asides that hold a place of a document.

use std::ops::Range;

use askbook_protocol::Scope;

/// Each block carries its scopes, so it gets only the outermost few.
const MAX_DEPTH: usize = 4;

/// The scopes of a document, by their depth. Those of one depth are in order, and do not overlap.
#[derive(Default)]
pub(super) struct Scopes([Vec<(Range<usize>, Scope)>; MAX_DEPTH]);

impl Scopes {
    pub(super) fn new(scopes: &[(Range<usize>, Scope)]) -> Self {
        let mut levels = Self::default();
        for scope in scopes {
            let is_free =
                |level: &&mut Vec<(Range<usize>, Scope)>| level.last().is_none_or(|it| it.0.end <= scope.0.start);
            if let Some(level) = levels.0.iter_mut().find(is_free) {
                level.push(scope.clone());
            }
        }
        levels
    }

    /// Those that hold this byte, outermost first.
    pub(super) fn at(&self, byte: usize) -> impl Iterator<Item = &(Range<usize>, Scope)> {
        self.0.iter().map_while(move |level| {
            level.get(level.partition_point(|(range, _)| range.end <= byte)).filter(|(range, _)| range.start <= byte)
        })
    }

    /// Where the innermost that holds this byte ends.
    pub(super) fn end_at(&self, byte: usize) -> usize {
        self.at(byte).last().map_or(usize::MAX, |(range, _)| range.end)
    }

    /// Whether the same scopes hold both bytes.
    pub(super) fn are_same(&self, one: usize, other: usize) -> bool {
        self.at(one).eq(self.at(other))
    }
}

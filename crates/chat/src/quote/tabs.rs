//! Finds the tabs that a question asks about, as "on Windows" or "with Yarn" does.

use askbook_core::Analyzer;
use askbook_protocol::ScopeKind;

use super::builder::Quotable;

/// Each of those tabs: a source that has it, how many tabs are around it, and its label.
pub(super) struct NamedTabs<'a>(Vec<(&'a Quotable<'a>, usize, &'a str)>);

impl<'a> NamedTabs<'a> {
    pub fn new(question: &str, all: &'a [Quotable<'a>], analyzer: &Analyzer) -> Self {
        let asked = analyzer.terms(question);
        let mut named = Vec::new();
        for from in all {
            for (depth, label) in (0..from.blocks.len()).flat_map(|block| tabs(from, block)) {
                // "macOS / Linux" is named by either word, but "Windows 10" not by "Windows 11".
                let is_named = label.split(['/', ',', '&', '(']).any(|name| {
                    let terms = analyzer.terms(name);
                    !terms.is_empty() && terms.iter().all(|term| asked.contains(term))
                });
                if is_named {
                    named.push((from, depth, label));
                }
            }
        }
        Self(named)
    }

    /// Whether a block is in a tab that is an alternative to one that is named.
    pub fn is_in_other(&self, from: &Quotable, block: usize) -> bool {
        tabs(from, block).any(|(depth, label)| {
            let mut rivals = self.0.iter().filter(|it| it.1 == depth && it.0.shares_section_with(from)).peekable();
            rivals.peek().is_some() && rivals.all(|&(_, _, named)| named != label)
        })
    }
}

/// The label of each tab around a block, with its depth.
fn tabs<'a>(from: &'a Quotable, block: usize) -> impl Iterator<Item = (usize, &'a str)> {
    let scopes = from.blocks[block].scopes.iter();
    scopes.filter(|scope| scope.kind == ScopeKind::Tab).map(|scope| scope.label.as_str()).enumerate()
}

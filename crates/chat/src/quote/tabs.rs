//! Keeps a quotation to the tab that a question names, as "on Windows" or "with Yarn" does. Another may say the opposite.

use askbook_core::{Analyzer, lowercase};
use askbook_protocol::{BlockKind, ScopeKind};

use super::blocks::QuotableBlock;
use super::builder::Quotable;

/// How deep tabs are looked for inside tabs.
const DEPTHS: usize = 2;

/// Takes the alternatives to each tab that is named out of the sources.
pub(super) fn keep_named(question: &str, all: &mut [Quotable], analyzer: &Analyzer) {
    let asked = analyzer.terms(&lowercase(question));
    // "macOS and Linux" is named by either word, but "Windows 10" not by "Windows 11".
    let is_named = |label: &str| {
        let names = lowercase(label).replace(" and ", ",").replace(" or ", ",");
        let mut names = names.split(['/', ',', '&', '(']).map(|name| analyzer.terms(name));
        names.any(|terms| !terms.is_empty() && terms.iter().all(|term| asked.contains(term)))
    };
    for depth in 0..DEPTHS {
        let has_named = |blocks: &[QuotableBlock]| blocks.iter().filter_map(|it| label(it, depth)).any(is_named);
        let named: Vec<bool> = all.iter().map(|from| has_named(&from.blocks)).collect();
        for at in 0..all.len() {
            let is_named_nearby =
                (0..all.len()).any(|other| other != at && named[other] && all[other].shares_section_with(&all[at]));
            let (mut keeps, count) = (Vec::new(), all[at].blocks.len());
            for group in all[at].blocks.chunk_by(|a, b| label(a, depth).is_some() == label(b, depth).is_some()) {
                // A group of tabs at the edge of a passage may go on in another.
                let is_cut = (keeps.is_empty() || keeps.len() + group.len() == count) && !group[0].scopes.is_empty();
                let is_decided = has_named(group) || (is_cut && is_named_nearby);
                keeps.extend(group.iter().map(|block| !is_decided || label(block, depth).is_none_or(is_named)));
            }
            let mut keeps = keeps.into_iter();
            all[at].blocks.retain(|_| keeps.next() == Some(true));
        }
    }
}

/// The label of the tab at this depth around a block. Some sites make tabs of code blocks, by their titles.
fn label(block: &QuotableBlock, depth: usize) -> Option<&str> {
    let tabs = block.scopes.iter().filter(|scope| scope.kind == ScopeKind::Tab).map(|scope| scope.label.as_str());
    let title = (block.kind == BlockKind::Code && !block.head.is_empty()).then_some(block.head.as_str());
    tabs.chain(title).nth(depth)
}

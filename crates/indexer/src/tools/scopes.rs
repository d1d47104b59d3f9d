//! Shows where the tabs and asides of some passages end.

use askbook_core::blocks_of;
use askbook_protocol::{Passage, Scope, ScopeKind};

use crate::llms::end_of;

/// `text`, which was made of `passages`, with a mark after each tab and aside that more text follows.
pub fn with_ends(text: &str, passages: &[Passage]) -> String {
    let (mut marked, mut done, mut open) = (String::new(), 0, Vec::<Scope>::new());
    for passage in passages {
        for (bytes, block) in blocks_of(&passage.text, &passage.blocks) {
            // A section may share a passage with its neighbour, whose text is then not here.
            let words = &passage.text[bytes];
            let Some(at) = text[done..].find(words) else { continue };
            // The next tab's label shows where one ends.
            let goes_on = |(a, b): &(&Scope, &Scope)| a == b || (a.kind == ScopeKind::Tab && b.kind == ScopeKind::Tab);
            let kept = open.iter().zip(&block.scopes).take_while(goes_on).count();
            marked.extend(open[kept..].iter().rev().map(end_of));
            marked += &text[done..done + at + words.len()];
            (done, open) = (done + at + words.len(), block.scopes);
        }
    }
    marked + &text[done..]
}

//! Cuts each block of a passage into the smallest units that can be quoted.

use std::ops::Range;

use askbook_core::{Analyzer, bullet_length};
use askbook_protocol::{Block, BlockKind, Scope, letters};
use askbook_text::sentence::sentences;

use crate::text::{distinct_variants, trimmed};

/// A sentence of prose, an item of a list, a row of a table, a line of code, or a whole formula or heading.
pub(super) struct Unit {
    pub bytes: Range<usize>,
    pub terms: Vec<String>,
    /// What it is known by among the text that has been quoted.
    pub letters: String,
}

pub(super) struct QuotableBlock {
    pub kind: BlockKind,
    /// What goes above any of its units: a table's header row, the title of code, or a lead-in from another passage.
    pub head: String,
    /// The start of the first unit's line, if another passage has it: a bullet, indentation or empty cells.
    pub line_start: String,
    pub language: String,
    /// Whether an earlier passage has its start, and whether a later one has its end.
    pub is_cut: (bool, bool),
    pub scopes: Vec<Scope>,
    /// Never empty.
    pub units: Vec<Unit>,
}

impl QuotableBlock {
    /// From the start of its first unit to the end of its last.
    pub fn bytes(&self) -> Range<usize> {
        self.units[0].bytes.start..self.units[self.units.len() - 1].bytes.end
    }

    /// The labels of its tabs and asides, outermost first.
    pub fn labels(&self) -> String {
        self.scopes.iter().map(|scope| scope.label.as_str()).collect::<Vec<_>>().join(" › ")
    }

    /// Whether `next` is still inside all of its tabs and asides. If not, it would be read under the wrong label.
    pub fn flows_into(&self, next: &Self) -> bool {
        next.scopes.starts_with(&self.scopes)
    }
}

/// `None` if the block has nothing to quote.
pub(super) fn cut(text: &str, bytes: Range<usize>, block: Block, analyzer: &Analyzer) -> Option<QuotableBlock> {
    let (above, line_start) = block.opening.rsplit_once('\n').unwrap_or(("", &block.opening));
    let mut head = above.split('\n').next().unwrap_or_default();
    let whole = &text[bytes.clone()];
    // A quotation gives it in its heading.
    if block.is_label(whole) {
        return None;
    }
    let mut units = lines(text, bytes.clone());
    let mut skipped = 0;
    match block.kind {
        BlockKind::Prose => {
            units = sentences(whole).into_iter().map(|it| bytes.start + it.start..bytes.start + it.end).collect();
        }
        BlockKind::List => {
            // The first item's indentation lies before the block.
            units.first_mut()?.start = text[..bytes.start].trim_end_matches(' ').len();
            units.dedup_by(|line, item| {
                let continues = bullet_length(&text[line.clone()]).is_none();
                if continues {
                    item.end = line.end;
                }
                continues
            });
        }
        BlockKind::Table => {
            let is_rule = |row: &Range<usize>| text[row.clone()].chars().all(|it| "|-: \r".contains(it));
            if block.opening.is_empty() && units.len() > 2 && is_rule(&units[1]) {
                (head, skipped) = (&text[units[0].clone()], 2);
            } else if !above.is_empty() && above == head {
                // The passage starts between the header and its rule.
                skipped = 1;
            }
        }
        BlockKind::Code => {
            (head, skipped) = (&block.title, usize::from(block.opening.is_empty()));
            units.truncate(units.len().saturating_sub(usize::from(block.closing.is_empty())));
        }
        BlockKind::Formula => units = vec![bytes],
        BlockKind::Heading => units = vec![trimmed(text, bytes.end - whole.trim_start_matches('#').len()..bytes.end)],
    }
    let unit = |bytes: Range<usize>| {
        let words = &text[bytes.clone()];
        Unit { terms: distinct_variants(analyzer, words), letters: letters(words), bytes }
    };
    let mut units: Vec<_> = units.into_iter().skip(skipped).map(unit).collect();
    // To ask for code by its title is to ask for its start.
    units.first_mut()?.terms.extend(distinct_variants(analyzer, &block.title));
    let is_cut = (!block.opening.is_empty(), !block.closing.is_empty());
    let (head, line_start) = (head.into(), line_start.into());
    Some(QuotableBlock {
        kind: block.kind,
        head,
        line_start,
        language: block.language,
        is_cut,
        scopes: block.scopes,
        units,
    })
}

/// The lines that are not blank.
fn lines(text: &str, bytes: Range<usize>) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), bytes.start);
    for line in text[bytes].split('\n') {
        if !line.trim().is_empty() {
            lines.push(start..start + line.len());
        }
        start += line.len() + 1;
    }
    lines
}

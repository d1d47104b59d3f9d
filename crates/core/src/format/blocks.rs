//! The blocks of one passage, as text shards and serialized indexes hold them.
//!
//! A count, then for each block: a tag, the characters since the block before, and its length. The tag is the kind,
//! plus [`HAS_TEXTS`] if its language, title, opening and closing follow, plus [`HAS_SCOPES`] if its scopes do.

use super::codec::{ByteReader, ByteWriter};
use crate::block_ranges;
use askbook_protocol::{Block, BlockKind, Scope, ScopeKind};

/// In the order of their tags.
const KINDS: [BlockKind; 6] =
    [BlockKind::Prose, BlockKind::List, BlockKind::Code, BlockKind::Table, BlockKind::Formula, BlockKind::Heading];
const HAS_TEXTS: usize = 8;
const HAS_SCOPES: usize = 16;

pub(super) fn write(text: &str, blocks: &[Block], writer: &mut ByteWriter) {
    // A caller may have edited the text since it was cut. Readers then find the blocks anew.
    let blocks = if block_ranges(text, blocks).is_some() { blocks } else { &[] };
    writer.count(blocks.len());
    let mut end = 0;
    for block in blocks {
        let texts = [&block.language, &block.title, &block.opening, &block.closing];
        let has_texts = texts.iter().any(|text| !text.is_empty());
        let has_scopes = !block.scopes.is_empty();
        let kind = KINDS.iter().position(|&kind| kind == block.kind).unwrap_or_default();
        writer.count(kind + HAS_TEXTS * usize::from(has_texts) + HAS_SCOPES * usize::from(has_scopes));
        writer.number(block.start - end).number(block.end - block.start);
        if has_texts {
            for text in texts {
                writer.text(text);
            }
        }
        if has_scopes {
            writer.count(block.scopes.len());
            for Scope { kind, label } in &block.scopes {
                writer.number(*kind == ScopeKind::Tab).text(label);
            }
        }
        end = block.end;
    }
}

pub(super) fn read(text: &str, reader: &mut ByteReader) -> Option<Vec<Block>> {
    let mut end = 0u32;
    let blocks = reader.list(|reader| {
        let tag: usize = reader.number()?;
        let start = end.checked_add(reader.number()?)?;
        end = start.checked_add(reader.number()?)?;
        let mut block = Block { kind: *KINDS.get(tag & !(HAS_TEXTS | HAS_SCOPES))?, start, end, ..Block::default() };
        if tag & HAS_TEXTS != 0 {
            for text in [&mut block.language, &mut block.title, &mut block.opening, &mut block.closing] {
                *text = reader.text()?;
            }
        }
        if tag & HAS_SCOPES != 0 {
            block.scopes = reader.list(read_scope)?;
        }
        Some(block)
    })?;
    (blocks.is_empty() || block_ranges(text, &blocks).is_some()).then_some(blocks)
}

fn read_scope(reader: &mut ByteReader) -> Option<Scope> {
    let kind = *[ScopeKind::Aside, ScopeKind::Tab].get(reader.number::<usize>()?)?;
    Some(Scope { kind, label: reader.text()? })
}

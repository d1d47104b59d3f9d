//! Cuts a page into parts that a model can rewrite in one reply each.
//!
//! Sizes are bytes, since those follow tokens across scripts more closely than characters do.

use std::collections::BTreeMap;
use std::ops::Range;

use askbook_core::{content_hash, scan_blocks};
use askbook_protocol::BlockKind;
use askbook_text::sentence::sentences;

/// About 650 tokens of English. Older tokenizers need five times as many for Urdu or Hindi, which still fits in 4,096.
pub(super) const MAX_PART_BYTES: usize = 2800;
/// A smaller section shares a part with its neighbour.
const SMALL_SECTION_BYTES: usize = 1000;
/// What code or a formula counts for. The model writes only a placeholder.
const PLACEHOLDER_BYTES: usize = 30;

/// What is never divided between parts: a block with the headings above it, or a piece of a long block.
#[derive(Debug)]
struct Unit {
    bytes: Range<usize>,
    size: usize,
    /// The header of the table that it goes on with.
    opening: Range<usize>,
    /// If it starts with a heading, the size of all up to the next unit that does.
    section_size: Option<usize>,
}

/// A page in units.
pub(super) struct Divided<'a> {
    markdown: &'a str,
    limit: usize,
    units: Vec<Unit>,
    /// One for each unit, and no two alike. An edit changes none outside its own section.
    pub hashes: Vec<u32>,
    /// The line of each heading.
    pub headings: Vec<Range<usize>>,
}

impl<'a> Divided<'a> {
    /// For parts of at most `limit` bytes, beside their code and formulas.
    pub fn new(markdown: &'a str, limit: usize) -> Self {
        let (mut units, mut headings) = (Vec::<Unit>::new(), Vec::new());
        let mut is_after_heading = false;
        for (bytes, kind) in scan_blocks(markdown) {
            for unit in units_of(markdown, bytes.clone(), kind, limit) {
                match units.last_mut() {
                    Some(last) if is_after_heading && last.size + unit.size <= limit => {
                        (last.bytes.end, last.size) = (unit.bytes.end, last.size + unit.size);
                    }
                    _ => units.push(unit),
                }
                is_after_heading = kind == BlockKind::Heading;
            }
            headings.extend(is_after_heading.then_some(bytes));
        }
        let mut size = 0;
        for unit in units.iter_mut().rev() {
            size += unit.size;
            if unit.section_size.is_some() {
                unit.section_size = Some(std::mem::take(&mut size));
            }
        }
        let mut page = Self { markdown, limit, units, hashes: Vec::new(), headings };
        page.hashes = page.hash_units();
        page
    }

    fn hash_units(&self) -> Vec<u32> {
        let mut seen = BTreeMap::new();
        let hash = |unit: &Unit| {
            let heading = self.heading_at(unit.bytes.start).map_or(0..0, |at| self.headings[at].clone());
            let text =
                [heading, unit.opening.clone(), unit.bytes.clone()].map(|bytes| &self.markdown[bytes]).join("\0");
            let hash = content_hash(text.as_bytes()) as u32;
            hash.wrapping_add(*seen.entry(hash).and_modify(|repeats| *repeats += 1).or_insert(0u32))
        };
        self.units.iter().map(hash).collect()
    }

    /// The position of the last heading that starts at or before `byte`.
    pub fn heading_at(&self, byte: usize) -> Option<usize> {
        self.headings.partition_point(|heading| heading.start <= byte).checked_sub(1)
    }

    /// The units of each part. A run of units with the hashes of one of `written` stays a part, so that it is never paid
    /// for twice. The others are the same whichever of them are written later.
    pub fn parts(&self, written: &[&[u32]]) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut size, mut at) = (Vec::new(), 0, 0, 0);
        while let Some(unit) = self.units.get(at) {
            let kept = written.iter().find(|hashes| !hashes.is_empty() && self.hashes[at..].starts_with(hashes));
            if start < at && (kept.is_some() || !self.joins(size, unit)) {
                parts.push(start..at);
                (start, size) = (at, 0);
            }
            if let Some(kept) = kept {
                at += kept.len();
                parts.push(std::mem::replace(&mut start, at)..at);
            } else {
                size += unit.size + if start == at { unit.opening.len() } else { 0 };
                at += 1;
            }
        }
        parts.extend((start < at).then_some(start..at));
        parts
    }

    /// Whether `unit` belongs in the part before it, which has this `size` so far.
    fn joins(&self, size: usize, unit: &Unit) -> bool {
        let needed = match unit.section_size {
            Some(section) if size.min(section) >= SMALL_SECTION_BYTES => return false,
            // A section is cut only if no part could hold it.
            Some(section) if section <= self.limit => section,
            _ => unit.size,
        };
        size + needed <= self.limit
    }

    /// Where a part stands in the page.
    pub fn bytes(&self, part: &Range<usize>) -> Range<usize> {
        self.units[part.start].bytes.start..self.units[part.end - 1].bytes.end
    }

    /// A part as Markdown that stands alone.
    pub fn text(&self, part: &Range<usize>) -> String {
        [self.units[part.start].opening.clone(), self.bytes(part)].map(|bytes| &self.markdown[bytes]).concat()
    }
}

/// A block as one unit, or as several if it is long.
fn units_of(markdown: &str, bytes: Range<usize>, kind: BlockKind, limit: usize) -> Vec<Unit> {
    if matches!(kind, BlockKind::Code | BlockKind::Formula) {
        return vec![Unit { bytes, size: PLACEHOLDER_BYTES, opening: 0..0, section_size: None }];
    }
    // The rest is room for a heading or a table's header.
    let most = limit * 5 / 6;
    let header: usize = markdown[bytes.clone()].split_inclusive('\n').take(2).map(str::len).sum();
    let header = if kind == BlockKind::Table && header <= limit - most { header } else { 0 };
    let header = bytes.start..bytes.start + header;
    let cutters: &[Cutter] = if kind == BlockKind::Prose { &[sentences] } else { &[lines, sentences] };
    let unit = |piece: Range<usize>| Unit {
        // A blank line or a line break follows it.
        size: piece.len() + 2,
        opening: if piece.start >= header.end { header.clone() } else { 0..0 },
        section_size: (kind == BlockKind::Heading && piece.start == bytes.start).then_some(0),
        bytes: piece,
    };
    let mut pieces = cut(markdown, bytes.clone(), most, cutters);
    // A header stays with the first row.
    pieces.dedup_by(|next, first| {
        let joins = first.end < header.end && next.end - first.start <= limit;
        if joins {
            first.end = next.end;
        }
        joins
    });
    pieces.into_iter().map(unit).collect()
}

type Cutter = fn(&str) -> Vec<Range<usize>>;

/// Cuts `bytes` into pieces of at most `most`: with each of `cutters` in turn, and as a last resort between words.
fn cut(markdown: &str, bytes: Range<usize>, most: usize, cutters: &[Cutter]) -> Vec<Range<usize>> {
    let text = &markdown[bytes.clone()];
    if text.len() <= most {
        return vec![bytes];
    }
    let pieces = cutters.first().map_or_else(|| runs(text, most), |cutter| cutter(text));
    let placed = pieces.into_iter().map(|piece| bytes.start + piece.start..bytes.start + piece.end);
    placed.flat_map(|piece| cut(markdown, piece, most, cutters.get(1..).unwrap_or_default())).collect()
}

fn lines(text: &str) -> Vec<Range<usize>> {
    let mut end = 0;
    let line = |line: &str| {
        end += line.len();
        end - line.len()..end - line.len() + line.trim_end().len()
    };
    text.split_inclusive('\n').map(line).filter(|line| !line.is_empty()).collect()
}

fn runs(text: &str, most: usize) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while text.len() - start > most {
        let end = (start..=start + most).rfind(|&end| text.is_char_boundary(end)).unwrap_or(start);
        let length = text[start..end].rfind(' ').filter(|&length| length > 0).unwrap_or(end - start);
        runs.push(start..start + length);
        start += length;
    }
    runs.push(start..text.len());
    runs
}

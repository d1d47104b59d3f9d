//! Posting shards: for a range of terms, the passages that hold each and how heavily.
//!
//! A shard is its sorted terms, each with its number of passages; then the gaps between passage numbers; then one
//! weight byte for each gap. Keeping like with like deflates better.

use super::codec::{ByteReader, ByteWriter};
use std::ops::Range;

/// What one use of a term in running text counts for. Other weights are relative to it.
pub(crate) const PROSE_WEIGHT: u8 = 4;

/// For a term that stands for a whole title or heading, the weight says which of the two the passage opens.
pub(crate) const WHOLE_HEADING: u8 = 1;
pub(crate) const WHOLE_TITLE: u8 = 2;

/// A passage's number, and a term's weighted count in it.
pub(crate) type Posting = (u32, u8);

/// The payloads for terms given in sorted order, each with its first term.
pub(crate) fn write(terms: &[(&str, &[Posting])], shard_bytes: usize) -> Vec<(String, Vec<u8>)> {
    let mut shards = Vec::new();
    let (mut start, mut size) = (0, 0);
    for (at, (term, postings)) in terms.iter().enumerate() {
        size += term.len() + 2 * postings.len();
        // A very common term starts a shard of its own, so that its neighbours do not pay for it.
        let next_is_large = terms.get(at + 1).is_none_or(|(_, next)| 2 * next.len() > shard_bytes);
        if size >= shard_bytes || next_is_large {
            shards.push((terms[start].0.to_owned(), write_shard(&terms[start..=at])));
            (start, size) = (at + 1, 0);
        }
    }
    shards
}

fn write_shard(terms: &[(&str, &[Posting])]) -> Vec<u8> {
    let (mut writer, mut gaps, mut weights) = (ByteWriter::default(), ByteWriter::default(), Vec::new());
    writer.count(terms.len());
    let mut previous_term = "";
    for &(term, postings) in terms {
        writer.next_word(previous_term, term).count(postings.len());
        previous_term = term;
        let mut next = 0;
        for &(passage, weight) in postings {
            gaps.number(passage - next);
            weights.push(weight);
            next = passage + 1;
        }
    }
    writer.bytes(&gaps.0).bytes(&weights);
    writer.0
}

#[derive(Debug)]
pub(crate) struct PostingShard {
    terms: Vec<(String, Range<usize>)>,
    postings: Vec<Posting>,
}

impl PostingShard {
    /// Refuses a passage number from `passage_count` up, so that ranking can index by them.
    pub(crate) fn read(payload: &[u8], passage_count: usize) -> Option<Self> {
        let mut reader = ByteReader(payload);
        let (mut term, mut end) = (String::new(), 0usize);
        let terms = reader.list(|reader| {
            reader.next_word(&mut term)?;
            let start = end;
            end = start.checked_add(reader.number()?)?;
            Some((term.clone(), start..end))
        })?;
        let (mut gaps, weights) = (ByteReader(reader.bytes()?), reader.bytes()?);
        let mut postings = Vec::with_capacity(weights.len());
        for (_, range) in &terms {
            let mut next = 0u32;
            for &weight in weights.get(range.clone())? {
                let passage = next.checked_add(gaps.number()?).filter(|&n| (n as usize) < passage_count)?;
                postings.push((passage, weight));
                next = passage + 1;
            }
        }
        Some(Self { terms, postings })
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &[Posting])> {
        self.terms.iter().map(|(term, range)| (term.as_str(), &self.postings[range.clone()]))
    }

    pub(crate) fn terms_starting_with<'a>(&'a self, start: &str) -> impl Iterator<Item = &'a str> {
        let rest = &self.terms[self.terms.partition_point(|(term, _)| term.as_str() < start)..];
        rest.iter().map(|(term, _)| term.as_str()).take_while(move |term| term.starts_with(start))
    }

    pub(crate) fn postings(&self, term: &str) -> &[Posting] {
        match self.terms.binary_search_by(|(listed, _)| listed.as_str().cmp(term)) {
            Ok(at) => &self.postings[self.terms[at].1.clone()],
            Err(_) => &[],
        }
    }
}

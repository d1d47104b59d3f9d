//! BM25 scores for passages and for whole documents.

use crate::builder::PROSE_WEIGHT;
use crate::format::catalog::Catalog;
use crate::format::postings::Posting;

/// How soon further uses of a term stop counting: at 0 only the first does.
const K1: f32 = 1.2;
/// How much a long text is marked down: not at all at 0, in proportion at 1.
const B: f32 = 0.75;

/// What BM25 needs of the whole book, worked out once.
pub(crate) struct Collection {
    /// For each passage, the place of its document.
    pub document_of: Vec<u32>,
    passage_damping: Vec<f32>,
    document_damping: Vec<f32>,
}

impl Collection {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        let lengths: Vec<f32> = catalog.length_roots.iter().map(|&root| f32::from(root) * f32::from(root)).collect();
        let (mut document_of, mut document_lengths) = (Vec::new(), Vec::new());
        for (at, document) in (0..).zip(&catalog.documents) {
            document_of.resize(document.passages.end, at);
            document_lengths.push(lengths[document.passages.clone()].iter().sum());
        }
        Self { document_of, passage_damping: damping(&lengths), document_damping: damping(&document_lengths) }
    }

    pub(super) fn rarity(&self, passages_with_term: usize) -> f32 {
        rarity(passages_with_term, self.document_of.len())
    }
}

/// The weighted count at which a term earns half its greatest score, for texts of these lengths.
fn damping(lengths: &[f32]) -> Vec<f32> {
    let mean = (lengths.iter().sum::<f32>() / lengths.len() as f32).max(1.0);
    lengths.iter().map(|length| f32::from(PROSE_WEIGHT) * K1 * (1.0 - B + B * length / mean)).collect()
}

fn rarity(with_term: usize, all: usize) -> f32 {
    ((all as f32 + 1.0) / (with_term as f32 + 0.5)).ln()
}

pub(super) struct KeywordScores {
    pub passages: Vec<f32>,
    pub documents: Vec<f32>,
    /// What a passage would score if it were full of every term, those that the book lacks included.
    pub ceiling: f32,
}

/// Scores the book for terms given by their weight and postings.
pub(super) fn score<'a>(collection: &Collection, terms: impl Iterator<Item = (f32, &'a [Posting])>) -> KeywordScores {
    let Collection { document_of, passage_damping, document_damping } = collection;
    let mut scores = KeywordScores {
        passages: vec![0.0; document_of.len()],
        documents: vec![0.0; document_damping.len()],
        ceiling: 0.0,
    };
    let mut in_documents: Vec<(usize, f32)> = Vec::new();
    for (weight, postings) in terms {
        let worth = weight * collection.rarity(postings.len());
        scores.ceiling += worth;
        in_documents.clear();
        for &(passage, count) in postings {
            let (passage, count) = (passage as usize, f32::from(count));
            scores.passages[passage] += worth * count / (count + passage_damping[passage]);
            match in_documents.last_mut() {
                Some((document, total)) if *document == document_of[passage] as usize => *total += count,
                _ => in_documents.push((document_of[passage] as usize, count)),
            }
        }
        let worth = weight * rarity(in_documents.len(), document_damping.len());
        for &(document, count) in &in_documents {
            scores.documents[document] += worth * count / (count + document_damping[document]);
        }
    }
    scores
}

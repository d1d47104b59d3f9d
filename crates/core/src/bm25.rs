//! BM25 scores for passages and for whole documents.

use crate::format::catalog::Catalog;
use crate::format::postings::{PROSE_WEIGHT, Posting};

/// How soon further uses of a term stop counting: at 0 only the first does.
const K1: f32 = 1.2;
/// How much a long text is marked down: not at all at 0, in proportion at 1.
const B: f32 = 0.75;
/// A passage is likelier to answer if its whole document is on the subject. This is the weight of the document's
/// BM25 beside the passage's.
pub(crate) const DOCUMENT_WEIGHT: f32 = 1.0 / 3.0;

/// What BM25 needs of the whole book, worked out once.
pub(crate) struct Statistics {
    /// For each passage, the position of its document.
    document_of: Vec<u32>,
    passage_norms: Vec<f32>,
    document_norms: Vec<f32>,
}

impl Statistics {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        let lengths: Vec<f32> = catalog.length_roots.iter().map(|&root| f32::from(root) * f32::from(root)).collect();
        let (mut document_of, mut document_lengths) = (Vec::new(), Vec::new());
        for (at, document) in (0..).zip(&catalog.documents) {
            document_of.resize(document.passages.end, at);
            document_lengths.push(lengths[document.passages.clone()].iter().sum());
        }
        Self { document_of, passage_norms: length_norms(&lengths), document_norms: length_norms(&document_lengths) }
    }

    /// The inverse document frequency: from near 0, for a term in every passage, to 1, for a term in none.
    pub(crate) fn idf(&self, passages_with_term: usize) -> f32 {
        idf(passages_with_term, self.document_of.len())
    }
}

/// The weighted count at which a term earns half its greatest score, for texts of these lengths.
fn length_norms(lengths: &[f32]) -> Vec<f32> {
    let mean = (lengths.iter().sum::<f32>() / lengths.len() as f32).max(1.0);
    lengths.iter().map(|length| f32::from(PROSE_WEIGHT) * K1 * (1.0 - B + B * length / mean)).collect()
}

/// Inverse document frequency, as a share of the greatest that a book of this size allows.
fn idf(with_term: usize, all: usize) -> f32 {
    let inverse_frequency = |with_term: f32| ((all as f32 + 1.0) / (with_term + 0.5)).ln();
    inverse_frequency(with_term as f32) / inverse_frequency(0.0)
}

/// Scores are divided by the root of the question's weight. They then compare between questions and books, and a
/// long question that matches well still counts for more than a short one.
pub(crate) struct KeywordScores {
    pub passages: Vec<f32>,
    pub documents: Vec<f32>,
    /// For each passage, the share of the question's weight that it holds at all.
    pub shares: Vec<f32>,
}

/// Scores the book for terms given by their weight and postings. Terms that the book lacks lower every score.
pub(crate) fn score(statistics: &Statistics, terms: &[(f32, &[Posting])]) -> KeywordScores {
    let Statistics { document_of, passage_norms, document_norms } = statistics;
    let total = terms.iter().map(|(weight, postings)| weight * statistics.idf(postings.len())).sum::<f32>();
    let (mut passages, mut shares) = (vec![0.0; document_of.len()], vec![0.0; document_of.len()]);
    let (mut documents, mut document_total) = (vec![0.0; document_norms.len()], 0.0);
    let mut in_documents: Vec<(usize, f32)> = Vec::new();
    for &(weight, postings) in terms {
        let weighted_idf = weight * statistics.idf(postings.len());
        let (greatest, share) = (weighted_idf / total.sqrt(), weighted_idf / total);
        in_documents.clear();
        for &(passage, count) in postings {
            let (passage, count) = (passage as usize, f32::from(count));
            passages[passage] += greatest * count / (count + passage_norms[passage]);
            shares[passage] += share;
            match in_documents.last_mut() {
                Some((document, sum)) if *document == document_of[passage] as usize => *sum += count,
                _ => in_documents.push((document_of[passage] as usize, count)),
            }
        }
        let weighted_idf = weight * idf(in_documents.len(), documents.len());
        document_total += weighted_idf;
        for &(document, count) in &in_documents {
            documents[document] += weighted_idf * count / (count + document_norms[document]);
        }
    }
    let scale = 1.0 / f32::max(document_total, f32::MIN_POSITIVE).sqrt();
    documents.iter_mut().for_each(|score| *score *= scale);
    KeywordScores { passages, documents, shares }
}

/// For each passage that has a term, what the term scores there and in its document, before a question scales it.
pub(crate) fn term_scores(statistics: &Statistics, postings: &[Posting]) -> Vec<(usize, f32, f32)> {
    let Statistics { document_of, passage_norms, document_norms } = statistics;
    let document = |&(passage, _): &Posting| document_of[passage as usize] as usize;
    let by_document = postings.chunk_by(|a, b| document(a) == document(b));
    let among_passages = statistics.idf(postings.len());
    let among_documents = idf(by_document.clone().count(), document_norms.len());
    let mut scores = Vec::with_capacity(postings.len());
    for postings in by_document {
        let total: f32 = postings.iter().map(|&(_, count)| f32::from(count)).sum();
        let of_document = among_documents * total / (total + document_norms[document(&postings[0])]);
        for &(passage, count) in postings {
            let (passage, count) = (passage as usize, f32::from(count));
            scores.push((passage, among_passages * count / (count + passage_norms[passage]), of_document));
        }
    }
    scores
}

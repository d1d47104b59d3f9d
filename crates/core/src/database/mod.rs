//! A book whose vectors and postings are kept in a database, so that readers need not download them.
//!
//! `Index::export` gives what to store, and `Index::search_in` searches it. Neither knows any one database.

mod export;
mod labels;

pub use export::{Export, StoredPassage};
pub(crate) use labels::wanted_labels;

use crate::content_hash;
use askbook_protocol::{Passage, Problem};

/// Weights by term number. No number occurs twice.
pub type TermWeights = Vec<(u32, f32)>;

/// The rare terms that share a number count as one.
pub(crate) fn term_number(term: &str) -> u32 {
    content_hash(term.as_bytes()) as u32
}

/// The vector of a [`VectorQuery`].
pub enum QueryVector {
    /// By the dot product with their terms.
    Sparse(TermWeights),
    /// By the cosine to their vector.
    Dense(Vec<f32>),
}

/// A request for the best passages by one measure.
pub struct VectorQuery {
    /// What they are compared with.
    pub vector: QueryVector,
    /// A passage must have a label from each of these lists.
    pub labels: Vec<Vec<String>>,
    /// How many passages to give.
    pub limit: usize,
}

/// What a database says of a batch of queries and terms.
pub struct QueryResults {
    /// For each query, the ids of its passages with their scores, best first.
    pub rankings: Vec<Vec<(String, f32)>>,
    /// The IDF of each of the terms that the book has, perhaps among others.
    pub idfs: TermWeights,
}

/// Holds a book's [`StoredPassage`]s.
pub trait Database {
    /// Runs `queries`, and looks up `terms`.
    async fn query_batch(&self, queries: &[VectorQuery], terms: &[u32]) -> Result<QueryResults, Problem>;

    /// Those of the passages with these ids that it has, in any order.
    async fn passages(&self, ids: &[String]) -> Result<Vec<Passage>, Problem>;
}

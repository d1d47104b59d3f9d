//! What one reader's history says about the book. It is worked out locally and sent nowhere.

use askbook_core::Problem;
use serde::Serialize;

use super::rows::ordered;
use super::{History, Reference, ReferenceKind};

/// A passage, and how many answers cite it.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct CitedPassage {
    pub chunk_id: String,
    pub source_name: String,
    pub section: String,
    pub url: String,
    pub count: u64,
}

/// A question that the book did not seem to answer.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct UncoveredQuestion {
    pub question: String,
    pub asked_at: u64,
}

/// The passages that helped, and the questions that found none.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The most cited first.
    pub most_cited: Vec<CitedPassage>,
    /// The newest first.
    pub uncovered: Vec<UncoveredQuestion>,
}

impl History {
    /// Sums up every lasting session, archived or not.
    pub async fn summary(&self) -> Result<Summary, Problem> {
        let (mut cited, mut uncovered) = (Vec::<CitedPassage>::new(), Vec::new());
        for session in self.sessions().await? {
            for turn in self.stored_turns(&session.id).await? {
                if !turn.covered {
                    uncovered.push(UncoveredQuestion { question: turn.question, asked_at: turn.asked_at });
                }
                for source in turn.references {
                    if !source.cited || source.kind == ReferenceKind::Selection {
                        continue;
                    }
                    match cited.binary_search_by(|passage| passage.chunk_id.cmp(&source.chunk_id)) {
                        Ok(place) => cited[place].count += 1,
                        Err(place) => {
                            let Reference { chunk_id, source_name, section, url, .. } = source;
                            cited.insert(place, CitedPassage { chunk_id, source_name, section, url, count: 1 });
                        }
                    }
                }
            }
        }
        Ok(Summary {
            most_cited: ordered(cited, |passage| u64::MAX - passage.count),
            uncovered: ordered(uncovered, |question| u64::MAX - question.asked_at),
        })
    }
}

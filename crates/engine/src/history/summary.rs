//! What one reader's history says about the book. It is worked out locally and sent nowhere.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askbook_protocol::{CitedPassage, Problem, Reference, ReferenceKind, Summary, UncoveredQuestion};

use super::History;

impl History {
    /// Sums up every persistent session, archived or not.
    pub async fn summary(&self) -> Result<Summary, Problem> {
        let (mut cited, mut uncovered) = (BTreeMap::new(), Vec::new());
        for session in self.sessions().await? {
            for turn in self.stored_turns(&session.id).await? {
                if !turn.covered && !turn.is_selection_only() {
                    uncovered.push(UncoveredQuestion { question: turn.question, asked_at: turn.asked_at });
                }
                for reference in turn.references {
                    if reference.cited && reference.kind == ReferenceKind::Passage {
                        let Reference { chunk_id, source_name, section, url, .. } = reference;
                        let uncounted =
                            CitedPassage { chunk_id: chunk_id.clone(), source_name, section, url, count: 0 };
                        cited.entry(chunk_id).or_insert(uncounted).count += 1;
                    }
                }
            }
        }
        let mut most_cited: Vec<_> = cited.into_values().collect();
        most_cited.sort_by_key(|passage| Reverse(passage.count));
        uncovered.sort_by_key(|question| Reverse(question.asked_at));
        Ok(Summary { most_cited, uncovered })
    }
}

//! What an answer may rest on: the reader's selections, and the passages that were gathered.

use askbook_chat::{Selection, Source};
use askbook_protocol::{Hit, Problem, PromptOptions, Reference, Retrieval, StockReply, Turn};

use crate::gather::Gathered;

#[derive(Default)]
pub(super) struct Sources {
    pub selections: Vec<Reference>,
    pub passages: Gathered,
    pub index_version: String,
    /// Whether the book seems to answer.
    pub covered: bool,
    /// Whether the question itself said where to look, so that no plan and no search can add to them.
    pub is_settled: bool,
    pub retrieval: Retrieval,
    pub notice: Option<Problem>,
    /// What to say without a model, if the question needs no passages or can have none.
    pub stock_reply: Option<StockReply>,
    /// What the question leaves unsaid.
    pub subject: String,
    /// The title of the open page, or "".
    pub page_title: String,
}

impl Sources {
    pub fn saying(reply: StockReply) -> Self {
        Self {
            stock_reply: Some(reply),
            covered: reply != StockReply::UnknownPage,
            is_settled: true,
            ..Self::default()
        }
    }

    /// Records in `turn` how the search went. Until an answer says which sources it takes, the turn has the best:
    /// whatever fails next, the reader has those.
    pub fn record_in(&self, turn: &mut Turn) {
        (turn.covered, turn.retrieval, turn.notice) = (self.covered, self.retrieval, self.notice.clone());
        let best = self.passages.hits.iter().take(PromptOptions::DEFAULT_CHUNKS).zip(1 + self.selections.len()..);
        let passages = best.map(|(hit, number)| Reference::from_hit(number, hit, &self.index_version));
        turn.references = self.selections.iter().cloned().chain(passages).collect();
    }

    pub fn selections(&self) -> Vec<Selection<'_>> {
        self.selections
            .iter()
            .map(|it| Selection { text: &it.full_text, title: &it.source_name, section: &it.section })
            .collect()
    }

    /// Those that a prompt or a quotation has taken of the selections and `hits`, under the numbers that it gave them.
    pub fn taken(&self, taken: &[Source], hits: &[Hit]) -> Vec<Reference> {
        let reference = |source: &Source| match source.hit {
            Some(hit) => Some(Reference::from_hit(source.number, hits.get(hit)?, &self.index_version)),
            None => self.selections.get(source.number - 1).cloned(),
        };
        taken.iter().filter_map(reference).collect()
    }
}

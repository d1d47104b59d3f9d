//! What an answer may rest on: the reader's selection, and the passages that a search finds.

use askbook_chat::{Selection, Source};
use askbook_protocol::{Hit, Problem, QueryOptions, Reference, Turn, TurnOptions, code, preview};

use crate::hits::search;
use crate::ports::{Found, Retriever};

/// How much of a selection joins the question in a search.
const SEARCHED_SELECTION_CHARS: usize = 400;

pub(super) struct Sources {
    selection: Option<Reference>,
    pub hits: Vec<Hit>,
    index_version: String,
    pub language: String,
}

impl Sources {
    /// Searches for `turn`'s question, if `options` allow, and records in the turn how that went.
    pub async fn retrieve(
        retriever: &impl Retriever,
        turn: &mut Turn,
        mut selection: Option<Reference>,
        earlier: &[Turn],
        options: &TurnOptions,
    ) -> Result<Self, Problem> {
        let (mut hits, mut index_version) = Default::default();
        if options.retrieval != Some(false) && options.selection_only != Some(true) {
            let ranking = options.search.clone().unwrap_or_default();
            let query = QueryOptions { ranking, history: earlier.iter().map(search_text).collect() };
            match search(retriever, &search_text(turn), &query).await {
                Ok(Found { result, index_version: version }) => {
                    // The reader is looking at the selection, so the book covers it whatever the scores say.
                    turn.covered = result.covered || selection.is_some();
                    (turn.retrieval, turn.notice) = (result.retrieval, result.notice);
                    (hits, index_version) = (result.hits, version);
                }
                Err(problem) if selection.is_some() && problem.code != code::ABORTED => turn.notice = Some(problem),
                Err(problem) => return Err(problem),
            }
        }
        if let Some(selection) = &mut selection {
            selection.locate(&hits);
        }
        Ok(Self { selection, hits, index_version, language: retriever.language() })
    }

    pub fn selection(&self) -> Option<Selection<'_>> {
        let Reference { full_text, source_name, section, .. } = self.selection.as_ref()?;
        Some(Selection { text: full_text, title: source_name, section })
    }

    /// The selection, then every hit.
    pub fn all(&self) -> Vec<Reference> {
        let numbered = self.hits.iter().zip(1 + usize::from(self.selection.is_some())..);
        let passages = numbered.map(|(hit, number)| Reference::from_hit(number, hit, &self.index_version));
        self.selection.clone().into_iter().chain(passages).collect()
    }

    /// Those that a prompt or a quotation has taken, under the numbers that it gave them.
    pub fn taken(&self, taken: &[Source]) -> Vec<Reference> {
        let reference = |source: &Source| match source.hit {
            Some(hit) => Some(Reference::from_hit(source.number, self.hits.get(hit)?, &self.index_version)),
            None => self.selection.clone(),
        };
        taken.iter().filter_map(reference).collect()
    }
}

/// "Explain this" says nothing of its subject, so a selection is searched for along with its question.
fn search_text(turn: &Turn) -> String {
    match &turn.selected_text {
        Some(selection) => format!("{} {}", turn.question, preview(selection, SEARCHED_SELECTION_CHARS)),
        None => turn.question.clone(),
    }
}

//! Reads what the answer to a question will need, before the question is sent.

use askbook_protocol::Problem;
use futures_util::future::try_join;

use super::Settings;
use crate::gather::surround;
use crate::ports::Retriever;

/// Reads the outline, the hits for `question` and the passages around them, which leaves their files cached.
pub async fn prefetch(retriever: &impl Retriever, settings: &Settings, question: &str) -> Result<(), Problem> {
    // A model gets the most hits, and those of a quotation are among them.
    let ranking = settings.ranking_for(&settings.search, true, false);
    let passages = async {
        let found = retriever.retrieve(&[question.into()], &ranking, &[]).await?;
        surround(retriever, found.hits, ranking.filter()).await
    };
    try_join(passages, retriever.outline(ranking.filter())).await.map(drop)
}

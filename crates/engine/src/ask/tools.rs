//! Runs the searches and reads the pages that a model asks for.

use askbook_chat::{Extent, ToolCall};
use askbook_protocol::{Match, OutlineEntry, Problem};

use super::research::{Research, Sources};
use crate::gather::{find_entry, read_entry};
use crate::hits::{in_turn, unscored};
use crate::ports::Retriever;

impl<R: Retriever> Research<'_, R> {
    /// What `calls` find that is not among the passages `seen`, taken from each in turn. A name is looked for on the
    /// pages `near` first.
    pub async fn look(
        &self,
        calls: &[ToolCall],
        outline: &[OutlineEntry],
        near: &[&str],
        seen: &[&str],
    ) -> Result<Sources, Problem> {
        let (mut sources, mut lists) = (Sources::default(), Vec::new());
        // The model's words are in the book's language, as the question may not be.
        let searched =
            calls.iter().find_map(|call| if let ToolCall::Search(words) = call { Some(words) } else { None });
        let sought = searched.map_or(self.question, String::as_str);
        for call in calls {
            let mut result = match call {
                ToolCall::Search(words) => {
                    let mut ranking = self.ranking.clone();
                    // The best hits may be the ones that the model has.
                    ranking.top_k = Some(ranking.top_k() + seen.len().min(ranking.top_k()));
                    let mut result = self.search(words, &ranking).await?;
                    sources.found.missing_words.append(&mut result.missing_words);
                    result.hits = self.surrounded(result.hits).await?;
                    result
                }
                ToolCall::Read(name) => {
                    let Some(at) = find_entry(self.retriever, outline, name, near).await? else {
                        sources.extents.push(Extent { label: name.clone(), ..Extent::default() });
                        continue;
                    };
                    let (passages, extent) = read_entry(self.retriever, outline, at, self.ranking.filter()).await?;
                    sources.extents.push(extent);
                    // If not all of it fits, what is nearest to what is sought does.
                    let passages = passages.into_iter().map(unscored).collect();
                    self.search_within(sought, passages).await?.with_match(Match::Good)
                }
                _ => continue,
            };
            result.hits.retain(|hit| !seen.contains(&hit.passage.id.as_str()));
            sources.found.quality = sources.found.quality.max(result.quality);
            sources.found.notice = sources.found.notice.or(result.notice);
            lists.push(result.hits);
        }
        sources.found.hits = in_turn(lists);
        Ok(sources)
    }
}

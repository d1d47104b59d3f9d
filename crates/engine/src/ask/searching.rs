//! Makes a turn's first sources from a search, with what the outline and the last answer add to its hits.

use askbook_chat::Purpose;
use askbook_core::{Analyzer, is_in_other_language};
use askbook_protocol::{Hit, Match, OutlineEntry, Problem, SearchOptions, SearchResult, StockReply};
use futures_util::future::try_join;

use super::research::{LEADING_HITS, Research, Sources, insert, unless_stopped};
use crate::gather::{boilerplate, named_sections, procedure, section_around};
use crate::hits::{distinct, in_turn, sanitize_hit, unscored};
use crate::meaning::Meaning;
use crate::ports::Retriever;
use crate::search::{Search, next_topic};

/// How many of the last answer's passages a model gets again.
const CARRIED_PASSAGES: usize = 2;
const BOILERPLATE_FACTOR: f64 = 0.75;

impl<R: Retriever> Research<'_, R> {
    /// The sources for the question with a planner's `queries`, and for its topic if it follows up.
    pub async fn searched(&self, queries: &[String]) -> Result<Sources, Problem> {
        let Self { retriever, question, meaning, conversation, .. } = *self;
        let (ranking, history) = (self.ranking.clone(), conversation.questions());
        let options = SearchOptions { ranking, history, queries: queries.to_vec() };
        let search = Search { question, meaning, topic: conversation.topic(), options: &options };
        let outline = async { unless_stopped(self.outline().await) };
        let ((mut found, is_follow_up), outline) = try_join(search.run(retriever), outline).await?;

        // Of a question in another language, only the words that the book has can be understood.
        let analyzer = Analyzer::new(&retriever.language());
        let borrowed = found.borrowed_words.as_deref().filter(|words| !words.is_empty() && !is_follow_up);
        let meaning = &borrowed.map_or_else(|| meaning.clone(), |words| Meaning::of(words, false, analyzer.language()));
        let topic =
            next_topic(if is_follow_up { conversation.topic() } else { "" }, borrowed.unwrap_or(question), meaning);
        let (wanted, subject) = (meaning.wanted, meaning.subject.clone());
        let mut sources = Sources { is_follow_up, topic, wanted, subject, ..Sources::default() };
        if !found.covered && is_in_other_language(question, &retriever.language()) {
            sources.stock_reply = Some(StockReply::OtherLanguage);
        }

        demote_boilerplate(&mut found.hits, question, &outline, &analyzer);
        if found.covered && !is_follow_up {
            self.add_named_sections(&mut found, meaning, &outline, &analyzer).await?;
            let steps = procedure(retriever, &found.hits[0].passage, meaning, self.ranking.filter(), &analyzer);
            let steps = unless_stopped(steps.await)?;
            if !steps.is_empty() {
                sources.purpose = Purpose::Steps(steps.len());
                insert(&mut found.hits, 0, steps.into_iter().map(unscored).collect());
                return Ok(Sources { found: found.with_match(Match::Good), ..sources });
            }
        }
        found.hits = self.surrounded(found.hits).await?;
        if is_follow_up {
            let carried = unless_stopped(self.carried().await)?;
            sources.focus = carried.iter().map(|hit| hit.passage.id.clone()).collect();
            insert(&mut found.hits, usize::from(found.covered), carried);
        } else if self.has_model {
            // No rule knows every follow-up, so a model gets the last answer's passages in any case, and judges.
            let carried = unless_stopped(self.carried().await)?.into_iter().take(CARRIED_PASSAGES);
            insert(&mut found.hits, if found.covered { LEADING_HITS } else { 0 }, carried.collect());
        }
        Ok(Sources { found, ..sources })
    }

    /// The sections that the last answer came from. They are read again, since a stored copy may be of another edition.
    pub async fn carried(&self) -> Result<Vec<Hit>, Problem> {
        let (Self { retriever, conversation, ranking, .. }, mut sections) = (self, Vec::new());
        let last = conversation.last_sources().take(if self.has_model { CARRIED_PASSAGES } else { 1 });
        for source in last.filter(|it| it.index_version == retriever.index_version()) {
            sections.push(section_around(*retriever, &source.source_id, source.chunk_index, ranking.filter()).await?);
        }
        let hits = in_turn(sections);
        if hits.is_empty() && self.has_model && !conversation.topic().is_empty() {
            return Ok(self
                .search(conversation.topic(), ranking)
                .await?
                .hits
                .into_iter()
                .take(CARRIED_PASSAGES)
                .collect());
        }
        Ok(hits)
    }

    /// Has the opening of each section that is named for the question count as much as the best hit.
    async fn add_named_sections(
        &self,
        found: &mut SearchResult,
        meaning: &Meaning,
        outline: &[OutlineEntry],
        analyzer: &Analyzer,
    ) -> Result<(), Problem> {
        let best = found.hits[0].clone();
        for entry in named_sections(outline, meaning, &best.passage.document_id, analyzer) {
            let section =
                section_around(self.retriever, &entry.document_id, entry.first_passage, self.ranking.filter());
            let Some(opening) = unless_stopped(section.await)?.into_iter().next() else { continue };
            let leading = [best.clone(), Hit { score: best.score, ..opening }];
            found.hits = distinct(leading.into_iter().chain(std::mem::take(&mut found.hits)));
            if found.missing_words.is_empty() && found.borrowed_words.is_none() {
                found.quality = Match::Good;
            }
        }
        Ok(())
    }
}

/// A page's "Summary" or "Learning objectives" names its subjects, and so scores well, but explains none.
fn demote_boilerplate(hits: &mut [Hit], question: &str, outline: &[OutlineEntry], analyzer: &Analyzer) {
    let (boilerplate, asked) = (boilerplate(outline), analyzer.terms(question));
    for hit in hits.iter_mut().filter(|hit| boilerplate.contains(hit.passage.section.as_str())) {
        if !analyzer.terms(&hit.passage.section).iter().any(|term| asked.contains(term)) {
            hit.score *= BOILERPLATE_FACTOR;
            sanitize_hit(hit);
        }
    }
    // An application's hits keep their order, and come with no outline.
    if !outline.is_empty() {
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
}

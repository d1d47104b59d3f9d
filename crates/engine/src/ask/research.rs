//! Chooses a turn's first sources: none, a location in the book, or the hits of a search.

use std::rc::Rc;

use askbook_chat::{Extent, Purpose, Wanted};
use askbook_core::{Analyzer, is_in_other_language, matches_filter, primary_language};
use askbook_protocol::{
    Hit, Match, OutlineEntry, Passage, Problem, RankingOptions, Reference, Retrieval, SearchResult, StockReply, code,
    preview,
};
use futures_util::future::try_join;

use super::conversation::Conversation;
use crate::gather::{Located, Whereabouts, locate, surround};
use crate::hits::{distinct, unscored};
use crate::meaning::{Location, Meaning, Scope};
use crate::ports::Retriever;
use crate::search::retrieve;

/// How much of a selection or an exercise joins the question in a search.
const SEARCHED_CHARS: usize = 400;
/// Passages that the rules only guess at stand behind this many hits.
pub(super) const LEADING_HITS: usize = 3;

/// What an answer may rest on.
#[derive(Clone, Default)]
pub(super) struct Sources {
    pub selections: Vec<Reference>,
    /// The passages in the order in which they deserve room, and how they were found.
    pub found: SearchResult,
    pub purpose: Purpose,
    pub extents: Vec<Extent>,
    /// The ids of the passages that the reader is looking at.
    pub focus: Vec<String>,
    pub is_follow_up: bool,
    /// What quotations should show, and of what.
    pub wanted: Wanted,
    pub subject: Vec<String>,
    /// What the conversation is about from now on.
    pub topic: String,
    /// What to say without a model, if the question needs no passages or can have none.
    pub stock_reply: Option<StockReply>,
}

impl Sources {
    /// Passages that were asked for, and so need no judging.
    pub fn given(hits: Vec<Hit>, purpose: Purpose) -> Self {
        let found = SearchResult { hits, quality: Match::Good, ..SearchResult::default() };
        Self { found, purpose, ..Self::default() }
    }

    pub fn talk(reply: StockReply) -> Self {
        Self { stock_reply: Some(reply), ..Self::given(Vec::new(), Purpose::Talk) }
    }
}

/// One question, and all that bears on where its answer is.
pub(super) struct Research<'a, R> {
    pub retriever: &'a R,
    pub question: &'a str,
    pub meaning: &'a Meaning,
    pub selections: &'a [Reference],
    pub conversation: Conversation<'a>,
    /// With the number of hits that each search is to give.
    pub ranking: RankingOptions,
    /// The most passages from one page, if the author has set that.
    pub page_limit: Option<usize>,
    pub has_model: bool,
}

impl<R: Retriever> Research<'_, R> {
    /// The sources for the question as its own words describe it.
    pub async fn first_sources(&self) -> Result<Sources, Problem> {
        let (has_topic, is_about_selection) = (!self.conversation.topic().is_empty(), !self.selections.is_empty());
        match (self.meaning.small_talk, &self.meaning.location) {
            _ if is_about_selection => return self.around_selections(&[]).await,
            // "Ok" may accept what the model has just offered.
            (Some(_), _) if self.has_model && has_topic => {
                let sources = Sources::given(unless_stopped(self.carried().await)?, Purpose::Answer);
                return Ok(Sources { topic: self.conversation.topic().into(), ..sources });
            }
            (Some(reply), _) => return Ok(Sources::talk(reply)),
            (_, Some(location)) if !self.retriever.is_external() => {
                if let Some(sources) = self.at(location).await? {
                    return Ok(sources);
                } else if *location == Location::whole(Scope::OpenPage) && !self.has_model {
                    return Ok(Sources { stock_reply: Some(StockReply::UnknownPage), ..Sources::default() });
                }
            }
            _ => {}
        }
        self.searched(&[]).await
    }

    /// The selections, if any, and nothing of the book. A model judges whether they answer. Without one, their words do.
    pub fn selections_alone(&self) -> Sources {
        let mut sources =
            Sources { selections: self.selections.to_vec(), ..Sources::given(Vec::new(), Purpose::Answer) };
        if self.has_model || self.selections.is_empty() {
            return sources;
        }
        let (language, Meaning { subject, refers_back, .. }) = (self.retriever.language(), self.meaning);
        let analyzer = Analyzer::new(&language);
        let terms = Vec::from_iter(self.selections.iter().flat_map(|it| analyzer.terms_and_variants(&it.full_text)));
        let held = subject.iter().filter(|term| terms.contains(term)).count();
        // Only in English are the words known that merely ask for an explanation.
        let is_surely_absent = held == 0 && !refers_back && !is_in_other_language(self.question, "en");
        if 2 * held < subject.len() {
            let quality =
                if is_surely_absent && primary_language(&language) == "en" { Match::None } else { Match::Weak };
            (sources.found.quality, sources.found.covered) = (quality, quality != Match::None);
        }
        sources
    }

    fn current_page(&self) -> &str {
        self.ranking.current_page.as_deref().unwrap_or_default()
    }

    /// The first passage of the open page.
    pub async fn open_page(&self) -> Result<Option<Passage>, Problem> {
        Ok(self.retriever.passages(self.current_page(), 0..1).await?.pop())
    }

    pub async fn outline(&self) -> Result<Rc<[OutlineEntry]>, Problem> {
        self.retriever.outline(self.ranking.filter()).await
    }

    /// The sources at `location`, if the book has it.
    pub async fn at(&self, location: &Location) -> Result<Option<Sources>, Problem> {
        let (outline, open_page) = try_join(self.outline(), self.open_page()).await?;
        let whereabouts = Whereabouts {
            book: self.retriever,
            outline: &outline,
            open_page: open_page.as_ref().map_or("", |passage| &passage.document_id),
            discussed_page: self.conversation.last_sources().next().map_or("", |it| &it.source_id),
            filter: self.ranking.filter(),
        };
        let Some(Located { passages, purpose, extent }) = locate(location, &whereabouts).await? else {
            return Ok(None);
        };
        let topic = match (&purpose, &extent) {
            (Purpose::Section(name, _), _) => format!("{} {name}", passages[0].title),
            (_, Some(extent)) => extent.label.clone(),
            _ => self.question.into(),
        };
        let mut sources = Sources::given(passages.into_iter().map(unscored).collect(), purpose);
        (sources.topic, sources.extents) = (topic, extent.into_iter().collect());
        match (&sources.purpose, &location.question) {
            (Purpose::Overview, Some(question)) => {
                sources.found = self.search_within(question, sources.found.hits).await?;
                (sources.purpose, sources.topic) = (Purpose::Answer, question.clone());
                sources.wanted = self.meaning.wanted;
            }
            // What it takes to solve an exercise is taught elsewhere.
            (&Purpose::Section(_, count), _) if self.has_model && location.item.is_some() => {
                let text = preview(&sources.found.hits[0].passage.text, SEARCHED_CHARS);
                let SearchResult { hits: found, notice, .. } = unless_stopped(self.search(&text, &self.ranking).await)?;
                if notice.is_some() {
                    (sources.found.retrieval, sources.found.notice) = (Retrieval::Keyword, notice);
                }
                let rest = sources.found.hits.split_off(count);
                sources.found.hits = distinct([sources.found.hits, self.surrounded(found).await?, rest].concat());
            }
            _ => {}
        }
        Ok(Some(sources))
    }

    /// Puts first those of `passages` that have the kind of block that is wanted, or that a search for `question` finds.
    pub async fn search_within(&self, question: &str, passages: Vec<Hit>) -> Result<SearchResult, Problem> {
        let mut filter = self.ranking.filter().clone();
        filter.paths = passages.iter().map(|hit| hit.passage.path.clone()).collect();
        filter.paths.dedup();
        let mut result =
            self.search(question, &RankingOptions { filter: Some(filter), ..self.ranking.clone() }).await?;
        result.hits.retain(|hit| passages.iter().any(|it| it.passage.id == hit.passage.id));
        let has_wanted =
            |hit: &&Hit| hit.passage.blocks.iter().any(|it| self.meaning.wanted.is_met_by(it.kind, &it.language));
        let wanted: Vec<_> = passages.iter().filter(has_wanted).take(LEADING_HITS).cloned().collect();
        let quality = if wanted.is_empty() { result.quality.max(Match::Weak) } else { Match::Good };
        Ok(SearchResult { hits: distinct([wanted, result.hits, passages].concat()), ..result }.with_match(quality))
    }

    /// The passages that the selections stand in, and the hits for the question with them.
    pub async fn around_selections(&self, queries: &[String]) -> Result<Sources, Problem> {
        // "Explain this" says nothing of its subject.
        let selected: Vec<_> = self.selections.iter().map(|it| it.full_text.as_str()).collect();
        let topic = format!("{} {}", self.question, preview(&selected.join(" "), SEARCHED_CHARS));
        let queries: Vec<_> = [&topic].into_iter().chain(queries).map(|text| text.as_str().into()).collect();
        let mut found = match retrieve(self.retriever, &queries, &self.ranking, &self.conversation.questions()).await {
            Err(problem) if problem.code != code::ABORTED => {
                SearchResult { notice: Some(problem), ..SearchResult::default() }
            }
            outcome => outcome?,
        };
        let (mut selections, mut focus) = (self.selections.to_vec(), Vec::new());
        for selection in selections.iter_mut().rev() {
            // No search finds a formula or a symbol, but its page has it.
            let page = if selection.url.is_empty() { self.current_page() } else { &selection.url };
            let passages = unless_stopped(self.retriever.passages(page, 0..u32::MAX).await)?;
            let allowed = passages.into_iter().filter(|it| matches_filter(self.ranking.filter(), it));
            let known = [allowed.map(unscored).collect(), found.hits.clone()].concat();
            // A quote of a rewritten page has none of the book's words, but links to its section.
            let linked = || known.iter().position(|hit| !selection.url.is_empty() && hit.passage.url == selection.url);
            if let Some(at) = selection.position_among(&known).or_else(linked) {
                focus.push(known[at].passage.id.clone());
                insert(&mut found.hits, 0, vec![known[at].clone()]);
            }
            selection.locate(&found.hits);
        }
        // The reader is looking at the selection, so the book covers it whatever the scores say.
        let (hits, retrieval, notice) = (self.surrounded(found.hits).await?, found.retrieval, found.notice);
        let found = SearchResult { hits, retrieval, notice, quality: Match::Good, ..SearchResult::default() };
        Ok(Sources { selections, found, focus, topic, ..Sources::default() })
    }

    /// One search, with no regard to the conversation.
    pub async fn search(&self, text: &str, ranking: &RankingOptions) -> Result<SearchResult, Problem> {
        retrieve(self.retriever, &[text.into()], ranking, &[]).await
    }

    /// `hits` with what stands around them, as far as that can be read and the author allows.
    pub async fn surrounded(&self, hits: Vec<Hit>) -> Result<Vec<Hit>, Problem> {
        let mut all = unless_stopped(surround(self.retriever, hits.clone(), self.ranking.filter()).await)?;
        let mut pages: Vec<String> = hits.iter().map(|hit| hit.passage.document_id.clone()).collect();
        all.retain(|hit| {
            let page = &hit.passage.document_id;
            hits.contains(hit) || {
                pages.push(page.clone());
                self.page_limit.is_none_or(|most| pages.iter().filter(|&it| it == page).count() <= most)
            }
        });
        Ok(if all.is_empty() { hits } else { all })
    }
}

/// Puts `others` after the first so many `hits`. One that is among the hits keeps its score.
pub(super) fn insert(hits: &mut Vec<Hit>, place: usize, others: Vec<Hit>) {
    let as_found = |other: Hit| hits.iter().find(|hit| hit.passage.id == other.passage.id).cloned().unwrap_or(other);
    let others: Vec<_> = others.into_iter().map(as_found).collect();
    let (leading, rest) = hits.split_at(place.min(hits.len()));
    *hits = distinct([leading, &others, rest].concat());
}

/// For what an answer can do without: only a stop is a failure.
pub(super) fn unless_stopped<T: Default>(outcome: Result<T, Problem>) -> Result<T, Problem> {
    outcome.or_else(|problem| if problem.code == code::ABORTED { Err(problem) } else { Ok(T::default()) })
}

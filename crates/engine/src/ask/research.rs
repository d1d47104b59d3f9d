//! Chooses a turn's first sources: none, a location in the book, or the hits of a search.

use askbook_chat::{Extent, Purpose, Wanted};
use askbook_core::{Analyzer, is_in_other_language, matches_filter};
use askbook_protocol::{
    Hit, Match, OutlineEntry, Passage, Problem, RankingOptions, Reference, SearchOptions, SearchResult, StockReply,
    code, preview,
};
use futures_util::future::try_join;

use super::conversation::Conversation;
use crate::gather::{Located, Whereabouts, boilerplate, introductions, locate, procedure, section_around, surround};
use crate::hits::{distinct, unscored};
use crate::meaning::{Location, Meaning, Scope};
use crate::ports::Retriever;
use crate::search::{Search, next_topic, retrieve};

/// How much of a selection or an exercise joins the question in a search.
const SEARCHED_CHARS: usize = 400;
/// Passages that the rules only guess at stand behind this many hits.
const LEADING_HITS: usize = 3;
/// How many of the last answer's passages are carried into the next turn.
const CARRIED_PASSAGES: usize = 2;

const BOILERPLATE_FACTOR: f64 = 0.75;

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
        Self {
            found: SearchResult { hits, quality: Match::Good, ..SearchResult::default() },
            purpose,
            ..Self::default()
        }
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

    /// The first passage of the open page.
    pub async fn open_page(&self) -> Result<Option<Passage>, Problem> {
        Ok(self.retriever.passages(self.ranking.current_page.as_deref().unwrap_or_default(), 0..1).await?.pop())
    }

    pub async fn outline(&self) -> Result<Vec<OutlineEntry>, Problem> {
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
                let found = unless_stopped(self.search(&text, &self.ranking).await)?.hits;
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

    /// The hits for the question with a planner's `queries`, and for its topic if it follows up.
    pub async fn searched(&self, queries: &[String]) -> Result<Sources, Problem> {
        let Self { retriever, question, meaning, conversation, .. } = *self;
        let options = SearchOptions {
            ranking: self.ranking.clone(),
            history: conversation.questions(),
            queries: queries.to_vec(),
        };
        let search = Search { question, meaning, topic: conversation.topic(), options: &options };
        let outline = async { unless_stopped(self.outline().await) };
        let ((mut found, is_follow_up), outline) = try_join(search.run(retriever), outline).await?;
        let analyzer = Analyzer::new(&retriever.language());
        // Of a question in another language, only the words that the book has can be understood.
        let understood = found.borrowed_words.clone().filter(|words| !words.is_empty() && !is_follow_up);
        let understood = understood.map(|words| Meaning::of(&words, false, analyzer.language()));
        let meaning = understood.as_ref().unwrap_or(meaning);
        self.demote_boilerplate(&mut found.hits, &outline, &analyzer);
        let topic = next_topic(if is_follow_up { conversation.topic() } else { "" }, question, meaning);
        let mut sources = Sources {
            is_follow_up,
            topic,
            wanted: meaning.wanted,
            subject: meaning.subject.clone(),
            ..Sources::default()
        };
        if !found.covered && is_in_other_language(question, &retriever.language()) {
            sources.stock_reply = Some(StockReply::OtherLanguage);
        }

        if found.covered && !is_follow_up {
            self.add_named_sections(&mut found, meaning, &outline, &analyzer).await?;
        }
        let asks_how = meaning.wanted == Wanted::Method
            || question.split_whitespace().count() <= meaning.subject.len() + 1
            || meaning.subject.iter().any(|it| it == "step");
        if let Some(best) = found.hits.first().filter(|_| asks_how && found.covered && !is_follow_up) {
            let steps = procedure(retriever, &best.passage, &meaning.subject, self.ranking.filter(), &analyzer).await;
            let steps: Vec<_> = unless_stopped(steps)?.into_iter().map(unscored).collect();
            if !steps.is_empty() {
                sources.purpose = Purpose::Steps(steps.len());
                found.hits = distinct([steps, found.hits].concat());
                return Ok(Sources { found: found.with_match(Match::Good), ..sources });
            }
        }
        // No rule knows every follow-up, so a model gets the last answer's passages in any case, and judges.
        if is_follow_up || self.has_model {
            let mut carried = unless_stopped(self.carried().await)?;
            carried.truncate(if is_follow_up { usize::MAX } else { CARRIED_PASSAGES });
            sources.focus = carried.iter().filter(|_| is_follow_up).map(|hit| hit.passage.id.clone()).collect();
            found.hits = self.surrounded(found.hits).await?;
            let place = if !found.covered {
                0
            } else if is_follow_up {
                1
            } else {
                LEADING_HITS
            };
            insert(&mut found.hits, place, carried);
        } else {
            found.hits = self.surrounded(found.hits).await?;
        }
        Ok(Sources { found, ..sources })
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
            let page = if selection.url.is_empty() {
                self.ranking.current_page.as_deref().unwrap_or_default()
            } else {
                &selection.url
            };
            let passages = unless_stopped(self.retriever.passages(page, 0..u32::MAX).await)?;
            let allowed = passages.into_iter().filter(|it| matches_filter(self.ranking.filter(), it));
            let known = [allowed.map(unscored).collect(), found.hits.clone()].concat();
            if let Some(at) = selection.position_among(&known) {
                focus.push(known[at].passage.id.clone());
                insert(&mut found.hits, 0, vec![known[at].clone()]);
            }
            selection.locate(&found.hits);
        }
        // The reader is looking at the selection, so the book covers it whatever the scores say.
        let found = SearchResult {
            hits: self.surrounded(found.hits).await?,
            quality: Match::Good,
            missing_words: Vec::new(),
            ..found
        };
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

    /// The sections that the last answer came from. They are read again, since a stored copy may be of another edition.
    async fn carried(&self) -> Result<Vec<Hit>, Problem> {
        let (topic, mut sections) = (self.conversation.topic(), Vec::new());
        let last = self.conversation.last_sources().take(if self.has_model { CARRIED_PASSAGES } else { 1 });
        for source in last.filter(|it| it.index_version == self.retriever.index_version()) {
            sections.push(
                section_around(self.retriever, &source.source_id, source.chunk_index, self.ranking.filter()).await?,
            );
        }
        let mut hits = crate::hits::in_turn(sections);
        if hits.is_empty() && self.has_model && !topic.is_empty() {
            hits = self.search(topic, &self.ranking).await?.hits;
            hits.truncate(CARRIED_PASSAGES);
        }
        Ok(hits)
    }

    /// A term is used most where it is no longer explained, and a task's verb may be only in a heading. So the sections
    /// that are named for them count as much as the best hit.
    async fn add_named_sections(
        &self,
        found: &mut SearchResult,
        meaning: &Meaning,
        outline: &[OutlineEntry],
        analyzer: &Analyzer,
    ) -> Result<(), Problem> {
        let SearchResult { hits, quality, missing_words, borrowed_words, .. } = found;
        let (score, page) = (hits[0].score, hits[0].passage.document_id.clone());
        let named = match meaning.wanted {
            Wanted::Definition => introductions(outline, &meaning.subject, analyzer),
            Wanted::Method => {
                let has_action = |it: &&OutlineEntry| analyzer.terms(&it.name).first() == meaning.subject.first();
                outline.iter().filter(|it| it.document_id == page).find(has_action).into_iter().collect()
            }
            _ => Vec::new(),
        };
        for OutlineEntry { document_id, first_passage: at, .. } in named {
            let mut opening = unless_stopped(self.retriever.passages(document_id, *at..at + 1).await)?;
            opening.retain(|passage| matches_filter(self.ranking.filter(), passage));
            let opening = opening.into_iter().map(|passage| Hit { score, ..unscored(passage) });
            *hits = distinct(hits[..1].iter().cloned().chain(opening).chain(hits.clone()));
            if missing_words.is_empty() && borrowed_words.is_none() {
                *quality = Match::Good;
            }
        }
        Ok(())
    }

    /// A page's "Summary" or "Learning objectives" names its subjects, and so scores well, but explains none.
    fn demote_boilerplate(&self, hits: &mut [Hit], outline: &[OutlineEntry], analyzer: &Analyzer) {
        let (boilerplate, asked) = (boilerplate(outline), analyzer.terms(self.question));
        for hit in hits.iter_mut().filter(|hit| boilerplate.contains(hit.passage.section.as_str())) {
            if !analyzer.terms(&hit.passage.section).iter().any(|term| asked.contains(term)) {
                hit.score *= BOILERPLATE_FACTOR;
                crate::hits::sanitize_hit(hit);
            }
        }
        if !outline.is_empty() {
            hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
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

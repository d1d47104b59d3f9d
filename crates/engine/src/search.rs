//! Searches for a question, alone or as a follow-up. The evidence decides which, so that it works in any language.

use askbook_chat::Wanted;
use askbook_core::{Analyzer, WeightedQuery};
use askbook_protocol::{Hit, Match, Problem, RankingOptions, SearchOptions, SearchResult, preview};

use crate::hits::sanitize_hit;
use crate::meaning::Meaning;
use crate::ports::Searcher;

/// A topic keeps this much of its start as follow-ups are added to it.
const TOPIC_CHARS: usize = 200;
/// The earlier questions are looked through this far back for the one that named the topic.
const MAX_EARLIER_QUESTIONS: usize = 20;
/// A follow-up is searched for joined to its topic. The topic alone counts this much beside that.
const TOPIC_WEIGHT: f32 = 0.5;
/// A question that scores this well by itself says what it is about.
const STRONG_SCORE: f64 = 0.57;
/// With more words of its own and no pronoun, a question stands alone however it scores.
const MAX_WORDS_OF_AN_ELLIPSIS: usize = 4;
/// This many hits are the evidence.
const JUDGED_HITS: usize = 3;

/// One question, and what it may be a follow-up to.
pub(crate) struct Search<'a> {
    pub question: &'a str,
    pub meaning: &'a Meaning,
    /// What the conversation is about, or "".
    pub topic: &'a str,
    pub options: &'a SearchOptions,
}

/// What `searcher` finds for `question`, after the earlier ones that `options` has.
pub async fn search(
    searcher: &impl Searcher,
    question: &str,
    options: &SearchOptions,
) -> Result<SearchResult, Problem> {
    options.validate()?;
    let meaning_of = |question| Meaning::of(question, true, &searcher.language());
    let mut topic = String::new();
    for earlier in &options.history[options.history.len().saturating_sub(MAX_EARLIER_QUESTIONS)..] {
        match meaning_of(earlier) {
            Meaning { small_talk: Some(_), .. } => {}
            meaning => topic = next_topic(if meaning.is_follow_up() { &topic } else { "" }, earlier, &meaning),
        }
    }
    if topic.is_empty() || question.trim().is_empty() {
        return with_further(searcher, vec![question.into()], options).await;
    }
    Ok(Search { question, meaning: &meaning_of(question), topic: &topic, options }.run(searcher).await?.0)
}

/// What `searcher` finds for `queries` and the further ones that `options` has.
async fn with_further(
    searcher: &impl Searcher,
    mut queries: Vec<WeightedQuery>,
    options: &SearchOptions,
) -> Result<SearchResult, Problem> {
    queries.extend(options.queries.iter().filter(|it| !it.trim().is_empty()).map(|it| it.as_str().into()));
    retrieve(searcher, &queries, &options.ranking, &options.history).await
}

/// What a conversation is about once `question` has followed up on `topic`, which is "" if it stood alone.
pub(crate) fn next_topic(topic: &str, question: &str, meaning: &Meaning) -> String {
    match topic {
        "" => question.into(),
        _ if meaning.subject.is_empty() => topic.into(),
        _ => format!("{} {question}", preview(topic, TOPIC_CHARS)),
    }
}

/// What `searcher` finds for `queries`, with its hits [sanitized](sanitize_hit).
pub(crate) async fn retrieve(
    searcher: &impl Searcher,
    queries: &[WeightedQuery],
    ranking: &RankingOptions,
    history: &[String],
) -> Result<SearchResult, Problem> {
    let mut result = searcher.retrieve(queries, ranking, history).await?;
    result.hits.iter_mut().for_each(sanitize_hit);
    Ok(result)
}

impl Search<'_> {
    /// The result, and whether the question was taken for a follow-up.
    pub async fn run(&self, searcher: &impl Searcher) -> Result<(SearchResult, bool), Problem> {
        let Self { question, meaning, topic, options } = *self;
        let search = |queries| with_further(searcher, queries, options);
        if topic.is_empty() || searcher.is_external() {
            return Ok((search(vec![question.into()]).await?, !topic.is_empty() && meaning.is_follow_up()));
        }
        let alone = match meaning.subject.is_empty() {
            true => SearchResult::default(),
            false => search(vec![question.into()]).await?,
        };
        let asked = alone.borrowed_words.as_deref().unwrap_or(question);
        let joint =
            [format!("{asked} {topic}").as_str().into(), WeightedQuery { text: topic.into(), weight: TOPIC_WEIGHT }];
        let joint = search(joint.into()).await?;
        let Some(quality) = self.as_follow_up(&alone, &joint, &searcher.language()) else { return Ok((alone, false)) };
        let SearchResult { missing_words, corrections, borrowed_words, .. } = alone;
        Ok((SearchResult { missing_words, corrections, borrowed_words, ..joint }.with_match(quality), true))
    }

    /// How well the question is answered as a follow-up, or `None` if it stands alone. That depends on whether its words
    /// are in the topic's passages, which the `joint` search found, or rather in the passage that it finds `alone`.
    fn as_follow_up(&self, alone: &SearchResult, joint: &SearchResult, language: &str) -> Option<Match> {
        let (analyzer, meaning) = (Analyzer::new(language), self.meaning);
        let terms = |Hit { passage, .. }: &Hit| {
            analyzer.terms_and_variants(&format!("{} {} {}", passage.title, passage.section, passage.text))
        };
        let share = |wanted: &[String], held: &[String]| {
            wanted.iter().filter(|term| held.contains(term)).count() as f32 / wanted.len().max(1) as f32
        };

        let mut on_topic: Vec<_> = joint.hits.iter().take(JUDGED_HITS).map(terms).collect();
        let mut topic = Meaning::of(self.topic, false, language).subject;
        topic.retain(|term| on_topic.iter().any(|held| held.contains(term)));
        on_topic.retain(|held| share(&topic, held) >= 0.5);
        let inside = |wanted: &[String]| on_topic.iter().map(|held| share(wanted, held)).fold(0.0, f32::max);

        let is_missing = |term: &String| alone.missing_words.iter().any(|word| analyzer.stem(word) == *term);
        let (missing, known): (Vec<_>, Vec<_>) = meaning.subject.iter().cloned().partition(is_missing);
        let outside = alone.hits.first().map_or(0.0, |hit| share(&known, &terms(hit)));
        let within = inside(&known);
        let is_elsewhere = outside > within && within < 0.5;
        let (is_good, is_definition) = (alone.quality == Match::Good, meaning.wanted == Wanted::Definition);
        let is_strong = known.len() > 1 && alone.hits.first().is_some_and(|hit| hit.score >= STRONG_SCORE);
        // One word that the book lacks may be the reader's own for something in it, unless it is a name or a term.
        let is_unknown = missing.len() > usize::from(!(is_definition || (meaning.has_name && known.len() < 2)));

        let stands_alone = if is_unknown && !alone.covered && alone.borrowed_words.is_none() {
            within < 0.5 || meaning.has_name
        } else if meaning.is_follow_up() {
            is_strong && is_elsewhere
        } else if is_definition {
            (is_good && outside >= within) || (alone.covered && is_elsewhere)
        } else {
            (is_good && is_elsewhere) || is_strong || known.len() > MAX_WORDS_OF_AN_ELLIPSIS
        };
        let asked = [&meaning.subject[..], &meaning.aspects].concat();
        let is_answered = asked.is_empty() || inside(&asked) >= 0.5;
        (!stands_alone).then(|| if is_answered { joint.quality } else { joint.quality.min(Match::Weak) })
    }
}

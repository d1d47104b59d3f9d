//! Searches for a question, alone or as a follow-up. The evidence decides which, so that it works in any language.

use askbook_core::{Analyzer, WeightedQuery};
use askbook_protocol::{Hit, Match, Problem, RankingOptions, SearchOptions, SearchResult, preview};

use crate::hits::sanitize_hit;
use crate::meaning::Meaning;
use crate::ports::Searcher;

pub(crate) fn p(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}

/// A topic keeps this much of its start as follow-ups are added to it.
const TOPIC_CHARS: usize = 200;
/// The earlier questions are looked through this far back for the one that named the topic.
const MAX_EARLIER_QUESTIONS: usize = 20;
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
    let topic = if question.trim().is_empty() { "" } else { &topic };
    Ok(Search { question, meaning: &meaning_of(question), topic, options }.run(searcher).await?.0)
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
        let with_further = async |mut queries: Vec<WeightedQuery>| {
            queries.extend(options.queries.iter().filter(|it| !it.trim().is_empty()).map(|it| it.as_str().into()));
            retrieve(searcher, &queries, &options.ranking, &options.history).await
        };
        if topic.is_empty() || searcher.is_external() {
            return Ok((with_further(vec![question.into()]).await?, !topic.is_empty() && meaning.is_follow_up()));
        }
        let analyzer = Analyzer::new(&searcher.language());
        let has_subject = !meaning.subject.is_empty();
        let alone = if has_subject { with_further(vec![question.into()]).await? } else { SearchResult::default() };
        let joint = format!("{question} {topic}");
        let joint =
            with_further(vec![joint.as_str().into(), WeightedQuery { text: topic.into(), weight: p("TW", 0.5) }])
                .await?;

        let share = |terms: &[String], text: &str| {
            let held = analyzer.terms_and_variants(text);
            terms.iter().filter(|term| held.contains(term)).count() as f32 / terms.len().max(1) as f32
        };
        let names = |hit: &Hit| format!("{} {}", hit.passage.title, hit.passage.section);
        let all = |hit: &Hit| format!("{} {}", names(hit), hit.passage.text);
        let of_topic = Meaning::of(topic, false, &searcher.language()).subject;
        let on_topic: Vec<_> =
            joint.hits.iter().take(JUDGED_HITS).filter(|hit| share(&of_topic, &all(hit)) >= 0.5).collect();
        let inside = |terms: &[String]| on_topic.iter().map(|hit| share(terms, &all(hit))).fold(0.0, f32::max);
        let known: Vec<_> = meaning
            .subject
            .iter()
            .filter(|term| !alone.missing_words.iter().any(|word| analyzer.stem(word) == **term))
            .cloned()
            .collect();
        let (within, outside) = (inside(&known), alone.hits.first().map_or(0.0, |hit| share(&known, &all(hit))));
        let named = alone.hits.first().map_or(0.0, |hit| share(&known, &names(hit)));
        if std::env::var_os("WHY").is_some() {
            eprintln!(
                "WHY {question} <{topic}> sub={:?} known={} ref={} alone={:?} {:.2} within={within:.2} outside={outside:.2} named={named:.2} same={}",
                meaning.subject,
                known.len(),
                meaning.refers_back,
                alone.quality,
                alone.hits.first().map_or(0.0, |it| it.score),
                alone.hits.first().is_some_and(|a| on_topic.iter().any(|it| it.passage.id == a.passage.id))
            );
        }
        let stands_alone = if meaning.is_follow_up() {
            has_subject && within < 0.5 && alone.quality == Match::Good
        } else {
            (outside > within && alone.covered)
                || (named >= 0.5 && alone.quality == Match::Good)
                || (within == 0.0 && meaning.subject.len() > 1)
        };
        if stands_alone {
            return Ok((alone, false));
        }
        let asked = [known, meaning.aspects.clone()].concat();
        let quality = if !has_subject && asked.is_empty() || inside(&asked) >= 0.5 {
            joint.quality
        } else if within == 0.0 && meaning.subject.len() > 1 && !alone.covered {
            Match::None
        } else {
            joint.quality.min(Match::Weak)
        };
        let SearchResult { missing_words, corrections, .. } = alone;
        Ok((SearchResult { missing_words, corrections, ..joint }.with_match(quality), true))
    }
}

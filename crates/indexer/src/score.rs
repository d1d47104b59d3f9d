//! Scores search results and answers against labelled questions.

use askbook_protocol::SearchResult;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How many hits are scored.
pub const SCORED_HITS: usize = 10;
/// How many of them a reader is taken to see.
pub const SEEN_HITS: usize = 5;
/// Labels and passages are compared in runs of this many letters, so that a label may straddle two passages.
const RUN_LETTERS: usize = 12;

/// A place that answers a question.
#[derive(Debug, Clone, Deserialize)]
pub struct Gold {
    pub path: String,
    /// Without it, any passage of the page will do.
    pub text: Option<String>,
}

impl Gold {
    /// Whether `text`, which is from the page at `path`, is from this page and has at least half of the labelled text.
    pub fn is_in(&self, path: &str, text: &str) -> bool {
        if path != self.path {
            return false;
        }
        let label: Vec<char> = letters(self.text.as_deref().unwrap_or_default()).collect();
        let text: String = letters(text).collect();
        let runs = label.windows(RUN_LETTERS.min(label.len()).max(1));
        let total = runs.len();
        2 * runs.filter(|run| text.contains(&String::from_iter(*run))).count() >= total
    }
}

/// Letters and digits without case, so that Markdown and plain text compare equal.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let folded = text.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.filter(|&c| c.is_alphanumeric() && !is_combining_mark(c))
}

/// Whether a right passage reached the model, and the labelled text the reader.
#[derive(Default)]
pub struct Answers {
    /// Whether its match was weak or none.
    pub is_doubted: bool,
    pub in_prompt: bool,
    /// `None` if nothing said where else to look.
    pub in_planned_prompt: Option<bool>,
    pub in_quotations: bool,
    pub quotation_chars: usize,
    /// Whether the model wrote an answer. `None` without a model.
    pub is_answered: Option<bool>,
    pub calls: Option<usize>,
}

/// How one question fared.
pub struct QuestionScore {
    pub is_answerable: bool,
    pub was_refused: bool,
    /// The position of the first right hit, from 1.
    pub rank: Option<usize>,
    /// The characters in each hit that a reader sees.
    lengths: Vec<usize>,
    answers: Answers,
}

impl QuestionScore {
    /// Judges `result`. No `gold` means that the book does not answer.
    pub fn new(gold: &[Gold], result: &SearchResult, answers: Answers) -> Self {
        let passages = || result.hits.iter().map(|hit| &hit.passage);
        Self {
            is_answerable: !gold.is_empty(),
            was_refused: !result.covered,
            rank: passages()
                .take(SCORED_HITS)
                .position(|passage| gold.iter().any(|gold| gold.is_in(&passage.path, &passage.text)))
                .map(|at| at + 1),
            lengths: passages().take(SEEN_HITS).map(|passage| passage.text.chars().count()).collect(),
            answers,
        }
    }

    /// Whether a right hit is among those that a reader sees.
    pub fn is_hit(&self) -> bool {
        self.rank.is_some_and(|rank| rank <= SEEN_HITS)
    }
}

/// The figures of a group of questions. One is `None` if the group has no question that it applies to.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub questions: usize,
    pub hit_at_5: Option<f64>,
    pub mrr_at_10: Option<f64>,
    pub wrongly_refused: Option<f64>,
    pub rightly_refused: Option<f64>,
    pub wrongly_doubted: Option<f64>,
    pub rightly_doubted: Option<f64>,
    pub passage_chars: Option<f64>,
    pub in_prompt: Option<f64>,
    pub in_planned_prompt: Option<f64>,
    pub in_quotations: Option<f64>,
    pub quotation_chars: Option<f64>,
    pub calls: Option<f64>,
    pub answered: Option<f64>,
    pub declined: Option<f64>,
}

impl Metrics {
    /// Sums up `outcomes`.
    pub fn of<'a>(outcomes: impl Iterator<Item = &'a QuestionScore>) -> Self {
        let (answerable, unanswerable): (Vec<_>, Vec<_>) = outcomes.partition(|outcome| outcome.is_answerable);
        let refused = |group: &[&QuestionScore]| mean(group.iter().map(|outcome| outcome.was_refused.into()));
        let doubted = |group: &[&QuestionScore]| mean(group.iter().map(|outcome| outcome.answers.is_doubted.into()));
        let answers = || answerable.iter().map(|outcome| &outcome.answers);
        Self {
            questions: answerable.len() + unanswerable.len(),
            hit_at_5: mean(answerable.iter().map(|outcome| outcome.is_hit().into())),
            mrr_at_10: mean(answerable.iter().map(|outcome| outcome.rank.map_or(0.0, |rank| 1.0 / rank as f64))),
            wrongly_refused: refused(&answerable),
            rightly_refused: refused(&unanswerable),
            wrongly_doubted: doubted(&answerable),
            rightly_doubted: doubted(&unanswerable),
            passage_chars: mean(answerable.iter().flat_map(|outcome| &outcome.lengths).map(|&length| length as f64)),
            in_prompt: mean(answers().map(|it| it.in_prompt.into())),
            in_planned_prompt: mean(answers().filter_map(|it| it.in_planned_prompt).map(f64::from)),
            in_quotations: mean(answers().map(|it| it.in_quotations.into())),
            quotation_chars: mean(answers().map(|it| it.quotation_chars as f64)),
            calls: mean(answerable.iter().chain(&unanswerable).filter_map(|it| it.answers.calls).map(|it| it as f64)),
            answered: mean(answers().filter_map(|it| it.is_answered).map(f64::from)),
            declined: mean(unanswerable.iter().filter_map(|it| it.answers.is_answered).map(|it| f64::from(!it))),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use askbook_protocol::{Hit, Passage};

    use super::*;

    fn passage(path: &str, text: &str) -> Passage {
        Passage { path: path.into(), text: text.into(), ..Passage::default() }
    }

    fn gold(text: Option<&str>) -> Gold {
        Gold { path: "a.md".into(), text: text.map(Into::into) }
    }

    #[test]
    fn a_hit_needs_the_page_and_half_of_the_label() {
        let label = gold(Some("Run `rustup doc` to open the **local** documentation in your browser."));
        assert!(label.is_in("a.md", "run rustup doc to open the local documentation"));
        assert!(!label.is_in("a.md", "documentation in your browser"));
        assert!(!label.is_in("b.md", "Run rustup doc to open the local documentation in your browser."));
        assert!(gold(Some("Straße")).is_in("a.md", "STRASSE"));
        assert!(!gold(Some("short")).is_in("a.md", "long"));
        assert!(gold(None).is_in("a.md", "anything"));
    }

    #[test]
    fn metrics_count_each_kind_of_question_apart() {
        let result = |covered, right_rank: usize| {
            let hit = |rank| Hit {
                passage: passage(if rank == right_rank { "a.md" } else { "b.md" }, "text"),
                ..Hit::default()
            };
            SearchResult { covered, hits: (1..=12).map(hit).collect(), ..SearchResult::default() }
        };
        let answers = |rank: usize| Answers {
            in_prompt: rank < 10,
            in_planned_prompt: (rank > 1).then_some(true),
            in_quotations: rank == 1,
            quotation_chars: rank,
            is_doubted: rank > 4,
            is_answered: Some(rank > 1),
            calls: Some(if rank == 1 { 1 } else { 3 }),
        };
        let mut outcomes: Vec<_> = [(true, 1), (false, 4), (true, 8), (true, 11)]
            .map(|(covered, rank)| QuestionScore::new(&[gold(None)], &result(covered, rank), answers(rank)))
            .into();
        outcomes.extend([true, false].map(|covered| QuestionScore::new(&[], &result(covered, 1), answers(1))));
        let expected = Metrics {
            questions: 6,
            hit_at_5: Some(0.5),
            mrr_at_10: Some((1.0 + 0.25 + 0.125) / 4.0),
            wrongly_refused: Some(0.25),
            rightly_refused: Some(0.5),
            wrongly_doubted: Some(0.5),
            rightly_doubted: Some(0.0),
            passage_chars: Some(4.0),
            in_prompt: Some(0.75),
            in_planned_prompt: Some(1.0),
            in_quotations: Some(0.25),
            quotation_chars: Some(6.0),
            calls: Some(2.0),
            answered: Some(0.75),
            declined: Some(1.0),
        };
        assert_eq!(Metrics::of(outcomes.iter()), expected);
    }
}

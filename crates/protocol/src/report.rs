//! What a site's author may be told of a question. Sinks store it, so a new field must be optional.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::history::RateOptions;
use crate::reference::{Reference, ReferenceKind};
use crate::search::Match;
use crate::text::shorten;
use crate::turn::{AnswerKind, Caveat, Incomplete, Mode, Rating, StockReply, Turn};

/// The format of a report, and the most that one holds. The build copies them for the proxy, which keeps no more.
pub const REPORT_LIMITS: ReportLimits =
    ReportLimits { version: 1, text_chars: 2000, answer_chars: 8000, name_chars: 300, citations: 20 };

/// The type of [`REPORT_LIMITS`].
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReportLimits {
    /// The format that this release writes.
    pub version: u32,
    /// For the question and the comment.
    pub text_chars: usize,
    /// For an answer that the reader chose to send.
    pub answer_chars: usize,
    /// For any other text.
    pub name_chars: usize,
    /// How many cited passages are listed.
    pub citations: usize,
}

/// What came of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReportOutcome {
    /// The book answered the question.
    Answered,
    /// The passages matched only weakly, or the model's answer cites none of them.
    Weak,
    /// The model declined to answer, or the search found nothing on the subject.
    NotCovered,
    /// The search box found nothing, and the reader closed it or began another search.
    NoResults,
    /// The question asked for nothing that the book could lack. Examples are a greeting, an answer in a quiz, and a
    /// question that a selection alone did not answer.
    SmallTalk,
    /// The reader stopped the answer, or left the page.
    Stopped,
    /// An error ended the answer, and no quotations that match well took its place.
    Failed,
}

impl ReportOutcome {
    /// Every outcome, for the proxy to check against.
    pub const ALL: [Self; 7] =
        [Self::Answered, Self::Weak, Self::NotCovered, Self::NoResults, Self::SmallTalk, Self::Stopped, Self::Failed];

    fn of(turn: &Turn) -> Self {
        let option = |name| turn.options.as_ref().and_then(|options| options[name].as_bool());
        let should_cite = turn.kind == AnswerKind::Generated && option("citations") != Some(false);
        let cites_nothing = should_cite && turn.structured.is_none() && turn.claims.is_empty();
        let has_good_quotations = turn.kind == AnswerKind::Quotations && turn.quality == Some(Match::Good);
        // None of these says anything of what the book lacks.
        let is_study = turn.is_quiz_step() || turn.rewrite.is_some() || (turn.is_selection_only() && !turn.covered);
        if turn.is_unfinished() || matches!(turn.incomplete, Some(Incomplete::Stopped | Incomplete::Interrupted)) {
            Self::Stopped
        } else if (is_study && turn.error.is_none())
            || turn.stock_reply.is_some_and(|reply| reply != StockReply::OtherLanguage)
        {
            Self::SmallTalk
        } else if turn.error.is_some() && !has_good_quotations {
            // The model might have found what search did not, as it does for a question in another language.
            Self::Failed
        } else if !turn.covered {
            Self::NotCovered
        } else if turn.references.is_empty() || turn.caveat == Some(Caveat::NeedsModel) {
            Self::SmallTalk
        } else if turn.quality == Some(Match::Weak) || turn.caveat == Some(Caveat::WeakMatch) || cites_nothing {
            Self::Weak
        } else {
            Self::Answered
        }
    }
}

/// What the site's author is told of a question. One is sent when the answer ends, and another with each rating or
/// comment. It holds no user id, session id, key or selected text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QuestionReport {
    /// The version of the report's format, which is 1.
    pub version: u32,
    /// A random id, which all the reports of one question share.
    pub id: String,
    /// When the question was asked, by the reader's clock.
    pub asked_at: u64,
    /// When the answer ended, by the reader's clock. A regenerated answer has another time, so this tells which answer
    /// a rating is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<u64>,
    /// When the proxy received the report, by its own clock. The proxy adds this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub received_at: Option<u64>,
    /// The first 2,000 characters of the question.
    pub question: String,
    /// The path of the page on which the question was asked, without its query or fragment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// Whether the question was about the whole book or about selected text.
    #[serde(default)]
    pub mode: Mode,
    /// False if the book did not seem to answer the question.
    pub covered: bool,
    /// What came of the question. If a stored report lacks it, go by `covered` and `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<ReportOutcome>,
    /// The first 20 passages that the answer cites.
    #[serde(default)]
    pub citations: Vec<ReportedPassage>,
    /// The best passage that was found, whether or not the answer cites it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<ReportedPassage>,
    /// How many milliseconds the answer took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processing_ms: Option<u64>,
    /// The error's code, if no full answer came. Its message is not sent, since that may name the reader's own server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// How the reader rated the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    /// The first 2,000 characters of the reader's comment on the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The first 8,000 characters of an unhelpful answer, if the reader chose to send it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
}

/// A passage that a report names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReportedPassage {
    /// The passage's id.
    pub id: String,
    /// The id of the passage's document.
    pub document_id: String,
    /// The title of the passage's document.
    pub title: String,
    /// The nearest heading above the passage.
    pub section: String,
}

impl QuestionReport {
    /// All that may be told of `turn`, with what the reader has `added` to its rating.
    pub fn of(turn: &Turn, added: &RateOptions) -> Self {
        let comment = added.comment.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let has_answer = added.include_answer == Some(true) && turn.rating == Some(Rating::Down);
        let passages = turn.references.iter().filter(|reference| reference.kind == ReferenceKind::Passage);
        let page = turn.options.as_ref().and_then(|options| options["search"]["currentPage"].as_str());
        Self {
            version: REPORT_LIMITS.version,
            id: turn.id.clone(),
            asked_at: turn.asked_at,
            answered_at: turn.answered_at,
            received_at: None,
            question: shorten(&turn.question, REPORT_LIMITS.text_chars),
            page: page.map(|page| path_of(page).into()),
            mode: turn.mode,
            covered: turn.covered,
            outcome: Some(ReportOutcome::of(turn)),
            citations: passages.clone().filter(|it| it.cited).take(REPORT_LIMITS.citations).map(Into::into).collect(),
            nearest: passages.reduce(|best, it| if it.score > best.score { it } else { best }).map(Into::into),
            processing_ms: turn.processing_ms,
            error: turn.error.as_ref().map(|error| error.code.clone()),
            rating: turn.rating,
            comment: comment.map(|text| shorten(text, REPORT_LIMITS.text_chars)),
            answer: has_answer.then(|| shorten(&turn.text, REPORT_LIMITS.answer_chars)),
        }
    }
}

impl From<&Reference> for ReportedPassage {
    fn from(reference: &Reference) -> Self {
        let Reference { chunk_id, source_id, source_name, section, .. } = reference;
        Self {
            id: chunk_id.clone(),
            document_id: source_id.clone(),
            title: source_name.clone(),
            section: section.clone(),
        }
    }
}

/// The rest of an address may say who the reader is.
fn path_of(page: &str) -> &str {
    let page = page.split(['?', '#']).next().unwrap_or_default();
    page.split_once("://").map_or(page, |(_, rest)| rest.find('/').map_or("/", |slash| &rest[slash..]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_page_is_only_its_path() {
        let pages = ["https://me:pw@a.example/docs/x?user=7#top", "https://a.example?u=/7", "/docs/x#y", "docs/x.md"];
        assert_eq!(pages.map(super::path_of), ["/docs/x", "/", "/docs/x", "docs/x.md"]);
    }
}

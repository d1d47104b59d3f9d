//! What a search takes and gives.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::{Metadata, Passage};
use crate::index_error::IndexError;
use crate::problem::Problem;
use crate::results::ResultGroup;

/// Narrows a search. A passage must meet every field that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Filter {
    /// The passage must be in one of these source files or folders, such as `guide/setup.md` or `guide`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// The passage's page must have at least one of these tags.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The passage's metadata must have all of these values, such as `{ level: 'beginner' }`.
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
}

/// How many passages a search finds, and from which part of the book.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct RankingOptions {
    /// The most passages to find. Qdrant gives 200 at most. Default: 5 in a search, and as many as `prompt.maxChunks`
    /// allows in an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 1000))]
    pub top_k: Option<usize>,
    /// The most passages from any one page. Default: 2 in a search, and any number in an answer from an index.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub max_chunks_per_document: Option<usize>,
    /// The most characters in a hit's `snippet`. Default: 280.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet_chars: Option<usize>,
    /// Searches only the passages with certain paths, tags or metadata.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filter>,
    /// The path or URL of the page that the reader has open. Its passages win near ties, and it is what "this page"
    /// means in a question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_page: Option<String>,
}

impl RankingOptions {
    /// `top_k`, or its default.
    pub fn top_k(&self) -> usize {
        self.top_k.unwrap_or(5)
    }

    /// `max_chunks_per_document`, or its default.
    pub fn max_chunks_per_document(&self) -> usize {
        self.max_chunks_per_document.unwrap_or(2)
    }

    /// `snippet_chars`, or its default.
    pub fn snippet_chars(&self) -> usize {
        self.snippet_chars.unwrap_or(280)
    }

    /// `filter`, or one that lets every passage through.
    pub fn filter(&self) -> &Filter {
        static EMPTY: Filter = Filter { paths: Vec::new(), tags: Vec::new(), metadata: Metadata::new() };
        self.filter.as_ref().unwrap_or(&EMPTY)
    }

    /// These, with `defaults` for what they leave out.
    pub fn or(self, defaults: &Self) -> Self {
        Self {
            top_k: self.top_k.or(defaults.top_k),
            max_chunks_per_document: self.max_chunks_per_document.or(defaults.max_chunks_per_document),
            snippet_chars: self.snippet_chars.or(defaults.snippet_chars),
            filter: self.filter.or_else(|| defaults.filter.clone()),
            current_page: self.current_page.or_else(|| defaults.current_page.clone()),
        }
    }
}

/// The options of `book.search`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SearchOptions {
    /// Which hits to return.
    #[serde(flatten)]
    pub ranking: RankingOptions,
    /// Earlier questions of the conversation, oldest first, so that a follow-up such as "How do I tune it?" is
    /// understood.
    #[serde(default)]
    pub history: Vec<String>,
    /// Up to 8 other wordings of the question. Each is searched for too, and the hits are merged.
    #[serde(default)]
    pub queries: Vec<String>,
}

impl SearchOptions {
    /// Each costs a run of the encoder.
    const MAX_QUERIES: usize = 8;

    /// Refuses too many `queries`.
    pub fn validate(&self) -> Result<(), IndexError> {
        if self.queries.len() > Self::MAX_QUERIES {
            let message = format!("A search takes at most {} queries. Give fewer.", Self::MAX_QUERIES);
            return Err(IndexError::invalid(message));
        }
        Ok(())
    }
}

/// How passages were found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Retrieval {
    /// By keywords and meaning.
    Hybrid,
    /// By keywords alone.
    Keyword,
    /// By the application's own search service.
    External,
    /// There was no search.
    #[default]
    None,
}

/// A passage that a search found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hit {
    /// The passage.
    #[serde(flatten)]
    pub passage: Passage,
    /// How well the passage matches, from 0 to 1. Scores can be compared between questions: a close match scores about
    /// 0.7, and an unrelated passage under 0.25.
    pub score: f64,
    /// The stretch of the passage with the most of the question's words.
    pub snippet: String,
}

/// How well the book seems to answer a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The book has nothing on the subject.
    #[default]
    None,
    /// The book has something near the subject, which may not answer the question.
    Weak,
    /// The book probably answers the question.
    Good,
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SearchResult {
    /// How well the book seems to answer the question. Unless it is `good`, the hits are only the nearest passages.
    #[serde(rename = "match")]
    pub quality: Match,
    /// False if `match` is `none`, and otherwise true.
    pub covered: bool,
    /// How the hits were found.
    pub retrieval: Retrieval,
    /// The passages that were found, best first. Ties are in the order of their ids.
    pub hits: Vec<Hit>,
    /// Why the search fell back to keywords, if the encoder, the embedding service or Qdrant failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<Problem>,
    /// The words of the question that were corrected as typos.
    #[serde(default, skip_serializing_if = "Vec::is_empty", skip_deserializing)]
    pub corrections: Vec<Correction>,
    /// The other words of the question that the book lacks, in lower case. A model is told of them.
    #[serde(skip)]
    pub missing_words: Vec<String>,
    /// If the question is in another language, the words of it that the book has. Only they were searched for.
    #[serde(skip)]
    pub borrowed_words: Option<String>,
}

impl SearchResult {
    /// Sets `quality`, and `covered` with it. Without hits there is no match.
    pub fn with_match(self, quality: Match) -> Self {
        let quality = if self.hits.is_empty() { Match::None } else { quality };
        Self { quality, covered: quality != Match::None, ..self }
    }
}

/// What `book.lookup` found for a search box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct LookupResult {
    /// The hits.
    #[serde(flatten)]
    pub found: SearchResult,
    /// For each hit, the names that lead to it: the groups of the sidebar, its page's title, and its headings.
    pub trails: Vec<Vec<String>>,
    /// The words to highlight in titles and snippets, in lower case. The closest matches come first.
    pub marks: Vec<String>,
    /// The typed text with its last word finished from the first hit, such as "integral windup" for "integral wi". Send
    /// this to the chat in place of the typed text. It is absent if nothing was finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed: Option<String>,
    /// The typed words that the book lacks, and that the search therefore ignored.
    pub ignored: Vec<String>,
    /// True if a greater `topK` would find more hits. It is absent if a `retriever` or Qdrant found the hits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<bool>,
    /// The positions of the hits that were found by their page's title.
    #[serde(skip)]
    pub title_hits: Vec<usize>,
    /// The hits grouped by page, as Askbook's own search box lists them. It is present only with the option `grouped`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<ResultGroup>>,
}

impl From<SearchResult> for LookupResult {
    /// Without the outline, a trail is only the page's title and the section.
    fn from(found: SearchResult) -> Self {
        let trail = |Hit { passage, .. }: &Hit| vec![passage.title.clone(), passage.section.clone()];
        let ignored = found.missing_words.clone();
        Self { trails: found.hits.iter().map(trail).collect(), ignored, found, ..Self::default() }
    }
}

/// The options of `book.lookup`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct LookupOptions {
    /// Which hits to return.
    #[serde(flatten)]
    pub ranking: RankingOptions,
    /// True adds `groups` to the result: the hits as rows of plain text under their pages.
    #[serde(default)]
    pub grouped: bool,
}

/// A corrected spelling.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Correction {
    /// The question's word, in lower case.
    pub typed: String,
    /// The book's word that was searched for in its place.
    pub searched: String,
}

/// A passage from your own search service. Only `id` and `text` are required.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["id", "text"]))]
pub struct ExternalHit {
    /// What is known of the passage.
    #[serde(flatten)]
    pub passage: Passage,
    /// How well the passage matches. It is clamped to the range from 0 to 1.
    pub score: Option<f64>,
    /// A short excerpt to show. Default: the start of `text`.
    pub snippet: Option<String>,
}

/// What an application's own search service found.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct RetrieverReply {
    /// Best first.
    pub hits: Vec<ExternalHit>,
    /// Whether the hits answer the question. Default true.
    pub covered: Option<bool>,
    /// The same in three grades. It outranks `covered`.
    #[serde(rename = "match")]
    pub quality: Option<Match>,
}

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
    /// Any of these files or folders.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// Any of these tags.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// All of these values.
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
}

/// Which hits to return.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct RankingOptions {
    /// The most hits. Default 5.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 1000))]
    pub top_k: Option<usize>,
    /// The most hits from one document. Default 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub max_chunks_per_document: Option<usize>,
    /// The longest that a snippet may be. Default 280.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet_chars: Option<usize>,
    /// Which passages may be hits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filter>,
    /// The path or URL of the page being read. It breaks near ties, and says what "this page" is.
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

/// All that a search is told beside its question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SearchOptions {
    /// Which hits to return.
    #[serde(flatten)]
    pub ranking: RankingOptions,
    /// Earlier questions of the conversation, oldest first.
    #[serde(default)]
    pub history: Vec<String>,
    /// Up to 8 further queries, which are fused with the question.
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

/// A passage that was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hit {
    /// The passage.
    #[serde(flatten)]
    pub passage: Passage,
    /// From 0 to 1, comparable between questions.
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
    /// It has something near, which may not answer.
    Weak,
    /// It probably answers.
    Good,
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SearchResult {
    /// Unless it is `good`, `hits` are only the nearest passages.
    #[serde(rename = "match")]
    pub quality: Match,
    /// Whether `match` is other than `none`.
    pub covered: bool,
    /// How the hits were found.
    pub retrieval: Retrieval,
    /// Best first; ties are in the order of their ids.
    pub hits: Vec<Hit>,
    /// Why the search fell back to keywords, if the encoder or Qdrant failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<Problem>,
    /// The words that the book lacks and that were taken for others.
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

/// What a search box found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct LookupResult {
    /// The hits.
    #[serde(flatten)]
    pub found: SearchResult,
    /// For each hit, the names that lead to it: the groups of the sidebar, its page's title, and its headings.
    pub trails: Vec<Vec<String>>,
    /// The words to mark in titles and snippets, in lower case. The closest matches come first.
    pub marks: Vec<String>,
    /// The text with its last word finished, if the first hit bears that out. Ask this in its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed: Option<String>,
    /// The words that the book lacks, and that the hits were found without.
    pub ignored: Vec<String>,
    /// Whether a greater `topK` would find more. It is missing if a retriever or Qdrant found the hits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<bool>,
    /// The positions of the hits that were found by their page's title.
    #[serde(skip)]
    pub title_hits: Vec<usize>,
    /// The hits as rows of plain text under their pages, if `grouped` was asked for.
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

/// What a search box asks for.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct LookupOptions {
    /// Which hits to return.
    #[serde(flatten)]
    pub ranking: RankingOptions,
    /// Also give `groups`.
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

/// A hit from an application's own search service. It needs only an `id` and a `text`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["id", "text"]))]
pub struct ExternalHit {
    /// What is known of the passage.
    #[serde(flatten)]
    pub passage: Passage,
    /// Clamped to the range from 0 to 1.
    pub score: Option<f64>,
    /// By default, the start of the text.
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

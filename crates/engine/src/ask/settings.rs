//! What holds for every question of a book, and how many passages that allows.

use askbook_chat::check_prompt_options;
use askbook_protocol::{BookOptions, Problem, PromptOptions, RankingOptions, Reader};

use crate::question::QuestionLimits;

/// A budget above the default allows one more passage for each so many characters.
const CHARS_PER_FURTHER_PASSAGE: usize = 500;
const MAX_PASSAGES: usize = 1000;
/// Quotations are chosen from this many hits.
const QUOTED_HITS: usize = 8;
const MAX_OUTLINE_CHARS: usize = 4000;

/// What holds for every question of a book.
#[derive(Clone)]
pub struct Settings {
    /// How prompts are built.
    pub prompt: PromptOptions,
    /// The defaults of each question's search options.
    pub search: RankingOptions,
    /// What prompts call the book, or "".
    pub title: String,
    /// Who is reading, unless a question says.
    pub reader: Reader,
    /// How long a question may be.
    pub limits: QuestionLimits,
    /// Whether an answer is stored while it streams, so that a reload loses little of it.
    pub saves_drafts: bool,
    /// Whether quotations stand in for a model that fails before it writes.
    pub quotes_on_failure: bool,
}

impl Settings {
    /// Mistakes in `options` are the author's, so they are found here, before any reader asks.
    pub fn new(options: &BookOptions) -> Result<Self, Problem> {
        let chars = options.question_chars.unwrap_or_default();
        let prompt = options.prompt.clone().unwrap_or_default();
        check_prompt_options(&prompt)?;
        Ok(Self {
            prompt,
            search: options.search.clone().unwrap_or_default(),
            title: options.title.clone().unwrap_or_default(),
            reader: options.reader.clone().unwrap_or_default(),
            limits: QuestionLimits::new(chars.min, chars.max)?,
            saves_drafts: true,
            quotes_on_failure: options.quote_on_failure == Some(true),
        })
    }

    /// The options of a prompt, with how many passages it may hold. Only a limit that was asked for cuts a page or a
    /// procedure short.
    pub(super) fn prompt_for(&self, ranking: &RankingOptions, is_whole_part: bool) -> PromptOptions {
        let further =
            self.prompt.budget().saturating_sub(PromptOptions::DEFAULT_CONTEXT_CHARS) / CHARS_PER_FURTHER_PASSAGE;
        let default = if is_whole_part { MAX_PASSAGES } else { PromptOptions::DEFAULT_CHUNKS + further };
        let most = [self.prompt.max_chunks, ranking.top_k].into_iter().flatten().min().unwrap_or(default);
        PromptOptions { max_chunks: Some(most.min(MAX_PASSAGES)), ..self.prompt.clone() }
    }

    /// The options of a question's searches. Some hits turn out to be repeats or boilerplate, so an index gives more.
    pub(super) fn ranking_for(&self, given: &RankingOptions, has_model: bool, is_external: bool) -> RankingOptions {
        let wanted = if has_model { self.prompt_for(given, false).max_chunks } else { None };
        let wanted = wanted.unwrap_or(PromptOptions::DEFAULT_CHUNKS);
        let top_k = Some(if is_external { wanted } else { wanted.max(QUOTED_HITS) });
        // A chapter may be one long page, and hold all of the answer.
        let max_chunks_per_document = if is_external { None } else { top_k };
        given.clone().or(&RankingOptions { top_k, max_chunks_per_document, ..RankingOptions::default() })
    }

    /// The outline takes a quarter as much room as the passages, so that a small model reads it in time.
    pub(super) fn outline_chars(&self) -> usize {
        MAX_OUTLINE_CHARS.min(self.prompt.budget() / 4)
    }
}

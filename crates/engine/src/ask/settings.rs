//! What holds for every question of a book, and how many passages that allows.

use askbook_chat::check_prompt_options;
use askbook_protocol::{BookOptions, Problem, PromptOptions, RankingOptions};

use crate::question::QuestionLimits;

/// A budget above the default allows one more passage for each so many characters.
const CHARS_PER_FURTHER_PASSAGE: usize = 500;
const MOST_PASSAGES: usize = 1000;

/// What holds for every question of a book.
#[derive(Clone)]
pub struct Settings {
    /// How prompts are built.
    pub prompt: PromptOptions,
    /// The defaults of each question's search options.
    pub search: RankingOptions,
    /// What prompts call the book, or "".
    pub title: String,
    /// How long a question may be.
    pub limits: QuestionLimits,
    /// How long an answer waits for its plan.
    pub plan_timeout_ms: u32,
    /// Whether an answer is stored while it streams, so that a reload loses little of it.
    pub saves_drafts: bool,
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
            limits: QuestionLimits::new(chars.min, chars.max)?,
            plan_timeout_ms: 4000,
            saves_drafts: true,
        })
    }

    /// How many passages a prompt may hold. Only a limit that was asked for cuts a page or a procedure short.
    pub(super) fn most_passages(&self, ranking: &RankingOptions, is_whole_part: bool) -> usize {
        let further =
            self.prompt.budget().saturating_sub(PromptOptions::DEFAULT_CONTEXT_CHARS) / CHARS_PER_FURTHER_PASSAGE;
        let default = if is_whole_part { MOST_PASSAGES } else { PromptOptions::DEFAULT_CHUNKS + further };
        [self.prompt.max_chunks, ranking.top_k].into_iter().flatten().min().unwrap_or(default).min(MOST_PASSAGES)
    }
}

//! A prompt from an application's own hits, for when it calls the model itself.

use askbook_chat::{Ask, Selection, Source, build_prompt};
use askbook_protocol::{BuildPromptOptions, BuiltPrompt, ExternalHit, Problem, PromptSource};

use crate::hits::with_defaults;

/// The messages that ask a model to answer `question` from `hits`, and to cite them.
pub fn prompt_alone(
    question: &str,
    hits: Vec<ExternalHit>,
    options: BuildPromptOptions,
) -> Result<BuiltPrompt, Problem> {
    let hits: Vec<_> = hits.into_iter().map(|hit| with_defaults(hit, 0)).collect();
    let selected_text = options.selected_text.as_deref().filter(|text| !text.trim().is_empty());
    let selection = selected_text.map(|text| Selection { text, ..Selection::default() });
    let ask = Ask {
        question,
        hits: &hits,
        selections: selection.as_slice(),
        history: &options.history,
        no_citations: options.citations == Some(false),
        ..Ask::default()
    };
    let prompt = build_prompt(&ask, &options.prompt)?;
    let source = |Source { number, chunk_id, marker, .. }| PromptSource { number, chunk_id, marker };
    Ok(BuiltPrompt { messages: prompt.messages, sources: prompt.sources.into_iter().map(source).collect() })
}

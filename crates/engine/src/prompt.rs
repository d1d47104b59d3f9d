//! A prompt from an application's own hits, for when it calls the model itself.

use askbook_chat::{Ask, Selection, Source};
use askbook_protocol::{BuiltPrompt, HitParts, Problem, PromptContext, PromptOptions, PromptSource};

use crate::hits::with_defaults;
use crate::on_demand::prompting;

/// The messages that ask a model to answer `question` from `hits`, and to cite them.
pub async fn prompt_alone(
    question: &str,
    hits: Vec<HitParts>,
    options: &PromptOptions,
    context: PromptContext,
) -> Result<BuiltPrompt, Problem> {
    let hits: Vec<_> = hits.into_iter().map(|hit| with_defaults(hit, 0)).collect();
    let selected_text = context.selected_text.as_deref().filter(|text| !text.trim().is_empty());
    let selection = selected_text.map(|text| Selection { text, ..Selection::default() });
    let ask = Ask {
        question,
        hits: &hits,
        selections: selection.as_slice(),
        history: &context.history,
        no_citations: context.citations == Some(false),
        ..Ask::default()
    };
    let prompt = (prompting().await?.build_prompt)(&ask, options)?;
    let source = |Source { number, chunk_id, marker, .. }| PromptSource { number, chunk_id, marker };
    Ok(BuiltPrompt { messages: prompt.messages, sources: prompt.sources.into_iter().map(source).collect() })
}

//! The tags around reasoning that a server has left in the text, and how to tell one from talk about it.

use super::lookahead::{Lookahead, Peek};

/// What opens each kind of reasoning, and what closes it.
const BLOCKS: [(&str, &str); 13] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),                        // Mistral
    ("<seed:think>", "</seed:think>"),              // Seed
    ("<mm:think>", "</mm:think>"),                  // MiniMax
    ("◁think▷", "◁/think▷"),                        // Kimi
    ("<|START_THINKING|>", "<|END_THINKING|>"),     // Cohere
    ("<|begin_of_thought|>", "<|end_of_thought|>"), // OpenThinker
    ("<|inner_prefix|>", "<|inner_suffix|>"),       // Apertus
    ("<|channel>thought", "<channel|>"),            // Gemma
    ("<|channel|>analysis", "<|channel|>final"),    // Harmony
];
/// What those models put around the answer itself.
const WRAPPERS: &str = "<|start|>assistant <|channel|>final <|constrain|>json <|message|> <|end|> <|return|> \
    <|START_RESPONSE|> <|END_RESPONSE|> <|START_TEXT|> <|END_TEXT|> <|begin_of_solution|> <|end_of_solution|>";

pub(super) enum Tag {
    /// Reasoning starts, and lasts until this.
    Open(&'static str),
    /// Reasoning ends that the server had opened in the prompt.
    Close,
    Wrapper,
}

/// The tag that follows `line`, with its length. Once the model has `reasoned`, a lone closing tag is only text.
pub(super) fn tag(ahead: Lookahead, line: &str, reasoned: bool) -> Peek<Option<(Tag, usize)>> {
    for (open, close) in BLOCKS {
        if ahead.starts_with(open)? && line.trim().is_empty() && !continues_sentence(ahead.skip(open.len()))? {
            return Ok(Some((Tag::Open(close), open.len())));
        }
        if !reasoned && ahead.starts_with(close)? && !line.contains(open) && !is_mid_sentence(line) {
            return Ok(Some((Tag::Close, close.len())));
        }
    }
    for wrapper in WRAPPERS.split(' ') {
        if ahead.starts_with(wrapper)? && !is_mid_sentence(line) {
            return Ok(Some((Tag::Wrapper, wrapper.len())));
        }
    }
    Ok(None)
}

/// Whether a tag after `line` stands where a word would, as in `It ends with "`.
fn is_mid_sentence(line: &str) -> bool {
    let before_space = line.trim_end_matches(['"', '\'', '“', '‘', '(', '*']).strip_suffix(' ');
    before_space.is_some_and(|words| words.ends_with(|it: char| it.is_alphanumeric() || ",:>".contains(it)))
}

/// Whether what is `after` a tag makes it the first word of a sentence, or the text of a link.
fn continues_sentence(after: Lookahead) -> Peek<bool> {
    Ok(match after.first()? {
        Some(' ') => after.skip(1).first()?.is_some_and(char::is_lowercase),
        next => matches!(next, Some(',' | '(')),
    })
}

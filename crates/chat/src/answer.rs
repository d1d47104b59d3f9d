//! An answer, and the writer that makes one from a model's raw text.

use askbook_core::parse_json;
use askbook_protocol::{Caveat, Choice, Claim, Incomplete, Problem, StockReply};
use serde_json::Value;

use crate::choices;
use crate::citations::{Citable, OwnWork, Placed, Scanner, Segment, claims_at};
use crate::prompt::{Format, Prompt};
use crate::stock::stock_text;
use crate::tools::{Decision, read_opening};

/// An answer ends after this many characters from the model, which is about 60,000 tokens.
const MAX_ANSWER_CHARS: usize = 250_000;

/// What came of a question. A failed answer keeps the text written so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Markdown (or JSON, if that was asked for), with citations written as `[n]`.
    pub text: String,
    /// The citations, in order. A number in `text` without a claim is only text.
    pub claims: Vec<Claim>,
    /// What the reader may say next.
    pub choices: Vec<Choice>,
    /// Why `text` stops early, if it does.
    pub incomplete: Option<Incomplete>,
    /// What went wrong.
    pub error: Option<Problem>,
    /// For how long it will go wrong, if the provider said.
    pub retry_after_seconds: Option<u32>,
    /// The model that wrote it.
    pub model: Option<String>,
    /// Tokens of prompt and answer together, if the provider said.
    pub token_count: Option<u32>,
    /// The `confidence` of a JSON answer, if it is from 0 to 1.
    pub confidence: Option<f64>,
    /// A JSON answer, parsed.
    pub structured: Option<Value>,
    /// Present if `text` is a fixed reply.
    pub stock_reply: Option<StockReply>,
    /// Present if `text` starts with a warning.
    pub caveat: Option<Caveat>,
    /// Whether the model answered at all.
    pub decision: Decision,
}

impl Answer {
    /// A fixed reply, for a book in `language`.
    pub fn stock(reply: StockReply, language: &str) -> Self {
        Self { text: stock_text(reply, language), stock_reply: Some(reply), ..Self::default() }
    }

    /// Whether it failed, or was stopped or cut short.
    pub fn is_broken_off(&self) -> bool {
        self.error.is_some() || self.incomplete.is_some()
    }
}

/// Progress of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// The model has begun to reason. This comes at most once.
    Thinking,
    /// The answer grew. It starts again from "" if a late `</think>` shows that it was reasoning.
    Text {
        /// What was added.
        piece: &'a str,
        /// All of it so far.
        text: &'a str,
    },
}

/// How a model's output ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The model finished.
    Complete,
    /// The model reached its output limit.
    Length,
    /// The reader stopped it.
    Stopped,
    /// Something failed.
    Failed(Problem),
}

/// Turns raw model output, in pieces of any size, into an [`Answer`]: reasoning is dropped and citations become `[n]`.
pub struct AnswerWriter<'a> {
    prompt: &'a Prompt,
    scanner: Scanner<'a>,
    text: String,
    placed: Vec<Placed>,
    /// What the start of `text` says, and where the reader's part begins. Nothing is shown until that is known.
    opening: Option<(Decision, usize)>,
    /// How many bytes of that part the reader has been shown. Its end is held back while it may be choices.
    shown: usize,
    own_work: OwnWork,
    thinking: bool,
    /// How many more characters are taken.
    room: usize,
}

impl<'a> AnswerWriter<'a> {
    /// Starts the answer to `prompt`.
    pub fn new(prompt: &'a Prompt) -> Self {
        let sources = if prompt.citations { prompt.sources.as_slice() } else { &[] };
        let scanner = Scanner::for_model(Citable::Sources(sources), prompt.format != Format::Text);
        let (text, placed, own_work) = Default::default();
        Self {
            prompt,
            scanner,
            text,
            placed,
            opening: None,
            shown: 0,
            own_work,
            thinking: false,
            room: MAX_ANSWER_CHARS,
        }
    }

    /// Whether the reader has been shown any of the answer.
    pub(crate) fn has_text(&self) -> bool {
        self.shown > 0
    }

    fn after_opening(&self) -> &str {
        match &self.opening {
            None | Some((Decision::Look(_), _)) => "",
            Some((_, start)) => &self.text[*start..],
        }
    }

    /// Forgets what was held back from an attempt that failed before its first text.
    pub(crate) fn restart(&mut self) {
        *self = Self { thinking: self.thinking, ..Self::new(self.prompt) };
    }

    /// Notes that the model is reasoning.
    pub(crate) fn think(&mut self, on_event: &mut dyn FnMut(Event)) {
        if !std::mem::replace(&mut self.thinking, true) {
            on_event(Event::Thinking);
        }
    }

    /// Takes the next piece. What might be the start of a citation, tag or code span is held back until that is clear.
    pub fn push(&mut self, piece: &str, on_event: &mut dyn FnMut(Event)) {
        let end = piece.char_indices().nth(self.room).map_or(piece.len(), |(at, _)| at);
        // An empty piece counts too, so that no stream is endless.
        self.room = self.room.saturating_sub(piece.chars().count().max(1));
        self.write(&piece[..end], false, on_event);
        self.show(true, on_event);
    }

    /// Whether the model has written all that can be used, and should be stopped with [`Ending::Length`].
    pub fn is_full(&self) -> bool {
        self.room == 0 || matches!(self.opening, Some((Decision::Look(_), _)))
    }

    fn write(&mut self, piece: &str, last: bool, on_event: &mut dyn FnMut(Event)) {
        let Self { scanner, text, placed, opening, shown, own_work, .. } = self;
        let (mut reasoned, mut retracted) = (false, false);
        scanner.push(piece, last, &mut |segment| match segment {
            Segment::Text(plain) => text.push_str(if text.is_empty() { plain.trim_start() } else { plain }),
            Segment::Citation { .. } if own_work.holds_end_of(text) => {}
            Segment::Citation { numbers, like_subscript, .. } => {
                if like_subscript {
                    text.push(' ');
                }
                placed.extend(numbers.iter().map(|&number| Placed::append(text, number)));
            }
            Segment::Reasoning => reasoned = true,
            Segment::AllWasReasoning => {
                (reasoned, retracted) = (true, retracted || *shown > 0);
                (*shown, *opening, *own_work) = Default::default();
                text.clear();
                placed.clear();
            }
        });
        if opening.is_none() {
            *opening = read_opening(text, self.prompt.tools, last);
        }
        if retracted {
            on_event(Event::Text { piece: "", text: "" });
        }
        if reasoned {
            self.think(on_event);
        }
    }

    /// Shows what has been written since, as far as it cannot be choices of a reply that `goes_on`.
    fn show(&mut self, goes_on: bool, on_event: &mut dyn FnMut(Event)) {
        let (text, shown) = (self.after_opening(), self.shown);
        let end =
            if self.prompt.has_choices { shown + choices::text_length(&text[shown..], goes_on) } else { text.len() };
        if end > shown {
            on_event(Event::Text { piece: &text[shown..end], text: &text[..end] });
        }
        self.shown = end;
    }

    /// Releases what was held back, and finds the support of each citation.
    pub fn finish(mut self, ending: Ending, on_event: &mut dyn FnMut(Event)) -> Answer {
        // What breaks off before its opening is clear may be half a marker.
        if self.opening.is_some() || matches!(ending, Ending::Complete | Ending::Length) {
            self.write("", true, on_event);
            self.show(ending != Ending::Complete, on_event);
        }
        let (text, rest) = self.after_opening().split_at(self.shown);
        let hidden = self.text.len() - text.len() - rest.len();
        let choices = if ending == Ending::Complete { choices::read(rest) } else { Vec::new() };
        let text = text.to_owned();
        let Self { prompt, mut placed, .. } = self;
        let is_shown = |it: &Placed| it.bytes.start >= hidden && it.bytes.end <= hidden + text.len();
        placed.retain(|it| is_shown(it) && prompt.sources.iter().any(|source| source.number == it.number));
        placed.iter_mut().for_each(|it| it.bytes = it.bytes.start - hidden..it.bytes.end - hidden);
        let claims = claims_at(&text, &placed, &prompt.sources, &prompt.language);
        let mut answer =
            Answer { text, claims, choices, decision: self.opening.unwrap_or_default().0, ..Answer::default() };
        let empty = answer.text.is_empty();
        match ending {
            Ending::Stopped => answer.incomplete = Some(Incomplete::Stopped),
            Ending::Failed(problem) => {
                answer.incomplete = (!empty).then_some(Incomplete::Failed);
                answer.error = Some(problem);
            }
            _ if empty && matches!(answer.decision, Decision::Decline | Decision::Look(_) | Decision::Stop) => {}
            _ if empty => answer.error = Some(empty_answer(ending == Ending::Length, self.thinking)),
            _ => {
                answer.incomplete = (ending == Ending::Length).then_some(Incomplete::Length);
                if prompt.format != Format::Text {
                    read_json(&mut answer);
                }
            }
        }
        answer
    }
}

fn empty_answer(at_limit: bool, reasoned: bool) -> Problem {
    let message = match (at_limit, reasoned) {
        (true, true) => "The model spent its whole output limit on reasoning. Raise maxTokens or choose another model.",
        (true, false) => "The model reached its output limit before it wrote anything. Raise maxTokens.",
        (false, _) => "The model sent an empty answer. Try again, or reword the question.",
    };
    Problem::new("llm_empty_answer", message)
}

/// Models often wrap their JSON in a code fence or a sentence.
fn read_json(answer: &mut Answer) {
    let text = answer.text.as_str();
    let fenced = text.split("```").nth(1).map(|block| block.trim_start_matches("json"));
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    answer.structured = [Some(text), fenced, object].into_iter().flatten().find_map(|json| parse_json(json).ok());
    match &answer.structured {
        Some(value) => {
            let confidence = value["confidence"].as_f64().filter(|it| (0.0..=1.0).contains(it));
            answer.confidence = confidence;
        }
        None => {
            let remedy = if answer.incomplete.is_some() { "Raise maxTokens" } else { "Try again" };
            let message = format!("The model's answer is not valid JSON. {remedy}, or choose another model.");
            answer.error = Some(Problem::new("llm_invalid_json", message));
        }
    }
}

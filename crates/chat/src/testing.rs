//! What the crate's tests share: passages, seeded generators and a scripted transport with its own clock.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use askbook_core::chunk;
use askbook_protocol::{ChunkOptions, Document, Hit, Passage, PromptOptions, Scope, ScopeKind, Span};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::{
    Answer, AnswerWriter, Ask, Ending, Event, Fault, HttpRequest, HttpResponse, Prompt, Transport, build_prompt,
};

pub const PASSAGES: [&str; 3] = [
    "Robots need sensors. A lidar measures distance by timing pulses of light. Its range is 120 metres.",
    "A gearbox multiplies torque. It also adds backlash. Read `joints[1]` for the elbow.",
    "Integral windup happens when the actuator saturates.",
];

/// One hit for each text, with ids from `page-1`.
pub fn hits(texts: &[impl AsRef<str>]) -> Vec<Hit> {
    let hit = |(text, number): (&str, usize)| Hit {
        passage: Passage {
            id: format!("page-{number}"),
            title: "Guide".into(),
            text: text.into(),
            ..Passage::default()
        },
        score: 0.8,
        ..Hit::default()
    };
    texts.iter().map(AsRef::as_ref).zip(1..).map(hit).collect()
}

/// The passage of `content` that holds `words`, as the chunker records it.
pub fn hit_in(content: &str, words: &str) -> Hit {
    let passages = chunk(&Document::new("page", content), &ChunkOptions::default());
    Hit { passage: passages.into_iter().find(|passage| passage.text.contains(words)).unwrap(), ..Hit::default() }
}

/// A hit with a paragraph, two tabs, of which the second holds an aside, and a further paragraph.
pub fn hit_with_tabs() -> Hit {
    let content =
        "Install it so:\n\nnpm\n\n```\nnpm i kiln\n```\n\nYarn\n\nAdd kiln.\n\nOld \"one\"\n\nPin kiln.\n\nThen fire.";
    let scope = |kind, label: &str, last: &str| {
        (content.find(label).unwrap()..content.rfind(last).unwrap() + last.len(), Scope { kind, label: label.into() })
    };
    let mut document = Document { title: "Guide".into(), ..Document::new("page", content) };
    document.annotations.scopes = vec![
        scope(ScopeKind::Tab, "npm", "```"),
        scope(ScopeKind::Tab, "Yarn", "Pin kiln."),
        scope(ScopeKind::Aside, "Old \"one\"", "Pin kiln."),
    ];
    Hit { passage: chunk(&document, &ChunkOptions::default()).remove(0), ..Hit::default() }
}

/// 200 lines, each of which is `line` with its number for `#`.
pub fn numbered_lines(line: &str) -> String {
    (1..=200).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

/// A prompt over [`PASSAGES`].
pub fn prompt_with(ask: Ask, options: &PromptOptions) -> Prompt {
    build_prompt(&Ask { question: "How does it work?", hits: &hits(&PASSAGES), language: "en", ..ask }, options)
        .unwrap()
}

/// The answer to a reply that comes in these pieces, and each text that the reader saw.
pub fn stream<'a>(prompt: &Prompt, pieces: impl IntoIterator<Item = &'a str>, ending: Ending) -> (Answer, Vec<String>) {
    let (mut writer, mut seen) = (AnswerWriter::new(prompt), Vec::new());
    let mut on_event =
        |event: Event| seen.extend(if let Event::Text { text, .. } = event { Some(text.to_owned()) } else { None });
    pieces.into_iter().for_each(|piece| writer.push(piece, &mut on_event));
    (writer.finish(ending, &mut on_event), seen)
}

pub fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

pub fn prompt() -> Prompt {
    prompt_with(Ask::default(), &PromptOptions::default())
}

pub fn slice(text: &str, span: Span) -> String {
    text.chars().take(span.end).skip(span.start).collect()
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    let config = Config::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { config.cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..config }
}

/// Text made of `fragments`, which `|` parts.
pub fn text_of(fragments: &'static str, most: usize) -> impl Strategy<Value = String> {
    let fragment = proptest::sample::select(fragments.split('|').collect::<Vec<_>>());
    proptest::collection::vec(fragment, 0..most).prop_map(|parts| parts.concat())
}

/// What a read of a body meets.
#[derive(Clone)]
pub enum Step {
    Bytes(Vec<u8>),
    /// Silence for this many milliseconds.
    Wait(u32),
    Fail(Fault),
}

pub type Scripted = Result<HttpResponse<VecDeque<Step>>, Fault>;

pub fn bytes(text: &str) -> Step {
    Step::Bytes(text.into())
}

pub fn streaming(steps: impl IntoIterator<Item = Step>) -> Scripted {
    Ok(HttpResponse { status: 200, retry_after: None, body: steps.into_iter().collect() })
}

pub fn status(status: u16, body: &str) -> Scripted {
    streaming([bytes(body)]).map(|response| HttpResponse { status, ..response })
}

#[derive(Default)]
pub struct Server {
    replies: RefCell<VecDeque<Scripted>>,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub pauses: RefCell<Vec<u32>>,
    pub clock: Cell<u32>,
}

impl Server {
    pub fn new(replies: impl IntoIterator<Item = Scripted>) -> Self {
        Self { replies: RefCell::new(replies.into_iter().collect()), ..Self::default() }
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.requests.borrow().iter().map(|request| serde_json::from_str(&request.body).unwrap()).collect()
    }

    fn pass(&self, ms: u32) {
        self.clock.set(self.clock.get() + ms);
    }
}

impl Transport for Server {
    type Body = VecDeque<Step>;

    async fn send(&self, request: &HttpRequest, _: u32) -> Scripted {
        self.requests.borrow_mut().push(request.clone());
        self.replies.borrow_mut().pop_front().expect("one request too many")
    }

    async fn read(&self, body: &mut Self::Body, timeout_ms: u32) -> Result<Option<Vec<u8>>, Fault> {
        if let Some(&Step::Wait(ms)) = body.front() {
            body.pop_front();
            self.pass(ms.min(timeout_ms));
            if ms >= timeout_ms {
                return Err(Fault::TimedOut);
            }
        }
        match body.pop_front() {
            Some(Step::Bytes(bytes)) => Ok(Some(bytes)),
            Some(Step::Fail(fault)) => Err(fault),
            Some(Step::Wait(_)) | None => Ok(None),
        }
    }

    async fn sleep(&self, ms: u32) -> Result<(), Fault> {
        self.pauses.borrow_mut().push(ms);
        self.pass(ms);
        Ok(())
    }

    fn now_ms(&self) -> f64 {
        self.clock.get().into()
    }
}

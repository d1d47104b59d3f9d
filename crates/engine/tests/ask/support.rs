//! A book whose retriever, model and clock a test scripts.

use std::cell::{Cell, RefCell};
use std::future::{poll_fn, ready};
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use askbook_chat::{Answer, AnswerWriter, Ending, Event, Prompt};
use askbook_core::WeightedQuery;
use askbook_engine::history::{Environment, History};
use askbook_engine::store::{FallbackStore, MemoryStore};
use askbook_engine::{Clock, Model, Pages, Pending, Pipeline, Planning, Retriever, Searcher, Settings};
use askbook_protocol::{
    AnswerOptions, AskOptions, BookOptions, Filter, Hit, Match, OutlineEntry, Passage, Problem, Progress,
    RankingOptions, Retrieval, Sampling, SearchResult, Turn, TurnOptions,
};
pub use pollster::block_on as run;

pub const QUESTION: &str = "How does a lidar measure distance?";

/// What a search finds in a book of `count` passages about lidars.
pub fn found(count: usize, covered: bool) -> Result<SearchResult, Problem> {
    let hit = |number| Hit {
        passage: Passage {
            id: format!("lidar:{number}"),
            text: format!("Lidar number {number} measures distance by timing light."),
            ..Passage::default()
        },
        score: 0.5,
        ..Hit::default()
    };
    let result =
        SearchResult { retrieval: Retrieval::Keyword, hits: (1..=count).map(hit).collect(), ..Default::default() };
    Ok(result.with_match(if covered { Match::Good } else { Match::None }))
}

pub fn answering(turn: TurnOptions) -> AnswerOptions {
    AnswerOptions { turn, ..AnswerOptions::default() }
}

pub fn forced() -> AskOptions {
    AskOptions { answer: answering(TurnOptions { force: Some(true), ..Default::default() }), ..Default::default() }
}

pub fn following(turn: &Turn) -> AskOptions {
    AskOptions { session_id: Some(turn.session_id.clone()), ..Default::default() }
}

pub struct Desk {
    pub found: RefCell<Result<SearchResult, Problem>>,
    pub has_model: bool,
    /// What the model writes, and then how it ends. With no ending yet, it waits for one.
    pub reply: RefCell<(&'static str, Option<Ending>)>,
    pub settings: Settings,
    pub history: History,
    pub now: Cell<u64>,
    /// Each question that was searched for, with the earlier ones.
    pub searches: RefCell<Vec<(String, Vec<String>)>>,
    pub prompts: RefCell<Vec<Prompt>>,
    pub steps: RefCell<Vec<String>>,
}

impl Desk {
    pub fn new() -> Self {
        let store = FallbackStore::new(Box::new(MemoryStore::default()), Box::new(drop));
        Self {
            found: RefCell::new(found(3, true)),
            has_model: true,
            reply: RefCell::new(("By timing light [2].", Some(Ending::Complete))),
            settings: Settings::new(&BookOptions::default()).unwrap(),
            history: History::new(store, None, Box::new(OnlyTab::default())),
            now: Cell::new(1_000_000),
            searches: RefCell::default(),
            prompts: RefCell::default(),
            steps: RefCell::default(),
        }
    }

    pub fn without_model() -> Self {
        Self { has_model: false, ..Self::new() }
    }

    pub async fn ask(&self, question: &str, options: &AskOptions) -> Result<Turn, Problem> {
        self.pipeline(&|progress| self.record(progress)).ask(question, options).await
    }

    pub async fn regenerate(&self, turn: &Turn, options: TurnOptions) -> Result<Turn, Problem> {
        self.pipeline(&|progress| self.record(progress)).regenerate(&turn.id, &answering(options)).await
    }

    pub fn ask_plainly(&self) -> Turn {
        run(self.ask(QUESTION, &AskOptions::default())).unwrap()
    }

    /// Every turn of the session that was last active.
    pub fn stored(&self) -> Vec<Turn> {
        let sessions = run(self.history.list(&Default::default())).unwrap();
        sessions.first().map_or(Vec::new(), |it| run(self.history.conversation(&it.id)).unwrap().unwrap().turns)
    }

    /// Lets `ms` pass, and gives what `work` then has to show.
    pub fn advance<T>(&self, ms: u64, work: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
        self.now.set(self.now.get() + ms);
        work.poll(&mut Context::from_waker(Waker::noop()))
    }

    fn pipeline<'a>(&'a self, on_progress: &'a dyn Fn(Progress)) -> Pipeline<'a, Self, Self, Self> {
        let (model, history, settings) = (self.has_model.then_some(self), &self.history, &self.settings);
        Pipeline { retriever: self, model, planning: Planning::Off, history, clock: self, settings, on_progress }
    }

    fn record(&self, progress: Progress) {
        self.steps.borrow_mut().push(match progress {
            Progress::Turn { turn } => format!("{:?} with {}", turn.state, turn.references.len()),
            Progress::Thinking => "thinking".into(),
            Progress::Text { text, .. } => text.into(),
        });
    }
}

impl Searcher for Desk {
    async fn retrieve(
        &self,
        queries: &[WeightedQuery],
        _: &RankingOptions,
        history: &[String],
    ) -> Result<SearchResult, Problem> {
        self.searches.borrow_mut().push((queries[0].text.clone(), history.to_vec()));
        self.found.borrow().clone()
    }

    fn language(&self) -> String {
        "en".into()
    }

    fn is_external(&self) -> bool {
        true
    }
}

impl Retriever for Desk {
    fn index_version(&self) -> String {
        "v1".into()
    }

    fn embed_sentence(&self, _: &str) -> Option<Vec<f32>> {
        None
    }
}

impl Pages for Desk {
    fn passages<'a>(&'a self, _: &'a str, _: Range<u32>) -> Pending<'a, Vec<Passage>> {
        Box::pin(ready(Ok(Vec::new())))
    }

    fn outline<'a>(&'a self, _: &'a Filter) -> Pending<'a, Rc<[OutlineEntry]>> {
        Box::pin(ready(Ok(Rc::default())))
    }
}

impl Model for Desk {
    async fn generate(&self, prompt: &Prompt, _: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer {
        self.prompts.borrow_mut().push(prompt.clone());
        let mut writer = AnswerWriter::new(prompt);
        writer.push(self.reply.borrow().0, on_event);
        let ending = poll_fn(|_| self.reply.borrow().1.clone().map_or(Poll::Pending, Poll::Ready)).await;
        writer.finish(ending, on_event)
    }
}

impl Clock for Desk {
    fn now_ms(&self) -> u64 {
        self.now.get()
    }

    async fn sleep(&self, ms: u32) {
        let end = self.now.get() + u64::from(ms);
        poll_fn(|_| if self.now.get() >= end { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

#[derive(Default)]
struct OnlyTab {
    ids: Cell<u32>,
}

impl Environment for OnlyTab {
    fn now(&self) -> u64 {
        1_000_000
    }

    fn new_id(&self) -> String {
        format!("id-{}", self.ids.replace(self.ids.get() + 1))
    }

    fn is_live<'a>(&'a self, _: &'a Turn) -> Pin<Box<dyn Future<Output = Option<bool>> + 'a>> {
        Box::pin(ready(Some(false)))
    }

    fn changed(&self, _: Option<&str>, _: bool) {}
}

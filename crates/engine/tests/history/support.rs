//! A history with a clock, a disk and other tabs that a test controls.

use std::cell::{Cell, RefCell};
use std::future::ready;
use std::pin::Pin;
use std::rc::Rc;

use askbook_engine::Pending;
use askbook_engine::history::{Environment, History};
use askbook_engine::store::{Change, FallbackStore, MemoryStore, Row, Store, Table, Transaction};
use askbook_protocol::{
    Claim, ExportFormat, ImportOptions, Imported, ListOptions, Problem, Reference, Span, State, Turn,
};
pub use pollster::block_on as run;

pub const MINUTE: u64 = 60_000;

/// What the tabs of one browser share.
#[derive(Default)]
pub struct Browser {
    pub disk: MemoryStore,
    pub now: Cell<u64>,
    pub is_full: Cell<bool>,
    /// How many turns the disk has room for.
    pub capacity: Cell<Option<usize>>,
    pub is_blocked: Cell<bool>,
    pub lacks_locks: Cell<bool>,
    pub live_turns: RefCell<Vec<String>>,
    /// The code of the storage problem that was last reported.
    pub problem: RefCell<Option<String>>,
    pub rows_read: Cell<usize>,
    ids: Cell<u32>,
}

#[derive(Clone)]
pub struct World(pub Rc<Browser>);

impl std::ops::Deref for World {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.0
    }
}

impl World {
    pub fn new() -> Self {
        Self(Rc::new(Browser { now: Cell::new(1_800_000_000_000), ..Browser::default() }))
    }

    pub fn tab(&self) -> History {
        self.tab_for(None)
    }

    pub fn tab_for(&self, user_id: Option<&str>) -> History {
        let world = self.clone();
        let report = move |problem: Option<Problem>| drop(world.problem.replace(problem.map(|problem| problem.code)));
        let store = FallbackStore::new(Box::new(self.clone()), Box::new(report));
        History::new(store, user_id.map(str::to_owned), Box::new(self.clone()))
    }

    pub fn wait(&self, ms: u64) {
        self.now.set(self.now.get() + ms);
    }

    pub fn overwrite(&self, table: Table, key: &str, json: &str) {
        self.disk.apply(vec![Change::Put(table, Row { key: key.into(), json: json.into() })]);
    }

    fn unless_blocked<'a, T: 'a>(&self, work: impl FnOnce() -> Pending<'a, T>) -> Pending<'a, T> {
        if self.is_blocked.get() { Box::pin(ready(Err(Problem::new("storage_unavailable", "")))) } else { work() }
    }
}

impl Store for World {
    fn read<'a>(&'a self, table: Table, prefix: &'a str) -> Pending<'a, Vec<Row>> {
        self.rows_read.set(self.rows_read.get() + self.disk.rows(table, prefix).len());
        self.unless_blocked(|| self.disk.read(table, prefix))
    }

    fn keys(&self, table: Table) -> Pending<'_, Vec<String>> {
        self.unless_blocked(|| self.disk.keys(table))
    }

    fn transact<'a>(&'a self, table: Table, key: &'a str, transaction: Transaction<'a>) -> Pending<'a, ()> {
        self.unless_blocked(|| {
            let changes = transaction(self.disk.rows(table, key).first().map(|row| row.json.as_str()));
            let added = changes.iter().filter(|change| matches!(change, Change::Put(Table::Turns, _))).count();
            let overflows = self.capacity.get().is_some_and(|it| self.disk.rows(Table::Turns, "").len() + added > it);
            if overflows || (self.is_full.get() && changes.iter().any(|change| matches!(change, Change::Put(..)))) {
                return Box::pin(ready(Err(Problem::new("storage_full", ""))));
            }
            self.disk.apply(changes);
            Box::pin(ready(Ok(())))
        })
    }
}

impl Environment for World {
    fn now(&self) -> u64 {
        self.now.get()
    }

    /// Ids fall, so that nothing passes by being in the order of its key.
    fn new_id(&self) -> String {
        self.ids.set(self.ids.get() + 1);
        format!("id-{}", 999_999 - self.ids.get())
    }

    fn is_live<'a>(&'a self, turn: &'a Turn) -> Pin<Box<dyn Future<Output = Option<bool>> + 'a>> {
        Box::pin(ready((!self.lacks_locks.get()).then(|| self.live_turns.borrow().contains(&turn.id))))
    }

    fn changed(&self, _: Option<&str>, _: bool) {}
}

/// Stores a question that has no answer yet.
pub fn submit(history: &History, session_id: Option<&str>, question: &str) -> Turn {
    let mut turn = Turn::new(question.into(), None);
    history.identify(&mut turn, session_id);
    run(history.begin(&mut turn, session_id.is_none())).unwrap();
    turn
}

/// Stores a question, then an answer that cites the passage `lidar:0000`.
pub fn ask(history: &History, session_id: Option<&str>, question: &str) -> Turn {
    let mut turn = submit(history, session_id, question);
    let full_text = "Light is timed.".to_owned();
    turn.references =
        vec![Reference { number: 1, chunk_id: "lidar:0000".into(), full_text, cited: true, ..Reference::default() }];
    turn.claims =
        vec![Claim { number: 1, marker: Span { start: 9, end: 12 }, support: Span { start: 0, end: 15 }, weak: false }];
    (turn.text, turn.state, turn.answered_at) = ("By light [1].".into(), State::Completed, Some(turn.asked_at));
    run(history.save(&turn)).unwrap();
    turn
}

pub fn titles(history: &History, options: ListOptions) -> Vec<String> {
    run(history.list(&options)).unwrap().into_iter().map(|session| session.title).collect()
}

pub fn turns(history: &History, session_id: &str) -> Vec<Turn> {
    run(history.conversation(session_id)).unwrap().unwrap().turns
}

pub fn export_as(history: &History, format: ExportFormat, session_id: Option<&str>) -> String {
    let mut file = String::new();
    run(history.export(format, session_id, "", &mut |piece| file.push_str(piece))).unwrap();
    file
}

pub fn import(history: &History, json: &str) -> Result<Imported, Problem> {
    run(history.import(json, ImportOptions::default()))
}

//! Keeps a chat going when the browser's storage is full, blocked or gone.

use std::cell::RefCell;
use std::collections::BTreeMap;

use askbook_protocol::{Problem, code};

use super::{Change, MemoryStore, Row, Store, Table, Transaction};
use crate::ports::Pending;

/// Writes to a persistent store until that fails, and to memory from then on. Reads see both.
pub struct FallbackStore {
    disk: Box<dyn Store>,
    memory: MemoryStore,
    problem: RefCell<Option<Problem>>,
    on_change: Box<dyn Fn(Option<Problem>)>,
}

impl FallbackStore {
    /// Wraps `disk`. `on_change` is told why writes go to memory, and `None` when they no longer do.
    pub fn new(disk: Box<dyn Store>, on_change: Box<dyn Fn(Option<Problem>)>) -> Self {
        Self { disk, memory: MemoryStore::default(), problem: RefCell::new(None), on_change }
    }

    /// Whether records may exist that cannot be read just now.
    pub fn is_unreachable(&self) -> bool {
        self.problem.borrow().as_ref().is_some_and(cannot_open)
    }

    /// Moves what is held in memory to the persistent store, if that takes writes again.
    pub async fn recover(&self) {
        if self.problem.borrow().is_none() {
            return;
        }
        let unsaved = self.unsaved();
        // A write that came in meanwhile has reached only memory, so the next attempt must carry it.
        if self.disk.write(&unsaved).await.is_ok() && unsaved == self.unsaved() {
            self.memory.apply([Table::Sessions, Table::Turns].map(|table| Change::Delete(table, String::new())).into());
            self.report(None);
        }
    }

    /// Writes what must not seem saved when it is not. Only where nothing can be saved at all does memory serve.
    pub async fn write_persistent(&self, changes: &[Change]) -> Result<(), Problem> {
        self.recover().await;
        let problem = self.problem.borrow().clone();
        match problem {
            None => self.disk.write(changes).await,
            Some(problem) if cannot_open(&problem) => (self as &dyn Store).write(changes).await,
            Some(problem) => Err(problem),
        }
    }

    /// Writes row by row, so that memory gets only the rows for which the persistent store has no room.
    pub async fn write_what_fits(&self, mut changes: Vec<Change>) {
        // A turn is out of reach without its session.
        changes.sort_by_key(|change| matches!(change, Change::Put(Table::Turns, _)));
        for change in changes {
            match (self.disk.write(std::slice::from_ref(&change)).await, change) {
                // An older copy in memory would hide it.
                (Ok(()), Change::Put(table, row)) => self.memory.apply(vec![Change::Delete(table, row.key)]),
                (outcome, change) => {
                    self.memory.apply(vec![change]);
                    _ = outcome.map_err(|problem| self.report(Some(problem)));
                }
            }
        }
    }

    fn unsaved(&self) -> Vec<Change> {
        let mut unsaved = Vec::new();
        for table in [Table::Sessions, Table::Turns] {
            unsaved.extend(self.memory.rows(table, "").into_iter().map(|row| Change::Put(table, row)));
        }
        unsaved
    }

    fn report(&self, problem: Option<Problem>) {
        if self.problem.replace(problem.clone()) != problem {
            (self.on_change)(problem);
        }
    }

    fn or_empty<T>(&self, outcome: Result<Vec<T>, Problem>) -> Vec<T> {
        outcome.unwrap_or_else(|problem| {
            self.report(Some(problem));
            Vec::new()
        })
    }

    async fn read_both(&self, table: Table, prefix: &str) -> Vec<Row> {
        // Memory is read on both sides of the wait, since a recovery may empty it meanwhile.
        let before = self.memory.rows(table, prefix);
        let on_disk = self.or_empty(self.disk.read(table, prefix).await);
        let recovered = self.problem.borrow().is_none();
        let in_memory = if recovered { before } else { self.memory.rows(table, prefix) };
        let newest: BTreeMap<_, _> = on_disk.into_iter().chain(in_memory).map(|row| (row.key, row.json)).collect();
        newest.into_iter().map(|(key, json)| Row { key, json }).collect()
    }

    async fn transact_in_memory(&self, table: Table, key: &str, transaction: Transaction<'_>) -> Result<(), Problem> {
        let rows = self.read_both(table, key).await;
        if self.problem.borrow().is_none() {
            return self.transact(table, key, transaction).await;
        }
        let changes = transaction(rows.first().map(|row| row.json.as_str()));
        let deletions: Vec<_> = changes.iter().filter(|change| matches!(change, Change::Delete(..))).cloned().collect();
        self.memory.apply(changes);
        if deletions.is_empty() {
            return Ok(());
        }
        // What the reader deletes must leave the disk too, and that may make room for the rest.
        match self.disk.write(&deletions).await {
            Ok(()) => self.recover().await,
            Err(problem) if cannot_open(&problem) => {}
            Err(_) => {
                let message = "The browser could not delete this history. Try again, or clear this site's data.";
                return Err(Problem::new("storage_failed", message));
            }
        }
        Ok(())
    }
}

impl Store for FallbackStore {
    fn read<'a>(&'a self, table: Table, prefix: &'a str) -> Pending<'a, Vec<Row>> {
        Box::pin(async move { Ok(self.read_both(table, prefix).await) })
    }

    fn keys(&self, table: Table) -> Pending<'_, Vec<String>> {
        Box::pin(async move {
            let mut keys = self.or_empty(self.disk.keys(table).await);
            keys.extend(self.memory.keys(table).await?);
            keys.sort();
            keys.dedup();
            Ok(keys)
        })
    }

    fn transact<'a>(&'a self, table: Table, key: &'a str, transaction: Transaction<'a>) -> Pending<'a, ()> {
        Box::pin(async move {
            if self.problem.borrow().is_none() {
                match self.disk.transact(table, key, transaction).await {
                    Ok(()) => return Ok(()),
                    Err(problem) => self.report(Some(problem)),
                }
            }
            self.transact_in_memory(table, key, transaction).await
        })
    }
}

fn cannot_open(problem: &Problem) -> bool {
    problem.code == code::STORAGE_UNAVAILABLE || problem.code == code::STORAGE_TOO_NEW
}

//! Where conversations are kept: two tables of JSON text, in memory or in a [`Store`] of the caller's.
//!
//! Every key ends in `/` and no key starts with another, so a prefix names one row as well as many.

mod fallback;
mod memory;

use askbook_protocol::Problem;
pub use fallback::FallbackStore;
pub use memory::MemoryStore;

use crate::ports::Pending;

/// Decides what to write, given the text of the row that was asked for. It may be called more than once.
pub type Transaction<'a> = &'a dyn Fn(Option<&str>) -> Vec<Change>;

/// One of the two tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Table {
    /// Keyed by `SESSION/`.
    Sessions,
    /// Keyed by `SESSION/TURN/`. A row holds a question, its answer and its references, so they commit together.
    Turns,
}

/// A stored record.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// Its key.
    pub key: String,
    /// Its JSON, or nothing if something other than text is stored there.
    pub json: String,
}

/// One write of a transaction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// Adds or replaces a row.
    Put(Table, Row),
    /// Removes the rows whose keys have this prefix.
    Delete(Table, String),
}

/// A place for records.
pub trait Store {
    /// The rows whose keys start with `prefix`, in the order of their keys.
    fn read<'a>(&'a self, table: Table, prefix: &'a str) -> Pending<'a, Vec<Row>>;

    /// Every key of a table, in order.
    fn keys(&self, table: Table) -> Pending<'_, Vec<String>>;

    /// Reads the row at `key` and makes the changes that `transaction` then gives, as one transaction.
    ///
    /// `transaction` cannot wait for anything, because IndexedDB commits a transaction that is left idle.
    fn transact<'a>(&'a self, table: Table, key: &'a str, transaction: Transaction<'a>) -> Pending<'a, ()>;
}

impl dyn Store + '_ {
    /// Makes `changes` as one transaction.
    pub async fn write(&self, changes: &[Change]) -> Result<(), Problem> {
        self.transact(Table::Sessions, "/", &|_| changes.to_vec()).await
    }
}

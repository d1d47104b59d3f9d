//! A store that lasts as long as the page or the process.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::ready;

use super::{Change, Row, Store, Table, Transaction};
use crate::ports::Pending;

/// Rows in memory, for temporary chats, for Node and for when the browser's storage fails.
#[derive(Debug, Default)]
pub struct MemoryStore {
    /// The JSON under each key, in the order of [`Table`].
    tables: RefCell<[BTreeMap<String, String>; 2]>,
}

impl MemoryStore {
    /// The rows whose keys start with `prefix`.
    pub fn rows(&self, table: Table, prefix: &str) -> Vec<Row> {
        let tables = self.tables.borrow();
        let rows = tables[table as usize].range(prefix.to_owned()..).take_while(|(key, _)| key.starts_with(prefix));
        rows.map(|(key, json)| Row { key: key.clone(), json: json.clone() }).collect()
    }

    /// Makes `changes`, in order.
    pub fn apply(&self, changes: Vec<Change>) {
        let mut tables = self.tables.borrow_mut();
        for change in changes {
            match change {
                Change::Put(table, row) => drop(tables[table as usize].insert(row.key, row.json)),
                Change::Delete(table, prefix) => tables[table as usize].retain(|key, _| !key.starts_with(&prefix)),
            }
        }
    }
}

impl Store for MemoryStore {
    fn read<'a>(&'a self, table: Table, prefix: &'a str) -> Pending<'a, Vec<Row>> {
        Box::pin(ready(Ok(self.rows(table, prefix))))
    }

    fn keys(&self, table: Table) -> Pending<'_, Vec<String>> {
        Box::pin(ready(Ok(self.tables.borrow()[table as usize].keys().cloned().collect())))
    }

    fn transact<'a>(&'a self, table: Table, key: &'a str, transaction: Transaction<'a>) -> Pending<'a, ()> {
        self.apply(transaction(self.rows(table, key).first().map(|row| row.json.as_str())));
        Box::pin(ready(Ok(())))
    }
}

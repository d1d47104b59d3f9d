//! A store that lasts as long as the page or the process.

use std::cell::RefCell;
use std::future::ready;
use std::ops::Range;

use super::{Change, Pending, Plan, Row, Store, Table};

/// Rows in memory, for temporary chats, for Node and for when the browser's storage fails.
#[derive(Debug, Default)]
pub struct MemoryStore {
    tables: RefCell<[Vec<Row>; 2]>,
}

impl MemoryStore {
    /// The rows whose keys start with `prefix`.
    pub fn rows(&self, table: Table, prefix: &str) -> Vec<Row> {
        let rows = &self.tables.borrow()[table as usize];
        rows[span(rows, prefix)].to_vec()
    }

    /// Makes `changes`, in order.
    pub fn apply(&self, changes: Vec<Change>) {
        let mut tables = self.tables.borrow_mut();
        for change in changes {
            match change {
                Change::Put(table, row) => put(&mut tables[table as usize], row),
                Change::Delete(table, prefix) => {
                    let rows = &mut tables[table as usize];
                    rows.drain(span(rows, &prefix));
                }
            }
        }
    }
}

impl Store for MemoryStore {
    fn read<'a>(&'a self, table: Table, prefix: &'a str) -> Pending<'a, Vec<Row>> {
        Box::pin(ready(Ok(self.rows(table, prefix))))
    }

    fn keys(&self, table: Table) -> Pending<'_, Vec<String>> {
        Box::pin(ready(Ok(self.tables.borrow()[table as usize].iter().map(|row| row.key.clone()).collect())))
    }

    fn transact<'a>(&'a self, table: Table, key: &'a str, plan: Plan<'a>) -> Pending<'a, ()> {
        self.apply(plan(self.rows(table, key).first().map(|row| row.json.as_str())));
        Box::pin(ready(Ok(())))
    }
}

/// Adds or replaces a row among rows that are in the order of their keys.
pub(super) fn put(rows: &mut Vec<Row>, row: Row) {
    let place = rows.partition_point(|other| other.key < row.key);
    match rows.get_mut(place) {
        Some(old) if old.key == row.key => *old = row,
        _ => rows.insert(place, row),
    }
}

fn span(rows: &[Row], prefix: &str) -> Range<usize> {
    let start = rows.partition_point(|row| row.key.as_str() < prefix);
    start..start + rows[start..].partition_point(|row| row.key.starts_with(prefix))
}

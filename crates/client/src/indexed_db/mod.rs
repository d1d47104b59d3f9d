//! The browser's store. Its layout is schema version 1, described in `docs/history.md`.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use askbook_engine::Pending;
use askbook_engine::store::{self, Change, Row, Store, Table};
use askbook_protocol::{Problem, code};
use indexed_db_futures::KeyRange;
use indexed_db_futures::database::Database;
use indexed_db_futures::error::{Error, OpenDbError};
use indexed_db_futures::internals::SystemRepr;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::{Transaction, TransactionMode};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use askbook_fetch::js;
use askbook_fetch::time::timeout;

const SCHEMA_VERSION: u32 = 1;
/// Object store names, in the order of [`Table`].
const TABLES: [&str; 2] = ["sessions", "turns"];
/// An open request waits without end behind an upgrade or a deletion that another tab blocks.
const OPEN_TIMEOUT_MS: u32 = 5000;

enum Connection {
    Closed,
    Opening(Promise),
    Open(Database),
    /// Opening failed, or is overdue and may yet succeed.
    Failed(Problem),
}

/// Rows in one IndexedDB database. It is opened again if the browser closes it.
pub struct IndexedDbStore {
    name: String,
    connection: Rc<RefCell<Connection>>,
}

impl IndexedDbStore {
    /// Starts to open the database called `name`.
    pub fn new(name: &str) -> Self {
        let store = Self { name: name.into(), connection: Rc::new(RefCell::new(Connection::Closed)) };
        store.start_opening();
        store
    }

    fn start_opening(&self) {
        let (name, connection) = (self.name.clone(), Rc::downgrade(&self.connection));
        // The request runs to its end even when overdue: without its listener it would make a database with no tables.
        let opening = future_to_promise(async move {
            match (open(name).await, connection.upgrade()) {
                (Ok(database), Some(connection)) => drop(connection.replace(Connection::Open(database))),
                (Err(problem), Some(connection)) => drop(connection.replace(Connection::Failed(problem))),
                (Ok(database), None) => database.close(),
                (Err(_), None) => {}
            }
            Ok(JsValue::UNDEFINED)
        });
        self.connection.replace(Connection::Opening(opening));
    }

    async fn database(&self) -> Result<Database, Problem> {
        let mut reopened = false;
        loop {
            let opening = match &*self.connection.borrow() {
                // A closed connection shows only by refusing a transaction.
                Connection::Open(database) if reopened || is_open(database) => return Ok(database.clone()),
                Connection::Open(database) => {
                    database.clone().close();
                    None
                }
                Connection::Closed => None,
                Connection::Opening(opening) => Some(JsFuture::from(opening.clone())),
                Connection::Failed(problem) => return Err(problem.clone()),
            };
            let Some(opening) = opening else {
                reopened = true;
                self.start_opening();
                continue;
            };
            let overdue = timeout(OPEN_TIMEOUT_MS, opening).await.is_none();
            if overdue && matches!(*self.connection.borrow(), Connection::Opening(_)) {
                self.connection.replace(Connection::Failed(unavailable("another tab is blocking it")));
            }
        }
    }
}

impl Store for IndexedDbStore {
    fn read<'a>(&'a self, table: Table, prefix: &'a str) -> Pending<'a, Vec<Row>> {
        Box::pin(async move {
            let database = self.database().await?;
            let transaction = begin(&database, TransactionMode::Readonly).map_err(failed)?;
            rows(&transaction, table, prefix).await.map_err(failed)
        })
    }

    fn keys(&self, table: Table) -> Pending<'_, Vec<String>> {
        Box::pin(async move {
            let database = self.database().await?;
            let transaction = begin(&database, TransactionMode::Readonly).map_err(failed)?;
            keys(&transaction, table, "").await.map_err(failed)
        })
    }

    fn transact<'a>(&'a self, table: Table, key: &'a str, decide: store::Transaction<'a>) -> Pending<'a, ()> {
        Box::pin(async move {
            let database = self.database().await?;
            let transaction = begin(&database, TransactionMode::Readwrite).map_err(failed)?;
            let rows = rows(&transaction, table, key).await.map_err(failed)?;
            for change in decide(rows.first().map(|row| row.json.as_str())) {
                request(&transaction, &change).map_err(failed)?;
            }
            // Every write passes through here, because a transaction that is dropped uncommitted rolls back.
            let underlying = transaction.as_sys().clone();
            transaction.commit().await.map_err(|error| match (underlying.error(), error) {
                // Over quota, the library reports only an abort. The cause, if any is given, is on the transaction.
                (Some(cause), _) => failed(cause.into()),
                (None, Error::MissingData(_)) => full(),
                (None, error) => failed(error),
            })
        })
    }
}

impl Drop for IndexedDbStore {
    /// A connection that is merely dropped stays open, and blocks other tabs' upgrades.
    fn drop(&mut self) {
        if let Connection::Open(database) = self.connection.replace(Connection::Closed) {
            database.close();
        }
    }
}

async fn open(name: String) -> Result<Database, Problem> {
    let database = connect(name).await.map_err(|error| match error {
        OpenDbError::Base(error) => match thrown(error) {
            cause if is_named(&cause, "VersionError") => Problem::new(
                code::STORAGE_TOO_NEW,
                "This history was saved by a newer version of the site. Reload the page to see it. Until then, \
                 chats last only as long as this page.",
            ),
            cause => unavailable(&js::describe(&cause)),
        },
        _ => unavailable("there is no IndexedDB"),
    })?;
    // Closing at once lets another tab upgrade or delete the database.
    let close: Function = js::get(database.as_sys(), "close").unchecked_into();
    database.as_sys().set_onversionchange(Some(&close));
    Ok(database)
}

async fn connect(name: String) -> Result<Database, OpenDbError> {
    let create_tables = |_, database: Database| {
        TABLES.iter().try_for_each(|table| database.create_object_store(table).build().map(drop))
    };
    Database::open(name).with_version(SCHEMA_VERSION).with_on_upgrade_needed(create_tables).await
}

fn begin(database: &Database, mode: TransactionMode) -> Result<Transaction<'_>, Error> {
    database.transaction(TABLES).with_mode(mode).build()
}

fn is_open(database: &Database) -> bool {
    database.as_sys().transaction_with_str(TABLES[0]).is_ok()
}

async fn keys(transaction: &Transaction<'_>, table: Table, prefix: &str) -> Result<Vec<String>, Error> {
    let store = transaction.object_store(TABLES[table as usize])?;
    let keys = store.get_all_keys::<JsValue>().with_query::<String, _>(starting_with(prefix)).await?;
    Ok(keys.map(text).collect())
}

async fn rows(transaction: &Transaction<'_>, table: Table, prefix: &str) -> Result<Vec<Row>, Error> {
    let store = transaction.object_store(TABLES[table as usize])?;
    let values = store.get_all::<JsValue>().with_query::<String, _>(starting_with(prefix)).primitive()?;
    let keys = keys(transaction, table, prefix).await?;
    Ok(keys.into_iter().zip(values.await?).map(|(key, value)| Row { key, json: text(value) }).collect())
}

/// Queues a change. If it fails, so does the commit.
fn request(transaction: &Transaction<'_>, change: &Change) -> Result<(), Error> {
    let (Change::Put(table, _) | Change::Delete(table, _)) = change;
    let store = transaction.object_store(TABLES[*table as usize])?;
    match change {
        Change::Put(_, row) => {
            store.put(row.json.as_str()).with_key(row.key.as_str()).without_key_type().primitive().map(drop)
        }
        Change::Delete(_, prefix) => store.delete::<String, _>(starting_with(prefix)).primitive().map(drop),
    }
}

fn starting_with(prefix: &str) -> KeyRange<String> {
    KeyRange::Bound(prefix.into(), false, format!("{prefix}\u{ffff}"), false)
}

fn text<E>(value: Result<JsValue, E>) -> String {
    value.ok().and_then(|value| value.as_string()).unwrap_or_default()
}

fn thrown(error: Error) -> JsValue {
    match error {
        Error::DomException(exception) => exception.into(),
        Error::Unknown(value) => value.into(),
        _ => JsValue::from_str("the request was cut short"),
    }
}

fn is_named(error: &JsValue, name: &str) -> bool {
    js::get(error, "name").as_string().is_some_and(|actual| actual == name)
}

fn failed(error: Error) -> Problem {
    match thrown(error) {
        cause if is_named(&cause, "QuotaExceededError") => full(),
        cause => {
            Problem::new("storage_failed", format!("The browser's storage failed ({}). {KEEP}", js::describe(&cause)))
        }
    }
}

const KEEP: &str = "New chats last only as long as this page: export them to keep them.";

fn full() -> Problem {
    Problem::new("storage_full", format!("The browser's storage is full. {KEEP} Deleting old chats makes room."))
}

fn unavailable(reason: &str) -> Problem {
    Problem::new(code::STORAGE_UNAVAILABLE, format!("The browser's storage cannot be used ({reason}). {KEEP}"))
}

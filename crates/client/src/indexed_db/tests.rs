//! The stores in a real browser. The same checks run on IndexedDB and on memory.

use askbook_engine::store::{Change, MemoryStore, Row, Store, Table};
use futures_util::future::try_join_all;
use indexed_db_futures::database::Database;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::TransactionMode;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use super::IndexedDbStore;

wasm_bindgen_test_configure!(run_in_browser);

fn row(key: &str, json: &str) -> Row {
    Row { key: key.into(), json: json.into() }
}

fn put(key: &str, json: &str) -> Change {
    Change::Put(Table::Turns, row(key, json))
}

async fn everything(store: &dyn Store) -> Vec<Row> {
    store.read(Table::Turns, "").await.unwrap()
}

async fn check_prefixes(store: &dyn Store) {
    let session = Change::Put(Table::Sessions, row("a/", "session"));
    store
        .write(&[put("a/2/", "old"), put("ab/1/", "other"), put("a/1/", "é🤖"), put("a/2/", "new"), session])
        .await
        .unwrap();
    assert_eq!(store.read(Table::Turns, "a/").await.unwrap(), [row("a/1/", "é🤖"), row("a/2/", "new")]);
    assert_eq!(store.keys(Table::Turns).await.unwrap(), ["a/1/", "a/2/", "ab/1/"]);

    store.write(&[Change::Delete(Table::Turns, "a/".into())]).await.unwrap();
    assert_eq!(everything(store).await, [row("ab/1/", "other")]);
    assert_eq!(store.keys(Table::Sessions).await.unwrap(), ["a/"]);
}

#[wasm_bindgen_test]
async fn both_stores_read_and_delete_by_prefix() {
    check_prefixes(&MemoryStore::default()).await;
    check_prefixes(&IndexedDbStore::new("prefixes")).await;
}

#[wasm_bindgen_test]
async fn writes_are_committed_and_outlast_the_connection() {
    (&IndexedDbStore::new("lasting") as &dyn Store).write(&[put("a/1/", "kept")]).await.unwrap();
    assert_eq!(everything(&IndexedDbStore::new("lasting")).await, [row("a/1/", "kept")]);
    assert_eq!(everything(&IndexedDbStore::new("another")).await, []);
}

#[wasm_bindgen_test]
async fn two_connections_that_write_at_once_lose_no_update() {
    let stores = [IndexedDbStore::new("counter"), IndexedDbStore::new("counter")];
    let increment = |json: Option<&str>| vec![put("n/", &(json.map_or(0, |n| n.parse().unwrap()) + 1).to_string())];
    try_join_all((0..40).map(|turn| stores[turn % 2].transact(Table::Turns, "n/", &increment))).await.unwrap();
    assert_eq!(everything(&stores[0]).await, [row("n/", "40")]);
}

#[wasm_bindgen_test]
async fn a_value_that_is_not_text_reads_as_an_empty_row() {
    let store = IndexedDbStore::new("foreign");
    (&store as &dyn Store).write(&[put("a/2/", "sound")]).await.unwrap();
    let database = Database::open("foreign").await.unwrap();
    let transaction = database.transaction("turns").with_mode(TransactionMode::Readwrite).build().unwrap();
    transaction.object_store("turns").unwrap().put(7).with_key("a/1/").without_key_type().primitive().unwrap();
    transaction.commit().await.unwrap();
    assert_eq!(everything(&store).await, [row("a/1/", ""), row("a/2/", "sound")]);
}

#[wasm_bindgen_test]
async fn a_deletion_elsewhere_is_not_blocked_and_the_store_starts_afresh() {
    let store: &dyn Store = &IndexedDbStore::new("deleted");
    store.write(&[put("a/1/", "before")]).await.unwrap();
    Database::delete_by_name("deleted").unwrap().await.unwrap();
    store.write(&[put("a/2/", "after")]).await.unwrap();
    assert_eq!(everything(store).await, [row("a/2/", "after")]);
}

#[wasm_bindgen_test]
async fn an_upgrade_elsewhere_is_not_blocked_and_is_reported() {
    let store = IndexedDbStore::new("upgraded");
    everything(&store).await;
    Database::open("upgraded").with_version(2u32).await.unwrap().close();
    assert_eq!(store.keys(Table::Turns).await.unwrap_err().code, "storage_too_new");
}

#[wasm_bindgen_test]
async fn an_open_that_another_tab_blocks_times_out_and_works_once_it_is_let_through() {
    let blocker = Database::open("blocked").await.unwrap();
    let deletion = Database::delete_by_name("blocked").unwrap();
    let store = IndexedDbStore::new("blocked");
    assert_eq!(store.keys(Table::Turns).await.unwrap_err().code, "storage_unavailable");

    blocker.close();
    deletion.await.unwrap();
    // Opens run in order, so the overdue one has ended once this one has.
    (&IndexedDbStore::new("blocked") as &dyn Store).write(&[put("a/1/", "late")]).await.unwrap();
    assert_eq!(everything(&store).await, [row("a/1/", "late")]);
}

//! Turns records into rows and back. A row that does not hold a sound record reads as `None`.

use std::collections::BinaryHeap;

use askbook_core::parse_json;

use super::records::{Session, Turn};
use crate::store::{Change, Row, Table};
use crate::to_json;

pub fn session_key(id: &str) -> String {
    format!("{id}/")
}

pub fn turn_key(turn: &Turn) -> String {
    format!("{}/{}/", turn.session_id, turn.id)
}

pub fn put_session(session: &Session) -> Change {
    Change::Put(Table::Sessions, Row { key: session_key(&session.id), json: to_json(session) })
}

pub fn put_turn(turn: &Turn) -> Change {
    Change::Put(Table::Turns, Row { key: turn_key(turn), json: to_json(turn) })
}

/// Removes the sessions under `prefix`, with their turns.
pub fn delete(prefix: &str) -> [Change; 2] {
    [Table::Sessions, Table::Turns].map(|table| Change::Delete(table, prefix.into()))
}

pub fn parse_session(key: &str, json: &str) -> Option<Session> {
    parse_json::<Session>(json).ok().filter(|session| session.is_sound() && session_key(&session.id) == key)
}

pub fn parse_turn(key: &str, json: &str) -> Option<Turn> {
    parse_turn_exactly(key, json).map(|(turn, _)| turn)
}

/// Also says whether `json` is exactly that turn, with nothing in it that had to be removed.
pub fn parse_turn_exactly(key: &str, json: &str) -> Option<(Turn, bool)> {
    let mut turn = parse_json::<Turn>(json).ok().filter(|turn| turn.is_sound() && turn_key(turn) == key)?;
    let is_exact = !turn.disarm();
    Some((turn, is_exact))
}

/// Orders `items` by `rank`, lowest first, and keeps ties as they were.
///
/// Only the ranks are sorted, and by a heap, so the browser downloads one small sort for every kind of record.
pub fn ordered<T>(items: Vec<T>, rank: impl Fn(&T) -> u64) -> Vec<T> {
    let ranks: BinaryHeap<(u64, usize)> = items.iter().map(rank).zip(0..).collect();
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    ranks.into_sorted_vec().into_iter().filter_map(|(_, place)| items[place].take()).collect()
}

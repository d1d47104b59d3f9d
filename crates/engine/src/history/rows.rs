//! Turns records into rows and back. A row that does not hold a valid record reads as `None`.

use askbook_core::{parse_json, to_json};
use askbook_protocol::{Session, Turn};

use super::validation::{is_valid_session, is_valid_turn, sanitize};
use crate::store::{Change, Row, Table};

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
    parse_json::<Session>(json).ok().filter(|session| is_valid_session(session) && session_key(&session.id) == key)
}

pub fn parse_turn(key: &str, json: &str) -> Option<Turn> {
    let mut turn = parse_json(json).ok().filter(|turn| is_valid_turn(turn) && turn_key(turn) == key)?;
    sanitize(&mut turn);
    Some(turn)
}

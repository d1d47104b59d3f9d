//! Turns records into rows and back. A row that does not hold a valid record reads as `None`.

use askbook_core::{parse_json, to_json};
use askbook_protocol::{Session, Turn};
use serde::Serialize;

use super::validation::{is_valid_session, is_valid_turn, sanitize};
use crate::store::{Change, Row, Table};

pub fn session_key(id: &str) -> String {
    format!("{id}/")
}

pub fn turn_key(turn: &Turn) -> String {
    key_of_turn(&turn.session_id, &turn.id)
}

pub fn key_of_turn(session_id: &str, turn_id: &str) -> String {
    format!("{session_id}/{turn_id}/")
}

pub fn put_session(session: &Session) -> Change {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Stored<'a> {
        #[serde(flatten)]
        session: &'a Session,
        latest_turn_ids: &'a [String],
    }
    let json = to_json(&Stored { session, latest_turn_ids: &session.latest_turn_ids });
    Change::Put(Table::Sessions, Row { key: session_key(&session.id), json })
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

//! The export file, and reading it back.

use std::collections::{BTreeMap, BTreeSet};

use askbook_core::{parse_json, to_json};
use askbook_protocol::{Conversation, ExportFormat, ImportOptions, Imported, Problem, Session, Turn};
use serde::Deserialize;

use super::merging::{Records, merge};
use super::recent::record_latest;
use super::rows::{self, put_session, put_turn, session_key, turn_key};
use super::turns::oldest_first;
use super::validation::{is_valid_session, is_valid_turn, sanitize};
use super::{History, markdown, session_not_found};
use crate::store::Change;

const FORMAT: &str = "askbook-history";
const VERSION: u32 = 1;

/// It is read before the records, since a later version may shape them otherwise.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
struct Contents {
    sessions: Vec<Session>,
    turns: Vec<Turn>,
}

impl History {
    /// Writes out one session, or all the persistent ones, in pieces. It holds only one conversation at a time.
    /// Markdown's links are resolved against `page_url`.
    pub async fn export(
        &self,
        format: ExportFormat,
        session_id: Option<&str>,
        page_url: &str,
        write: &mut dyn FnMut(&str),
    ) -> Result<(), Problem> {
        let sessions = match session_id {
            Some(id) => vec![self.session(id).await?.ok_or_else(session_not_found)?],
            None => self.sessions().await?,
        };
        // JSON has one record a line, so that files compare well.
        let (separator, ending) = match format {
            ExportFormat::Json => {
                let sessions = sessions.iter().map(to_json).collect::<Vec<_>>().join(",\n");
                write(&format!(
                    "{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"sessions\":[\n{sessions}\n],\"turns\":[\n"
                ));
                (",\n", "\n]}\n")
            }
            ExportFormat::Markdown => ("\n\n", "\n"),
        };
        let mut before = "";
        let mut add = |record: String| write(&format!("{}{record}", std::mem::replace(&mut before, separator)));
        for session in &sessions {
            let Some(Conversation { turns, .. }) = self.conversation(&session.id).await? else { continue };
            match format {
                ExportFormat::Json => turns.iter().map(to_json).for_each(&mut add),
                ExportFormat::Markdown => {
                    add(markdown::of_session(session));
                    markdown::of_turns(&turns, page_url).for_each(&mut add);
                }
            }
        }
        write(ending);
        Ok(())
    }

    /// Adds an exported file to this user's history: all of it, or none if any of it is not valid or does not fit.
    ///
    /// Where both hold the same session or turn, the later edits are kept, so importing twice changes nothing.
    pub async fn import(&self, json: &str, options: ImportOptions) -> Result<Imported, Problem> {
        let ImportOptions { temporary, overflow_to_memory } = options;
        let conversations = read(json)?;
        let turns = conversations.iter().map(|(_, turns)| turns.len()).sum();
        let imported = Imported { sessions: conversations.len(), turns };
        let (mut changes, mut promoted) = (Vec::new(), Vec::new());
        for conversation in conversations {
            promoted.extend(rows::delete(&session_key(&conversation.0.id)));
            self.merge(conversation, temporary, &mut changes).await?;
        }
        if temporary {
            self.temporary.apply(changes);
        } else {
            match self.store.write_persistent(&changes).await {
                Err(_) if overflow_to_memory => self.store.write_what_fits(changes).await,
                written => written?,
            }
            // A temporary chat that was exported becomes a persistent one by being imported.
            self.temporary.apply(promoted);
        }
        self.search_texts.take();
        self.environment.changed(None, !temporary);
        Ok(imported)
    }

    async fn merge(&self, imported: Records, temporary: bool, changes: &mut Vec<Change>) -> Result<(), Problem> {
        let id = imported.0.id.clone();
        let known = self.stored_turns(&id).await?;
        let (mut session, turns) = match self.session(&id).await? {
            Some(stored) => merge((stored, known.clone()), imported),
            None => imported,
        };
        let stays_in_its_store = self.is_temporary(&id) == temporary;
        let turns = oldest_first(turns);
        session.latest_turn_ids.clear();
        for turn in &turns {
            record_latest(&mut session, turn);
            if !(stays_in_its_store && known.contains(turn)) {
                changes.push(put_turn(turn));
            }
            session.last_activity_at = session.last_activity_at.max(turn.asked_at);
        }
        session.query_count = session.query_count.max(turns.len());
        session.user_id.clone_from(&self.user_id);
        session.matched_turn_id = None;
        changes.push(put_session(&session));
        Ok(())
    }
}

/// The file's sessions, each with its turns.
fn read(json: &str) -> Result<Vec<Records>, Problem> {
    let json = json.trim_start_matches('\u{feff}');
    let file: Header = parse_json(json).map_err(|_| invalid("it is another kind of file, or was cut short"))?;
    if file.format != FORMAT || file.version == 0 {
        return Err(invalid("it is in another format"));
    }
    if file.version > VERSION {
        let message = format!(
            "This history is in format {}, and this version of Askbook reads format {VERSION}. Update Askbook to import it.",
            file.version
        );
        return Err(Problem::new("import_too_new", message));
    }
    let Contents { sessions, turns } = parse_json(json).map_err(|_| invalid("its chats are damaged"))?;

    let mut conversations = BTreeMap::new();
    for (session, number) in sessions.into_iter().zip(1usize..) {
        if !is_valid_session(&session) || conversations.insert(session.id.clone(), (session, Vec::new())).is_some() {
            return Err(invalid(&format!("session {number} is repeated, or has a bad id, time or metadata")));
        }
    }
    let mut keys = BTreeSet::new();
    for (mut turn, number) in turns.into_iter().zip(1usize..) {
        let Some((_, siblings)) = conversations.get_mut(&turn.session_id) else {
            return Err(invalid(&format!("turn {number} has no session")));
        };
        if !is_valid_turn(&turn) || !keys.insert(turn_key(&turn)) {
            return Err(invalid(&format!("turn {number} is repeated, or has a bad id, time or mode")));
        }
        sanitize(&mut turn);
        if turn.is_unfinished() {
            turn.interrupt();
        }
        siblings.push(turn);
    }
    Ok(conversations.into_values().collect())
}

fn invalid(reason: &str) -> Problem {
    let message = format!(
        "Nothing was imported, as this is not a valid Askbook history ({reason}). Choose a file exported as JSON."
    );
    Problem::new("import_invalid", message)
}

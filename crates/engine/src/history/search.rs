//! Finds the sessions that show some words on screen.

use std::cmp::Reverse;

use askbook_core::{parse_json, unaccented};
use askbook_protocol::markup::is_formula;
use askbook_protocol::{NOT_COVERED, Problem, Session};
use serde::Deserialize;

use super::History;
use super::rows::session_key;
use crate::store::{Store, Table};

/// What a reader may type around a word without meaning it.
const PUNCTUATION: [char; 10] = ['.', ',', ';', ':', '?', '!', '"', '“', '”', '؟'];

/// The words of a session's turns, kept so that each further letter of a search reads nothing from the disk.
pub(super) struct SearchText {
    /// The session's latest activity and count of questions at the time.
    version: (u64, usize),
    turns: Vec<TurnText>,
}

struct TurnText {
    id: String,
    asked_at: u64,
    words: String,
}

/// What a turn shows. Its sources, which are most of its bytes, are left unread.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VisibleFields {
    id: String,
    asked_at: u64,
    question: String,
    selected_text: Option<String>,
    text: String,
}

impl History {
    /// Those of `sessions` that have every word of `text`, each perhaps within a longer one.
    pub(super) async fn matching(&self, sessions: Vec<Session>, text: &str) -> Result<Vec<Session>, Problem> {
        let wanted = unaccented(text);
        let bare = |word| Some(str::trim_matches(word, PUNCTUATION)).filter(|bare| !bare.is_empty()).unwrap_or(word);
        let wanted: Vec<&str> = wanted.split_whitespace().map(bare).collect();
        let (mut found, phrase) = (Vec::new(), wanted.join(" "));
        for mut session in sessions {
            self.read_words(&session).await?;
            let (title, search_texts) = (unaccented(&session.title), self.search_texts.borrow());
            let turns = search_texts.get(&session.id).map_or(&[][..], |search_texts| &search_texts.turns);
            if wanted.iter().all(|word| title.contains(word) || turns.iter().any(|turn| turn.words.contains(word))) {
                session.matched_turn_id = best_turn(turns, &wanted, &phrase);
                found.push(session);
            }
        }
        Ok(found)
    }

    async fn read_words(&self, session: &Session) -> Result<(), Problem> {
        let version = (session.last_activity_at, session.query_count);
        if self.search_texts.borrow().get(&session.id).is_some_and(|search_texts| search_texts.version == version) {
            return Ok(());
        }
        let mut turns = Vec::new();
        for row in self.store.read(Table::Turns, &session_key(&session.id)).await? {
            let Ok(VisibleFields { id, asked_at, question, selected_text, text }) = parse_json(&row.json) else {
                continue;
            };
            let answer = if text == NOT_COVERED { "" } else { &text };
            let parts = [unaccented(&question), visible_text(&selected_text.unwrap_or_default()), visible_text(answer)];
            turns.push(TurnText { id, asked_at, words: parts.join("\n") });
        }
        self.search_texts.borrow_mut().insert(session.id.clone(), SearchText { version, turns });
        Ok(())
    }
}

/// The id of the turn with the most of the words. Having them in a row breaks a tie, and then coming first.
fn best_turn(turns: &[TurnText], wanted: &[&str], phrase: &str) -> Option<String> {
    let counted = turns.iter().map(|turn| (wanted.iter().filter(|word| turn.words.contains(*word)).count(), turn));
    let rank = |&(count, turn): &(usize, &TurnText)| (count, turn.words.contains(phrase), Reverse(turn.asked_at));
    counted.filter(|&(count, _)| count > 0).max_by_key(rank).map(|(_, turn)| turn.id.clone())
}

/// The text that Markdown shows, in lower case: no emphasis, escapes, citations, links' addresses or TeX commands.
fn visible_text(markdown: &str) -> String {
    let (mut shown, mut rest, mut in_code) = (String::new(), markdown, false);
    while let Some(at) = rest.find(['*', '`', '$', '\\', '[', ']']) {
        shown += &rest[..at];
        let (sign, after) = rest[at..].split_at(1);
        let is_product =
            shown.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(|c: char| c.is_ascii_digit());
        let (kept, unread) = match sign {
            "`" => {
                in_code = !in_code;
                ("", Some(after.trim_start_matches('`')))
            }
            _ if in_code => (sign, None),
            "*" if !is_product => ("", None),
            "\\" if after.starts_with(|c: char| c.is_ascii_punctuation()) => (&after[..1], Some(&after[1..])),
            "$" => {
                let tex = after.trim_start_matches('$').split_once('$');
                let tex = tex.filter(|(tex, unread)| after.starts_with('$') || is_formula(tex, unread.chars().next()));
                shown.extend(tex.iter().flat_map(|(tex, _)| without_commands(tex)));
                tex.map_or((sign, None), |(_, unread)| ("", Some(unread.trim_start_matches('$'))))
            }
            "[" => ("", after.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']')),
            "]" => ("", after.strip_prefix('(').and_then(|address| Some(address.split_once(')')?.1))),
            _ => (sign, None),
        };
        shown += kept;
        rest = unread.unwrap_or(after);
    }
    unaccented(&(shown + rest))
}

fn without_commands(tex: &str) -> impl Iterator<Item = &str> {
    let mut pieces = tex.split('\\');
    pieces.next().into_iter().chain(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_alphabetic())))
}

#[cfg(test)]
mod tests {
    use super::visible_text;

    #[test]
    fn markup_leaves_no_words_behind() {
        assert_eq!(
            visible_text(r"**Back**lash [12], [Pâte](https://a.example) $\frac{x}{y}$"),
            "backlash , pate {x}{y}"
        );
    }

    #[test]
    fn signs_that_show_are_kept() {
        assert_eq!(
            visible_text(r"`v[12]` C:\Users max\_len 2*3 $HOME/$USER"),
            r"v[12] c:\users max_len 2*3 $home/$user"
        );
    }
}

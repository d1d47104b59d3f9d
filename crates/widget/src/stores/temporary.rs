//! Keeps a temporary chat going when the page or the book changes, since the library holds it only in memory.
//!
//! Its turns touch the tab's storage only between the end of one page and the start of the next.

use askbook_protocol::ExportFormat;
use js_sys::{Date, JSON};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use super::handover::NOTE_LIFE_MS;
use super::site::Site;
use crate::api::sessions::Sessions;
use crate::api::values::{JsResult, from_js, to_js};
use crate::browser::storage::Storage;

/// Present for as long as the chat is temporary, with the time at which the last page ended.
/// The loader looks for it, and loads the panel if it is there.
const MODE_KEY: &str = "askbook:temporary";
const TRANSCRIPT_KEY: &str = "askbook:transcript";

/// A temporary chat's records.
#[derive(Serialize, Deserialize)]
struct Transcript {
    user: String,
    session: String,
    export: String,
}

/// The latest copy of this tab's temporary chat.
#[derive(Clone, Copy)]
pub struct Temporary {
    site: Site,
    /// As JSON, ready for the page's last moment. Empty if there is none.
    transcript: StoredValue<String>,
    beginnings: StoredValue<u32>,
}

impl Temporary {
    /// Takes over what the last page left.
    pub fn new() -> Self {
        let is_fresh = Storage::Tab.read::<f64>(MODE_KEY).is_some_and(|left_at| Date::now() - left_at < NOTE_LIFE_MS);
        let stored = if is_fresh { Storage::Tab.read(TRANSCRIPT_KEY) } else { None };
        let transcript = StoredValue::new(stored.unwrap_or_default());
        Storage::Tab.remove(TRANSCRIPT_KEY);
        let site = expect_context::<Site>();
        site.listen(&window(), &["pagehide", "pageshow"], move |event| {
            // A page that comes back from the browser's cache still has its own copy.
            Storage::Tab.remove(TRANSCRIPT_KEY);
            if event.type_() == "pagehide" && Self::is_on() {
                Storage::Tab.write(MODE_KEY, &Date::now());
                Storage::Tab.write(TRANSCRIPT_KEY, &transcript.get_value());
            }
        });
        Self { site, transcript, beginnings: StoredValue::default() }
    }

    /// Whether this tab's chat is temporary.
    pub fn is_on() -> bool {
        Storage::Tab.has(MODE_KEY)
    }

    /// Forgets the copy, and notes whether the chat that begins is temporary.
    pub fn begin(self, is_temporary: bool) {
        self.transcript.set_value(String::new());
        *self.beginnings.write_value() += 1;
        if is_temporary { _ = Storage::Tab.write(MODE_KEY, &Date::now()) } else { Storage::Tab.remove(MODE_KEY) }
    }

    /// Brings the copy up to date, unless another chat begins meanwhile.
    pub fn copy(self, sessions: Sessions, session: String) {
        let (user, beginnings) = (self.site.bridge().user_id(), self.beginnings.get_value());
        spawn_local(async move {
            if let Ok(transcript) = write_transcript(sessions, user, session).await
                && beginnings == self.beginnings.get_value()
            {
                self.transcript.set_value(transcript);
            }
        });
    }

    /// Gives the copy to a book that has just opened. It resolves to the session's id, or is empty if there is none.
    pub async fn restore(self, sessions: Sessions) -> JsResult<String> {
        let (user, transcript) = (self.site.bridge().user_id(), self.transcript.get_value());
        if transcript.is_empty() {
            return Ok(transcript);
        }
        read_transcript(sessions, user, transcript).await
    }
}

async fn write_transcript(sessions: Sessions, user: String, session: String) -> JsResult<String> {
    let export = sessions.export(ExportFormat::Json, Some(session.clone())).await?.as_string().unwrap_or_default();
    Ok(JSON::stringify(&to_js(&Transcript { user, session, export })?)?.into())
}

async fn read_transcript(sessions: Sessions, reader: String, json: String) -> JsResult<String> {
    let transcript = JSON::parse(&json).and_then(from_js::<Transcript>).ok().filter(|it| it.user == reader);
    let Some(Transcript { session, export, .. }) = transcript else { return Ok(String::new()) };
    sessions.import(&export.into(), true).await.and(Ok(session))
}

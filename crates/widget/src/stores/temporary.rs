//! Keeps a temporary chat going when the page or the book changes, since the library holds it only in memory.
//!
//! Its turns touch the tab's storage only between the end of one page and the start of the next.

use askbook_protocol::ExportFormat;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use super::handover::NOTE_LIFE_MS;
use super::site::Site;
use crate::api::book::Book;
use crate::api::values::JsResult;
use crate::browser::storage::Storage;

/// Present for as long as the chat is temporary. The loader looks for it, and loads the panel if it is there.
const KEY: &str = "askbook:temporary";

/// A temporary chat's records.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Transcript {
    /// When its page ended, in milliseconds since 1970.
    at: f64,
    user: String,
    session: String,
    export: String,
}

/// The latest copy of this tab's temporary chat.
#[derive(Clone, Copy)]
pub struct Temporary {
    site: Site,
    transcript: StoredValue<Option<Transcript>>,
    beginnings: StoredValue<u32>,
}

impl Temporary {
    /// Takes over what the last page left.
    pub fn new() -> Self {
        let left = Storage::Tab.read::<Transcript>(KEY).filter(|left| Date::now() - left.at < NOTE_LIFE_MS);
        let temporary =
            Self { site: expect_context(), transcript: StoredValue::new(left), beginnings: StoredValue::default() };
        // A page that comes back from the browser's cache starts with `pageshow`.
        temporary.site.listen(&window(), &["pagehide", "pageshow"], move |event| {
            temporary.store(temporary.transcript.get_value().filter(|_| event.type_() == "pagehide"));
        });
        temporary.store(None);
        temporary
    }

    /// Whether this tab's chat is temporary.
    pub fn is_on() -> bool {
        Storage::Tab.has(KEY)
    }

    /// Forgets the copy, and notes whether the chat that begins is temporary.
    pub fn begin(self, is_temporary: bool) {
        self.transcript.set_value(None);
        *self.beginnings.write_value() += 1;
        if is_temporary { _ = Storage::Tab.write(KEY, &"") } else { Storage::Tab.remove(KEY) }
    }

    /// Brings the copy up to date, unless another chat begins meanwhile.
    pub fn copy(self, book: &Book, session: String) {
        let (sessions, user, beginnings) = (book.sessions(), self.site.bridge().user_id(), self.beginnings.get_value());
        spawn_local(async move {
            let export =
                sessions.export(ExportFormat::Json, Some(session.clone())).await.ok().and_then(|it| it.as_string());
            if let Some(export) = export.filter(|_| beginnings == self.beginnings.get_value()) {
                self.transcript.set_value(Some(Transcript { at: 0.0, user, session, export }));
            }
        });
    }

    /// Gives the copy to a book that has just opened for the same reader. It resolves to the session's id.
    pub async fn restore(self, book: &Book) -> JsResult<Option<String>> {
        let transcript = self.transcript.get_value().filter(|it| it.user == self.site.bridge().user_id());
        let Some(Transcript { session, export, .. }) = transcript else { return Ok(None) };
        book.sessions().import(&export.into(), true).await?;
        Ok(Some(session))
    }

    fn store(self, transcript: Option<Transcript>) {
        if Self::is_on() && !transcript.is_some_and(|it| Storage::Tab.write(KEY, &Transcript { at: Date::now(), ..it }))
        {
            Storage::Tab.write(KEY, &"");
        }
    }
}

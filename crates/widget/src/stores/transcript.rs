//! Keeps a temporary chat going when the page or the book changes, since the library holds it only in memory.

use askbook_protocol::{ExportFormat, ImportOptions};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::refresher::Refresher;
use super::site::Site;
use super::temporary::{Part, Temporary};
use crate::api::sessions::Sessions;
use crate::api::values::JsResult;

#[derive(Serialize, Deserialize)]
struct Records {
    user: String,
    session: String,
    export: String,
}

/// The tab's copy of its temporary chat.
#[derive(Clone, Copy)]
pub struct Transcript {
    site: Site,
    temporary: Temporary,
    copies: Refresher,
}

impl Transcript {
    pub fn new() -> Self {
        Self { site: expect_context(), temporary: expect_context(), copies: Refresher::default() }
    }

    /// Brings the copy up to date with the session that `source` gives, unless another chat begins meanwhile.
    pub fn copy(self, source: impl Fn() -> Option<(Sessions, String)> + 'static) {
        self.copies.run(async move || {
            let (Some(key), Some((sessions, session))) = (self.temporary.key(), source()) else { return };
            let user = self.site.bridge().user_id();
            let export = sessions.export(ExportFormat::Json, Some(session.clone())).await;
            if let Some(export) = export.ok().and_then(|export| export.as_string())
                && self.temporary.key() == Some(key)
            {
                self.temporary.write(Part::Transcript, &Records { user, session, export });
            }
        });
    }

    /// Resolves once the copy has every change so far.
    pub async fn copied(self) {
        self.copies.finished().await;
    }

    /// Gives the copy to a book. It resolves to the session's id, or is empty if there is none.
    pub async fn restore(self, sessions: Sessions) -> JsResult<String> {
        let records = self.temporary.read::<Records>(Part::Transcript);
        let Some(Records { session, export, .. }) = records.filter(|it| it.user == self.site.bridge().user_id()) else {
            return Ok(String::new());
        };
        sessions
            .import(&export.into(), ImportOptions { temporary: true, ..ImportOptions::default() })
            .await
            .and(Ok(session))
    }
}

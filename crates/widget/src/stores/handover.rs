//! Carries the draft, and one thing to do, across a full page load: to a cited page, or back from a sign-in.

use askbook_protocol::PendingSignIn;
use js_sys::Date;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::landing::Destination;
use crate::browser::storage::Storage;
use crate::model_choice::ModelChoice;
use crate::quote::Quote;

/// The loader looks for this key, and loads the panel if it is there.
const NOTE_KEY: &str = "askbook:resume";
/// An older note was meant for a page that had no widget, or for a sign-in that has lapsed.
const NOTE_LIFE_MS: f64 = 15.0 * 60_000.0;

/// A sign-in that has begun, and the settings that it is to complete.
#[derive(Serialize, Deserialize)]
pub struct SignIn {
    pub pending: PendingSignIn,
    pub form: ModelChoice,
}

/// What the next page is to do.
pub enum Errand {
    /// The Docusaurus plugin leaves such a note when it reloads a page that a deploy has made stale.
    OnlyReopen,
    Land(Destination),
    FinishSignIn(SignIn),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Note {
    /// When it was left, in milliseconds since 1970.
    at: f64,
    draft: String,
    quotes: Vec<Quote>,
    landing: Option<Destination>,
    sign_in: Option<SignIn>,
}

/// Leaves a note for the next page of this tab, and says whether that worked.
pub fn leave(draft: Draft, errand: Errand) -> bool {
    let (landing, sign_in) = match errand {
        Errand::OnlyReopen => (None, None),
        Errand::Land(destination) => (Some(destination), None),
        Errand::FinishSignIn(sign_in) => (None, Some(sign_in)),
    };
    let (draft, quotes) = (draft.text.get_untracked(), draft.quotes.get_untracked());
    Storage::Tab.write(NOTE_KEY, &Note { at: Date::now(), draft, quotes, landing, sign_in })
}

/// Whether the last page left a note.
pub fn is_waiting() -> bool {
    Storage::Tab.has(NOTE_KEY)
}

/// Takes the note back.
pub fn withdraw() {
    Storage::Tab.remove(NOTE_KEY);
}

/// Restores the draft from the note that the last page left, and returns its errand.
pub fn take(draft: Draft) -> Option<Errand> {
    let note = Storage::Tab.read::<Note>(NOTE_KEY);
    withdraw();
    let note = note.filter(|note| Date::now() - note.at < NOTE_LIFE_MS)?;
    draft.text.set(note.draft);
    draft.quotes.set(note.quotes);
    Some(note.landing.map(Errand::Land).or(note.sign_in.map(Errand::FinishSignIn)).unwrap_or(Errand::OnlyReopen))
}

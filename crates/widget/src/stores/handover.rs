//! Carries one thing to do across a full page load: to a cited page, or back from a sign-in.

use askbook_protocol::{Destination, PendingSignIn};
use js_sys::Date;
use serde::{Deserialize, Serialize};

use crate::browser::storage::Storage;
use crate::model_choice::ModelChoice;

/// The loader looks for this key, and loads the panel if it is there. `navigation.ts` writes the notes that land.
const NOTE_KEY: &str = "askbook:resume";
/// An older note was meant for a page that had no widget, or for a sign-in that has lapsed.
pub const NOTE_LIFE_MS: f64 = 15.0 * 60_000.0;

/// A sign-in that has begun, and the settings that it is to complete.
#[derive(Serialize, Deserialize)]
pub struct SignIn {
    pub pending: PendingSignIn,
    pub form: ModelChoice,
}

/// What the next page is to do. With nothing else it only reopens the chat, which the Docusaurus plugin asks for when it
/// reloads a page that a deploy has made stale.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Note {
    /// When it was left, in milliseconds since 1970.
    pub at: f64,
    pub landing: Option<Destination>,
    pub sign_in: Option<SignIn>,
    /// The reader came by the search box, with the chat closed.
    pub stays_closed: bool,
}

/// Leaves a note for the next page of this tab, and says whether that worked.
pub fn leave(note: Note) -> bool {
    Storage::Tab.write(NOTE_KEY, &Note { at: Date::now(), ..note })
}

/// Leaves `note` unless the next page already has something to do.
pub fn leave_if_none(note: Note) -> bool {
    leave(take().unwrap_or(note))
}

/// The note that the last page left.
pub fn take() -> Option<Note> {
    let note = Storage::Tab.read::<Note>(NOTE_KEY);
    Storage::Tab.remove(NOTE_KEY);
    note.filter(|note| Date::now() - note.at < NOTE_LIFE_MS)
}

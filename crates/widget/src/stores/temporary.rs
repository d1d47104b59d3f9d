//! Whether this tab's chat is temporary, and what it keeps for the tab's other pages.
//!
//! Browsers write `sessionStorage` to disk. So a temporary chat's text goes there encrypted, and its key is a
//! cookie that ends with the chat. Text is written as it changes, since a page that returns from the
//! back-forward cache may be shown before the one that it replaces is hidden.
//!
//! Nothing else suits the key: `sessionStorage` and IndexedDB would keep it beside the text with no end, a shared
//! worker ends between pages, and `window.name` is the page's own.

use js_sys::Date;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::handover::NOTE_LIFE_MS;
use super::site::Site;
use crate::browser::cookie;
use crate::browser::storage::{Storage, from_json, to_json};
use crate::seal::Key;

/// Present for as long as the chat is temporary. The loader and the search box look for it.
const MODE_KEY: &str = "askbook:temporary";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mode {
    /// The name of the cookie that holds the key.
    cookie: String,
    /// When the last page ended, if none has taken over.
    left_at: Option<f64>,
}

/// Something of a chat that the tab keeps.
#[derive(Clone, Copy)]
pub enum Part {
    Draft,
    Quotes,
    Sent,
    Transcript,
    Bookmark,
}

impl Part {
    const ALL: [Self; 5] = [Self::Draft, Self::Quotes, Self::Sent, Self::Transcript, Self::Bookmark];

    /// The loader's stand-in for the panel uses the first two.
    fn plain(self) -> &'static str {
        match self {
            Self::Draft => "askbook:draft",
            Self::Quotes => "askbook:quotes",
            Self::Sent => "askbook:sent",
            Self::Transcript => "askbook:transcript",
            Self::Bookmark => "askbook:bookmark",
        }
    }

    fn sealed(self) -> String {
        format!("{}:sealed", self.plain())
    }
}

/// The key of this tab's chat, if that is temporary. Each such chat has its own.
#[derive(Clone, Copy)]
pub struct Temporary(RwSignal<Option<Key>>);

impl Temporary {
    pub fn new() -> Self {
        let temporary = Self(RwSignal::default());
        temporary.resume();
        expect_context::<Site>().listen(&window(), &["pagehide"], move |_| {
            let stored = Storage::Tab.read::<Mode>(MODE_KEY).map(|mode| mode.cookie);
            if let Some(key) = temporary.key().filter(|key| Some(&key.name) == stored.as_ref()) {
                // The cookie too, since a copy of this tab may have ended the chat there.
                record(&key, Some(Date::now()));
            }
        });
        temporary
    }

    pub fn key(self) -> Option<Key> {
        self.0.get_untracked()
    }

    pub fn is_on(self) -> bool {
        self.key().is_some()
    }

    /// Takes over from the tab's last page. A temporary chat that has lapsed gives way to an empty one.
    pub fn resume(self) {
        let is_fresh = |mode: &Mode| mode.left_at.is_none_or(|at| Date::now() - at < NOTE_LIFE_MS);
        let key = Storage::Tab.read(MODE_KEY).filter(is_fresh).and_then(|Mode { cookie, .. }| {
            self.key().filter(|key| key.name == cookie).or_else(|| Key::parse(&cookie, &cookie::read(&cookie)?))
        });
        match key {
            Some(key) => self.adopt(Some(key)),
            None => self.begin(Storage::Tab.has(MODE_KEY)),
        }
    }

    /// Destroys any temporary chat, and notes whether the one that begins is temporary.
    pub fn begin(self, is_temporary: bool) {
        let stored = Storage::Tab.read::<Mode>(MODE_KEY).map(|mode| mode.cookie);
        stored.into_iter().chain(self.key().map(|key| key.name)).for_each(|name| cookie::remove(&name));
        for part in Part::ALL {
            Storage::Tab.remove(&part.sealed());
            if is_temporary {
                Storage::Tab.remove(part.plain());
            }
        }
        self.adopt(is_temporary.then(|| Key::new(random(), random())));
    }

    fn adopt(self, key: Option<Key>) {
        match &key {
            Some(key) => record(key, None),
            None => Storage::Tab.remove(MODE_KEY),
        }
        self.0.set(key);
    }

    /// Has the running effect write again whenever another chat begins.
    pub fn track(self) {
        self.0.track();
    }

    pub fn read<T: DeserializeOwned>(self, part: Part) -> Option<T> {
        match self.key() {
            Some(key) => from_json(&key.unseal(&Storage::Tab.read::<String>(&part.sealed())?)?),
            None => Storage::Tab.read(part.plain()),
        }
    }

    /// Stores a value, encrypted if the chat is temporary.
    pub fn write(self, part: Part, value: &impl Serialize) {
        match self.key() {
            Some(key) => Storage::Tab.write(&part.sealed(), &to_json(value).map(|json| key.seal(&json, random()))),
            None => Storage::Tab.write(part.plain(), value),
        };
    }

    pub fn remove(self, part: Part) {
        Storage::Tab.remove(part.plain());
        Storage::Tab.remove(&part.sealed());
    }
}

fn record(key: &Key, left_at: Option<f64>) {
    if Storage::Tab.write(MODE_KEY, &Mode { cookie: key.name.clone(), left_at }) {
        // The page that ends may be the tab's last, and then nothing else would remove the key.
        cookie::write(&key.name, &key.secret(), left_at.map(|_| NOTE_LIFE_MS as u32 / 1000));
    }
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fill_randomly(&mut bytes);
    bytes
}

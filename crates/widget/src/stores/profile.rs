//! Who is reading: what they say of themselves in Settings, over what the site says of them.

use askbook_protocol::Reader;
use leptos::prelude::*;

use super::site::Site;
use crate::browser::storage::Storage;

/// The reader's background and language. Each getter is tracked.
#[derive(Clone, Copy)]
pub struct Profile {
    site: Site,
    saved: Trigger,
    /// What the browser refused to store, with its key. Only this page knows it.
    unstored: StoredValue<Option<(String, Reader)>>,
}

impl Profile {
    pub fn new() -> Self {
        Self { site: expect_context(), saved: Trigger::new(), unstored: StoredValue::default() }
    }

    /// What prompts are told.
    pub fn get(self) -> Reader {
        self.own().or(&self.site.reader())
    }

    /// The reader's own words. They are read each time, since another tab may change them. Anything unreadable counts as none.
    pub fn own(self) -> Reader {
        self.saved.track();
        let key = self.key();
        match self.unstored.get_value() {
            Some((own_key, reader)) if own_key == key => reader,
            _ => Storage::Device.read(&key).unwrap_or_default(),
        }
    }

    /// Replaces the reader's own words, and says whether they could also be stored.
    pub fn save(self, reader: Reader) -> bool {
        let key = untrack(|| self.key());
        Storage::Device.remove(&key);
        let is_stored = reader == Reader::default() || Storage::Device.write(&key, &reader);
        self.unstored.set_value((!is_stored).then_some((key, reader)));
        self.saved.notify();
        is_stored
    }

    fn key(self) -> String {
        format!("askbook:reader:{}", self.site.user_id())
    }
}

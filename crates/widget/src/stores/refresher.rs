//! Keeps a result up to date, with one request at a time.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::timer::next_task;

/// Requests that come while one is under way lead to one more, however many they are.
#[derive(Clone, Copy, Default)]
pub struct Refresher {
    is_running: StoredValue<bool>,
    is_wanted: StoredValue<bool>,
}

impl Refresher {
    /// Runs `refresh` now, or again when it ends. It must read what is wanted each time it starts.
    pub fn run(self, refresh: impl AsyncFn() + 'static) {
        self.is_wanted.set_value(true);
        if !std::mem::replace(&mut *self.is_running.write_value(), true) {
            spawn_local(async move {
                while self.is_wanted.get_value() {
                    self.is_wanted.set_value(false);
                    refresh().await;
                }
                self.is_running.set_value(false);
            });
        }
    }

    /// Resolves once none is under way.
    pub async fn finished(self) {
        while self.is_running.get_value() {
            next_task().await;
        }
    }
}

//! How far a book has loaded and where its history is kept. The application is told of each change.

use std::cell::RefCell;

use askbook_protocol::{Announcement, BookEvent, BookStatus, EncoderState, Problem, Storage};

use crate::application::Application;

pub struct StatusBoard {
    /// What the application was last told.
    status: RefCell<Option<BookStatus>>,
    application: Application,
}

impl StatusBoard {
    pub fn new(application: Application) -> Self {
        Self { status: RefCell::default(), application }
    }

    pub fn encoder_problem(&self) -> Option<Problem> {
        self.current().encoder_problem
    }

    pub fn set_encoder(&self, encoder: EncoderState, encoder_problem: Option<Problem>) {
        let progress = if encoder == EncoderState::Ready { 1.0 } else { 0.0 };
        self.publish(BookStatus { encoder, encoder_problem, progress, ..self.current() });
    }

    pub fn set_progress(&self, percent: usize) {
        let status = self.current();
        if status.encoder == EncoderState::Loading {
            self.publish(BookStatus { progress: percent as f64 / 100.0, ..status });
        }
    }

    pub fn set_storage(&self, wanted: Storage, storage_problem: Option<Problem>) {
        let storage = if storage_problem.is_none() { wanted } else { Storage::Memory };
        self.publish(BookStatus { storage, storage_problem, ..self.current() });
    }

    fn current(&self) -> BookStatus {
        self.status.borrow().clone().unwrap_or_default()
    }

    fn publish(&self, status: BookStatus) {
        if self.status.replace(Some(status.clone())).as_ref() != Some(&status) {
            self.application.announce(Announcement::Event(&BookEvent::Status { status }));
        }
    }
}

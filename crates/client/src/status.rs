//! How far a book has loaded and where its history is kept. The application is told of each change.

use std::cell::RefCell;

use askbook_core::Problem;
use serde::Serialize;

use crate::host::Host;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EncoderState {
    /// The index has keywords only.
    #[default]
    None,
    Idle,
    /// For the consent of a reader who saves data.
    Waiting,
    Loading,
    Ready,
    Failed,
}

/// `BookStatus` in the JavaScript types.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    encoder: EncoderState,
    progress: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoder_problem: Option<Problem>,
    storage: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    storage_problem: Option<Problem>,
}

pub struct StatusBoard {
    status: RefCell<Status>,
    host: Host,
}

impl StatusBoard {
    pub fn new(host: Host) -> Self {
        Self { status: RefCell::default(), host }
    }

    pub fn encoder_problem(&self) -> Option<Problem> {
        self.status.borrow().encoder_problem.clone()
    }

    pub fn set_encoder(&self, encoder: EncoderState, encoder_problem: Option<Problem>) {
        let progress = if encoder == EncoderState::Ready { 1.0 } else { 0.0 };
        self.publish(Status { encoder, encoder_problem, progress, ..self.current() });
    }

    pub fn set_progress(&self, percent: usize) {
        let status = self.current();
        if status.encoder == EncoderState::Loading {
            self.publish(Status { progress: percent as f64 / 100.0, ..status });
        }
    }

    pub fn set_storage(&self, is_lasting: bool, storage_problem: Option<Problem>) {
        let storage = if is_lasting && storage_problem.is_none() { "indexeddb" } else { "memory" };
        self.publish(Status { storage, storage_problem, ..self.current() });
    }

    fn current(&self) -> Status {
        self.status.borrow().clone()
    }

    fn publish(&self, status: Status) {
        if self.status.replace(status.clone()) != status {
            self.host.emit("status", &status);
        }
    }
}

//! Lets the small files that a question needs go ahead of the encoder's large ones.
//!
//! Requests share a slow link about equally, and HTTP/1.1 has only six connections, so a priority hint is not enough.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::{Poll, Waker};

/// With two, the link stays busy while one of them waits for its first byte.
const MAX_BACKGROUND: usize = 2;

/// Counts the downloads that are under way.
#[derive(Default)]
pub struct Traffic {
    urgent: Cell<usize>,
    background: Cell<usize>,
    waiting: RefCell<Vec<Waker>>,
}

/// Permission to download, given back when dropped.
pub struct Permit<'a> {
    traffic: &'a Traffic,
    count: &'a Cell<usize>,
}

impl Traffic {
    /// Urgent work starts at once.
    pub fn urgent(&self) -> Permit<'_> {
        self.permit(&self.urgent)
    }

    /// A download in the background waits until there is room and nothing urgent.
    pub async fn background(&self) -> Permit<'_> {
        poll_fn(|context| {
            if self.urgent.get() > 0 || self.background.get() >= MAX_BACKGROUND {
                self.waiting.borrow_mut().push(context.waker().clone());
                return Poll::Pending;
            }
            Poll::Ready(self.permit(&self.background))
        })
        .await
    }

    fn permit<'a>(&'a self, count: &'a Cell<usize>) -> Permit<'a> {
        count.set(count.get() + 1);
        Permit { traffic: self, count }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.count.set(self.count.get() - 1);
        self.traffic.waiting.take().into_iter().for_each(Waker::wake);
    }
}

//! Awaits several downloads at once, in far less code than a general executor library would add to the browser's.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

/// Polls all `futures` until every one has succeeded or any has failed.
pub async fn try_join_all<E, F: Future<Output = Result<(), E>>>(futures: impl Iterator<Item = F>) -> Result<(), E> {
    let mut pending: Vec<Pin<Box<F>>> = futures.map(Box::pin).collect();
    poll_fn(|context| {
        let mut index = 0;
        while let Some(future) = pending.get_mut(index) {
            match future.as_mut().poll(context)? {
                Poll::Ready(()) => drop(pending.remove(index)),
                Poll::Pending => index += 1,
            }
        }
        if pending.is_empty() { Poll::Ready(Ok(())) } else { Poll::Pending }
    })
    .await
}

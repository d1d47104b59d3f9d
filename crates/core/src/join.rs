//! Waits for several reads at once, in a fraction of the code that a futures library adds to a download.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

/// Runs the futures together. Gives their results in order, or the first error.
pub async fn try_join_all<T, E, F>(futures: impl IntoIterator<Item = F>) -> Result<Vec<T>, E>
where
    F: Future<Output = Result<T, E>>,
{
    let mut slots: Vec<(Pin<Box<F>>, Option<T>)> = futures.into_iter().map(|future| (Box::pin(future), None)).collect();
    poll_fn(|context| {
        let mut state = Poll::Ready(Ok(()));
        for (future, result) in slots.iter_mut().filter(|(_, result)| result.is_none()) {
            match future.as_mut().poll(context) {
                Poll::Ready(value) => *result = Some(value?),
                Poll::Pending => state = Poll::Pending,
            }
        }
        state
    })
    .await?;
    Ok(slots.into_iter().filter_map(|(_, result)| result).collect())
}

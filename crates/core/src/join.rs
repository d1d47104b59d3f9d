//! Waits for several reads at once.

use std::collections::BTreeMap;

use futures_util::stream::FuturesUnordered;
use futures_util::{TryFutureExt, TryStreamExt};

/// Runs the futures together. Gives their results in order, or the first error.
pub async fn try_join_all<T, E, F>(futures: impl IntoIterator<Item = F>) -> Result<Vec<T>, E>
where
    F: Future<Output = Result<T, E>>,
{
    // Past 30 futures, the library's function of this name holds an error back until all before it have finished.
    let numbered = futures.into_iter().enumerate().map(|(at, future)| future.map_ok(move |value| (at, value)));
    let results: BTreeMap<_, _> = numbered.collect::<FuturesUnordered<_>>().try_collect().await?;
    Ok(results.into_values().collect())
}

#[cfg(test)]
mod tests {
    use std::future::{pending, poll_fn};
    use std::task::Poll;

    use futures_util::FutureExt;

    use super::try_join_all;

    #[test]
    fn results_keep_their_order_though_the_last_comes_first() {
        let finishing_late = |number: u32| {
            let mut waits = 100 - number;
            poll_fn(move |context| {
                context.waker().wake_by_ref();
                waits -= 1;
                if waits == 0 { Poll::Ready(Ok::<_, ()>(number)) } else { Poll::Pending }
            })
        };
        assert_eq!(pollster::block_on(try_join_all((0..100).map(finishing_late))), Ok((0..100).collect()));
    }

    #[test]
    fn an_error_does_not_wait_for_the_futures_before_it() {
        let stalling_or_failing = async |number: u32| if number < 90 { pending().await } else { Err::<(), _>(number) };
        assert_eq!(try_join_all((0..100).map(stalling_or_failing)).now_or_never(), Some(Err(90)));
    }
}

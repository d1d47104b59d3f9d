//! Downloads what a question will need while the reader is still typing it.

use leptos::prelude::*;

use super::current_book::CurrentBook;
use super::draft::Draft;
use super::layout::Layout;
use super::refresher::Refresher;

/// Follows the draft from now on, a word at a time.
pub fn prefetch_while_typing() {
    let (book, draft) = (expect_context::<CurrentBook>(), expect_context::<Draft>());
    let (layout, prefetches) = (expect_context::<Layout>(), Refresher::default());
    // Half a word would be taken for a typo, and correcting that costs a further download.
    let finished_words = Memo::new(move |_| draft.text.read().trim_end_matches(char::is_alphanumeric).to_owned());
    Effect::new(move || {
        book.state.track();
        if !finished_words.read().trim().is_empty() && layout.is_open() {
            prefetches.run(async move || {
                if let Some(book) = book.if_open() {
                    book.prefetch(&finished_words.get_untracked()).await;
                }
            });
        }
    });
}

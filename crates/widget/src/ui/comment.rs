//! Lets a reader tell the author why they gave a rating.

use leptos::ev::SubmitEvent;
use leptos::html::P;
use leptos::prelude::*;

use super::words::Label;
use crate::stores::current_book::CurrentBook;
use crate::stores::focus::focus_when_drawn;
use crate::stores::labels::label;
use crate::stores::turns::LiveTurn;

/// A field, and then thanks.
#[component]
pub fn Comment(turn: StoredValue<LiveTurn>) -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let (text, is_sent, thanks) = (RwSignal::new(String::new()), RwSignal::new(false), NodeRef::<P>::new());
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        let (turn, comment) = (turn.get_value(), text.get());
        if comment.trim().is_empty() {
            return;
        }
        book.run(async move |book| {
            let rating = turn.record.read_untracked().rating;
            book.sessions().rate(&turn.id, rating, Some(&comment)).await?;
            if is_sent.try_set(true).is_none() {
                focus_when_drawn(thanks);
            }
            Ok(())
        });
    };
    view! {
        <form class="feedback" part="comment" hidden=is_sent on:submit=send>
            <input
                dir="auto"
                maxlength="2000"
                autocomplete="off"
                aria-label=label("comment")
                placeholder=label("comment")
                on:input=move |event| text.set(event_target_value(&event))
            />
            <button class="button"><Label key="sendComment" /></button>
        </form>
        <p class="aside" tabindex="-1" hidden=move || !is_sent.get() node_ref=thanks><Label key="commentThanks" /></p>
    }
}

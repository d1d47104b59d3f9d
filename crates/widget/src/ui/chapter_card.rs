//! What the chat shows of a page that was translated or adapted.

use askbook_protocol::{Rewrite, RewrittenPart};
use leptos::prelude::*;

use super::icons::{self, Icon};
use super::turn::Question;
use super::words::{Label, Phrase};
use crate::stores::chat::Chat;
use crate::stores::layout::Layout;
use crate::stores::reading::{Bookmark, Reading};
use crate::stores::screens::{Screen, Screens};
use crate::stores::turns::{Activity, LiveTurn};

/// The way to the chapter that `turn` is a part of. Of the parts that nobody typed for, only the first has one.
#[component]
pub fn ChapterCard(turn: LiveTurn) -> impl IntoView {
    let chat = expect_context::<Chat>();
    let layout = expect_context::<Layout>();
    let reading = expect_context::<Reading>();
    let screens = expect_context::<Screens>();
    let record = turn.record.get_untracked();
    let part = record.rewrite?;
    let RewrittenPart { whole: Rewrite { key, title, adapt, .. }, asked, .. } = part.clone();
    let bookmark = StoredValue::new(Bookmark::of_part(part, record.session_id));

    // The reader has just asked for it.
    if turn.activity.get_untracked() != Activity::None {
        Effect::new(move || {
            if layout.is_open() && screens.current.get_untracked() == Screen::Chat {
                reading.resume(bookmark.get_value());
            }
        });
    }
    let id = turn.id.clone();
    let is_first = move || {
        let is_part =
            |turn: &LiveTurn| turn.record.read_untracked().rewrite.as_ref().is_some_and(|it| it.whole.key == key);
        chat.turns().into_iter().find(is_part).is_some_and(|first| first.id == id)
    };
    let open = move |_| reading.open_at(bookmark.get_value());
    let kind = if adapt.is_some() { "reading.openAdaptation" } else { "reading.openTranslation" };
    Some(view! {
        <Show when=move || asked || is_first()>
            <div class="turn" data-turn=turn.id.clone()>
                {asked.then(|| view! { <Question question=record.question.clone() /> })}
                <button type="button" class="suggestion chapter-card" on:click=open>
                    <span>
                        <Phrase class="name" text=title.clone() />
                        <span class="aside"><Label key=kind /></span>
                    </span>
                    <Icon outline=icons::ONWARD />
                </button>
            </div>
        </Show>
    })
}

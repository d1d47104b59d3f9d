//! A fixed reply, in the site's own words.

use askbook_protocol::{StockReply, Turn};
use leptos::prelude::*;

use super::words::Isolated;
use crate::stores::current_book::CurrentBook;
use crate::stores::labels::Labels;
use crate::stores::site::Site;

/// The label that stands for the fixed reply of a turn.
#[component]
pub fn StockAnswer(record: Signal<Turn>) -> impl IntoView {
    let (book, labels, site) = (expect_context::<CurrentBook>(), expect_context::<Labels>(), expect_context::<Site>());
    let text = move || {
        book.state.track();
        let code = book.if_open().and_then(|book| book.info()).unwrap_or_default().language;
        let key = record.read().stock_reply.map(label_of).unwrap_or_default();
        labels.fill(key, &[("language", &site.bridge().language_name(&code))])
    };
    view! { <p><Isolated text /></p> }
}

fn label_of(reply: StockReply) -> &'static str {
    match reply {
        StockReply::Greeting => "reply.greeting",
        StockReply::Thanks => "reply.thanks",
        StockReply::Abilities => "reply.abilities",
        StockReply::NothingMore => "reply.nothingMore",
        StockReply::UnknownPage => "reply.unknownPage",
        StockReply::OtherLanguage => "reply.otherLanguage",
    }
}

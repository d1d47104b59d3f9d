//! A fixed reply, in the site's own words.

use askbook_protocol::StockReply;
use leptos::prelude::*;

use super::words::Wording;
use crate::stores::current_book::CurrentBook;
use crate::stores::labels::Labels;
use crate::stores::site::Site;

/// The label that stands for `reply`.
#[component]
pub fn StockAnswer(reply: StockReply) -> impl IntoView {
    let (book, labels, site) = (expect_context::<CurrentBook>(), expect_context::<Labels>(), expect_context::<Site>());
    let key = match reply {
        StockReply::Greeting => "reply.greeting",
        StockReply::Thanks => "reply.thanks",
        StockReply::Abilities => "reply.abilities",
        StockReply::NothingMore => "reply.nothingMore",
        StockReply::UnknownPage => "reply.unknownPage",
        StockReply::OtherLanguage => "reply.otherLanguage",
    };
    let text = move || {
        book.state.track();
        let code = book.if_open().and_then(|book| book.info()).unwrap_or_default().language;
        labels.fill(key, &[("language", &site.bridge().language_name(&code))])
    };
    view! { <p><Wording text /></p> }
}

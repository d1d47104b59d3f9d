//! The fixed replies, in English. The widget has labels of its own for them.

use askbook_protocol::{Caveat, StockReply};

use crate::Language;

pub(crate) fn caveat_text(caveat: Caveat) -> &'static str {
    match caveat {
        Caveat::WeakMatch => "These are the nearest passages. They may not answer the question.",
        Caveat::NeedsModel => "That task needs an AI model, and none is set up. I can only quote the book.",
    }
}

/// The text of `reply`, for a book in `language`.
pub(crate) fn stock_text(reply: StockReply, language: &str) -> String {
    match reply {
        StockReply::Greeting => "Hello! Ask me anything about this book.",
        StockReply::Thanks => "Glad to help. Ask again whenever you like.",
        StockReply::Abilities => {
            "I find what this book says and show you where. Ask a question, ask for a summary of this page, \
             or select some text and ask about that."
        }
        StockReply::NothingMore => "That is all that I found on this. Try asking about one part of it.",
        StockReply::UnknownPage => "I cannot tell which page you mean. Open a page of the book, or name a chapter.",
        StockReply::OtherLanguage => {
            let name = Language::tagged(language).map_or(language, |it| it.name);
            return format!("This book is in {name}. Please ask in {name}.");
        }
    }
    .into()
}

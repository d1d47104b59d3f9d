//! The fixed replies, in English. The widget has labels of its own for them.

use askbook_core::primary_language;
use askbook_protocol::{Caveat, StockReply};

/// The languages that a question can be told from: each one's code and name.
const LANGUAGES: &str = "ar:Arabic da:Danish de:German el:Greek en:English es:Spanish fa:Persian fi:Finnish fr:French \
    hi:Hindi hu:Hungarian id:Indonesian it:Italian ja:Japanese ko:Korean nl:Dutch no:Norwegian pl:Polish \
    pt:Portuguese ro:Romanian ru:Russian sv:Swedish th:Thai tr:Turkish uk:Ukrainian ur:Urdu zh:Chinese";

pub(crate) fn language_name(language: &str) -> Option<&'static str> {
    let code = primary_language(language);
    LANGUAGES.split(' ').find_map(|entry| entry.strip_prefix(&code)?.strip_prefix(':'))
}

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
            let name = language_name(language).unwrap_or(language);
            return format!("This book is in {name}. Please ask in {name}.");
        }
    }
    .into()
}

//! The answer without a model: the book's own sentences, quoted and cited.

mod best;
mod blocks;
mod builder;
mod excerpt;
mod markdown;
mod ranking;
mod sections;
mod tabs;
#[cfg(test)]
mod tests;

use askbook_core::Analyzer;
use askbook_protocol::{Caveat, NOT_COVERED, StockReply, letters};

use crate::stock::caveat_text;
use crate::{Answer, Ask, Purpose, Source, Wanted};
use builder::{AnswerBuilder, Quotable};
pub use ranking::dedication;

/// Gives the unit vector of a sentence, if there is an encoder.
type Embed<'a> = &'a dyn Fn(&str) -> Option<Vec<f32>>;

/// Answers in the book's own words, as Markdown block quotes, and gives the sources under their numbers.
pub fn quote(ask: &Ask, embed: Embed) -> (Vec<Source>, Answer) {
    let analyzer = Analyzer::new(ask.language);
    let mut builder = AnswerBuilder { no_citations: ask.no_citations, ..AnswerBuilder::default() };
    builder.answer.text = ask.caveat.map(caveat_text).unwrap_or_default().into();
    builder.answer.caveat = ask.caveat;
    if ask.wanted == Wanted::More {
        builder.seen = ask.history.iter().map(|earlier| letters(&earlier.text)).collect();
    }
    let mut all: Vec<_> = ask.candidates().into_iter().map(|source| Quotable::new(ask, source, &analyzer)).collect();
    tabs::keep_named(ask.question, &mut all, &analyzer);
    match ask.purpose {
        Purpose::Answer => best::quote(ask, &all, &analyzer, embed, &mut builder),
        _ => sections::quote(ask, &all, &mut builder),
    }
    let answer = match ask.wanted {
        _ if builder.count > 0 || ask.caveat == Some(Caveat::NeedsModel) => builder.answer,
        Wanted::More => Answer::stock(StockReply::NothingMore, ask.language),
        _ => Answer { text: NOT_COVERED.into(), ..Answer::default() },
    };
    (builder.sources, answer)
}

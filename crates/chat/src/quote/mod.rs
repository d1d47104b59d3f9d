//! The answer without a model: the book's own sentences, quoted and cited.

mod best;
mod blocks;
mod builder;
mod excerpt;
mod markdown;
mod matching;
mod preference;
mod sections;
#[cfg(test)]
mod tests;

use askbook_core::Analyzer;
use askbook_protocol::{StockReply, letters};

use crate::{Answer, Ask, NOT_COVERED, Purpose, Source};
use builder::AnswerBuilder;
use preference::Preference;

/// Answers in the book's own words, as Markdown block quotes, and gives the sources under their numbers.
pub fn quote(ask: &Ask) -> (Vec<Source>, Answer) {
    let analyzer = Analyzer::new(ask.language);
    let preference = Preference::of(ask, &analyzer);
    let mut builder = AnswerBuilder { no_citations: ask.no_citations, ..AnswerBuilder::default() };
    if preference == Preference::More {
        builder.seen = ask.history.iter().map(|earlier| letters(&earlier.text)).collect();
    }
    match ask.purpose {
        Purpose::Answer => best::quote(ask, preference, &analyzer, &mut builder),
        _ => sections::quote(ask, &analyzer, &mut builder),
    }
    let AnswerBuilder { sources, mut answer, .. } = builder;
    if answer.text.is_empty() {
        answer = match preference {
            Preference::More => Answer::stock(StockReply::NothingMore, ask.language),
            _ => Answer { text: NOT_COVERED.into(), ..answer },
        };
    }
    (sources, answer)
}

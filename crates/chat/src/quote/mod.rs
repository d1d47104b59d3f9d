//! The answer without a model: the book's own sentences, quoted and cited.

mod best;
mod blocks;
mod excerpt;
mod leads;
mod markdown;
mod matching;
mod sheet;
#[cfg(test)]
mod tests;
mod wish;

use askbook_core::Analyzer;
use askbook_protocol::{StockReply, letters};

use crate::{Answer, Ask, NOT_COVERED, Purpose, Source};
use sheet::Sheet;
use wish::Wish;

/// Answers in the book's own words, as Markdown block quotes, and gives the sources under their numbers.
pub fn quote(ask: &Ask) -> (Vec<Source>, Answer) {
    let analyzer = Analyzer::new(ask.language);
    let wish = Wish::of(ask, &analyzer);
    let mut sheet = Sheet { no_citations: ask.no_citations, ..Sheet::default() };
    if wish == Wish::More {
        sheet.seen = ask.history.iter().map(|earlier| letters(&earlier.answer)).collect();
    }
    match ask.purpose {
        Purpose::Answer => best::quote(ask, wish, &analyzer, &mut sheet),
        _ => leads::quote(ask, &analyzer, &mut sheet),
    }
    let Sheet { sources, mut answer, .. } = sheet;
    if answer.text.is_empty() {
        answer = match wish {
            Wish::More => Answer::stock(StockReply::NothingMore, ask.language),
            _ => Answer { text: NOT_COVERED.into(), ..answer },
        };
    }
    (sources, answer)
}

//! What a question asks to be shown, beside its subject.

use askbook_core::{Analyzer, Dependence, is_among, plain_words};
use askbook_protocol::BlockKind;

use super::blocks::QuotableBlock;
use crate::Ask;

const FORMULA_WORDS: &str =
    "formula formulas formulae equation equations mathematically formel gleichung ecuacion formule equacao формула";
/// "Code" and "example" ask for code only in the company of one of the next list.
const CODE_WORDS: &str = "code example examples script snippet sample command syntax";
const SHOWING_WORDS: &str = "show give see write example snippet sample syntax please any which";
const OUTPUT_LANGUAGES: &str = "text txt output plaintext log";
const MORE_WORDS: &str = "more further else other another elaborate continue go going next deeper expand detail \
                          details carry understand confused lost get follow mas mehr davantage mais подробнее مزید";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Preference {
    Nothing,
    Formula,
    Code,
    /// What has not been quoted yet.
    More,
}

impl Preference {
    pub fn of(ask: &Ask, analyzer: &Analyzer) -> Self {
        let words = plain_words(ask.question);
        let has = |list| words.split_whitespace().any(|word| is_among(list, word));
        let is_only_a_request = || Dependence::of(ask.question, analyzer) == Dependence::Whole;
        let is_about_formula = ask.selections.iter().any(|it| it.text.starts_with('$') && it.text.ends_with('$'));
        if is_about_formula || has(FORMULA_WORDS) || words.contains("公式") || words.contains("方程") {
            Self::Formula
        } else if has(MORE_WORDS) && !ask.history.is_empty() && ask.selections.is_empty() && is_only_a_request() {
            Self::More
        } else if has(CODE_WORDS) && (has(SHOWING_WORDS) || words.contains(" the code ") || words.contains(" command "))
        {
            Self::Code
        } else {
            Self::Nothing
        }
    }

    /// Whether a unit with these words, in this block, is what the reader prefers.
    pub fn is_met_by(self, block: &QuotableBlock, words: &str) -> bool {
        let has_equation = || words.split('$').skip(1).step_by(2).any(|maths| maths.contains('='));
        match self {
            Self::Formula => block.kind == BlockKind::Formula || (block.kind == BlockKind::Prose && has_equation()),
            Self::Code => block.kind == BlockKind::Code && !is_among(OUTPUT_LANGUAGES, &block.language),
            Self::Nothing | Self::More => false,
        }
    }
}

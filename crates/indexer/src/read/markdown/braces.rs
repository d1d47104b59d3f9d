//! Preprocesses what Markdown's dialects put in braces: attribute lists, editing marks and MyST's roles.

use askbook_protocol::markup::{Element, Inline, SECTION_OPT_OUT};

use super::preprocess::Preprocessor;
use super::tag::split_name;
use super::token::Token;

const MAX_LIST_BYTES: usize = 300;
/// CriticMarkup's, and kramdown's comment. Each with what its text shows: nothing, or what follows a mark.
const EDITING_MARKS: [(&str, &str, Option<&str>); 6] = [
    ("{--", "--}", None),
    ("{>>", "<<}", None),
    ("{::comment}", "{:/", None),
    ("{~~", "~~}", Some("~>")),
    ("{++", "++}", Some("")),
    ("{==", "==}", Some("")),
];

/// Whether attributes such as `.hidden style="color: red"` hide what they belong to.
pub fn hides(attributes: &str) -> bool {
    let classes = attributes.split_whitespace().filter_map(|word| word.strip_prefix('.')).collect::<Vec<_>>().join(" ");
    let attribute = |key: &str| {
        let quoted = attributes.split_once(&format!("{key}=\"")).and_then(|(_, rest)| rest.split('"').next());
        let is_flag = || attributes.split_whitespace().any(|word| word == key);
        quoted
            .map(Into::into)
            .or_else(|| (key == "class").then(|| classes.clone()))
            .or_else(|| is_flag().then(String::new))
    };
    // Quarto shows such content only in some builds.
    let is_conditional = attributes.contains("when-profile") || attributes.contains("when-meta");
    is_conditional || (Element { name: "div", attribute: &attribute }).span() == Some(Inline::Hidden)
}

impl Preprocessor {
    /// Reads `{ .class key=value }` after a link, or after a paragraph or a heading, which it may hide.
    pub(super) fn attribute_list(&mut self, rest: &str) -> Option<usize> {
        let end = rest.bytes().take(MAX_LIST_BYTES).position(|byte| matches!(byte, b'}' | b'\n'))?;
        let inside = rest[..end].strip_prefix('{').filter(|_| rest[end..].starts_with('}'))?;
        let list = inside.trim_start_matches([':', ' ']);
        let is_list = inside.starts_with(": ")
            || list.starts_with(SECTION_OPT_OUT)
            || list.strip_prefix('.').is_some_and(|class| class.starts_with(char::is_alphabetic))
            || (self.out.text.ends_with(')') && split_name(list, "-").1.starts_with('='));
        match hides(list) {
            true if is_list => Some(self.replace(end + 1, Token::Exclude)),
            false if is_list && self.has_templates && !self.is_mdx => Some(self.replace(end + 1, Token::Nothing)),
            _ => None,
        }
    }

    /// Reads `{--deleted--}`, `{~~old~>new~~}` and the like.
    pub(super) fn editing_mark(&mut self, rest: &str) -> Option<usize> {
        let (open, close, shown) =
            EDITING_MARKS.iter().find(|(open, ..)| rest.starts_with(open)).filter(|_| !self.is_mdx)?;
        let end = open.len() + self.search(|| rest[open.len()..].find(close))?;
        match shown.and_then(|mark| rest[open.len()..end].split_once(mark)) {
            Some((_, text)) => self.nested(text, false),
            None => self.emit(Token::Nothing),
        }
        Some(end + rest[end..].find('}').map_or(close.len(), |brace| brace + 1))
    }

    /// Reads a MyST role, such as {ref}`the guide <guide-label>`, of which only the text shows.
    pub(super) fn role(&mut self, rest: &str) -> Option<usize> {
        let (name, after) = split_name(&rest[1..], ":-");
        if self.is_mdx || name.is_empty() {
            return None;
        }
        let (text, after) = after.strip_prefix("}`")?.split_once('`').filter(|(text, _)| !text.contains("\n\n"))?;
        let shown = text.strip_suffix('>').and_then(|text| text.rsplit_once(" <")).map_or(text, |(shown, _)| shown);
        let span = match name {
            "sup" | "superscript" => Some(Inline::Superscript),
            "sub" | "subscript" => Some(Inline::Subscript),
            "del" | "strike" => Some(Inline::Struck),
            _ => None,
        };
        span.iter().for_each(|span| self.emit(Token::StartSpan(span.clone())));
        self.emit(match name {
            "math" => Token::Math { tex: text.into(), display: false },
            _ => Token::Literal(shown.trim_start_matches('~').into()),
        });
        span.into_iter().for_each(|span| self.emit(Token::EndSpan(span)));
        Some(rest.len() - after.len())
    }
}

//! Text from the page that is attached to a question.

use std::ops::Range;

use askbook_protocol::{Reference, ReferenceKind, Turn};
use askbook_text::markdown::{self, LabelLookup};
use askbook_text::tree::{Element, Node};
use serde::{Deserialize, Serialize};

/// The most characters that the library accepts as a selection.
pub const MAX_CHARS: usize = 5000;
/// The labels of the questions that name what is in focus.
const FOCUS_LABELS: [&str; 4] = ["focusQuestion", "explainFocus", "simplifyFocus", "exampleFocus"];

/// One selection, and where it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quote {
    pub text: String,
    /// Each word or two that the reader selected, if `text` was widened from them.
    pub focuses: Vec<String>,
    pub url: String,
    pub title: String,
    pub section: String,
}

impl Quote {
    /// Its page, and its section there.
    pub fn place(&self) -> String {
        let mut names = vec![self.title.as_str(), &self.section];
        names.retain(|name| !name.is_empty());
        names.dedup();
        names.join(" › ")
    }

    /// The text with its code and formulas, and with what is in focus marked.
    pub fn tree(&self, labels: LabelLookup) -> Vec<Node> {
        let mut nodes = markdown::verbatim(&self.text, 0..0, labels);
        for node in &mut nodes {
            if let Node::Element(frame) = node {
                frame.children.retain(|it| !matches!(it, Node::Element(bar) if bar.get("class") == Some("code-bar")));
            }
        }
        let marks = self.focuses_in(&nodes.iter().map(words_of).collect::<String>());
        marked(nodes, &marks, &mut 0)
    }

    /// The bytes of `text` that are in focus, in order.
    fn focuses_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for focus in self.focuses.iter().map(|focus| focus.trim()).filter(|focus| !focus.is_empty()) {
            // A displayed formula has two dollars and lines of its own.
            let focus = focus.replace("$$\n", "$").replace("\n$$", "$");
            found.extend(find_word(text, &focus).or_else(|| text.find(&focus)).map(|at| at..at + focus.len()));
        }
        found.sort_by_key(|bytes| bytes.start);
        found
    }
}

/// The text of a node as the page's reader gives it, with formulas in dollars.
fn words_of(node: &Node) -> String {
    match node {
        Node::Text(text) => text.clone(),
        Node::Element(element) => match element.get("data-tex") {
            Some(tex) => format!("${tex}$"),
            None => element.children.iter().map(words_of).collect(),
        },
    }
}

/// Marks `marks` of the words of `nodes`, which start at `offset`. A formula is marked only if all of it is in one.
fn marked(nodes: Vec<Node>, marks: &[Range<usize>], offset: &mut usize) -> Vec<Node> {
    let mut parent = Element::new("div", "");
    for node in nodes {
        let start = *offset;
        match node {
            Node::Text(text) => {
                *offset += text.len();
                let mut done = 0;
                for mark in marks {
                    let [from, to] = [mark.start, mark.end].map(|at| at.saturating_sub(start).clamp(done, text.len()));
                    if from < to {
                        parent.push_text(&text[done..from]);
                        parent.push(Element::new("mark", "").text(&text[from..to]));
                        done = to;
                    }
                }
                parent.push_text(&text[done..]);
            }
            Node::Element(formula) if formula.get("data-tex").is_some() => {
                *offset += formula.get("data-tex").unwrap_or_default().len() + 2;
                let is_marked = marks.iter().any(|mark| mark.start <= start && *offset <= mark.end);
                parent.push(if is_marked { Element::new("mark", "").child(formula) } else { formula });
            }
            Node::Element(it) => parent.push(Element { children: marked(it.children, marks, offset), ..it }),
        }
    }
    parent.children
}

/// The quotes that a turn was asked about. What was in focus is known from how its question is worded.
pub fn of_turn(turn: &Turn, labels: LabelLookup) -> Vec<Quote> {
    let Some(text) = &turn.selected_text else { return Vec::new() };
    let named = FOCUS_LABELS.into_iter().find_map(|key| focus_named(&turn.question, &labels(key))).unwrap_or_default();
    let focuses: Vec<String> = named.split_terminator(", ").map(Into::into).collect();
    let quote = |source: &Reference| Quote {
        text: source.full_text.clone(),
        focuses: focuses.clone(),
        url: source.url.clone(),
        title: source.source_name.clone(),
        section: source.section.clone(),
    };
    let quotes = Vec::from_iter(turn.references.iter().filter(|it| it.kind == ReferenceKind::Selection).map(quote));
    if quotes.is_empty() { vec![Quote { text: text.clone(), focuses, ..Quote::default() }] } else { quotes }
}

/// What stands for `{focus}` in a question, if it was made from this label.
fn focus_named<'q>(question: &'q str, label: &str) -> Option<&'q str> {
    let (before, after) = label.split_once("{focus}")?;
    let rest = match before.rsplit_once('}') {
        Some((_, opening)) => question.rsplit_once(opening)?.1,
        None => question.strip_prefix(before)?,
    };
    match after.split_once('{') {
        Some((closing, _)) => Some(rest.split_once(closing)?.0),
        None => rest.strip_suffix(after),
    }
}

/// Where `word` first stands in `text` by itself: the `t` of "what" does not count.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let stands_alone =
        |&at: &usize| !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter);
    text.match_indices(word).map(|(at, _)| at).find(stands_alone)
}

/// The words in focus across all quotes, unless `question` names them all already.
pub fn focus(quotes: &[Quote], question: &str) -> String {
    let all: Vec<&str> = quotes.iter().flat_map(|quote| &quote.focuses).map(String::as_str).collect();
    // A lone letter or mark in a question is more likely its "a" or its "?".
    let is_named = |focus: &&str| focus.chars().nth(1).is_some() && find_word(question, focus).is_some();
    if all.iter().all(is_named) { String::new() } else { all.join(", ") }
}

/// The quotes with one more at the end, or their count of characters if that is too high.
pub fn with_added(mut quotes: Vec<Quote>, mut added: Quote) -> Result<Vec<Quote>, usize> {
    if let Some(at) = quotes.iter().position(|quote| quote.text == added.text) {
        let mut focuses = quotes.remove(at).focuses;
        focuses.retain(|focus| !added.focuses.contains(focus));
        added.focuses.splice(0..0, focuses);
    }
    quotes.push(added);
    let count = quotes.iter().map(|quote| quote.text.chars().count()).sum();
    if count <= MAX_CHARS { Ok(quotes) } else { Err(count) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quote(text: &str, focus: &str) -> Quote {
        Quote { text: text.into(), focuses: focus.split_terminator(',').map(Into::into).collect(), ..Quote::default() }
    }

    #[test]
    fn a_repeated_quote_moves_to_the_end_and_keeps_each_focus() {
        let quotes = with_added(vec![quote("x y", "y"), quote("b", "")], quote("x y", "x")).unwrap();
        assert_eq!(quotes, [quote("b", ""), quote("x y", "y,x")]);
        assert_eq!(shown(&quotes[1]), "«x» «y»");
    }

    /// With marks in guillemets, and code in angle brackets.
    fn shown(quote: &Quote) -> String {
        fn spell(node: &Node) -> String {
            let Node::Element(element) = node else { return words_of(node) };
            let inside: String = element.children.iter().map(spell).collect();
            match element.tag {
                "mark" => format!("«{inside}»"),
                "code" => format!("⟨{inside}⟩"),
                _ if element.get("data-tex").is_some() => words_of(node),
                _ => inside,
            }
        }
        quote.tree(&str::to_owned).iter().map(spell).collect()
    }

    #[test]
    fn words_are_marked_among_code_and_formulas() {
        assert_eq!(shown(&quote(r"So $\dot{x}$ is `a | b`.", r"$\dot{x}$,is a")), r"So «$\dot{x}$» «is »⟨«a» | b⟩.");
        assert_eq!(shown(&quote("```python\n    if python:\n```", "python")), "⟨    if «python»:\n⟩");
        assert_eq!(shown(&quote("```py\nreturn é\n```", "return é,é")), "⟨«return»« é»\n⟩");
    }

    #[test]
    fn a_sent_question_still_has_its_focus() {
        let label = |key: &str| match key {
            "focusQuestion" => "About “{focus}”: {question}".into(),
            "explainFocus" => "「{focus}」を説明".into(),
            _ => "{question} (“{focus}”)".to_owned(),
        };
        let asked = |question: &str| shown(&of_turn(&Turn::new(question.into(), Some("a b c".into())), &label)[0]);
        assert_eq!(asked("About “a, c”: why “b”: so?"), "«a» b «c»");
        assert_eq!([asked("「b」を説明"), asked("Why? (“b”)"), asked("Why b?")], ["a «b» c", "a «b» c", "a b c"]);
    }

    #[test]
    fn the_limit_counts_characters_across_quotes() {
        let long = vec![quote(&"🤖".repeat(MAX_CHARS - 1), "")];
        assert!(with_added(long.clone(), quote("a", "")).is_ok());
        assert_eq!(with_added(long, quote("ab", "")), Err(MAX_CHARS + 1));
    }

    #[test]
    fn a_question_names_its_focus_only_in_whole_words() {
        let quotes = [quote("The gain is high.", "gain"), quote("Plain.", ""), quote("It lags.", "lags")];
        assert_eq!([focus(&quotes, "again, lags?"), focus(&quotes, "gain or lags?")], ["gain, lags", ""]);
        assert_eq!(focus(&[quote("Use the ? operator.", "?")], "what is it ?"), "?");
    }
}

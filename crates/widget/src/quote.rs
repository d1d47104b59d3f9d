//! Text from the page that is attached to a question.

use std::ops::Range;

use askbook_protocol::{AskOptions, Reference, ReferenceKind, SelectedPart, SelectionPlace, Turn};
use askbook_text::markdown::{self, LabelLookup};
use askbook_text::tree::{Element, Node};
use serde::{Deserialize, Serialize};

/// The most characters that the library accepts as a selection.
pub const MAX_CHARS: usize = 5000;
/// The labels of the questions that name what is in focus.
const FOCUS_LABELS: [&str; 5] = ["focusQuestion", "explainFocus", "simplifyFocus", "exampleFocus", "study.quizFocus"];

/// One selection, and where it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Quote {
    pub text: String,
    /// Each word or two that the reader selected, if `text` was widened from them.
    pub focuses: Vec<String>,
    pub url: String,
    pub title: String,
    pub section: String,
    /// Whether to answer from the quotes alone. Until the reader chooses, the site's default holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection_only: Option<bool>,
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
        selection_only: None,
    };
    let quotes = Vec::from_iter(turn.references.iter().filter(|it| it.kind == ReferenceKind::Selection).map(quote));
    if quotes.is_empty() { vec![Quote { text: text.clone(), focuses, ..Quote::default() }] } else { quotes }
}

/// The quotes that a follow-up to `turn` is still about: those that it was answered from alone. A quiz has its own.
pub fn kept_after(turn: &Turn) -> Vec<Quote> {
    if turn.quiz.is_some() || !turn.is_selection_only() {
        return Vec::new();
    }
    let kept = |quote| Quote { focuses: Vec::new(), selection_only: Some(true), ..quote };
    of_turn(turn, &str::to_owned).into_iter().map(kept).collect()
}

/// The selections in a site's options. The library skips a blank one, so it is no quote.
pub fn of_options(options: &AskOptions) -> Vec<Quote> {
    let first =
        options.selected_text.clone().map(|text| SelectedPart { text, source: options.selection_source.clone() });
    let quote = |SelectedPart { text, source }| {
        let SelectionPlace { url, title, section } = source.unwrap_or_default();
        Quote { text, url, title, section, focuses: Vec::new(), selection_only: options.answer.turn.selection_only }
    };
    let parts = first.into_iter().chain(options.selections.iter().flatten().cloned());
    parts.filter(|part| !part.text.trim().is_empty()).map(quote).collect()
}

/// What the reader chose for `selection_only`. One switch serves all the quotes of a question.
pub fn chosen_mode(quotes: &[Quote]) -> Option<bool> {
    quotes.iter().find_map(|quote| quote.selection_only)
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
    added.selection_only = chosen_mode(&quotes);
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
    use serde_json::json;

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

    #[test]
    fn the_switch_stays_as_it_was_set_while_quotes_come_and_go() {
        let first = Quote { selection_only: Some(false), ..quote("a", "") };
        for added in ["a", "b"] {
            let quotes = with_added(vec![first.clone()], quote(added, "")).unwrap();
            assert_eq!(chosen_mode(&quotes[quotes.len() - 1..]), Some(false));
        }
        assert_eq!(chosen_mode(&with_added(Vec::new(), quote("a", "")).unwrap()), None);
    }

    #[test]
    fn a_follow_up_keeps_only_a_selection_that_was_used_alone() {
        let kept = |is_alone: bool, quiz| {
            let options = Some(json!({ "selectionOnly": is_alone }));
            kept_after(&Turn { options, quiz, ..Turn::new("Why?".into(), Some("a b".into())) })
        };
        assert_eq!(kept(true, None), [Quote { selection_only: Some(true), ..quote("a b", "") }]);
        assert_eq!([kept(false, None), kept(true, Some(Default::default()))], [[], []]);
    }

    #[test]
    fn each_selection_of_a_site_is_a_quote() {
        let options = json!({
            "selectedText": "a",
            "selectionSource": { "title": "Gears" },
            "selections": [{ "text": " " }, { "text": "b" }],
            "selectionOnly": true,
        });
        let quotes = of_options(&serde_json::from_value(options).unwrap());
        assert_eq!(Vec::from_iter(quotes.iter().map(|it| (&*it.text, &*it.title))), [("a", "Gears"), ("b", "")]);
        assert_eq!(chosen_mode(&quotes), Some(true));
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

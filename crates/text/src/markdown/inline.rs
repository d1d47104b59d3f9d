//! The markup inside a block: emphasis, code spans, formulas, links and escapes.

use super::renderer::{MAX_DEPTH, Renderer};
use crate::tree::{Element, Node};
use crate::{code_span, environment, formula, is_word_char, run};

/// A link's text or address that is longer than this stays text, which keeps unclosed brackets cheap.
const MAX_LINK_BYTES: usize = 1000;
const ENTITIES: [(&str, &str); 6] =
    [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&nbsp;", "\u{a0}")];

/// A run of `*`, `_` or `~` that may yet be closed, and what has followed it.
struct Open<'t> {
    signs: &'t str,
    content: Element,
}

/// The block itself, and the emphasis that is open in it.
struct Stack<'t> {
    block: Element,
    open: Vec<Open<'t>>,
}

impl<'t> Stack<'t> {
    fn top(&mut self) -> &mut Element {
        self.open.last_mut().map_or(&mut self.block, |open| &mut open.content)
    }

    /// Turns all but the first `keep` open runs back into text.
    fn abandon(&mut self, keep: usize) {
        for Open { signs, content } in self.open.split_off(keep) {
            self.top().push_text(signs);
            for child in content.children {
                match child {
                    Node::Text(text) => self.top().push_text(&text),
                    Node::Element(element) => self.top().push(element),
                }
            }
        }
    }

    /// Takes a run of signs, which stands between `before` and `after`.
    fn emphasis(&mut self, before: &str, mut signs: &'t str, after: &str) {
        let (may_open, may_close) = flanks(before.chars().next_back(), signs, after.chars().next());
        // In `**é*é*é**`, the inner runs must not close the outer one.
        let pairs_with =
            |open: &str, signs: &str| open[..1] == signs[..1] && !(may_open && open.len() + signs.len() == 3);
        while may_close
            && !signs.is_empty()
            && let Some(at) = self.open.iter().rposition(|open| pairs_with(open.signs, signs))
        {
            self.abandon(at + 1);
            let Some(mut open) = self.open.pop() else { break };
            let width = open.signs.len().min(signs.len()).min(2);
            open.content.tag = if signs.starts_with('~') { "del" } else { ["em", "strong"][width - 1] };
            if open.signs.len() > width {
                self.begin(&open.signs[width..]);
            }
            self.top().push(open.content);
            signs = &signs[width..];
        }
        if may_open && !signs.is_empty() && self.open.len() < MAX_DEPTH {
            self.begin(signs);
        } else {
            self.top().push_text(signs);
        }
    }

    fn begin(&mut self, signs: &'t str) {
        self.open.push(Open { signs, content: Element::new("span", "") });
    }
}

/// Whether a run may open emphasis, and whether it may close it.
fn flanks(before: Option<char>, signs: &str, after: Option<char>) -> (bool, bool) {
    let is_flanking = |outer: Option<char>, inner: Option<char>| {
        let (outer, inner) = (outer.unwrap_or(' '), inner.unwrap_or(' '));
        // `snake_case` and `a*(b + c)` hold no emphasis.
        let is_part_of_word = match signs.starts_with('_') {
            true => is_word_char(outer),
            false => outer.is_ascii_alphanumeric() && inner.is_ascii_punctuation(),
        };
        let is_delimiter = if signs.starts_with('~') { signs.len() == 2 } else { signs.len() <= 3 };
        is_delimiter && !inner.is_whitespace() && !is_part_of_word
    };
    if is_operator(before, signs, after) {
        (false, false)
    } else {
        (is_flanking(before, after), is_flanking(after, before))
    }
}

/// Whether stars stand for a product or a power, as in `2*3*4` and `x**2`.
fn is_operator(before: Option<char>, signs: &str, after: Option<char>) -> bool {
    let follows_operand = before.is_some_and(|c| c.is_ascii_alphanumeric() || c == ')');
    let leads_to_operand = after.is_some_and(|c| match signs {
        "*" => c.is_ascii_alphanumeric() || (c == '(' && before == Some(')')),
        _ => signs == "**" && c.is_ascii_digit(),
    });
    follows_operand && leads_to_operand
}

/// Splits text that opens with the first of `pair` into what the brackets hold and what follows them.
fn bracketed(text: &str, pair: [u8; 2]) -> Option<(&str, &str)> {
    let mut depth = 0;
    let close = text.bytes().take(MAX_LINK_BYTES).position(|b| {
        depth += i32::from(b == pair[0]) - i32::from(b == pair[1]);
        depth <= 0
    });
    close.filter(|&close| close > 0).map(|close| (&text[1..close], &text[close + 1..]))
}

impl Renderer<'_> {
    /// Fills `block` with a slice of the source, which may run over several lines.
    pub(super) fn inline(&self, block: Element, text: &str, depth: usize) -> Element {
        let mut stack = Stack { block, open: Vec::new() };
        // The book's text has no emphasis, links or entities, so their signs stand for themselves.
        let signs: &[u8] = if self.answer.quoted { b"\n`$\\" } else { b"\n`$\\*_~[!<&" };
        let (mut plain, mut at) = (0, 0);
        while let Some(found) = text[at..].bytes().position(|b| signs.contains(&b)) {
            at += found;
            self.text(stack.top(), &text[plain..at]);
            let (before, rest) = text.split_at(at);
            plain = at;
            if rest.starts_with(['*', '_', '~']) {
                at += run(rest).len();
                stack.emphasis(before, run(rest), &text[at..]);
                plain = at;
            } else if let Some(length) = self.span(stack.top(), before, rest, depth) {
                at += length;
                plain = at;
            } else {
                at += if rest.starts_with(['`', '$']) { run(rest).len() } else { 1 };
            }
        }
        self.text(stack.top(), &text[plain..]);
        stack.abandon(0);
        stack.block
    }

    /// Adds the markup that opens `rest`, if any does, and returns its length.
    fn span(&self, parent: &mut Element, before: &str, rest: &str, depth: usize) -> Option<usize> {
        match rest.as_bytes()[0] {
            b'\n' => {
                self.text(parent, &rest[..1]);
                if before.ends_with("  ") {
                    parent.push(Element::new("br", ""));
                }
                Some(rest.len() - self.without_margin(&rest[1..]).len())
            }
            b'`' => code_span(rest).inspect(|&length| self.inline_code(parent, &rest[..length])),
            b'$' => formula(rest).inspect(|&length| self.maths(parent, &rest[..length])),
            b'\\' if rest[1..].starts_with('\n') && !self.answer.quoted => {
                parent.push(Element::new("br", ""));
                Some(1)
            }
            b'\\' if rest.starts_with("\\begin{") => {
                environment(rest).inspect(|&length| self.display_maths(parent, &rest[..length]))
            }
            b'\\' => {
                let escapes = |c: char| if self.answer.quoted { "[]|".contains(c) } else { c.is_ascii_punctuation() };
                rest[1..].starts_with(escapes).then(|| self.text(parent, &rest[1..2])).and(Some(2))
            }
            b'&' => {
                let (entity, character) = ENTITIES.iter().find(|(entity, _)| rest.starts_with(entity))?;
                parent.push_text(character);
                Some(entity.len())
            }
            b'<' => {
                let (inside, _) = bracketed(rest, *b"<>")?;
                parent.push(match inside.trim_end_matches([' ', '/']) {
                    "br" => Element::new("br", ""),
                    _ if inside.starts_with("http") => self.link_to(inside).text(inside),
                    _ => return None,
                });
                Some(inside.len() + 2)
            }
            _ => self.link(parent, rest, depth),
        }
    }

    fn link(&self, parent: &mut Element, rest: &str, depth: usize) -> Option<usize> {
        if depth >= 2 {
            return None;
        }
        let image = rest.strip_prefix('!');
        let (words, after) = bracketed(image.unwrap_or(rest), *b"[]")?;
        let (target, after) = bracketed(after, *b"()")?;
        let (address, title) = target.split_once(' ').unwrap_or((target, "\""));
        title.starts_with('"').then_some(())?;
        let link = if image.is_some() { Element::new("span", "") } else { self.link_to(address) };
        parent.push(self.inline(link, words, depth + 1));
        Some(rest.len() - after.len())
    }

    fn link_to(&self, address: &str) -> Element {
        match (self.answer.link)(address) {
            Some(url) => {
                Element::new("a", "").attr("href", &url).attr("target", "_blank").attr("rel", "noopener noreferrer")
            }
            None => Element::new("span", ""),
        }
    }
}

//! Splits text that arrives in pieces into citations, reasoning and everything else. Code and maths are never searched.

use super::lookahead::{Lookahead, Lookbehind, Peek};
use super::marker::{Citable, Marker};
use super::markup::{CITE_END, Markup, markup};
use super::reasoning::{self, Tag};

const MAX_LOOKAHEAD_BYTES: usize = 400;

pub(crate) enum Segment<'a> {
    Text(&'a str),
    /// At least one of the numbers can be cited.
    Citation {
        written: &'a str,
        numbers: &'a [usize],
        /// Whether a plain `[n]` here would need a space before it, so as not to look like code.
        like_subscript: bool,
    },
    /// A think tag opened. What it holds is dropped.
    Reasoning,
    /// A think tag closed that the server had opened in the prompt.
    AllWasReasoning,
}

#[derive(Clone, Copy, PartialEq)]
enum Region {
    Prose,
    /// A fenced code block, with its fence's character and length.
    Fence(char, usize),
    /// A display formula, with what closes it.
    Maths(&'static str),
    /// A think tag, with what closes it.
    Reasoning(&'static str),
    /// A JSON answer outside its strings, where brackets are arrays.
    Structure,
}

/// What the last token was.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Text,
    /// A marker with a wrong number.
    Marker,
    Citation,
}

pub(crate) struct Scanner<'a> {
    citable: Citable<'a>,
    from_model: bool,
    json: bool,
    /// Text that cannot be classified yet.
    pending: String,
    /// The current line as it was written.
    line: String,
    region: Region,
    last: Last,
    spaced: bool,
    reasoned: bool,
    /// Inside a `<cite>` tag, the numbers that its end will cite.
    open_claim: Option<Vec<usize>>,
}

type Emit<'a> = &'a mut dyn FnMut(Segment);

impl<'a> Scanner<'a> {
    /// For a passage or a stored answer. Every byte comes out in some token.
    pub fn for_text(citable: Citable<'a>) -> Self {
        Self {
            citable,
            from_model: false,
            json: false,
            pending: String::new(),
            line: String::new(),
            region: Region::Prose,
            last: Last::Text,
            spaced: false,
            reasoned: false,
            open_claim: None,
        }
    }

    /// For a model's output. Reasoning and citation markup are dropped, and so is any link that the model puts on a citation.
    pub fn for_model(citable: Citable<'a>, json: bool) -> Self {
        let region = if json { Region::Structure } else { Region::Prose };
        Self { from_model: true, json, region, ..Self::for_text(citable) }
    }

    /// Takes the next piece. `complete` says that it is the last.
    pub fn push(&mut self, piece: &str, complete: bool, emit: Emit) {
        let text = std::mem::take(&mut self.pending) + piece;
        let mut ahead = Lookahead { text: &text, complete };
        while let Some(first) = ahead.text.chars().next() {
            let Ok(length) = self.step(first, ahead, emit) else { break };
            ahead = ahead.skip(length);
        }
        self.pending = ahead.text.into();
    }

    /// Consumes some text and returns its length. It changes nothing if it needs more text first.
    fn step(&mut self, first: char, ahead: Lookahead, emit: Emit) -> Peek<usize> {
        let mut length = first.len_utf8();
        match self.region {
            Region::Reasoning(close) => {
                if ahead.starts_with(close)? {
                    self.region = self.outermost();
                    length = close.len();
                }
                return Ok(length);
            }
            Region::Fence(mark, opening) if first == mark && self.at_line_start() => {
                length = ahead.run(mark)?;
                if length >= opening && ahead.skip(length).first()?.is_none_or(char::is_whitespace) {
                    self.region = Region::Prose;
                }
            }
            Region::Fence(..) => {}
            Region::Maths(close) if ahead.starts_with(close)? => (self.region, length) = (Region::Prose, close.len()),
            // A formula that is never closed must not hide the rest of the answer.
            Region::Maths(_) if first == '\n' && self.line.trim().is_empty() => self.region = Region::Prose,
            Region::Maths(_) => {}
            Region::Structure if first == '"' => self.region = Region::Prose,
            Region::Structure => {
                if let Some(length) = self.think_tag(ahead, emit)? {
                    return Ok(length);
                }
            }
            Region::Prose => {
                if !self.json
                    && let Some(length) = self.think_tag(ahead, emit)?
                {
                    return Ok(length);
                }
                if let Some(length) = self.markup(ahead, emit)? {
                    return Ok(length);
                }
                if let Some(length) = self.citation(ahead, emit)? {
                    return Ok(length);
                }
                length = if self.json { self.json_text(first, ahead)? } else { self.markdown_text(first, ahead)? };
            }
        }
        let text = &ahead.text[..length];
        match text {
            "\n" => self.line.clear(),
            "\\n" if self.json => self.line.clear(),
            _ => self.line.push_str(text),
        }
        self.last = Last::Text;
        emit(Segment::Text(text));
        Ok(length)
    }

    fn outermost(&self) -> Region {
        if self.json { Region::Structure } else { Region::Prose }
    }

    /// Whether the line holds only indentation and the marks of quotes and lists.
    fn at_line_start(&self) -> bool {
        self.line.bytes().rev().all(|byte| b" \t>-*+.0123456789".contains(&byte))
    }

    fn think_tag(&mut self, ahead: Lookahead, emit: Emit) -> Peek<Option<usize>> {
        if !self.from_model {
            return Ok(None);
        }
        let Some((tag, length)) = reasoning::tag(ahead, &self.line, self.reasoned)? else { return Ok(None) };
        match tag {
            Tag::Open(close) => {
                (self.region, self.reasoned) = (Region::Reasoning(close), true);
                emit(Segment::Reasoning);
            }
            Tag::Close => {
                *self = Self { reasoned: true, ..Self::for_model(self.citable, self.json) };
                emit(Segment::AllWasReasoning);
            }
            Tag::Wrapper => {}
        }
        Ok(Some(length))
    }

    /// Drops citation markup, and cites what it names.
    fn markup(&mut self, ahead: Lookahead, emit: Emit) -> Peek<Option<usize>> {
        if !self.from_model {
            return Ok(None);
        }
        let found = match &self.open_claim {
            Some(numbers) if ahead.starts_with(CITE_END)? => {
                let is_cited_anyway = starts_with_citation(ahead.skip(CITE_END.len()))?;
                let numbers = if is_cited_anyway { Vec::new() } else { numbers.clone() };
                self.open_claim = None;
                Markup::Whole(Marker { length: CITE_END.len(), numbers })
            }
            _ => {
                let Some(found) = markup(ahead, self.citable)? else { return Ok(None) };
                found
            }
        };
        let (Markup::Whole(Marker { length, .. }) | Markup::Opening(Marker { length, .. })) = found;
        let written = &ahead.text[..length];
        if self.json && written.replace("\\\"", "").contains(['"', '\\']) {
            return Ok(None);
        }
        match found {
            Markup::Opening(marker) => self.open_claim = Some(marker.numbers),
            Markup::Whole(marker) if marker.numbers.is_empty() => {}
            Markup::Whole(marker) => self.cite(written, &marker.numbers, emit),
        }
        Ok(Some(length))
    }

    fn citation(&mut self, ahead: Lookahead, emit: Emit) -> Peek<Option<usize>> {
        if self.from_model
            && self.last == Last::Citation
            && let Some(length) = link_target(ahead)?
        {
            return Ok(Some(length));
        }
        let behind = Lookbehind { line: &self.line, marker: self.last != Last::Text, spaced: self.spaced };
        let Some(marker) = self.citable.marker(ahead, &behind, self.from_model)? else { return Ok(None) };
        let written = &ahead.text[..marker.length];
        if marker.numbers.is_empty() {
            if self.json && written.contains('"') {
                return Ok(None);
            }
            self.last = Last::Marker;
            emit(Segment::Text(written));
            self.line.push_str(written);
        } else {
            self.cite(written, &marker.numbers, emit);
        }
        Ok(Some(marker.length))
    }

    fn cite(&mut self, written: &str, numbers: &[usize], emit: Emit) {
        let ends_operand = |it: char| it.is_ascii_alphanumeric() || "_)]\\".contains(it);
        let like_subscript = self.last == Last::Text && self.line.ends_with(ends_operand);
        self.last = Last::Citation;
        self.spaced |= self.line.ends_with(' ');
        if let Some(uncited) = &mut self.open_claim {
            uncited.retain(|number| !numbers.contains(number));
        }
        emit(Segment::Citation { written, numbers, like_subscript });
        self.line.push_str(written);
    }

    /// The length of the plain text here: a character, an escape, a code span or a formula.
    fn markdown_text(&mut self, first: char, ahead: Lookahead) -> Peek<usize> {
        Ok(match first {
            '`' | '~' => {
                let run = ahead.run(first)?;
                let span = if first == '`' { ahead.code_span()? } else { None };
                if span.is_none() && run >= 3 && self.at_line_start() {
                    self.region = Region::Fence(first, run);
                }
                span.unwrap_or(run)
            }
            '$' if ahead.starts_with("$$")? => {
                self.region = Region::Maths("$$");
                2
            }
            '$' => ahead.inline_maths()?.unwrap_or(1),
            '\\' => match ahead.skip(1).first()? {
                Some('[') if ahead.skip(2).first()?.is_some_and(char::is_whitespace) => {
                    self.region = Region::Maths("\\]");
                    2
                }
                Some('(') => ahead.find("\\)", MAX_LOOKAHEAD_BYTES)?.map_or(2, |end| end + 2),
                next => 1 + usize::from(next.is_some_and(|it| it.is_ascii_punctuation())),
            },
            _ => first.len_utf8(),
        })
    }

    /// The same inside a JSON string.
    fn json_text(&mut self, first: char, ahead: Lookahead) -> Peek<usize> {
        Ok(match first {
            // No string holds a line break, so that was a stray quotation mark in some reasoning.
            '"' | '\n' => {
                self.region = Region::Structure;
                1
            }
            '\\' => 1 + usize::from(ahead.skip(1).first()?.is_some_and(|it| it.is_ascii_graphic())),
            '`' => ahead.code_span()?.filter(|&length| !ahead.text[..length].contains(['"', '\\'])).unwrap_or(1),
            _ => first.len_utf8(),
        })
    }
}

fn starts_with_citation(ahead: Lookahead) -> Peek<bool> {
    let ahead = ahead.skip(usize::from(ahead.starts_with(" ")?));
    Ok(ahead.starts_with("[")? && ahead.skip(1).first()?.is_some_and(|it| it.is_ascii_digit()))
}

/// The length of the `(url)` that would make `[1](url)` a link. Only a passage says where a citation leads.
fn link_target(ahead: Lookahead) -> Peek<Option<usize>> {
    if !ahead.starts_with("(")? {
        return Ok(None);
    }
    let end = ahead.find(")", MAX_LOOKAHEAD_BYTES)?.filter(|&end| {
        let target = &ahead.text[1..end];
        !target.contains([' ', '"']) && target.contains(['/', '#', '.', ':'])
    });
    Ok(end.map(|end| end + 1))
}

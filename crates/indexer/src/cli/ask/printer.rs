//! Prints an answer: as it grows for people, or at its end for programs.

use std::cell::{Cell, RefCell};

use askbook_protocol::{AnswerKind, Incomplete, NOT_COVERED, Passage, Problem, Progress, Reference, State, Turn};
use serde_json::json;
use url::Url;

use crate::cli::{search, show};
use crate::host::Host;

/// The engine's refusal points to the nearest sections, and here there are none.
const NO_MATCH: &str = "No passage of the book matches this question.";

pub struct Printer<'a, H> {
    host: &'a H,
    wants_json: bool,
    site: Option<&'a Url>,
    /// Who answers, once that is decided.
    kind: Cell<Option<AnswerKind>>,
    printed: RefCell<String>,
}

impl<'a, H: Host> Printer<'a, H> {
    pub fn new(host: &'a H, wants_json: bool, site: Option<&'a Url>) -> Self {
        Self { host, wants_json, site, kind: Cell::default(), printed: RefCell::default() }
    }

    pub fn follow(&self, progress: Progress) {
        match progress {
            // A prompt that was too long starts the answer a second time.
            Progress::Turn { turn } if turn.state == State::Processing => {
                let is_first_start = self.kind.replace(Some(turn.kind)).is_none();
                if is_first_start {
                    search::warn_of_fallback(self.host, turn.notice.as_ref());
                }
            }
            Progress::Text { text, .. } if !self.wants_json && self.kind.get() == Some(AnswerKind::Generated) => {
                self.print_rest(text);
            }
            _ => {}
        }
    }

    /// Prints what remains of `turn`, whose passages are among `given`, and fails if the turn did.
    pub fn finish(&self, turn: Turn, given: &[Passage]) -> Result<(), Problem> {
        let has_no_match =
            turn.kind == AnswerKind::NotCovered && turn.references.is_empty() && turn.text == NOT_COVERED;
        let text = if has_no_match { NO_MATCH } else { &turn.text };
        let passage_of = |reference: &'_ Reference| given.iter().find(|passage| passage.id == reference.chunk_id);
        let with_passage = |reference| Some((reference, passage_of(reference)?));
        let citations: Vec<_> =
            if text.is_empty() { Vec::new() } else { turn.citations().filter_map(with_passage).collect() };
        if self.wants_json && turn.quality.is_some() {
            self.print_json(&turn, text, &citations);
        } else if !text.is_empty() {
            self.print_for_people(&turn, text, &citations);
        }
        if turn.incomplete == Some(Incomplete::Length) {
            show::log(self.host, "warning", "the answer was cut at the output limit; raise --max-tokens");
        }
        turn.error.map_or(Ok(()), Err)
    }

    fn print_json(&self, turn: &Turn, text: &str, citations: &[(&Reference, &Passage)]) {
        let citation = |(reference, passage): &(&Reference, &Passage)| {
            json!({
                "number": reference.number, "cited": reference.cited, "score": reference.score, "chunkId": passage.id,
                "path": passage.path, "title": passage.title, "section": passage.section, "pages": passage.pages,
                "url": passage.url, "fullText": passage.text,
            })
        };
        let citations: Vec<_> = citations.iter().map(citation).collect();
        let summary = json!({
            "kind": turn.kind, "match": turn.quality, "covered": turn.covered, "retrieval": turn.retrieval, "text": text,
            "citations": citations, "incomplete": turn.incomplete, "error": turn.error, "plan": turn.plan,
            "choices": turn.choices,
        });
        show::json(self.host, &summary);
    }

    fn print_for_people(&self, turn: &Turn, text: &str, citations: &[(&Reference, &Passage)]) {
        if turn.kind == AnswerKind::Quotations && turn.stock_reply.is_none() && turn.caveat.is_none() {
            self.host.print("Quotations from the book:\n\n");
        }
        self.print_rest(text);
        // Those of a model may be the options of its question.
        for choice in turn.choices.iter().filter(|choice| choice.topic.is_none()) {
            show::text(self.host, &format!("\n  > {}", choice.text));
        }
        self.host.print(if citations.is_empty() { "\n" } else { "\n\nSources:\n" });
        for (Reference { number, .. }, passage) in citations {
            show::text(
                self.host,
                &format!("[{number}] {}\n    {}\n", show::place(passage), show::link(passage, self.site)),
            );
        }
    }

    /// Prints what `text` adds to what is printed. If the answer started over, it goes on in a new paragraph.
    fn print_rest(&self, text: &str) {
        let printed = self.printed.replace(text.into());
        match text.strip_prefix(&printed) {
            Some(rest) => show::text(self.host, rest),
            None if text == printed.trim_end() => {}
            None => show::text(self.host, &format!("\n\n{text}")),
        }
    }
}

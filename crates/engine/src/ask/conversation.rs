//! What the earlier turns of a session mean for a new question.

use askbook_core::Analyzer;
use askbook_protocol::{AnswerKind, EarlierTurn, Intent, ReferenceKind, Retrieval, Turn, preview};

use crate::intent::{Place, Scope, small_talk};

/// How much of a selection joins the question in a search.
const SEARCHED_SELECTION_CHARS: usize = 400;
/// What a planner is told of the conversation.
const PLANNED_TURNS: usize = 3;
const PLANNED_ANSWER_CHARS: usize = 300;

/// The turns before a question, oldest first.
#[derive(Clone, Copy)]
pub(super) struct Conversation<'a>(pub &'a [Turn]);

impl<'a> Conversation<'a> {
    /// The turns that were about something. Small talk and what the book does not cover leave the topic as it was.
    fn on_topic(self) -> impl DoubleEndedIterator<Item = &'a Turn> {
        let is_talk = |turn: &Turn| {
            let is_plainly = small_talk(&turn.question).is_some() || intent_of(turn) == Intent::Chat;
            is_plainly && turn.references.is_empty()
        };
        self.0.iter().filter(move |turn| turn.covered && !is_talk(turn))
    }

    pub fn has_topic(self) -> bool {
        self.on_topic().next().is_some()
    }

    /// What each turn was about, as a search takes its history.
    pub fn searches(self) -> Vec<String> {
        let subject = |turn: &Turn| match (turn.references.first(), &turn.plan) {
            (Some(first), _) if was_read(turn) => {
                if first.section.is_empty() { &first.source_name } else { &first.section }.clone()
            }
            (_, Some(plan)) if !plan.queries.is_empty() => format!("{} {}", search_text(turn), plan.queries[0]),
            _ => search_text(turn),
        };
        self.on_topic().map(subject).collect()
    }

    /// The place that the conversation is about, if it is about one, and the id of its first page.
    pub fn place(self, analyzer: &Analyzer) -> Option<(Place, &'a str)> {
        self.on_topic().rev().take_while(|turn| was_read(turn)).find_map(|turn| {
            let planned = || (intent_of(turn) == Intent::Page).then(|| Place::whole(Scope::OpenPage));
            let place = Place::of(&turn.question, false, analyzer).or_else(planned)?;
            Some((place, turn.references[0].source_id.as_str()))
        })
    }

    /// The id of the page that the last answer came from, or "".
    pub fn page(self) -> &'a str {
        let cited =
            self.on_topic().next_back().and_then(|turn| turn.citations().find(|it| it.kind == ReferenceKind::Passage));
        cited.map_or("", |reference| &reference.source_id)
    }

    /// The turns that said something, for a prompt.
    pub fn exchanges(self) -> Vec<EarlierTurn> {
        let answered = self.0.iter().filter(|turn| !turn.text.is_empty() && turn.kind != AnswerKind::NotCovered);
        let exchange = |turn: &Turn| EarlierTurn {
            question: turn.question.clone(),
            selected_text: turn.selected_text.clone(),
            text: turn.text.clone(),
        };
        answered.map(exchange).collect()
    }

    /// The latest turns in short, for a planner.
    pub fn in_short(self) -> Vec<EarlierTurn> {
        let short = |turn: &Turn| EarlierTurn {
            question: turn.question.clone(),
            text: preview(&turn.text, PLANNED_ANSWER_CHARS),
            selected_text: turn.selected_text.as_deref().map(|text| preview(text, SEARCHED_SELECTION_CHARS)),
        };
        let mut turns: Vec<_> = self.on_topic().rev().take(PLANNED_TURNS).map(short).collect();
        turns.reverse();
        turns
    }
}

/// "Explain this" says nothing of its subject, so a selection is searched for along with its question.
pub(super) fn search_text(turn: &Turn) -> String {
    match &turn.selected_text {
        Some(selection) => format!("{} {}", turn.question, preview(selection, SEARCHED_SELECTION_CHARS)),
        None => turn.question.clone(),
    }
}

fn intent_of(turn: &Turn) -> Intent {
    turn.plan.as_ref().map_or(Intent::Book, |plan| plan.intent)
}

/// Whether a turn was answered from a place in the book, and not from a search.
fn was_read(turn: &Turn) -> bool {
    turn.retrieval == Retrieval::None && turn.selected_text.is_none() && !turn.references.is_empty()
}

//! What the earlier turns of a session mean for a new question.

use askbook_chat::with_choices;
use askbook_protocol::{EarlierTurn, Quiz, Reference, ReferenceKind, State, Turn, preview};

/// What a planner is told of the conversation.
const PLANNED_TURNS: usize = 3;
const PLANNED_CHARS: usize = 400;

/// The turns before a question, oldest first.
#[derive(Clone, Copy)]
pub(super) struct Conversation<'a>(pub &'a [Turn]);

impl<'a> Conversation<'a> {
    /// The turns that were about something. Small talk and what the book does not cover leave the topic as it was.
    fn on_topic(self) -> impl DoubleEndedIterator<Item = &'a Turn> {
        self.0.iter().filter(|turn| turn.covered && !turn.references.is_empty())
    }

    /// The questions of those.
    pub fn questions(self) -> Vec<String> {
        self.on_topic().map(|turn| turn.question.clone()).collect()
    }

    /// What the conversation is about, or "".
    pub fn topic(self) -> &'a str {
        self.on_topic().next_back().map_or("", |turn| turn.topic.as_ref().unwrap_or(&turn.question))
    }

    /// The passages that the last answer rested on.
    pub fn last_sources(self) -> impl Iterator<Item = &'a Reference> {
        let last = self.on_topic().next_back();
        last.into_iter().flat_map(Turn::citations).filter(|it| it.kind == ReferenceKind::Passage)
    }

    /// The turns that said something, for a prompt.
    pub fn exchanges(self) -> Vec<EarlierTurn> {
        let answered = self.0.iter().filter(|turn| !turn.text.is_empty() && (turn.covered || !turn.has_fixed_text()));
        let with_its_choices =
            |turn: &Turn| EarlierTurn { text: with_choices(&turn.text, &turn.choices), ..earlier(turn, str::to_owned) };
        answered.map(with_its_choices).collect()
    }

    /// The quiz that waits for an answer, with its turns. One that failed has left it as it was.
    pub fn open_quiz(self) -> Option<(&'a Quiz, Self)> {
        let last = self.0.iter().rposition(|turn| turn.state == State::Completed)?;
        let quiz = self.0[last].quiz.as_ref().filter(|quiz| quiz.is_open())?;
        let start = self.0[..last].iter().position(|turn| turn.quiz.as_ref().is_some_and(|it| it.id == quiz.id));
        Some((quiz, Self(&self.0[start.unwrap_or(last)..=last])))
    }

    /// The latest turns in short, for a planner.
    pub fn in_short(self) -> Vec<EarlierTurn> {
        let skipped = self.on_topic().count().saturating_sub(PLANNED_TURNS);
        self.on_topic().skip(skipped).map(|turn| earlier(turn, |text| preview(text, PLANNED_CHARS))).collect()
    }
}

fn earlier(turn: &Turn, copy: fn(&str) -> String) -> EarlierTurn {
    EarlierTurn {
        question: turn.question.clone(),
        text: copy(&turn.text),
        selected_text: turn.selected_text.as_deref().map(copy),
    }
}

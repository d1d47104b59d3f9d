//! The turns on screen, as they change.

use askbook_protocol::Turn;
use leptos::prelude::*;

/// What this tab is doing about a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    None,
    Answering,
    /// The model is reasoning before it answers.
    Thinking,
    /// This tab saw the answer end, so a screen reader is to hear it.
    Answered,
}

impl Activity {
    fn is_under_way(self) -> bool {
        matches!(self, Self::Answering | Self::Thinking)
    }
}

/// One turn's signals. They are counted references, since an answer may outlast the view of its turn.
#[derive(Clone)]
pub struct LiveTurn {
    pub id: String,
    pub record: ArcRwSignal<Turn>,
    /// The answer so far, which runs ahead of the record while it streams.
    pub text: ArcRwSignal<String>,
    pub activity: ArcRwSignal<Activity>,
}

impl LiveTurn {
    fn new(record: Turn) -> Self {
        Self {
            id: record.id.clone(),
            text: ArcRwSignal::new(record.text.clone()),
            record: ArcRwSignal::new(record),
            activity: ArcRwSignal::default(),
        }
    }

    /// Whether the answer is still being written, here or in another tab.
    pub fn is_unfinished(&self) -> bool {
        self.activity.get().is_under_way() || self.record.read().is_unfinished()
    }

    fn update(&self, record: Turn) {
        self.text.set(record.text.clone());
        self.record.set(record);
    }
}

/// A new question leaves this many turns drawn, since each one that is adds to the cost of every frame.
const DRAWN_AFTER_A_QUESTION: usize = 40;

/// The turns of a conversation that have been read, oldest first.
#[derive(Clone, Default)]
pub struct Turns(ArcRwSignal<TurnList>);

#[derive(Default)]
struct TurnList {
    all: Vec<LiveTurn>,
    /// How many of the oldest are not drawn.
    put_away: usize,
}

impl Turns {
    /// Those that are drawn.
    pub fn get(&self) -> Vec<LiveTurn> {
        let list = self.0.read();
        list.all[list.put_away..].to_vec()
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().all.is_empty()
    }

    pub fn oldest_id(&self) -> Option<String> {
        self.0.read_untracked().all.first().map(|turn| turn.id.clone())
    }

    pub fn first_drawn_id(&self) -> Option<String> {
        let list = self.0.read_untracked();
        list.all.get(list.put_away).map(|turn| turn.id.clone())
    }

    pub fn has_put_away(&self) -> bool {
        self.0.read_untracked().put_away > 0
    }

    /// Draws again the newest of those that were put away.
    pub fn bring_back(&self) {
        self.0.write().put_away -= 1;
    }

    /// Keeps the answers that have ended from being read out again when they are next drawn.
    pub fn mark_heard(&self) {
        for turn in
            self.0.read_untracked().all.iter().filter(|turn| turn.activity.get_untracked() == Activity::Answered)
        {
            turn.activity.set(Activity::None);
        }
    }

    /// Shows a turn that this tab is answering in its place, or at the end if it is new.
    pub fn show(&self, record: Turn) -> LiveTurn {
        if let Some(turn) = self.find(&record.id) {
            turn.update(record);
            return turn;
        }
        let turn = LiveTurn::new(record);
        let mut list = self.0.write();
        list.all.push(turn.clone());
        list.put_away = list.all.len().saturating_sub(DRAWN_AFTER_A_QUESTION);
        turn
    }

    /// Shows a stored turn, unless this tab knows better, and says whether it is new.
    /// A new one goes before the turn `later_id`, or at the end.
    pub fn merge_stored(&self, record: Turn, later_id: Option<&str>) -> bool {
        let Some(turn) = self.find(&record.id) else {
            let turns = &mut self.0.write().all;
            let position = turns.iter().position(|turn| Some(&*turn.id) == later_id).unwrap_or(turns.len());
            turns.insert(position, LiveTurn::new(record));
            return true;
        };
        if !turn.activity.get_untracked().is_under_way() && *turn.record.read_untracked() != record {
            turn.update(record);
        }
        false
    }

    fn find(&self, id: &str) -> Option<LiveTurn> {
        self.0.read_untracked().all.iter().rfind(|turn| turn.id == id).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(id: &str, text: &str) -> Turn {
        Turn { id: id.into(), text: text.into(), ..Turn::default() }
    }

    fn texts(turns: Turns) -> Vec<String> {
        untrack(|| turns.get().iter().map(|turn| turn.text.get()).collect())
    }

    #[test]
    fn stored_turns_fall_into_place_around_those_on_screen() {
        let turns = Turns::default();
        turns.show(record("b", "old"));
        assert!(turns.merge_stored(record("c", "third"), None));
        assert!(!turns.merge_stored(record("b", "second"), Some("c")));
        assert!(turns.merge_stored(record("a", "first"), Some("b")));
        assert_eq!(texts(turns), ["first", "second", "third"]);
    }

    #[test]
    fn the_oldest_turns_are_put_away_as_questions_come() {
        let turns = Turns::default();
        for number in (0..45).map(|number| number.to_string()) {
            turns.show(record(&number, &number));
        }
        assert_eq!(texts(turns.clone())[..2], ["5", "6"]);
        turns.bring_back();
        assert_eq!(texts(turns)[..2], ["4", "5"]);
    }

    #[test]
    fn an_answer_under_way_is_ahead_of_the_stored_one() {
        let turns = Turns::default();
        turns.show(record("a", "So far")).activity.set(Activity::Answering);
        turns.merge_stored(record("a", "So"), None);
        assert_eq!(texts(turns), ["So far"]);
    }
}

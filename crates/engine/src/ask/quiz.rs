//! Gives a quiz: each turn judges the reader's answer, and asks the next question.
//!
//! All of its passages are chosen at the start, and go from turn to turn. So it covers the whole of a page, and a
//! deploy cannot change what an answer is judged by.

use askbook_chat::{Answer, Decision, QuizStep, build_quiz_prompt, remove_citations};
use askbook_protocol::{Match, Problem, Quiz, Reference, Turn, Verdict};

use super::conversation::Conversation;
use super::outcome::count_tokens;
use super::research::Research;
use super::syllabus::Syllabus;
use super::{Attempt, Pipeline};
use crate::ports::{Clock, Model, Retriever, on_one_edition};

const USUAL_QUESTIONS: usize = 5;
const MAX_QUESTIONS: usize = 10;
/// A shorter text has too little for a further question.
const CHARS_PER_QUESTION: usize = 400;
/// A prompt holds the passages of two questions, so each may have one more passage for this much budget.
const BUDGET_PER_PASSAGE: usize = 4000;
const MAX_PASSAGES_PER_QUESTION: usize = 2;

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// The answer, if the question starts a quiz or answers one.
    pub(super) async fn quiz_if_asked(
        &self,
        research: &Research<'_, R>,
        attempt: &Attempt<'_>,
        turn: &mut Turn,
    ) -> Result<Option<Answer>, Problem> {
        let Some(model) = self.model.filter(|_| attempt.may_quiz()) else { return Ok(None) };
        let options = &attempt.options.turn;
        if let Some(syllabus) = Syllabus::asked_for(research, options.quiz) {
            return self.start_quiz(model, research, syllabus, attempt, turn).await;
        }
        match research.conversation.open_quiz() {
            Some(open) if attempt.selections.is_empty() && options.force != Some(true) => {
                self.continue_quiz(model, open, attempt, turn).await
            }
            _ => Ok(None),
        }
    }

    /// Asks the first question. Gives `None` if the book has nothing on the subject.
    pub(super) async fn start_quiz(
        &self,
        model: &M,
        research: &Research<'_, R>,
        syllabus: Syllabus,
        attempt: &Attempt<'_>,
        turn: &mut Turn,
    ) -> Result<Option<Answer>, Problem> {
        let find = async || syllabus.material(research, attempt).await;
        let (title, material) = on_one_edition(self.retriever, find).await?;
        if material.is_empty() {
            return Ok(None);
        }
        let length: usize = material.iter().map(|it| it.full_text.chars().count()).sum();
        let usual = (length / CHARS_PER_QUESTION).min(USUAL_QUESTIONS);
        let total = syllabus.questions.unwrap_or(usual).clamp(1, MAX_QUESTIONS);
        let each = (self.settings.prompt.budget() / BUDGET_PER_PASSAGE).clamp(1, MAX_PASSAGES_PER_QUESTION);
        let remaining = spread(&material, total, each, turn.asked_at as usize);
        turn.references = material.into_iter().filter(|_| !attempt.selections.is_empty()).collect();
        turn.set_match(Match::Good);
        turn.quiz = Some(Quiz { id: turn.id.clone(), title, total, remaining, ..Quiz::default() });
        self.quiz_step(model, Conversation(&[]), attempt, turn).await.map(Some)
    }

    /// Judges the answer to the open question of `quiz`, whose turns are `so_far`. If the reader has said something
    /// else, the quiz ends, and this gives `None`.
    async fn continue_quiz(
        &self,
        model: &M,
        (quiz, so_far): (&Quiz, Conversation<'_>),
        attempt: &Attempt<'_>,
        turn: &mut Turn,
    ) -> Result<Option<Answer>, Problem> {
        let mut quiz = Quiz { verdict: None, ..quiz.clone() };
        turn.references.clone_from(&quiz.remaining[0]);
        turn.topic = turn.references.first().map(|it| format!("{} {}", it.source_name, it.section));
        turn.set_match(Match::Good);
        turn.quiz = Some(quiz.clone());
        let mut answer = self.quiz_step(model, so_far, attempt, turn).await?;
        match answer.decision {
            // The question stays open, so its sources stay hidden.
            _ if answer.decision == Decision::Hint || answer.is_broken_off() => {
                (answer.text, answer.claims) = (remove_citations(&answer.text), Vec::new());
                answer.choices = so_far.0.last().map_or(Vec::new(), |it| it.choices.clone());
                turn.references.clear();
            }
            Decision::Stop => {
                (quiz.total, quiz.remaining, answer.choices) = (quiz.answered, Vec::new(), Vec::new());
            }
            Decision::Look(_) => {
                quiz.remaining.clear();
                count_tokens(turn, &mut answer);
            }
            _ => {
                quiz.verdict = if let Decision::Judge(verdict) = answer.decision { Some(verdict) } else { None };
                quiz.answered += 1;
                quiz.right += usize::from(quiz.verdict == Some(Verdict::Right));
                quiz.missed += usize::from(is_miss(&quiz));
                quiz.remaining.remove(0);
            }
        }
        turn.quiz = Some(quiz);
        Ok(Some(answer).filter(|it| it.is_broken_off() || !matches!(it.decision, Decision::Look(_))))
    }

    async fn quiz_step(
        &self,
        model: &M,
        so_far: Conversation<'_>,
        attempt: &Attempt<'_>,
        turn: &Turn,
    ) -> Result<Answer, Problem> {
        let Quiz { total, answered, remaining, .. } = turn.quiz.clone().unwrap_or_default();
        let (judged, ahead) = remaining.split_at(usize::from(!so_far.0.is_empty()));
        let step = QuizStep {
            message: &turn.question,
            history: &so_far.exchanges(),
            judged: judged.first().map_or(&[], Vec::as_slice),
            next: ahead.first().map_or(&[], Vec::as_slice),
            position: (answered + judged.len() + 1, total),
            reader: &attempt.reader,
            language: &self.retriever.language(),
        };
        let mut answer = self.stream(model, &build_quiz_prompt(&step, &self.settings.prompt)?, attempt, turn).await;
        // Models tend to put the right option first.
        answer.choices.sort_by(|a, b| a.text.cmp(&b.text));
        Ok(answer)
    }
}

/// Cuts `material` into a run for each question, and takes up to `each` neighbours from each. Which ones depends on
/// `seed`, so that a second quiz on a long page differs.
fn spread(material: &[Reference], questions: usize, each: usize, seed: usize) -> Vec<Vec<Reference>> {
    let of_question = |at: usize| {
        let start = at * material.len() / questions;
        let run = &material[start..((at + 1) * material.len() / questions).max(start + 1)];
        let taken = run.iter().skip(seed % (run.len().saturating_sub(each) + 1)).take(each);
        taken.zip(1..).map(|(reference, number)| Reference { number, ..reference.clone() }).collect()
    };
    (0..questions).map(of_question).collect()
}

fn is_miss(quiz: &Quiz) -> bool {
    quiz.verdict.is_some_and(|verdict| verdict != Verdict::Right)
}

/// If `turn` ends a quiz, adds to its references the passage behind each answer that was missed.
pub(super) fn add_review(turn: &mut Turn, conversation: Conversation) {
    let so_far = conversation.open_quiz().map_or(&[][..], |(_, so_far)| so_far.0);
    let judged = so_far.iter().chain([&*turn]).filter(|it| it.quiz.as_ref().is_some_and(is_miss));
    let missed: Vec<_> = judged.filter_map(|it| it.citations().next().cloned()).collect();
    let Some(quiz) = turn.quiz.as_mut().filter(|quiz| !quiz.is_open()) else { return };
    for reference in missed {
        let known = turn.references.iter().find(|it| it.full_text == reference.full_text).map(|it| it.number);
        let number = known.unwrap_or(turn.references.len() + 1);
        if known.is_none() {
            turn.references.push(Reference { number, cited: false, ..reference });
        }
        if !quiz.review.contains(&number) {
            quiz.review.push(number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(passages: u32, questions: usize, seed: usize, expected: &[&[u32]]) {
        let material = Vec::from_iter((0..passages).map(|chunk_index| Reference { chunk_index, ..Default::default() }));
        let indexes = |run: &Vec<Reference>| Vec::from_iter(run.iter().map(|it| it.chunk_index));
        assert_eq!(Vec::from_iter(spread(&material, questions, 2, seed).iter().map(indexes)), expected);
    }

    #[test]
    fn questions_are_spread_over_all_the_material() {
        check(1, 3, 7, &[&[0], &[0], &[0]]);
        check(4, 3, 7, &[&[0], &[1], &[2, 3]]);
        check(12, 3, 0, &[&[0, 1], &[4, 5], &[8, 9]]);
        check(12, 3, 5, &[&[2, 3], &[6, 7], &[10, 11]]);
    }
}

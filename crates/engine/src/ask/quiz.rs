//! Gives a quiz: each turn judges the reader's answer, and asks the next question.
//!
//! All of its passages are chosen at the start, and go from turn to turn. So it covers the whole of a page, and a
//! deploy cannot change what an answer is judged by.

use askbook_chat::{Answer, Decision, Purpose, QuizStep, build_quiz_prompt, remove_citations};
use askbook_protocol::{BlockKind, Hit, Match, Problem, Quiz, Reference, Turn, Verdict};

use super::conversation::Conversation;
use super::outcome::count_tokens;
use super::research::{Research, Sources, unless_stopped};
use super::{Attempt, Pipeline};
use crate::gather::boilerplate;
use crate::meaning::{Location, Scope};
use crate::ports::{Clock, Model, Retriever, on_one_edition};

const USUAL_QUESTIONS: usize = 5;
const MAX_QUESTIONS: usize = 10;
/// A shorter text has too little for a further question.
const CHARS_PER_QUESTION: usize = 400;
/// A prompt holds the passages of two questions, so each may have one more passage for this much budget.
const BUDGET_PER_PASSAGE: usize = 4000;
const MAX_PASSAGES_PER_QUESTION: usize = 2;

/// What a quiz is to be on, unless the reader has selected text.
pub(super) struct QuizSubject<'a> {
    location: Option<Location>,
    /// What to search for if the book has no such location.
    words: &'a str,
}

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
        if let Some(subject) = QuizSubject::asked_for(research, options.quiz) {
            return self.start_quiz(model, research, subject, attempt, turn).await;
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
        subject: QuizSubject<'_>,
        attempt: &Attempt<'_>,
        turn: &mut Turn,
    ) -> Result<Option<Answer>, Problem> {
        let material = on_one_edition(self.retriever, async || material(research, &subject, attempt).await).await?;
        if material.is_empty() {
            return Ok(None);
        }
        let length: usize = material.iter().map(|it| it.full_text.chars().count()).sum();
        let wanted = research.meaning.quiz.as_ref().and_then(|quiz| quiz.questions);
        let total = wanted.unwrap_or((length / CHARS_PER_QUESTION).min(USUAL_QUESTIONS)).clamp(1, MAX_QUESTIONS);
        let each = (self.settings.prompt.budget() / BUDGET_PER_PASSAGE).clamp(1, MAX_PASSAGES_PER_QUESTION);
        let remaining = spread(&material, total, each, turn.asked_at as usize);
        turn.references = material.into_iter().filter(|_| !attempt.selections.is_empty()).collect();
        turn.set_match(Match::Good);
        turn.quiz = Some(Quiz { id: turn.id.clone(), total, remaining, ..Quiz::default() });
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

/// The passages that the questions may be on, in the order in which they are to come.
async fn material<R: Retriever>(
    research: &Research<'_, R>,
    QuizSubject { location, words }: &QuizSubject<'_>,
    attempt: &Attempt<'_>,
) -> Result<Vec<Reference>, Problem> {
    if !attempt.uses_book() {
        return Ok(attempt.selections.clone());
    } else if !attempt.selections.is_empty() {
        return Ok(research.around_selections(&[]).await?.selections);
    }
    let located = match location {
        Some(location) if !research.retriever.is_external() => {
            research.at(&Location { question: None, ..location.clone() }).await?
        }
        _ => None,
    };
    let (mut hits, count) = match located {
        Some(Sources { found, purpose: Purpose::Section(_, count), .. }) => (found.hits, count),
        Some(sources) => (sources.found.hits, usize::MAX),
        None if words.is_empty() => return Ok(Vec::new()),
        None => {
            let found = research.search(words, &research.ranking).await?;
            (found.hits, if found.covered { USUAL_QUESTIONS } else { 0 })
        }
    };
    hits.truncate(count);
    let outline = unless_stopped(research.outline().await)?;
    let boilerplate = boilerplate(&outline);
    // Aims, exercises and further reading state nothing to ask about.
    let teaches = |Hit { passage, .. }: &Hit| {
        !boilerplate.contains(passage.section.as_str()) && passage.blocks.iter().any(|it| it.kind == BlockKind::Prose)
    };
    if hits.iter().any(teaches) {
        hits.retain(teaches);
    }
    Ok(hits.iter().map(|hit| research.retriever.reference(0, hit)).collect())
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
    matches!(quiz.verdict, Some(Verdict::Partly | Verdict::Wrong))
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

impl<'a> QuizSubject<'a> {
    /// What the question asks to be quizzed on, if it or its `option` asks for a quiz.
    fn asked_for<R>(research: &'a Research<'_, R>, option: Option<bool>) -> Option<Self> {
        let (location, request) = (research.meaning.location.clone(), research.meaning.quiz.as_ref());
        let words = match request {
            Some(request) if request.subject.is_empty() => research.conversation.topic(),
            Some(request) => &request.subject,
            None => research.question,
        };
        let open_page = (option == Some(true) || words.is_empty()).then(|| Location::whole(Scope::OpenPage));
        option.unwrap_or(request.is_some()).then(|| Self { location: location.or(open_page), words })
    }

    /// What a model has named: a page, a section or a subject.
    pub fn named(name: &'a str) -> Self {
        Self { location: Some(Location::whole(Scope::Titled(name.into()))), words: name }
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

//! What stands around a model's words in a quiz: the verdict, the question's number, and the result.

use askbook_protocol::{Quiz, State, Turn, Verdict};
use askbook_text::excerpt;
use askbook_text::numbering::Numbering;
use leptos::prelude::*;

use super::buttons::TextButton;
use super::sources::SourceList;
use super::words::{Isolated, Label, Phrase};
use crate::answer::sources::{ListedSource, SourceName};
use crate::stores::asking::Asking;
use crate::stores::labels::Labels;

/// How the quiz stands, once the turn is complete.
fn quiz_of(record: Signal<Turn>) -> Memo<Option<Quiz>> {
    Memo::new(move |_| record.with(|turn| turn.quiz.clone().filter(|_| turn.state == State::Completed)))
}

/// Whether the reader's answer was right.
#[component]
pub fn QuizVerdict(record: Signal<Turn>) -> impl IntoView {
    let verdict = Memo::new(move |_| record.read().quiz.as_ref()?.verdict);
    move || {
        let (class, key) = match verdict.get()? {
            Verdict::Right => ("verdict right", "quiz.right"),
            Verdict::Partly => ("verdict partly", "quiz.partly"),
            Verdict::Wrong => ("verdict wrong", "quiz.wrong"),
            Verdict::Skipped => ("verdict", "quiz.skipped"),
        };
        Some(view! { <p class=class part="verdict"><Label key /></p> })
    }
}

/// The ways to answer the open question, around its `children`, the options.
#[component]
pub fn QuizControls(record: Signal<Turn>, children: Children) -> impl IntoView {
    let (asking, labels, quiz) = (expect_context::<Asking>(), expect_context::<Labels>(), quiz_of(record));
    let step = move || {
        let Quiz { answered, total, title, .. } = quiz.get().filter(Quiz::is_open)?;
        let (number, total) = ((answered + 1).to_string(), total.to_string());
        let text = labels.fill("quiz.question", &[("number", &number), ("total", &total)]);
        let title = (!title.is_empty()).then(|| view! { " · "<Phrase text=title /> });
        Some(view! { <p class="aside quiz-step"><Isolated text />{title}</p> })
    };
    let say = move |label| view! { <TextButton label on_click=move || asking.send_alone(labels.get(label)) /> };
    view! {
        {step}
        {children()}
        <Show when=move || quiz.read().as_ref().is_some_and(Quiz::is_open)>
            <div class="quiz-controls">{["quiz.hint", "quiz.skip", "quiz.end"].map(say)}</div>
        </Show>
    }
}

/// The score of a quiz that is over, and what to read again.
#[component]
pub fn QuizResult(record: Signal<Turn>, numbering: Memo<Numbering>) -> impl IntoView {
    let (labels, quiz) = (expect_context::<Labels>(), quiz_of(record));
    move || {
        let Quiz { right, missed, review, .. } = quiz.get().filter(|quiz| !quiz.is_open())?;
        let text = match right + missed {
            0 => labels.get("quiz.over"),
            judged => labels.fill("quiz.score", &[("right", &right.to_string()), ("total", &judged.to_string())]),
        };
        let row = |&number: &usize| {
            let turn = record.read();
            let source = turn.references.iter().find(|source| source.number == number)?;
            let name = SourceName::of(source, &|key| labels.get(key));
            Some(ListedSource { number, shown: None, name, snippet: Some(excerpt::snippet(source)) })
        };
        let sources: Vec<_> = review.iter().filter_map(row).collect();
        let list = (!sources.is_empty()).then(|| {
            view! { <h3><Label key="quiz.review" /></h3><SourceList record numbering sources /> }
        });
        Some(view! { <div class="sources quiz-result" part="quiz-result"><p><Isolated text /></p>{list}</div> })
    }
}

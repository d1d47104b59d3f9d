//! One question with its answer.

use askbook_protocol::{AnswerKind, Caveat, State, Turn};
use askbook_text::numbering::Numbering;
use leptos::html::Div;
use leptos::prelude::*;

use super::choices::Choices;
use super::figures::AnswerFigures;
use super::prose::{AnswerText, Said};
use super::quiz::{QuizControls, QuizResult, QuizVerdict};
use super::quoted::Quoted;
use super::sources::SourcesFooter;
use super::stock_reply::StockAnswer;
use super::turn_actions::{Actions, Outcome};
use super::words::{Isolated, Label, dir_of};
use crate::browser::timer::after_render;
use crate::quote::{self, Quote};
use crate::stores::chat::Chat;
use crate::stores::labels::Labels;
use crate::stores::notices::Notices;
use crate::stores::scroll::Scroll;
use crate::stores::turns::{Activity, LiveTurn};

/// A turn of the conversation.
#[component]
pub fn TurnView(turn: LiveTurn, last_id: Memo<Option<String>>) -> impl IntoView {
    let record = Signal::<Turn>::from(turn.record.clone());
    let text = Signal::<String>::from(turn.text.clone());
    let activity = Signal::<Activity>::from(turn.activity.clone());
    let id = turn.id.clone();
    let is_last = Memo::new(move |_| last_id.read().as_ref() == Some(&record.read().id));
    let turn = StoredValue::new(turn);
    let is_unfinished = Memo::new(move |_| turn.read_value().is_unfinished());
    let numbering = Memo::new(move |_| match is_unfinished.get() {
        true => Numbering::so_far(&record.read(), &text.read()),
        false => Numbering::of(&record.read()),
    });
    let has_text = Memo::new(move |_| !text.read().is_empty());

    let is_stock = move || record.read().stock_reply.is_some();
    let finished_kind = move || (!is_unfinished.get() && has_text.get() && !is_stock()).then(|| record.read().kind);
    let is_refused = move || !is_unfinished.get() && record.read().kind == AnswerKind::NotCovered;
    // Quotations that stand in for a model's answer come after the reason for them.
    let stands_in = move || finished_kind() == Some(AnswerKind::Quotations) && record.read().state == State::Failed;
    let waiting_for = move || {
        if activity.get() == Activity::Thinking {
            "thinking"
        } else if record.with(|it| it.state == State::Submitted && it.references.is_empty()) {
            "searching"
        } else {
            "writing"
        }
    };
    let (whole, answer) = (NodeRef::new(), NodeRef::new());
    present_when_answered(record, activity, whole, answer);
    let question = record.read_untracked().question.clone();
    let labels = expect_context::<Labels>();
    // Sources and quotes would give away the answer to an open question. A verdict's badge still opens its own.
    let is_quiz_step = move || record.read().is_quiz_step();
    let quotes = Memo::new(move |_| match is_quiz_step() {
        true => Vec::new(),
        false => quote::of_turn(&record.read(), &|key| labels.get(key)),
    });
    let scope = move || if record.read().is_selection_only() { "scope.selection" } else { "scope.book" };

    view! {
        <div class="turn" data-turn=id node_ref=whole>
            <Question question quotes />
            <Show when=move || !quotes.read().is_empty()><p class="aside scope"><Label key=scope /></p></Show>
            <Steps record />
            <div class="answer" part="answer" node_ref=answer>
                <Show when=stands_in><Outcome record /></Show>
                <Show when=move || finished_kind() == Some(AnswerKind::Quotations)><QuotationsHeading record /></Show>
                <QuizVerdict record />
                <AnswerText record text is_unfinished numbering />
                <Show when=is_stock><StockAnswer record /></Show>
                <Show when=move || is_unfinished.get() && !has_text.get()><Progress label=waiting_for /></Show>
                <Show when=move || !is_unfinished.get() && !stands_in()><Outcome record /></Show>
                <QuizResult record numbering />
            </div>
            <Show when=move || !is_quiz_step()><AnswerFigures record /></Show>
            <Show when=move || !is_unfinished.get() && is_last.get()>
                <QuizControls record><Choices record /></QuizControls>
            </Show>
            <Show when=move || !is_quiz_step()><SourcesFooter record is_unfinished numbering /></Show>
            <Show when=move || finished_kind().is_some() || is_refused()><Actions turn /></Show>
        </div>
    }
}

/// The searches and the pages that the model or a planner asked for, each as soon as it is known.
#[component]
fn Steps(record: Signal<Turn>) -> impl IntoView {
    let labels = expect_context::<Labels>();
    let lines = Memo::new(move |_| {
        let plan = record.read().plan.clone().unwrap_or_default();
        let searches = plan.queries.iter().map(|query| labels.fill("searchedFor", &[("queries", query)]));
        searches.chain(plan.pages.iter().map(|page| labels.fill("readPage", &[("page", page)]))).collect::<Vec<_>>()
    });
    let row = |line: String| view! { <li><Isolated text=move || line.clone() /></li> };
    view! {
        <Show when=move || !lines.read().is_empty()>
            <ul class="aside plan" part="plan">{move || lines.get().into_iter().map(row).collect_view()}</ul>
        </Show>
    }
}

/// Says that what follows is quoted, or why it may not be what was asked for.
#[component]
fn QuotationsHeading(record: Signal<Turn>) -> impl IntoView {
    let label = move || match record.read().caveat {
        None => "quotations",
        Some(Caveat::WeakMatch) => "caveat.weakMatch",
        Some(Caveat::NeedsModel) => "caveat.needsModel",
    };
    view! { <p class=move || if record.read().caveat.is_some() { "caveat" } else { "kind" }><Label key=label /></p> }
}

/// Reads an answer out when it ends. One that arrived whole is shown from its start, as is a verdict.
fn present_when_answered(record: Signal<Turn>, activity: Signal<Activity>, whole: NodeRef<Div>, answer: NodeRef<Div>) {
    let notices = expect_context::<Notices>();
    let scroll = expect_context::<Scroll>();
    Effect::new(move || {
        if activity.get() != Activity::Answered {
            return;
        }
        let starts_at_top = record.with_untracked(|turn| turn.kind != AnswerKind::Generated || turn.quiz.is_some());
        after_render(move || {
            // The reader may have left the conversation meanwhile.
            let (Some(Some(whole)), Some(Some(answer))) = (whole.try_get_untracked(), answer.try_get_untracked())
            else {
                return;
            };
            notices.announce(answer.inner_text());
            if starts_at_top {
                scroll.show_start_of(&whole);
            } else {
                scroll.keep_in_view(&whole, &answer);
            }
        });
    });
}

/// The question that the book has yet to take, if there is one.
#[component]
pub fn PendingTurn() -> impl IntoView {
    let chat = expect_context::<Chat>();
    move || {
        let question = Some(chat.state(|it| it.pending_question.clone())).filter(|question| !question.is_empty())?;
        Some(view! {
            <div class="turn">
                <Question question />
                <Progress label="searching" />
            </div>
        })
    }
}

#[component]
pub fn Question(question: String, #[prop(into, optional)] quotes: Signal<Vec<Quote>>) -> impl IntoView {
    let dir = dir_of(&question);
    let quoted = |quote| view! { <blockquote class="quoted"><Quoted quote /></blockquote> };
    view! {
        <div class="asked">
            {move || quotes.get().into_iter().map(quoted).collect_view()}
            <div class="question" part="question" dir=dir><Said text=question /></div>
        </div>
    }
}

/// What the reader is waiting for, until the first words come.
#[component]
fn Progress(#[prop(into)] label: Signal<&'static str>) -> impl IntoView {
    view! { <p class="progress"><Label key=label /></p> }
}

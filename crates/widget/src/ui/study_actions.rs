//! The ways to study the open page, on the welcome and in the header's menu.

use leptos::prelude::*;

use super::icons::{self, Icon, Outline};
use super::menu::MenuItem;
use super::words::Label;
use crate::stores::labels::label;
use crate::stores::model::Model;
use crate::stores::reading::Request;
use crate::stores::study::{Action, Study};

/// Each with the key of its label.
const ACTIONS: [(Action, &str, Outline); 3] = [
    (Action::Quiz, "study.quiz", icons::QUIZ),
    (Action::Translate, "study.translate", icons::TRANSLATE),
    (Action::Adapt, "study.adapt", icons::ADAPT),
];

/// A row of buttons.
#[component]
pub fn StudyButtons() -> impl IntoView {
    let study = expect_context::<Study>();
    let buttons = ACTIONS.map(|(action, key, outline)| {
        view! {
            <button type="button" class="button" on:click=move |_| study.start(action, Request::default())>
                <Icon outline />
                <Label key />
            </button>
        }
    });
    view! { <div class="study" part="study" role="group" aria-label=label("study")>{buttons}</div> }
}

/// Lines of a menu, hidden while there is no model.
#[component]
pub fn StudyItems() -> impl IntoView {
    let (study, model) = (expect_context::<Study>(), expect_context::<Model>());
    ACTIONS.map(|(action, label, icon)| {
        let start = move || study.start(action, Request::default());
        view! { <MenuItem label icon hidden=move || !model.is_present() on_click=start /> }
    })
}

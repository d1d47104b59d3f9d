//! The inside of the search box, under its field. A page without one never fetches this code.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::{Event, HtmlDialogElement, HtmlInputElement};

use super::buttons::{IconButton, TextButton};
use super::icons;
use super::messages::Message;
use super::search_rows::{Rows, option_id};
use super::when::When;
use super::words::{Label, Wording};
use crate::browser::dom;
use crate::stores::labels::Labels;
use crate::stores::notices::Notices;
use crate::stores::search::Search;
use crate::stores::site::Site;

/// Fills the dialog the first time, and searches for what its field holds.
#[wasm_split(search, fallible)]
pub fn show_search(owner: Owner, dialog: HtmlDialogElement, field: HtmlInputElement) -> Result<(), SplitLoaderError> {
    owner.with(|| {
        // The reader pressed Enter while this code was on its way.
        let is_entered = use_context::<Search>().is_none() && field.has_attribute("data-entered");
        let search = use_context::<Search>().unwrap_or_else(|| {
            expect_context::<Site>().bridge().add_styles(include_str!("../../styles/search.css"));
            provide_context(Search::new(dialog.clone(), field));
            mount_to(dialog.unchecked_into(), SearchBox).forget();
            expect_context()
        });
        search.refresh();
        if is_entered {
            search.choose_active();
        }
    });
    Ok(())
}

#[component]
fn SearchBox() -> impl IntoView {
    let search = expect_context::<Search>();
    drive_field(search);
    let has_recent = move || search.text.read().is_empty() && !search.recent.read().is_empty();
    let forget = move || {
        search.forget_recent();
        dom::focus(&search.field());
    };
    view! {
        <div class="widget">
            <IconButton class="icon close" label="close" icon=icons::CLOSE on_click=move || search.close() />
            <Status />
            <Rows />
            <div class="search-foot">
                <span class="keys"><Label key="searchKeys" /></span>
                <When holds=has_recent><TextButton class="forget" label="forgetSearches" on_click=forget /></When>
            </div>
        </div>
    }
}

/// Makes the field a combobox for the rows. The focus never leaves it.
fn drive_field(search: Search) {
    let (site, field) = (expect_context::<Site>(), search.field());
    let on_key = move |event: Event| {
        match dom::key(&event).as_str() {
            "ArrowDown" => search.step(true),
            "ArrowUp" => search.step(false),
            "Enter" => search.choose_active(),
            _ => return,
        }
        event.prevent_default();
    };
    dom::set_attribute(&field, "aria-controls", Some("results"));
    dom::set_attribute(&field, "aria-autocomplete", Some("list"));
    site.listen(&field, &["input"], move |_| search.refresh());
    site.listen(&field, &["keydown"], on_key);
    Effect::new(move || {
        let has_rows = !search.choices().is_empty();
        let active = option_id(search.active.get());
        dom::set_attribute(&field, "aria-expanded", Some(if has_rows { "true" } else { "false" }));
        dom::set_attribute(&field, "aria-activedescendant", has_rows.then_some(&active));
        dom::set_attribute(&field, "data-waiting", search.is_waiting().then_some(""));
    });
}

/// Says what was found. The count is for screen readers only, since others see the rows.
#[component]
fn Status() -> impl IntoView {
    let (search, labels, notices) =
        (expect_context::<Search>(), expect_context::<Labels>(), expect_context::<Notices>());
    let count = move || search.outcome.read().groups.iter().map(|group| group.rows.len()).sum::<usize>();
    let words = move || {
        let outcome = search.outcome.read();
        let key = match count() {
            _ if outcome.text.is_empty() || outcome.problem.is_some() => "",
            0 => "noResults",
            _ => "resultCount",
        };
        labels.fill(key, &[("text", outcome.text.trim()), ("count", &count().to_string())])
    };
    let class = move || if count() == 0 && !words().is_empty() { "nothing" } else { "unseen" };
    let problem = Memo::new(move |_| search.outcome.read().problem.clone());
    let retry = move || {
        search.refresh();
        dom::focus(&search.field());
    };
    view! {
        <p class=class role="status"><Wording text=words /></p>
        {move || problem.get().map(|problem| view! {
            <Message notice=notices.word(&problem) is_alert=true><TextButton label="retry" on_click=retry /></Message>
        })}
    }
}

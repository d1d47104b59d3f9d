//! The rows of the search box: results under their pages or recent searches, and the way to the chat.

use leptos::ev::MouseEvent;
use leptos::html::A;
use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::buttons::aria_state;
use super::icons::{self, Icon};
use super::words::{Label, Phrase, Wording, dir_of};
use crate::browser::address;
use crate::results::{Group, Marked};
use crate::stores::labels::{Labels, label};
use crate::stores::search::{Choice, Search};

/// The id of the row at this position.
pub fn option_id(position: usize) -> String {
    format!("result-{position}")
}

/// The list.
#[component]
pub fn Rows() -> impl IntoView {
    let search = expect_context::<Search>();
    let is_blank = Memo::new(move |_| search.text.read().is_empty());
    view! {
        <div class="results" id="results" role="listbox" aria-label=label("results") hidden=move || search.choices().is_empty()>
            {move || if is_blank.get() { view! { <Recent /> }.into_any() } else { view! { <Results /> }.into_any() }}
        </div>
    }
}

#[component]
fn Recent() -> impl IntoView {
    let search = expect_context::<Search>();
    let row = |(position, text): (usize, String)| {
        view! {
            <Item position choice=Choice::Recent(text.clone())>
                <Icon outline=icons::HISTORY />
                <Phrase class="name" text />
            </Item>
        }
    };
    view! {
        <div role="group" aria-label=label("recentSearches")>
            <div class="page" aria-hidden="true"><Label key="recentSearches" /></div>
            {move || search.recent.get().into_iter().enumerate().map(row).collect_view()}
        </div>
    }
}

#[component]
fn Results() -> impl IntoView {
    let (search, labels) = (expect_context::<Search>(), expect_context::<Labels>());
    move || {
        let (mut pages, mut position) = (Vec::new(), 0);
        for group in search.outcome.get().groups {
            let first = position;
            position += group.rows.len();
            pages.push(view! { <Page group first /> });
        }
        view! {
            {pages}
            <Item class="result ask" position choice=Choice::Ask>
                <Icon outline=icons::BOOK />
                <span class="name">
                    <Wording text=move || labels.fill("askText", &[("text", search.text.read().trim())]) />
                </span>
            </Item>
        }
    }
}

/// The results on one page, of which the first is row `first` of the list.
#[component]
fn Page(group: Group, first: usize) -> impl IntoView {
    let rows = (first..).zip(group.rows).map(|(position, row)| {
        let (name, snippet) = (row.name.clone(), row.snippet.clone());
        view! {
            <Item position choice=Choice::Place(row)>
                <span class="names">
                    <MarkedText class="name" marked=name />
                    " "
                    <MarkedText class="excerpt" marked=snippet />
                </span>
            </Item>
        }
    });
    let name = group.trail.text.clone();
    view! {
        <div role="group" aria-label=name>
            <div class="page" aria-hidden="true"><MarkedText class="trail" marked=group.trail /></div>
            {rows.collect_view()}
        </div>
    }
}

/// One row. That of a result is a link too, so that it can be opened in a new tab.
#[component]
fn Item(
    position: usize,
    choice: Choice,
    #[prop(default = "result")] class: &'static str,
    children: Children,
) -> impl IntoView {
    let search = expect_context::<Search>();
    let is_active = Signal::derive(move || search.active.get() == position);
    let row = NodeRef::<A>::new();
    Effect::new(move || {
        if let Some(row) = row.get().filter(|_| is_active.get()) {
            let nearest = ScrollIntoViewOptions::new();
            nearest.set_block(ScrollLogicalPosition::Nearest);
            row.scroll_into_view_with_scroll_into_view_options(&nearest);
        }
    });
    let href = if let Choice::Place(place) = &choice { address::safe_link(&place.url) } else { None };
    let choose = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            // The page's router would follow the link a second time.
            event.stop_propagation();
            search.choose(choice.clone());
        }
    };
    view! {
        <a
            class=class
            id=option_id(position)
            href=href
            role="option"
            tabindex="-1"
            aria-selected=aria_state(is_active)
            node_ref=row
            on:mousedown=|event| event.prevent_default()
            on:click=choose
        >
            {children()}
        </a>
    }
}

#[component]
fn MarkedText(class: &'static str, marked: Marked) -> impl IntoView {
    let Marked { text, matches } = marked;
    let (mut pieces, mut done) = (Vec::new(), 0);
    for found in matches {
        pieces.push(view! { {text[done..found.start].to_owned()}<mark>{text[found.clone()].to_owned()}</mark> });
        done = found.end;
    }
    view! { <span class=class dir=dir_of(&text)>{pieces}{text[done..].to_owned()}</span> }
}

//! The history screen: past chats, and export and import.

use askbook_protocol::{ExportFormat, Session};
use leptos::ev::Event;
use leptos::html::{Input, Ul};
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::buttons::{TextButton, aria_state};
use super::history_row::{ConfirmDeletion, HistoryRow};
use super::messages::Note;
use super::words::Label;
use crate::browser::dom;
use crate::stores::chat::Chat;
use crate::stores::focus::{Focus, focus_when_drawn};
use crate::stores::history::{Edit, History};
use crate::stores::labels::label;

/// The whole screen.
#[component]
pub fn HistoryScreen() -> impl IntoView {
    let history = expect_context::<History>();
    history.list();
    history.check_persistence();
    let search_field = NodeRef::<Input>::new();
    expect_context::<Focus>().start_screen_at(move || search_field.get().map(Into::into));
    let search = move |event: Event| {
        history.search.set(event_target_value(&event));
        history.list();
    };
    view! {
        <div class="screen">
            <div class="screen-top">
                <input
                    type="search"
                    autocomplete="off"
                    value=history.search.get_untracked()
                    placeholder=label("searchHistory")
                    aria-label=label("searchHistory")
                    node_ref=search_field
                    on:input=search
                />
                <div class="tabs" hidden=move || history.is_searching()>
                    <Tab label="recent" archived=false />
                    <Tab label="archived" archived=true />
                </div>
            </div>
            <ChatList />
            <Undo />
            <Transfer />
        </div>
    }
}

#[component]
fn Tab(label: &'static str, archived: bool) -> impl IntoView {
    let history = expect_context::<History>();
    let is_chosen = Signal::derive(move || history.shows_archived.get() == archived);
    let choose = move |_| {
        history.shows_archived.set(archived);
        history.list();
    };
    view! { <button type="button" aria-pressed=aria_state(is_chosen) on:click=choose><Label key=label /></button> }
}

#[component]
fn ChatList() -> impl IntoView {
    let history = expect_context::<History>();
    let list = NodeRef::<Ul>::new();
    let key = |chat: &Session| format!("{} {}", chat.id, chat.archived);
    let is_empty = move || history.sessions.read().as_ref().is_some_and(Vec::is_empty);
    let why_empty = move || if history.is_searching() { "noMatches" } else { "noChats" };
    let show_more = move || {
        // The button goes with the last page, so the focus moves to where the new items will follow.
        list.get().and_then(|list| dom::find(&list, "li:last-child button")).inspect(dom::focus);
        history.list_more();
    };
    view! {
        <div class="screen-body">
            <ul class="sessions" node_ref=list>
                <For each=move || history.sessions.get().unwrap_or_default() key let:session>
                    <HistoryRow session />
                </For>
            </ul>
            <Show when=is_empty><p class="empty" role="status"><Label key=why_empty /></p></Show>
            <Show when=move || history.has_more.get()><TextButton label="showMore" on_click=show_more /></Show>
        </div>
    }
}

/// Says what was last deleted, with the way to bring it back.
#[component]
fn Undo() -> impl IntoView {
    let (history, focus) = (expect_context::<History>(), expect_context::<Focus>());
    let undo = move || {
        history.edit(Edit::UndoDeletion);
        focus.return_to_screen();
    };
    move || {
        let label = history.deletions.read().last()?.label;
        Some(view! { <div class="undo"><Note label><TextButton label="undo" on_click=undo /></Note></div> })
    }
}

/// Export, import and deleting everything.
#[component]
fn Transfer() -> impl IntoView {
    let history = expect_context::<History>();
    let chat = expect_context::<Chat>();
    let is_confirming = RwSignal::new(false);
    let (picker, delete_button) = (NodeRef::<Input>::new(), NodeRef::new());
    let import = move |event: Event| {
        let picker = event_target::<HtmlInputElement>(&event);
        if let Some(file) = picker.files().and_then(|files| files.get(0)) {
            history.edit(Edit::Import(file));
        }
        // Or choosing the same file again would fire nothing.
        picker.set_value("");
    };
    let confirmation = move || {
        let cancel = move || {
            is_confirming.set(false);
            focus_when_drawn(delete_button);
        };
        let delete = move || {
            is_confirming.set(false);
            history.edit(Edit::DeleteAll);
        };
        let ends_temporary = untrack(|| chat.is_temporary() && !chat.is_empty());
        let question = if ends_temporary { "confirmDeleteTemporary" } else { "confirmDeleteAll" };
        view! { <ConfirmDeletion question on_cancel=cancel on_confirm=delete /> }
    };
    let note = move || if history.may_be_evicted.get() { "historyAtRisk" } else { "historyNote" };

    view! {
        <div class="screen-bottom">
            <Show when=move || !is_confirming.get() fallback=confirmation>
                <div class="transfer">
                    <TextButton label="exportJson" on_click=move || history.export(ExportFormat::Json) />
                    <TextButton label="exportMarkdown" on_click=move || history.export(ExportFormat::Markdown) />
                    <TextButton label="import" on_click=move || _ = picker.get().inspect(|picker| picker.click()) />
                    <input type="file" accept=".json,application/json" hidden node_ref=picker on:change=import />
                    <TextButton
                        class="button delete"
                        label="deleteAll"
                        node_ref=delete_button
                        on_click=move || is_confirming.set(true)
                    />
                    <p class="footnote"><Label key=note /></p>
                </div>
            </Show>
        </div>
    }
}

//! One past chat in the list, and the forms that take its place while it is renamed or deleted.

use askbook_protocol::Session;
use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::html::{Button, Form, Input};
use leptos::prelude::*;

use super::buttons::{IconButton, TextButton, aria_state};
use super::icons;
use super::words::{Label, dir_of};
use crate::browser::dom;
use crate::stores::chat::Chat;
use crate::stores::focus::{Focus, focus_when_drawn};
use crate::stores::history::{Edit, History};
use crate::stores::labels::label;
use crate::stores::site::Site;

#[derive(Clone, Copy, Default)]
enum Mode {
    #[default]
    AtRest,
    Renaming,
    Deleting,
}

/// What a row is doing, and the buttons that change it.
#[derive(Clone, Copy, Default)]
struct RowState {
    mode: RwSignal<Mode>,
    rename_button: NodeRef<Button>,
    delete_button: NodeRef<Button>,
}

impl RowState {
    /// Puts the row back, and the focus on the button that began the edit.
    fn cancel(self, button: NodeRef<Button>) {
        self.mode.set(Mode::AtRest);
        focus_when_drawn(button);
    }
}

/// The row. It follows its session as that changes, and an edit under way stays as it is.
#[component]
pub fn HistoryRow(session: Session) -> impl IntoView {
    let history = expect_context::<History>();
    let row = RowState::default();
    let id = StoredValue::new(session.id.clone());
    let session = Memo::new(move |last: Option<&Session>| {
        let listed = history.sessions.read();
        listed.iter().flatten().find(|listed| listed.id == session.id).or(last).unwrap_or(&session).clone()
    });
    let commit = move |edit| {
        row.mode.set(Mode::AtRest);
        history.edit(edit);
    };
    let contents = move || match row.mode.get() {
        Mode::AtRest => view! { <Summary session row /> }.into_any(),
        Mode::Renaming => view! {
            <Rename
                title=session.get_untracked().title
                on_cancel=move || row.cancel(row.rename_button)
                on_confirm=move |title| commit(Edit::Rename { id: id.get_value(), title })
            />
        }
        .into_any(),
        Mode::Deleting => view! {
            <ConfirmDeletion
                question="confirmDelete"
                on_cancel=move || row.cancel(row.delete_button)
                on_confirm=move || commit(Edit::Delete { id: id.get_value() })
            />
        }
        .into_any(),
    };
    view! { <li>{contents}</li> }
}

#[component]
fn Summary(session: Memo<Session>, row: RowState) -> impl IntoView {
    let chat = expect_context::<Chat>();
    let focus = expect_context::<Focus>();
    let history = expect_context::<History>();
    let site = expect_context::<Site>();
    let id = StoredValue::new(session.get_untracked().id);
    let (title, archived) = (move || session.get().title, session.get_untracked().archived);
    let time = move || site.bridge().format_time(session.read().last_activity_at as f64);
    let is_current = Signal::derive(move || chat.state(|it| it.session_id.clone()) == Some(id.get_value()));
    let open = move |_| history.open(session.get_untracked());
    let archive = move || {
        history.edit(Edit::Archive { id: id.get_value(), archived: !archived });
        focus.return_to_screen();
    };
    let RowState { mode, rename_button, delete_button } = row;
    let rename = move || mode.set(Mode::Renaming);
    let delete = move || mode.set(Mode::Deleting);

    view! {
        <div class="session-row" role="group" aria-label=title>
            <button type="button" class="session" aria-current=aria_state(is_current) on:click=open>
                <span class="name" dir=move || dir_of(&title())>{title}</span>
                <span class="place">
                    <Show when=move || archived && history.is_searching()>
                        <span class="archived"><Label key="archivedChat" /></span>
                    </Show>
                    {time}
                </span>
            </button>
            <IconButton class="icon rename" label="rename" icon=icons::RENAME node_ref=rename_button on_click=rename />
            <IconButton label=if archived { "unarchive" } else { "archive" } icon=icons::ARCHIVE on_click=archive />
            <IconButton class="icon delete" label="delete" icon=icons::DELETE node_ref=delete_button on_click=delete />
        </div>
    }
}

#[component]
fn Rename(
    title: String,
    #[prop(into)] on_cancel: Callback<()>,
    #[prop(into)] on_confirm: Callback<String>,
) -> impl IntoView {
    let field = NodeRef::<Input>::new();
    let confirm = move || on_confirm.run(field.get().map(|field| field.value()).unwrap_or_default());
    view! {
        <EditForm action="save" action_class="button primary" on_cancel on_confirm=confirm>
            <input value=title dir="auto" aria-label=label("chatTitle") node_ref=field />
        </EditForm>
    }
}

/// Asks before something is deleted.
#[component]
pub fn ConfirmDeletion(
    /// The key of the label that asks.
    question: &'static str,
    #[prop(into)] on_cancel: Callback<()>,
    #[prop(into)] on_confirm: Callback<()>,
) -> impl IntoView {
    view! {
        <EditForm action="delete" action_class="button danger" on_cancel on_confirm>
            <span role="alert"><Label key=question /></span>
        </EditForm>
    }
}

/// A form in place of a row. It starts with the focus on its first control, and Escape cancels it.
#[component]
fn EditForm(
    /// The key of the label on the button that confirms.
    action: &'static str,
    action_class: &'static str,
    on_cancel: Callback<()>,
    #[prop(into)] on_confirm: Callback<()>,
    children: Children,
) -> impl IntoView {
    let focus = expect_context::<Focus>();
    let form = NodeRef::<Form>::new();
    Effect::new(move || _ = form.get().and_then(|form| dom::find(&form, "input,button")).inspect(dom::focus));
    let cancel_on_escape = move |event: KeyboardEvent| {
        if dom::key(&event) == "Escape" {
            event.prevent_default();
            on_cancel.run(());
        }
    };
    let confirm = move |event: SubmitEvent| {
        event.prevent_default();
        on_confirm.run(());
        // The row is about to change or go.
        focus.return_to_screen();
    };
    view! {
        <form class="session-row editing" node_ref=form on:keydown=cancel_on_escape on:submit=confirm>
            {children()}
            <TextButton class="button cancel" label="cancel" on_click=on_cancel />
            <button class=action_class><Label key=action /></button>
        </form>
    }
}

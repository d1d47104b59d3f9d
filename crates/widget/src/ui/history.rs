//! The history screen: past chats, and what can be done with them.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::controls::{button, icon_button, icons};
use super::el::{El, el, row};
use crate::api::Session;
use crate::state::{App, Live};
use crate::{dom, js};

const SEARCH: &str = "[type=search]";

/// The whole screen.
pub fn history(app: App) -> El {
    let history = &app.history;
    let search = el("input")
        .attr("type", "search")
        .attr("value", &history.search.get())
        .attr("placeholder", &app.label("searchHistory"))
        .named(app, "searchHistory")
        .on("input", move |event| {
            history.search.set(dom::value(&event));
            app.list_sessions();
        });
    let tab = |key, archived| {
        el("button").label(app, key).aria("aria-pressed", move || history.archived.get() == archived).click(move |_| {
            history.archived.set(archived);
            app.list_sessions();
        })
    };
    let list = el("ul.sessions").each(move || {
        let item = |session: Session| {
            let key = format!("{} {} {}", session.id(), session.last_activity_at() as u64, session.title());
            row(key, move || session_row(app, session))
        };
        history.sessions.get().unwrap_or_default().into_iter().map(item).collect()
    });
    let body = el("div.screen-body")
        .child(list)
        .one(move || {
            let key = if history.search.get().is_empty() { "noChats" } else { "noMatches" };
            history
                .sessions
                .get()?
                .is_empty()
                .then(|| row(key.into(), move || el("p.empty").attr("role", "status").label(app, key)))
        })
        .when(move || history.has_more.get(), move || button(app, "showMore").click(move |_| show_more(app)));
    let tabs = el("div.tabs").child(tab("recent", false)).child(tab("archived", true));
    el("div.screen").child(el("div.screen-top").child(search).child(tabs)).child(body).child(transfer(app))
}

fn show_more(app: App) {
    // The button goes with the last page, so the focus moves to where the new items will follow.
    app.find(".sessions li:last-child button").inspect(dom::focus);
    app.list_more();
}

fn session_row(app: App, session: Session) -> El {
    // Empty at rest, else the class of the button that began the edit.
    let mode = Live::new(String::new());
    el("li").one(move || {
        let (session, mode, current) = (session.clone(), mode.clone(), mode.get());
        Some(row(current.clone(), move || match current.as_str() {
            "" => at_rest(app, &session, &mode),
            "rename" => renaming(app, &session, &mode),
            _ => {
                let id = session.id();
                let delete = move || app.change_sessions(Box::new(move |sessions| sessions.delete(&id)));
                confirming(app, "confirmDelete", &mode, Box::new(move || delete.clone()()))
            }
        }))
    })
}

fn at_rest(app: App, session: &Session, mode: &Live<String>) -> El {
    let (id, is_archived) = (session.id(), session.archived());
    let time = el("span.place").text(&app.bridge.format_time(session.last_activity_at()));
    let open = el("button.session")
        .attr("aria-current", if id == app.chat.session_id.get() { "true" } else { "false" })
        .child(el("span.name").prose(&session.title()))
        .child(time);
    let archived_id = id.clone();
    let archive =
        icon_button(app, if is_archived { "unarchive" } else { "archive" }, icons::ARCHIVE).click(move |_| {
            let id = archived_id.clone();
            app.change_sessions(Box::new(move |sessions| sessions.archive(&id, !is_archived)));
            app.focus(SEARCH);
        });
    el("div.session-row")
        .attr("role", "group")
        .attr("aria-label", &session.title())
        .child(open.click(move |_| app.open_session(id.clone())))
        .child(begin_edit(app, el("button.icon.rename").icon(app, "rename", icons::RENAME), mode, "rename"))
        .child(archive)
        .child(begin_edit(app, el("button.icon.delete").icon(app, "delete", icons::DELETE), mode, "delete"))
}

fn begin_edit(app: App, button: El, mode: &Live<String>, edit: &'static str) -> El {
    let mode = mode.clone();
    button.click(move |event| {
        let place = dom::target(&event, "li,.screen-bottom");
        mode.set(edit.into());
        focus_within(app, place, "input,.cancel".into());
    })
}

fn focus_within(app: App, place: Option<web_sys::Element>, selector: String) {
    js::after(0, move || {
        let target = place.as_ref().and_then(|place| dom::find(place, &selector)).or_else(|| app.find(SEARCH));
        target.inspect(dom::focus);
    });
}

/// A form in place of a row. Cancel and Escape put the row back, and the focus on the button that began the edit.
fn edit_form(
    app: App,
    mode: &Live<String>,
    content: El,
    confirm: El,
    mut submit: Box<dyn FnMut(&web_sys::Event)>,
) -> El {
    let mode = mode.clone();
    let end = move |event: web_sys::Event| {
        event.prevent_default();
        focus_within(app, dom::target(&event, "li,.screen-bottom"), format!(".{}", mode.get()));
        mode.set(String::new());
    };
    let (on_escape, on_submit) = (end.clone(), end.clone());
    el("form.session-row.editing")
        .on("keydown", move |event| _ = (dom::key(&event) == "Escape").then(|| on_escape(event)))
        .on("submit", move |event| {
            on_submit(event.clone());
            submit(&event);
        })
        .child(content)
        .child(el("button.button.cancel").label(app, "cancel").click(end))
        .child(confirm)
}

fn renaming(app: App, session: &Session, mode: &Live<String>) -> El {
    let field =
        el("input").attr("value", &session.title()).attr("required", "").attr("dir", "auto").named(app, "chatTitle");
    let id = session.id();
    let submit = move |event: &web_sys::Event| {
        let field = dom::target(event, "form").and_then(|form| dom::find(&form, "input"));
        let (id, title) = (id.clone(), field.map(|field| js::string(&field, "value")).unwrap_or_default());
        app.change_sessions(Box::new(move |sessions| sessions.rename(&id, title.trim())));
        app.focus(SEARCH);
    };
    edit_form(app, mode, field, el("button.button.primary").label(app, "save"), Box::new(submit))
}

fn confirming(app: App, question: &str, mode: &Live<String>, action: Box<dyn Fn()>) -> El {
    let submit = move |_: &web_sys::Event| {
        action();
        app.focus(SEARCH);
    };
    let question = el("span").attr("role", "alert").label(app, question);
    edit_form(app, mode, question, el("button.button.danger").label(app, "delete"), Box::new(submit))
}

/// Export, import and deleting everything.
fn transfer(app: App) -> El {
    let mode = Live::new(String::new());
    el("div.screen-bottom").one(move || {
        let (mode, current) = (mode.clone(), mode.get());
        Some(row(current.clone(), move || {
            if !current.is_empty() {
                let clear = move || app.change_sessions(Box::new(|sessions| sessions.clear()));
                return confirming(app, "confirmDeleteAll", &mode, Box::new(clear));
            }
            let picker = el("input").attr("type", "file").attr("accept", ".json,application/json").attr("hidden", "");
            let picker = picker.on("change", move |event| {
                let picker = js::get(&event, "target");
                _ = js::get(&js::get(&picker, "files"), "0").dyn_into().map(|file| app.import(file));
                // Or choosing the same file again would fire nothing.
                js::set(&picker, "value", &"".into());
            });
            el("div.transfer")
                .child(button(app, "exportJson").click(move |_| app.export("json")))
                .child(button(app, "exportMarkdown").click(move |_| app.export("markdown")))
                .child(button(app, "import").click(move |_| _ = app.find("[type=file]").inspect(dom::click)))
                .child(picker)
                .child(begin_edit(app, el("button.button.delete").label(app, "deleteAll"), &mode, "delete"))
                .child(el("p.footnote").label(app, "historyNote"))
        }))
    })
}

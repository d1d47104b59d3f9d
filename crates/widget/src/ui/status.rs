//! What the panel says about itself: loading, downloads, trouble, and the voice for screen readers.

use leptos::prelude::*;

use super::controls::{button, icon_button, icons, message, note};
use super::el::{El, el, row, watch};
use crate::state::App;

/// Lasting conditions, under the title bar.
pub fn banners(app: App) -> El {
    let library = &app.library;
    let encoder_is = move |state| library.status.get().is_some_and(|status| status.encoder() == state);
    let with_download =
        move |key, action| note(app, key).child(button(app, action).click(move |_| app.force_encoder()));
    el("div.banners")
        .when(move || app.frame.offline.get(), move || note(app, "offline").attr("role", "status"))
        .one(move || {
            let problem = library.problem.get()?;
            let retry = move |_| {
                app.wake_book();
                app.focus_field();
            };
            let draw = move || message(app, &problem).attr("role", "alert").child(button(app, "retry").click(retry));
            Some(row(String::new(), draw))
        })
        .when(
            move || library.book.get().is_none() && library.problem.get().is_none(),
            move || note(app, "loadingBook").child(el("progress").named(app, "loadingBook")),
        )
        .when(move || encoder_is("loading"), move || encoder_progress(app))
        .when(move || encoder_is("waiting"), move || with_download("encoderWaiting", "encoderDownload"))
        .when(move || encoder_is("failed"), move || with_download("encoderFailed", "retry"))
        .when(
            move || library.status.get().is_some_and(|status| status.storage_problem().is_some()),
            move || note(app, "storageTrouble").attr("role", "status"),
        )
        .when(move || app.chat.temporary.get(), move || note(app, "temporaryNote").attr("role", "status"))
        .when(move || app.chat.damaged.get(), move || note(app, "damagedTurns"))
}

fn encoder_progress(app: App) -> El {
    let percent = move || Some(((app.library.status.get()?.progress() * 100.0) as u32).to_string());
    note(app, "encoderLoading")
        .child(el("progress").named(app, "encoderLoading").attr("max", "100").bind("value", percent))
}

/// The outcome of the reader's last action, above the field.
pub fn notice(app: App) -> El {
    el("div.notice").one(move || {
        let notice = app.notice.get()?;
        Some(row(notice.title.clone() + &notice.detail, move || {
            let dismiss = icon_button(app, "dismiss", icons::CLOSE).click(move |_| {
                app.notice.set(None);
                app.focus("textarea:not([hidden] *),[type=search],:checked");
            });
            let shown = message(app, &notice).child(dismiss);
            if notice.is_error { shown.attr("role", "alert") } else { shown }
        }))
    })
}

/// The one live region. The conversation itself is silent, or each streamed word would be read out.
pub fn announcer(app: App) -> El {
    el("div.unseen.announcer")
        .attr("role", "status")
        .attr("aria-live", "polite")
        .with(move |region| watch(move || region.set_text_content(Some(&app.announcement.get()))))
}

//! How a reader takes the book to an assistant of their own.

use leptos::ev::MouseEvent;
use leptos::html::{Button, Div};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::clipboard::use_clipboard;
use super::icons::{self, Icon};
use super::menu::MenuItem;
use super::words::Label;
use crate::api::values::resolved;
use crate::browser::{address, dom};
use crate::stores::current_book::{BookState, CurrentBook};
use crate::stores::focus::Focus;
use crate::stores::labels::label;
use crate::stores::notices::Notices;
use crate::stores::screens::{Screen, Screens};
use crate::stores::site::Site;

/// The address of the book's `llms.txt`, once the book is open and if it has one.
fn llms_address(book: CurrentBook) -> Option<String> {
    let BookState::Open(book) = book.state.get() else { return None };
    address::safe_link(&book.info()?.llms?)
}

/// Lines of the menu that `button` opens, hidden on a site that offers assistants nothing.
#[component]
pub fn AssistantItems(button: NodeRef<Button>) -> impl IntoView {
    let (book, site) = (expect_context::<CurrentBook>(), expect_context::<Site>());
    let (notices, screens) = (expect_context::<Notices>(), expect_context::<Screens>());
    let has_markdown = Memo::new(move |_| llms_address(book).is_some());
    let copy = move || {
        let copying = site.bridge().copy_page_as_markdown();
        spawn_local(async move {
            match resolved(copying).await {
                Ok(true) => notices.tell("copied", &[]),
                _ => notices.warn("copyMarkdownFailed", &[]),
            }
        });
    };
    view! {
        <MenuItem label="copyMarkdown" icon=icons::COPY hidden=move || !has_markdown.get() on_click=copy />
        <MenuItem
            label="assistant"
            icon=icons::PLUG
            hidden=move || !has_markdown.get() && site.mcp().is_none()
            on_click=move || screens.open(Screen::Assistant, button)
        />
    }
}

/// The whole screen, with the easiest way first.
#[component]
pub fn AssistantScreen() -> impl IntoView {
    let (book, site) = (expect_context::<CurrentBook>(), expect_context::<Site>());
    let body = NodeRef::<Div>::new();
    expect_context::<Focus>().start_screen_at(move || dom::find(&*body.get()?, "button"));
    let ways = move || {
        let hosted = site.mcp().and_then(|mcp| address::safe_link(&mcp));
        let index = site.bridge().index().and_then(|index| address::safe_link(&index));
        let command = index.filter(|_| hosted.is_none()).map(|index| format!("npx --no askbook mcp {index}"));
        let ways = [("assistant.hosted", hosted), ("assistant.chat", llms_address(book)), ("assistant.local", command)];
        ways.into_iter().filter_map(|(how, text)| Some(view! { <Way how text=text? /> })).collect_view()
    };
    view! { <div class="screen"><div class="screen-body ways" node_ref=body>{ways}</div></div> }
}

/// What to do, and the text to do it with.
#[component]
fn Way(how: &'static str, text: String) -> impl IntoView {
    let (copy_to_clipboard, copied) = (use_clipboard(), text.clone());
    let copy = move |event: MouseEvent| {
        if let Some(button) = dom::target(&event, "button") {
            copy_to_clipboard(copied.clone(), button);
        }
    };
    view! {
        <div role="group" aria-label=label(how)>
            <p><Label key=how /></p>
            <div class="copyable">
                <code dir="ltr">{text}</code>
                <button type="button" class="icon" aria-label=label("copy") title=label("copy") on:click=copy>
                    <Icon outline=icons::COPY />
                </button>
            </div>
        </div>
    }
}

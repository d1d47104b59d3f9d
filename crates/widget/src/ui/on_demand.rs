//! Other screens, sources, attached quotes and comments. A typed question needs none of them, so their code is fetched on first use.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::attached_quotes::AttachedQuotes;
use super::comment::Comment;
use super::other_screens::OtherScreens;
use super::source_cards::SourceCards;
use crate::stores::citations::Citations;
use crate::stores::draft::Draft;
use crate::stores::notices::Notices;
use crate::stores::screens::{Screen, Screens};
use crate::stores::site::Site;
use crate::stores::turns::LiveTurn;

/// The components that come later.
#[derive(Clone, Copy)]
struct Views {
    styles: &'static str,
    screens: fn() -> AnyView,
    quotes: fn() -> AnyView,
    source_cards: fn(NodeRef<Div>) -> AnyView,
    comment: fn(StoredValue<LiveTurn>) -> AnyView,
}

/// The build moves whatever only such functions lead to into a wasm of its own.
#[wasm_split(on_demand, fallible)]
fn fetch_views() -> Result<Views, SplitLoaderError> {
    Ok(Views {
        styles: concat!(
            include_str!("../../styles/comment.css"),
            include_str!("../../styles/passage.css"),
            include_str!("../../styles/quotes.css"),
            include_str!("../../styles/screens.css")
        ),
        screens: || view! { <OtherScreens /> }.into_any(),
        quotes: || view! { <AttachedQuotes /> }.into_any(),
        source_cards: |within| view! { <SourceCards within /> }.into_any(),
        comment: |turn| view! { <Comment turn /> }.into_any(),
    })
}

/// Those components, once they have arrived.
#[derive(Clone, Copy)]
struct FetchedViews(RwSignal<Option<Views>>);

/// Whether a comment has been offered. A reader can do without that, so a failure to fetch it goes unsaid.
#[derive(Clone, Copy)]
struct WantsComment(RwSignal<bool>);

/// Fetches the views when the reader first wants one. If that fails, they are back in the chat and told so.
pub fn provide_views() {
    let citations = expect_context::<Citations>();
    let draft = expect_context::<Draft>();
    let notices = expect_context::<Notices>();
    let screens = expect_context::<Screens>();
    let site = expect_context::<Site>();
    let views = RwSignal::new(None);
    provide_context(FetchedViews(views));
    let wants_comment = RwSignal::new(false);
    provide_context(WantsComment(wants_comment));
    let fetch = move |is_optional| async move {
        match fetch_views().await {
            Ok(fetched) if views.read_untracked().is_none() => {
                site.bridge().add_styles(fetched.styles);
                views.set(Some(fetched));
            }
            Ok(_) => {}
            Err(_) if is_optional => {}
            Err(_) => {
                screens.go_back();
                citations.clear();
                notices.warn_of_missing_code();
            }
        }
    };
    if Draft::has_stored_quotes() {
        spawn_local(fetch(false));
    }
    Effect::new(move || {
        let is_needed = !screens.is(Screen::Chat) || citations.is_showing() || draft.has_quotes();
        if views.read().is_none() && (is_needed || wants_comment.get()) {
            spawn_local(fetch(!is_needed));
        }
    });
}

/// [`OtherScreens`], or room for one that is on its way.
#[component]
pub fn ScreensOnDemand() -> impl IntoView {
    let screens = expect_context::<Screens>();
    let FetchedViews(views) = expect_context();
    move || match views.get() {
        Some(views) => Some((views.screens)()),
        None if screens.is(Screen::Chat) => None,
        None => Some(view! { <div class="screen" aria-busy="true"></div> }.into_any()),
    }
}

/// [`SourceCards`], once a source has been asked for.
#[component]
pub fn SourcesOnDemand(within: NodeRef<Div>) -> impl IntoView {
    let FetchedViews(views) = expect_context();
    move || views.get().map(|views| (views.source_cards)(within))
}

/// [`AttachedQuotes`], once there has been one.
#[component]
pub fn QuotesOnDemand() -> impl IntoView {
    let FetchedViews(views) = expect_context();
    move || views.get().map(|views| (views.quotes)())
}

/// [`Comment`], whose code is fetched now.
#[component]
pub fn CommentOnDemand(turn: StoredValue<LiveTurn>) -> impl IntoView {
    let FetchedViews(views) = expect_context();
    expect_context::<WantsComment>().0.set(true);
    move || views.get().map(|views| (views.comment)(turn))
}

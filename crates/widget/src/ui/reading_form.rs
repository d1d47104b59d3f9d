//! Asks which language a chapter is wanted in and, for an adaptation, what the reader knows.

use askbook_protocol::Reader;
use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::html::Form;
use leptos::prelude::*;

use super::buttons::TextButton;
use super::words::Label;
use crate::browser::dom;
use crate::stores::asking::Asking;
use crate::stores::focus::Focus;
use crate::stores::labels::label;
use crate::stores::profile::Profile;
use crate::stores::reading::{Reading, Stage};
use crate::stores::site::Site;

/// The languages to suggest, by tag and by their own name. Any other can be typed.
const LANGUAGES: &str = "ar:العربية,bn:বাংলা,de:Deutsch,en:English,es:Español,fa:فارسی,fr:Français,hi:हिन्दी,\
    id:Bahasa Indonesia,it:Italiano,ja:日本語,ko:한국어,pt:Português,ru:Русский,tr:Türkçe,ur:اردو,vi:Tiếng Việt,zh:中文";

/// The form. Only a translation's language must be given.
#[component]
pub fn ReadingForm() -> impl IntoView {
    let reading = expect_context::<Reading>();
    let (reader, is_adapting) = (reading.reader(), reading.is_adapting());
    let (background, language) = (RwSignal::new(reader.background), RwSignal::new(reader.language));
    let form = NodeRef::<Form>::new();
    expect_context::<Focus>().start_screen_at(move || dom::find(&*form.get()?, "textarea,input"));

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = |field: RwSignal<String>| field.read_untracked().trim().to_owned();
        reading.introduce(Reader { background: typed(background), language: typed(language) });
    };
    let has_chapter = reading.writing.plan.read_untracked().is_some();
    let cancel = move || reading.stage.set(Stage::Open);
    let cancel_on_escape = move |event: KeyboardEvent| {
        if has_chapter && dom::key(&event) == "Escape" {
            event.prevent_default();
            cancel();
        }
    };
    let background_field = is_adapting.then(|| {
        view! {
            <label class="labelled">
                <span><Label key="readerBackground" /></span>
                <textarea
                    rows="3"
                    dir="auto"
                    maxlength=Reader::BACKGROUND_CHARS
                    placeholder=label("readerBackgroundExample")
                    prop:value=background.get_untracked()
                    on:input=move |event| background.set(event_target_value(&event))
                ></textarea>
            </label>
        }
    });

    view! {
        <form class="screen-body" node_ref=form on:submit=submit on:keydown=cancel_on_escape>
            <div class="fields profile">
                <p><Label key=if is_adapting { "reading.askBackground" } else { "reading.askLanguage" } /></p>
                {background_field}
                <LanguageField language is_required=!is_adapting />
                <p class="hint"><Label key="readerNote" /></p>
                <button class="button primary">
                    <Label key=if is_adapting { "study.adapt" } else { "study.translate" } />
                </button>
                {has_chapter.then(|| view! { <TextButton label="cancel" on_click=cancel /> })}
            </div>
        </form>
    }
}

/// In the chat, for a translation that was typed with no language. Its turn is then answered again.
#[component]
pub fn LanguageForm(turn_id: String) -> impl IntoView {
    let asking = expect_context::<Asking>();
    let profile = expect_context::<Profile>();
    let language = RwSignal::new(untrack(|| profile.get()).language);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        profile.save(Reader { language: language.read().trim().into(), ..profile.own() });
        asking.again(turn_id.clone(), false);
    };
    view! {
        <form class="screen fields" on:submit=submit>
            <p role="status"><Label key="reading.askLanguage" /></p>
            <LanguageField language is_required=true />
            <button class="button primary"><Label key="study.translate" /></button>
        </form>
    }
}

#[component]
fn LanguageField(language: RwSignal<String>, is_required: bool) -> impl IntoView {
    let bridge = expect_context::<Site>().bridge();
    let suggestion = |(tag, name)| view! { <option value=name label=bridge.language_name(tag) /> };
    let suggestions = LANGUAGES.split(',').filter_map(|it| it.split_once(':')).map(suggestion).collect_view();
    view! {
        <label class="labelled">
            <span><Label key="readerLanguage" /></span>
            <input
                dir="auto"
                list="reading-languages"
                maxlength=Reader::LANGUAGE_CHARS
                required=is_required
                pattern=r".*\S.*"
                prop:value=language.get_untracked()
                on:input=move |event| language.set(event_target_value(&event))
            />
        </label>
        <datalist id="reading-languages">{suggestions}</datalist>
    }
}

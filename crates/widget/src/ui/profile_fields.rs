//! The part of the settings screen in which readers describe themselves.

use askbook_protocol::Reader;
use askbook_text::direction::direction;
use leptos::html::{Input, Textarea};
use leptos::prelude::*;

use super::words::{Label, Phrase};
use crate::stores::labels::label;
use crate::stores::profile::Profile;
use crate::stores::site::Site;

/// The fields for `typed`, which starts as the reader's saved words.
#[component]
pub fn ProfileFields(typed: RwSignal<Reader>) -> impl IntoView {
    let (site, profile) = (expect_context::<Site>(), expect_context::<Profile>());
    // If another user signs in meanwhile, they must not be handed what this one typed.
    let user = Memo::new(move |_| site.user_id());
    let (background, language) = (NodeRef::<Textarea>::new(), NodeRef::<Input>::new());
    // `prop:value` would write each keystroke back, which ends an input method's composition.
    Effect::new(move || {
        user.track();
        let saved = untrack(|| profile.own());
        background.get().inspect(|field| field.set_value(&saved.background));
        language.get().inspect(|field| field.set_value(&saved.language));
        typed.set(saved);
    });
    let of_site = Memo::new(move |_| site.reader());

    view! {
        <fieldset class="profile" aria-describedby="profile-note">
            <legend><Label key="readerTitle" /></legend>
            <p class="hint" id="profile-note"><Label key="readerNote" /></p>
            <label class="labelled">
                <span><Label key="readerBackground" /></span>
                <textarea
                    rows="3"
                    dir=move || direction(&typed.read().background)
                    autocomplete="off"
                    maxlength=Reader::BACKGROUND_CHARS
                    placeholder=label("readerBackgroundExample")
                    aria-describedby="site-background"
                    node_ref=background
                    on:input=move |event| typed.write().background = event_target_value(&event)
                ></textarea>
            </label>
            <OfSite id="site-background" text=move || of_site.get().background />
            <label class="labelled">
                <span><Label key="readerLanguage" /></span>
                <input
                    type="text"
                    dir=move || direction(&typed.read().language)
                    autocomplete="off"
                    maxlength=Reader::LANGUAGE_CHARS
                    aria-describedby="site-language"
                    node_ref=language
                    on:input=move |event| typed.write().language = event_target_value(&event)
                />
            </label>
            <OfSite id="site-language" text=move || of_site.get().language />
        </fieldset>
    }
}

/// What the site has set for a field, if anything.
#[component]
fn OfSite(id: &'static str, #[prop(into)] text: Signal<String>) -> impl IntoView {
    move || {
        let text = Some(text.get()).filter(|text| !text.is_empty())?;
        Some(view! { <p class="hint" id=id><Label key="readerOfSite" />" "<Phrase class="of-site" text /></p> })
    }
}

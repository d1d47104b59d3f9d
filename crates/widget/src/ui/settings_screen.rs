//! The settings screen: the site's model, the reader's own key, a local server or the browser's model, and who is reading.

use askbook_protocol::Reader;
use leptos::ev::{Event, SubmitEvent};
use leptos::html::{Fieldset, Input};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::HtmlSelectElement;

use super::buttons::TextButton;
use super::profile_fields::ProfileFields;
use super::words::{Isolated, Label};
use crate::api::values::resolved;
use crate::browser::{address, dom};
use crate::model_choice::{AUTOMATIC_MODEL, Fault, ModelChoice, SERVICES, Service, Way};
use crate::stores::focus::{Focus, focus_when_drawn};
use crate::stores::labels::Labels;
use crate::stores::settings::Settings;
use crate::stores::site::Site;

/// A text field, and what is typed in it.
#[derive(Clone, Copy, Default)]
struct Field {
    text: RwSignal<String>,
    input: NodeRef<Input>,
}

/// What the reader has entered. Nothing takes effect until it is saved.
#[derive(Clone, Copy, Default)]
struct Form {
    way: RwSignal<Way>,
    service: RwSignal<Service>,
    api_key: Field,
    server_url: Field,
    model: Field,
    remember: RwSignal<bool>,
    reader: RwSignal<Reader>,
}

impl Form {
    fn fill(self, choice: ModelChoice) {
        self.way.set(choice.way);
        self.service.set(choice.service);
        self.api_key.text.set(choice.api_key);
        self.server_url.text.set(choice.server_url);
        self.model.text.set(choice.model);
        self.remember.set(choice.remember);
    }

    fn choice(self) -> ModelChoice {
        let typed = |field: Field| field.text.read().trim().to_owned();
        ModelChoice {
            way: self.way.get(),
            service: self.service.get(),
            api_key: typed(self.api_key),
            server_url: typed(self.server_url),
            model: typed(self.model),
            remember: self.remember.get(),
        }
    }

    fn field_with(self, fault: Fault) -> Field {
        match fault {
            Fault::KeyInvalid => self.api_key,
            Fault::ModelMissing => self.model,
            Fault::UrlInvalid => self.server_url,
        }
    }
}

/// The whole screen.
#[component]
pub fn SettingsScreen() -> impl IntoView {
    let site = expect_context::<Site>();
    let settings = Settings::new();
    let form = Form::default();
    form.fill(settings.saved());

    let ways = NodeRef::<Fieldset>::new();
    expect_context::<Focus>().start_screen_at(move || dom::find(&*ways.get()?, ":checked"));
    let site_note = move || if site.has_model() { "wayDefaultModel" } else { "wayDefaultQuotations" };
    // A choice that was saved stays on show, even if the model has gone since.
    let offers_built_in = RwSignal::new(form.way.get_untracked() == Way::Browser);
    spawn_local(async move {
        if resolved(site.bridge().has_built_in_model()).await == Ok(true) {
            offers_built_in.try_set(true);
        }
    });
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        if let Err(fault) = settings.save(form.choice(), form.reader.get()) {
            focus_when_drawn(form.field_with(fault).input);
        }
    };

    view! {
        <form class="screen" novalidate on:submit=save>
            <div class="screen-body">
                <fieldset node_ref=ways>
                    <legend><Label key="answersFrom" /></legend>
                    <WayOption form way=Way::Site label="wayDefault" note=site_note />
                    <WayOption form way=Way::Key label="wayKey" note="wayKeyNote" />
                    <WayOption form way=Way::Local label="wayLocal" note="wayLocalNote" />
                    <Show when=move || offers_built_in.get()>
                        <WayOption form way=Way::Browser label="wayBrowser" note="wayBrowserNote" />
                    </Show>
                </fieldset>
                <Show when=move || form.way.get() == Way::Key><OwnKey form /></Show>
                <Show when=move || form.way.get() == Way::Local><LocalServer form /></Show>
                <ProfileFields typed=form.reader />
            </div>
            <div class="screen-bottom">
                <button class="button primary save"><Label key="save" /></button>
            </div>
        </form>
    }
}

#[component]
fn WayOption(form: Form, way: Way, label: &'static str, #[prop(into)] note: Signal<&'static str>) -> impl IntoView {
    let settings = Settings::new();
    let choose = move |_| {
        let saved = settings.saved();
        form.fill(if saved.way == way { saved } else { ModelChoice { way, ..ModelChoice::default() } });
    };
    view! {
        <label class="choice">
            <input type="radio" name="way" checked=form.way.get_untracked() == way on:change=choose />
            <Caption label note />
        </label>
    }
}

#[component]
fn OwnKey(form: Form) -> impl IntoView {
    let settings = Settings::new();
    let is_open_router = move || form.service.get().is_open_router();
    let choose_service = move |event: Event| {
        let position = event_target::<HtmlSelectElement>(&event).selected_index();
        let service = SERVICES.get(position as usize).copied().unwrap_or_default();
        // The key is dropped, so that it can never go to a provider that it was not meant for.
        form.fill(ModelChoice { way: Way::Key, service, remember: form.remember.get(), ..ModelChoice::default() });
    };
    let chosen = form.service.get_untracked();
    let options = SERVICES.map(|service| view! { <option selected=service == chosen>{service.name}</option> });
    let model_example = move || if is_open_router() { AUTOMATIC_MODEL } else { "" };

    view! {
        <div class="fields">
            <label class="labelled">
                <span><Label key="provider" /></span>
                <select on:change=choose_service>{options}</select>
            </label>
            <div class="fields">
                <Show when=is_open_router>
                    <TextButton label="signIn" on_click=move || settings.start_sign_in(form.choice(), form.reader.get()) />
                </Show>
                <TextField name="apiKey" kind="password" field=form.api_key />
                <TextField name="model" example=model_example field=form.model />
            </div>
            <label class="choice">
                <input
                    type="checkbox"
                    checked=form.remember.get_untracked()
                    on:change=move |event| form.remember.set(event_target_checked(&event))
                />
                <Caption label="rememberKey" note="rememberKeyNote" />
            </label>
        </div>
    }
}

#[component]
fn LocalServer(form: Form) -> impl IntoView {
    view! {
        <div class="fields">
            <TextField name="serverUrl" kind="url" example="http://localhost:11434/v1" field=form.server_url />
            <TextField name="model" field=form.model />
            <p class="hint"><Hint key="localNote" /></p>
        </div>
    }
}

#[component]
fn TextField(
    /// The field's name, which is also the key of its label.
    name: &'static str,
    field: Field,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional, into)] example: Signal<&'static str>,
) -> impl IntoView {
    view! {
        <label class="labelled">
            <span><Label key=name /></span>
            <input
                name=name
                type=kind
                placeholder=move || example.get()
                dir="ltr"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                node_ref=field.input
                // A property and not an attribute, which would show the key in the page's markup.
                prop:value=move || field.text.get()
                on:input=move |event| field.text.set(event_target_value(&event))
            />
        </label>
    }
}

/// The words beside a radio button or a checkbox.
#[component]
fn Caption(label: &'static str, #[prop(into)] note: Signal<&'static str>) -> impl IntoView {
    view! {
        <span class="names">
            <span class="name"><Label key=label /></span>
            " "
            <span class="hint"><Hint key=note /></span>
        </span>
    }
}

/// A label that may name the site's origin.
#[component]
fn Hint(#[prop(into)] key: Signal<&'static str>) -> impl IntoView {
    let labels = expect_context::<Labels>();
    view! { <Isolated text=move || labels.fill(key.get(), &[("origin", &address::origin())]) /> }
}

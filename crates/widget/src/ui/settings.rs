//! The settings screen: the site's model, the reader's own key, or a local server.

use leptos::prelude::*;

use super::el::{El, el, row};
use crate::state::{App, Live, PROVIDERS, Settings, Way};
use crate::{dom, js};

/// The whole screen. Nothing takes effect until it is saved.
pub fn settings(app: App) -> El {
    let form = Live::new(app.settings.get());
    let site_note = if app.bridge.site_llm().is_truthy() { "wayDefaultModel" } else { "wayDefaultQuotations" };
    let ways = el("fieldset")
        .child(el("legend").label(app, "answersFrom"))
        .child(way(app, &form, Way::Site, "wayDefault", site_note))
        .child(way(app, &form, Way::Key, "wayKey", "wayKeyNote"))
        .child(way(app, &form, Way::Local, "wayLocal", "wayLocalNote"));
    let saved = form.clone();
    let body = el("div.screen-body").child(ways).one(move || {
        let form = form.clone();
        match form.get().way {
            Way::Site => None,
            Way::Key => Some(row("key".into(), move || own_key(app, form))),
            Way::Local => Some(row("local".into(), move || local_server(app, &form))),
        }
    });
    el("form.screen")
        .attr("novalidate", "")
        .on("submit", move |event| {
            event.prevent_default();
            app.save_settings(saved.get(), "settingsSaved");
        })
        .child(body)
        .child(el("div.screen-bottom").child(el("button.button.primary.save").label(app, "save")))
}

fn change(form: &Live<Settings>, edit: &dyn Fn(&mut Settings)) {
    let mut settings = form.get();
    edit(&mut settings);
    form.set(settings);
}

fn choice(app: App, input: El, is_checked: bool, key: &str, note: &str) -> El {
    let note = el("span.hint").wording(&app.fill(note, &[("origin", &dom::here().origin())]));
    let words = el("span.names").child(el("span.name").label(app, key)).text(" ").child(note);
    el("label.choice").child(if is_checked { input.attr("checked", "") } else { input }).child(words)
}

fn way(app: App, form: &Live<Settings>, way: Way, key: &str, note: &str) -> El {
    let (is_checked, form) = (form.get().way == way, form.clone());
    let input = el("input").attr("type", "radio").attr("name", "way").on("change", move |_| {
        let saved = app.settings.get();
        form.set(if saved.way == way { saved } else { Settings { way, ..Settings::default() } });
    });
    choice(app, input, is_checked, key, note)
}

fn labelled(app: App, key: &str, control: El) -> El {
    el("label.labelled").child(el("span").label(app, key)).child(control)
}

/// A text field whose name is also the key of its label.
fn field(
    app: App,
    form: &Live<Settings>,
    name: &str,
    kind: &str,
    example: &str,
    value: fn(&mut Settings) -> &mut String,
) -> El {
    let (initial, form) = (value(&mut form.get()).clone(), form.clone());
    let input = el("input")
        .attr("name", name)
        .attr("type", kind)
        .attr("placeholder", example)
        .attr("dir", "ltr")
        .attr("autocomplete", "off")
        .attr("autocapitalize", "off")
        .attr("spellcheck", "false")
        // A property and not an attribute, which would show the key in the page's markup.
        .with(move |input| js::set(&input, "value", &initial.as_str().into()))
        .on("input", move |event| change(&form, &|settings| *value(settings) = dom::value(&event).trim().to_owned()));
    labelled(app, name, input)
}

fn own_key(app: App, form: Live<Settings>) -> El {
    let Settings { provider: chosen, remember, .. } = form.get();
    let [for_provider, for_remember] = [form.clone(), form.clone()];
    let select = PROVIDERS.iter().enumerate().fold(el("select"), |select, (index, provider)| {
        let option = el("option").text(provider.name);
        select.child(if index == chosen { option.attr("selected", "") } else { option })
    });
    let select = select.on("change", move |event| {
        // The key is dropped, so that it can never go to a provider that it was not meant for.
        let (provider, remember) =
            (js::count(&js::get(&event, "target"), "selectedIndex"), for_provider.get().remember);
        for_provider.set(Settings { way: Way::Key, provider, remember, ..Settings::default() });
    });
    let checkbox = el("input").attr("type", "checkbox").on("change", move |event| {
        change(&for_remember, &|settings| {
            settings.remember = js::get(&js::get(&event, "target"), "checked").is_truthy()
        });
    });
    el("div.fields")
        .child(labelled(app, "provider", select))
        .one(move || {
            let (form, provider) = (form.clone(), form.get().provider);
            Some(row(provider.to_string(), move || credentials(app, form, provider == 0)))
        })
        .child(choice(app, checkbox, remember, "rememberKey", "rememberKeyNote"))
}

fn credentials(app: App, form: Live<Settings>, has_sign_in: bool) -> El {
    let example = if has_sign_in { "openrouter/auto" } else { "" };
    let key = field(app, &form, "apiKey", "password", "", |settings| &mut settings.api_key);
    let model = field(app, &form, "model", "text", example, |settings| &mut settings.model);
    let sign_in = || el("button.button").label(app, "signIn").click(move |_| app.start_sign_in(form.get()));
    if has_sign_in { el("div.fields").child(sign_in()) } else { el("div.fields") }.child(key).child(model)
}

fn local_server(app: App, form: &Live<Settings>) -> El {
    el("div.fields")
        .child(field(app, form, "serverUrl", "url", "http://localhost:11434/v1", |settings| &mut settings.server_url))
        .child(field(app, form, "model", "text", "", |settings| &mut settings.model))
        .child(el("p.hint").wording(&app.fill("localNote", &[("origin", &dom::here().origin())])))
}

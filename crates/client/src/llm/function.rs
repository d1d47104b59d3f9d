//! Calls the application's own model: a function that returns its answer whole, or in pieces.

use askbook_chat::{Answer, AnswerWriter, Ending, Event, Fault, Prompt, Sampling, one_line, shorten};
use askbook_core::Problem;
use js_sys::{Function, JSON, Promise, Reflect, Symbol};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::fetch::{AbortOnDrop, Fetch};
use crate::{js, to_json};

/// A function may have to load a model first, so it gets far longer than a server does.
const TIMEOUT_MS: u32 = 300_000;

/// The function's `signal` fires when the answer is stopped, stalls or is over.
pub async fn generate(
    fetch: &Fetch<'_>,
    function: &Function,
    prompt: &Prompt,
    sampling: &Sampling,
    on_event: &mut dyn FnMut(Event),
) -> Answer {
    let mut writer = AnswerWriter::new(prompt);
    let outcome = run(fetch, function, prompt, sampling, &mut |piece| writer.push(piece, on_event)).await;
    writer.finish(outcome.err().unwrap_or(Ending::Complete), on_event)
}

async fn run(
    fetch: &Fetch<'_>,
    function: &Function,
    prompt: &Prompt,
    sampling: &Sampling,
    on_piece: &mut dyn FnMut(&str),
) -> Result<(), Ending> {
    let abort = AbortOnDrop::new().map_err(interrupted)?;
    let request = JSON::parse(&to_json(sampling)).map_err(thrown)?;
    let messages = JSON::parse(&to_json(&prompt.messages)).map_err(thrown)?;
    Reflect::set(&request, &"messages".into(), &messages).map_err(thrown)?;
    Reflect::set(&request, &"signal".into(), &abort.signal()).map_err(thrown)?;

    let result = settle(fetch, &|| function.call1(&JsValue::UNDEFINED, &request)).await?;
    if let Some(text) = result.as_string() {
        on_piece(&text);
        return Ok(());
    }
    let iterator = call_method(&result, &Symbol::async_iterator()).map_err(|_| not_text())?;
    let outcome = drain(fetch, &iterator, on_piece).await;
    if outcome.is_err()
        && let Ok(closing) = call_method(&iterator, &"return".into())
    {
        // As `for await` would, so that a generator's `finally` runs. It may never finish, so it is not awaited.
        drop(JsFuture::from(Promise::resolve(&closing)));
    }
    outcome
}

async fn drain(fetch: &Fetch<'_>, iterator: &JsValue, on_piece: &mut dyn FnMut(&str)) -> Result<(), Ending> {
    loop {
        let step = settle(fetch, &|| call_method(iterator, &"next".into())).await?;
        if js::get(&step, "done").is_truthy() {
            return Ok(());
        }
        on_piece(&js::get(&step, "value").as_string().ok_or_else(not_text)?);
    }
}

/// Makes a call unless the answer has been stopped, and awaits its result.
async fn settle(fetch: &Fetch<'_>, call: &dyn Fn() -> Result<JsValue, JsValue>) -> Result<JsValue, Ending> {
    let work = async { JsFuture::from(Promise::resolve(&call()?)).await };
    fetch.within(TIMEOUT_MS, work).await.map_err(interrupted)?.map_err(thrown)
}

fn call_method(object: &JsValue, name: &JsValue) -> Result<JsValue, JsValue> {
    Reflect::get(object, name)?.dyn_into::<Function>()?.call0(object)
}

fn interrupted(fault: Fault) -> Ending {
    match fault {
        Fault::Stopped => Ending::Stopped,
        _ => Ending::Failed(Problem::new("llm_stalled", "The site's model stopped responding. Try again.")),
    }
}

fn thrown(error: JsValue) -> Ending {
    failed(&shorten(&one_line(&js::describe(&error)), 400))
}

fn not_text() -> Ending {
    failed("The llm function must give a string, or an async iterable of strings.")
}

fn failed(cause: &str) -> Ending {
    Ending::Failed(Problem::new("llm_function_failed", format!("The site's model failed. Try again. ({cause})")))
}

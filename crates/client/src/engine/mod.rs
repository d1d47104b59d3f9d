//! The wasm's exports. They convert types and forward calls.
//!
//! Every call goes through one function, which takes an object and gives JSON text, so that the same messages
//! serve a worker and the caller's own thread. Option types and ranges are checked before they get here.

mod library;
mod sessions;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use askbook_core::Problem;
use js_sys::{Function, Promise};
use library::RuntimeIndex;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::book::Book;
use crate::host::{Caller, Host};
use crate::{js, llm, to_json};

const FIRST_HEAP_BYTES: usize = 4 << 20;

type Reply = Result<JsValue, Problem>;

/// One book or one index in memory.
#[wasm_bindgen]
pub struct Engine(Rc<State>);

struct State {
    host: Host,
    book: OnceCell<Book>,
    index: OnceCell<RuntimeIndex>,
}

#[wasm_bindgen]
impl Engine {
    /// An engine that holds nothing until it is sent `open` or `index.create`.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host) -> Self {
        Self(Rc::new(State { host, book: OnceCell::new(), index: OnceCell::new() }))
    }

    /// Resolves to JSON text or a plain value, or rejects with `{ code, message }`.
    pub fn call(&self, method: String, args: JsValue, caller: Caller) -> Promise {
        let state = self.0.clone();
        future_to_promise(async move {
            let reply = state.dispatch(&method, &args, &caller).await;
            reply.map_err(|problem| serde_wasm_bindgen::to_value(&problem).unwrap_or_default())
        })
    }
}

/// Readies a new instance. `report` is called if the code panics, since the call at fault would never settle.
#[wasm_bindgen]
pub fn prepare(report: Function) {
    // Memory otherwise grows 64 kB at a time, and each step may set off a garbage collection. Unused pages are free.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
    #[cfg(feature = "relaxed-simd")]
    askbook_encoder::use_relaxed_simd();
    thread_local!(static REPORT: RefCell<Option<Function>> = const { RefCell::new(None) });
    REPORT.set(Some(report));
    std::panic::set_hook(Box::new(|panic| {
        REPORT.with_borrow(|report| {
            drop(report.as_ref().map(|report| report.call1(&JsValue::NULL, &panic.to_string().into())))
        });
    }));
}

impl State {
    async fn dispatch(&self, method: &str, args: &JsValue, caller: &Caller) -> Reply {
        match (method, self.book.get(), self.index.get()) {
            ("open", ..) => json(&self.book.set(Book::open(args, &self.host).await?).is_ok()),
            ("index.create", ..) => json(&self.index.set(RuntimeIndex::create(args, &self.host).await?).is_ok()),
            ("buildPrompt", ..) => library::prompt(args),
            ("chunkDocument", ..) => library::passages(args, &self.host).await,
            (_, Some(book), _) => call_book(book, method, args, caller).await,
            (_, _, Some(index)) => index.call(method, args, caller).await,
            _ => Err(unknown(method)),
        }
    }
}

async fn call_book(book: &Book, method: &str, args: &JsValue, caller: &Caller) -> Reply {
    match method {
        "search" => plain(&book.search(&js::text(args, "question"), &js::field(args, "search")?, caller).await?.0),
        "ask" => json(&book.ask(args, caller).await?),
        "regenerate" => json(&book.regenerate(args, caller).await?),
        "checkReference" => json(book.check_reference(args).await),
        "loadEncoder" => json(&caller.unless_cancelled(book.load_encoder(js::get(args, "force").is_truthy())).await?),
        "startSignIn" => llm::start_sign_in(args.clone()).await,
        "finishSignIn" => llm::finish_sign_in(js::get(args, "pending"), &js::text(args, "url")).await,
        _ => sessions::call(&book.history, method, args).await,
    }
}

fn json(value: &(impl Serialize + ?Sized)) -> Reply {
    Ok(to_json(value).into())
}

/// Skips the round trip through JSON text, which is a large share of a quick search.
fn plain(value: &impl Serialize) -> Reply {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    value.serialize(&serializer).map_err(|error| Problem::new("engine_failed", error.to_string()))
}

fn unknown(method: &str) -> Problem {
    let message = format!("The wasm has no \"{method}\". Its version must be that of the JavaScript: reload the page.");
    Problem::new("engine_failed", message)
}

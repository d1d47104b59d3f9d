//! The wasm's exports. They convert values and forward calls.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_fetch::js::{from_js, to_js};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::application::{Application, Call};
use crate::dispatch::Dispatcher;

const FIRST_HEAP_BYTES: usize = 4 << 20;

/// One book or one index in memory.
#[wasm_bindgen]
pub struct Engine(Rc<Dispatcher>);

#[wasm_bindgen]
impl Engine {
    /// An engine that holds nothing until it is sent `openBook` or `createIndex`.
    #[wasm_bindgen(constructor)]
    pub fn new(application: Application) -> Self {
        Self(Rc::new(Dispatcher::new(application)))
    }

    /// Takes a request. Resolves to its reply, or rejects with a `Problem`.
    pub fn call(&self, request: JsValue, call: Call) -> Promise {
        let dispatcher = self.0.clone();
        let reply = async move { dispatcher.handle(from_js(request)?, &call).await };
        future_to_promise(async { reply.await.map(|reply| to_js(&reply)).map_err(|problem| to_js(&problem)) })
    }
}

/// Readies a new instance. `report` is called if the code panics, since the call at fault would never settle.
#[wasm_bindgen]
pub fn prepare(report: Function) {
    // Memory otherwise grows 64 kB at a time, and each step may set off a garbage collection. Unused pages are free.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
    thread_local!(static REPORT: RefCell<Option<Function>> = const { RefCell::new(None) });
    REPORT.set(Some(report));
    std::panic::set_hook(Box::new(|panic| {
        REPORT.with_borrow(|report| {
            drop(report.as_ref().map(|report| report.call1(&JsValue::NULL, &panic.to_string().into())))
        });
    }));
}

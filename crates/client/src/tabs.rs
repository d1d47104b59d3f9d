//! How the tabs that share a history learn of each other's changes, and of which answers are being written.
//!
//! A tab holds a Web Lock for each turn that it answers. The browser frees the lock when the tab goes, so a
//! stored turn that is unfinished and unlocked was interrupted.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use askbook_engine::Clock;
use askbook_engine::history::Environment;
use askbook_fetch::js;
use askbook_fetch::time::timeout;
use askbook_protocol::Turn;
use futures_util::future::LocalBoxFuture;
use gloo_timers::callback::Timeout;
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{BroadcastChannel, MessageEvent};

use crate::application::Application;
use crate::clock::BrowserClock;

/// A lock that is merely being let go comes free well within this time.
const LOCK_WAIT_MS: u32 = 2000;

#[wasm_bindgen]
extern "C" {
    type LockManager;

    #[wasm_bindgen(method, catch)]
    fn request(this: &LockManager, name: &str, options: &JsValue, granted: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn query(this: &LockManager) -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);
}

type Listener = Closure<dyn Fn(MessageEvent)>;

/// This tab's link to the others.
pub struct Tabs {
    name: String,
    application: Application,
    /// Absent when history is not shared.
    channel: Option<(BroadcastChannel, Listener)>,
    /// Absent on pages that are not secure.
    locks: Option<LockManager>,
    /// The turns that another tab is answering, and whose end this one waits for.
    watching: Rc<RefCell<Vec<String>>>,
    /// Each with its session. Dropping a timer cancels it.
    second_looks: RefCell<Vec<(String, Timeout)>>,
}

/// Lets go of a Web Lock when dropped.
struct HeldLock {
    release: Function,
}

impl Drop for HeldLock {
    fn drop(&mut self) {
        let _ = self.release.call0(&JsValue::UNDEFINED);
    }
}

impl Tabs {
    /// Joins the tabs that use the history called `name`, if it `is_shared`.
    pub fn new(name: &str, is_shared: bool, application: Application) -> Self {
        let channel = is_shared.then(|| BroadcastChannel::new(name).ok()).flatten().map(|channel| {
            let application = application.clone();
            let listener = Listener::new(move |message: MessageEvent| {
                application.history_changed(message.data().as_string().as_deref(), true);
            });
            channel.set_onmessage(Some(listener.as_ref().unchecked_ref()));
            (channel, listener)
        });
        let locks = js::get(&js::get(&js_sys::global(), "navigator"), "locks");
        let locks = (is_shared && locks.is_object()).then(|| locks.unchecked_into());
        Self {
            name: name.into(),
            application,
            channel,
            locks,
            watching: Rc::default(),
            second_looks: RefCell::default(),
        }
    }

    async fn take_lock(&self, turn_id: &str) -> Option<HeldLock> {
        let (released, release) = js::deferred();
        let lock = HeldLock { release };
        let Some(locks) = &self.locks else { return Some(lock) };
        let (granted, grant) = js::deferred();
        let hold = Closure::once_into_js(move || {
            let _ = grant.call0(&JsValue::UNDEFINED);
            released
        });
        // Where storage is blocked the request fails, and there is no shared history to guard either.
        let Ok(request) = locks.request(&self.lock_name(turn_id), &lock_mode("exclusive"), &hold) else {
            return Some(lock);
        };
        let settled = JsFuture::from(Promise::race(&Array::of2(&granted, &request)));
        let is_taken = timeout(LOCK_WAIT_MS, settled).await.is_none() && self.is_locked(turn_id).await == Some(true);
        (!is_taken).then_some(lock)
    }

    fn lock_name(&self, turn_id: &str) -> String {
        format!("{}/{turn_id}", self.name)
    }

    async fn is_locked(&self, turn_id: &str) -> Option<bool> {
        let state = JsFuture::from(self.locks.as_ref()?.query().ok()?).await.ok()?;
        let name = self.lock_name(turn_id);
        let mut held = js::get(&state, "held").unchecked_into::<Array>().into_iter();
        Some(held.any(|lock| js::get(&lock, "name") == name && js::get(&lock, "mode") == "exclusive"))
    }

    /// Announces a change when another tab lets go of `turn`, since a tab that is closed cannot say so itself.
    fn watch(&self, turn: &Turn) {
        if self.watching.borrow().contains(&turn.id) {
            return;
        }
        let Some(locks) = &self.locks else { return };
        let Ok(freed) = locks.request(&self.lock_name(&turn.id), &lock_mode("shared"), &Closure::once_into_js(|| ()))
        else {
            return;
        };
        self.watching.borrow_mut().push(turn.id.clone());
        let (watching, application, id, session_id) =
            (Rc::downgrade(&self.watching), self.application.clone(), turn.id.clone(), turn.session_id.clone());
        spawn_local(async move {
            let _ = JsFuture::from(freed).await;
            if let Some(watching) = watching.upgrade() {
                watching.borrow_mut().retain(|watched| *watched != id);
                application.history_changed(Some(&session_id), true);
            }
        });
    }
}

impl Drop for Tabs {
    fn drop(&mut self) {
        if let Some((channel, _)) = &self.channel {
            channel.set_onmessage(None);
            channel.close();
        }
    }
}

impl Environment for Tabs {
    fn now(&self) -> u64 {
        BrowserClock.now_ms()
    }

    /// `crypto.randomUUID` would do, but pages that are not secure lack it.
    fn new_id(&self) -> String {
        let mut random = [0; 16];
        fill_randomly(&mut random);
        uuid::Builder::from_random_bytes(random).into_uuid().to_string()
    }

    fn lock<'a>(&'a self, turn_id: &'a str) -> LocalBoxFuture<'a, Option<Box<dyn Any>>> {
        Box::pin(async move { Some(Box::new(self.take_lock(turn_id).await?) as Box<dyn Any>) })
    }

    fn is_live<'a>(&'a self, turn: &'a Turn) -> LocalBoxFuture<'a, Option<bool>> {
        Box::pin(async move {
            let is_live = self.is_locked(&turn.id).await;
            if is_live == Some(true) {
                self.watch(turn);
            }
            is_live
        })
    }

    fn recheck_after(&self, session_id: &str, ms: u32) {
        let (application, id) = (self.application.clone(), session_id.to_owned());
        let timer = Timeout::new(ms, move || application.history_changed(Some(&id), true));
        let mut looks = self.second_looks.borrow_mut();
        looks.retain(|(other, _)| other != session_id);
        looks.push((session_id.to_owned(), timer));
    }

    fn changed(&self, session_id: Option<&str>, shared: bool) {
        self.application.history_changed(session_id, false);
        if shared && let Some((channel, _)) = &self.channel {
            let _ = channel.post_message(&session_id.into());
        }
    }
}

fn lock_mode(mode: &str) -> JsValue {
    js::object("mode", &mode.into())
}

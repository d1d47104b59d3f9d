//! How the tabs that share a history learn of each other's changes, and of which answers are being written.
//!
//! A tab holds a Web Lock for each turn that it answers. The browser frees the lock when the tab goes, so a
//! stored turn that is unfinished and unlocked was interrupted.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;

use askbook_core::Problem;
use js_sys::{Array, Date, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{BroadcastChannel, MessageEvent};

use crate::history::{Surroundings, Turn};
use crate::host::Host;
use crate::js;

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
    fn fill_randomly(bytes: &Uint8Array);
}

type Listener = Closure<dyn Fn(MessageEvent)>;

/// This tab's link to the others.
pub struct Tabs {
    name: String,
    host: Host,
    /// Absent when history is not shared.
    channel: Option<(BroadcastChannel, Listener)>,
    /// Absent on pages that are not secure.
    locks: Option<LockManager>,
    answering: RefCell<Vec<String>>,
    watching: Rc<RefCell<Vec<String>>>,
}

/// Marks a turn as being answered here, until dropped.
pub struct Answering<'a> {
    tabs: &'a Tabs,
    turn_id: String,
    release: Function,
}

impl Drop for Answering<'_> {
    fn drop(&mut self) {
        self.tabs.answering.borrow_mut().retain(|id| *id != self.turn_id);
        let _ = self.release.call0(&JsValue::UNDEFINED);
    }
}

impl Tabs {
    /// Joins the tabs that use the history called `name`, if it `is_shared`.
    pub fn new(name: &str, is_shared: bool, host: Host) -> Self {
        let channel = is_shared.then(|| BroadcastChannel::new(name).ok()).flatten().map(|channel| {
            let host = host.clone();
            let listener = Listener::new(move |message: MessageEvent| {
                host.history_changed(message.data().as_string().as_deref(), true);
            });
            channel.set_onmessage(Some(listener.as_ref().unchecked_ref()));
            (channel, listener)
        });
        let locks = js::get(&js::get(&js_sys::global(), "navigator"), "locks");
        let locks = (is_shared && locks.is_object()).then(|| locks.unchecked_into());
        Self { name: name.into(), host, channel, locks, answering: RefCell::default(), watching: Rc::default() }
    }

    /// Claims a turn, unless it is being answered already, here or in another tab.
    pub async fn start_answering(&self, turn_id: &str) -> Result<Answering<'_>, Problem> {
        let busy = || Problem::new("turn_busy", "This question is still being answered. Wait for that, or stop it.");
        if self.is_answering(turn_id) {
            return Err(busy());
        }
        self.answering.borrow_mut().push(turn_id.into());
        let (done, release) = js::deferred();
        let answering = Answering { tabs: self, turn_id: turn_id.into(), release };
        let Some(locks) = &self.locks else { return Ok(answering) };
        let (granted, grant) = js::deferred();
        let hold = Closure::once_into_js(move || {
            let _ = grant.call0(&JsValue::UNDEFINED);
            done
        });
        // Where storage is blocked the request fails, and there is no shared history to guard either.
        let Ok(request) = locks.request(&self.lock_name(turn_id), &lock_mode("exclusive"), &hold) else {
            return Ok(answering);
        };
        let settled = JsFuture::from(Promise::race(&Array::of2(&granted, &request)));
        if js::timeout(LOCK_WAIT_MS, settled).await.is_none() && self.is_locked(turn_id).await == Some(true) {
            return Err(busy());
        }
        Ok(answering)
    }

    fn is_answering(&self, turn_id: &str) -> bool {
        self.answering.borrow().iter().any(|id| id == turn_id)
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
        let Some(locks) = self.locks.as_ref().filter(|_| !self.watching.borrow().contains(&turn.id)) else { return };
        let Ok(freed) = locks.request(&self.lock_name(&turn.id), &lock_mode("shared"), &Closure::once_into_js(|| ()))
        else {
            return;
        };
        self.watching.borrow_mut().push(turn.id.clone());
        let (watching, host, id, session_id) =
            (Rc::downgrade(&self.watching), self.host.clone(), turn.id.clone(), turn.session_id.clone());
        spawn_local(async move {
            let _ = JsFuture::from(freed).await;
            if let Some(watching) = watching.upgrade() {
                watching.borrow_mut().retain(|other| *other != id);
                host.history_changed(Some(&session_id), true);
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

impl Surroundings for Tabs {
    fn now(&self) -> u64 {
        Date::now() as u64
    }

    /// `crypto.randomUUID` would do, but pages that are not secure lack it.
    fn new_id(&self) -> String {
        let random = Uint8Array::new_with_length(36);
        fill_randomly(&random);
        let digit = |(place, byte): (u8, u8)| match place {
            b'x' => char::from(b"0123456789abcdef"[usize::from(byte % 16)]),
            b'y' => char::from(b"89ab"[usize::from(byte % 4)]),
            fixed => char::from(fixed),
        };
        "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".bytes().zip(random.to_vec()).map(digit).collect()
    }

    fn is_live<'a>(&'a self, turn: &'a Turn) -> Pin<Box<dyn Future<Output = Option<bool>> + 'a>> {
        Box::pin(async move {
            if self.is_answering(&turn.id) {
                return Some(true);
            }
            let is_live = self.is_locked(&turn.id).await;
            if is_live == Some(true) {
                self.watch(turn);
            }
            is_live
        })
    }

    fn changed(&self, session_id: Option<&str>, shared: bool) {
        self.host.history_changed(session_id, false);
        if let Some((channel, _)) = self.channel.as_ref().filter(|_| shared) {
            let _ = channel.post_message(&session_id.into());
        }
    }
}

fn lock_mode(mode: &str) -> JsValue {
    js::object("mode", &mode.into())
}

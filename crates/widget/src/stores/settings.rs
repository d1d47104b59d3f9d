//! Saving the reader's settings, and signing in for a key.

use askbook_protocol::Reader;
use leptos::prelude::*;
use web_sys::Url;

use super::current_book::CurrentBook;
use super::focus::Focus;
use super::handover::{self, Note, SignIn};
use super::model::{Model, fault_of};
use super::notices::Notices;
use super::profile::Profile;
use super::screens::Screens;
use crate::browser::address;
use crate::model_choice::{Fault, ModelChoice};

/// The actions of the settings screen.
#[derive(Clone, Copy)]
pub struct Settings {
    model: Model,
    profile: Profile,
    book: CurrentBook,
    screens: Screens,
    focus: Focus,
    notices: Notices,
}

impl Settings {
    pub fn new() -> Self {
        Self {
            model: expect_context(),
            profile: expect_context(),
            book: expect_context(),
            screens: expect_context(),
            focus: expect_context(),
            notices: expect_context(),
        }
    }

    /// The choice in force.
    pub fn saved(self) -> ModelChoice {
        self.model.reload_choice();
        self.model.choice.get_untracked()
    }

    /// Stores and applies a choice and the reader's words, or tells them what is wrong with the choice.
    pub fn save(self, choice: ModelChoice, reader: Reader) -> Result<(), Fault> {
        self.apply(choice, "settingsSaved")?;
        if !self.profile.save(reader) {
            self.notices.warn("settingsUnsaved", &[]);
        }
        Ok(())
    }

    /// Sends the reader to OpenRouter, to come back here with a key of their own. Their words are saved first.
    pub fn start_sign_in(self, choice: ModelChoice, reader: Reader) {
        self.profile.save(reader);
        self.book.run(async move |book| {
            let return_url = Url::new(&address::here())?;
            return_url.set_hash("");
            let pending = book.start_sign_in(return_url.href()).await?;
            let url = pending.url.clone();
            let sign_in = SignIn { pending, form: ModelChoice { api_key: String::new(), ..choice } };
            if handover::leave(Note { sign_in: Some(sign_in), ..Note::default() }) {
                return location().assign(&url);
            }
            self.notices.warn("signInNeedsStorage", &[]);
            Ok(())
        });
    }

    /// Trades the code in the page's address for a key. Without one, the reader turned back.
    pub fn finish_sign_in(self, SignIn { pending, form }: SignIn) {
        let returned_url = address::here();
        if address::take_parameter("code").is_none() {
            return;
        }
        self.book.run(async move |book| {
            let api_key = book.finish_sign_in(&pending, &returned_url).await?;
            _ = self.apply(ModelChoice { api_key, ..form }, "signedIn");
            Ok(())
        });
    }

    /// `confirmation` is the key of the label that says it is done.
    fn apply(self, choice: ModelChoice, confirmation: &str) -> Result<(), Fault> {
        if let Some(fault) = fault_of(&choice) {
            self.notices.warn(fault.label(), &[]);
            return Err(fault);
        }
        if self.model.choose(choice) {
            self.notices.tell(confirmation, &[]);
        } else {
            self.notices.warn("settingsUnsaved", &[]);
        }
        self.screens.show_base();
        self.focus.return_to_chat();
        self.book.apply_model();
        // The last choice may be why it did not open.
        self.book.wake();
        Ok(())
    }
}

//! The components. They read the stores' signals and call their actions.

mod banners;
mod buttons;
mod chat_screen;
mod clipboard;
mod composer;
mod header;
mod history_row;
mod history_screen;
mod icons;
mod messages;
mod on_demand;
mod other_screens;
mod passage;
mod patch;
mod preview;
mod prose;
mod resize_handle;
mod selection_button;
mod settings_screen;
mod source_cards;
mod sources;
mod turn;
mod turn_actions;
mod welcome;
mod when;
pub mod widget;
mod words;

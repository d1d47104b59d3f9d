//! Keeps the second half of a double click from pressing whatever the first half put under the pointer.

use std::cell::RefCell;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use crate::browser::dom;
use crate::stores::site::Site;

/// Phones do not count taps, so two that are this close in milliseconds and pixels are taken for a double one.
const DOUBLE_TAP_MS: f64 = 350.0;
const DOUBLE_TAP_PIXELS: i32 = 12;

/// A click, and what its button was called then. Send and Stop are one button with two names.
type Press = (MouseEvent, Option<(Element, Option<String>)>);

/// Guards every button of the widget.
pub fn guard_double_clicks() {
    let site = expect_context::<Site>();
    let last = RefCell::new(None::<Press>);
    site.listen(&site.root(), &["click"], move |event| {
        let button = dom::target(&event, "button").map(|button| (button.clone(), button.get_attribute("aria-label")));
        let click: MouseEvent = event.unchecked_into();
        let earlier = last.borrow().clone();
        match earlier {
            Some((first, pressed)) if is_double(&first, &click) && button.is_some() && button != pressed => {
                click.prevent_default();
                click.stop_propagation();
            }
            _ => *last.borrow_mut() = Some((click, button)),
        }
    });
}

fn is_double(first: &MouseEvent, second: &MouseEvent) -> bool {
    let distance = (first.client_x() - second.client_x()).abs() + (first.client_y() - second.client_y()).abs();
    let is_double_tap = second.time_stamp() - first.time_stamp() < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
    second.detail() > 1 || (second.detail() == 1 && is_double_tap && dom::is_touch_screen())
}

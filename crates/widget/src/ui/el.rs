//! Leptos's element builder with its types erased.
//!
//! `view!` gives each element a type of its own, and each type its own copy of the code that builds it.
//! Here every element is one Leptos type and every list one `<For>`, so a view costs little more than its strings.

use leptos::attr::any_attribute::{AnyAttribute, IntoAnyAttribute};
use leptos::attr::custom::custom_attribute;
use leptos::ev;
use leptos::prelude::*;
use leptos::tachys::html::directive::directive;
use leptos::tachys::view::iterators::StaticVec;
use send_wrapper::SendWrapper;
use web_sys::{Element, Event};

/// An element under construction.
pub struct El(Box<Parts>);

struct Parts {
    tag: &'static str,
    attributes: Vec<AnyAttribute>,
    children: Vec<AnyView>,
}

/// One item of a list that changes. It is drawn once, and stays as it is for as long as its key is listed.
pub struct Row {
    key: String,
    draw: SendWrapper<Box<dyn FnOnce() -> El>>,
}

/// Starts an element from its tag and classes, as in `button.icon.small`.
pub fn el(selector: &'static str) -> El {
    let (tag, classes) = selector.split_once('.').unwrap_or((selector, ""));
    let element = El(Box::new(Parts { tag, attributes: Vec::new(), children: Vec::new() }));
    if classes.is_empty() { element } else { element.attr("class", &classes.replace('.', " ")) }
}

/// An item for [`El::each`].
pub fn row(key: String, draw: impl FnOnce() -> El + 'static) -> Row {
    Row { key, draw: SendWrapper::new(Box::new(draw)) }
}

/// Runs `effect` now, and again when a signal that it read changes, until the view around it is removed.
pub fn watch(effect: impl FnMut() + 'static) {
    fn erased(mut effect: Box<dyn FnMut()>) {
        let running = SendWrapper::new(RenderEffect::new(move |_| effect()));
        on_cleanup(move || drop(running));
    }
    erased(Box::new(effect));
}

impl El {
    /// The Leptos view.
    pub fn view(self) -> AnyView {
        let Parts { tag, attributes, children } = *self.0;
        leptos::html::custom(tag).add_any_attr(attributes).child(StaticVec::from(children)).into_any()
    }

    /// Sets an attribute.
    pub fn attr(mut self, name: &'static str, value: &str) -> Self {
        self.0.attributes.push(custom_attribute(name, value.to_owned()).into_any_attr());
        self
    }

    /// Keeps an attribute up to date. `None` removes it.
    pub fn bind(self, name: &'static str, value: impl Fn() -> Option<String> + 'static) -> Self {
        self.bind_erased(name, Box::new(value))
    }

    /// Keeps a boolean attribute, such as `hidden`, up to date.
    pub fn flag(self, name: &'static str, is_set: impl Fn() -> bool + 'static) -> Self {
        self.flag_erased(name, [None, Some("")], Box::new(is_set))
    }

    /// Keeps an ARIA state, which is spelt `true` or `false`, up to date.
    pub fn aria(self, name: &'static str, holds: impl Fn() -> bool + 'static) -> Self {
        self.flag_erased(name, [Some("false"), Some("true")], Box::new(holds))
    }

    /// Handles an event.
    pub fn on(self, name: &'static str, handler: impl FnMut(Event) + 'static) -> Self {
        self.on_erased(name, Box::new(handler))
    }

    /// Hands over the DOM element when it is made, before it has children or a parent.
    pub fn with(self, setup: impl Fn(Element) + 'static) -> Self {
        self.with_erased(Box::new(setup))
    }

    /// Adds text.
    pub fn text(mut self, text: &str) -> Self {
        self.0.children.push(text.to_owned().into_any());
        self
    }

    /// Adds a child.
    pub fn child(mut self, child: Self) -> Self {
        self.0.children.push(child.view());
        self
    }

    /// Adds a child that is there only while `shown` holds.
    pub fn when(self, shown: impl Fn() -> bool + 'static, draw: impl Fn() -> Self + 'static) -> Self {
        self.when_erased(Box::new(shown), std::rc::Rc::new(draw))
    }

    /// Adds a child that is drawn anew when its key changes.
    pub fn one(self, row: impl Fn() -> Option<Row> + 'static) -> Self {
        self.one_erased(Box::new(row))
    }

    /// Adds children that come and go.
    pub fn each(self, rows: impl Fn() -> Vec<Row> + 'static) -> Self {
        self.each_erased(Box::new(rows))
    }

    fn bind_erased(self, name: &'static str, value: Box<dyn Fn() -> Option<String>>) -> Self {
        let value: std::rc::Rc<dyn Fn() -> Option<String>> = value.into();
        self.with(move |element| {
            let value = value.clone();
            watch(move || crate::dom::set_attribute(&element, name, value().as_deref()));
        })
    }

    fn flag_erased(self, name: &'static str, values: [Option<&'static str>; 2], is_set: Box<dyn Fn() -> bool>) -> Self {
        self.bind(name, move || values[usize::from(is_set())].map(str::to_owned))
    }

    fn on_erased(mut self, name: &'static str, handler: Box<dyn FnMut(Event)>) -> Self {
        self.0.attributes.push(ev::on(ev::Custom::<Event>::new(name), handler).into_any_attr());
        self
    }

    fn with_erased(mut self, setup: Box<dyn Fn(Element)>) -> Self {
        self.0.attributes.push(directive(setup, ()).into_any_attr());
        self
    }

    fn when_erased(self, shown: Box<dyn Fn() -> bool>, draw: std::rc::Rc<dyn Fn() -> Self>) -> Self {
        self.one(move || {
            let draw = draw.clone();
            shown().then(|| row(String::new(), move || draw()))
        })
    }

    fn one_erased(self, row: Box<dyn Fn() -> Option<Row>>) -> Self {
        self.each(move || row().into_iter().collect())
    }

    fn each_erased(mut self, rows: Box<dyn Fn() -> Vec<Row>>) -> Self {
        let rows = SendWrapper::new(rows);
        let draw = |row: Row| untrack(row.draw.take()).view();
        let list = view! { <For each=move || rows() key=|row: &Row| row.key.clone() children=draw /> };
        self.0.children.push(list.into_any());
        self
    }
}

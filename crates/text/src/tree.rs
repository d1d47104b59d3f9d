//! Rendered text as a tree of elements. Tags and attribute names are constants, so untrusted text cannot add any.

/// A piece of rendered text.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Element(Element),
}

/// An HTML element.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub children: Vec<Node>,
}

impl Element {
    /// An empty element. `class` may be empty too.
    pub fn new(tag: &'static str, class: &str) -> Self {
        let element = Self { tag, attributes: Vec::new(), children: Vec::new() };
        if class.is_empty() { element } else { element.attr("class", class) }
    }

    /// Adds an attribute.
    pub fn attr(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name, value.to_owned()));
        self
    }

    /// Adds text.
    pub fn text(mut self, text: &str) -> Self {
        self.push_text(text);
        self
    }

    /// Adds a child.
    pub fn child(mut self, child: Self) -> Self {
        self.push(child);
        self
    }

    /// Adds a child in place.
    pub fn push(&mut self, child: Self) {
        self.children.push(Node::Element(child));
    }

    /// Adds text in place, joined to any text that it follows.
    pub fn push_text(&mut self, text: &str) {
        match self.children.last_mut() {
            _ if text.is_empty() => {}
            Some(Node::Text(last)) => last.push_str(text),
            _ => self.children.push(Node::Text(text.to_owned())),
        }
    }

    /// The value of an attribute.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
    }

    /// Appends the text inside, less code and maths, which have a direction of their own.
    pub fn prose(&self, out: &mut String) {
        for child in &self.children {
            match child {
                Node::Text(text) => out.push_str(text),
                Node::Element(code) if code.get("translate").is_some() => {}
                Node::Element(element) => element.prose(out),
            }
            out.push(' ');
        }
    }
}

//! Finds the text that a component takes from its props.

use askbook_core::is_unspaced;
use askbook_protocol::one_line;

use super::elements::is_markdown_file;
use super::openapi;
use super::preprocess::Preprocessor;
use super::tag::{AttributeValue, SPREAD, Tag};
use super::token::Token;
use crate::read::javascript;

/// Props that components commonly show as text, in the order in which they do.
const TEXT_PROPS: &[&str] = &[
    "title",
    "label",
    "summary",
    "header",
    "file-name",
    "filename",
    "caption",
    "description",
    "text",
    "alt",
    "children",
];
/// Further names whose value is text however short it is.
const TEXT_KEYS: &str =
    "answer answers choices definition explanation heading hint message options question subtitle term";
/// Parts of the names of props that steer a component. Their values may look like words, as a list of classes does.
const CONFIG_PROPS: &str =
    "allow aria- class color data- font href icon key padding rel secret src style token url viewbox";

impl Preprocessor {
    pub(super) fn props(&mut self, name: &str, tag: &Tag, is_alone: bool) {
        match (name, tag.attribute("values")) {
            ("Tabs", Some(AttributeValue::Expression(values))) => {
                let label = |item| javascript::property(item, "value").zip(javascript::property(item, "label"));
                return self.tab_labels.extend(values.split('}').filter_map(label));
            }
            ("TabItem", _) if tag.attribute("label").is_none() => {
                let value = self.text_of(tag, "value").unwrap_or_default();
                self.emit(Token::Literal(self.tab_labels.get(&value).cloned().unwrap_or(value)));
                self.emit(Token::Break);
            }
            ("Admonition", _) if tag.attribute("title").is_none() => {
                self.title(&self.text_of(tag, "type").unwrap_or_default(), "")
            }
            _ if self.scope.imports.get(name).is_some_and(|specifier| is_markdown_file(specifier)) => return,
            _ if openapi::COMPONENTS.contains(&name) && self.api_props(tag) => return,
            _ => {}
        }
        let is_block = is_alone || matches!(name, "TabItem" | "Details" | "Admonition");
        let gap = || if is_block { Token::Break } else { Token::Space };
        for value in TEXT_PROPS.iter().filter_map(|prop| tag.attribute(prop)) {
            self.emit(Token::Space);
            match value {
                AttributeValue::Text(text) => self.prop_text(text),
                AttributeValue::Expression(code) => drop(self.show_expression(&one_line(code))),
            }
            self.emit(gap());
        }
        let is_written = |key: &str| {
            TEXT_PROPS.iter().any(|shown| shown.eq_ignore_ascii_case(key)) || (name == "TabItem" && key == "value")
        };
        for &(key, value) in tag.attributes.iter().filter(|(key, _)| !is_written(key) && !is_config_prop(key)) {
            for text in self.prose_of(key, value) {
                self.emit(Token::Space);
                self.prop_text(&text);
                self.emit(gap());
            }
        }
    }

    fn prop_text(&mut self, text: &str) {
        // Braces in a quoted prop are text.
        let was_mdx = std::mem::replace(&mut self.is_mdx, false);
        self.nested(&one_line(text), false);
        self.is_mdx = was_mdx;
    }

    /// The prose in a prop's literal value, or in the constant that it names.
    fn prose_of(&mut self, prop: &str, value: AttributeValue) -> Vec<String> {
        let strings = match value {
            AttributeValue::Text(text) => {
                vec![javascript::StringLiteral { key: prop.into(), text: text.into(), is_listed: false }]
            }
            AttributeValue::Expression(code) => match self.scope.evaluate(code) {
                Some(text) => vec![javascript::StringLiteral { key: prop.into(), text, is_listed: false }],
                // A constant is read once, however many components use it.
                None => javascript::literals(&self.scope.data.remove(code.trim()).unwrap_or_else(|| code.into()), prop),
            },
        };
        let mut prose = Vec::new();
        for group in strings.chunk_by(|a, b| a.is_listed && b.is_listed && a.key == b.key) {
            let key = &group[0].key;
            let is_text =
                TEXT_KEYS.split(' ').chain(TEXT_PROPS.iter().copied()).any(|known| known.eq_ignore_ascii_case(key));
            if !is_config_prop(key) && (is_text || group.iter().any(|string| is_prose(&string.text))) {
                let texts = group.iter().map(|string| string.text.as_str()).collect::<Vec<_>>().join("; ");
                // Without its name, a quiz's wrong option would read as a fact.
                prose.push(if group[0].is_listed { format!("{key}: {texts}") } else { texts });
            }
        }
        prose
    }

    /// Emits the props of a component of docusaurus-plugin-openapi-docs. False if they are not that plugin's JSON.
    fn api_props(&mut self, tag: &Tag) -> bool {
        if let Some(AttributeValue::Expression(spread)) = tag.attribute(SPREAD)
            && let [file] = &javascript::literals(spread, SPREAD)[..]
        {
            self.emit(Token::ApiFile(file.text.clone()));
            return true;
        }
        let parsed = tag.attributes.iter().filter_map(|&(key, value)| match value {
            AttributeValue::Text(text) => Some((key, text.into())),
            AttributeValue::Expression(code) => Some((key, serde_json::from_str::<serde_json::Value>(code).ok()?)),
        });
        let markdown = openapi::markdown(&parsed.collect());
        let has_text = !markdown.is_empty();
        if has_text {
            self.emit(Token::Api(markdown));
        }
        has_text
    }
}

fn is_config_prop(key: &str) -> bool {
    let is_handler = key.strip_prefix("on").is_some_and(|event| event.starts_with(char::is_uppercase));
    let key = key.to_lowercase();
    // "keyPoints" and "related" only begin like such a name.
    let has = |part: &str| key.ends_with(part) || (part.len() > 3 && key.starts_with(part));
    is_handler || CONFIG_PROPS.split(' ').any(has)
}

/// Whether `text` is words for a reader, and not a name, an address or code.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &&str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || !c.is_ascii() || c == '\'')
    };
    let (words, all) = (text.split_whitespace().filter(is_word).count(), text.split_whitespace().count());
    (words >= 2 && words * 2 >= all) || text.chars().filter(|&c| is_unspaced(c)).count() >= 2
}

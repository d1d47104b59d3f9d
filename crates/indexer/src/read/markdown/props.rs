//! Finds the text that a component takes from its props.

use askbook_core::is_unspaced;
use askbook_protocol::{ScopeKind, one_line};

use super::directives::admonition_title;
use super::elements::is_markdown_file;
use super::openapi;
use super::preprocess::Preprocessor;
use super::tag::{AttributeValue, SPREAD, Tag};
use super::token::Token;
use crate::read::javascript;

/// The props that can label a tab or an aside.
const LABEL_PROPS: [&str; 4] = ["title", "label", "summary", "header"];
/// Further props that components commonly show as text, in the order in which they do.
const TEXT_PROPS: &[&str] = &["file-name", "filename", "caption", "description", "text", "alt", "children"];
/// Further names whose value is text however short it is.
const TEXT_KEYS: &str =
    "answer answers choices definition explanation heading hint message options question subtitle term";
/// Components that are admonitions of the kind that their `type` names.
const ADMONITION_COMPONENTS: &[&str] = &["Admonition", "Alert", "Aside", "Callout"];
/// Components that describe a field of an API, and show its name, type and flags on top.
const FIELD_COMPONENTS: &[&str] = &["ParamField", "ResponseField"];
/// Parts of the names of props that steer a component. Their values may look like words, as a list of classes does.
const CONFIG_PROPS: &str =
    "allow aria- class color data- font href icon key padding rel secret src style token url viewbox";

impl Preprocessor {
    /// Whether an element is a tab or an aside. Any component counts as an aside if it is a block with a title.
    pub(super) fn scope_kind(&self, name: &str, tag: &Tag, is_block: bool) -> Option<ScopeKind> {
        let is_titled =
            || name.starts_with(char::is_uppercase) && LABEL_PROPS.iter().any(|prop| tag.attribute(prop).is_some());
        if ["Tab", "TabItem", "TabPanel", "TabsContent"].iter().any(|ending| name.ends_with(ending)) {
            return Some(ScopeKind::Tab);
        }
        let is_known = name.eq_ignore_ascii_case("details")
            || ADMONITION_COMPONENTS.contains(&name)
            || FIELD_COMPONENTS.contains(&name);
        (is_known || (is_block && (is_titled() || admonition_title(name).is_some()))).then_some(ScopeKind::Aside)
    }

    pub(super) fn props(&mut self, name: &str, tag: &Tag, is_block: bool) {
        if name == "Tabs" {
            return self.note_tabs(tag);
        }
        let is_partial = self.scope.imports.get(name).is_some_and(|specifier| is_markdown_file(specifier));
        if is_partial || (openapi::COMPONENTS.contains(&name) && self.api_props(tag)) {
            return;
        }
        let scope = if tag.self_closing { None } else { self.scope_kind(name, tag, is_block) };
        let gap = || if is_block || scope.is_some() { Token::Break } else { Token::Space };
        let mut shown = LABEL_PROPS.iter().chain(TEXT_PROPS).filter_map(|prop| tag.attribute(prop));
        if let Some(scope) = scope {
            let has_label = LABEL_PROPS.iter().any(|prop| tag.attribute(prop).is_some());
            let default = self.default_label(scope, name, tag);
            // Without either, a `<summary>` may still come.
            if let Some(label) = if has_label { shown.next() } else { default.as_deref().map(AttributeValue::Text) } {
                self.show_prop(label);
                self.emit(Token::EndLabel);
            }
        }
        for value in shown {
            self.show_prop(value);
            self.emit(gap());
        }
        let is_written = |key: &str| is_shown_prop(key) || (scope == Some(ScopeKind::Tab) && key == "value");
        for &(key, value) in tag.attributes.iter().filter(|(key, _)| !is_written(key) && !is_config_prop(key)) {
            for text in self.prose_of(key, value) {
                self.emit(Token::Space);
                self.prop_text(&text);
                self.emit(gap());
            }
        }
    }

    /// Notes the labels that a `<Tabs>` gives its items, by their values or in their order.
    fn note_tabs(&mut self, tag: &Tag) {
        if let Some(AttributeValue::Expression(values)) = tag.attribute("values") {
            let label = |item| javascript::property(item, "value").zip(javascript::property(item, "label"));
            self.tab_labels.extend(values.split('}').filter_map(label));
        }
        if let Some(AttributeValue::Expression(items)) = tag.attribute("items") {
            self.coming_tabs = javascript::literals(items, "").into_iter().map(|item| item.text).collect();
        }
    }

    fn default_label(&mut self, scope: ScopeKind, name: &str, tag: &Tag) -> Option<String> {
        if FIELD_COMPONENTS.contains(&name) {
            let field = ["name", "path", "query", "body"].iter().find_map(|key| self.text_of(tag, key))?;
            let default = self.text_of(tag, "default").map(|value| format!("default {value}"));
            let facts =
                self.text_of(tag, "type").into_iter().chain(tag.flags.iter().map(|&flag| flag.into())).chain(default);
            return Some(facts.fold(field, |label, fact| label + ", " + &fact));
        }
        if scope == ScopeKind::Aside {
            let kind = self.text_of(tag, "type").unwrap_or(if name == "Aside" { "note" } else { name }.into());
            return admonition_title(&kind);
        }
        let listed = self.coming_tabs.pop_front();
        self.text_of(tag, "value").map(|value| self.tab_labels.get(&value).cloned().unwrap_or(value)).or(listed)
    }

    fn show_prop(&mut self, value: AttributeValue) {
        self.emit(Token::Space);
        match value {
            AttributeValue::Text(text) => self.prop_text(text),
            AttributeValue::Expression(code) => drop(self.show_expression(&one_line(code))),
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
            let is_text = is_shown_prop(key) || TEXT_KEYS.split(' ').any(|known| known.eq_ignore_ascii_case(key));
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

fn is_shown_prop(key: &str) -> bool {
    LABEL_PROPS.iter().chain(TEXT_PROPS).any(|shown| shown.eq_ignore_ascii_case(key))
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

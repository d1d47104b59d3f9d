//! Splits the front matter off a page and reads the keys that matter to an index.

use std::collections::BTreeMap;

use yaml_rust2::parser::{Event, Parser};

/// Keys, and prefixes of keys, that steer the site generator and say nothing about the page.
const PRESENTATION_KEYS: &[&str] = &[
    "askbook",
    "chapter",
    "custom_edit_url",
    "displayed_sidebar",
    "draft",
    "hide",
    "id",
    "image",
    "last_update",
    "mdx",
    "pagination",
    "parse_number_prefixes",
    "sidebar",
    "slug",
    "tags",
    "title",
    "toc",
    "unlisted",
];

/// The values of a YAML mapping as written. Nested keys are joined with dots, and a list is several values.
#[derive(Default, Clone)]
pub struct FrontMatter(BTreeMap<String, Vec<String>>);

/// A page in two parts.
pub struct Split<'a> {
    pub front_matter: FrontMatter,
    pub body: &'a str,
    /// What is wrong with the front matter.
    pub fault: Option<String>,
}

/// Finds YAML between `---` lines or TOML between `+++` lines.
pub fn split(source: &str) -> Split<'_> {
    let whole = |front_matter, fault| Split { front_matter, body: source, fault };
    let (fence, rest) = source.trim_start().split_once('\n').unwrap_or_default();
    let fence = fence.trim_end();
    if fence != "---" && fence != "+++" {
        return whole(FrontMatter::default(), None);
    }
    let first_line = rest.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let has_keys = first_line.is_some_and(|line| key_and_value(line).is_some());
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == fence || line.trim_end() == "..." {
            let (block, body) = (&rest[..length], &rest[length + line.len()..]);
            let parsed = if fence == "+++" { Ok(FrontMatter::by_line(block)) } else { FrontMatter::parse(block) };
            return match parsed {
                Ok(keys)
                    if !keys.0.is_empty() || has_keys || first_line.is_some_and(|line| line.trim_end() == fence) =>
                {
                    Split { front_matter: keys, body, fault: None }
                }
                Err(cause) if has_keys => {
                    let fault = format!("its front matter is not valid YAML ({cause}) and was read line by line");
                    Split { front_matter: FrontMatter::by_line(block), body, fault: Some(fault) }
                }
                // The page opens with a horizontal rule.
                _ => whole(FrontMatter::default(), None),
            };
        }
        length += line.len();
    }
    if !has_keys {
        return whole(FrontMatter::default(), None);
    }
    // A draft must stay out of the index even so.
    let keys = rest.split_inclusive('\n').take_while(|line| key_and_value(line).is_some()).map(str::len).sum();
    let fault = Some(format!("its front matter has no closing {fence} line"));
    Split { front_matter: FrontMatter::by_line(&rest[..keys]), body: &rest[keys..], fault }
}

impl FrontMatter {
    /// Reads YAML, or JSON. It follows the parser's events, so aliases cannot blow it up.
    pub fn parse(yaml: &str) -> Result<Self, String> {
        /// An open mapping, with the key that awaits its value, or an open list.
        enum Open {
            Mapping(Option<String>),
            List,
        }
        let mut values = Self::default();
        let mut open = Vec::new();
        let mut parser = Parser::new_from_str(yaml);
        loop {
            let (event, _) =
                parser.next_token().map_err(|error| format!("line {}: {}", error.marker().line() + 1, error.info()))?;
            match event {
                Event::StreamEnd => return Ok(values),
                Event::MappingStart(..) | Event::SequenceStart(..) if open.len() >= 32 => {
                    return Err("it nests more than 32 deep".into());
                }
                Event::MappingStart(..) => open.push(Open::Mapping(None)),
                Event::SequenceStart(..) => open.push(Open::List),
                Event::Scalar(text, ..) if matches!(open.last(), Some(Open::Mapping(None))) => {
                    open.pop();
                    open.push(Open::Mapping(Some(text)));
                }
                Event::Scalar(..) | Event::Alias(_) | Event::MappingEnd | Event::SequenceEnd => {
                    match event {
                        Event::Scalar(text, ..) => {
                            let keys = open.iter().filter_map(|level| match level {
                                Open::Mapping(key) => key.as_deref(),
                                Open::List => None,
                            });
                            values.add(&keys.collect::<Vec<_>>().join("."), &text);
                        }
                        Event::Alias(_) => {}
                        _ => drop(open.pop()),
                    }
                    if let Some(Open::Mapping(key)) = open.last_mut() {
                        *key = None;
                    }
                }
                _ => {}
            }
        }
    }

    /// Reads `key: value` and `key = value` lines, whatever stands between them.
    fn by_line(block: &str) -> Self {
        let mut values = Self::default();
        let mut last_key = "";
        for line in block.lines() {
            let item = line.trim_start().strip_prefix("- ").map(|item| (last_key, item));
            let Some((key, value)) = item.or_else(|| key_and_value(line)) else { continue };
            last_key = key;
            let value = value.split(" #").next().unwrap_or_default().trim();
            let items =
                value.strip_prefix('[').map_or(vec![value], |list| list.trim_end_matches(']').split(',').collect());
            for item in items {
                values.add(key, item.trim().trim_matches(['"', '\'']));
            }
        }
        values
    }

    fn add(&mut self, key: &str, value: &str) {
        let value = value.trim();
        if !key.is_empty() && !matches!(value, "" | "~" | "null") {
            self.0.entry(key.into()).or_default().push(value.into());
        }
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(self.0.get(key)?.first()?)
    }

    /// The value of `key` as a truth value, in any of YAML's spellings.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" | "1" => Some(true),
            "false" | "no" | "off" | "n" | "0" => Some(false),
            _ => None,
        }
    }

    /// Whether the page asks to stay out of the index.
    pub fn is_hidden(&self) -> bool {
        self.flag("draft") == Some(true) || self.flag("unlisted") == Some(true) || self.flag("askbook") == Some(false)
    }

    /// The tags, whether given as names, as objects with a label or as one line with commas.
    pub fn tags(&self) -> Vec<String> {
        let values = ["tags", "tags.label"].into_iter().filter_map(|key| self.0.get(key)).flatten();
        values.flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect()
    }

    /// Every key with its value. Lists are joined with commas.
    pub fn entries(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().map(|(key, values)| (key.clone(), values.join(", ")))
    }

    /// The entries that describe the page.
    pub fn metadata(&self) -> impl Iterator<Item = (String, String)> {
        let describes = |key: &str| {
            let extends = |rest: &str| rest.is_empty() || rest.starts_with(['_', '.']);
            !PRESENTATION_KEYS.iter().any(|known| key.strip_prefix(known).is_some_and(extends))
        };
        self.entries().filter(move |(key, _)| describes(key))
    }
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_name = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    is_name.then_some((key, value))
}

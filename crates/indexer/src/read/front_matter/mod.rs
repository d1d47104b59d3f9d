//! Splits the front matter off a page and reads the keys that matter to an index.

mod opt_outs;
#[cfg(test)]
mod tests;
mod toml;
mod values;
mod yaml;

pub use values::FrontMatter;
use yaml::key_and_value;
pub use yaml::parse as parse_yaml;

use super::omitted::Reason;
use crate::paths;

/// A page in two parts.
pub struct SplitPage<'a> {
    pub front_matter: FrontMatter,
    pub body: &'a str,
    /// What is wrong with the front matter.
    pub warning: Option<String>,
}

impl SplitPage<'_> {
    /// Why the page must stay out of the index, if it must.
    pub fn hidden(&self) -> Option<Reason> {
        if self.front_matter.lines > 0 {
            return self.front_matter.hidden();
        }
        // MkDocs and Hexo take keys without a fence too. Other generators show them, so they stay in the text.
        let keys = self.body.lines().take_while(|line| key_and_value(line).is_some() || line.starts_with([' ', '\t']));
        parse_settings("", &keys.collect::<Vec<_>>().join("\n")).hidden()
    }
}

/// What can be read of a generator's settings, which are TOML if the name of their `file` says so, and else YAML.
pub fn parse_settings(file: &str, text: &str) -> FrontMatter {
    if paths::extension(file) == "toml" {
        toml::parse(text).unwrap_or_else(|_| toml::parse_by_line(text))
    } else {
        yaml::parse(text).unwrap_or_else(|_| yaml::parse_by_line(text))
    }
}

/// Finds YAML or JSON between `---` lines, TOML between `+++` lines, or Hugo's bare JSON.
pub fn split(source: &str) -> SplitPage<'_> {
    let mut split = find(source);
    split.front_matter.lines = source[..source.len() - split.body.len()].matches('\n').count();
    split
}

fn find(source: &str) -> SplitPage<'_> {
    let no_front_matter = SplitPage { front_matter: FrontMatter::default(), body: source, warning: None };
    let (fence, rest) = source.trim_start().split_once('\n').unwrap_or_default();
    let (fence, is_toml) = match fence.trim_end() {
        "---" | "---yaml" | "---json" => ("---", false),
        "---toml" => ("---", true),
        "+++" => ("+++", true),
        "{" => return find_json(source).unwrap_or(no_front_matter),
        _ => return no_front_matter,
    };
    // Blank lines above the block count in the line that a warning gives.
    let above = "\n".repeat(source[..source.len() - source.trim_start().len()].matches('\n').count());
    let parse_by_line = if is_toml { toml::parse_by_line } else { yaml::parse_by_line };
    let first_line = rest.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let has_keys = first_line.is_some_and(|line| key_and_value(line).is_some());
    let hides = |block| parse_by_line(block).hidden().is_some();
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == fence || (line.trim_end() == "..." && !is_toml) {
            let (block, body) = (&rest[..length], &rest[length + line.len()..]);
            let placed = format!("{above}{block}");
            let (syntax, parsed) =
                if is_toml { ("TOML", toml::parse(&placed)) } else { ("YAML", yaml::parse(&placed)) };
            return match parsed {
                Ok(keys) if !keys.is_empty() || has_keys || first_line.is_some_and(|line| line.trim_end() == fence) => {
                    SplitPage { front_matter: keys, body, warning: None }
                }
                // TOML may open with the header of a table.
                Err(cause) if has_keys || (is_toml && !parse_by_line(block).is_empty()) || hides(block) => {
                    let warning = format!("its front matter is not valid {syntax} ({cause}) and was read line by line");
                    SplitPage { front_matter: parse_by_line(block), body, warning: Some(warning) }
                }
                // The page opens with a horizontal rule.
                _ => no_front_matter,
            };
        }
        length += line.len();
    }
    if !has_keys {
        return no_front_matter;
    }
    // A draft must stay out of the index even so.
    let continues = |line: &&str| key_and_value(line).is_some() || line.starts_with("  ") || line.starts_with("- ");
    let keys = rest.split_inclusive('\n').take_while(continues).map(str::len).sum();
    let warning = Some(format!("line {}: its front matter has no closing {fence} line", above.len() + 1));
    SplitPage { front_matter: parse_by_line(&rest[..keys]), body: &rest[keys..], warning }
}

fn find_json(source: &str) -> Option<SplitPage<'_>> {
    let (block, body) = source.split_at(source.find("\n}")? + 2);
    serde_json::from_str::<serde::de::IgnoredAny>(block).ok()?;
    Some(SplitPage { front_matter: yaml::parse(&block.replace('\t', " ")).ok()?, body, warning: None })
}

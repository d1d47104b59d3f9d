//! Recognises each generator's way to include a file, and finds the part of the file that it asks for.

use crate::paths;
use crate::read::markdown::page::IncludeBase;

enum Selection<'a> {
    /// The first and the last, counted from 1.
    Lines(usize, usize),
    /// What stands between two comments with this name.
    Region(&'a str),
}

pub struct Include<'a> {
    pub path: &'a str,
    pub base: IncludeBase,
    /// The file is to be shown as code in this language.
    pub language: Option<String>,
    part: Selection<'a>,
}

const WHOLE: Selection = Selection::Lines(1, usize::MAX);
/// What opens and closes a region in mdBook, VitePress and MkDocs.
const REGION_MARKS: [(&str, &str); 3] = [("ANCHOR:", "ANCHOR_END:"), ("#region", "#endregion"), ("[start:", "[end:")];

impl<'a> Include<'a> {
    /// mdBook's `{{#include file:part}}`, with the text before and after it.
    pub fn of_mdbook(line: &'a str) -> Option<(&'a str, Self, &'a str)> {
        let (before, rest) = line.split_once("{{#").filter(|(before, _)| !before.ends_with(['\\', '`']))?;
        let (call, after) = rest.split_once("}}")?;
        let mut words = call.split_whitespace();
        let (name, target) = (words.next()?, words.next()?);
        let language = (name == "playground").then(|| "rust".into());
        let (path, part) = with_part(target, ':');
        let include = Self { path, base: IncludeBase::Page, language, part };
        matches!(name, "include" | "rustdoc_include" | "playground").then_some((before, include, after))
    }

    /// MkDocs's `--8<-- "file:part"`, or a line of its block of files.
    pub fn of_snippet(target: &'a str) -> Self {
        let (path, part) = with_part(target.trim().trim_matches(['"', '\'']), ':');
        Self { path, base: IncludeBase::Project, language: None, part }
    }

    /// VitePress's `<!--@include: file#region{from,to}-->` and `<<< file#region{highlights} [title]`.
    pub fn of_vitepress(line: &'a str) -> Option<Self> {
        let comment = line.strip_prefix("<!--").and_then(|rest| rest.trim_start().strip_prefix("@include:"));
        let target = comment.and_then(|rest| rest.strip_suffix("-->")).or_else(|| line.strip_prefix("<<< "))?;
        let target = target.split(" [").next()?.trim();
        let (target, range) = target.split_once('{').unwrap_or((target, ""));
        let (path, mut part) = with_part(target.trim(), '#');
        if comment.is_some()
            && let Some((from, to)) = range.trim_end_matches('}').split_once(',')
        {
            part = lines(from, to);
        }
        let include = Self { language: comment.is_none().then(|| paths::extension(path)), part, ..Self::at(path, "@") };
        path.contains('.').then_some(include)
    }

    /// MyST's `{include} file` and `{literalinclude} file`. `None` for an option that selects in a way not known here.
    pub fn of_myst(is_code: bool, path: &'a str, options: &[&'a str]) -> Option<Self> {
        let mut include = Self { language: is_code.then(|| paths::extension(path)), ..Self::at(path, "/") };
        for (name, value) in options.iter().filter_map(|line| line.trim().strip_prefix(':')?.split_once(':')) {
            match (name, value.trim()) {
                ("language" | "code", language) => include.language = Some(language.into()),
                ("lines", range) if !range.contains(',') => {
                    let (from, to) = range.split_once('-').unwrap_or((range, range));
                    include.part = lines(from, to);
                }
                ("lines" | "pyobject", _) => return None,
                _ if name.starts_with("start-") || name.starts_with("end-") => return None,
                _ => {}
            }
        }
        Some(include)
    }

    fn at(path: &'a str, root_mark: &str) -> Self {
        let from_root = path.strip_prefix(root_mark).map(|rest| (rest.trim_start_matches('/'), IncludeBase::Project));
        let (path, base) = from_root.unwrap_or((path, IncludeBase::Page));
        Self { path, base, language: None, part: WHOLE }
    }

    /// The lines of `text` that are asked for, less the comments that mark regions.
    pub fn select(&self, text: &str) -> Result<String, String> {
        let mut lines: Vec<&str> = match self.part {
            Selection::Lines(first, last) => text.lines().take(last).skip(first.saturating_sub(1)).collect(),
            Selection::Region(name) => {
                let mut lines = text.lines();
                let opens = |line: &str| REGION_MARKS.iter().find(|(start, _)| name_after(start, line) == Some(name));
                let (_, end) = lines.find_map(opens).ok_or_else(|| format!("it has no part called \"{name}\""))?;
                lines
                    .take_while(|line| name_after(end, line).is_none_or(|ended| ![name, ""].contains(&ended)))
                    .collect()
            }
        };
        lines.retain(|line| !REGION_MARKS.iter().any(|(start, end)| line.contains(start) || line.contains(end)));
        Ok(lines.join("\n"))
    }
}

/// Splits `file:2:10`, `file:2`, `file:name` or `file#name`.
fn with_part(target: &str, mark: char) -> (&str, Selection<'_>) {
    let Some((path, part)) = target.split_once(mark).filter(|(_, part)| !part.starts_with("//")) else {
        return (target, WHOLE);
    };
    let (from, to) = part.split_once(':').unwrap_or((part, part));
    (path, if from.bytes().all(|byte| byte.is_ascii_digit()) { lines(from, to) } else { Selection::Region(part) })
}

fn lines(from: &str, to: &str) -> Selection<'static> {
    Selection::Lines(from.trim().parse().unwrap_or(1), to.trim().parse().unwrap_or(usize::MAX))
}

fn name_after<'a>(mark: &str, line: &'a str) -> Option<&'a str> {
    let name = line.split_once(mark)?.1.trim_start().split([' ', ']']).next()?;
    Some(name.trim_end_matches("-->"))
}

//! Turns a Jupyter notebook into the Markdown that a site would show for it.

mod output;

use askbook_core::parse_json;
use pulldown_cmark::{Event, Parser};
use serde_json::Value;

use super::decode::normalize;
use super::front_matter::{self, FrontMatter};

/// A notebook as Markdown.
pub struct Notebook {
    pub markdown: String,
    pub title: Option<String>,
    /// The line of `markdown` on which each cell starts.
    starts: Vec<usize>,
}

impl Notebook {
    pub fn parse(source: &str) -> Result<Self, String> {
        let notebook: Value = parse_json(source)
            .map_err(|cause| format!("it is not valid JSON ({cause}); save it again from Jupyter"))?;
        if let Some(version @ ..4) = notebook["nbformat"].as_u64() {
            return Err(format!(
                "it is in nbformat {version}; run jupyter nbconvert --to notebook on it to get nbformat 4"
            ));
        }
        let cells = notebook["cells"].as_array().ok_or("it has no \"cells\" list, so it is no Jupyter notebook")?;
        let metadata = &notebook["metadata"];
        let language = metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
        let language = language.and_then(|name| name.split([' ', '\n', '`']).next()).unwrap_or_default().to_lowercase();
        let settings =
            front_matter::split(&cells.first().map(|cell| text(&cell["source"])).unwrap_or_default()).front_matter;
        let (mut markdown, mut starts, mut line) = (String::new(), Vec::new(), 1);
        for cell in cells {
            let blocks = blocks(cell, &language, starts.is_empty(), &settings);
            starts.push(line);
            for block in blocks.iter().filter(|block| !block.trim().is_empty()) {
                markdown.extend([block, "\n\n"]);
                line += block.matches('\n').count() + 2;
            }
        }
        Ok(Self { markdown, starts, title: Some(text(&metadata["title"])).filter(|title| !title.trim().is_empty()) })
    }

    /// The number of the cell that a line of the Markdown comes from.
    pub fn cell_at(&self, line: usize) -> usize {
        self.starts.partition_point(|&start| start <= line)
    }
}

/// Notebooks hold text as one string or as a list of lines.
fn raw_text(value: &Value) -> String {
    let lines = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    lines.iter().filter_map(Value::as_str).collect()
}

fn text(value: &Value) -> String {
    normalize(&raw_text(value))
}

fn blocks(cell: &Value, language: &str, is_first: bool, settings: &FrontMatter) -> Vec<String> {
    let source = text(&cell["source"]);
    let tags = cell["metadata"]["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let tags: Vec<String> = tags.map(|tag| tag.trim().to_lowercase().replace('_', "-")).collect();
    // Jupyter Book hides parts of a cell by its tags, and Quarto by comments that open it or by the front matter.
    let is_code = cell["cell_type"] == "code";
    let is_option = |line: &&str| line.starts_with("#|") && is_code;
    let options: Vec<String> =
        source.lines().take_while(is_option).map(|line| line[2..].replace(' ', "").to_lowercase()).collect();
    let removes = |part: &str, option: &str| {
        let own =
            options.iter().find_map(|line| Some(!line.strip_prefix(option)?.strip_prefix(':')?.starts_with("false")));
        let shows = own.or(settings.flag(&format!("execute.{option}")).filter(|_| is_code));
        tags.contains(&format!("remove-{part}")) || shows == Some(false)
    };
    // nbdev and nbsphinx have marks of their own.
    let is_hidden = options.iter().any(|line| line == "hide") || cell["metadata"]["nbsphinx"] == "hidden";
    match cell["cell_type"].as_str() {
        _ if is_hidden || removes("cell", "include") => Vec::new(),
        Some("markdown") if !removes("input", "echo") => vec![with_fence_closed(source)],
        Some("raw") if is_first && source.starts_with("---") => vec![source],
        Some("code") => {
            let code = source.lines().skip_while(is_option).collect::<Vec<_>>().join("\n");
            let input = (!removes("input", "echo")).then(|| fenced(language, &code));
            let outputs = if removes("output", "output") { None } else { cell["outputs"].as_array() };
            let shown = outputs.into_iter().flatten().filter(|output| match output["name"].as_str() {
                Some(stream) => stream == "stdout" && !removes("stdout", "output"),
                None => true,
            });
            input.into_iter().chain(output::blocks(&Vec::from_iter(shown))).collect()
        }
        _ => Vec::new(),
    }
}

fn fenced(language: &str, code: &str) -> String {
    if code.trim().is_empty() { String::new() } else { super::code::fenced(language, "", code.trim_end()) }
}

/// Jupyter renders each cell alone, so a fence that is left open must not swallow the cells after it.
fn with_fence_closed(cell: String) -> String {
    let probe = format!("{cell}\n\nend");
    let last_block = Parser::new(&probe).into_offset_iter().last();
    let Some((Event::End(pulldown_cmark::TagEnd::CodeBlock), range)) = last_block else { return cell };
    let fence: String = probe[range].trim_start().chars().take_while(|c| matches!(c, '`' | '~')).collect();
    format!("{cell}\n{fence}")
}

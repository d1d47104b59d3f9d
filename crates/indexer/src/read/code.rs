//! Writes a code block: its fence and title, its diff marks, and its lines less those that only steer its display.

use std::ops::RangeInclusive;

use askbook_protocol::one_line;

use super::content::truncate_title;

/// Each is compared with every line.
const MAX_FENCE_MARKS: usize = 32;
const MERMAID_STYLING: &[&str] = &["%%", "classDef ", "click ", "linkStyle ", "style "];
/// A reader starts a line with this, and `-` or `+`, if it knows that the line is removed or added.
pub const DIFF_MARK: char = '\u{fdd4}';

/// The language and the lines of `code` as its page displays them. Removed and added lines make it a diff.
pub fn as_displayed<'a>(language: &'a str, code: &str) -> (&'a str, String) {
    let mut lines: Vec<(Option<char>, &str)> = Vec::new();
    // The mark of the coming lines, and how many they are.
    let mut ahead = (None, 0);
    for line in code.lines() {
        if let Some(marked) = steering_comment(line) {
            ahead = marked;
            continue;
        }
        if language == "mermaid" && MERMAID_STYLING.iter().any(|start| line.trim_start().starts_with(start)) {
            continue;
        }
        let (line, notation) = split_notation(line);
        ahead = notation.unwrap_or(ahead);
        if notation.is_some() && line.trim().is_empty() {
            continue;
        }
        let (own_mark, line) = match line.strip_prefix(DIFF_MARK).and_then(|rest| rest.split_at_checked(1)) {
            Some((mark, line)) => (mark.chars().next(), line),
            None => (None, line),
        };
        lines.push((own_mark.or(ahead.0.filter(|_| ahead.1 > 0)), line));
        ahead.1 = ahead.1.saturating_sub(1);
    }
    let is_diff = lines.iter().any(|(mark, _)| mark.is_some());
    let written = |&(mark, line): &(Option<char>, &str)| {
        if is_diff { format!("{} {line}", mark.unwrap_or(' ')) } else { line.into() }.trim_end().to_owned()
    };
    let code = lines.iter().map(written).collect::<Vec<_>>().join("\n");
    (if is_diff { "diff" } else { language }, code.trim_matches('\n').into())
}

/// Docusaurus's `// highlight-next-line`, and the `// diff-remove` or `// add-start` that sites add to it.
fn steering_comment(line: &str) -> Option<(Option<char>, usize)> {
    let comment = line.trim_matches(|c: char| !c.is_alphanumeric());
    let reaches = [("-next-line", 1), ("-start", usize::MAX), ("-end", 0)];
    let reach = reaches.iter().find_map(|&(ending, count)| Some((comment.strip_suffix(ending)?, count)));
    let (name, count) = reach.or(comment.starts_with("diff-").then_some((comment, 1)))?;
    let mark = match name.strip_prefix("diff-").unwrap_or(name) {
        "highlight" => None,
        "remove" | "removed" | "delete" => Some('-'),
        "add" | "added" | "insert" => Some('+'),
        _ => return None,
    };
    ["//", "#", "/*", "{/*", "<!--", "-- ", "%", ";"]
        .iter()
        .any(|opener| line.trim_start().starts_with(opener))
        .then_some((mark, count))
}

/// Splits off Shiki's `// [!code --]` or `# [!code ++:3]`, and gives its mark and count. Other notations have no mark.
fn split_notation(line: &str) -> (&str, Option<(Option<char>, usize)>) {
    let Some((code, notation)) = line.split_once("[!code ") else { return (line, None) };
    let notation = notation.split(']').next().unwrap_or_default();
    let (name, count) = notation.split_once(':').unwrap_or((notation, "1"));
    let mark = matches!(name, "--" | "++").then(|| char::from(name.as_bytes()[0]));
    let code = code.trim_end();
    let code =
        ["//", "#", "/*", "<!--", "--", ";;", "%"].iter().find_map(|opener| code.strip_suffix(opener)).unwrap_or(code);
    (code, Some((mark, count.parse().unwrap_or(1))))
}

/// `code` with the marks that its fence gives, as in Expressive Code's `del={2} ins={3-5}`. `del="old"` is struck text.
pub fn with_fence_marks(info: &str, mut code: String) -> String {
    let mut marked = Vec::new();
    for (key, mark) in [(" del=", '-'), (" ins=", '+')] {
        for value in info.split(key).skip(1).take(MAX_FENCE_MARKS) {
            match value.split_at_checked(1) {
                Some(("{", lines)) => {
                    // A label may come first, as in `{"Old":2-4}`.
                    let lines = lines.split('}').next().unwrap_or_default().rsplit(':').next().unwrap_or_default();
                    marked
                        .extend(lines.split(',').take(MAX_FENCE_MARKS).filter_map(|it| Some((line_range(it)?, mark))));
                }
                Some((quote @ ("\"" | "'"), text)) if mark == '-' => {
                    code = code.replace(text.split(quote).next().unwrap_or_default(), "");
                }
                _ => {}
            }
        }
    }
    let with_mark = |(line, number): (&str, usize)| match marked.iter().find(|(range, _)| range.contains(&number)) {
        Some((_, mark)) => format!("{DIFF_MARK}{mark}{line}\n"),
        None => format!("{line}\n"),
    };
    if marked.is_empty() { code } else { code.lines().zip(1..).map(with_mark).collect() }
}

/// `code` without the lines that mdBook hides: those that start with its `hidelines=` prefix, or in Rust with `# `.
pub fn without_hidden_lines(language: &str, info: &str, code: &str) -> String {
    let prefix = info.split([',', ' ']).find_map(|word| word.strip_prefix("hidelines=")).filter(|it| !it.is_empty());
    let is_hidden = |line: &str| match prefix {
        Some(prefix) => line.starts_with(prefix),
        None => language == "rust" && (line == "#" || line.starts_with("# ")),
    };
    code.lines().filter(|line| !is_hidden(line.trim())).collect::<Vec<_>>().join("\n")
}

fn line_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
}

/// `code` between fences that nothing in it can close. `title` may be empty.
pub fn fenced(language: &str, title: &str, code: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
    let title = one_line(&title.replace('`', "").replace('"', "'"));
    if title.is_empty() {
        return format!("{fence}{language}\n{code}\n{fence}");
    }
    let language = if language.is_empty() { "text" } else { language };
    format!("{fence}{language} title=\"{}\"\n{code}\n{fence}", truncate_title(&title).unwrap_or(title))
}

pub fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

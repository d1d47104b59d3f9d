//! The block structure of Markdown: paragraphs, headings, quotes, lists, tables and code.

use super::renderer::{MAX_DEPTH, Renderer};
use crate::direction::direction;
use crate::tree::{Element, Node};
use crate::{byte_offset, code_span, formula, run};

/// How a line opens a block.
#[derive(Clone, Copy, PartialEq)]
enum Opener<'t> {
    Blank,
    Fence(&'t str),
    /// With its level, from 1.
    Heading(usize, &'t str),
    Rule,
    Quote,
    /// `sign` is the bullet, or what follows the number. The item's text starts `width` bytes into the line.
    Item {
        sign: u8,
        number: Option<u32>,
        width: usize,
    },
    Text,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn unindent(line: &str, most: usize) -> &str {
    &line[indent(line).min(most)..]
}

fn opener(line: &str) -> Opener<'_> {
    let text = &line[indent(line)..];
    let Some(&first) = text.as_bytes().first() else { return Opener::Blank };
    let (signs, after) = text.split_at(run(text).len());
    let is_rule = text.bytes().all(|b| b == first || b == b' ') && text.bytes().filter(|&b| b == first).count() >= 3;
    match first {
        b'`' | b'~' if signs.len() >= 3 && !after.contains('`') => Opener::Fence(signs),
        b'#' if signs.len() <= 6 && after.starts_with(' ') => Opener::Heading(signs.len(), after.trim()),
        b'-' | b'*' | b'_' if is_rule => Opener::Rule,
        b'>' => Opener::Quote,
        _ => item(line, text).unwrap_or(Opener::Text),
    }
}

fn item<'t>(line: &str, text: &str) -> Option<Opener<'t>> {
    let digits = text.bytes().take(9).take_while(u8::is_ascii_digit).count();
    let signs: &[u8] = if digits == 0 { b"-*+" } else { b".)" };
    let sign = *text.as_bytes().get(digits).filter(|sign| signs.contains(sign))?;
    let after = &text[digits + 1..];
    let width = line.len() - after.len() + indent(after).min(4);
    (indent(after) > 0 || after.is_empty()).then(|| Opener::Item { sign, number: text[..digits].parse().ok(), width })
}

/// The cells of a row that should have `count`. Models forget to escape the bars in code and formulas, so those are
/// passed over unless that leaves too few cells. Text beyond the last cell stays in it.
fn cells(row: &str, count: usize) -> Vec<&str> {
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    let row = row.strip_suffix('|').filter(|row| !row.ends_with('\\')).unwrap_or(row);
    let mut bars = bars_of(row, true);
    if bars.len() + 1 < count {
        bars = bars_of(row, false);
    }
    let (mut cells, mut start) = (Vec::new(), 0);
    for &at in bars.iter().take(count - 1) {
        cells.push(row[start..at].trim());
        start = at + 1;
    }
    cells.push(row[start..].trim());
    cells
}

fn bars_of(row: &str, skips_spans: bool) -> Vec<usize> {
    let (mut bars, mut at) = (Vec::new(), 0);
    while let Some(found) = row[at..].find(['|', '\\', '`', '$']) {
        at += found;
        let rest = &row[at..];
        at += match rest.as_bytes()[0] {
            b'|' => {
                bars.push(at);
                1
            }
            b'\\' => byte_offset(rest, 2),
            _ if !skips_spans => run(rest).len(),
            b'`' => code_span(rest).unwrap_or(run(rest).len()),
            _ => formula(rest).unwrap_or(run(rest).len()),
        };
    }
    bars
}

/// The rulers of a table's columns, if `lines` open with its header.
fn columns<'t>(lines: &[&'t str]) -> Option<Vec<&'t str>> {
    let [header, rulers, ..] = lines else { return None };
    let is_ruler = rulers.contains('|') && rulers.contains('-') && rulers.bytes().all(|b| b"|-: \t".contains(&b));
    let rulers = is_ruler.then(|| cells(rulers, usize::MAX))?;
    (cells(header, rulers.len()).len() == rulers.len()).then_some(rulers)
}

/// Gives a block the direction of its prose.
fn directed(block: Element) -> Element {
    let mut prose = String::new();
    block.prose(&mut prose);
    match direction(&prose) {
        Some(direction) => block.attr("dir", direction),
        None => block,
    }
}

impl Renderer<'_> {
    /// Adds the blocks of `lines` to `parent`.
    pub(super) fn blocks(&self, parent: &mut Element, mut lines: &[&str], depth: usize) {
        while let Some(&line) = lines.first() {
            let (block, used) = match opener(line) {
                Opener::Blank => {
                    lines = &lines[1..];
                    continue;
                }
                Opener::Text if depth == 0 && indent(line) >= 4 && !self.answer.quoted => self.indented_code(lines),
                Opener::Fence(fence) => self.fenced_code(lines, fence),
                Opener::Heading(level, title) => (self.text_block(self.heading(level), "", title), 1),
                Opener::Rule => (Element::new("hr", ""), 1),
                Opener::Quote if depth < MAX_DEPTH => self.quote(lines, depth),
                Opener::Item { sign, number, .. } if depth < MAX_DEPTH => self.list(lines, sign, number, depth),
                _ => self.table(lines).unwrap_or_else(|| self.paragraph(lines)),
            };
            parent.push(block);
            lines = &lines[used..];
        }
    }

    /// Reads `lines` as nothing but fenced code and paragraphs.
    pub(super) fn code_and_paragraphs(&self, mut lines: &[&str]) -> Vec<Node> {
        let mut blocks = Vec::new();
        while let Some(&first) = lines.first() {
            let (block, used) = match opener(first) {
                Opener::Blank => {
                    lines = &lines[1..];
                    continue;
                }
                Opener::Fence(fence) if fence.starts_with('`') => self.fenced_code(lines, fence),
                _ => {
                    let mut dollars = first.matches("$$").count();
                    let goes_on = |line: &&&str| {
                        let is_in_formula = dollars % 2 == 1;
                        dollars += line.matches("$$").count();
                        is_in_formula || !matches!(opener(line), Opener::Blank | Opener::Fence(_))
                    };
                    let count = 1 + lines[1..].iter().take_while(goes_on).count();
                    (self.text_block("p", "", self.slice_of(&lines[..count])), count)
                }
            };
            blocks.push(Node::Element(block));
            lines = &lines[used..];
        }
        blocks
    }

    /// The source from the first of `lines` to the last. There must be one.
    fn slice_of(&self, lines: &[&str]) -> &str {
        let last = lines[lines.len() - 1];
        self.source[self.offset(lines[0])..self.offset(last) + last.len()].trim()
    }

    /// The tag of a heading. Above them all stands the panel's title, an `h2`.
    fn heading(&self, level: usize) -> &'static str {
        if self.keeps_levels { ["h3", "h4", "h5", "h6"][level.min(4) - 1] } else { "h3" }
    }

    fn text_block(&self, tag: &'static str, class: &str, text: &str) -> Element {
        directed(self.inline(Element::new(tag, class), text, 0))
    }

    fn paragraph(&self, lines: &[&str]) -> (Element, usize) {
        let is_underline =
            |line: &str| ["==", "--"].iter().any(|s| line.starts_with(s)) && run(line) == line.trim_end();
        let (mut count, mut dollars, mut environments) = (1, 0, 0);
        while let Some(&line) = lines.get(count) {
            // The lines of a formula may open with `-`, `+` or `|`.
            let edges = ["$$", "\\begin{", "\\end{"].map(|edge| lines[count - 1].matches(edge).count());
            dollars += edges[0];
            environments = (environments + edges[1]).saturating_sub(edges[2]);
            let goes_on = match opener(line) {
                Opener::Blank => false,
                _ if dollars % 2 == 1 || environments > 0 => true,
                // A line that a year happens to open is no list.
                Opener::Item { number: Some(number), .. } => number != 1,
                Opener::Text => !is_underline(line) && columns(&lines[count..]).is_none(),
                _ => false,
            };
            if !goes_on {
                break;
            }
            count += 1;
        }
        let text = self.slice_of(&lines[..count]);
        let is_heading = lines.get(count).is_some_and(|next| is_underline(next));
        (self.text_block(if is_heading { self.heading(2) } else { "p" }, "", text), count + usize::from(is_heading))
    }

    fn indented_code(&self, lines: &[&str]) -> (Element, usize) {
        let inside = lines.iter().take_while(|line| indent(line) >= 4 || opener(line) == Opener::Blank);
        let code: Vec<_> = inside.map(|line| unindent(line, 4)).collect();
        (self.code_block(&code, "", ""), code.len())
    }

    fn fenced_code(&self, lines: &[&str], fence: &str) -> (Element, usize) {
        let closes = |line: &str| line.starts_with(fence) && run(line) == line;
        let inside = lines[1..].iter().take_while(|line| !closes(line.trim()));
        let code: Vec<_> = inside.map(|line| unindent(line, indent(lines[0]))).collect();
        let info = lines[0].trim()[fence.len()..].trim();
        let language = info.split([' ', ',', '{']).next().unwrap_or_default();
        let title = info.split_once("title=\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or(language);
        let used = lines.len().min(code.len() + 2);
        if language == "math" && !code.is_empty() {
            let mut block = Element::new("p", "");
            // Half a formula would show as raw TeX.
            if used > code.len() + 1 || !self.answer.streaming {
                self.display_maths(&mut block, self.slice_of(&code));
            }
            return (block, used);
        }
        (self.code_block(&code, language, title), used)
    }

    fn quote(&self, lines: &[&str], depth: usize) -> (Element, usize) {
        let inside: Vec<_> =
            lines.iter().map_while(|line| Some(unindent(line.trim_start().strip_prefix('>')?, 1))).collect();
        let mut quote = Element::new("blockquote", "");
        Self { quotes: self.quotes + 1, ..self.clone() }.blocks(&mut quote, &inside, depth + 1);
        (directed(quote), inside.len())
    }

    fn list(&self, lines: &[&str], list_sign: u8, first: Option<u32>, depth: usize) -> (Element, usize) {
        let mut list = match first {
            Some(first) => Element::new("ol", "").attr("start", &first.to_string()),
            None => Element::new("ul", ""),
        };
        let (mut used, mut previous) = (0, first);
        while let Some(Opener::Item { sign, width, number }) = lines.get(used).map(|line| opener(line))
            && sign == list_sign
        {
            let margin = indent(lines[used]);
            let mut inside = vec![&lines[used][width..]];
            for (&above, &line) in lines[used..].iter().zip(&lines[used + 1..]) {
                // Models indent by two spaces or by a tab, whatever the marker's width.
                let is_indented = indent(line) >= margin + 2 || (indent(line) > margin && line.starts_with('\t'));
                let is_run_on = opener(line) == Opener::Text && opener(above) != Opener::Blank;
                if !(is_indented || is_run_on || opener(line) == Opener::Blank) {
                    break;
                }
                inside.push(unindent(line, if line.starts_with('\t') { margin + 1 } else { width }));
            }
            let mut item = Element::new("li", "");
            // A book's list may skip numbers or count down. Only one number throughout, as models write it, counts up.
            if let Some(number) = number.filter(|&it| previous != Some(it) && previous != it.checked_sub(1)) {
                item = item.attr("value", &number.to_string());
            }
            previous = number;
            self.blocks(&mut item, &inside, depth + 1);
            list.push(item);
            used += inside.len();
        }
        (directed(list), used)
    }

    fn table(&self, lines: &[&str]) -> Option<(Element, usize)> {
        let rulers = columns(lines)?;
        let body = lines[2..].iter().take_while(|line| opener(line) != Opener::Blank && line.contains('|'));
        let (mut table, inside) = (Element::new("table", ""), Self { is_in_table: true, ..self.clone() });
        for line in lines[..1].iter().chain(body) {
            let mut row = Element::new("tr", "");
            for (cell, ruler) in cells(line, rulers.len()).into_iter().zip(&rulers) {
                let align = match (ruler.starts_with(':'), ruler.ends_with(':')) {
                    (true, true) => "center",
                    (false, true) => "end",
                    _ => "",
                };
                row.push(inside.text_block(if table.children.is_empty() { "th" } else { "td" }, align, cell));
            }
            table.push(row);
        }
        let used = table.children.len() + 1;
        Some((self.scrollable("div", "table", "table").child(directed(table)), used))
    }
}

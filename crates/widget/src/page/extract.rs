//! Makes a quote of a range of the page: its text, widened if it is short, and its place.

use askbook_text::selection;
use leptos::prelude::*;
use web_sys::{Element, Node, Range, Url};

use super::markup::{BLOCKS, CHAPTER_TEXT, FORMULA, LINES};
use super::reader::{CELL_END, Form, fenced, read, read_whole};
use crate::browser::{address, dom};
use crate::quote::Quote;

/// The fewest characters that the library accepts as a selection.
const MIN_CHARS: usize = 10;
/// A question names what is in focus, and has a limit of its own.
const MAX_FOCUS_CHARS: usize = 80;
const MAX_ROW_CHARS: usize = 1000;

/// The quote for a range of the page, if it holds any text.
pub fn quote(range: &Range) -> Option<Quote> {
    let range = range.clone_range();
    let (start, end) = (range.start_container().ok()?, range.end_container().ok()?);
    if let Some(formula) = whole_formula(&start) {
        range.set_start_before(&formula).ok()?;
    }
    if let Some(formula) = whole_formula(&end) {
        range.set_end_after(&formula).ok()?;
    }
    let selected = read(&range, Form::Words);
    let words = selected.trim();
    if words.is_empty() {
        return None;
    }
    let mut quote = place_of(&range)?;
    quote.text = read(&range, Form::Whole).trim().to_owned();

    let is_formula = words.starts_with('$') && words.ends_with('$');
    let is_short = if is_formula { words.chars().count() < MIN_CHARS } else { selection::is_word_or_two(words) };
    let wider = row_of(&range).or_else(|| if is_short { widened(&range) } else { None });
    if let Some(wider) = wider.filter(|wider| *wider != quote.text && wider.len() > words.len()) {
        quote.text = wider;
        quote.focuses.extend((words.chars().count() <= MAX_FOCUS_CHARS).then(|| words.to_owned()));
    }
    if quote.text.chars().count() < MIN_CHARS {
        let heading =
            if quote.section == quote.text || quote.section.is_empty() { &quote.title } else { &quote.section };
        let gap = if quote.text.contains('\n') { '\n' } else { ' ' };
        quote.text = format!("{heading}:{gap}{}", quote.text);
    }
    Some(quote)
}

/// The element in which a range's sentence lies.
pub fn block_of(node: &Node) -> Option<Element> {
    dom::closest(node, "pre").or_else(|| dom::closest(node, &format!("{BLOCKS},{LINES},td,th,body")))
}

fn whole_formula(node: &Node) -> Option<Element> {
    let formula = dom::closest(node, FORMULA)?;
    formula.parent_node().and_then(|parent| whole_formula(&parent)).or(Some(formula))
}

/// For a range inside one cell, its row with the name of each column: "Kind: Sonar; Range: 4 m".
pub(super) fn row_of(range: &Range) -> Option<String> {
    let cell = dom::closest(&range.common_ancestor_container().ok()?, "td,th")?;
    let (row, table) = (cell.parent_element()?, dom::closest(&cell, "table")?);
    let header = dom::find(&table, "thead>tr:last-child").or_else(|| dom::find(&table, "tr:first-child:not(:has(td))"));
    let names = header
        .filter(|header| *header != row)
        .map(|header| read_whole(&header, range, Form::Piece))
        .unwrap_or_default();
    let mut names = names.split(CELL_END).map(str::trim);
    let named = |value: &str| match names.next() {
        Some(name) if !name.is_empty() => format!("{name}: {}", value.trim()),
        _ => value.trim().to_owned(),
    };
    let text = read_whole(&row, range, Form::Piece).split(CELL_END).map(named).collect::<Vec<_>>().join("; ");
    Some(text).filter(|text| text.chars().count() <= MAX_ROW_CHARS)
}

fn widened(range: &Range) -> Option<String> {
    let block = block_of(&range.common_ancestor_container().ok()?)?;
    let (before, after) = (range.clone_range(), range.clone_range());
    before.collapse_with_to_start(true);
    before.set_start(&block, 0).ok()?;
    after.collapse_with_to_start(false);
    after.set_end(&block, block.child_nodes().length()).ok()?;
    let [before, selected, after] =
        [&before, range, &after].map(|piece| read(piece, Form::Piece).replace(CELL_END, " | "));
    Some(match dom::matches(&block, "pre") {
        true => fenced(&block, &selection::widen_to_line(&before, &selected, &after)),
        false => selection::widen(&before, &selected, &after),
    })
}

/// An empty quote that names the page and the heading above the range.
fn place_of(range: &Range) -> Option<Quote> {
    if let Some(text) = dom::closest(&range.start_container().ok()?, CHAPTER_TEXT) {
        let [url, title, section] =
            ["data-url", "data-title", "data-section"].map(|name| text.get_attribute(name).unwrap_or_default());
        return Some(Quote { url, title, section, ..Quote::default() });
    }
    let words_of = |heading: &Element| read_whole(heading, range, Form::Words).trim().to_owned();
    let headings = dom::find_all_in_page("h1,h2,h3,h4");
    let above = headings.iter().rfind(|heading| range.compare_point(heading, 0).is_ok_and(|side| side <= 0));
    let url = Url::new(&address::here()).ok()?;
    url.set_hash(&above.map(Element::id).unwrap_or_default());
    let title =
        headings.iter().find(|heading| dom::matches(heading, "h1")).map_or_else(|| document().title(), words_of);
    let link = format!("{}{}{}", url.pathname(), url.search(), url.hash());
    Some(Quote { url: link, title, section: above.map(words_of).unwrap_or_default(), ..Quote::default() })
}

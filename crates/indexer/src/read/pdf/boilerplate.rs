//! Takes running heads, feet and page numbers out of the margins.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{Line, ends_sentence};
use super::objects::roman;
use super::page::PageText;

/// The share of a page's height that its top or its bottom margin may take.
const MARGIN: f64 = 0.2;
/// Further in, a line needs more to show that it is a head.
const MIDDLE_MARGIN: f64 = 0.125;
/// Hardly any page has its own text this far out.
const OUTER_MARGIN: f64 = 1.0 / 12.0;
const MAX_HEAD_LINES: usize = 3;
/// A head is further than this from the text, or at least further than the text's lines are from each other.
const HEAD_GAP: f64 = 1.7;
/// A line that comes back on fewer pages may be text.
const MIN_REPEATS: usize = 3;
const MAX_ROMAN_PAGE: usize = 50;
/// How the word for a page starts, in the languages that put it before the number.
const PAGE_WORDS: [&str; 12] =
    ["pag", "pág", "pg", "sheet", "seite", "blatt", "sid", "sivu", "str", "sayfa", "стр", "第"];

/// What a line at one height has in common with its like on other pages.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Signature {
    Text(String),
    /// The text around a number, which is this far from the page's.
    Numbered(String, i64),
}

/// How far a line's first and last baseline are from the edge of its page.
#[derive(Clone, Copy)]
struct Depth {
    near: f64,
    far: f64,
}

/// A line that stands apart at the top or the bottom of a page.
struct Candidate {
    page: usize,
    line: usize,
    /// In whole points from the edge.
    height: i64,
    /// The same as a share of the page.
    depth: f64,
    signatures: Vec<Signature>,
}

/// `labels` are the numbers that the pages should print.
pub fn remove(pages: &mut [PageText], labels: &[String]) {
    let from_top = |line: &Line, _| Depth { near: line.baseline, far: line.last_baseline() };
    let from_bottom = |line: &Line, end| Depth { near: end - line.last_baseline(), far: end - line.baseline };
    // A page number may stand apart from a foot that is above it, so the outer margin is looked at again.
    for margin in [MARGIN, OUTER_MARGIN] {
        remove_at_edge(pages, labels, margin, from_top);
        remove_at_edge(pages, labels, margin, from_bottom);
    }
}

fn remove_at_edge(pages: &mut [PageText], labels: &[String], margin: f64, depth: fn(&Line, f64) -> Depth) {
    let (mut candidates, mut text_starts) = (Vec::new(), Vec::new());
    for (number, page) in pages.iter().enumerate() {
        let depths: Vec<Depth> = page.lines.iter().map(|line| depth(line, page.height)).collect();
        let (apart, rest) = split_off_edge(&page.lines, &depths, margin * page.height);
        text_starts.extend(rest.first().map(|&at| depths[at].near));
        let largest = page.lines.iter().map(|line| line.size).fold(0.0, f64::max);
        let large = page.lines.iter().filter(|line| line.size > 0.9 * largest).count();
        let is_only_large = large == 1 && page.lines.len() > 1;
        for (at, line) in apart.into_iter().map(|at| (at, &page.lines[at])) {
            // "Step 3" in large type on page 3 is a heading.
            if !(line.is_note || (is_only_large && line.size == largest)) {
                let (height, depth) = (depths[at].near.round() as i64, depths[at].far / page.height);
                let text = rest.first().map(|&at| &page.lines[at]);
                let may_open_text = text.is_some_and(|it| line.baseline < it.baseline && line.size > 0.95 * it.size);
                let signatures = signatures(line, number as i64, may_open_text && !line.is_row);
                candidates.push(Candidate { page: number, line: at, height, depth, signatures });
            }
        }
    }
    text_starts.sort_by(f64::total_cmp);
    let running = running_lines(pages, labels, &candidates, &text_starts);
    candidates.iter().for_each(|it| pages[it.page].lines[it.line].is_marginal = true);
    for (at, page) in pages.iter_mut().enumerate() {
        let mut lines = 0..;
        page.lines.retain(|_| lines.next().is_some_and(|line| !running.contains(&(at, line))));
    }
}

/// The page and the index of each. `text_starts` tell how near the edge the other text of each page comes, in order.
fn running_lines(
    pages: &[PageText],
    labels: &[String],
    candidates: &[Candidate],
    text_starts: &[f64],
) -> BTreeSet<(usize, usize)> {
    let mut pages_with = BTreeMap::<_, BTreeSet<usize>>::new();
    let mut pages_at = BTreeMap::<_, BTreeSet<usize>>::new();
    for candidate in candidates {
        pages_at.entry(candidate.height).or_default().insert(candidate.page);
        for signature in &candidate.signatures {
            pages_with.entry((candidate.height, signature)).or_default().insert(candidate.page);
        }
    }
    let (mut running, others): (Vec<&Candidate>, Vec<_>) = candidates.iter().partition(|it| {
        let line = &pages[it.page].lines[it.line];
        // "Tip" opens some pages, but at a height where others have their text.
        let pages_with_text = text_starts.partition_point(|&start| start < it.height as f64 + line.size / 2.0);
        let needed = repeats_needed(line, it.depth, text_starts.len()).max(pages_with_text + 1);
        let is_repeated = |signature: &Signature| {
            let repeats = pages_with[&(it.height, signature)].len();
            // This far in, words that differ from page to page are the page's own.
            let is_inner_text = it.depth > MIDDLE_MARGIN && matches!(signature, Signature::Text(_));
            repeats >= needed && !(is_inner_text && repeats < nearly_all(pages_at[&it.height].len()))
        };
        line.text.trim_matches(['-', '–', '—', ' ']) == labels[it.page] || it.signatures.iter().any(is_repeated)
    });
    // Where most pages have a head, that of a short section is one too.
    let mut heads_at = BTreeMap::<i64, BTreeSet<usize>>::new();
    running.iter().for_each(|it| _ = heads_at.entry(it.height).or_default().insert(it.page));
    let is_usual = |height| heads_at.get(&height).is_some_and(|heads| heads.len() * 3 > pages.len().max(15));
    let is_title = |it: &Candidate| !is_sentence(&pages[it.page].lines[it.line]);
    running.extend(others.into_iter().filter(|it| it.depth < OUTER_MARGIN && is_usual(it.height) && is_title(it)));
    running.into_iter().map(|it| (it.page, it.line)).collect()
}

fn repeats_needed(line: &Line, depth: f64, page_count: usize) -> usize {
    if is_sentence(line) {
        // "Contains nuts." closes some pages of a menu. "All rights reserved." is on every page, and further out.
        return if depth < MIDDLE_MARGIN { nearly_all(page_count) } else { usize::MAX };
    }
    if depth < OUTER_MARGIN || page_count == 2 || page_number(&line.text).is_some() { 2 } else { MIN_REPEATS }
}

fn is_sentence(line: &Line) -> bool {
    ends_sentence(&line.text) && !line.is_row
}

fn nearly_all(count: usize) -> usize {
    (count - count / 10).max(2)
}

/// The few lines that are within `margin` of the edge and apart from the others, and those others, nearest first.
fn split_off_edge(lines: &[Line], depths: &[Depth], margin: f64) -> (Vec<usize>, Vec<usize>) {
    let mut order: Vec<usize> = (0..lines.len()).collect();
    order.sort_by(|&a, &b| depths[a].near.total_cmp(&depths[b].near));
    let step = |a: usize, b: usize| (depths[b].near - depths[a].far) / lines[a].size;
    let leading = (1..lines.len()).map(|at| step(at - 1, at).abs()).filter(|&step| step > 1.0).fold(HEAD_GAP, f64::min);
    let gap = HEAD_GAP.min(1.1 * leading.max(1.2));
    let block = order.chunk_by(|&a, &b| step(a, b) < gap).next().unwrap_or_default();
    let is_short = block.chunk_by(|&a, &b| step(a, b) < 0.5).count() <= MAX_HEAD_LINES;
    // A page's only sentences are its text.
    let is_all = block.len() == lines.len() && lines.iter().any(|line| ends_sentence(&line.text));
    let is_apart = is_short && !is_all && block.iter().all(|&at| depths[at].far < margin);
    let rest = order.split_off(if is_apart { block.len() } else { 0 });
    (order, rest)
}

/// A line that `may_open_text` is above the page's text, in type that is no smaller.
fn signatures(line: &Line, page: i64, may_open_text: bool) -> Vec<Signature> {
    let mut signatures = vec![Signature::Text(line.text.clone())];
    let words: Vec<&str> = line.text.split([' ', '/']).filter(|word| !word.is_empty()).take(40).collect();
    for (at, word) in words.iter().enumerate() {
        let Some(number) = page_number(word) else { continue };
        // "Step 2" on the second page counts steps. Only its word tells it from "Page 2".
        if may_open_text && words[..at].last().is_some_and(|word| names_other_than_page(word)) {
            continue;
        }
        signatures.push(Signature::Numbered([&words[..at], &words[at + 1..]].concat().join(" "), number - page));
        // In "22 Intro", "Intro 22" and "Intro 22 / 233", the words change with the chapter.
        let is_at_end = at == 0 || at + 1 == words.len() || (at + 2 == words.len() && line.text.contains('/'));
        if is_at_end && line.table.is_none() && (line.is_row || words.len() <= 4) {
            signatures.push(Signature::Numbered(String::new(), number - page));
        }
    }
    signatures
}

fn names_other_than_page(word: &str) -> bool {
    word.ends_with(char::is_alphabetic) && !PAGE_WORDS.iter().any(|start| word.to_lowercase().starts_with(start))
}

fn page_number(word: &str) -> Option<i64> {
    let as_roman = || (1..=MAX_ROMAN_PAGE).find(|&number| roman(number).eq_ignore_ascii_case(word));
    let may_be_roman = word.chars().all(|c| "ivxlIVXL".contains(c));
    word.parse::<u16>().ok().map(i64::from).or_else(|| Some(may_be_roman.then(as_roman)?? as i64))
}

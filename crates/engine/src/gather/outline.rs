//! Finds entries in a book's outline, and writes it out in bounded space.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use askbook_chat::{Wanted, dedication, sample_evenly};
use askbook_core::{Analyzer, lowercase, plain_words};
use askbook_protocol::{OutlineEntry, OutlineKind, preview};

use crate::meaning::Meaning;

/// A heading that this many pages have is part of their template, as "Summary" and "Learning objectives" are.
pub(super) const BOILERPLATE_PAGES: usize = 4;
const OMISSION: &str = "(Some entries are left out.)\n";
const LABEL_CHARS: usize = 80;
/// A book is described by the first level of its outline that has this many entries.
const FEWEST_CHAPTERS: usize = 4;
/// Each costs a download.
const MOST_CHAPTERS: usize = 40;

/// The labels of the sections that many pages have.
pub(crate) fn boilerplate(outline: &[OutlineEntry]) -> BTreeSet<&str> {
    let mut pages: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for entry in outline.iter().filter(|entry| entry.kind == OutlineKind::Section) {
        pages.entry(&entry.label).or_default().insert(&entry.document_id);
    }
    pages.into_iter().filter(|(_, pages)| pages.len() >= BOILERPLATE_PAGES).map(|(label, _)| label).collect()
}

/// The outline in at most `room` characters, one entry a line. Pages come before sections, and boilerplate last. Among
/// those, what is on the pages `near` comes first, then outer entries before inner ones, and long before short.
pub(crate) fn outline_text(outline: &[OutlineEntry], near: &[&str], room: usize) -> String {
    let line =
        |entry: &OutlineEntry| format!("{}{}\n", " ".repeat(entry.depth as usize), preview(&entry.label, LABEL_CHARS));
    let (boilerplate, mut order) = (boilerplate(outline), Vec::from_iter(0..outline.len()));
    order.sort_by_cached_key(|&at| {
        let OutlineEntry { kind, label, document_id, depth, passage_count, .. } = &outline[at];
        let (is_section, is_near) = (*kind == OutlineKind::Section, near.contains(&document_id.as_str()));
        let length = if *kind == OutlineKind::Group { u32::MAX } else { *passage_count };
        (is_section, is_section && boilerplate.contains(label.as_str()), !is_near, *depth, Reverse(length))
    });
    let mut used = OMISSION.len();
    let fits = |&at: &usize| {
        used += line(&outline[at]).chars().count();
        used <= room
    };
    let shown: BTreeSet<usize> = order.into_iter().take_while(fits).collect();
    let omission = if shown.is_empty() || shown.len() == outline.len() { "" } else { OMISSION };
    shown.into_iter().map(|at| line(&outline[at])).collect::<String>() + omission
}

/// The sections that are named for a question. A term is used most where it is no longer explained, so for a definition
/// they are the first page and section that bear it. For a task, it is the section of `page` that starts with its verb.
pub(crate) fn named_sections<'a>(
    outline: &'a [OutlineEntry],
    meaning: &Meaning,
    page: &str,
    analyzer: &Analyzer,
) -> Vec<&'a OutlineEntry> {
    let subject = &meaning.subject;
    if meaning.wanted != Wanted::Definition {
        let on_page = outline.iter().filter(|it| meaning.wanted == Wanted::Method && it.document_id == page);
        return on_page
            .filter(|it| !subject.is_empty() && analyzer.terms(&it.name).first() == subject.first())
            .take(1)
            .collect();
    }
    // Most labels are ruled out without being analysed.
    let start: String = subject.last().into_iter().flat_map(|term| term.chars().take(3)).collect();
    let best = |kind| {
        let candidates = outline.iter().filter(|entry| entry.kind == kind && lowercase(&entry.name).contains(&start));
        let has_subject = |entry: &&OutlineEntry| {
            let terms = analyzer.terms(&format!("{} {}", entry.title, entry.label));
            subject.iter().all(|term| terms.contains(term))
        };
        let scored = candidates.filter(has_subject).map(|entry| (dedication(&entry.label, subject, analyzer), entry));
        scored.rev().filter(|&(share, _)| share > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    [OutlineKind::Page, OutlineKind::Section].into_iter().filter_map(best).map(|(_, entry)| entry).collect()
}

/// The entries under the one at `at`.
pub fn entries_under(outline: &[OutlineEntry], at: usize) -> &[OutlineEntry] {
    let later = &outline[at + 1..];
    &later[..later.iter().take_while(|entry| entry.depth > outline[at].depth).count()]
}

/// The pages of the entry at `at`: itself, and those under it.
pub(super) fn pages_under(outline: &[OutlineEntry], at: usize) -> impl Iterator<Item = &OutlineEntry> {
    [&outline[at]].into_iter().chain(entries_under(outline, at)).filter(|entry| entry.kind == OutlineKind::Page)
}

/// The pages of a numbered division such as "Part II". Where the sidebar does not nest them, they are in its folder, or
/// else follow its short opening page up to the next such division.
pub(super) fn pages_of_division<'a>(outline: &'a [OutlineEntry], at: usize, word: &str) -> Vec<&'a OutlineEntry> {
    let (own, nested) = (&outline[at], Vec::from_iter(pages_under(outline, at)));
    let filed = filed_under(outline, word, &own.number, &own.document_id);
    if nested.len() != 1 || own.kind != OutlineKind::Page {
        return nested;
    } else if filed.len() > 1 && filed.contains(&own) {
        return nested.into_iter().chain(filed.into_iter().filter(|&page| page != own)).collect();
    }
    let is_opening = own.passage_count <= 2 && starts_with_word(own, word);
    let later = outline[at + 1..].iter().filter(|entry| is_opening && entry.kind != OutlineKind::Section);
    let later = later.take_while(|entry| entry.depth >= own.depth && !starts_with_word(entry, word));
    nested.into_iter().chain(later.filter(|entry| entry.kind == OutlineKind::Page)).collect()
}

fn starts_with_word(entry: &OutlineEntry, word: &str) -> bool {
    [&entry.label, &entry.title].iter().any(|it| plain_words(it).trim_start().starts_with(word))
}

/// A number as figures with no leading zero, so that `II`, `02` and `2` are the same.
fn figures(number: &str) -> String {
    let roman = "I II III IV V VI VII VIII IX X XI XII".split(' ').position(|it| it == number);
    roman.map_or_else(|| number.trim_start_matches('0').into(), |at| (at + 1).to_string())
}

/// The first page of each of the book's chapters.
pub(super) fn chapter_openings(outline: &[OutlineEntry]) -> Vec<&OutlineEntry> {
    let mut openings: Vec<&OutlineEntry> = Vec::new();
    for depth in 0..=outline.iter().map(|entry| entry.depth).max().unwrap_or(0) {
        let chapters = (0..outline.len()).filter(|&at| outline[at].depth <= depth);
        openings = chapters.filter_map(|at| pages_under(outline, at).next()).collect();
        openings.dedup_by_key(|page| &page.document_id);
        if openings.len() >= FEWEST_CHAPTERS {
            break;
        }
    }
    if openings.len() > MOST_CHAPTERS {
        // In a flat folder, `ch04-01` and `ch04-02` are one chapter.
        openings.dedup_by_key(|page| up_to_first_number(&page.path));
    }
    sample_evenly(&mut openings, MOST_CHAPTERS);
    openings
}

fn up_to_first_number(path: &str) -> &str {
    let rest = path.trim_start_matches(|c: char| !c.is_ascii_digit()).trim_start_matches(|c: char| c.is_ascii_digit());
    &path[..path.len() - rest.len()]
}

/// The entry that a reader on `open_page` means by a word such as "chapter" and a number.
pub(super) fn numbered(outline: &[OutlineEntry], word: &str, number: &str, open_page: &str) -> Option<usize> {
    let top_of = |at: usize| outline[..=at].iter().rposition(|entry| entry.depth == 0);
    let open_top = outline.iter().position(|entry| entry.kind == OutlineKind::Page && entry.document_id == open_page);
    let is_one_page = outline.iter().filter(|entry| entry.kind == OutlineKind::Page).count() == 1;
    let fit = |at: usize| {
        let entry = &outline[at];
        let has_word = starts_with_word(entry, word);
        let is_page = entry.kind != OutlineKind::Section;
        let is_eligible = is_page || is_one_page || word == "section" || plain_words(&entry.label).contains(word);
        let is_near = open_top.and_then(top_of) == top_of(at);
        is_eligible.then_some((has_word, is_near, is_page, entry.document_id == open_page, u32::MAX - entry.depth))
    };
    let is_numbered = |&at: &usize| figures(&outline[at].number) == figures(number);
    let candidates = (0..outline.len()).rev().filter(|&at| !outline[at].number.is_empty()).filter(is_numbered);
    candidates.filter_map(|at| Some((fit(at)?, at))).max_by_key(|&(fit, _)| fit).map(|(_, at)| at)
}

/// The pages whose file or folder bears the number, as `03-sensors.md` and `ch03/intro.md` do. Where several volumes
/// have such pages, they are those of the volume with the page `near`, or else of the first.
pub(super) fn filed_under<'a>(
    outline: &'a [OutlineEntry],
    word: &str,
    number: &str,
    near: &str,
) -> Vec<&'a OutlineEntry> {
    let bears_it = |name: &str| {
        let (prefix, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        word.starts_with(prefix.trim_end_matches(['-', '_']))
            && !digits.is_empty()
            && figures(digits) == figures(number)
    };
    let volume_of = |page: &'a OutlineEntry| {
        let start = page.path[..page.path.find(|c: char| c.is_ascii_digit())?].rfind('/').map_or(0, |at| at + 1);
        let (volume, rest) = page.path.split_at(start);
        bears_it(rest.split('/').next()?).then_some((volume, page))
    };
    let pages = outline.iter().filter(|entry| entry.kind == OutlineKind::Page);
    let near = pages.clone().find(|page| page.document_id == near).map_or("", |page| &page.path);
    let filed = Vec::from_iter(pages.filter_map(volume_of));
    let volume =
        filed.iter().map(|&(volume, _)| volume).rev().max_by_key(|it| near.starts_with(it).then_some(it.len()));
    filed.into_iter().filter(|&(own, _)| Some(own) == volume).map(|(_, page)| page).collect()
}

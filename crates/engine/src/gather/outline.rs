//! Finds entries in a book's outline, and writes it out in bounded space.

use askbook_chat::sample_evenly;
use askbook_core::plain_words;
use askbook_protocol::{OutlineEntry, OutlineKind, preview};

const LABEL_CHARS: usize = 80;
/// A book is described by the first level of its outline that has this many entries.
const FEWEST_CHAPTERS: usize = 4;
/// Each costs a download.
const MOST_CHAPTERS: usize = 40;

/// The outline in at most `room` characters, one entry a line. Pages come before sections, and outer entries before
/// inner ones; the first level that does not fit is thinned out evenly.
pub(crate) fn outline_text(outline: &[OutlineEntry], mut room: usize) -> String {
    let line =
        |entry: &OutlineEntry| format!("{}{}\n", " ".repeat(entry.depth as usize), preview(&entry.label, LABEL_CHARS));
    let mut is_shown = vec![false; outline.len()];
    let deepest = outline.iter().map(|entry| entry.depth).max().unwrap_or(0);
    for (of_sections, depth) in [false, true].into_iter().flat_map(|it| (0..=deepest).map(move |depth| (it, depth))) {
        let is_of_level =
            |entry: &OutlineEntry| entry.depth == depth && (entry.kind == OutlineKind::Section) == of_sections;
        let mut level: Vec<usize> = (0..outline.len()).filter(|&at| is_of_level(&outline[at])).collect();
        let length = |at: &usize| line(&outline[*at]).chars().count();
        let (count, needed) = (level.len(), level.iter().map(length).sum::<usize>());
        let is_last = needed > room;
        if is_last {
            sample_evenly(&mut level, room / needed.div_ceil(count));
        }
        for at in level {
            if let Some(left) = room.checked_sub(length(&at)) {
                (room, is_shown[at]) = (left, true);
            }
        }
        if is_last {
            break;
        }
    }
    outline.iter().zip(is_shown).filter(|&(_, is_shown)| is_shown).map(|(entry, _)| line(entry)).collect()
}

/// The pages of the entry at `at`: itself, and those under it.
pub(super) fn pages_under(outline: &[OutlineEntry], at: usize) -> impl Iterator<Item = &OutlineEntry> {
    let under = outline[at + 1..].iter().take_while(move |entry| entry.depth > outline[at].depth);
    [&outline[at]].into_iter().chain(under).filter(|entry| entry.kind == OutlineKind::Page)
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
        let has_word = [&entry.label, &entry.title].iter().any(|it| plain_words(it).trim_start().starts_with(word));
        let is_page = entry.kind != OutlineKind::Section;
        let is_eligible = is_page || is_one_page || word == "section" || plain_words(&entry.label).contains(word);
        let is_near = if is_page { open_top.and_then(top_of) == top_of(at) } else { entry.document_id == open_page };
        is_eligible.then_some((has_word, is_near, is_page, u32::MAX - entry.depth))
    };
    let is_numbered = |&at: &usize| outline[at].number.trim_start_matches('0') == number.trim_start_matches('0');
    let candidates = (0..outline.len()).rev().filter(|&at| !outline[at].number.is_empty()).filter(is_numbered);
    candidates.filter_map(|at| Some((fit(at)?, at))).max_by_key(|&(fit, _)| fit).map(|(_, at)| at)
}

/// The pages whose file or folder bears the number, as `03-sensors.md` and `ch03/intro.md` do.
pub(super) fn filed_under<'a>(outline: &'a [OutlineEntry], word: &str, number: &str) -> Vec<&'a OutlineEntry> {
    let bears_it = |name: &str| {
        let (prefix, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        word.starts_with(prefix.trim_end_matches(['-', '_'])) && digits.trim_start_matches('0') == number
    };
    let numbered_name = |path: &'a str| path.split('/').find(|name| name.contains(|c: char| c.is_ascii_digit()));
    let pages = outline.iter().filter(|entry| entry.kind == OutlineKind::Page);
    pages.filter(|page| numbered_name(&page.path).is_some_and(bears_it)).collect()
}

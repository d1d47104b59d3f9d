//! Chooses the sections of a page that are worth suggesting.

use std::collections::{BTreeMap, BTreeSet};

use askbook_chat::sample_evenly;
use askbook_core::{blocks_of, plain_words};
use askbook_protocol::{BlockKind, Filter, OutlineEntry, OutlineKind, Passage, Problem};

use super::continues;
use super::outline::{BOILERPLATE_PAGES, entries_under};
use crate::ports::Pages;

const MOST_TOPICS: usize = 4;
/// "See also" and "Next steps" are shorter.
const FEWEST_CHARS: usize = 200;
/// How many sections at the top of a page may say what is to come, and how many at its foot may lead elsewhere.
const OPENING_SECTIONS: usize = 2;
const CLOSING_SECTIONS: usize = 3;
/// Written as prose, in a book too small to repeat them, these have nothing but their names to be known by.
const TEMPLATE_NAMES: [&str; 2] = ["learning objectives", "further reading"];

/// Titles of sections from across `page`, which is given by its path or URL. None if the index has no such page.
pub async fn topics(book: &dyn Pages, page: &str) -> Result<Vec<String>, Problem> {
    let passages = book.passages(page, 0..u32::MAX).await?;
    let Some(first) = passages.first() else { return Ok(Vec::new()) };
    // Suggestions are not worth failing for.
    let outline = book.outline(&Filter::default()).await.unwrap_or_default();
    let template = template_sections(&outline, &first.document_id);
    let sections: Vec<_> = passages.chunk_by(continues).filter(|it| it[0].section != it[0].title).collect();
    let mut titles = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        let title = &section[0].section;
        let is_long = section.iter().map(|passage| passage.text.len()).sum::<usize>() >= FEWEST_CHARS;
        let is_at_edge = at < OPENING_SECTIONS || at + CLOSING_SECTIONS >= sections.len();
        let is_template = template.contains(title.as_str()) || (is_at_edge && is_mostly_list(section));
        if is_long && !is_template && !titles.contains(title) {
            titles.push(title.clone());
        }
    }
    if titles.is_empty() && first.title != first.document_id {
        titles.push(first.title.clone());
    }
    sample_evenly(&mut titles, MOST_TOPICS);
    Ok(titles)
}

/// The labels of the sections of `page` whose names recur across the book, with those of the sections under them.
fn template_sections<'a>(outline: &'a [OutlineEntry], page: &str) -> BTreeSet<&'a str> {
    let sections = || outline.iter().enumerate().filter(|(_, entry)| entry.kind == OutlineKind::Section);
    let mut pages: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for (_, entry) in sections() {
        pages.entry(plain_words(&entry.name)).or_default().insert(&entry.document_id);
    }
    // In a small book, half of the pages are as many.
    let page_count = outline.iter().filter(|entry| entry.kind == OutlineKind::Page).count();
    let many = page_count.div_ceil(2).clamp(2, BOILERPLATE_PAGES);
    let is_template = |name: String| pages[&name].len() >= many || TEMPLATE_NAMES.contains(&name.trim());
    let own = sections().filter(|(_, entry)| entry.document_id == page && is_template(plain_words(&entry.name)));
    own.flat_map(|(at, entry)| [entry].into_iter().chain(entries_under(outline, at))).map(|it| &*it.label).collect()
}

/// Whether a section is little but a list, as aims, exercises and links are. An index keeps only a link's words.
fn is_mostly_list(section: &[Passage]) -> bool {
    let blocks = section.iter().flat_map(|passage| blocks_of(&passage.text, &passage.blocks));
    let is_heading = |kind| kind == BlockKind::Heading;
    let blocks = blocks.map(|(bytes, block)| (block.kind, bytes.len())).skip_while(|it| is_heading(it.0));
    let (mut listed, mut other) = (0, 0);
    // A short section shares its passage with the next.
    for (kind, length) in blocks.take_while(|it| !is_heading(it.0)) {
        *(if kind == BlockKind::List { &mut listed } else { &mut other }) += length;
    }
    listed > 2 * other
}

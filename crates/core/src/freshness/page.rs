//! A page as a run of words under their headings, which is the same however the page is cut or its prose is wrapped.

use std::ops::Range;

use askbook_protocol::{BlockKind, CitedText, Heading, Passage, letters};

use crate::blocks::hash_heading;
use crate::{blocks_of, bullet_length, content_hash, is_unspaced};

/// The words of a page's passages, each once and without the headings.
pub(super) struct Page<'a> {
    pub words: Vec<Word<'a>>,
    /// A hash of the words under each heading.
    section_hashes: Vec<u64>,
    /// The letters of each heading.
    headings: Vec<String>,
}

pub(super) struct Word<'a> {
    text: &'a str,
    /// The space before it where that has a meaning: in code, and before a list's bullet.
    space: Option<Space<'a>>,
    /// Whether a passage may end before it, whatever the word before it is.
    starts_part: bool,
    /// The character of the document at which it starts.
    start: u32,
    /// The number of its section.
    section: usize,
    passage: &'a Passage,
    inner_heading: Option<&'a Heading>,
}

/// The white space before a word on its line.
#[derive(Clone, Copy, PartialEq)]
struct Space<'a> {
    starts_line: bool,
    text: &'a str,
}

impl<'a> Word<'a> {
    pub fn heading(&self) -> &'a str {
        self.inner_heading.map_or(&self.passage.section, |heading| &heading.title)
    }

    pub fn link(&self) -> String {
        self.inner_heading.map_or_else(|| self.passage.url.clone(), |heading| self.passage.link_to(&heading.anchor))
    }
}

impl<'a> Page<'a> {
    pub fn new(passages: &'a [Passage]) -> Self {
        let mut page = Self { words: Vec::new(), section_hashes: Vec::new(), headings: Vec::new() };
        let mut done = 0;
        for passage in passages {
            page.add(passage, done);
            done = done.max(passage.end);
        }
        page.section_hashes = page.words.chunk_by(|a, b| a.section == b.section).map(hash_of_words).collect();
        page
    }

    /// Adds the words from the document's character `done` on. Those before it are an overlap.
    fn add(&mut self, passage: &'a Passage, done: u32) {
        let (text, first_word) = (&passage.text, self.words.len());
        let titles = passage.inner_headings.iter().map(|heading| &heading.title).chain([&passage.section]);
        self.headings.extend(titles.map(|title| letters(title)));
        let blocks = blocks_of(text, &passage.blocks);
        let (mut byte, mut start, mut previous_block) = (0, passage.start, None);
        for (bytes, mut space) in words_of(text) {
            start = start.saturating_add(text[byte..bytes.start].chars().count() as u32);
            byte = bytes.start;
            let number = blocks.partition_point(|(range, _)| range.end <= byte);
            let Some((range, block)) = blocks.get(number) else { break };
            let starts_block = previous_block.replace(number) != Some(number);
            if block.kind == BlockKind::Heading && starts_block {
                self.headings.push(heading_letters(&text[range.clone()]));
            }
            if start < done || block.kind == BlockKind::Heading {
                continue;
            }
            if byte == 0 && block.kind == BlockKind::List {
                // A passage that starts at a nested item has that item's indentation in its opening, and one that
                // starts inside an item an ellipsis.
                let opening = passage.blocks.first().map_or("", |first| &first.opening);
                space = Space {
                    starts_line: !opening.ends_with("… "),
                    text: &opening[opening.trim_end_matches(' ').len()..],
                };
            }
            let has_meaning = match block.kind {
                BlockKind::Code => !text[byte..].starts_with("```") && !text[byte..].starts_with("~~~"),
                BlockKind::List => space.starts_line && bullet_length(&format!("{} ", &text[bytes.clone()])).is_some(),
                _ => false,
            };
            let mut word = Word {
                text: &text[bytes],
                space: has_meaning.then_some(space),
                starts_part: starts_block || self.words.len() == first_word || (has_meaning && space.starts_line),
                start,
                section: 0,
                passage,
                inner_heading: passage.inner_headings.iter().rfind(|heading| heading.offset <= byte),
            };
            if let Some(last) = self.words.last() {
                word.section = last.section + usize::from(last.heading() != word.heading());
            }
            self.words.push(word);
        }
    }

    /// Which of the words one of the page's own passages has.
    pub fn place_of(&self, passage: &Passage) -> Range<usize> {
        let before = |character: u32| self.words.partition_point(|word| word.start < character);
        before(passage.start)..before(passage.end)
    }

    /// A fingerprint of the sections that these words stand in, less their headings.
    /// Stored references hold it, so the way that it is made must never change.
    pub fn hash_around(&self, place: &Range<usize>) -> u32 {
        let sections = self.words.get(place.clone()).unwrap_or_default().chunk_by(|a, b| a.section == b.section);
        let bytes: Vec<u8> = sections.flat_map(|words| self.section_hashes[words[0].section].to_le_bytes()).collect();
        content_hash(&bytes) as u32
    }

    /// Each place that has the words of a stored passage.
    pub fn places_with(&self, CitedText { opening, full_text: text, section, .. }: &CitedText) -> Vec<Range<usize>> {
        let whole = format!("{opening}{text}");
        let mut headings = blocks_of(&whole, &[]);
        // Its own, and those before its first words, only say where it stood. Another that the page lacks is an edit.
        let mut is_leading = true;
        headings.retain(|(range, block)| {
            let title = (block.kind == BlockKind::Heading).then(|| heading_letters(&whole[range.clone()]));
            is_leading &= title.is_some();
            is_leading || title.is_some_and(|title| title == letters(section) || self.headings.contains(&title))
        });
        let is_heading = |byte: usize| headings.iter().any(|(range, _)| range.contains(&(opening.len() + byte)));
        let cited: Vec<_> = words_of(text).filter(|(bytes, _)| !is_heading(bytes.start)).collect();
        let is_same = |(word, (bytes, space)): (&Word, &(Range<usize>, Space))| {
            // A passage is cut from the space before it.
            word.text == &text[bytes.clone()] && (bytes.start == 0 || word.space.is_none_or(|own| own == *space))
        };
        if cited.is_empty() {
            return Vec::new();
        }
        let runs = self.words.windows(cited.len()).enumerate();
        runs.filter(|(_, run)| run.iter().zip(&cited).all(is_same)).map(|(at, run)| at..at + run.len()).collect()
    }

    /// Whether the page has this heading only above other headings, with no words of its own.
    pub fn has_bare_heading(&self, title: &str) -> bool {
        self.headings.contains(&letters(title)) && self.words.iter().all(|word| word.heading() != title)
    }

    /// Whether the sentence or the line of code that ends these words goes on after them.
    pub fn goes_on_after(&self, place: &Range<usize>) -> bool {
        let Some([last, next]) = self.words.get(place.end.saturating_sub(1)..=place.end) else { return false };
        let closed = last.text.trim_end_matches(['"', '\'', ')', ']', '*', '_', '”', '’', '»']);
        let ends_sentence = closed.ends_with(['.', '!', '?', '|', '…', '。', '！', '？', '۔', '؟', '।']);
        !next.starts_part && (next.space.is_some() || !ends_sentence)
    }
}

fn heading_letters(line: &str) -> String {
    let title = hash_heading(line).map_or(line, |(_, title)| title);
    letters(title.split("{#").next().unwrap_or(title))
}

fn hash_of_words(words: &[Word]) -> u64 {
    let mut text = String::new();
    for word in words {
        let Space { starts_line, text: space } = word.space.unwrap_or(Space { starts_line: false, text: " " });
        text.extend([if starts_line { "\n" } else { "" }, space, word.text]);
    }
    content_hash(text.as_bytes())
}

/// The bytes of each word, with the space before it. Where a script has no spaces, a line may be wrapped anywhere, so
/// each character is a word.
fn words_of(text: &str) -> impl Iterator<Item = (Range<usize>, Space<'_>)> {
    let stands_alone = |c: char| is_unspaced(c) || matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff00}'..='\u{ffef}');
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let gap = &text[end..start];
        let on_line = gap.rsplit(['\n', '\u{c}']).next().unwrap_or(gap);
        let space = Space { starts_line: end == 0 || on_line.len() < gap.len(), text: on_line };
        let length = rest.find(|c: char| c.is_whitespace() || stands_alone(c)).unwrap_or(rest.len());
        end = start + length.max(first.len_utf8());
        Some((start..end, space))
    })
}

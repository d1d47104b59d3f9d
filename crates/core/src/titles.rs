//! Finds the pages and sections whose names a reader has begun to type.

use crate::format::catalog::Catalog;
use crate::text::unaccented_words;
use crate::{Analyzer, is_unspaced};
use askbook_protocol::{OutlineEntry, OutlineKind};
use std::collections::BTreeMap;
use std::ops::Range;

/// What another form of a word is worth, as "Actors" is of "actor". The word itself is worth 1.
const OTHER_FORM: f32 = 0.9;
/// What a longer word is worth if the typed one is a word too, as "Publishing" is for "pub".
const OTHER_WORD: f32 = 0.3;
/// What a name is worth however little of it is typed. All of it adds 1.
const MENTION: f32 = 0.3;
/// A page's very title goes first, whatever other pages say of its words.
const TITLE_FACTOR: f32 = 2.0;
/// A section is worth less than a page of the same name.
const SECTION_FACTOR: f32 = 0.3;

/// A page or a section that the typed words name.
pub(crate) struct TitleMatch<'a> {
    pub entry: &'a OutlineEntry,
    /// The numbers of its passages. There is at least one.
    pub passages: Range<usize>,
    /// Above 0, and greater the more of the name has been typed.
    pub score: f32,
}

/// A name of a page or a section, ready to be compared at every letter.
pub(crate) struct Name {
    /// The position in the outline of what it names.
    entry: usize,
    first_passage: usize,
    /// In [`unaccented_words`].
    words: String,
}

/// A word to look for in names.
pub(crate) struct TypedWord<'a> {
    /// Unaccented.
    pub text: &'a str,
    /// Its stem, if the book has it as a whole word.
    pub stem: Option<String>,
    /// Whether only a sign parts it from the word before, as in `ray.init`. A name must then have them in a row.
    pub is_joined: bool,
}

pub(crate) fn names(outline: &[OutlineEntry], catalog: &Catalog) -> Vec<Name> {
    let starts: BTreeMap<_, _> = catalog.documents.iter().map(|it| (&it.id, it.passages.start)).collect();
    let mut names = Vec::new();
    for (at, entry) in outline.iter().enumerate().filter(|(_, entry)| entry.passage_count > 0) {
        let Some(start) = starts.get(&entry.document_id) else { continue };
        let first_passage = start + entry.first_passage as usize;
        let mut texts =
            if entry.kind == OutlineKind::Page { vec![&entry.title, &entry.name] } else { vec![&entry.label] };
        texts.dedup();
        names.extend(texts.into_iter().map(|text| Name { entry: at, first_passage, words: unaccented_words(text) }));
    }
    names
}

/// The `names` that hold all of `typed`, whole or as the starts of words.
pub(crate) fn matching<'a>(
    typed: &[TypedWord],
    names: &[Name],
    outline: &'a [OutlineEntry],
    analyzer: &Analyzer,
) -> Vec<TitleMatch<'a>> {
    let has_unspaced = typed.iter().any(|word| word.text.contains(is_unspaced));
    // Most names fail this, which is far quicker than a search.
    let has_initial = |name: &Name, word: &TypedWord| {
        let is_initial = |pair: &[u8]| pair[0] == b' ' && word.text.as_bytes().first() == Some(&pair[1]);
        has_unspaced || name.words.as_bytes().windows(2).any(is_initial)
    };
    let mut found = Vec::new();
    for name in names.iter().filter(|name| !typed.is_empty() && typed.iter().all(|word| has_initial(name, word))) {
        let Some(score) = name_score(typed, &name.words, analyzer) else { continue };
        let entry = &outline[name.entry];
        let passages = name.first_passage..name.first_passage + entry.passage_count as usize;
        let factor = match entry.kind {
            OutlineKind::Page if name.words.split(' ').skip(1).eq(typed.iter().map(|word| word.text)) => TITLE_FACTOR,
            OutlineKind::Page => 1.0,
            _ => SECTION_FACTOR,
        };
        found.push(TitleMatch { entry, passages, score: score * factor });
    }
    found
}

fn name_score(typed: &[TypedWord], name: &str, analyzer: &Analyzer) -> Option<f32> {
    let words: Vec<&str> = name.split(' ').skip(1).collect();
    let (mut worth, mut next) = (0.0, 0);
    let mut typed_bytes = vec![0; words.len()];
    for (position, word) in typed.iter().enumerate() {
        let is_placed = |at: usize| !word.is_joined || at == next;
        let is_followed = |at: usize| {
            let joined = typed.get(position + 1).filter(|after| after.is_joined);
            joined.is_none_or(|after| words.get(at + 1).is_some_and(|named| fit(after, named, analyzer).is_some()))
        };
        let fits = (0..words.len()).rev().filter_map(|at| Some((at, fit(word, words[at], analyzer)?)));
        let (at, (own_worth, bytes)) =
            fits.filter(|&(at, _)| is_placed(at) && is_followed(at)).max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        worth += own_worth;
        typed_bytes[at] = bytes;
        next = at + 1;
    }
    // "What is ownership?" is all about ownership, and "Ownership recap" is not.
    let length =
        |(word, &typed): (&&str, &usize)| if typed == 0 && analyzer.is_stop_word(word) { 1 } else { word.len() };
    let share =
        typed_bytes.iter().sum::<usize>() as f32 / words.iter().zip(&typed_bytes).map(length).sum::<usize>() as f32;
    Some(worth / typed.len() as f32 * (MENTION + share))
}

/// What the word `named` of a name is worth for a typed one, and how many of its bytes that accounts for.
fn fit(TypedWord { text, stem, .. }: &TypedWord, named: &str, analyzer: &Analyzer) -> Option<(f32, usize)> {
    let is_begun = named.starts_with(text);
    let is_form = |stem: &String| (is_begun || text.starts_with(named)) && analyzer.stem(named) == *stem;
    match stem {
        _ if named == *text => Some((1.0, named.len())),
        _ if text.contains(is_unspaced) => named.contains(text).then_some((1.0, text.len())),
        Some(stem) if is_form(stem) => Some((OTHER_FORM, named.len())),
        Some(_) => is_begun.then_some((OTHER_WORD, text.len())),
        None => is_begun.then_some((1.0, text.len())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word in capitals is one that the book has, and one after a dot is joined to the word before.
    fn score(typed: &str, name: &str) -> f32 {
        let (analyzer, lower) = (Analyzer::new("en"), typed.to_lowercase());
        let word = |(given, text): (&str, _)| TypedWord {
            text: str::trim_start_matches(text, '.'),
            stem: (given != text).then(|| analyzer.stem(text)),
            is_joined: given.starts_with('.'),
        };
        let typed: Vec<_> = typed.split(' ').zip(lower.split(' ')).map(word).collect();
        name_score(&typed, &unaccented_words(name), &analyzer).unwrap_or(0.0)
    }

    #[track_caller]
    fn check_order(typed: &str, names: &[&str]) {
        let scores: Vec<_> = names.iter().map(|name| score(typed, name)).chain([0.0]).collect();
        assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
    }

    #[test]
    fn a_name_fits_better_the_more_of_it_is_typed() {
        check_order("pate feuil", &["Pâte feuilletée", "Pâte feuilletée inversée"]);
        assert_eq!(["Pâte brisée", "Appâter, feuilles"].map(|name| score("pate feuil", name)), [0.0, 0.0]);
        check_order("OWNERSHIP", &["Ownership", "What is ownership?", "Ownership recap"]);
        check_order("关节", &["关节", "机器人的关节"]);
    }

    #[test]
    fn a_whole_word_beats_its_other_forms_and_those_beat_a_longer_word() {
        check_order("GEAR", &["Gear", "Gears", "How to choose a gear for a slow joint", "Gearbox"]);
        check_order("GEARS", &["Gears", "Gear"]);
    }

    #[test]
    fn the_parts_of_a_compound_name_must_stand_in_a_row() {
        assert!(score("ray .get", "Ray: calling ray.get twice") > 0.0);
        assert_eq!(score("ray .get", "Getting started with Ray"), 0.0);
    }
}

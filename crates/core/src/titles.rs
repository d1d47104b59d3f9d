//! Finds the pages and sections whose names a reader has begun to type.

use crate::format::catalog::Catalog;
use crate::is_unspaced;
use crate::text::unaccented_words;
use askbook_protocol::{OutlineEntry, OutlineKind};

/// A page is worth more than a section of the same name.
const PAGE_FACTOR: f32 = 1.3;

/// A page or a section that the typed words name.
pub(crate) struct TitleMatch<'a> {
    pub entry: &'a OutlineEntry,
    /// The number of its first passage.
    pub passage: usize,
    /// Above 0, and greater the more of the name has been typed.
    pub score: f32,
}

/// A name of a page or a section, ready to be compared at every letter.
pub(crate) struct Name {
    /// The position in the outline of what it names.
    entry: usize,
    passage: usize,
    /// In [`unaccented_words`].
    words: String,
}

pub(crate) fn names(outline: &[OutlineEntry], catalog: &Catalog) -> Vec<Name> {
    let mut names = Vec::new();
    for (at, entry) in outline.iter().enumerate().filter(|(_, entry)| entry.passage_count > 0) {
        let Some(document) = catalog.documents.iter().find(|it| it.id == entry.document_id) else { continue };
        let passage = document.passages.start + entry.first_passage as usize;
        let texts = if entry.kind == OutlineKind::Page { vec![&entry.title, &entry.name] } else { vec![&entry.label] };
        names.extend(texts.into_iter().map(|text| Name { entry: at, passage, words: unaccented_words(text) }));
    }
    names
}

/// The `names` that hold all of `typed`, which is in [`unaccented_words`]. Its last word may be unfinished.
pub(crate) fn matching<'a>(typed: &str, names: &[Name], outline: &'a [OutlineEntry]) -> Vec<TitleMatch<'a>> {
    let words: Vec<&str> = typed.split(' ').skip(1).collect();
    let has_unspaced = typed.contains(is_unspaced);
    // Most names fail this, which is far quicker than a search.
    let has_initial = |name: &Name, word: &str| {
        has_unspaced || name.words.as_bytes().windows(2).any(|pair| pair[0] == b' ' && pair[1] == word.as_bytes()[0])
    };
    let mut found = Vec::new();
    for name in names.iter().filter(|name| words.iter().all(|word| has_initial(name, word))) {
        let entry = &outline[name.entry];
        let score = name_score(typed, &name.words) * if entry.kind == OutlineKind::Page { PAGE_FACTOR } else { 1.0 };
        if score > 0.0 {
            found.push(TitleMatch { entry, passage: name.passage, score });
        }
    }
    found
}

fn name_score(typed: &str, name: &str) -> f32 {
    let begins_a_word =
        |word: &str| name.match_indices(word).any(|(at, _)| name[..at].ends_with(' ') || word.contains(is_unspaced));
    if typed.is_empty() || !typed.split(' ').skip(1).all(begins_a_word) {
        return 0.0;
    }
    let share = (typed.len() as f32 / name.len() as f32).min(1.0);
    if name.starts_with(typed) { 1.0 + share } else { share }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_better_the_more_of_it_is_typed_in_order() {
        let scores =
            ["Pâte feuilletée", "Pâte feuilletée inversée", "Feuilles de pâte", "Pâte brisée", "Appâter, feuilles"]
                .map(|name| name_score(" pate feuil", &unaccented_words(name)));
        assert!(scores[0] > scores[1] && scores[1] > scores[2] && scores[2] > 0.0, "{scores:?}");
        assert_eq!(scores[3..], [0.0, 0.0]);
        assert!(name_score(" 关节", " 机器人的关节") > 0.0);
    }
}

//! Finds the pages and sections whose names a reader has begun to type.

use crate::format::catalog::Catalog;
use crate::text::unaccented_words;
use crate::{OutlineEntry, OutlineKind, is_unspaced};

/// A page is worth more than a section of the same name.
const PAGE_FACTOR: f32 = 1.3;

/// A page or a section that the typed words name.
pub(super) struct Named<'a> {
    pub entry: &'a OutlineEntry,
    /// The number of its first passage.
    pub passage: usize,
    /// Above 0, and greater the more of the name has been typed.
    pub fit: f32,
}

/// The entries whose names hold all of `typed`, which is in [`unaccented_words`]. Its last word may be unfinished.
pub(super) fn named<'a>(typed: &str, outline: &'a [OutlineEntry], catalog: &Catalog) -> Vec<Named<'a>> {
    let mut found = Vec::new();
    for entry in outline.iter().filter(|entry| entry.passage_count > 0) {
        let fit_of = |name: &str| fit(typed, &unaccented_words(name));
        let fit = match entry.kind {
            OutlineKind::Page => PAGE_FACTOR * fit_of(&entry.title).max(fit_of(&entry.name)),
            _ => fit_of(&entry.label),
        };
        if fit > 0.0
            && let Some(document) = catalog.documents.iter().find(|document| document.id == entry.document_id)
        {
            found.push(Named { entry, passage: document.passages.start + entry.first_passage as usize, fit });
        }
    }
    found
}

fn fit(typed: &str, name: &str) -> f32 {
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
        let fits =
            ["Pâte feuilletée", "Pâte feuilletée inversée", "Feuilles de pâte", "Pâte brisée", "Appâter, feuilles"]
                .map(|name| fit(" pate feuil", &unaccented_words(name)));
        assert!(fits[0] > fits[1] && fits[1] > fits[2] && fits[2] > 0.0, "{fits:?}");
        assert_eq!(fits[3..], [0.0, 0.0]);
        assert!(fit(" 关节", " 机器人的关节") > 0.0);
    }
}

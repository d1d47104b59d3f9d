//! What the search box lists for a lookup: its hits, grouped by page.

use std::ops::Range;

use askbook_protocol::{LookupResult, Reference};

use crate::text::{excerpt, marks};

/// Text, and the bytes of it that matched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marked {
    pub text: String,
    pub matches: Vec<Range<usize>>,
}

/// One place in the book.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The headings that lead to it, or else its page's title.
    pub name: Marked,
    pub snippet: Marked,
    pub url: String,
    pub passage: String,
    /// The bytes of `passage` to land on.
    pub target: Range<usize>,
}

/// The rows of one page.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    id: String,
    /// The page's title, after the groups that it stands in.
    pub trail: Marked,
    pub rows: Vec<Row>,
}

/// The pages in the order of their best hits.
pub fn groups(LookupResult { found, trails, marks }: &LookupResult) -> Vec<Group> {
    let marked = |text: String| Marked { matches: marks::find(&text, marks), text };
    let joined = |names: &[String]| marked(excerpt::plain(&names.join(" › ")));
    let mut groups: Vec<Group> = Vec::new();
    for (hit, trail) in found.hits.iter().zip(trails) {
        let (source, title) = (Reference::from_hit(0, hit, ""), &hit.passage.title);
        let (to_page, sections) = trail.split_at(trail.iter().rposition(|name| name == title).map_or(0, |at| at + 1));
        let shown = excerpt::place_of(&source.snippet, &source.full_text).unwrap_or_default();
        let first_match = marks::find(&source.full_text, marks).into_iter().find(|found| found.start >= shown.start);
        let row = Row {
            name: joined(if sections.is_empty() { std::slice::from_ref(title) } else { sections }),
            snippet: marked(excerpt::snippet(&source)),
            target: first_match.unwrap_or_default(),
            url: source.url,
            passage: source.full_text,
        };
        match groups.iter_mut().find(|group| group.id == source.source_id) {
            Some(group) if group.rows.iter().any(|known| known.url == row.url) => {}
            Some(group) => group.rows.push(row),
            None => {
                let mut names = if to_page.is_empty() { vec![title.clone()] } else { to_page.to_vec() };
                names.dedup();
                groups.push(Group { id: source.source_id, trail: joined(&names), rows: vec![row] });
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use askbook_protocol::{Hit, Passage, SearchResult};

    use super::*;

    #[test]
    fn hits_are_grouped_by_page_with_one_row_for_each_section() {
        let hit = |page: &str, url: &str| {
            let (title, text) = (page.to_owned(), "Oil it. Then grease it.".to_owned());
            let passage = Passage { document_id: title.clone(), title, url: url.into(), text, ..Passage::default() };
            Hit { passage, snippet: "…Then grease it.".into(), score: 0.0 }
        };
        let hits = vec![hit("Gears", "/g#a"), hit("Belts", "/b"), hit("Gears", "/g#a"), hit("Gears", "/g")];
        let trails = ["Drives/Gears/Care/Grease", "Belts", "Drives/Gears/Care/Grease", "Drives/Gears"];
        let trails = trails.iter().map(|trail| trail.split('/').map(Into::into).collect()).collect();
        let found = SearchResult { hits, ..SearchResult::default() };
        let groups = groups(&LookupResult { found, trails, marks: vec!["grease".into()] });

        let names =
            |group: &Group| group.rows.iter().fold(group.trail.text.clone(), |all, row| all + ": " + &row.name.text);
        assert_eq!(
            groups.iter().map(names).collect::<Vec<_>>(),
            ["Drives › Gears: Care › Grease: Gears", "Belts: Belts"]
        );
        let row = &groups[0].rows[0];
        assert_eq!(
            (&row.passage[row.target.clone()], &row.name.text[row.name.matches[0].clone()]),
            ("grease", "Grease")
        );
    }
}

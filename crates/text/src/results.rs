//! What the search box lists for a lookup: its hits, grouped by page.

use askbook_protocol::{Destination, LookupResult, MarkedText, Reference, ResultGroup, ResultRow, Span, safe_link};

use crate::direction::direction;
use crate::{excerpt, marks};

/// The pages in the order of their best hits.
pub fn groups(LookupResult { found, trails, marks, .. }: &LookupResult) -> Vec<ResultGroup> {
    let joined = |names: &[String]| marked(&excerpt::plain(&names.join(" › ")), marks);
    let mut groups: Vec<(&str, ResultGroup)> = Vec::new();
    for (hit, trail) in found.hits.iter().zip(trails) {
        let (source, title) = (Reference::from_hit(0, hit, ""), &hit.passage.title);
        let (to_page, sections) = trail.split_at(trail.iter().rposition(|name| name == title).map_or(0, |at| at + 1));
        let shown = excerpt::place_of(&source.snippet, &source.full_text).unwrap_or_default();
        let first_match = marks::find(&source.full_text, marks).into_iter().find(|found| found.start >= shown.start);
        let target = Span::of(&source.full_text, first_match.unwrap_or_default());
        let row = ResultRow {
            name: joined(if sections.is_empty() { std::slice::from_ref(title) } else { sections }),
            snippet: marked(&excerpt::snippet(&source), marks),
            destination: Destination { url: safe_link(&source.url), passage: source.full_text, target },
        };
        match groups.iter_mut().find(|(document, _)| *document == hit.passage.document_id) {
            Some((_, group)) if group.rows.iter().any(|known| known.destination.url == row.destination.url) => {}
            Some((_, group)) => group.rows.push(row),
            None => {
                let mut names = if to_page.is_empty() { vec![title.clone()] } else { to_page.to_vec() };
                names.dedup();
                groups.push((&hit.passage.document_id, ResultGroup { trail: joined(&names), rows: vec![row] }));
            }
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

fn marked(text: &str, marks: &[String]) -> MarkedText {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for found in marks::find(text, marks) {
        pieces.extend([text[done..found.start].to_owned(), text[found.clone()].to_owned()]);
        done = found.end;
    }
    pieces.push(text[done..].to_owned());
    MarkedText { pieces, direction: direction(text).unwrap_or("auto") }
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
        let groups = groups(&LookupResult { found, trails, marks: vec!["grease".into()], groups: None });

        let names = |group: &ResultGroup| {
            group.rows.iter().fold(group.trail.pieces.concat(), |all, row| all + ": " + &row.name.pieces.concat())
        };
        assert_eq!(
            groups.iter().map(names).collect::<Vec<_>>(),
            ["Drives › Gears: Care › Grease: Gears", "Belts: Belts"]
        );
        let row = &groups[0].rows[0];
        assert_eq!(row.name.pieces, ["Care › ", "Grease", ""]);
        assert_eq!(row.destination.target, Span { start: 13, end: 19 });
    }
}

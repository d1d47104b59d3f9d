//! What the search box lists for a lookup: its hits, grouped by page.

use std::ops::Range;
use std::slice;

use askbook_protocol::{Destination, LookupResult, MarkedText, Reference, ResultGroup, ResultRow, Span, safe_link};

use crate::direction::direction;
use crate::sentence::sentences;
use crate::{excerpt, marks};

/// The pages in the order of their best hits.
pub fn groups(LookupResult { found, trails, marks, title_hits, .. }: &LookupResult) -> Vec<ResultGroup> {
    let joined = |names: &[String]| marked(&excerpt::plain(&names.join(" › ")), marks);
    let mut groups: Vec<(&str, ResultGroup)> = Vec::new();
    for (at, (hit, trail)) in found.hits.iter().zip(trails).enumerate() {
        let (source, title) = (Reference::from_hit(0, hit, ""), &hit.passage.title);
        let (to_page, sections) = trail.split_at(trail.iter().rposition(|name| name == title).map_or(0, |at| at + 1));
        let shown = excerpt::place_of(&source.snippet, &source.full_text).unwrap_or_default();
        let url = safe_link(&source.url);
        // A title leads to the top of its page, where there is nothing to highlight.
        let destination = if title_hits.contains(&at) {
            Destination { url, passage: String::new(), target: Span::default() }
        } else {
            source.destination(url, best_match(&source.full_text, shown, marks).unwrap_or_default())
        };
        let row = ResultRow {
            name: joined(if sections.is_empty() { slice::from_ref(title) } else { sections }),
            snippet: marked(&excerpt::snippet(&source), marks),
            destination,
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

/// The closest match in the sentence of `text` that has the most. One that the snippet has `shown` goes first.
fn best_match(text: &str, shown: Range<usize>, marks: &[String]) -> Option<Range<usize>> {
    // The address of a link is not on the page.
    let is_address = |at: usize| text[..at].rsplit_once("](").is_some_and(|(_, rest)| !rest.contains([')', '\n']));
    let sentences = sentences(text);
    let mut worths = vec![0.0; sentences.len() + 1];
    let mut all = marks::find(text, marks);
    all.retain(|found| !is_address(found.start));
    let mut matches = Vec::new();
    for (rank, mark) in marks.iter().enumerate() {
        let mut counted = None;
        let has_mark = |found: &&Range<usize>| !marks::find(&text[(*found).clone()], slice::from_ref(mark)).is_empty();
        for found in all.iter().filter(has_mark) {
            let sentence = sentences.partition_point(|sentence| sentence.end <= found.start);
            if counted.replace(sentence) != Some(sentence) {
                worths[sentence] += 1.0 / (1.0 + rank as f32);
            }
            matches.push((sentence, found.clone()));
        }
    }
    let key = |(sentence, found): &(usize, Range<usize>)| (shown.contains(&found.start), worths[*sentence]);
    let best = matches.into_iter().reduce(|best, next| if key(&next) > key(&best) { next } else { best });
    best.map(|(_, found)| found)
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
        let groups = groups(&LookupResult {
            found,
            trails,
            marks: vec!["grease".into()],
            title_hits: vec![3],
            ..LookupResult::default()
        });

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
        assert_eq!(groups[0].rows[1].destination.passage, "");
    }

    /// `«` stands before the match that is expected.
    #[track_caller]
    fn check_target(text: &str, marks: &[&str]) {
        let marks: Vec<_> = marks.iter().map(|&mark| mark.to_owned()).collect();
        let plain = text.replace('«', "");
        assert_eq!(best_match(&plain, 0..plain.len(), &marks).map(|found| found.start), text.find('«'));
    }

    #[test]
    fn the_target_is_the_text_that_matched_best() {
        check_target("An `f64` has `sin`. Or call `«f64::sin_cos` once.", &["f64::sin_cos", "f64", "sin", "cos"]);
        check_target("The output turns. Its «output torque grows.", &["output", "torque"]);
        check_target("It is public. Write `«pub` for that.", &["pub", "public"]);
        check_target("See [tuning](/ziegler-nichols). «Ziegler found it.", &["ziegler"]);
        check_target("见[调参](/a)里的«关节。", &["关节"]);
        check_target("Only the title matched.", &["gears"]);
    }
}

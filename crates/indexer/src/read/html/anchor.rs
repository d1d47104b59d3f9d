//! Finds the fragment that links to a heading.

use scraper::ElementRef;

use super::select::selector;

/// The id that a link to `heading` can use: its own, one inside it, its section's, or that of a target just before it.
pub fn anchor(heading: ElementRef<'_>) -> Option<&str> {
    fn id(element: ElementRef<'_>) -> Option<&str> {
        element.attr("id").or(element.attr("name")).filter(|id| !id.is_empty())
    }
    let is_empty = |element: &ElementRef| element.text().all(|text| text.trim().is_empty());
    let mut before = heading.prev_siblings().filter_map(ElementRef::wrap);
    let section = || {
        let parent = heading
            .parent()
            .and_then(ElementRef::wrap)
            .filter(|parent| selector!("section, .section").matches(parent))?;
        heading.prev_siblings().filter_map(ElementRef::wrap).all(|earlier| is_empty(&earlier)).then(|| id(parent))?
    };
    heading.descendent_elements().find_map(id).or_else(section).or_else(|| before.next().filter(is_empty).and_then(id))
}

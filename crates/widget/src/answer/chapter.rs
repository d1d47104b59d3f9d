//! Lays out a rewritten part: each figure where it stands, and after each section the way to its original.

use askbook_protocol::{Destination, PlannedPart, Reference, ReferenceFigure, Span, letters};
use askbook_text::figures::image_address;

/// A section of the book, or as much of it as a part has.
#[derive(Clone, Debug, PartialEq)]
pub struct Original {
    pub heading: String,
    pub destination: Destination,
}

/// A figure of a passage, with the words to show for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub passage: Reference,
    pub position: usize,
    pub figure: ReferenceFigure,
}

/// Text up to a figure or to the end of a section, and what stands after it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stretch {
    pub text: String,
    /// The section that it was made from, or the part's first if that is not known.
    pub source: Option<Original>,
    pub pictures: Vec<Picture>,
    pub links: Vec<Original>,
}

/// The sections of `part`, which has these `passages`.
pub fn originals(part: &PlannedPart, passages: &[Reference]) -> Vec<Original> {
    let (mut url, mut later) = (&part.url, passages);
    let original = |(at, text): (usize, &str)| {
        let mut heading = &*part.heading;
        if at > 0 {
            heading = text.lines().filter(|line| !line.is_empty()).map_while(heading_of).last().unwrap_or_default();
            let is_its = |passage: &Reference| passage.url != *url && letters(&passage.section) == letters(heading);
            // With no address of its own, a section is still found by its text.
            if let Some(found) = later.iter().position(is_its) {
                (heading, url, later) = (&later[found].section, &later[found].url, &later[found + 1..]);
            }
        }
        let destination = Destination { url: url.clone(), passage: text.trim_end().into(), target: Span::default() };
        Original { heading: heading.into(), destination }
    };
    sections(&part.markdown).into_iter().enumerate().map(original).collect()
}

/// `text`, which was made of the part at `index` and its `passages`. Unless it `is_whole`, nothing stands at its end.
pub fn stretches(
    parts: &[PlannedPart],
    index: usize,
    passages: &[Reference],
    text: &str,
    is_whole: bool,
) -> Vec<Stretch> {
    let Some(part) = parts.get(index) else { return Vec::new() };
    // An image waits for the end of its caption.
    let paragraph = text.rfind("\n\n").map_or(0, |at| at + 2);
    let text = if !is_whole && text[paragraph..].starts_with("![") { &text[..paragraph] } else { text };
    let (originals, mut written) = (originals(part, passages), sections(text));
    let is_parallel = written.len() == originals.len() || (!is_whole && written.len() < originals.len());
    if !is_parallel {
        written = vec![text];
    }
    let (mut pictures, mut all, mut ends) = (pictures(passages), Vec::new(), Vec::new());
    for (section, original) in written.into_iter().zip(&originals) {
        let stretch = |text: &str, pictures| Stretch {
            text: text.into(),
            source: Some(original.clone()),
            pictures,
            links: Vec::new(),
        };
        let mut start = 0;
        for (at, line) in prose_lines(section) {
            if at >= start
                && let Some((picture, length)) = take_picture(line, &section[at + line.len()..], &mut pictures)
            {
                all.push(stretch(&section[start..at], vec![picture]));
                start = at + line.len() + length;
            }
        }
        ends.push(all.len());
        all.push(stretch(&section[start..], Vec::new()));
    }
    let last = all.len() - 1;
    for (at, original) in originals.into_iter().enumerate() {
        let end = ends.get(at).copied().unwrap_or(last);
        if is_whole || end < last {
            all[end].links.push(original);
        }
    }
    // These have no image in the text.
    for picture in pictures.into_iter().filter(|picture| is_whole && belongs_to(parts, index, picture)) {
        let is_its_end = |it: &Stretch| it.links.iter().any(|link| link.heading == picture.passage.section);
        let end = all.iter().position(is_its_end).unwrap_or(last);
        all[end].pictures.push(picture);
    }
    all
}

/// Passages may overlap, and a figure is then taken from the first.
fn pictures(passages: &[Reference]) -> Vec<Picture> {
    let mut all = Vec::new();
    for (at, passage) in passages.iter().enumerate() {
        let overlapped = passages[..at].last().filter(|before| passage.start < before.end);
        for (position, figure) in passage.figures.iter().enumerate() {
            if overlapped.is_none_or(|before| !before.figures.contains(figure)) {
                all.push(Picture { passage: passage.clone(), position, figure: figure.clone() });
            }
        }
    }
    all
}

/// The one of `pictures` that `line` is the image of, and the length of its caption in the text `after` it. The
/// line's address only chooses among them, and is never loaded.
fn take_picture(line: &str, after: &str, pictures: &mut Vec<Picture>) -> Option<(Picture, usize)> {
    let (alt, address) = line.trim_end().strip_prefix("![")?.strip_suffix(')')?.rsplit_once("](")?;
    let mut picture = pictures.remove(pictures.iter().position(|it| image_address(&it.figure) == address)?);
    let caption = after.lines().next().filter(|_| !picture.figure.caption.is_empty()).unwrap_or_default();
    (picture.figure.alt, picture.figure.caption) = (alt.into(), caption.trim_matches([' ', '*', '_']).into());
    Some((picture, caption.len()))
}

/// A passage may lie in two parts. Its figure goes with the one that has its words, or else with the first.
fn belongs_to(parts: &[PlannedPart], index: usize, Picture { passage, figure, .. }: &Picture) -> bool {
    let words = letters(if figure.alt.is_empty() { &figure.caption } else { &figure.alt });
    let has_words = |part: &PlannedPart| !words.is_empty() && letters(&part.markdown).contains(&words);
    let before = parts[..index].last().and_then(|part| part.turn.as_ref());
    let is_first = before.is_none_or(|turn| turn.references.iter().all(|it| it.chunk_id != passage.chunk_id));
    has_words(&parts[index]) || (is_first && !parts.get(index + 1).is_some_and(has_words))
}

/// `text`, cut before each heading that follows something else. There is at least one.
fn sections(text: &str) -> Vec<&str> {
    let (mut sections, mut start, mut has_body) = (Vec::new(), 0, false);
    for (at, line) in prose_lines(text).filter(|(_, line)| !line.trim().is_empty()) {
        let is_heading = heading_of(line).is_some();
        if is_heading && has_body {
            sections.push(&text[std::mem::replace(&mut start, at)..at]);
        }
        has_body = !is_heading;
    }
    sections.push(&text[start..]);
    sections
}

fn heading_of(line: &str) -> Option<&str> {
    Some(line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?.trim())
}

/// Each line with its offset, but of fenced code only the first.
fn prose_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut end, mut fence) = (0, "");
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let (rest, was_in_code) = (line.trim().trim_start_matches(['`', '~']), !fence.is_empty());
        let signs = &line.trim()[..line.trim().len() - rest.len()];
        if was_in_code && rest.is_empty() && signs.starts_with(fence) {
            fence = "";
        } else if !was_in_code && signs.len() >= 3 && !rest.contains('`') {
            fence = signs;
        }
        (!was_in_code).then_some((end - line.len(), line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGINAL: &str = "# Gears\n\n## Ratio\n\nA cog\n\nFig. 1\n\n```sh\n# no heading\n```\n\n## Grease\n\nOil.";

    /// Shows a picture as `<alt|caption>`, and a link as `{address}`.
    #[track_caller]
    fn check(text: &str, is_whole: bool, expected: &str) {
        let figure =
            ReferenceFigure { url: "/cog.png".into(), alt: "A cog".into(), caption: "Fig. 1".into(), in_answer: false };
        let passage = |section: &str, figures| Reference {
            section: section.into(),
            url: format!("#{section}"),
            figures,
            ..Reference::default()
        };
        let (heading, url, markdown) = ("Ratio".into(), "#Ratio".into(), ORIGINAL.into());
        let part = PlannedPart { heading, url, markdown, turn: None, changed: false, done: false };
        let passages = [passage("Ratio", vec![figure]), passage("Grease", Vec::new())];
        let mut shown = String::new();
        for Stretch { text, pictures, links, .. } in stretches(&[part], 0, &passages, text, is_whole) {
            shown += text.trim();
            shown.extend(pictures.iter().map(|it| format!("<{}|{}>", it.figure.alt, it.figure.caption)));
            shown.extend(links.iter().map(|it| format!("{{{}}}", it.destination.url)));
        }
        assert_eq!(shown, expected);
    }

    #[test]
    fn figures_and_links_stand_in_their_places() {
        check(
            "Uno\n\n![Rueda](/cog.png)\n*Figura 1*\n\nDos\n\n## G\n\nTres",
            true,
            "Uno<Rueda|Figura 1>Dos{#Ratio}## G\n\nTres{#Grease}",
        );
        check("![Rueda](/cog.png)\n\nDos\n## G", true, "<Rueda|>Dos{#Ratio}## G{#Grease}");
    }

    #[test]
    fn a_figure_that_the_model_drops_or_readdresses_ends_its_section() {
        check("Uno\n## G", true, "Uno<A cog|Fig. 1>{#Ratio}## G{#Grease}");
        check("![x](/x.png)\n## G", true, "![x](/x.png)<A cog|Fig. 1>{#Ratio}## G{#Grease}");
    }

    #[test]
    fn with_other_headings_the_links_end_the_part() {
        for text in ["Uno", "Uno\n## A\nDos\n## B", "````\n```\n## A\n![x](/cog.png)\n````"] {
            check(text, true, &format!("{text}<A cog|Fig. 1>{{#Ratio}}{{#Grease}}"));
        }
    }

    #[test]
    fn nothing_follows_a_text_that_is_still_growing() {
        check("", false, "");
        check("Uno\n\n![Rueda](/cog.png)\nFig", false, "Uno");
        check("![Rueda](/cog.png)\nFig\n\n", false, "<Rueda|Fig>");
        check("Uno\n## G", false, "Uno{#Ratio}## G");
    }
}

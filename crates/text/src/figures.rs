//! Puts a passage's figures back where they stood in its text.

use std::ops::Range;

use askbook_protocol::{ReferenceFigure, letters};

/// A piece of a passage.
#[derive(Debug, PartialEq)]
pub enum Piece {
    /// These bytes of its text.
    Text(Range<usize>),
    /// The figure at this position.
    Figure(usize),
}

/// `text` with each figure in place of the paragraphs that hold its alt text and caption, or else at the end. A
/// paragraph with `marked` bytes stays.
pub fn pieces(text: &str, marked: &Range<usize>, figures: &[ReferenceFigure]) -> Vec<Piece> {
    let mut pieces = in_place(text, marked, figures);
    let left = Vec::from_iter((0..figures.len()).map(Piece::Figure).filter(|figure| !pieces.contains(figure)));
    pieces.extend(left);
    pieces
}

/// `text` with an image in place of each figure's words, and its caption on the next line.
pub fn with_images(text: &str, figures: &[ReferenceFigure]) -> String {
    let write = |piece| match piece {
        Piece::Text(bytes) => text[bytes].to_owned(),
        Piece::Figure(at) => {
            let ReferenceFigure { alt, caption, .. } = &figures[at];
            // One that was shortened is still in the text, in full.
            let caption = if caption.ends_with('…') { "" } else { caption };
            let lines = format!("![{}]({})\n{caption}", alt.replace(['[', ']'], ""), image_address(&figures[at]));
            format!("{}\n\n", lines.trim_end())
        }
    };
    in_place(text, &(0..0), figures).into_iter().map(write).collect::<String>().trim_end().into()
}

/// What stands for a figure's address in its image.
pub fn image_address(figure: &ReferenceFigure) -> String {
    figure.url.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
}

/// Only the figures whose words `text` holds.
fn in_place(text: &str, marked: &Range<usize>, figures: &[ReferenceFigure]) -> Vec<Piece> {
    let words: Vec<_> = figures.iter().map(|it| letters(&it.alt) + &letters(&it.caption)).collect();
    let (mut pieces, mut placed) = (Vec::new(), vec![false; figures.len()]);
    let (mut start, mut end, mut is_in_code) = (0, 0, false);
    // What is left of the words of the figure that was just placed.
    let mut rest = "";
    for paragraph in text.split_inclusive("\n\n") {
        let bytes = end..end + paragraph.len();
        end = bytes.end;
        let own = if is_in_code || paragraph.starts_with([' ', '#']) { String::new() } else { letters(paragraph) };
        is_in_code ^= paragraph.lines().filter(|line| line.starts_with("```")).count() % 2 == 1;
        let is_start_of = |words: &str| !own.is_empty() && words.starts_with(&own);
        let is_its_text =
            |&at: &usize| !placed[at] && is_start_of(&words[at]) && (own.len() >= letters(&figures[at].alt).len());
        if !is_start_of(rest) {
            rest = "";
            let Some(at) = (0..figures.len()).find(is_its_text) else { continue };
            pieces.extend([Piece::Text(start..bytes.start), Piece::Figure(at)]);
            (start, rest, placed[at]) = (bytes.start, &words[at], true);
        }
        rest = &rest[own.len()..];
        if start == bytes.start && (marked.is_empty() || !bytes.contains(&marked.start)) {
            start = end;
        }
    }
    pieces.push(Piece::Text(start..end));
    pieces.retain(|piece| !matches!(piece, Piece::Text(bytes) if bytes.is_empty()));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, marked: Range<usize>, expected: &str) {
        let figure = ReferenceFigure { alt: "A cog".into(), caption: "Fig. 1".into(), ..ReferenceFigure::default() };
        let show = |piece| if let Piece::Text(bytes) = piece { &text[bytes] } else { "<>" };
        assert_eq!(pieces(text, &marked, &[figure]).into_iter().map(show).collect::<String>(), expected);
    }

    #[test]
    fn a_figure_takes_the_place_of_its_words() {
        check("See:\n\nA cog\n\nFig. 1\n\nSo.", 0..4, "See:\n\n<>So.");
        check("A cog Fig. 1\n\nA cog", 0..0, "<>A cog");
    }

    #[test]
    fn a_figure_becomes_an_image_only_where_its_words_are() {
        let figures = [ReferenceFigure {
            url: "/a (1).png".into(),
            alt: "A [cog]".into(),
            caption: "Fig. 1".into(),
            in_answer: false,
        }];
        assert_eq!(
            with_images("See:\n\nA [cog]\n\nFig. 1\n\nSo.", &figures),
            "See:\n\n![A cog](/a%20%281%29.png)\nFig. 1\n\nSo."
        );
        assert_eq!(with_images("So.", &figures), "So.");
    }

    #[test]
    fn marked_words_stay() {
        check("See:\n\nA cog\n\nFig. 1\n\nSo.", 13..19, "See:\n\n<>Fig. 1\n\nSo.");
        check("See:\n\nA cog\n\nFig. 1", 6..11, "See:\n\n<>A cog\n\nFig. 1");
    }

    #[test]
    fn no_block_is_cut() {
        for text in ["## A cog\n\nA\n\nSo.", "```\na\n\nA cog\n\n```", "1. Look\n\n   A cog\n\n2. Go", "A cog turns."] {
            check(text, 0..0, &format!("{text}<>"));
        }
    }
}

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
    pieces.extend((0..figures.len()).filter(|&at| !placed[at]).map(Piece::Figure));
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

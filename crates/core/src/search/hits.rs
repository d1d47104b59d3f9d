//! The last stage of a search: fetches the chosen passages, and gives each its snippet, section and score.

use super::backend::Backend;
use super::snippet::{self, Needle};
use crate::text::TextKind;
use crate::{Analyzer, blocks_of};
use askbook_protocol::{Block, Hit, Passage};
use askbook_text::diagram;
use std::ops::Range;

/// The hits for passages given by number and score, in that order. Their snippets show the `needles`.
pub(super) async fn fetch<B: Backend>(
    backend: &B,
    chosen: &[(usize, f32)],
    analyzer: &Analyzer,
    needles: &[Needle],
    snippet_chars: usize,
) -> Result<Vec<Hit>, B::Error> {
    let numbers: Vec<_> = chosen.iter().map(|&(number, _)| number).collect();
    let passages = backend.fetch(&numbers).await?.into_iter().zip(chosen);
    Ok(passages
        .filter_map(|(passage, &(_, score))| Some(hit(passage?, score, analyzer, needles, snippet_chars)))
        .collect())
}

fn hit(mut passage: Passage, score: f32, analyzer: &Analyzer, needles: &[Needle], snippet_chars: usize) -> Hit {
    let find = |needles: &[Needle]| snippet::best_match(&passage.text, needles, snippet_chars);
    let focus = find(needles).or_else(|| find(&as_written(needles, &passage.text, analyzer)));
    // Short sections share a passage. The hit is named for the one that matched.
    let offset = focus.unwrap_or(passage.text.len() / 2);
    if let Some(heading) = passage.inner_headings.iter().rfind(|heading| heading.offset <= offset) {
        (passage.url, passage.section) = (passage.link_to(&heading.anchor), heading.title.clone());
    }
    let snippet = match with_diagrams_as_labels(&passage) {
        Some(text) => {
            snippet::snippet(&text, snippet::best_match(&text, needles, snippet_chars).unwrap_or(0), snippet_chars)
        }
        None => snippet::snippet(&passage.text, focus.unwrap_or(0), snippet_chars),
    };
    Hit { passage, score: normalized(score), snippet }
}

/// The passage's text as the page shows it, if it has a diagram.
fn with_diagrams_as_labels(Passage { text, blocks, .. }: &Passage) -> Option<String> {
    let is_diagram = |block: &Block| block.language == "mermaid";
    let shown = |(bytes, block): (Range<usize>, Block)| {
        if is_diagram(&block) { diagram::labels(&text[bytes]) } else { text[bytes].to_owned() }
    };
    blocks
        .iter()
        .any(is_diagram)
        .then(|| blocks_of(text, blocks).into_iter().map(shown).collect::<Vec<_>>().join("\n\n"))
}

/// The needles as `text` spells them, such as "wi-fi" for "wifi". This analyses the text, so it is the second resort.
fn as_written(needles: &[Needle], text: &str, analyzer: &Analyzer) -> Vec<Needle> {
    let mut written: Vec<Needle> = Vec::new();
    analyzer.visit(text, TextKind::Text, &mut |term| {
        let needle = needles.iter().find(|(needle, _)| needle == term.text);
        if let Some(&(_, weight)) = needle
            && written.iter().all(|(known, _)| known != term.surface)
        {
            written.push((term.surface.to_owned(), weight));
        }
    });
    written
}

/// Maps a raw score, which has no upper bound, to the range from 0 to 1.
fn normalized(score: f32) -> f64 {
    let square = f64::from(score) * f64::from(score);
    square / (square + 1.0)
}

//! Takes the marks that point to notes out of the text, and leaves exponents in.

use std::collections::BTreeMap;
use std::ops::Range;

use super::letters::{Letter, Script};
use super::runs::Run;

/// A raised stretch of letters that follows other text.
struct Candidate {
    run: usize,
    letters: Range<usize>,
    text: String,
}

/// A superscript is a mark if it is a link. On a page without such links, it is one if it alone has a note's number.
pub fn remove_marks(runs: &mut [Run]) {
    let candidates: Vec<Candidate> = runs.iter().enumerate().flat_map(|(at, run)| superscripts(at, run)).collect();
    let is_linked = |it: &&Candidate| runs[it.run].letters[it.letters.clone()].iter().any(|it| it.is_short_link);
    let mut marks: Vec<&Candidate> = candidates.iter().filter(is_linked).collect();
    if marks.is_empty() && !candidates.is_empty() {
        let notes: BTreeMap<String, &Run> = runs.iter().map(|run| (opening_mark(run), run)).collect();
        let mut by_text = BTreeMap::<&str, Vec<&Candidate>>::new();
        for candidate in candidates.iter().filter(|it| !is_base(&runs[it.run].letters[..it.letters.start])) {
            let run = &runs[candidate.run];
            let has_note = |mark: &str| {
                notes.get(mark.trim()).is_some_and(|note| {
                    note.baseline > run.baseline && (note.letters[0].script.is_some() || note.size < 0.95 * run.size)
                })
            };
            if candidate.text.split(',').all(|mark| !mark.trim().is_empty() && has_note(mark)) {
                by_text.entry(&candidate.text).or_default().push(candidate);
            }
        }
        marks = by_text.into_values().filter(|same| same.len() == 1).flatten().collect();
    }
    for mark in marks {
        let letters = runs[mark.run].letters[mark.letters.clone()].iter_mut();
        letters.filter(|letter| !letter.is_space()).for_each(|letter| letter.text.clear());
    }
}

fn superscripts(at: usize, run: &Run) -> Vec<Candidate> {
    let (mut found, mut start) = (Vec::new(), 0);
    for stretch in run.letters.chunk_by(|a, b| a.script == b.script) {
        if start > 0 && stretch[0].script == Some(Script::Raised) {
            let text = stretch.iter().map(|letter| letter.text.as_str()).collect();
            found.push(Candidate { run: at, letters: start..start + stretch.len(), text });
        }
        start += stretch.len();
    }
    found
}

/// The first word of a run, which is a note's number if the run is a note.
fn opening_mark(run: &Run) -> String {
    let word = run.letters.chunk_by(|a, b| a.script == b.script && a.touches(b)).next().unwrap_or_default();
    word.iter().map(|letter| letter.text.trim_matches(['.', ')'])).collect()
}

/// Whether the letters end in what takes an exponent: a unit, a variable or ten.
fn is_base(letters: &[Letter]) -> bool {
    let is_alphabetic = |letter: &Letter| letter.text.starts_with(char::is_alphabetic);
    let is_like = |a: &Letter, b: &Letter| a.touches(b) && is_alphabetic(a) == is_alphabetic(b);
    let word = letters[letters.len().saturating_sub(4)..].chunk_by(is_like).next_back().unwrap_or_default();
    let is_ten = matches!(word, [.., one, zero] if one.text == "1" && zero.text == "0") && word.len() <= 3;
    is_ten || (word.len() <= 2 && word.iter().all(is_alphabetic))
}

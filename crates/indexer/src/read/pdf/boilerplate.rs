//! Takes running heads, feet and page numbers off the pages.

use std::collections::BTreeMap;

use super::lines::TextLine;

/// A line that comes back on fewer pages may be text.
const MIN_REPEATS: usize = 3;

/// Removes the top or bottom line of a page, if other pages have it in the same place but for the page's number.
pub fn remove(pages: &mut [Vec<TextLine>]) {
    let edges: Vec<Vec<_>> = pages.iter().zip(0..).map(|(lines, page)| edge_lines(lines, page)).collect();
    let mut repeats = BTreeMap::<_, usize>::new();
    edges.iter().flatten().for_each(|(_, signature)| *repeats.entry(signature).or_default() += 1);
    for (lines, edges) in pages.iter_mut().zip(&edges) {
        let mut indices = 0..;
        lines.retain(|_| {
            let index = indices.next();
            !edges.iter().any(|(at, signature)| Some(*at) == index && repeats[signature] >= MIN_REPEATS)
        });
    }
}

/// What a line at one height has in common with its like on other pages.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Signature {
    Text(i64, String),
    /// It starts or ends with a number that is this far from the page's.
    Number(i64, i64),
}

/// The indices in `lines` of those that stand apart at the top and the bottom, with their signatures.
fn edge_lines(lines: &[TextLine], page: i64) -> Vec<(usize, Signature)> {
    let heights = || lines.iter().map(|line| line.baseline);
    let edges = [heights().fold(f64::INFINITY, f64::min), heights().fold(f64::NEG_INFINITY, f64::max)];
    let largest = lines.iter().map(|line| line.size).fold(0.0, f64::max);
    let mut signatures = Vec::new();
    for edge in edges {
        let distance = |line: &TextLine| (line.baseline - edge).abs() / line.size;
        // A table's repeated header has rows right under it, and a page's only line is its text.
        if lines.iter().any(|line| (0.5..1.7).contains(&distance(line))) || edges[0] == edges[1] {
            continue;
        }
        for (at, line) in lines.iter().enumerate().filter(|(_, line)| distance(line) < 0.5) {
            // "Step 3" in large type on page 3 is a heading.
            if line.size == largest && lines.iter().filter(|other| other.size > 0.9 * largest).count() == 1 {
                continue;
            }
            let height = edge.round() as i64;
            // "22 Intro", "Intro 22" and "Intro 22 / 233".
            let mut words = line.text.split(" / ").next().unwrap_or_default().split(' ');
            let number =
                [words.next(), words.next_back()].into_iter().flatten().find_map(|word| word.parse::<i32>().ok());
            let is_label = line.has_columns || line.text.split(' ').count() <= 4;
            if is_label && let Some(number) = number {
                signatures.push((at, Signature::Number(height, i64::from(number) - page)));
            }
            let numbered = format!("age {} ", page + 1);
            signatures.push((at, Signature::Text(height, line.text.replace(&numbered, ""))));
        }
    }
    signatures
}

//! Finds the pages that only repeat others, such as a whole book on one page for printing.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

/// How many pages are searched for a copy of one, which keeps the cost in proportion to the book.
const MOST_CANDIDATES: usize = 16;

/// The length of each distinct line, by its hash.
type Lines = BTreeMap<u64, usize>;

/// The positions of those `pages` that hold two others whole, and have next to no text of their own.
///
/// `hidden` pages are in no index. A copy may hold them too, and must not pass their text off as its own.
pub fn find(pages: &[&str], hidden: &[&str]) -> BTreeSet<usize> {
    let all: Vec<Lines> = pages.iter().chain(hidden).map(|text| lines(text)).collect();
    let sizes: Vec<usize> = all.iter().map(|lines| lines.values().sum()).collect();
    let mut holders = BTreeMap::<u64, Vec<usize>>::new();
    for (page, lines) in all.iter().enumerate() {
        lines.keys().for_each(|&line| holders.entry(line).or_default().push(page));
    }

    let mut parts = BTreeMap::<usize, Vec<usize>>::new();
    for (part, lines) in all.iter().enumerate() {
        // Whatever holds this page holds its rarest line.
        let shared = lines.keys().map(|line| &holders[line]).filter(|holders| holders.len() > 1);
        for &whole in shared.min_by_key(|holders| holders.len()).into_iter().flatten().take(MOST_CANDIDATES) {
            let held = lines.iter().filter(|(line, _)| all[whole].contains_key(line)).map(|(_, length)| length);
            if whole < pages.len() && !is_most(sizes[part], sizes[whole]) && is_most(held.sum(), sizes[part]) {
                parts.entry(whole).or_default().push(part);
            }
        }
    }

    let is_copy = |(whole, parts): &(usize, Vec<usize>)| {
        let repeated: Lines = parts.iter().flat_map(|&part| all[part].clone()).collect();
        let length = repeated.iter().filter(|(line, _)| all[*whole].contains_key(line)).map(|(_, length)| length);
        parts.iter().filter(|&&part| part < pages.len()).count() >= 2 && is_most(length.sum(), sizes[*whole])
    };
    parts.into_iter().filter(is_copy).map(|(whole, _)| whole).collect()
}

fn is_most(part: usize, whole: usize) -> bool {
    part as f64 >= 0.9 * whole as f64
}

/// A copy may give a page other headings, and mark or indent its lines in another way.
fn lines(text: &str) -> Lines {
    let letters = |line: &str| line.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let lines = text.lines().filter(|line| !line.starts_with('#')).map(letters).filter(|line| !line.is_empty());
    lines.map(|line| (xxh3_64(line.as_bytes()), line.len())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRY: &str = "Leave a pot under a cloth for a week.";
    const FIRE: &str = "Fire dry pots slowly to 950 degrees.";
    const DIP: &str = "Dip each pot for three seconds.";

    fn check(pages: &[&[&str]], hidden: &[&str], expected: &[usize]) {
        let pages: Vec<String> = pages.iter().map(|lines| lines.join("\n\n")).collect();
        assert_eq!(Vec::from_iter(find(&Vec::from_iter(pages.iter().map(String::as_str)), hidden)), expected);
    }

    #[test]
    fn a_book_and_a_part_on_one_page_are_copies() {
        check(&[&["# All", DRY, "## Fire", FIRE, DIP], &[DRY, FIRE], &[DRY], &["# Fire", FIRE], &[DIP]], &[], &[0, 1]);
    }

    #[test]
    fn a_hidden_page_does_not_make_a_copy_an_original() {
        check(&[&[DRY, FIRE, DIP], &[DRY], &[FIRE]], &[DIP], &[0]);
    }

    #[test]
    fn a_page_stays_if_it_has_text_that_no_other_gives() {
        check(&[&[DRY, FIRE, DIP], &[DRY], &[FIRE]], &[], &[]);
        check(&[&[DRY, FIRE]], &[DRY, FIRE], &[]);
    }

    #[test]
    fn pages_that_share_partials_or_are_equal_stay() {
        check(&[&[DRY, FIRE], &[FIRE, DIP], &[DIP, DRY]], &[], &[]);
        check(&[&[DRY, FIRE], &[DRY, FIRE], &[DRY, FIRE]], &[], &[]);
    }
}

//! Reads what a file says about itself: its title and the numbers that its pages print.

use std::collections::{BTreeMap, BTreeSet};

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name};

use crate::paths;
use crate::read::decode::normalize;

const MAX_PREFIX_CHARS: usize = 20;
/// Letters and Roman numerals grow with their value, so a larger one is written in digits.
const MAX_SPELLED_NUMBER: usize = 500;
const ROMAN: [(usize, &str); 11] = [
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

/// Decodes a text string.
pub fn decode(bytes: &[u8]) -> String {
    // The mark at its start makes this decode UTF-16 and UTF-8 too.
    normalize(&encoding_rs::WINDOWS_1252.decode(bytes).0).replace('\x0c', " ")
}

pub fn text_of(dict: &Dict<'_>, key: &str) -> Option<String> {
    dict.get::<object::String<'_>>(key).map(|text| decode(text.as_bytes()))
}

pub fn has_name(dict: &Dict<'_>, key: &str, name: &str) -> bool {
    dict.get::<Name<'_>>(key).is_some_and(|found| *found == *name.as_bytes())
}

/// Programs that are given no title put in the name of their file, or a stand-in.
pub fn title(pdf: &Pdf) -> Option<String> {
    let title = decode(pdf.metadata().title.as_ref()?).trim().to_owned();
    let is_file =
        matches!(paths::extension(&title).as_str(), "doc" | "docx" | "dvi" | "html" | "indd" | "odt" | "pdf" | "tex");
    let is_placeholder = title.to_lowercase().starts_with("untitled") || title.starts_with("Microsoft Word - ");
    (title.contains(char::is_alphanumeric) && !is_file && !is_placeholder).then_some(title)
}

/// One label for each page. A page that has none gets its place in the file.
pub fn page_labels(pdf: &Pdf) -> Vec<String> {
    let ranges = label_ranges(pdf);
    let label = |page: usize| {
        let (first_page, range) = ranges.range(..=page).next_back()?;
        let number = range.get::<usize>("St").unwrap_or(1).saturating_add(page - first_page);
        let prefix: String = text_of(range, "P").unwrap_or_default().chars().take(MAX_PREFIX_CHARS).collect();
        let number = range.get::<Name<'_>>("S").map(|style| spell(number, &style)).unwrap_or_default();
        Some(askbook_protocol::one_line(&(prefix + &number))).filter(|label| !label.is_empty())
    };
    (0..pdf.pages().len()).map(|page| label(page).unwrap_or_else(|| (page + 1).to_string())).collect()
}

/// The entries of the number tree `/PageLabels`, by the index of their first page.
fn label_ranges(pdf: &Pdf) -> BTreeMap<usize, Dict<'_>> {
    let catalog = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id());
    let mut nodes = Vec::from_iter(catalog.and_then(|catalog| catalog.get::<Dict<'_>>("PageLabels")));
    let (mut ranges, mut seen) = (BTreeMap::new(), BTreeSet::new());
    while let Some(node) = nodes.pop() {
        // A damaged tree may hold itself.
        if !seen.insert(node.data().to_vec()) {
            continue;
        }
        nodes.extend(node.get::<Array<'_>>("Kids").unwrap_or_default().iter::<Dict<'_>>());
        let mut entries = node.get::<Array<'_>>("Nums").unwrap_or_default().flex_iter();
        while let Some(page) = entries.next::<usize>()
            && let Some(range) = entries.next::<Dict<'_>>()
        {
            ranges.insert(page, range);
        }
    }
    ranges
}

fn spell(number: usize, style: &[u8]) -> String {
    match style {
        _ if !(1..=MAX_SPELLED_NUMBER).contains(&number) => number.to_string(),
        b"r" => roman(number),
        // After z come aa, bb and so on.
        b"a" => char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26)),
        b"R" | b"A" => spell(number, &style.to_ascii_lowercase()).to_uppercase(),
        _ => number.to_string(),
    }
}

pub fn roman(mut number: usize) -> String {
    let mut numeral = String::new();
    for (value, letters) in ROMAN {
        numeral += &letters.repeat(number / value);
        number %= value;
    }
    numeral
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(tree: &str, expected: [&str; 4]) {
        let pages: String = (3..7).map(|n| format!("{n} 0 obj << /Type /Page /Parent 2 0 R >> endobj\n")).collect();
        let file = format!(
            "%PDF-1.4\n1 0 obj << /Type /Catalog /Pages 2 0 R /PageLabels 7 0 R >> endobj\n\
             2 0 obj << /Type /Pages /Count 4 /Kids [3 0 R 4 0 R 5 0 R 6 0 R] >> endobj\n\
             {pages}7 0 obj << {tree} >> endobj\ntrailer << /Root 1 0 R >>\n%%EOF"
        );
        assert_eq!(page_labels(&Pdf::new(file.into_bytes()).unwrap()), expected);
    }

    #[test]
    fn labels_follow_their_ranges() {
        check("/Nums [0 << /S /r >> 2 << /S /D >>]", ["i", "ii", "1", "2"]);
        check("/Nums [0 << /P (Cover) >> 1 << /S /R /St 49 >> 3 << /S /D /P (A-) >>]", ["Cover", "XLIX", "L", "A-1"]);
        check("/Kids [<< /Nums [1 << /S /a /St 26 >>] >> << /Nums [3 << >>] >>]", ["1", "z", "aa", "4"]);
    }

    #[test]
    fn a_tree_that_holds_itself_ends() {
        check("/Kids [7 0 R 7 0 R]", ["1", "2", "3", "4"]);
    }
}

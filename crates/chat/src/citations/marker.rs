//! The ways in which models write a citation, and how to tell one from a subscript or a list of numbers.

use askbook_core::{is_among, lowercase};

use super::lookahead::{Lookahead, Lookbehind, Peek};
use super::subscript;
use crate::Source;

/// Each opening with its closing. An opening comes before any other that it starts with.
const BRACKETS: [(&str, &str); 9] = [
    ("[[", "]]"),
    ("[", "]"),
    ("\\[", "\\]"),
    ("【", "】"),
    ("［", "］"),
    ("〔", "〕"),
    ("(source", ")"),
    ("<sup>[", "]</sup>"),
    ("<sup>", "</sup>"),
];
/// What models write before the number, in the language of their answer.
const LABELS: &str = "source src doc document ref reference cite citation passage id see s quelle quellen fuente fonte \
    bron källa kaynak sumber źródło источник джерело مصدر المصدر ماخذ حوالہ منبع स्रोत 来源 來源 资料 文档 参考 引用 出典 \
    ソース 출처 แหล่งที่มา";
/// What models write before a place within a source. German's `S.` needs its dot, since `S2` is a source.
const LOCATORS: &str =
    "p pp pg page pages l line lines § §§ ¶ para paragraph sec section ch chapter s. seite página стр";
const MAX_MARKER_BYTES: usize = 240;
/// A number past the sources but up to this is a wrong citation. A larger one is data.
const PLAUSIBLE: usize = 20;

/// Which numbers count as citations.
#[derive(Clone, Copy)]
pub(crate) enum Citable<'a> {
    /// Those of a prompt.
    Sources(&'a [Source]),
    /// Any that might have been in some prompt.
    Any,
}

/// Something shaped like a citation.
pub(super) struct Marker {
    pub length: usize,
    /// Empty if it names nothing that can be cited.
    pub numbers: Vec<usize>,
}

#[derive(Default)]
struct Numbers {
    values: Vec<usize>,
    /// Code would not be written this way.
    labelled: bool,
    has_range: bool,
}

impl<'a> Citable<'a> {
    pub(super) fn sources(self) -> &'a [Source] {
        match self {
            Self::Sources(sources) => sources,
            Self::Any => &[],
        }
    }

    fn has(self, number: usize) -> bool {
        match self {
            Self::Sources(sources) => sources.iter().any(|source| source.number == number),
            Self::Any => (1..100).contains(&number),
        }
    }

    /// The sources that are cited in a format of the author's own.
    fn custom(self) -> impl Iterator<Item = &'a Source> {
        self.sources().iter().filter(|source| {
            let inside = source.marker.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            !source.marker.is_empty() && inside.is_none_or(|digits| digits.parse() != Ok(source.number))
        })
    }

    /// Reads the marker that starts here, if one does. Only one `from_model` may name a page or a line.
    pub(super) fn marker(self, ahead: Lookahead, behind: &Lookbehind, from_model: bool) -> Peek<Option<Marker>> {
        if let Some(marker) = self.custom_marker(ahead)? {
            return Ok(Some(marker));
        }
        for (open, close) in BRACKETS {
            if !ahead.starts_with(open)? {
                continue;
            }
            let Some(inside) = ahead.skip(open.len()).find(close, MAX_MARKER_BYTES)? else { return Ok(None) };
            let body = &ahead.text[open.len()..][..inside];
            let length = open.len() + inside + close.len();
            if let Some(source) = self.custom().find(|source| ends_with_id(body, &source.chunk_id)) {
                return Ok(Some(Marker { length, numbers: vec![source.number] }));
            }
            let bare = if from_model {
                self.bare_body(&ahead.text[..length], body, behind, ahead.skip(length))?
            } else {
                None
            };
            let Some(mut numbers) = parse(bare.as_deref().unwrap_or(body), open == "(source") else {
                // The rows of a matrix are not citations either.
                return Ok((open == "[[").then_some(Marker { length, numbers: Vec::new() }));
            };
            numbers.labelled |= !matches!(open, "[" | "[[" | "\\[" | "<sup>");
            let exponent = open == "<sup>" && behind.line.ends_with(|c: char| c.is_ascii_digit());
            if exponent || !(numbers.labelled || self.is_citation(behind, ahead.skip(length), &numbers)?) {
                return Ok(None);
            }
            return Ok(Some(Marker { length, numbers: self.resolve(numbers) }));
        }
        Ok(None)
    }

    /// The `body` of a marker less its places within a source, if it has any, as `[1, p. 3]` and `[1:12]` do.
    fn bare_body(self, written: &str, body: &str, behind: &Lookbehind, after: Lookahead) -> Peek<Option<String>> {
        let bare = without_locators(body);
        // The book's own references are copied along with its words.
        if bare == body || self.sources().iter().any(|source| source.text.contains(written)) {
            return Ok(None);
        }
        let is_like_slice = written.chars().all(|it| it.is_ascii_digit() || "[]\\:,; -".contains(it));
        Ok((!is_like_slice || !subscript::is_slice(behind, after, self.sources())?).then_some(bare))
    }

    /// The sources that `items` name, such as `1`, `[2]` or `Source 3, p. 4`, each once.
    pub(super) fn numbers_in<'t>(self, items: impl IntoIterator<Item = &'t str>) -> Vec<usize> {
        let read = |item: &str| parse(&without_locators(item.trim_matches(['[', ']', ' '])), true);
        let mut numbers = Vec::new();
        for number in items.into_iter().filter_map(read).flat_map(|it| it.values) {
            if self.has(number) && !numbers.contains(&number) {
                numbers.push(number);
            }
        }
        numbers
    }

    fn custom_marker(self, ahead: Lookahead) -> Peek<Option<Marker>> {
        let mut longest: Option<Marker> = None;
        for Source { marker, number, .. } in self.custom() {
            if !ahead.starts_with(marker)? {
                continue;
            }
            // `doc-1` is not cited by `doc-12`.
            let runs_on = marker.ends_with(char::is_alphanumeric)
                && ahead.skip(marker.len()).first()?.is_some_and(char::is_alphanumeric);
            if !runs_on && longest.as_ref().is_none_or(|other| other.length < marker.len()) {
                longest = Some(Marker { length: marker.len(), numbers: vec![*number] });
            }
        }
        Ok(longest)
    }

    /// Keeps a list that cites something real. `[0, 1]`, `[1, 100]`, `[2, 2]` and `[1-9]` are data.
    fn resolve(self, Numbers { values, has_range, .. }: Numbers) -> Vec<usize> {
        let fits = |(at, number): (usize, &usize)| {
            let wrong_citation = !has_range && (1..=PLAUSIBLE).contains(number);
            (self.has(*number) || wrong_citation) && !values[..at].contains(number)
        };
        let cites = values.iter().any(|&number| self.has(number)) && values.iter().enumerate().all(fits);
        if cites { values } else { Vec::new() }
    }

    /// Whether plain brackets are a citation here, and not part of an expression.
    fn is_citation(self, behind: &Lookbehind, after: Lookahead, numbers: &Numbers) -> Peek<bool> {
        if behind.marker {
            return Ok(true);
        }
        let cited = self.sources().iter().filter(|source| numbers.values.contains(&source.number));
        subscript::is_citation(behind, after, self.sources(), cited.map(|source| source.text.as_str()))
    }
}

/// A model may garble the title in a custom marker and still get the id right.
fn ends_with_id(body: &str, id: &str) -> bool {
    id.len() >= 4 && body.strip_suffix(id).is_some_and(|rest| rest.is_empty() || rest.ends_with([':', '#', ' ']))
}

fn digit(character: char) -> Option<usize> {
    let zeros = ['0', '０', '٠', '۰', '०'];
    zeros.iter().map(|&zero| (character as usize).wrapping_sub(zero as usize)).find(|&value| value < 10)
}

/// Makes `1; 2` of `1, pp. 3-5; 2:12`.
fn without_locators(body: &str) -> String {
    let is_digit = |it: char| digit(it).is_some();
    let is_name = |gap: &str| {
        let name = lowercase(gap.trim_matches([' ', ',', ':']));
        is_among(LOCATORS, &name) || is_among(LOCATORS, name.trim_end_matches('.'))
    };
    let is_locator = |tail: &str| {
        let mut gaps = tail.split(is_digit);
        let joins = |gap: &str| matches!(gap.trim(), "" | "-" | "–" | "," | "." | "-L");
        tail.ends_with(is_digit)
            && gaps.next().is_some_and(|gap| gap == ":" || is_name(gap))
            && gaps.all(|gap| joins(gap) || is_name(gap))
    };
    let source_of = |item: &str| {
        let mut splits = item.char_indices().map(|(at, _)| item.split_at(at));
        splits.find(|(head, tail)| head.ends_with(is_digit) && is_locator(tail)).map_or(item, |it| it.0).to_owned()
    };
    body.split(';').map(source_of).collect::<Vec<_>>().join(";")
}

/// Reads what stands between the brackets: `1`, `^1`, `1, 2`, `1-3`, `Sources 1 and 2`, `1†L4` or `4:1†source`.
fn parse(body: &str, labelled: bool) -> Option<Numbers> {
    let mut numbers = Numbers { labelled, ..Numbers::default() };
    let mut rest = body;
    if let Some((front, note)) = body.split_once('†') {
        if note.contains(['"', '\\']) {
            return None;
        }
        numbers.labelled = true;
        rest = front.rsplit(':').next()?;
    }
    let (mut expects_number, mut in_range) = (true, false);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if digit(first).is_some() && expects_number {
            length = rest.find(|it| digit(it).is_none()).unwrap_or(rest.len());
            let mut digits = rest[..length].chars().filter_map(digit);
            let value = digits.try_fold(0, |sum, next| Some(sum * 10 + next).filter(|&it| it < 1000))?;
            let start = if in_range { numbers.values.last()? + 1 } else { value };
            if start > value || numbers.values.len() + (value - start) > PLAUSIBLE {
                return None;
            }
            numbers.values.extend(start..=value);
            (expects_number, in_range) = (false, false);
        } else if first.is_alphabetic() {
            // Marks such as Hindi's virama are not letters, so a word runs up to what may follow one.
            let ends_word = |it: char| (it.is_ascii() && !it.is_alphabetic()) || it == '：' || digit(it).is_some();
            length = rest.find(ends_word).unwrap_or(rest.len());
            let word = lowercase(&rest[..length]);
            if word == "and" {
                expects_number = true;
            } else if expects_number && (is_among(LABELS, &word) || is_among(LABELS, word.trim_end_matches('s'))) {
                numbers.labelled = true;
            } else {
                return None;
            }
        } else {
            match first {
                ' ' => {}
                ',' | ';' | '&' | '，' | '、' | '،' => expects_number = true,
                '-' | '–' | '—' | '‑' if !expects_number => {
                    (expects_number, in_range, numbers.has_range) = (true, true, true)
                }
                '^' | '#' => numbers.labelled = true,
                ':' | '：' | '_' | '.' if numbers.labelled && expects_number => {}
                _ => return None,
            }
        }
        rest = &rest[length..];
    }
    (!expects_number).then_some(numbers)
}

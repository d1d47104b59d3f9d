//! The numbers and letters of a list's items.

use super::element::Element;

/// The ways to count, each with its `type`, and its name in CSS and in the classes of Sphinx and Asciidoctor.
const STYLES: [(ListStyle, &str, &[&str]); 4] = [
    (ListStyle::Letters { capitals: false }, "a", &["loweralpha", "lowerlatin"]),
    (ListStyle::Letters { capitals: true }, "A", &["upperalpha", "upperlatin"]),
    (ListStyle::Roman { capitals: false }, "i", &["lowerroman"]),
    (ListStyle::Roman { capitals: true }, "I", &["upperroman"]),
];
const ROMAN_DIGITS: [[&str; 10]; 3] = [
    ["", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"],
    ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"],
    ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"],
];

/// What a list counts in.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub enum ListStyle {
    #[default]
    Digits,
    Letters {
        capitals: bool,
    },
    Roman {
        capitals: bool,
    },
}

/// How an ordered list counts.
#[derive(Clone, Copy, Default)]
pub struct Numbering {
    /// The number of its next item.
    pub next: i64,
    /// It counts down.
    pub is_reversed: bool,
    /// What it counts in.
    pub style: ListStyle,
}

impl Numbering {
    /// What stands before the next item, which may give its own `value`. Markdown has no letters, so they follow a bullet.
    pub fn marker(&mut self, value: Option<i64>) -> String {
        let number = value.unwrap_or(self.next);
        self.next = number.saturating_add(if self.is_reversed { -1 } else { 1 });
        let (letters, capitals) = match (self.style, usize::try_from(number)) {
            (ListStyle::Letters { capitals }, Ok(number @ 1..)) => (letters(number), capitals),
            (ListStyle::Roman { capitals }, Ok(number @ 1..4000)) => (roman(number), capitals),
            _ => return format!("{number}. "),
        };
        format!("- {}. ", if capitals { letters.to_ascii_uppercase() } else { letters })
    }
}

/// `aa` follows `z`.
fn letters(number: usize) -> String {
    let Some(rest) = number.checked_sub(1) else { return String::new() };
    format!("{}{}", letters(rest / 26), char::from(b'a' + (rest % 26) as u8))
}

fn roman(number: usize) -> String {
    let [hundreds, tens, ones] = ROMAN_DIGITS;
    "m".repeat(number / 1000) + hundreds[number / 100 % 10] + tens[number / 10 % 10] + ones[number % 10]
}

impl Element<'_> {
    /// How an `<ol>` counts. One that counts down starts at the number of its `items`.
    pub fn numbering(&self, items: impl FnOnce() -> usize) -> Numbering {
        let css = self.style("liststyletype").or_else(|| self.style("liststyle")).unwrap_or_default();
        let is_meant = |(_, kind, names): &&(ListStyle, &str, &[&str])| {
            (self.attribute)("type").as_deref() == Some(kind) || self.has_class(names) || names.contains(&css.as_str())
        };
        let is_reversed = (self.attribute)("reversed").is_some();
        Numbering {
            next: self.integer("start").unwrap_or_else(|| if is_reversed { items() as i64 } else { 1 }),
            is_reversed,
            style: STYLES.iter().find(is_meant).map_or(ListStyle::Digits, |(style, ..)| *style),
        }
    }

    /// An attribute that is a whole number, such as an item's `value`.
    pub fn integer(&self, name: &str) -> Option<i64> {
        (self.attribute)(name)?.trim().parse().ok()
    }
}

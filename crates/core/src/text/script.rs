//! Which writing system a character belongs to.

use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Script {
    Latin,
    Greek,
    Cyrillic,
    Arabic,
    Devanagari,
    Tamil,
    /// Thai, and its neighbours that also write no spaces between words: Lao, Burmese and Khmer.
    Thai,
    Han,
    Kana,
    Hangul,
    Other,
}

impl Script {
    pub(crate) fn of(c: char) -> Self {
        match u32::from(c) {
            0..=0x36F | 0x1E00..=0x1EFF => Self::Latin,
            0x370..=0x3FF | 0x1F00..=0x1FFF => Self::Greek,
            0x400..=0x52F => Self::Cyrillic,
            0x600..=0x6FF | 0x750..=0x77F => Self::Arabic,
            0x900..=0x97F => Self::Devanagari,
            0xB80..=0xBFF => Self::Tamil,
            0xE00..=0xEFF | 0x1000..=0x1049 | 0x1780..=0x17D3 => Self::Thai,
            0x3005 | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF => Self::Han,
            0x3041..=0x30FA | 0x30FC..=0x30FF => Self::Kana,
            0xAC00..=0xD7A3 => Self::Hangul,
            _ => Self::Other,
        }
    }
}

/// Whether the character is of a script that puts no spaces between words, as Chinese, Japanese and Thai do.
pub fn is_unspaced(c: char) -> bool {
    matches!(Script::of(c), Script::Thai | Script::Han | Script::Kana)
}

/// How many characters make a term, for scripts whose words spaces do not mark. Korean glues particles to its words.
pub(super) fn gram_length(c: char) -> Option<usize> {
    match Script::of(c) {
        Script::Han | Script::Kana | Script::Hangul => Some(2),
        Script::Thai => Some(3),
        _ => None,
    }
}

/// Whether the character attaches to the letter before it. The standard library cannot say, but the segmenter can.
pub(crate) fn is_mark(c: char) -> bool {
    let invisible = matches!(u32::from(c), 0xAD | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0xFEFF);
    !c.is_ascii() && !invisible && String::from_iter(['+', c]).split_word_bounds().count() == 1
}

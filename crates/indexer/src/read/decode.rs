//! Turns a file's bytes into text in one form: NFC, with LF line ends and no control characters.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Decoded text, and the doubt about it if the encoding had to be guessed.
pub struct Decoded {
    pub text: String,
    pub doubt: Option<String>,
}

/// Decodes `bytes`. The `declared` encoding counts only if they have no byte-order mark and are not UTF-8.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<Decoded, String> {
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err("it is UTF-32; save it as UTF-8".into());
    }
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(bytes));
    let (encoding, mut doubt) = match (marked, declared) {
        (Some(encoding), _) => (encoding, None),
        _ if is_mostly_utf8(bytes) => (encoding_rs::UTF_8, None),
        (_, Some(encoding)) if encoding.output_encoding() != encoding_rs::UTF_8 => (encoding, None),
        _ => {
            let encoding = legacy_encoding(bytes);
            let name = encoding.name().replace("windows", "Windows");
            (encoding, Some(format!("it is not UTF-8 and was read as {name}; save it as UTF-8")))
        }
    };
    let (text, damaged) = encoding.decode_with_bom_removal(bytes);
    if is_binary(text.trim_end_matches('\0')) {
        return Err("it holds binary data, not text".into());
    }
    if damaged {
        let line = normalize(text.split('\u{fffd}').next().unwrap_or_default()).matches('\n').count() + 1;
        let name = encoding.name();
        doubt = Some(format!(
            "some bytes are not valid {name} and were replaced, the first on line {line}; save it as UTF-8"
        ));
    }
    Ok(Decoded { text: normalize(&text), doubt })
}

/// Brings text into the form that the readers expect.
pub fn normalize(text: &str) -> String {
    // Most lines need nothing, and a rebuild reads every one of them.
    let is_plain = |line: &str| line.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n'));
    let mut clean = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if is_plain(line) { clean.push_str(line) } else { clean.push_str(&normalize_line(line)) }
    }
    clean
}

fn normalize_line(text: &str) -> String {
    let mut clean = without_colour_codes(text).replace("\r\n", "\n").replace('\r', "\n");
    // These end no line in Markdown or JSONL, but they do part words.
    clean = clean.replace(['\x0b', '\u{85}', '\u{2028}', '\u{2029}'], " ");
    // The Markdown reader uses these noncharacters as markers.
    clean.retain(|c| {
        matches!(c, '\t' | '\n' | '\x0c') || !(c.is_control() || matches!(c, '\u{feff}' | '\u{fdd0}'..='\u{fdef}'))
    });
    if is_nfc_quick(clean.chars()) == IsNormalized::Yes { clean } else { clean.nfc().collect() }
}

/// Text may hold a stray zero. Other data is full of control characters.
fn is_binary(text: &str) -> bool {
    let controls =
        || text.bytes().filter(|&byte| byte.is_ascii_control() && !byte.is_ascii_whitespace() && byte != 0x1b).count();
    text.contains('\0') && controls() > 2 + text.len() / 100
}

/// Pasted terminal output has sequences such as `ESC[32m`, whose rest would stick to the next word.
fn without_colour_codes(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |clean, piece| {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        clean + after_numbers.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece)
    })
}

fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A Western domain makes Windows-1252 win where there is little to go by. Without one, "£5" reads as "Ł5".
    detector.guess(Some(b"uk"), Utf8Detection::Deny)
}

/// The detector knows no UTF-16. That has a zero in every space, digit and Latin letter, always on the same side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(4096)];
    let units = sample.len() / 2;
    let ascii_units = |zero: usize| {
        let printable = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        sample.chunks_exact(2).filter(|unit| unit[zero] == 0 && printable(unit[1 - zero])).count()
    };
    let is_usual = |count: usize, other_side: usize| count > 2 && count * 16 > units && count > other_side * 4;
    match (ascii_units(0), ascii_units(1)) {
        (big, little) if is_usual(little, big) => Some(UTF_16LE),
        (big, little) if is_usual(big, little) => Some(UTF_16BE),
        _ => None,
    }
}

/// One stray byte should not turn every accent of a UTF-8 file into two wrong letters.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    sound >= broken
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn check(bytes: &[u8], expected: &str, doubted: bool) {
        let decoded = decode(bytes, None).unwrap();
        assert_eq!((decoded.text.as_str(), decoded.doubt.is_some()), (expected, doubted));
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "Café “au” lait\nnext";
        check(text.as_bytes(), text, false);
        check("\u{feff}Cafe\u{301} “au” lait\r\nnext\x1a".as_bytes(), text, false);
        check("Café “au” lait\rnext".as_bytes(), text, false);
        check(&WINDOWS_1252.encode(text).0, text, true);
        for mark in ["", "\u{feff}"] {
            let units = || mark.encode_utf16().chain(text.encode_utf16());
            check(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), text, false);
            check(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), text, false);
        }
    }

    #[test]
    fn legacy_encodings_are_told_apart() {
        for (encoding, text) in [
            (GBK, "激光雷达通过计时来测量距离。"),
            (BIG5, "雷射雷達透過計時來測量距離。"),
            (SHIFT_JIS, "ライダーは光で距離を測ります。"),
            (EUC_JP, "ライダーは光で距離を測ります。"),
            (EUC_KR, "라이다는 빛으로 거리를 측정합니다."),
            (WINDOWS_1251, "Лидар измеряет расстояние светом."),
        ] {
            check(&encoding.encode(text).0, text, true);
        }
    }

    #[test]
    fn a_few_western_signs_are_not_taken_for_another_script() {
        for text in ["It costs £5.", "naïve", "5 µm", "±5 × 3", "œuvre", "•\u{a0}one", "¥100", "———", "don’t"]
        {
            check(&WINDOWS_1252.encode(text).0, text, true);
        }
    }

    #[test]
    fn stray_bytes_spoil_only_themselves() {
        check(b"d\xc3\xa9j\xc3\xa0 \xff vu", "déjà \u{fffd} vu", true);
        check(b"\x1b[1;32mgreen\x1b[0m and ze\0ro", "green and zero", false);
    }

    #[test]
    fn binary_data_is_refused() {
        assert!(
            decode(
                b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\x03\x04\x05\x06\x07\x08\x09\x10\x11\x12\x13\x14\x15\x16",
                None
            )
            .is_err()
        );
    }
}

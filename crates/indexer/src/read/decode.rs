//! Turns a file's bytes into text in one form: NFC, with LF line ends and no control characters.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Decoded text, with a warning if its encoding was guessed or some of it was lost.
pub struct Decoded {
    pub text: String,
    pub warning: Option<String>,
}

/// Decodes `bytes` by their byte-order mark, or else in the `declared` encoding, or else in the detected one.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<Decoded, String> {
    let utf8_length = Encoding::utf8_valid_up_to(bytes);
    let known = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => Some(encoding),
        // An editor that saves a page as UTF-8 leaves its old declaration in place.
        None if utf8_length == bytes.len() && !bytes.is_ascii() => Some(UTF_8),
        None => declared.map(Encoding::output_encoding),
    };
    let encoding = known.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    });
    let (text, has_errors) = encoding.decode_with_bom_removal(bytes);
    if is_binary(text.trim_end_matches('\0')) {
        return Err("it is binary data, UTF-32, or UTF-16 with no byte-order mark; save text as UTF-8".into());
    }
    let name = encoding.name().replace("windows", "Windows");
    let line_after = |before: &str| normalize(before).matches('\n').count() + 1;
    let warning = if known.is_none() && utf8_length < bytes.len() {
        let line = line_after(&String::from_utf8_lossy(&bytes[..utf8_length]));
        Some(format!("line {line} is not UTF-8, so the file was read as {name}, which is a guess; save it as UTF-8"))
    } else if has_errors {
        let line = line_after(text.split('\u{fffd}').next().unwrap_or_default());
        Some(format!("some bytes are not valid {name} and were replaced, the first on line {line}; save it as UTF-8"))
    } else {
        None
    };
    Ok(Decoded { text: normalize(&text), warning })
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
pub fn without_colour_codes(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |clean, piece| {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        clean + after_numbers.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece)
    })
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn check(bytes: &[u8], expected: &str, warns: bool) {
        let decoded = decode(bytes, None).unwrap();
        assert_eq!((decoded.text.as_str(), decoded.warning.is_some()), (expected, warns));
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "Café “au” lait\nnext";
        check(text.as_bytes(), text, false);
        check("\u{feff}Cafe\u{301} “au” lait\r\nnext\x1a".as_bytes(), text, false);
        check("Café “au” lait\rnext".as_bytes(), text, false);
        check(&WINDOWS_1252.encode(text).0, text, true);
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        check(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), text, false);
        check(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), text, false);
        check(&ISO_2022_JP.encode("光で測る").0, "光で測る", false);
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
    fn a_declared_encoding_counts_unless_the_page_is_utf8() {
        for bytes in [&b"\xa35"[..], "£5".as_bytes()] {
            let decoded = decode(bytes, Some(WINDOWS_1252)).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.warning), ("£5", None));
        }
    }

    #[test]
    fn a_stray_byte_is_reported_with_its_line() {
        let warning = |declared| decode(b"d\xc3\xa9j\xc3\xa0\r\n\xff vu", declared).unwrap().warning.unwrap();
        assert!(warning(None).starts_with("line 2 is not UTF-8"));
        assert!(warning(Some(UTF_8)).contains("replaced, the first on line 2"));
    }

    #[test]
    fn control_characters_are_dropped() {
        check(b"\x1b[1;32mgreen\x1b[0m and ze\0ro", "green and zero", false);
    }

    #[test]
    fn binary_data_and_unmarked_wide_text_are_refused() {
        let text = "# Café\n\nЛидар измеряет расстояние.\n";
        for bytes in [
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\x03\x04\x05\x06\x07\x08".to_vec(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "\u{feff}".chars().chain(text.chars()).flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        ] {
            assert!(decode(&bytes, None).is_err_and(|cause| cause.ends_with("save text as UTF-8")));
        }
    }
}

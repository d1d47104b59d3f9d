//! Finds the language of a book from its script and its small words.

use super::normalize::fold;
use super::script::Script;
use super::word_lists::{WORD_LISTS, WordSet};
use askbook_protocol::Document;

/// The code of a language that we cannot name.
const UNDETERMINED: &str = "und";
const SAMPLED_DOCUMENTS: usize = 200;
const SAMPLED_BYTES_EACH: usize = 2000;
/// Technical books are full of English terms, so a smaller share of another script decides.
const FOREIGN_SCRIPT_SHARE: f32 = 0.25;
/// Running text has at least this share of its own language's stop words.
const STOP_WORD_SHARE: f32 = 0.12;

/// The language of a locale such as `pt-BR` or `zh_Hans`, as the code that indexes record.
pub fn primary_language(locale: &str) -> String {
    match locale.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "" => UNDETERMINED,
        "nb" | "nn" => "no",
        code => code,
    }
    .to_owned()
}

/// The ISO 639-1 code of the documents' main language, or `und`. Their order does not matter.
pub fn detect_language<'a>(documents: impl IntoIterator<Item = &'a Document>) -> String {
    let mut documents: Vec<&Document> = documents.into_iter().collect();
    documents.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    let step = documents.len().div_ceil(SAMPLED_DOCUMENTS).max(1);
    let mut sample = String::new();
    for document in documents.iter().step_by(step) {
        push_prose(&document.content, &mut sample);
    }
    language_of(&fold(&sample)).to_owned()
}

/// Whether `text` is plainly not in `language`: by its script, or by having several small words of another.
pub fn is_in_other_language(text: &str, language: &str) -> bool {
    let language = primary_language(language);
    let Some(own) = WORD_LISTS.iter().find(|lists| lists.language == language) else { return false };
    let script = |c: char| if Script::of(c) == Script::Kana { Script::Han } else { Script::of(c) };
    // The languages that are cut into grams have no stop words to show their script.
    let letter = match own.language {
        "ko" => '한',
        "th" => 'ก',
        _ => own.stop_words.chars().next().unwrap_or('字'),
    };
    let own_script = script(letter);
    let text = fold(text);
    let (same, other): (String, String) =
        text.chars().filter(|c| c.is_alphabetic()).partition(|&c| script(c) == own_script);
    // A name in Latin letters says little of the language around it.
    let may_be_name = other.is_ascii() && (!same.is_empty() || text.split_whitespace().count() < 3);
    let count = |stop_words: &str| {
        let stop_words = WordSet::new(stop_words);
        text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1 && stop_words.contains(word)).count()
    };
    let own_count = count(own.stop_words);
    (other.len() > same.len() && !may_be_name)
        || WORD_LISTS.iter().any(|lists| count(lists.stop_words) >= 2 * own_count + 2)
}

fn push_prose(content: &str, sample: &mut String) {
    let limit = sample.len() + SAMPLED_BYTES_EACH;
    // Every second stretch between fences is code.
    for c in content.split("```").step_by(2).flat_map(str::chars) {
        if sample.len() >= limit {
            break;
        }
        sample.push(c);
    }
    sample.push(' ');
}

fn language_of(text: &str) -> &'static str {
    let mut letters = [0.0f32; Script::Other as usize + 1];
    for script in text.chars().filter(|c| c.is_alphabetic()).map(Script::of) {
        // One of these characters says about as much as three letters.
        letters[script as usize] +=
            if matches!(script, Script::Han | Script::Kana | Script::Hangul) { 3.0 } else { 1.0 };
    }
    let total: f32 = letters.iter().sum();
    let share = |script: Script| letters[script as usize] / total.max(1.0);
    let leads = |script: Script| share(script) >= FOREIGN_SCRIPT_SHARE;
    if share(Script::Han) + share(Script::Kana) >= FOREIGN_SCRIPT_SHARE {
        return if share(Script::Kana) > share(Script::Han) / 10.0 { "ja" } else { "zh" };
    }
    let by_script = [
        (Script::Hangul, "ko"),
        (Script::Thai, "th"),
        (Script::Greek, "el"),
        (Script::Tamil, "ta"),
        (Script::Devanagari, "hi"),
        (Script::Cyrillic, "ru"),
        (Script::Arabic, "ar"),
        (Script::Other, UNDETERMINED),
    ];
    if let Some((script, usual)) = by_script.into_iter().find(|&(script, _)| leads(script)) {
        return most_stop_words(text, script).map_or(usual, |(language, _)| language);
    }
    let accented = text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count() as f32;
    match most_stop_words(text, Script::Latin) {
        Some((language, share)) if share >= STOP_WORD_SHARE => language,
        // Reference pages and notes have few small words. Without accents they are most likely English.
        _ if accented <= total / 100.0 => "en",
        _ => UNDETERMINED,
    }
}

/// The language of `script` with the most stop words in `text`, and their share of the words. Earlier lists win ties.
fn most_stop_words(text: &str, script: Script) -> Option<(&'static str, f32)> {
    let in_script = |word: &str| word.chars().next().is_some_and(|c| c.is_alphabetic() && Script::of(c) == script);
    let words: Vec<&str> = text
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()))
        .filter(|word| in_script(word))
        .collect();
    let mut best = None;
    let mut most = 0;
    for lists in WORD_LISTS.iter().filter(|lists| in_script(lists.stop_words)) {
        let stop_words = WordSet::new(lists.stop_words);
        // Single letters are variables as often as they are words.
        let count = words.iter().filter(|word| word.len() > 1 && stop_words.contains(word)).count();
        if count > most {
            (best, most) = (Some(lists.language), count);
        }
    }
    best.map(|language| (language, most as f32 / words.len() as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &str) {
        assert_eq!(detect_language([&Document::new("page", text)]), expected, "{text}");
    }

    #[test]
    fn languages_are_told_apart() {
        check("The robot turns when one of the wheels is faster.", "en");
        check("Der Roboter dreht sich, wenn das eine Rad schneller ist.", "de");
        check("El robot gira cuando una de las ruedas es más rápida que la otra.", "es");
        check("Le robot tourne quand une des roues est plus rapide.", "fr");
        check("Робот поворачивает, когда одно из колёс быстрее.", "ru");
        check("روبوٹ اس وقت مڑتا ہے جب ایک پہیہ تیز ہو اور ROS node چل رہا ہو۔", "ur");
        check("يدور الروبوت عندما تكون إحدى العجلات أسرع من الأخرى.", "ar");
        check("一个轮子更快时，机器人就会转弯。See the ROS node.", "zh");
        check("片方の車輪が速いとロボットは曲がります。", "ja");
        check("หุ่นยนต์จะเลี้ยวเมื่อล้อข้างหนึ่งเร็วกว่า", "th");
    }

    #[test]
    fn a_question_in_another_language_is_known_by_its_script_or_its_small_words() {
        for (text, language, expected) in [
            ("روبوٹ کیا ہے؟", "en", true),
            ("激光雷达是什么", "en-GB", true),
            ("¿Cómo mide la distancia el sensor?", "en", true),
            ("How does a robot turn?", "zh", true),
            ("How does a robot turn?", "en", false),
            ("What is α in the formula?", "en", false),
            ("ROS node", "zh", false),
            ("ロボットとは", "ja", false),
            ("روبوٹ کیا ہے؟", "und", false),
        ] {
            assert_eq!(is_in_other_language(text, language), expected, "{text}");
        }
    }

    #[test]
    fn odd_books_get_a_usable_answer() {
        check("", "en");
        check("lidar odometry gyroscope", "en");
        check("Robot zatáčí, když se jedno kolo točí rychleji než druhé kolo.", "und");
        check("Der Roboter ist schnell.\n```\nif the value is in the list then it is the one\n```", "de");
        assert_eq!(["pt-BR", "zh_Hans", "NB", ""].map(primary_language), ["pt", "zh", "no", "und"]);
    }
}

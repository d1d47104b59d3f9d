//! Chooses the figures that stand beside an answer: those of its sources that it speaks of.

use askbook_core::{Analyzer, is_among, is_unspaced, lowercase};
use askbook_protocol::{Claim, Reference, ReferenceFigure, Turn, letters};
use askbook_text::byte_offset;
use askbook_text::sentence::sentences;

/// More would bury the answer. Each source's card has all of its own.
const MAX_SHOWN: usize = 4;
/// A sentence speaks of a figure if it has this share of the terms of its caption or its alt text.
const NAMING_SHARE: f32 = 0.75;

/// These mean a picture. One in Latin letters may take an `s`, and any other is the start of a word.
const PICTURE_WORDS: &str = "figure diagram picture image illustration drawing photo photograph screenshot chart \
    flowchart schematic abbildung abbildungen bild bilder diagramm grafik figura diagrama imagen imágenes imagem \
    ilustración ilustração diagramma immagine diagramme schéma gambar resim resmi resimde görsel görselde diyagram \
    diyagramda рисун схем диаграмм изображени иллюстраци картинк تصویر خاکہ خاکے ڈایاگرام نمودار صورة الصورة الرسم \
    مخطط المخطط चित्र आरेख तस्वीर 그림 도표 사진 다이어그램 图中 图片 图示 如图 上图 下图 插图 示意图 张图 圖中 圖片 圖示 如圖 \
    上圖 下圖 插圖 示意圖 張圖 の図 下図 上図 図解 図では 図のよう 画像 写真";
/// These mean one only before a number.
const NUMBERED_WORDS: &str = "fig abb şekil hình рис شکل شكل الشكل आकृति 图 圖 図";
/// The first digit of each script that has its own.
const ZEROS: [char; 6] = ['٠', '۰', '०', '০', '๐', '０'];

/// Sets `in_answer` on the figures that a finished turn speaks of. `language` is the book's.
pub(super) fn choose(turn: &mut Turn, language: &str) {
    if turn.references.iter().all(|reference| reference.figures.is_empty()) {
        return;
    }
    for (source, figure) in chosen(turn, &Analyzer::new(language)) {
        turn.references[source].figures[figure].in_answer = true;
    }
}

/// The position of a source among the turn's references, and of a figure among the source's.
type Position = (usize, usize);

fn chosen(turn: &Turn, analyzer: &Analyzer) -> Vec<Position> {
    let said = format!("{}\n\n{}", turn.question, turn.text);
    let said_terms: Vec<_> = sentences(&said).into_iter().map(|it| analyzer.terms(&said[it])).collect();
    let said_mentions = mentions(&said);
    let supports = supports(turn);

    let (mut named, mut hinted) = (Vec::new(), Vec::new());
    for (source, reference) in turn.references.iter().enumerate().filter(|(_, it)| !it.figures.is_empty()) {
        // A figure often falls into the passage after the one that explains it, so its number counts for the page.
        let on_page: Vec<_> = supports.iter().filter(|it| it.source.source_id == reference.source_id).collect();
        if on_page.is_empty() {
            continue;
        }
        let mentioned: Vec<_> = on_page.iter().flat_map(|it| &it.mentions).chain(&said_mentions).collect();
        for (at, figure) in reference.figures.iter().enumerate() {
            let number = mentions(&figure.caption).into_iter().chain(mentions(&figure.alt)).flatten().next();
            let (shared, is_described) = overlap(figure, &said_terms, analyzer);
            let is_supporting = on_page.iter().any(|it| it.source.number == reference.number && it.leads_to(figure));
            if (number.is_some() && mentioned.contains(&&number)) || is_supporting || (reference.cited && is_described)
            {
                named.push((source, at));
            } else if reference.cited && mentioned.iter().any(|it| it.is_none() || number.is_none()) {
                hinted.push((shared, (source, at)));
            }
        }
    }
    // "The diagram", in any language, is the one that has most in common with what was said.
    if named.is_empty() {
        named.extend(hinted.iter().rev().max_by_key(|(shared, _)| shared).map(|&(_, position)| position));
    }

    let figure = |(source, at): Position| &turn.references[source].figures[at];
    let mut shown: Vec<Position> = Vec::new();
    for position in named {
        if shown.len() < MAX_SHOWN && !shown.iter().any(|&earlier| is_repeat(figure(earlier), figure(position))) {
            shown.push(position);
        }
    }
    shown
}

/// The sentence of a source that supports a citation.
struct Support<'a> {
    source: &'a Reference,
    sentence: &'a str,
    /// The rest of the source.
    after: &'a str,
    mentions: Vec<Option<String>>,
}

fn supports(turn: &Turn) -> Vec<Support<'_>> {
    let support = |claim: &Claim| {
        let source = turn.references.iter().find(|it| it.number == claim.number)?;
        let [start, end] = [claim.support.start, claim.support.end].map(|at| byte_offset(&source.full_text, at));
        // The best sentence for a weak claim says little about it.
        let sentence = if claim.weak { "" } else { source.full_text.get(start..end)? };
        Some(Support { source, sentence, after: source.full_text[end..].trim_start(), mentions: mentions(sentence) })
    };
    turn.claims.iter().filter_map(support).collect()
}

impl Support<'_> {
    /// Whether it is a figure's own text, or the last sentence before it.
    fn leads_to(&self, figure: &ReferenceFigure) -> bool {
        let Self { sentence, after, .. } = *self;
        let text = letters(&figure.alt) + &letters(&figure.caption);
        if text.is_empty() {
            // Such a picture leaves nothing in the passage but a colon that announces no list, code or table.
            return sentence.ends_with([':', '：']) && after.chars().next().is_none_or(char::is_alphabetic);
        }
        let (sentence, next) = (letters(sentence), letters(after.lines().next().unwrap_or_default()));
        let is_next = !next.is_empty() && (text.starts_with(&next) || next == letters(&figure.caption));
        !sentence.is_empty() && (text.contains(&sentence) || is_next)
    }
}

/// The most terms that one sentence shares with a figure's caption or alt text, and whether those describe it.
fn overlap(figure: &ReferenceFigure, sentences: &[Vec<String>], analyzer: &Analyzer) -> (usize, bool) {
    let (mut most, mut is_described) = (0, false);
    for text in [&figure.caption, &figure.alt] {
        let mut terms = analyzer.terms(text);
        terms.retain(|term| term.contains(char::is_alphabetic) && !is_among("fig figur figure abb", term));
        let shared = sentences.iter().map(|said| terms.iter().filter(|term| said.contains(term)).count()).max();
        let shared = shared.unwrap_or(0);
        most = most.max(shared);
        is_described |= shared >= 2 && shared as f32 >= NAMING_SHARE * terms.len() as f32;
    }
    (most, is_described)
}

/// A book repeats a figure in later chapters, and may have one for each theme.
fn is_repeat(a: &ReferenceFigure, b: &ReferenceFigure) -> bool {
    (!a.url.is_empty() && a.url == b.url) || (!a.alt.is_empty() && (&a.alt, &a.caption) == (&b.alt, &b.caption))
}

/// Each place where `text` speaks of a picture, with the number that it gives it.
fn mentions(text: &str) -> Vec<Option<String>> {
    let text = lowercase(text);
    let mut found = Vec::new();
    let mut previous = ' ';
    for (at, first) in text.char_indices() {
        let is_inside_word = std::mem::replace(&mut previous, first).is_alphabetic() && !is_unspaced(first);
        if is_inside_word || !first.is_alphabetic() {
            continue;
        }
        let after_one_of = |list: &str| list.split(' ').find_map(|word| after_word(&text[at..], word));
        if let Some(rest) = after_one_of(PICTURE_WORDS).filter(|rest| !rest.starts_with(" out")) {
            found.push(leading_number(rest));
        } else if let Some(number) = after_one_of(NUMBERED_WORDS).and_then(leading_number) {
            found.push(Some(number));
        }
    }
    found
}

/// What follows `word` and its ending, if `text` starts with it.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(word)?;
    if word.ends_with(|c: char| c.is_ascii()) {
        Some(rest.strip_prefix('s').unwrap_or(rest)).filter(|rest| !rest.starts_with(char::is_alphabetic))
    } else {
        Some(rest.trim_start_matches(|c: char| c.is_alphabetic() && !is_unspaced(c)))
    }
}

/// A number such as `4-1` or `b.2` at the start of `text`, in ASCII digits and with dots.
fn leading_number(text: &str) -> Option<String> {
    let plain = |c: char| {
        let digit = ZEROS.iter().find_map(|&zero| char::from_digit(u32::from(c).wrapping_sub(zero.into()), 10));
        digit.unwrap_or(if matches!(c, '-' | '–' | '‑') { '.' } else { c })
    };
    let mut rest = text.trim_start_matches(['.', ' ', '\u{a0}', '*']).chars().map(plain).peekable();
    let mut number: String = rest.next_if(char::is_ascii_lowercase).into_iter().collect();
    number.extend(rest.take_while(|c| c.is_ascii_digit() || *c == '.'));
    number.contains(|c: char| c.is_ascii_digit()).then(|| number.trim_end_matches('.').into())
}

#[cfg(test)]
mod tests {
    use askbook_protocol::Span;
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "Pumps move water. They wear out. A vane pushes it round.\n\nA rotor in its housing\n\n\
        Figure 4-1: Inside a vane pump\n\nValves stop it. Fig. 4-2 has one. Seals leak.\n\nA valve\n\n\
        Figure 4-2: A ball valve\n\nThe panel looks like this:\n\nPress start. Then run:\n\n```sh\npump\n```";

    fn source(number: usize) -> Reference {
        let figure = |url: &str, alt: &str, caption: &str| ReferenceFigure {
            url: url.into(),
            alt: alt.into(),
            caption: caption.into(),
            in_answer: false,
        };
        let figures = vec![
            figure("pump", "A rotor in its housing", "Figure 4-1: Inside a vane pump"),
            figure("valve", "A valve", "Figure 4-2: A ball valve"),
            figure("panel", "", ""),
        ];
        Reference { number, full_text: TEXT.into(), figures, cited: true, ..Reference::default() }
    }

    fn turn(question: &str, answer: &str, support: &str) -> Turn {
        let start = TEXT.find(support).unwrap();
        let support = Span::of(TEXT, start..start + support.len());
        let claims = vec![Claim { number: 1, marker: Span::default(), support, weak: false }];
        Turn { question: question.into(), text: answer.into(), references: vec![source(1)], claims, ..Turn::default() }
    }

    #[track_caller]
    fn check(mut turn: Turn, expected: &str) {
        choose(&mut turn, "en");
        let shown = turn.references.iter().flat_map(|it| &it.figures).filter(|it| it.in_answer);
        assert_eq!(shown.map(|it| &*it.url).collect::<Vec<_>>().join(" "), expected, "{}", turn.text);
    }

    #[track_caller]
    fn check_answer(answer: &str, expected: &str) {
        check(turn("Why?", answer, "They wear out."), expected);
    }

    #[test]
    fn an_answer_that_speaks_of_none_shows_none() {
        for answer in
            ["Pumps wear out [1].", "Figure out the valve.", "Photons configure it.", "یہ مشکل 4-1 ہے", "他试图修理"]
        {
            check_answer(answer, "");
        }
    }

    #[test]
    fn a_number_names_a_figure_in_any_language() {
        for answer in [
            "See **Fig. 4.2**.",
            "Abbildung 4-2 zeigt es",
            "на рисунке 4–2",
            "شکل ۴-۲ دیکھیں",
            "如图4-2所示",
            "図４-２",
        ] {
            check_answer(answer, "valve");
        }
        check(turn("What is in figure 4-1?", "A rotor.", "They wear out."), "pump");
        check(turn("Why?", "So.", "Fig. 4-2 has one."), "valve");
    }

    #[test]
    fn the_words_of_a_caption_or_alt_text_name_one() {
        check_answer("Ball valves close fast. The housing holds the rotor.", "pump valve");
        check_answer("It has a ball. It is a valve.", "");
    }

    #[test]
    fn a_supporting_sentence_is_its_text_or_leads_into_it() {
        for (support, expected) in [
            ("A vane pushes it round.", "pump"),
            ("A rotor in its housing", "pump"),
            ("Figure 4-2: A ball valve", "valve"),
            ("The panel looks like this:", "panel"),
            ("Then run:", ""),
        ] {
            check(turn("Why?", "So.", support), expected);
        }
    }

    #[test]
    fn a_word_for_a_picture_brings_the_likeliest_one() {
        check_answer("The diagram shows a ball.", "valve");
        check_answer("نیچے تصویر دیکھیں", "pump");
        check(turn("Show me a picture", "So.", "They wear out."), "pump");
    }

    #[test]
    fn a_source_that_is_not_cited_gives_only_a_figure_of_a_cited_page_by_its_number() {
        let with_second = |answer: &str, page: &str| {
            let mut turn = turn("Why?", answer, "They wear out.");
            turn.references[0].figures.clear();
            turn.references.push(Reference { cited: false, source_id: page.into(), ..source(2) });
            turn
        };
        check(with_second("The diagram has a ball valve.", ""), "");
        check(with_second("See Figure 4-2.", ""), "valve");
        check(with_second("See Figure 4-2.", "other"), "");
    }

    #[test]
    fn each_is_shown_once() {
        let mut turn = turn("Why?", "Figure 4-1 and Figure 4-1.", "They wear out.");
        turn.references.push(source(2));
        check(turn, "pump");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn any_text_and_span_can_be_read(answer in "(fig|图|рис|[ .İé۴4a-]){0,12}", start in 0..300_usize, end in 0..300_usize) {
            let mut turn = turn("", &answer, "");
            turn.claims[0].support = Span { start, end };
            choose(&mut turn, "en");
        }
    }
}

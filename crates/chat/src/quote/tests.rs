use askbook_protocol::{BlockKind, Hit, Passage};
use proptest::collection::vec;
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::*;
use crate::Selection;
use crate::testing::{PASSAGES, hit_in, numbered_lines, seeded, slice, text_of};

/// On keywords alone.
fn quote(ask: &Ask) -> (Vec<Source>, Answer) {
    super::quote(ask, &|_| None)
}

/// The hits have no titles, so that the quotations have no headings.
fn hits(texts: &[impl AsRef<str>]) -> Vec<Hit> {
    let untitled = |hit: Hit| Hit { passage: Passage { title: String::new(), ..hit.passage }, ..hit };
    crate::testing::hits(texts).into_iter().map(untitled).collect()
}

fn answer(question: &str, passages: &[impl AsRef<str>]) -> Answer {
    quote(&Ask { question, hits: &hits(passages), language: "en", ..Ask::default() }).1
}

#[track_caller]
fn check(question: &str, passages: &[&str], expected: &str) {
    assert_eq!(answer(question, passages).text, expected);
}

fn filler(sentences: usize) -> String {
    (0..sentences).map(|at| format!("This is sentence {at}, which is about something else entirely. ")).collect()
}

#[test]
fn text_of_a_tab_stands_under_its_label() {
    let found = [crate::testing::hit_with_tabs()];
    let quoted = |question| quote(&Ask { question, hits: &found, language: "en", ..Ask::default() }).1.text;
    assert_eq!(quoted("install"), "> **Guide**\n>\n> Install it so: [1]\n>\n> **npm**\n>\n> ```\n> npm i kiln\n> ```");
    assert_eq!(
        quoted("install with Yarn"),
        "> **Guide**\n>\n> Install it so:\n>\n> **Yarn**\n>\n> Add kiln.\n>\n> **Yarn › Old \"one\"**\n>\n> Pin kiln. [1]"
    );
}

#[test]
fn quotes_the_passages_that_match_and_lists_the_rest() {
    let found = hits(&PASSAGES);
    let (sources, answer) = quote(&Ask { question: "lidar distance and windup", hits: &found, ..Ask::default() });
    assert_eq!(answer.text, format!("> {} [1]\n\n> {} [2]", PASSAGES[0], PASSAGES[2]));
    let cites = |number| answer.claims.iter().any(|claim| claim.number == number);
    assert_eq!((sources.len(), cites(2), cites(3)), (3, true, false));
    assert_eq!(slice(PASSAGES[0], answer.claims[0].support), "A lidar measures distance by timing pulses of light.");
}

#[test]
fn finds_the_sentence_in_a_long_paragraph_and_keeps_its_neighbours() {
    let passage = format!("{}Gears mesh. They have backlash. It is slack.\n\n{}", filler(20), filler(9));
    let text = answer("What is backlash?", &[passage]).text;
    assert!(text.ends_with("Gears mesh. They have backlash. It is slack. [1]") && text.len() < 620, "{text}");
}

#[test]
fn keeps_code_lists_tables_and_formulas_with_their_introductions() {
    check(
        "stop",
        &["## Halt\n\nTo stop, run:\n\n```sh\nhalt [1]\n```"],
        "> **Halt**\n>\n> To stop, run: [1]\n>\n> ```sh\n> halt [1]\n> ```",
    );
    check(
        "wheel",
        &["Intro. Parts:\n\n- a wheel\n  on a hub\n- a leg"],
        "> Parts:\n>\n> - a wheel on a hub\n> - a leg [1]",
    );
    check(
        "sonar",
        &["| Kind | Range |\n|-|-|\n| Sonar | 4 |"],
        "> | Kind | Range |\n> | --- | --- |\n> | Sonar | 4 |\n>\n> [1]",
    );
    check("force", &["The force is\n\n$$\nF = m_1 a\n$$"], "> The force is [1]\n>\n> $$F = m_1 a$$");
    check("halt", &["    halt()\n```\n\nNext."], "> ```\n> …\n>     halt()\n> ```\n>\n> [1]");
}

/// The quotation for `word`, whose claim must point at it in the passage's own text.
fn quotation_from(content: &str, word: &str) -> String {
    let mut found = [hit_in(content, word)];
    (found[0].passage.title, found[0].passage.section) = Default::default();
    let answer = quote(&Ask { question: word, hits: &found, ..Ask::default() }).1;
    assert!(slice(&found[0].passage.text, answer.claims[0].support).contains(word));
    answer.text
}

#[test]
fn a_continued_block_is_quoted_under_its_header_fence_or_lead_in() {
    for (start, line, end, expected) in [
        ("| Modèle | Price |\n|-|-|", "| é pump# | #0 |", "", "> | Modèle | Price |\n> | --- | --- |\n> | é pump"),
        ("```py title=\"a_[1].py\"", "    run(pump#)", "```", "> a\\_[1\\].py\n> \n> ```py\n> …\n>     run(pump"),
        ("So. We sell <b>:\n", "- the pump#", "", "> We sell \\<b>:\n> \n> - the pump"),
        ("$$", "a = pump# +", "$$", "> ```tex\n> a = pump"),
    ] {
        let text = quotation_from(&format!("{start}\n{}{end}", numbered_lines(line)), "pump130");
        assert!(text.starts_with(expected), "{text}");
    }
}

#[test]
fn a_row_or_an_item_that_is_cut_keeps_its_place() {
    let long = format!("{}Gears mesh.", filler(50));
    let row = quotation_from(&format!("| a | b |\n|-|-|\n| one | {long} |"), "Gears");
    assert!(row.starts_with("> | a | b |\n> | --- | --- |\n> | | … "), "{row}");
    let item = quotation_from(&format!("Steps:\n\n1. Wait.\n2. {long}"), "Gears");
    assert!(item.starts_with("> Steps:\n> \n> 2. … This is"), "{item}");
}

#[test]
fn code_is_found_by_its_title() {
    let passage = "Kettles boil water.\n\n## Later\n\n```py title=\"Timer script\"\nwait()\n```";
    check("timer script", &[passage], "> **Later**\n>\n> Timer script\n> \n> ```py\n> wait()\n> ```\n>\n> [1]");
}

#[test]
fn neither_starts_with_a_label_nor_ends_with_an_announcement() {
    check("gears", &["Gears\n\nGears mesh. Here is an example:"], "> Gears mesh. [1]");
}

#[test]
fn with_an_encoder_a_sentence_is_chosen_by_its_meaning() {
    let found = hits(&[format!("{}\n\nGears have backlash.", filler(4))]);
    let embed = |text: &str| {
        Some(if text.contains("wobble") || text.contains("backlash") { vec![1.0, 0.0] } else { vec![0.0, 1.0] })
    };
    let ask = Ask { question: "Why the wobble?", hits: &found, ..Ask::default() };
    assert_eq!(super::quote(&ask, &embed).1.text, "> Gears have backlash. [1]");
}

#[test]
fn reads_any_script() {
    let chinese = format!("{}\n\n激光雷达通过光脉冲测量距离。", "机器人需要许多不同的传感器。".repeat(40));
    check("激光雷达如何测量距离？", &[&chinese], "> 激光雷达通过光脉冲测量距离。 [1]");
    check("مصنوعی ذہانت کیا ہے؟", &["روبوٹ چلتے ہیں۔\n\nمصنوعی ذہانت ایک علم ہے۔"], "> مصنوعی ذہانت ایک علم ہے۔ [1]");
}

#[test]
fn never_gives_nothing_and_never_repeats() {
    check(
        "unrelated",
        &["# Title\n\nThe first sentence.", "# Other\n\nAnother."],
        "> **Title**\n>\n> The first sentence. [1]",
    );
    check("unrelated", &["# Title"], "> Title [1]");
    check("gears", &["Gears mesh.", "Gears mesh."], "> Gears mesh. [1]");
    check("gears", &[], NOT_COVERED);
}

#[test]
fn a_selection_is_explained_by_the_text_around_it_and_echoed_only_if_there_is_none() {
    let selection = Some(Selection { text: "A gearbox multiplies torque.", ..Selection::default() });
    let found = hits(&["A gearbox multiplies torque. The gearbox trades speed for it.", "Unrelated."]);
    let ask = Ask {
        question: "Explain this",
        selections: selection.as_slice(),
        hits: &found,
        language: "en",
        ..Ask::default()
    };
    assert_eq!(quote(&ask).1.text, "> The gearbox trades speed for it. [2]");
    let plain = quote(&Ask { hits: &[], no_citations: true, ..ask }).1;
    assert_eq!((plain.text.as_str(), plain.claims.len()), ("> A gearbox multiplies torque.", 0));
}

#[test]
fn escapes_only_what_would_change_meaning() {
    check(
        "see",
        &["See [2], ![x](y), <b>, *, snake_case, a[i], a < b, `a[1]` and $x_1$."],
        "> See [2\\], ![x\\](y), \\<b>, \\*, snake_case, a[i], a < b, `a[1]` and $x_1$. [1]",
    );
}

const FRAGMENTS: &str = "[|]|[2]|[1]|(|)|(http://a.example)|!|: |<|>|<b>|<a@b.example>|<!--|*|_|`|```|~~~|$|$$|\\|&amp;|# |- |1. |\
                         \n|\n\n|\r| | |    |.|word|Gears mesh. |语。|---|\n--- a";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn blocks_that_an_application_made_up_do_no_harm(
        text in text_of(FRAGMENTS, 12),
        made_up in vec((0..6_usize, 0..9_u32, text_of(FRAGMENTS, 4)), 1..4),
        covers: bool,
    ) {
        use BlockKind::*;
        let mut found = hits(&[&text]);
        let (blocks, mut start) = (&mut found[0].passage.blocks, 0);
        for (kind, length, opening) in made_up {
            let (kind, end) = ([Prose, List, Code, Table, Formula, Heading][kind], start + length);
            let (language, title, closing) = (opening.clone(), opening.clone(), opening.clone());
            blocks.push(askbook_protocol::Block { kind, start, end, language, title, opening, closing, scopes: Vec::new() });
            start = end;
        }
        blocks.last_mut().unwrap().end = if covers { text.chars().count() as u32 } else { u32::MAX };
        let ask = Ask { question: "gears word", hits: &found, ..Ask::default() };
        let quoted = quote(&ask).1;
        prop_assert!(quoted.claims.iter().all(|claim| claim.support.end <= text.chars().count()));
        prop_assert!(covers || quoted.text == answer("gears word", &[&text]).text);
        prop_assert!(crate::build_prompt(&ask, &Default::default()).is_ok());
    }

    #[test]
    fn book_text_is_only_ever_text(passages in vec(text_of(FRAGMENTS, 24), 1..3), table: bool, maths: bool) {
        let passages: Vec<_> = passages.iter().map(|text| if table { text.replace("---", "|") } else { text.clone() }).collect();
        let answer = answer("gears word", &passages);
        prop_assume!(answer.text != NOT_COVERED);
        let options = if maths { Options::ENABLE_TABLES | Options::ENABLE_MATH } else { Options::ENABLE_TABLES };
        let (mut in_code, mut quotes, mut prose) = (false, 0, Vec::new());
        for (event, bytes) in Parser::new_ext(&answer.text, options).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_code = true,
                Event::End(TagEnd::CodeBlock) => in_code = false,
                Event::Start(Tag::BlockQuote(_)) => quotes += 1,
                Event::Text(_) if !in_code => prose.push(bytes),
                Event::Html(_) | Event::InlineHtml(_) | Event::Rule
                | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Heading { .. }) => {
                    prop_assert!(false, "{event:?} in {:?}", answer.text);
                }
                _ => {}
            }
        }
        prop_assert!((1..=answer.claims.len()).contains(&quotes), "{:?}", answer.text);
        for claim in &answer.claims {
            prop_assert_eq!(slice(&answer.text, claim.marker), format!("[{}]", claim.number));
            let at = answer.text.char_indices().nth(claim.marker.start).unwrap().0;
            prop_assert!(prose.iter().any(|bytes| bytes.contains(&at)), "a marker is hidden in {:?}", answer.text);
        }
    }
}

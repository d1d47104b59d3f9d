use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::parts::{Divided, MAX_PART_BYTES};

fn prose(name: &str, bytes: usize) -> String {
    format!("The {name} turns. ").repeat(bytes / (12 + name.len())).trim_end().into()
}

fn section(name: &str, paragraphs: &[usize]) -> String {
    paragraphs.iter().fold(format!("## {name}"), |text, &bytes| format!("{text}\n\n{}", prose(name, bytes)))
}

fn texts(markdown: &str) -> Vec<String> {
    let page = Divided::new(markdown, MAX_PART_BYTES);
    page.parts(&[]).iter().map(|part| page.text(part)).collect()
}

#[test]
fn parts_follow_sections_and_small_ones_share() {
    let [a, b, c, d] = [("a", 100), ("b", 1200), ("c", 1200), ("d", 100)].map(|(name, bytes)| section(name, &[bytes]));
    assert_eq!(texts(&format!("{a}\n\n{b}\n\n{c}\n\n{d}")), [format!("{a}\n\n{b}"), format!("{c}\n\n{d}")]);
}

#[test]
fn a_long_section_is_cut_between_blocks_and_code_takes_no_room() {
    let first = format!("{}\n\n```\n{}```", section("a", &[1300, 1300]), "# not a heading\n\n".repeat(900));
    assert_eq!(texts(&format!("{first}\n\n{}", prose("b", 500))), [first, prose("b", 500)]);
}

#[test]
fn each_part_of_a_long_table_has_its_header() {
    let parts = texts(&format!("| a | b |\n| - | - |\n{}", "| A pump. It is big. | 7 |\n".repeat(200)));
    assert!(
        parts.len() > 1 && parts.iter().all(|it| it.starts_with("| a | b |\n| - | - |\n| A") && it.ends_with("7 |"))
    );
    assert_eq!(parts.concat().matches("pump").count(), 200);
}

fn block() -> impl Strategy<Value = String> {
    let repeated = |text: &'static str, most: usize| (1..most).prop_map(move |count| text.repeat(count));
    prop_oneof![
        "#{1,3} [a-c]{1,2}",
        repeated("Gears turn. ", 120),
        repeated("Gears turn. ", 400),
        repeated("word ", 900),
        repeated("齿", 1500),
        repeated("- An item. More.\n  - inner\n", 200),
        repeated("| a | b |\n", 400),
        repeated("# h\n", 900),
        repeated("x = 1\n\n", 900).prop_map(|code| format!("```\n{code}```")),
        "[ \n\r#`$|a.é\u{c}\u{feff}-]{0,20}",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(28), failure_persistence: None, ..ProptestConfig::with_cases(96) })]

    #[test]
    fn nothing_is_skipped_or_doubled_and_each_part_fits(blocks in prop::collection::vec(block(), 0..10), chosen: u64) {
        let markdown = blocks.join("\n\n");
        let page = Divided::new(&markdown, MAX_PART_BYTES);
        let parts = page.parts(&[]);
        let mut end = 0;
        for part in &parts {
            let bytes = page.bytes(part);
            prop_assert!(end <= bytes.start && markdown[end..bytes.start].trim().is_empty());
            end = bytes.end;
            let text = page.text(part);
            let has_code = text.contains("```") || text.contains("$$");
            prop_assert!(has_code || text.len() <= MAX_PART_BYTES + 100, "{}", text.len());
        }
        prop_assert!(markdown[end..].trim().is_empty());

        let some = parts.iter().enumerate().filter(|(at, _)| chosen >> (at % 64) & 1 == 1);
        prop_assert_eq!(&page.parts(&Vec::from_iter(some.map(|(_, part)| &page.hashes[part.clone()]))), &parts);
    }

    #[test]
    fn a_new_section_leaves_the_other_parts_as_they_were(
        sections in prop::collection::vec(prop::collection::vec(20..1500usize, 1..4), 1..10),
        (place, size) in (0..10usize, 20..4000usize),
    ) {
        let mut sections = Vec::from_iter(sections.iter().enumerate().map(|(at, sizes)| section(&format!("s{at}"), sizes)));
        let before = sections.join("\n\n");
        sections.insert(place.min(sections.len()), section("new", &[size]));
        let after = sections.join("\n\n");
        let [before, after] = [&before, &after].map(|markdown| Divided::new(markdown, MAX_PART_BYTES));
        let written = Vec::from_iter(before.parts(&[]).into_iter().map(|part| &before.hashes[part]));
        let reused = after.parts(&written).into_iter().filter(|part| written.contains(&&after.hashes[part.clone()]));
        prop_assert!(reused.count() + 1 >= written.len());
    }
}

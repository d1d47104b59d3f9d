//! The blocks that passages record, and where passages start.

use crate::support::{keyword_search, open, open_memory, page, seeded};
use askbook_core::*;
use askbook_protocol::BlockKind::{Code, Formula, Heading, List, Prose, Table};
use askbook_protocol::*;
use proptest::prelude::*;

fn cut(content: &str) -> Vec<Passage> {
    chunk(&page("guide.md", content), &ChunkOptions::default())
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect::<Vec<_>>().join("\n")
}

fn kinds(text: &str) -> Vec<BlockKind> {
    blocks_of(text, &[]).into_iter().map(|(_, block)| block.kind).collect()
}

/// The opening of each passage but the first. There are several.
fn later_openings(content: &str) -> Vec<String> {
    let openings: Vec<_> = cut(content).iter().skip(1).map(|passage| passage.blocks[0].opening.clone()).collect();
    assert!(openings.len() > 1);
    openings
}

#[test]
fn each_kind_of_block_is_recorded_with_its_characters() {
    let parts = [
        (Prose, "Les pièces du robot, qui sont toutes dans la boîte :"),
        (List, "- a wheel\n  on a hub\n\n- a leg\n  1. a foot"),
        (Code, "```sh\n# no heading\n\n| no row\n```"),
        (Table, "| a | b |\n|---|---|\n| 1 | 2 |"),
        (Formula, "$$\na\n\n- b\n$$"),
        (Formula, "$$c$$"),
        (Prose, "$$d$$ is a length."),
        (Heading, "## Next"),
        (Prose, "Soon."),
    ];
    let content = parts.map(|(_, text)| text).join("\n\n");
    for content in [content.replace('\n', "\r\n"), content] {
        let [passage] = &cut(&content)[..] else { panic!("one passage") };
        let text =
            |block: &Block| content.chars().take(block.end as usize).skip(block.start as usize).collect::<String>();
        let found = passage.blocks.iter().map(|block| (block.kind, text(block).replace('\r', "")));
        assert_eq!(Vec::from_iter(found), parts.map(|(kind, text)| (kind, text.to_owned())));
    }
    assert_eq!(kinds("Steps:\n1) Open\n2) Shut"), [Prose, List]);
    assert_eq!(kinds("$$5 a day\n\nIs cheap.\n\n$$\n\nSo."), [Formula, Prose, Formula, Prose]);
}

#[test]
fn code_has_its_language_and_title() {
    for (fence, language, title) in [
        ("```python title=\"timer.py\"", "python", "timer.py"),
        ("```c++ {1,3} title='A \"b\"' showLineNumbers", "c++", "A \"b\""),
        ("~~~ js title=a.js `x`", "js", "a.js"),
        ("```title=\"Just a title\"", "", "Just a title"),
        ("\u{FEFF}```rust,ignore", "rust", ""),
        ("```{r setup}", "r", ""),
        ("```{1,3}", "", ""),
    ] {
        let block = &cut(&format!("{fence}\nrun()"))[0].blocks[0];
        assert_eq!((block.kind, block.language.as_str(), block.title.as_str()), (Code, language, title));
    }
}

#[test]
fn continued_code_and_formulas_get_their_fences() {
    let body = lines(200, |n| format!("    step({n}, then + {n})"));
    let passages = cut(&format!("````py title=\"a.py\"\n{body}\n````"));
    for (at, passage) in passages.iter().enumerate() {
        let Block { kind, language, title, opening, closing, .. } = &passage.blocks[0];
        assert_eq!((*kind, language.as_str(), title.as_str()), (Code, "py", "a.py"));
        assert_eq!(opening, if at == 0 { "" } else { "````py title=\"a.py\"\n" });
        assert_eq!(closing, if at + 1 == passages.len() { "" } else { "\n````" });
    }
    assert!(later_openings(&format!("$$\n{body}\n$$")).iter().all(|opening| opening == "$$\n"));
}

#[test]
fn a_continued_table_gets_its_header() {
    let rows = lines(200, |n| format!("| pump-{n} | {n} euros |"));
    let openings = later_openings(&format!("|Model|Price \\| net|\n|:-|-:|\n{rows}"));
    assert!(openings.iter().all(|opening| opening == "| Model | Price \\| net |\n| --- | --- |\n"), "{openings:?}");
    assert!(later_openings(&rows).iter().all(String::is_empty));

    let long_row = later_openings(&format!("| a | b |\n|-|-|\n| one | {}|", "word ".repeat(900)));
    assert_eq!(long_row[1], "| a | b |\n| --- | --- |\n| | … ");
}

#[test]
fn a_continued_list_gets_its_lead_in() {
    let step = |n| format!("{n}. Tighten screw number {n} by a quarter of a turn");
    for steps in [
        lines(70, step),
        lines(70, |n| step(n) + "\n"),
        lines(25, |n| step(n) + &", and again".repeat(9) + "\n\n```\nx\n```\n"),
    ] {
        let passages = cut(&format!("It wobbles. To level the bed:\n\n{steps}"));
        let continued: Vec<_> = passages.iter().map(|it| &it.blocks[0]).filter(|block| block.kind == List).collect();
        assert!(!continued.is_empty() && continued.iter().all(|block| block.opening == "To level the bed:\n\n"));
    }
    let cut_item = later_openings(&format!("Do this:\n\n1. Wait.\n2. {}", "Turn the knob. ".repeat(200)));
    assert_eq!(cut_item[0], "Do this:\n\n2. … ");
    assert!(later_openings(&format!("Not this.\n\n## Steps\n\n{}", lines(70, step))).iter().all(String::is_empty));
}

#[test]
fn what_every_passage_repeats_is_bounded() {
    let (long, rows) = ("word ".repeat(20_000), lines(400, |n| format!("| pump-{n} | {n} euros |")));
    let wide = format!("| {0}| {0}|\n|-|-|\n{rows}", "name ".repeat(150));
    assert!(later_openings(&wide).last().unwrap().starts_with("| name name"));
    for content in [
        wide,
        format!("| {long}|\n|-|\n{rows}"),
        format!("{}\n{}\n{rows}", "|a".repeat(1500), "|-".repeat(1500)),
        format!("{long}:\n\n{}", rows.replace('|', "-")),
        format!("```js title=\"{long}\"\n{rows}\n```"),
        format!("{0}\n{rows}\n{0}", "`".repeat(9000)),
        format!("# {long}\n\n{rows}"),
        format!("## Short {{#{long}}}\n\n{rows}"),
    ] {
        let document = Document { title: long.clone(), chapter: long.clone(), ..page("guide.md", &content) };
        let passages = chunk(&document, &ChunkOptions::default());
        assert!(passages.iter().map(|passage| passage.text.len()).sum::<usize>() > content.len() * 9 / 10);
        for Passage { title, chapter, section, url, blocks, .. } in &passages {
            let Block { opening, closing, title: caption, .. } = &blocks[0];
            assert!([title, chapter, section, url, opening, closing, caption].iter().all(|text| text.len() < 700));
        }
    }
}

#[test]
fn a_short_passage_starts_at_its_title_or_after_it() {
    let body = "Plug in the lamp, wait for the green light, and then press the round button on its base twice.";
    assert_eq!(cut(&format!("# Getting started\n\n{body}"))[0].text, format!("# Getting started\n\n{body}"));
    let options = ChunkOptions { min_chars: 50, ..ChunkOptions::default() };
    assert_eq!(chunk(&page("a.md", &format!("# Getting started\n\n{body}")), &options)[0].text, body);
}

#[test]
fn passages_of_a_pdf_link_to_their_pages() {
    let text = "A line of the manual, which says little. ".repeat(22);
    let content = format!("{text}\n\n\u{C}\n\n## Care\n\n{text}\n\n\u{C}\n\n## Oil\n\nUse linseed.");
    let links = |url: &str| {
        let document = Document { url: url.into(), ..Document::new("manual", &content) };
        let passages = chunk(&document, &ChunkOptions::default());
        let hit = keyword_search(&open(vec![document]), "linseed", &SearchOptions::default()).hits.remove(0);
        Vec::from_iter(passages.into_iter().chain([hit.passage]).map(|passage| passage.url.replace(url, "")))
    };
    assert_eq!(links("/files/manual.pdf"), ["#page=1", "#page=2", "#page=3"]);
    assert_eq!(links("/Manual.PDF?v=1.2"), ["#page=1", "#page=2", "#page=3"]);
    assert_eq!(links("/view?file=manual.pdf"), ["", "#care", "#oil"]);
}

#[test]
fn text_that_was_edited_after_it_was_cut_is_still_indexed() {
    let mut chunked = ChunkedDocument::new(page("a.md", "One.\n\n- two"), &ChunkOptions::default());
    chunked.passages[0].text = "- é".into();
    let files = build_index(&[chunked], &[], &BuildOptions::default()).unwrap();
    let passages = pollster::block_on(async { Index::open(MemoryFiles(files)).await?.all_passages().await }).unwrap();
    assert_eq!((passages[0].text.as_str(), passages[0].blocks.len()), ("- é", 0));
}

pub fn markdown() -> impl Strategy<Value = String> {
    let block = prop_oneof![
        "([A-Z][a-zé]{1,9}( [a-z]{1,9}){0,9}\\. ){0,20}So:",
        "#{1,4} [a-z]{1,9}( [a-z]{1,9}){0,4}",
        "```py title=\"a [a-z]{1,9}\"\n(( {4}[a-z]{1,9}( [a-z]{1,9}){0,5})?\n){1,60}```",
        "\\| a \\| b \\|\n\\| --- \\| --- \\|(\n\\| [a-z]{1,9} \\| [a-z]{1,9} \\|){1,60}",
        "- First(\n(-|  -|7\\.)( [A-Z][a-z]{2,9}( [a-z]{3,9}){1,5}\\.){1,3}){0,30}",
        "\\$\\$(\n[a-z]{1,9} = [a-z]{1,9}){1,60}\n\\$\\$",
    ];
    prop::collection::vec(block, 1..8).prop_map(|blocks| blocks.join("\n\n"))
}

/// With room enough between the minimum and the maximum for any line.
pub fn options() -> impl Strategy<Value = ChunkOptions> {
    (300..900usize, 0..100usize, prop_oneof![Just(0), 0..100usize], any::<bool>()).prop_map(
        |(max_chars, min_chars, overlap_chars, prefer_paragraphs)| ChunkOptions {
            max_chars,
            min_chars,
            overlap_chars,
            prefer_paragraphs,
            prefer_sentences: true,
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_passage_with_its_opening_and_closing_stands_alone(content in markdown(), options in options()) {
        for Passage { text, blocks, .. } in chunk(&page("guide.md", &content), &options) {
            let (first, last) = (&blocks[0], &blocks[blocks.len() - 1]);
            let lead_in = (first.kind == List && first.opening.contains("\n\n")).then_some(Prose);
            let recorded = Vec::from_iter(lead_in.into_iter().chain(blocks.iter().map(|block| block.kind)));
            let whole = format!("{}{text}{}", first.opening, last.closing);
            prop_assert_eq!(kinds(&whole), recorded, "{:?}", whole);
            prop_assert!(blocks_of(&whole, &[]).iter().all(|(_, block)| block.closing.is_empty()), "{:?}", whole);
        }
    }

    #[test]
    fn no_passage_starts_inside_a_word_a_heading_a_fence_or_a_row(content in markdown(), options in options()) {
        for passage in chunk(&page("guide.md", &content), &options) {
            let before: String = content.chars().take(passage.start as usize).collect();
            let cut_line = before.rsplit('\n').next().unwrap();
            let is_mid_line = !cut_line.is_empty() && !passage.text.starts_with('\n');
            prop_assert!(!is_mid_line || !cut_line.starts_with(['#', '`', '|', '$']), "{:?}", cut_line);
            prop_assert!(!is_mid_line || cut_line.ends_with(' ') || passage.text.starts_with(' '), "{:?}", cut_line);
        }
    }

    #[test]
    fn blocks_cover_any_text_and_come_back_from_storage(
        content in "(```|~~~|\\$\\$|\\||---|- |1\\. |# |title=\"|\n|\n\n|\r|\u{C}|\u{FEFF}| |é|word\\. ){0,80}",
        max_chars in 1..120usize,
    ) {
        let options = ChunkOptions { max_chars, min_chars: max_chars / 3, overlap_chars: max_chars / 4, ..ChunkOptions::default() };
        let mut index = MemoryIndex::new(Some("en"), options.clone()).unwrap();
        index.upsert(page("guide.md", &content), Vec::new()).unwrap();
        let restored = open_memory(&MemoryIndex::deserialize(&index.serialize()).unwrap());
        let stored = pollster::block_on(restored.all_passages()).unwrap();
        for (passage, stored) in chunk(&page("guide.md", &content), &options).iter().zip(stored) {
            prop_assert!(block_ranges(&passage.text, &passage.blocks).is_some());
            prop_assert_eq!(&passage.blocks, &stored.blocks);
        }
        prop_assert_eq!(blocks_of(&content, &[]).is_empty(), content.trim().is_empty());
    }
}

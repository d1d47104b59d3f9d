//! What becomes of a cited passage when the book is edited.

use crate::support::*;
use askbook_core::*;
use askbook_protocol::*;
use pollster::block_on;
use proptest::prelude::*;

const GUIDE: &str = "# Motors\n\nA motor turns the wheels, and this page says how to drive one without burning it out \
    or flattening the battery.\n\n## Limits\n\nKeep the current low at all times, since the windings heat up with its \
    square. The most that the driver takes, in milliamperes, is 100\n\n## Stopping\n\nStop each motor when the loop has \
    ended, and only then cut the power.\n\n```python\nfor motor in motors:\n    motor.slow(rate=-5)\n    motor.stop()\n```\n\n\
    ## Wiring\n\nThese parts must be joined before the first start of the robot:\n\n- The driver\n  - Its fuse\n- The \
    battery, with its own switch\n\n## 电机\n\n电机的电流不可以太大，否则线圈会过热。请在每次启动之前检查保险丝和开关，并且确认电池已经充满。\
    如果发现异常的声音或者气味，应当立即切断电源，等待电机完全冷却之后再进行检查，不要用手直接触摸外壳，以免被烫伤。";

fn index_of(book: Vec<Document>, options: &ChunkOptions) -> Index<MemoryFiles> {
    let documents: Vec<_> = book.into_iter().map(|document| ChunkedDocument::new(document, options)).collect();
    let files = build_index(&documents, &[], &BuildOptions { language: "en".into(), ..BuildOptions::default() });
    block_on(Index::open(MemoryFiles(files.unwrap()))).unwrap()
}

fn guide(text: &str) -> Vec<Document> {
    [robot_book(), vec![page("motors.md", text)]].concat()
}

/// Each passage, as a stored reference gives it.
fn references(index: &Index<MemoryFiles>) -> Vec<CitedText> {
    let cited = |passage| {
        let reference = Reference::from_hit(1, &Hit { passage, ..Hit::default() }, "earlier");
        parse_json(&to_json(&reference)).unwrap()
    };
    block_on(index.all_passages()).unwrap().into_iter().map(cited).collect()
}

fn cite(book: Vec<Document>, words: &str) -> CitedText {
    references(&open(book)).into_iter().find(|cited| cited.full_text.contains(words)).unwrap()
}

fn verdict(index: &Index<MemoryFiles>, cited: &CitedText) -> String {
    let FoundReference { status, same, moved, url, .. } = block_on(index.find_passage(cited)).unwrap();
    let same = same.map(|same| format!(", same {same:?}")).unwrap_or_default();
    let moved = url.filter(|_| moved).map(|url| format!(", moved to {url}")).unwrap_or_default();
    format!("{status:?}{same}{moved}").to_lowercase()
}

/// Cites the passage of the guide that has `words`, and then makes an edit.
#[track_caller]
fn check(words: &str, (old, new): (&str, &str), expected: &str) {
    assert!(GUIDE.contains(old));
    let (cited, edited) = (cite(guide(GUIDE), words), open(guide(&GUIDE.replace(old, new))));
    assert_eq!(verdict(&edited, &cited), expected);
    // Without a fingerprint, nothing is known of the rest of the section.
    let expected = match expected.split_once(", same ") {
        Some((_, rest)) => format!("unchanged, same {}", rest.replace("section", "passage")),
        None => expected.into(),
    };
    assert_eq!(verdict(&edited, &CitedText { section_hash: None, ..cited }), expected);
}

#[test]
fn any_edit_to_the_words_is_a_change() {
    for new in ["is 1000", "is 100.5", "is -100"] {
        check("is 100", ("is 100", new), "changed");
    }
    check("is 100", ("Keep the", "Upkeep the"), "changed");
    check("is 100", ("at all times", "at alltimes"), "changed");
    for new in ["motor.stop()", "\tmotor.stop()", "      motor.stop()", "    motor.Stop()", "    motor .stop()"] {
        check("motor.stop", ("    motor.stop()", new), "changed");
    }
    check("motor.stop", ("-5", "5"), "changed");
    check("motor.stop", (")\n    motor.stop", ")    motor.stop"), "changed");
    check("Its fuse", ("  - Its fuse", "- Its fuse"), "changed");
    check("保险丝", ("不可以", "可以"), "changed");
}

#[test]
fn a_sentence_that_now_goes_on_is_not_unchanged() {
    for new in ["is 100 000", "is 100 unless it is cold"] {
        let (cited, edited) = (cite(guide(GUIDE), "is 100"), open(guide(&GUIDE.replace("is 100", new))));
        assert_eq!(verdict(&edited, &cited), "changed");
        assert_eq!(verdict(&edited, &CitedText { section_hash: None, ..cited }), "unknown");
    }
}

#[test]
fn a_passage_may_be_cited_by_any_of_its_headings() {
    let book = || guide("# Motors\n\nThey turn.\n\n## Care\n\nOil them.");
    let cited = CitedText { section: "Care".into(), ..cite(book(), "They turn") };
    assert_eq!(verdict(&open(book()), &cited), "unchanged, same section");
    let renamed = open(guide("# Motors\n\nThey turn.\n\n## Upkeep\n\nOil them."));
    assert_eq!(verdict(&renamed, &cited), "unchanged, same section, moved to /docs/motors");
    let edited = |text| verdict(&open(guide(text)), &cite(book(), "They turn"));
    assert_eq!(
        edited("# Drives\n\nThey turn.\n\n## Care\n\nOil them."),
        "unchanged, same section, moved to /docs/motors"
    );
    assert_eq!(edited("# Motors\n\nThey turn.\n\n## Never\n\nOil them."), "changed");

    let nested = || guide("# Motors\n\nThey turn.\n\n## Care\n\n### Oil\n\nOil them.");
    let cited = CitedText { section: "Care".into(), ..cite(nested(), "They turn") };
    assert_eq!(verdict(&open(nested()), &cited), "unchanged, same section");
}

#[test]
fn an_edit_beside_the_passage_changes_its_section() {
    check("is 100", ("is 100", "is 100\n\nThat advice was wrong."), "changed, same passage");
    check("is 100", ("## Limits", "## Limits\n\nNever do as follows."), "changed, same passage");
    check("is 100", ("-5", "5"), "unchanged, same section");

    let long =
        format!("# Motors\n\n{}", (0..200).map(|step| format!("Step {step} comes next.\n\n")).collect::<String>());
    let (cited, edited) = (cite(guide(&long), "Step 3 "), open(guide(&format!("{long}That advice was wrong."))));
    assert_eq!(verdict(&edited, &cited), "changed, same passage");
}

#[test]
fn prose_may_be_wrapped_anew() {
    check("is 100", ("low at all", "low\nat  all"), "unchanged, same section");
    check("Its fuse", ("with its own", "with\n  its own"), "unchanged, same section");
    check("保险丝", ("线圈", "线\n圈"), "unchanged, same section");
}

#[test]
fn a_passage_under_another_heading_has_moved() {
    check("is 100", ("## Limits", "## Current"), "unchanged, same section, moved to /docs/motors#current");
    let split = "## Limits\n\nEvery part of a robot has limits, which its maker lists in a sheet of data that comes with \
        it.\n\n### Current";
    check("is 100", ("## Limits", split), "unchanged, same section, moved to /docs/motors#current");
}

#[test]
fn a_passage_is_followed_to_another_page() {
    let (mut book, cited) = (robot_book(), cite(robot_book(), "a spare costs little"));
    book[1].id = "sensors/04-gyro.md".into();
    assert_eq!(verdict(&open(book.clone()), &cited), "unchanged, same section");
    book[1].url = "/docs/gyro".into();
    assert_eq!(verdict(&open(book.clone()), &cited), "unchanged, same section, moved to /docs/gyro#price");
    book[1].content = book[1].content.replace("costs little", "is easy to find");
    assert_eq!(verdict(&open(book), &cited), "changed, moved to /docs/gyro#price");
}

#[test]
fn a_copy_elsewhere_does_not_hide_an_edit() {
    let book = |text: &str| [guide(text), vec![page("old-motors.md", GUIDE)]].concat();
    let edited = open(book(&GUIDE.replace("is 100", "is 1000")));
    assert_eq!(verdict(&edited, &cite(book(GUIDE), "is 100")), "changed");
}

#[test]
fn a_deleted_section_is_gone_though_another_page_has_its_heading() {
    let (mut book, cited) = (robot_book(), cite(robot_book(), "a spare costs little"));
    let heading = book[1].content.find("## Price").unwrap();
    book[1].content.truncate(heading);
    assert_eq!(verdict(&open(book), &cited), "gone");
}

#[test]
fn the_index_that_a_passage_came_from_needs_no_fingerprint() {
    let index = open(guide(GUIDE));
    let index_version = Some(index.manifest().version.clone());
    let cited = CitedText { section_hash: None, index_version, ..cite(guide(GUIDE), "is 100") };
    assert_eq!(verdict(&index, &cited), "unchanged, same section");
}

/// Stored references hold these.
#[test]
fn fingerprints_stay_as_they_are() {
    let hashes =
        ["is 100", "motor.stop", "Its fuse", "保险丝"].map(|words| cite(guide(GUIDE), words).section_hash.unwrap());
    assert_eq!(hashes, [2528167113, 1344003273, 2061014258, 1213211685]);
}

#[test]
fn an_index_is_about_the_folder_of_its_pages() {
    let index = open(robot_book());
    let links = ["/docs/new#part", "/docs", "", "/v1/power", "/docs-1/power"];
    assert_eq!(links.map(|link| index.is_about(link)), [true, true, true, false, false]);
}

fn manifest_with(versions: &[[&str; 4]]) -> Manifest {
    let mut manifest = Manifest::default();
    for [docs, name, label, route] in versions.iter().map(|version| version.map(String::from)) {
        manifest
            .versions
            .push(IndexedVersion { index: name.clone(), version: BookVersion { docs, name, label, route } });
    }
    manifest
}

#[test]
fn a_passage_keeps_its_version_through_a_release() {
    let api = ["api", "current", "Next", "/api/"];
    let before = manifest_with(&[["docs", "current", "2.0", "/"], ["docs", "1.0", "1.0", "/1.0/"], api]);
    let at = |id, url| before.version_at(id, url).map(|it| it.version.clone());
    let pages = [("docs/a.md", "/a#b"), ("docs/a.md", "/1.0#b"), ("blog/a.md", "/blog/a"), ("api/a.md", "/api/a")];
    let labels = pages.map(|(id, url)| at(id, url).map(|version| version.label).unwrap_or_default());
    assert_eq!(labels, ["2.0", "1.0", "", ""]);

    let after = manifest_with(&[["docs", "current", "3.0", "/"], ["docs", "2", "2.0", "/2/"], api]);
    let index_in = |manifest: &Manifest, url: &str, version| {
        let cited = CitedText { chunk_id: "docs/a.md:0000".into(), url: url.into(), version, ..CitedText::default() };
        manifest.version_of(&cited).map(|it| it.index.clone()).unwrap_or_default()
    };
    assert_eq!(index_in(&after, "/a", at("docs/a.md", "/a")), "2");
    assert_eq!(index_in(&after, "/1.0/a", at("docs/a.md", "/1.0/a")), "");
    assert_eq!(index_in(&before, "/1.0/a", None), "1.0");
    let relabelled = manifest_with(&[["docs", "1.0", "1.0 (old)", "/1.0/"]]);
    assert_eq!(index_in(&relabelled, "/1.0/a", at("docs/a.md", "/1.0/a")), "1.0");
}

fn any_chunking() -> impl Strategy<Value = ChunkOptions> {
    (0..60_usize, 120..900_usize, 0..50_usize, any::<bool>(), any::<bool>()).prop_map(
        |(min_chars, max_chars, overlap_chars, prefer_sentences, prefer_paragraphs)| ChunkOptions {
            min_chars,
            max_chars,
            overlap_chars,
            prefer_sentences,
            prefer_paragraphs,
        },
    )
}

fn any_page() -> impl Strategy<Value = String> {
    let block = prop_oneof![
        "([A-D][a-dé]{1,6}( [a-d0-9]{1,6}){1,9}\\. ){1,6}End\\.",
        "## [A-Z][a-z]{4,9}",
        "```py\n(( {4}){0,2}(# )?[a-d]{1,6}( {1,2}[a-d=]{1,6}){0,3}\n\n?){1,12}x\n```",
        "- a(\n( {2})?- [a-d]{1,6}( [a-d]{1,6}){0,5}){1,12}",
        "\\| a \\| b \\|\n\\| --- \\| --- \\|(\n\\| [a-d]{1,9} \\| [0-9]{1,4} \\|){1,12}",
        "([电机线圈]{3,20}。){1,9}",
    ];
    prop::collection::vec(block, 1..12)
        .prop_map(|blocks| format!("# Page\n\nIt starts.\n\n{}\n\nIt ends.", blocks.join("\n\n")))
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn cutting_a_page_anew_changes_nothing(text in any_page(), before in any_chunking(), after in any_chunking()) {
        let [before, after] = [before, after].map(|options| index_of(vec![page("a.md", &text)], &options));
        for cited in references(&before) {
            prop_assert_eq!(verdict(&after, &cited), "unchanged, same section", "{:?}", cited);
        }
    }
}

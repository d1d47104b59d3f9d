//! What each format version wrote must open, whole, for good. The fixtures are frozen: never regenerate them.

use crate::support::{hybrid_search, ids, keyword_search, open_memory};
use askbook_core::*;
use askbook_protocol::*;
use std::path::{Path, PathBuf};

const VERSIONS: [u32; 3] = [1, 2, 3];

fn fixture(version: u32, path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/fixtures/index-v{version}/{path}"))
}

fn expected<T: serde::de::DeserializeOwned>(version: u32, name: &str) -> T {
    serde_json::from_slice(&std::fs::read(fixture(version, name)).unwrap()).unwrap()
}

pub fn open_built(version: u32) -> Index<MemoryFiles> {
    open_folder(&fixture(version, "built"))
}

fn open_folder(folder: &Path) -> Index<MemoryFiles> {
    let mut files = Vec::new();
    for prefix in ["", "model/"] {
        for entry in std::fs::read_dir(folder.join(prefix)).into_iter().flatten().map(Result::unwrap) {
            if entry.path().is_file() {
                let path = format!("{prefix}{}", entry.file_name().display());
                files.push(IndexFile { path, bytes: std::fs::read(entry.path()).unwrap() });
            }
        }
    }
    pollster::block_on(Index::open(MemoryFiles(files))).unwrap()
}

fn check_is_the_robot_book(version: u32, index: &Index<MemoryFiles>) {
    let mut passages = pollster::block_on(index.all_passages()).unwrap();
    let inner_headings: Vec<_> = passages.iter_mut().flat_map(|passage| passage.inner_headings.drain(..)).collect();
    passages.iter_mut().for_each(|passage| passage.section_hash = None);
    let (offset, anchor) = if version == 1 { (24, "tyres") } else { (43, "wheels") };
    assert_eq!(inner_headings, [Heading { offset, level: 2, title: "Wheels".into(), anchor: anchor.into() }]);
    assert_eq!(passages, expected::<Vec<Passage>>(version, "passages.json"));
    let options = SearchOptions::default();
    assert_eq!(ids(&keyword_search(index, "check_tool_call", &options))[0], "software/checks.md:0000");
    assert_eq!(ids(&keyword_search(index, "gyorscope drift", &options))[0], "sensors/gyroscope.md:0000");
    assert_eq!(ids(&hybrid_search(index, "accumulator blaze", &options))[0], "power.md:0000");
    // Format 1 is searched with its own analyzer, which joins no words.
    assert_eq!(keyword_search(index, "li-dar", &options).hits.is_empty(), version == 1);
}

fn memory_index(version: u32) -> MemoryIndex {
    MemoryIndex::deserialize(&std::fs::read(fixture(version, "memory-index.bin")).unwrap()).unwrap()
}

#[test]
fn a_built_index_opens() {
    for version in VERSIONS {
        let index = open_built(version);
        assert_eq!(index.manifest().format_version, version);
        check_is_the_robot_book(version, &index);
        assert_eq!(pollster::block_on(index.encoder_part("weights")).unwrap(), [1, 2, 3]);
    }
}

#[test]
fn a_serialized_memory_index_opens_and_is_saved_again() {
    for version in VERSIONS {
        check_is_the_robot_book(version, &open_memory(&memory_index(version)));
        let saved_again = MemoryIndex::deserialize(&memory_index(version).serialize()).unwrap();
        check_is_the_robot_book(version, &open_memory(&saved_again));
    }
}

#[test]
fn a_stored_outline_is_read() {
    for version in [2, 3] {
        let outline = serde_json::to_value(pollster::block_on(open_built(version).outline()).unwrap()).unwrap();
        assert_eq!(outline, expected::<serde_json::Value>(version, "outline.json"));
    }
}

/// An index is searched by the terms that were written into it, so the analyzer is part of the format.
#[test]
fn the_analyzer_gives_the_terms_that_it_gave() {
    for version in VERSIONS {
        let samples: Vec<[String; 3]> = expected(version, "terms.json");
        assert!(!samples.is_empty());
        for [language, text, terms] in samples {
            assert_eq!(Analyzer::of_format(&language, version).terms_and_variants(&text).join(" "), terms);
        }
    }
}

/// Stored references hold them, so they must also be worked out as they were.
#[test]
fn the_hashes_of_sections_stay_the_same() {
    let frozen = [4165493366, 1187608854, 759701956, 2912678134, 4165321805, 535223202, 3125383310];
    for index in [open_folder(&fixture(3, "with-section-hashes")), open_memory(&memory_index(3))] {
        let passages = pollster::block_on(index.all_passages()).unwrap();
        assert_eq!(passages.iter().filter_map(|passage| passage.section_hash).collect::<Vec<_>>(), frozen);
    }
}

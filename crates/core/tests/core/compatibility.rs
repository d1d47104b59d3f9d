//! What format version 1 wrote must open, whole, for good. The fixtures are frozen: never regenerate them.

use crate::support::{hybrid_search, ids, keyword_search};
use askbook_core::*;
use std::path::{Path, PathBuf};

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/index-v1").join(path)
}

fn expected<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap()
}

pub fn open_folder(folder: &str) -> Index<MemoryFiles> {
    let mut files = Vec::new();
    for prefix in ["", "model/"] {
        for entry in std::fs::read_dir(fixture(folder).join(prefix)).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                let path = format!("{prefix}{}", entry.file_name().display());
                files.push(IndexFile { path, bytes: std::fs::read(entry.path()).unwrap() });
            }
        }
    }
    pollster::block_on(Index::open(MemoryFiles(files))).unwrap()
}

fn check_is_the_robot_book(index: &Index<MemoryFiles>) {
    let mut passages = pollster::block_on(index.all_passages()).unwrap();
    let inner_headings: Vec<_> = passages.iter_mut().flat_map(|passage| passage.inner_headings.drain(..)).collect();
    assert_eq!(inner_headings, [Heading { offset: 24, level: 2, title: "Wheels".into(), anchor: "tyres".into() }]);
    assert_eq!(passages, expected::<Vec<Passage>>("passages.json"));
    let options = SearchOptions::default();
    assert_eq!(ids(&keyword_search(index, "check_tool_call", &options))[0], "software/checks.md:0000");
    assert_eq!(ids(&keyword_search(index, "gyorscope drift", &options))[0], "sensors/gyroscope.md:0000");
    assert_eq!(ids(&hybrid_search(index, "accumulator blaze", &options))[0], "power.md:0000");
}

#[test]
fn a_built_index_opens() {
    let index = open_folder("built");
    check_is_the_robot_book(&index);
    assert_eq!(pollster::block_on(index.encoder_part("weights")).unwrap(), [1, 2, 3]);
}

#[test]
fn a_serialized_memory_index_opens() {
    let index = MemoryIndex::deserialize(&std::fs::read(fixture("memory-index.bin")).unwrap()).unwrap();
    check_is_the_robot_book(&index.snapshot().unwrap());
}

/// An index is searched by the terms that were written into it, so the analyzer is part of the format.
#[test]
fn the_analyzer_gives_the_terms_that_it_gave() {
    let samples: Vec<[String; 3]> = expected("terms.json");
    assert!(!samples.is_empty());
    for [language, text, terms] in samples {
        assert_eq!(Analyzer::new(&language).terms(&text).join(" "), terms);
    }
}

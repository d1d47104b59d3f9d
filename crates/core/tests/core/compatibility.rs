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

fn open_folder(folder: &str) -> Index<MemoryFiles> {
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
    assert_eq!(pollster::block_on(index.all_passages()).unwrap(), expected::<Vec<Passage>>("passages.json"));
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

#[test]
#[ignore]
fn zz_generate() {
    use crate::support::*;
    let write = |p: &str, b: &[u8]| {
        std::fs::create_dir_all(fixture(p).parent().unwrap()).unwrap();
        std::fs::write(fixture(p), b).unwrap()
    };
    let mut book = robot_book();
    book.push(page("manual.txt", "# Manual\n\nFirst page.\n\n\u{C}## Wheels {#tyres}\n\nSecond page, with $x^2$."));
    for f in files_of(book.clone()) {
        write(&format!("built/{}", f.path), &f.bytes);
    }
    let mut m = MemoryIndex::new(None, ChunkOptions::default()).unwrap();
    m.upsert_many(book.iter().cloned().map(embedded).collect()).unwrap();
    write("memory-index.bin", &m.serialize());
    write(
        "passages.json",
        &serde_json::to_vec_pretty(&pollster::block_on(open(book).all_passages()).unwrap()).unwrap(),
    );
    let s = [
        (
            "en",
            "The robot's wheels aren't turning: call os.path.join, check_tool_call or maxSpeed with Rc<T>, C++ and 1..=5.",
        ),
        ("de", "Die Räder der größeren Roboter drehen sich schneller."),
        ("es", "Las ruedas de los robots giran rápidamente."),
        ("fr", "L'école enseigne la robotique aux élèves."),
        ("ru", "Колёса роботов вращаются быстрее."),
        ("ar", "تدور عجلات الروبوتات بسرعة ١٢ دورة."),
        ("ur", "روبوٹوں کے پہیے اور sensors کی ذہانت۔"),
        ("hi", "रोबोटों के पहिये तेज़ घूमते हैं।"),
        ("zh", "机器人的ROS节点。"),
        ("ja", "ロボットの車輪。"),
        ("ko", "로봇의 바퀴"),
        ("th", "ล้อของหุ่นยนต์"),
        ("cs", "Robotická kolečka se otáčejí."),
    ];
    write(
        "terms.json",
        &serde_json::to_vec_pretty(&s.map(|(l, t)| [l.to_owned(), t.to_owned(), Analyzer::new(l).terms(t).join(" ")]))
            .unwrap(),
    );
}

//! The outline, a page's passages and a passage's neighbours.

use crate::blocks::{markdown, options};
use crate::compatibility::open_built;
use crate::support::{keyword_search, open, open_memory, page, robot_book, seeded};
use askbook_core::*;
use askbook_protocol::*;
use pollster::block_on;
use proptest::prelude::*;
use std::cell::RefCell;

fn listed(label: &str, id: &str, children: Vec<ContentsEntry>) -> ContentsEntry {
    ContentsEntry { label: label.into(), document_id: (!id.is_empty()).then(|| id.into()), children }
}

/// Files that remember which of them were read.
struct Watched(MemoryFiles, RefCell<Vec<String>>);

impl FileSource for Watched {
    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.1.borrow_mut().extend(path.split('-').next().map(String::from));
        self.0.read(path).await
    }
}

fn book(documents: Vec<Document>, contents: &[ContentsEntry]) -> Index<Watched> {
    let documents = Vec::from_iter(documents.into_iter().map(|it| ChunkedDocument::new(it, &ChunkOptions::default())));
    let files = build_index(&documents, contents, &BuildOptions::default()).unwrap();
    block_on(Index::open(Watched(MemoryFiles(files), RefCell::default()))).unwrap()
}

fn drawn(index: &Index<impl FileSource>) -> Vec<String> {
    let line = |entry: &OutlineEntry| {
        let OutlineEntry { kind, depth, number, name, url, first_passage, passage_count, .. } = entry;
        format!("{}{kind:?} {number}|{name} {url} {first_passage}+{passage_count}", "  ".repeat(*depth as usize))
    };
    block_on(index.outline()).unwrap().iter().map(line).collect()
}

fn ids(passages: Result<Option<Vec<Passage>>, IndexError>) -> Option<Vec<String>> {
    Some(passages.unwrap()?.into_iter().map(|passage| passage.id).collect())
}

fn walking() -> Document {
    let text = "Legs swing in turn, and é is a letter. ".repeat(20);
    let content = format!(
        "# Chapter 2: Walking\n\n{text}\n\n## 2.1 Gaits\n\n{text}\n\n{text}\n\n#### Notes\n\n{text}\n\n\
         ## 2.2 Balance {{#zmp}}\n\n{text}\n\n### Notes\n\nToes help.\n\n### Notes\n\nArms help."
    );
    page("walk.md", &content)
}

fn sidebar() -> Vec<ContentsEntry> {
    vec![listed("Part I – Motion", "", vec![listed("On foot", "walk.md", vec![listed("", "power.md", vec![])])])]
}

#[test]
fn the_outline_follows_the_sidebar_and_the_headings() {
    let index = book(vec![robot_book().remove(3), walking()], &sidebar());
    assert_eq!(
        drawn(&index),
        [
            "Group I|Motion  0+0",
            "  Page 2|On foot /docs/walk 0+5",
            "    Section 2.1|Gaits /docs/walk#21-gaits 1+3",
            "      Section |Notes /docs/walk#notes 3+1",
            "    Section 2.2|Balance /docs/walk#zmp 4+1",
            "      Section |Notes /docs/walk#notes-1 4+1",
            "      Section |Notes /docs/walk#notes-2 4+1",
            "    Page |Batteries /docs/power 0+1",
        ]
    );
    let OutlineEntry { label, title, path, document_id, .. } = &block_on(index.outline()).unwrap()[4];
    assert_eq!([label, title, path, document_id], ["2.2 Balance", "Chapter 2: Walking", "walk.md", "walk.md"]);
}

#[test]
fn each_page_is_there_once_and_no_group_is_empty() {
    let pages = ["a", "b", "ch10/1", "ch2/10", "ch2/9", "ch02/9"].map(|id| Document::new(id, "Text."));
    let contents = [
        listed("Empty", "", vec![listed("Emptier", "", vec![listed("Draft", "draft", vec![])])]),
        listed("Lost its page", "gone", vec![listed("B", "b", vec![]), listed("Empty", "", vec![])]),
        listed("B again", "b", vec![]),
        listed("", "gone", vec![listed("A", "a", vec![])]),
        listed("Empty", "", vec![]),
    ];
    let index = book(pages.into(), &contents);
    let found = block_on(index.outline()).unwrap().iter().map(|entry| format!("{} {}", entry.depth, entry.label));
    assert_eq!(Vec::from_iter(found), ["0 Lost its page", "1 B", "0 A", "0 ch02/9", "0 ch2/9", "0 ch2/10", "0 ch10/1"]);
}

#[test]
fn a_hit_has_the_trail_of_the_section_that_matched() {
    let index = open(vec![walking()]);
    let hit = keyword_search(&index, "toes", &SearchOptions::default()).hits.remove(0);
    let trail = trail_of(block_on(index.outline()).unwrap(), &hit.passage);
    assert_eq!(Vec::from_iter(trail.iter().map(|it| &it.url)), ["/docs/walk", "/docs/walk#zmp", "/docs/walk#notes-1"]);

    let index = book(vec![robot_book().remove(3), walking()], &sidebar());
    let outline = block_on(index.outline()).unwrap();
    let trail = trail_of(outline, &block_on(index.all_passages()).unwrap()[0]);
    assert_eq!(Vec::from_iter(trail.iter().map(|it| &it.name)), ["Motion", "On foot", "Batteries"]);
    assert!(trail_of(outline, &Passage::default()).is_empty());
}

#[test]
fn only_what_is_asked_for_is_fetched() {
    let index = book(vec![page("long.md", &"One of many sentences. ".repeat(4000)), walking()], &[]);
    let fetched = || index.source().1.take();
    assert_eq!(fetched(), ["manifest.json", "catalog"]);
    assert_eq!(ids(block_on(index.passages_around("long.md:0001", 1, 1))).unwrap().len(), 3);
    assert_eq!(fetched(), ["text"]);
    assert_eq!(drawn(&index), drawn(&index));
    assert_eq!(fetched(), ["outline"]);
    assert_eq!(index.files().len() + 1, index.source().0.0.len());
}

#[test]
fn pages_and_neighbours_are_found_in_both_formats() {
    for index in [open(robot_book()), open_built(1)] {
        let lidar = ["sensors/lidar.md:0000", "sensors/lidar.md:0001"].map(String::from);
        for page in ["sensors/lidar.md", "/docs/sensors/lidar", "https://a.example/docs/sensors/lidar/?x#price"] {
            assert_eq!(ids(block_on(index.page_passages(page))).unwrap(), lidar);
        }
        let around = |id: &str, before, after| ids(block_on(index.passages_around(id, before, after)));
        assert_eq!(around(&lidar[1], usize::MAX, usize::MAX).unwrap(), lidar);
        assert_eq!(around(&lidar[1], 0, 1).unwrap(), lidar[1..]);
        assert_eq!(around(&lidar[0], 1, 0).unwrap(), lidar[..1]);
        for unknown in ["sensors/lidar.md:0002", "sonar.md:0000", ""] {
            assert_eq!((around(unknown, 1, 1), ids(block_on(index.page_passages(unknown)))), (None, None));
        }
    }
    let index = open(vec![Document { url: "/".into(), path: "index.md".into(), ..Document::new("home", "Hi.") }]);
    for page in ["home", "index.md", "/"] {
        assert_eq!(ids(block_on(index.page_passages(page))).unwrap(), ["home:0000"]);
    }
}

#[test]
fn an_index_of_format_1_gives_its_pages() {
    let index = open_built(1);
    let outline = drawn(&index);
    assert_eq!(outline.len(), index.manifest().documents as usize);
    assert!(outline.contains(&"Page |sensors/lidar.md /docs/sensors/lidar 0+2".to_owned()), "{outline:?}");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_outline_gives_each_passage_the_trail_that_it_was_cut_with(content in markdown(), options in options()) {
        let document = Document { title: "Guide".into(), ..page("guide.md", &content) };
        let mut index = MemoryIndex::new(Some("en"), options.clone()).unwrap();
        index.upsert(document.clone(), Vec::new()).unwrap();
        let index = open_memory(&index);
        for passage in chunk(&document, &options) {
            let trail = trail_of(block_on(index.outline()).unwrap(), &passage);
            prop_assert_eq!(Vec::from_iter(trail[1..].iter().map(|entry| entry.label.clone())), passage.trail);
        }
    }
}

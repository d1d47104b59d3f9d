//! Building: from files, in memory, and again after a change.

use crate::support::*;
use askbook_core::*;
use askbook_protocol::*;
use proptest::prelude::*;

#[test]
fn equal_input_gives_equal_bytes_in_any_order() {
    assert_eq!(files_of(robot_book()), files_of(robot_book().into_iter().rev().collect()));
}

#[test]
fn passages_come_back_as_they_went_in() {
    let mut documents = robot_book();
    documents.push(page("paged.txt", &"A line of the manual, set on its own page.\n\n\u{C}".repeat(900)));
    documents.sort_by(|a, b| a.id.cmp(&b.id));
    let passages = documents.iter().flat_map(|document| chunk(document, &ChunkOptions::default()));
    let expected: Vec<_> = passages.map(|passage| Passage { trail: Vec::new(), ..passage }).collect();
    let mut stored = pollster::block_on(open(documents).all_passages()).unwrap();
    assert!(stored.iter_mut().all(|passage| passage.section_hash.take().is_some()));
    assert_eq!(stored, expected);
}

#[test]
fn unusable_documents_are_refused_and_change_nothing() {
    let twins = [embedded(page("a", "One.")), embedded(page("a", "Two."))];
    let options = BuildOptions { embeddings: Some(Embeddings::default()), ..BuildOptions::default() };
    assert!(build_index(&twins, &[], &options).unwrap_err().to_string().contains("Two documents have the id \"a\""));

    let mut index = MemoryIndex::new(None, ChunkOptions::default()).unwrap();
    let without_vectors = index.chunk(page("b", "Two."));
    assert!(index.upsert_many(vec![embedded(page("a", "One.")), without_vectors]).is_err());
    assert!(index.upsert(page("", "Nameless."), Vec::new()).is_err());
    let result = keyword_search(&open_memory(&index), "one", &SearchOptions::default());
    assert_eq!((result.covered, result.hits.len()), (false, 0));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_memory_index_ranks_as_a_fresh_build(steps in prop::collection::vec((0..5u8, 0..5usize), 1..12)) {
        let texts = robot_book();
        let mut index = MemoryIndex::new(None, ChunkOptions::default()).unwrap();
        let mut current = std::collections::BTreeMap::new();
        let options = ranked(RankingOptions { top_k: Some(20), ..RankingOptions::default() });
        let question = "is a battery or a lidar cheap to check";
        for (id, text) in steps {
            let id = format!("page-{id}");
            if let Some(text) = texts.get(text) {
                let document = Document { id: id.clone(), ..text.clone() };
                index.upsert_many(vec![embedded(document.clone())]).unwrap();
                current.insert(id, document);
            } else {
                prop_assert_eq!(index.remove(&id), current.remove(&id).is_some());
            }
            if !current.is_empty() {
                let fresh = hybrid_search(&open(current.values().cloned().collect()), question, &options);
                prop_assert_eq!(&hybrid_search(&open_memory(&index), question, &options), &fresh);
                let restored = MemoryIndex::deserialize(&index.serialize()).unwrap();
                prop_assert_eq!(&hybrid_search(&open_memory(&restored), question, &options), &fresh);
            }
        }
    }
}

//! Filters as labels, so that a database need only match whole strings.

use crate::filter::bare_path;
use crate::passage::BLOCK_KEYS;
use askbook_protocol::{Filter, Passage};

fn path_label(path: &str) -> String {
    format!("path:{path}")
}

fn tag_label(tag: impl AsRef<str>) -> String {
    format!("tag:{}", tag.as_ref())
}

/// The length keeps a key with `=` in it from running into its value.
fn metadata_label(key: &str, value: &str) -> String {
    format!("metadata:{}:{key}={value}", key.len())
}

/// A label for each way in which a filter can name `passage`.
pub(super) fn labels_of(passage: &Passage) -> Vec<String> {
    let path = passage.path.trim_start_matches('/');
    let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    let absent_blocks = BLOCK_KEYS.into_iter().filter(|key| !passage.metadata.contains_key(*key));
    let mut labels: Vec<_> = folders.chain([path]).map(path_label).collect();
    labels.extend(passage.tags.iter().map(tag_label));
    labels.extend(passage.metadata.iter().map(|(key, value)| metadata_label(key, value)));
    labels.extend(absent_blocks.map(|key| metadata_label(key, "false")));
    labels
}

/// A passage meets `filter` if it has a label from each of these lists.
pub(crate) fn wanted_labels(filter: &Filter) -> Vec<Vec<String>> {
    let mut lists = vec![filter.tags.iter().map(tag_label).collect::<Vec<_>>()];
    if filter.paths.iter().all(|path| !bare_path(path).is_empty()) {
        lists.push(filter.paths.iter().map(|path| path_label(bare_path(path))).collect());
    }
    lists.extend(filter.metadata.iter().map(|(key, value)| vec![metadata_label(key, value)]));
    lists.retain(|list| !list.is_empty());
    lists
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::matches_filter;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn labels_match_what_the_filter_does(
            (path, paths) in ("/?(ab?/){0,2}a", vec("(\\./|/)?(ab?/?){0,2}", 0..3)),
            [tags, wanted_tags] in [vec("[xy]", 0..2), vec("[xy]", 0..3)],
            [metadata, wanted] in [0, 1].map(|_| btree_map("k|k=|hasCode", "=?true|false", 0..2)),
        ) {
            let passage = Passage { path, tags: tags.into(), metadata: metadata.into(), ..Passage::default() };
            let filter = Filter { paths, tags: wanted_tags, metadata: wanted };
            let labels = labels_of(&passage);
            let has_all = wanted_labels(&filter).iter().all(|list| list.iter().any(|label| labels.contains(label)));
            prop_assert_eq!(has_all, matches_filter(&filter, &passage));
        }
    }
}

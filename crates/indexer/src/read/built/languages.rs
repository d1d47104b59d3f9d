//! Picks one of the languages that a site's pages declare, since an index has one stemmer and one encoder.

use std::collections::BTreeMap;

use askbook_core::primary_language;

/// The tag to index, of `pages` with their paths and tags: the `wanted` one if they have it, or else their main one.
pub fn choose(pages: &[(&str, &str)], wanted: Option<&str>) -> String {
    // Translations lie in folders such as `de/`, and may outnumber the original.
    let mut counts = BTreeMap::<&str, (usize, usize)>::new();
    for &(path, tag) in pages.iter().filter(|(_, tag)| !tag.is_empty()) {
        let is_in_own_folder = path.split('/').any(|name| primary_language(name) == primary_language(tag));
        let (outside, all) = counts.entry(tag).or_default();
        (*outside, *all) = (*outside + usize::from(!is_in_own_folder), *all + 1);
    }
    let wanted = wanted.unwrap_or_default().replace('_', "-");
    let rank = |&(tag, counts): &(&str, (usize, usize))| {
        let language = primary_language(tag);
        (tag.eq_ignore_ascii_case(&wanted), language == primary_language(&wanted), counts, language == "en")
    };
    counts.into_iter().max_by_key(rank).map(|(tag, _)| tag.into()).unwrap_or_default()
}

/// `en` and `en-US` are one language here, but `zh-CN` and `zh-TW` are two. A page that declares none fits any.
pub fn differ(a: &str, b: &str) -> bool {
    if a.contains('-') && b.contains('-') {
        !a.eq_ignore_ascii_case(b)
    } else {
        !a.is_empty() && !b.is_empty() && primary_language(a) != primary_language(b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_language_is_the_one_outside_the_folders_of_translations() {
        assert_eq!(choose(&[("a.html", "fr"), ("en/a.html", "en"), ("en/b.html", "en")], None), "fr");
        assert_eq!(choose(&[("de/a.html", "de"), ("en/a.html", "en"), ("fr/a.html", "fr")], None), "en");
        assert_eq!(choose(&[("de/a.html", "de"), ("de/b.html", "de"), ("en/a.html", "en")], None), "de");
    }

    #[test]
    fn the_wanted_language_wins_if_the_site_has_it() {
        let pages = [("a.html", "en-US"), ("zh/a.html", "zh-CN"), ("zh/b.html", "zh-CN"), ("tw/a.html", "zh-TW")];
        for (wanted, chosen) in [("zh_tw", "zh-TW"), ("zh-cn", "zh-CN"), ("en-GB", "en-US")] {
            assert_eq!(choose(&pages, Some(wanted)), chosen);
        }
        assert_eq!(choose(&pages[..3], Some("fr")), "en-US");
    }

    #[test]
    fn regions_count_only_where_both_tags_have_one() {
        assert!(differ("zh-CN", "zh-TW") && differ("de", "en-US"));
        assert!(!differ("en", "en-US") && !differ("en-us", "en-US") && !differ("", "de"));
    }
}

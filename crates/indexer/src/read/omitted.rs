//! What a build leaves out on purpose, and how the summary explains it.

use std::collections::{BTreeMap, BTreeSet};

use super::warnings::list_first;

/// How many paths the summary gives for each reason.
const MOST_NAMED: usize = 20;

/// Why a file, a folder or a part of a page is in no index.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Draft,
    OptOut,
    Password,
    SiteSettings,
    NotInSummary,
    GitIgnored,
    Link,
    NotInSiteSearch,
    PartsNotInSiteSearch,
    HiddenText,
    /// With the tag that the pages declare.
    Language(String),
    Copy,
    Excluded,
    Partial,
    Generated,
}

impl Reason {
    /// What follows "left out", and what would bring such a page back.
    fn explanation(&self) -> (String, String) {
        let (cause, remedy) = match self {
            Self::Draft => ("as drafts or unlisted pages", "publish it on the site"),
            Self::OptOut => ("as opted out of search", "remove its noindex, askbook: false or other opt-out"),
            Self::Password => ("as protected by a password", "remove the password"),
            Self::SiteSettings => {
                ("as hidden by the site's settings", "change the pattern, inherited front matter or date that hides it")
            }
            Self::NotInSummary => ("as not listed in SUMMARY.md", "list it there, or name it with --include"),
            Self::GitIgnored => ("as ignored by git", "name it with --include"),
            Self::Link => ("as links to hidden files or out of the site", "name it with --include"),
            Self::NotInSiteSearch => ("as missing from the site's own search", "name it with --include"),
            Self::PartsNotInSiteSearch => ("in part, as the site's own search does", "remove data-search-exclude"),
            Self::HiddenText => ("in part, as text that the page hides or shows only under a condition", ""),
            Self::Language(tag) => {
                return (format!("as pages in \"{tag}\""), format!("build another index with --language {tag}"));
            }
            Self::Copy => ("as copies of other pages", "name it with --include"),
            Self::Excluded => ("by --exclude", ""),
            Self::Partial => ("as partials", "rename it without the _"),
            Self::Generated => ("as navigation, generated pages or text for programs", ""),
        };
        (cause.into(), remedy.into())
    }
}

/// The paths that were left out, by their reason.
#[derive(Debug, Default)]
pub struct Omitted(BTreeMap<Reason, BTreeSet<String>>);

impl Omitted {
    pub fn add(&mut self, path: &str, reason: Reason) {
        self.0.entry(reason).or_default().insert(path.into());
    }

    /// A line for each reason. `option` is what stands before the name of an option, such as `--`.
    pub fn notes(&self, option: &str) -> Vec<String> {
        let note = |(reason, paths): (&Reason, &BTreeSet<String>)| {
            let (cause, remedy) = reason.explanation();
            let named = list_first(&Vec::from_iter(paths.iter().cloned()), MOST_NAMED);
            let remedy = if remedy.is_empty() { remedy } else { format!("; to index one, {remedy}") };
            format!("left out {}: {named}{}", cause.replace("--", option), remedy.replace("--", option))
        };
        self.0.iter().map(note).collect()
    }
}

//! Tells which files git ignores, from the repository's own files. Git need not be installed.

mod index;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;

use super::decode::{decode, normalize};
use super::format::Format;
use super::globs;
use crate::host::{Entry, Files};
use crate::paths;

/// Stands for any file at all, since only a rule such as `*` matches it.
const ANY_NAME: &str = "\u{1}";

/// Leaves out of `paths`, which start at `folder`, those that git ignores and that the author has not named.
///
/// The author names `folder`, and whatever the `include` globs spell out. The result is each ignored file or folder.
pub fn remove_ignored(files: &impl Files, folder: &str, paths: &mut Vec<String>, include: &[String]) -> Vec<String> {
    let Some((mut repository, prefix)) = Repository::around(files, folder) else { return Vec::new() };
    let from_root = |path: &str| paths::join(&prefix, path);
    let around = repository.ignored_parts(&from_root(ANY_NAME));
    // Rules such as `lib/` or `*.html` say nothing about the pages of a build's output.
    let is_output = files.entry(&paths::join(folder, "index.html")).is_ok()
        && !repository.ignored_parts(&from_root("index.html")).is_empty();
    // In a folder that is ignored itself, only its own rules still count.
    if let Some((top, _)) = around.iter().rfind(|(part, _)| part.len() <= prefix.len()) {
        repository.top.clone_from(top);
    }
    // A rule such as `site/*` is another way to ignore a folder, unless it comes with exceptions for some pages.
    let ignores_any_file = !repository.ignored_parts(&from_root(ANY_NAME)).is_empty();
    if ignores_any_file
        && (is_output || paths.iter().all(|path| !repository.ignored_parts(&from_root(path)).is_empty()))
    {
        return Vec::new();
    }

    let mut ignored = BTreeMap::new();
    for path in paths.iter().filter(|path| !is_output || Format::of(path) != Some(Format::Html)) {
        let is_named = |name: &str| include.iter().any(|glob| globs::names(glob, name) && globs::includes(glob, path));
        let is_meant = |(part, rule): &(String, String)| {
            is_named(paths::name(part)) || (rule.contains("*.") && is_named(paths::name(rule)))
        };
        if let Some((part, _)) = repository.ignored_parts(&from_root(path)).into_iter().find(|it| !is_meant(it)) {
            ignored.insert(path.clone(), paths::within_folder(&prefix, &part).unwrap_or(part));
        }
    }
    paths.retain(|path| !ignored.contains_key(path));
    ignored.into_values().collect()
}

/// Its paths start at the root of the work tree, and have `/` between folders.
struct Repository<'a, F> {
    files: &'a F,
    root: String,
    git_folder: String,
    /// The rules of the folders above this one are not applied.
    top: String,
    case: Case,
    /// The rules of each folder. Later ones win.
    rules: BTreeMap<String, Vec<Pattern>>,
    tracked: OnceCell<BTreeSet<String>>,
}

impl<'a, F: Files> Repository<'a, F> {
    /// The repository that holds `folder`, and the folder's path in it.
    fn around(files: &'a F, folder: &str) -> Option<(Self, String)> {
        let folder = files.real_path(folder).ok()?;
        let above = || paths::ancestors(&folder).filter(|up| !up.is_empty());
        let has = |up: &str, name| files.entry(&paths::join(up, name)).is_ok();
        // A copy without `.git`, as in a container, still holds the files that were ignored.
        let root = above().find(|up| has(up, ".git")).or_else(|| above().filter(|up| has(up, ".gitignore")).last());
        let root = root.unwrap_or(&folder);

        // In a submodule or a further work tree, `.git` is a file that points to the folder.
        let follow = |from: &str, pointer: &str, label: &str| {
            let target = text(files, &paths::join(from, pointer)).strip_prefix(label)?.trim().to_owned();
            let is_absolute = target.get(1..2) == Some(":");
            (!target.is_empty()).then(|| if is_absolute { target } else { paths::join(from, &target) })
        };
        let git_folder = follow(root, ".git", "gitdir:").unwrap_or(paths::join(root, ".git"));
        let common = follow(&git_folder, "commondir", "").unwrap_or(git_folder.clone());
        let settings = text(files, &paths::join(&common, "config")).to_lowercase().replace([' ', '\t'], "");
        let case = if settings.lines().any(|line| line == "ignorecase=true") { Case::Fold } else { Case::Sensitive };
        let at_root = [paths::join(&common, "info/exclude"), paths::join(root, ".gitignore")];
        let rules = [(String::new(), at_root.iter().flat_map(|file| patterns(files, file)).collect())].into();
        let repository =
            Self { files, root: root.into(), git_folder, top: String::new(), case, rules, tracked: OnceCell::new() };
        Some((repository, paths::within_folder(root, &folder)?))
    }

    /// Each folder on the way to `file` that a rule ignores, and then the file if one does, each with that rule.
    fn ignored_parts(&mut self, file: &str) -> Vec<(String, String)> {
        let ends = file.match_indices('/').map(|(slash, _)| slash).chain([file.len()]);
        let parts: Vec<&str> = ends.map(|end| &file[..end]).filter(|part| part.len() > self.top.len()).collect();
        let ignored: Vec<_> =
            parts.into_iter().filter_map(|part| Some((part.into(), self.rule_for(part, part != file)?))).collect();
        if ignored.is_empty() || self.is_tracked(file) { Vec::new() } else { ignored }
    }

    /// The nearest folder with a rule that matches decides.
    fn rule_for(&mut self, path: &str, is_folder: bool) -> Option<String> {
        for folder in paths::ancestors(paths::parent(path)).take_while(|folder| folder.len() >= self.top.len()) {
            let read = || patterns(self.files, &paths::join(&self.root, &paths::join(folder, ".gitignore")));
            let rest = normalize(path[folder.len()..].trim_start_matches('/'));
            let name_at = rest.rfind('/').map(|slash| slash + 1);
            let matches = |rule: &&Pattern| {
                let (rest, mode) = (rest.as_str().into(), Mode::NO_MATCH_SLASH_LITERAL);
                rule.matches_repo_relative_path(rest, name_at, Some(is_folder), self.case, mode)
            };
            if let Some(rule) = self.rules.entry(folder.into()).or_insert_with(read).iter().rfind(matches) {
                return (!rule.is_negative()).then(|| rule.text.to_string());
            }
        }
        None
    }

    /// Git ignores no file that has been added to it.
    fn is_tracked(&self, file: &str) -> bool {
        let read = || {
            let bytes = self.files.read(&paths::join(&self.git_folder, "index")).unwrap_or_default();
            index::tracked_paths(&bytes).unwrap_or_default()
        };
        self.tracked.get_or_init(read).contains(&normalize(file))
    }
}

fn patterns(files: &impl Files, file: &str) -> Vec<Pattern> {
    gix_ignore::parse(text(files, file).as_bytes(), false).map(|(pattern, ..)| pattern).collect()
}

/// Empty if there is no such file.
fn text(files: &impl Files, file: &str) -> String {
    let bytes = if matches!(files.entry(file), Ok(Entry::File { .. })) { files.read(file).ok() } else { None };
    let bytes = bytes.unwrap_or_default();
    // One stray byte must not cost all the rules of a file.
    decode(&bytes, None).map_or_else(|_| String::from_utf8_lossy(&bytes).replace('\0', ""), |decoded| decoded.text)
}

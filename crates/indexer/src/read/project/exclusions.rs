//! The patterns by which a project's settings exclude files, each generator's in its own dialect.

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;
use regex_automata::nfa::thompson::pikevm::PikeVM;

use super::{Generator, Project};
use crate::read::decode::normalize;
use crate::read::format::Format;

/// A star that matches slashes too, even in the middle of a name.
const ANYTHING: &str = "{*,*/**/*}";

const JEKYLL_DEFAULTS: [&str; 5] = ["gemfiles/", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/"];

/// Paths start at the project's folder of pages.
#[derive(Default)]
pub struct Exclusions {
    /// Lists in the format of `.gitignore`. An exception in one does not undo a rule of another.
    ignore_lists: Vec<Vec<Pattern>>,
    globs: Vec<String>,
    /// Files that are published in spite of the globs.
    kept: Vec<String>,
    /// If there are any, a Markdown file must match one of these globs.
    only: Vec<String>,
    /// These are matched against a whole path, which starts with `root`.
    regexes: Vec<PikeVM>,
    root: String,
    /// Whether a pattern could not be understood.
    pub is_incomplete: bool,
}

impl Exclusions {
    pub fn of(project: &Project) -> Self {
        let list = |key| project.settings.all(key).map(from_root);
        let sphinx = list("exclude_patterns").map(|glob| glob.replace("**", ANYTHING));
        match project.generator {
            Generator::MkDocs => {
                let rules = |defaults, key| ignore_list(defaults, project.settings.get(key).unwrap_or_default());
                let ignore_lists = vec![rules("/templates/", "exclude_docs"), rules("", "draft_docs")];
                Self { ignore_lists, ..Self::default() }
            }
            Generator::Sphinx => Self { globs: sphinx.collect(), ..Self::default() },
            Generator::VitePress | Generator::Docusaurus => {
                let globs = list("srcExclude").chain(list("exclude")).filter(|glob| !glob.starts_with('!'));
                let only = list("include").filter(|glob| !glob.starts_with('!')).collect();
                Self { globs: globs.collect(), only, ..Self::default() }
            }
            Generator::Jekyll => {
                let kept: Vec<_> = list("include").collect();
                let excluded = list("exclude").chain(JEKYLL_DEFAULTS.map(Into::into)).filter(|it| !kept.contains(it));
                // Jupyter Book has a file of the same name, and hands its patterns to Sphinx.
                Self { globs: excluded.map(jekyll_glob).chain(sphinx).collect(), kept, ..Self::default() }
            }
            Generator::Hugo => {
                let patterns: Vec<_> = project.settings.all_in_any_case("ignoreFiles").map(normalize).collect();
                let regexes: Vec<_> = patterns.iter().filter_map(|pattern| PikeVM::new(pattern).ok()).collect();
                let root = normalize(&project.root.replace('\\', "/"));
                Self { is_incomplete: regexes.len() < patterns.len(), regexes, root, ..Self::default() }
            }
            Generator::Other => Self::default(),
        }
    }

    /// The outermost folder on the way to `file` that is excluded, or else the file if it is.
    pub fn excluded_part(&self, file: &str) -> Option<String> {
        let file = normalize(file);
        let excludes = |part: &&str| {
            let is_folder = part.len() < file.len();
            let matches = |rule: &&Pattern| {
                let (name_at, mode) = (part.rfind('/').map(|slash| slash + 1), Mode::NO_MATCH_SLASH_LITERAL);
                rule.matches_repo_relative_path((*part).into(), name_at, Some(is_folder), Case::Sensitive, mode)
            };
            let finds = |regex: &PikeVM| regex.is_match(&mut regex.create_cache(), &format!("{}/{part}", self.root));
            self.ignore_lists.iter().any(|rules| rules.iter().rfind(matches).is_some_and(|rule| !rule.is_negative()))
                || self.globs.iter().any(|glob| fast_glob::glob_match(glob.trim_end_matches('/'), part))
                || self.regexes.iter().any(finds)
        };
        let mut parts = file.match_indices('/').map(|(slash, _)| &file[..slash]).chain([file.as_str()]);
        let is_left_over = Format::of(&file) == Some(Format::Markdown)
            && !self.only.is_empty()
            && !self.only.iter().any(|glob| fast_glob::glob_match(glob, &file));
        let part = parts.find(excludes).or(is_left_over.then_some(&file));
        part.filter(|_| !self.kept.contains(&file)).map(Into::into)
    }
}

/// Whether `project` is an instance of a Docusaurus plugin that makes a page of `file`.
pub fn is_served(project: &Project, file: &str) -> bool {
    project.generator == Generator::Docusaurus
        && !project.has_unread_rules
        && Exclusions::of(project).excluded_part(file).is_none()
}

fn from_root(pattern: &str) -> String {
    normalize(pattern.trim_start_matches("./").trim_start_matches('/'))
}

/// MkDocs's own examples have comments after a pattern.
fn ignore_list(defaults: &str, lines: &str) -> Vec<Pattern> {
    let lines = defaults.lines().chain(lines.lines()).filter_map(|line| line.split(" #").next()).map(str::trim);
    let text = normalize(&lines.collect::<Vec<_>>().join("\n"));
    gix_ignore::parse(text.as_bytes(), false).map(|(pattern, ..)| pattern).collect()
}

/// Jekyll takes a plain name as the start of a path, and lets any star match slashes.
fn jekyll_glob(pattern: String) -> String {
    if pattern.contains('*') {
        pattern.replace("**", "*").replace('*', ANYTHING)
    } else if pattern.is_empty() || pattern.ends_with('/') {
        pattern
    } else {
        pattern + "*"
    }
}

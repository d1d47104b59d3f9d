//! The front matter that a page is handed by its folders and by its project's settings.

use std::collections::BTreeMap;

use super::{Generator, Project, text};
use crate::host::Files;
use crate::paths;
use crate::read::front_matter::{self, FrontMatter};
use crate::read::globs;
use crate::read::reader::BookReader;

/// Remembers the files that hand front matter down.
#[derive(Default)]
pub struct Inheritance(BTreeMap<String, FrontMatter>);

impl Inheritance {
    /// Gives `page`, which lies at `path` in `project`, each key that it does not set itself. The nearest giver wins.
    pub fn complete(&mut self, reader: &BookReader<impl Files>, project: &Project, path: &str, page: &mut FrontMatter) {
        // Hugo's `pay.de.md` lies under `_index.de.md`.
        let translated = format!("_index.{}.md", paths::extension(paths::stem(path)));
        for folder in paths::ancestors(paths::parent(path)) {
            for name in [".meta.yml", &translated, "_index.md"] {
                let is_meta = name == ".meta.yml";
                let file = paths::join(&project.root, &paths::join(folder, name));
                let giver = self.0.entry(file).or_insert_with_key(|file| {
                    let text = text(reader, file);
                    if is_meta {
                        front_matter::parse_settings(file, &text)
                    } else {
                        front_matter::split(&text).front_matter
                    }
                });
                if is_meta {
                    page.inherit(giver);
                } else {
                    cascade(giver, path, page);
                }
            }
        }
        match project.generator {
            Generator::Hugo => cascade(&project.settings, path, page),
            Generator::Jekyll => jekyll_defaults(&project.settings, path, page),
            _ => {}
        }
    }
}

/// Hugo's `cascade`, which reaches the section's own page too.
fn cascade(giver: &FrontMatter, path: &str, page: &mut FrontMatter) {
    let (folder, name) = (paths::parent(path), paths::name(path).split('.').next().unwrap_or_default());
    let (kind, route) = match name {
        "_index" => (if folder.is_empty() { "home" } else { "section" }, folder.into()),
        "index" => ("page", folder.into()),
        _ => ("page", paths::join(folder, name)),
    };
    let route = format!("/{}", route.to_lowercase().replace(' ', "-"));
    for rule in giver.rules("cascade") {
        let fits = |(key, value): (&str, &str)| {
            let glob = rule.get(&format!("target.{key}")).or(rule.get(&format!("_target.{key}")));
            glob.is_none_or(|glob| fast_glob::glob_match(glob.to_lowercase(), value))
        };
        if [("path", route.as_str()), ("kind", kind), ("environment", "production")].into_iter().all(fits) {
            page.inherit(rule);
        }
    }
}

/// Of Jekyll's `defaults`, the one with the longest path wins, and then the last.
fn jekyll_defaults(settings: &FrontMatter, path: &str, page: &mut FrontMatter) {
    let kind = jekyll_collection(path).unwrap_or("pages");
    let fits = |rule: &&FrontMatter| {
        rule.get("scope.type").is_none_or(|own| own == kind)
            && rule.get("scope.path").is_none_or(|own| globs::matches(&format!("/{own}"), path))
    };
    let mut rules: Vec<_> = settings.rules("defaults").filter(fits).collect();
    rules.sort_by_key(|rule| rule.get("scope.path").map(str::len));
    rules.iter().rev().for_each(|rule| page.inherit(&rule.table("values")));
}

/// Such as `posts`, for a file under `_posts`.
pub fn jekyll_collection(path: &str) -> Option<&str> {
    paths::parent(path).split('/').find_map(|name| name.strip_prefix('_')).filter(|name| *name != "pages")
}

//! Finds the project of a site generator, and reads its settings.

mod code;
mod docusaurus;
mod exclusions;
mod hiding;
mod inheritance;
mod schedule;
mod vaults;

pub use inheritance::Inheritance;
pub use vaults::Vaults;

use super::content::MAX_PAGE_BYTES;
use super::front_matter::{self, FrontMatter};
use super::reader::BookReader;
use crate::host::Files;
use crate::paths;

/// The generators whose settings can hide a page.
#[derive(Clone, Copy, PartialEq, Default)]
enum Generator {
    MkDocs,
    VitePress,
    Sphinx,
    Hugo,
    Jekyll,
    Docusaurus,
    #[default]
    Other,
}

/// What marks a generator's project, where it keeps its pages, and the setting that moves them.
const GENERATORS: &[(Generator, &str, &str, Option<&str>)] = &[
    (Generator::MkDocs, "mkdocs.yml", "docs", Some("docs_dir")),
    (Generator::MkDocs, "mkdocs.yaml", "docs", Some("docs_dir")),
    (Generator::Other, "book.toml", "src", Some("book.src")),
    (Generator::VitePress, ".vitepress", ".", Some("srcDir")),
    (Generator::VitePress, "docs/.vitepress", "docs", None),
    (Generator::Other, "src/content/docs", "src/content/docs", None), // Starlight
    (Generator::Other, "_quarto.yml", ".", None),
    (Generator::Sphinx, "conf.py", ".", None),
    (Generator::Sphinx, "source/conf.py", "source", None),
    (Generator::Hugo, "hugo.toml", "content", Some("contentDir")),
    (Generator::Hugo, "hugo.yaml", "content", Some("contentDir")),
    (Generator::Hugo, "hugo.json", "content", Some("contentDir")),
    (Generator::Hugo, "config/_default/hugo.toml", "content", Some("contentDir")),
    (Generator::Hugo, "config/_default/hugo.yaml", "content", Some("contentDir")),
    (Generator::Hugo, "config/_default/config.toml", "content", Some("contentDir")),
    (Generator::Hugo, "config.toml", "content", Some("contentDir")),
    (Generator::Hugo, "config.yaml", "content", Some("contentDir")),
    (Generator::Jekyll, "_config.yml", ".", Some("source")), // Hexo and Jupyter Book too
    (Generator::Jekyll, "_config.yaml", ".", Some("source")),
    (Generator::Other, "docusaurus.config.js", ".", None),
    (Generator::Other, "docusaurus.config.ts", ".", None),
];

/// How many files of MkDocs's settings may inherit from each other, so that a circle ends.
const MAX_INHERITED: usize = 8;

/// The sources of one site.
#[derive(Default)]
pub struct Project {
    generator: Generator,
    /// The real path of the folder in which it keeps its pages.
    pub root: String,
    settings: FrontMatter,
    /// Whether it excludes pages by a rule that only the generator can work out.
    has_unread_rules: bool,
}

impl Project {
    /// The projects that are marked in `folder`.
    pub fn all_in(reader: &BookReader<impl Files>, folder: &str) -> impl Iterator<Item = Self> {
        GENERATORS.iter().filter_map(move |&(generator, marker, default, setting)| {
            let file = paths::join(folder, marker);
            if folder.is_empty() || reader.files.entry(&file).is_err() {
                return None;
            }
            let (settings, has_unread_rules) = read_settings(reader, generator, &file);
            // Many programs have a file of this name.
            if paths::stem(marker) == "config" && !marker.contains('/') && settings.in_any_case("baseURL").is_none() {
                return None;
            }
            let pages = setting.and_then(|key| settings.in_any_case(key)).unwrap_or(default);
            let root = reader.files.real_path(&paths::join(folder, pages)).ok()?;
            Some(Self { generator, root, settings, has_unread_rules })
        })
    }
}

fn read_settings(reader: &BookReader<impl Files>, generator: Generator, marker: &str) -> (FrontMatter, bool) {
    match generator {
        Generator::Sphinx => code::settings(&text(reader, marker), true, &["exclude_patterns"]),
        Generator::VitePress => {
            // Large sites split their settings over a `config` folder.
            let inside = |folder: String| {
                let mut names = reader.files.list(&folder).unwrap_or_default();
                names.sort();
                names.into_iter().map(move |name| paths::join(&folder, &name))
            };
            let files = inside(marker.into()).filter(|file| paths::stem(file) == "config");
            let scripts: Vec<_> =
                files.chain(inside(paths::join(marker, "config"))).map(|it| text(reader, &it)).collect();
            code::settings(&scripts.join("\n"), false, &["srcDir", "srcExclude"])
        }
        _ => (inherited_settings(marker, |file| text(reader, file)), false),
    }
}

/// The settings in `file`, together with those that MkDocs's `INHERIT` brings in. `read` gives a file's text.
pub fn inherited_settings(file: &str, read: impl Fn(&str) -> String) -> FrontMatter {
    let (mut settings, mut file) = (FrontMatter::default(), file.to_owned());
    for _ in 0..MAX_INHERITED {
        let own = front_matter::parse_settings(&file, &read(&file));
        settings.inherit(&own);
        let Some(parent) = own.get("INHERIT") else { break };
        file = paths::join(paths::parent(&file), parent);
    }
    settings
}

/// Empty if the file cannot be read.
fn text(reader: &BookReader<impl Files>, file: &str) -> String {
    reader.decode(file, MAX_PAGE_BYTES).map(|decoded| decoded.text).unwrap_or_default()
}

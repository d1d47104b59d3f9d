//! Tells the author which kinds of file were not read, and what would get them read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::format::Format;
use super::globs;
use super::warnings::list_first;
use crate::paths;

const BUILD_IT: &str = "index the HTML that is built from it, or convert it to Markdown";
const EXPORT_IT: &str = "save it as PDF, or convert it to Markdown";
const TABULATE_IT: &str = "if it holds text for readers, convert it to JSONL or a Markdown table";

/// Extensions of files that hold prose but have no reader, by their remedy.
const UNREADABLE: &[(&str, &str)] = &[
    ("adoc asc asciidoc astro dbk dita djot ltx mdoc mediawiki org pod qmd rd rdoc rest rmd rst", BUILD_IT),
    ("tex texi texinfo textile typ wiki", BUILD_IT),
    ("chm djvu doc docx epub mobi odp odt pages ppt pptx ps rtf xps", EXPORT_IT),
    ("mdown mdwn mkd mkdn", "rename it to .md"),
    ("csv ods tsv xls xlsx", TABULATE_IT),
];

/// What would get a file with this extension read, unless it is an asset such as an image.
pub fn remedy(extension: &str) -> Option<String> {
    if Format::of(&format!(".{extension}")).is_some() {
        return Some(format!("add --include '*.{extension}'"));
    }
    let is_listed = |listed: &str| listed.split(' ').any(|known| known.eq_ignore_ascii_case(extension));
    UNREADABLE.iter().find(|(listed, _)| is_listed(listed)).map(|&(_, remedy)| remedy.into())
}

/// A line for each kind of document among `files`, and one for all the assets.
pub fn notes(files: &[String]) -> Vec<String> {
    let (mut notes, mut assets) = (Vec::new(), Vec::new());
    for (extension, files) in by_extension(files.iter()) {
        let (count, plural) = (files.len(), if files.len() == 1 { "" } else { "s" });
        match remedy(extension) {
            Some(remedy) => {
                let (named, each) = (list_first(&files, 3), if count == 1 { "it" } else { "each" });
                notes.push(format!("skipped {count} .{extension} file{plural} ({named}); to read {each}, {remedy}"));
            }
            None if extension.is_empty() => assets.push((count, format!("{count} with no extension"))),
            None => assets.push((count, format!("{count} .{extension}"))),
        }
    }
    assets.sort_by_key(|&(count, _)| Reverse(count));
    let kinds: Vec<String> = assets.into_iter().map(|(_, kind)| kind).collect();
    if !kinds.is_empty() {
        notes.push(format!("skipped as no pages: {}", list_first(&kinds, 30)));
    }
    notes
}

/// What is wrong with a glob of `--include`. `is_used` says that it matches a file that has a reader.
pub fn glob_warnings(glob: &str, is_used: bool, skipped: &[String]) -> Vec<String> {
    let kinds = by_extension(skipped.iter().filter(|path| globs::includes(glob, path)));
    if kinds.is_empty() && !is_used {
        return vec!["it matches no file; case counts, and a glob with a slash starts at the book's folder".into()];
    }
    // A glob for a folder takes in its images too, which nobody expects to be read.
    let unread = kinds.into_iter().map(|(extension, files)| (remedy(extension), list_first(&files, 3)));
    let warning = |(remedy, named): (Option<String>, String)| match remedy {
        Some(remedy) => Some(format!("Askbook cannot read {named}; {remedy}")),
        None => (!is_used).then(|| format!("Askbook cannot read {named}; it reads {}", Format::EXTENSIONS)),
    };
    unread.filter_map(warning).collect()
}

/// Extensions keep their case, since a glob must repeat it.
fn by_extension<'a>(files: impl Iterator<Item = &'a String>) -> BTreeMap<&'a str, Vec<String>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for path in files {
        let extension = paths::name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
        kinds.entry(extension).or_default().push(path.clone());
    }
    kinds
}

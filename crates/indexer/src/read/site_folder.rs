//! Finds the site that a folder of docs belongs to.

use crate::host::Files;
use crate::paths;

/// What `@site/` stands for: the nearest folder above the docs with a Docusaurus config, or else their parent.
pub fn find_site(files: &impl Files, docs: &str) -> String {
    let docs = files.real_path(if docs.is_empty() { "." } else { docs }).unwrap_or_default();
    let is_site = |folder: &&str| {
        files.list(folder).is_ok_and(|names| names.iter().any(|name| name.starts_with("docusaurus.config.")))
    };
    // What lies around a repository, or at the top of a disk, belongs to no site.
    let parent = paths::parent(&docs);
    let stands_alone = files.entry(&paths::join(&docs, ".git")).is_ok() || paths::name(parent).is_empty();
    paths::ancestors(&docs).find(is_site).unwrap_or(if stands_alone { &docs } else { parent }).into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::io::{self, ErrorKind};

    use crate::host::{Entry, Files};
    use crate::options::{IndexOptions, Input, LinkStyle, Tree};
    use crate::read::read_pages;

    const FILES: [(&str, &str); 3] = [
        (r"site\docusaurus.config.js", ""),
        (r"site\src\_note.mdx", "Unplug it first."),
        (r"site\en\docs\a.mdx", "import Note from '@site/src/_note.mdx';\n\n<Note />"),
    ];

    /// Paths as Windows takes them: a verbatim one is used as it stands, and in any other `/` parts folders too.
    struct Windows {
        root: &'static str,
        verbatim_root: &'static str,
    }

    impl Windows {
        fn relative(&self, path: &str) -> String {
            let usual = path.strip_prefix(self.root).unwrap_or(path).replace('/', r"\");
            path.strip_prefix(self.verbatim_root).map_or(usual, Into::into).trim_end_matches('\\').into()
        }
    }

    impl Files for Windows {
        fn entry(&self, path: &str) -> io::Result<Entry> {
            let file = self.read(path).map(|bytes| Entry::File { size: bytes.len() as u64 });
            file.or_else(|_| self.list(path).map(|_| Entry::Folder))
        }

        fn list(&self, folder: &str) -> io::Result<Vec<String>> {
            let folder = self.relative(folder) + r"\";
            let names = FILES.iter().filter_map(|(path, _)| path.strip_prefix(&folder)?.split('\\').next());
            let names: BTreeSet<String> = names.map(Into::into).collect();
            if names.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(names.into_iter().collect()) }
        }

        fn real_path(&self, path: &str) -> io::Result<String> {
            Ok(self.verbatim_root.to_owned() + &self.relative(path))
        }

        fn read(&self, path: &str) -> io::Result<Vec<u8>> {
            let found = FILES.iter().find(|(own, _)| *own == self.relative(path));
            found.map(|&(_, text)| text.into()).ok_or(ErrorKind::NotFound.into())
        }

        fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
            Err(ErrorKind::Unsupported.into())
        }

        fn rename(&self, _: &str, _: &str) -> io::Result<()> {
            Err(ErrorKind::Unsupported.into())
        }

        fn remove(&self, _: &str) -> io::Result<()> {
            Err(ErrorKind::Unsupported.into())
        }

        fn unique(&self) -> u32 {
            0
        }
    }

    #[test]
    fn site_imports_work_where_real_paths_are_verbatim() {
        for (root, verbatim_root) in [(r"C:\", r"\\?\C:\"), (r"\\server\share\", r"\\?\UNC\server\share\")] {
            for docs in [r"site\en\docs".to_owned(), format!(r"{verbatim_root}site\en\docs")] {
                let input = Input::Tree(Tree { root: docs, base_url: "/".into(), links: LinkStyle::Route });
                let files = Windows { root, verbatim_root };
                let corpus = read_pages(&files, &IndexOptions { input, ..IndexOptions::default() }, 0).unwrap();
                assert_eq!(corpus.warnings, [""; 0]);
                assert_eq!(corpus.documents[0].content.trim(), "Unplug it first.");
            }
        }
    }
}

//! Leaves out the source files that their project keeps off its site.

use std::collections::BTreeSet;

use super::exclusions::{Exclusions, is_served};
use super::{Generator, Inheritance, Project, docusaurus, schedule, text};
use crate::host::Files;
use crate::paths;
use crate::read::format::Format;
use crate::read::front_matter::{self, FrontMatter};
use crate::read::globs;
use crate::read::omitted::Reason;
use crate::read::reader::BookReader;

const UNREAD_RULES: &str = "the site's settings exclude pages by code or a pattern that cannot be read; \
    check that no such page is indexed";

impl<F: Files> BookReader<'_, F> {
    /// Takes out of `pages`, which start at `folder`, those that a pattern, inherited front matter or a date hides.
    pub fn remove_hidden_by_project(&mut self, folder: &str, pages: &mut Vec<String>) {
        let (mut hidden, mut inheritance) = (BTreeSet::new(), Inheritance::default());
        let projects = self.projects(folder, pages);
        for project in &projects {
            let own: Vec<_> = pages.iter().filter_map(|path| Some((path, self.path_in(project, path)?))).collect();
            let exclusions = Exclusions::of(project);
            // The author has named a folder that is excluded as a whole, as a build's output is.
            let is_named = paths::within_folder(&project.root, &self.book_folder).is_some_and(|below| {
                let excludes = |path: &str| exclusions.excluded_part(path).is_some();
                !below.is_empty() && excludes(&format!("{below}/\u{1}")) && own.iter().all(|(_, path)| excludes(path))
            });
            let has_sources = own.iter().any(|(path, _)| Format::of(path) != Some(Format::Html));
            let has_unread_rules = project.has_unread_rules || exclusions.is_incomplete;
            if has_unread_rules && has_sources && !self.corpus.notes.iter().any(|it| it == UNREAD_RULES) {
                self.corpus.notes.push(UNREAD_RULES.into());
            }
            for (path, in_project) in own {
                let is_excluded = exclusions.excluded_part(&in_project).is_some_and(|part| {
                    let asks = |glob: &String| globs::names(glob, paths::name(&part)) && globs::includes(glob, path);
                    // One instance often excludes the folder of another.
                    let serves = |other| self.path_in(other, path).is_some_and(|file| is_served(other, &file));
                    let is_shared = project.generator == Generator::Docusaurus && projects.iter().any(serves);
                    !is_named && !is_shared && !self.options.include.iter().any(asks)
                });
                let hides = |mut page: FrontMatter| {
                    inheritance.complete(self, project, &in_project, &mut page);
                    page.hidden().is_some() || schedule::is_off_site(project, &in_project, &page, self.now)
                };
                if is_excluded || self.open_front_matter(&paths::join(folder, path)).is_some_and(hides) {
                    hidden.insert(path.clone());
                }
            }
        }
        pages.retain(|path| !hidden.contains(path));
        hidden.iter().for_each(|path| self.omit(path, Reason::SiteSettings));
    }

    /// The nearest projects that hold `folder`, or else a bare one, and those that lie in it.
    fn projects(&self, folder: &str, pages: &[String]) -> Vec<Project> {
        let inside: BTreeSet<_> = pages.iter().flat_map(|path| paths::ancestors(paths::parent(path))).collect();
        let inside = inside.into_iter().filter(|it| !it.is_empty()).map(|it| paths::join(folder, it));
        // The folder may be a link, or lie beside its project.
        let beside = [paths::parent(folder), "."].into_iter().filter_map(|it| self.files.real_path(it).ok());
        let folders: BTreeSet<_> =
            paths::ancestors(&self.book_folder).map(Into::into).chain(beside).chain(inside).collect();
        let (mut around, mut projects): (Vec<_>, Vec<_>) = folders
            .iter()
            .flat_map(|folder| Project::all_in(self, folder).chain(docusaurus::projects(self, folder)))
            .partition(|project| paths::within_folder(&project.root, &self.book_folder).is_some());
        match around.iter().map(|project| project.root.len()).max() {
            Some(nearest) => around.retain(|project| project.root.len() == nearest),
            None => around.push(Project { root: self.book_folder.clone(), ..Project::default() }),
        }
        projects.extend(around);
        projects
    }

    /// What `project` calls the file that the book calls `path`, if it is one of its own.
    fn path_in(&self, project: &Project, path: &str) -> Option<String> {
        match paths::within_folder(&project.root, &self.book_folder) {
            Some(below) => Some(paths::join(&below, path)),
            None => paths::within_folder(&paths::within_folder(&self.book_folder, &project.root)?, path),
        }
    }

    /// `None` for built HTML, which inherits nothing, and for a page that hides itself and has its own reason.
    fn open_front_matter(&self, file: &str) -> Option<FrontMatter> {
        let format = Format::of(file)?;
        let source = if matches!(format, Format::Markdown | Format::Html) { text(self, file) } else { String::new() };
        let page = front_matter::split(&source).front_matter;
        (page.hidden().is_none() && (format != Format::Html || page.lines > 0)).then_some(page)
    }
}

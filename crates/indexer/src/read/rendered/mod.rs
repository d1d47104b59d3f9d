//! Compares a page's source with what Docusaurus built from it, and reads the built page where the two differ.

mod lacking;
mod main_content;

use std::collections::BTreeMap;

use askbook_protocol::Document;
use askbook_protocol::indexing::Page;

use super::content::{Content, MAX_PAGE_BYTES};
use super::html::{self, HtmlFacts};
use super::omitted::Reason;
use super::reader::BookReader;
use super::words::{Words, words};
use crate::host::Files;
use lacking::lacking;
use main_content::{MainContent, SourceKind, main_content};

/// About a sentence.
const MANY_WORDS: usize = 8;
/// Fewer words are never much, even on a page that has no others.
const FEW_WORDS: usize = 3;

// These name no page, so that the plugin can say each once, with a list of its pages.
const READ_AS_BUILT: &str = "read from the built HTML, which shows text that the source lacks";
const NOT_SHOWN: &str = "text of the source was left out, since the built HTML does not show it";
const TEXT_IS_MISSING: &str = "the built HTML shows text that the index lacks, and cannot be read instead, since the \
    browser draws part of the page; write that text in Markdown, or mark its element with data-askbook-ignore";
const ONLY_A_SHELL: &str = "read from the source alone, since the browser draws the whole page";
const NOT_BUILT: &str = "missing under `docusaurus start`, since a React page is read from its built HTML";
const NOTHING_BUILT: &str = "left out, since the built HTML has no text";

impl<F: Files> BookReader<'_, F> {
    /// The `source` of the page at `path`, as its built page shows it. `None` if that hides itself.
    pub fn as_rendered(&mut self, path: &str, title: &str, mut source: Content) -> Option<Content> {
        let Some(file) = self.options.rendered.get(path) else { return Some(source) };
        let built = self.decode(file, MAX_PAGE_BYTES).and_then(|decoded| {
            let main = main_content(&decoded.text, SourceKind::Markdown);
            Ok((html::read(&main.html)?, main))
        });
        let (built, MainContent { labels, is_marked, .. }) = match built {
            Ok(built) => built,
            Err(cause) => {
                self.warn(path, [format!("its built HTML was not compared with it: {cause}")]);
                return Some(source);
            }
        };
        if built.hidden.is_some() || (built.content.no_index && !self.options.inherited_no_index.contains(path)) {
            self.omit(path, built.hidden.unwrap_or(Reason::OptOut));
            return None;
        }
        if !is_marked && is_stand_in(&built.content, &source) {
            self.note(path, ONLY_A_SHELL);
            return Some(source);
        }
        let built = built.content;
        take_figures(&mut source, &built);
        let lacking = lacking(&source, &built, title);
        if !lacking.is_empty() {
            self.note(path, NOT_SHOWN);
            source.remove(&lacking);
        }
        take_links(&mut source, &built);

        // The title and the theme's labels are no news on either side.
        let count_extra =
            |text: &str, other: &str| Words::of([text]).count_missing_from(&Words::of([other, title, &labels]));
        let many = (Words::of([built.text.as_str()]).count() / 3).clamp(FEW_WORDS, MANY_WORDS);
        let built_has_more = count_extra(&built.text, &source.text) >= many;
        // A plugin such as npm2yarn adds tabs, which have few words of their own.
        let built_has_more_tabs = built.annotations.scopes.len() > source.annotations.scopes.len();
        if lacking.is_empty() && !built_has_more && !built_has_more_tabs {
            return Some(source);
        }
        let browser_draws_some = count_extra(&source.text, &built.text) > 0;
        match (browser_draws_some, built_has_more) {
            (true, true) => self.warn(path, [TEXT_IS_MISSING.into()]),
            (false, true) => self.note(path, READ_AS_BUILT),
            (_, false) => {}
        }
        Some(if browser_draws_some { source } else { built })
    }

    /// The document of a page whose source is a program.
    pub fn react_page(&mut self, page: &Page) -> Option<Document> {
        let Some(file) = self.options.rendered.get(&page.path) else {
            self.note(&page.path, NOT_BUILT);
            return None;
        };
        let read = self
            .decode(file, MAX_PAGE_BYTES)
            .and_then(|decoded| self.html(&page.path, &main_content(&decoded.text, SourceKind::React).html));
        let (document, HtmlFacts { no_index, .. }) = read.map_err(|cause| self.skip(&page.path, &cause)).ok()??;
        // Where every page has `noindex`, only the source shows that this one would have it anyway.
        let asks_for_it =
            || self.decode(&page.file, MAX_PAGE_BYTES).is_ok_and(|source| source.text.contains("noindex"));
        if no_index && (!self.options.inherited_no_index.contains(&page.path) || asks_for_it()) {
            self.omit(&page.path, Reason::OptOut);
            return None;
        }
        if document.content.trim().is_empty() {
            self.note(&page.path, NOTHING_BUILT);
            return None;
        }
        Some(document)
    }

    fn note(&mut self, path: &str, fact: &str) {
        self.corpus.notes.push(format!("{path}: {fact}"));
    }
}

/// Whether `built` is not the page at all, but an empty shell, a spinner or the error that its server rendering met.
/// Those may share words with the source, but no whole line.
fn is_stand_in(built: &Content, source: &Content) -> bool {
    let shown = words(&built.text);
    let is_shown = |line: Vec<String>| line.len() >= FEW_WORDS && shown.windows(line.len()).any(|run| run == line);
    !built.has_hidden_text && !source.text.lines().map(words).any(is_shown)
}

/// Only the built page knows its pictures' addresses. Each goes where its section of the source has its alt text, or
/// else to the start of that section.
fn take_figures(source: &mut Content, built: &Content) {
    let anchors = source.headings.iter().filter(|it| !it.anchor.is_empty());
    let starts: BTreeMap<_, _> = anchors.map(|it| (&it.anchor, it.offset)).collect();
    // Where each section that both have starts, in the built page and in the source.
    let in_built: Vec<_> = built.headings.iter().filter_map(|it| Some((it.offset, *starts.get(&it.anchor)?))).collect();
    let mut in_source: Vec<_> = in_built.iter().map(|&(_, start)| (start, start)).collect();
    in_source.sort_unstable();
    let section = |sections: &[(usize, usize)], byte: usize| {
        sections[..sections.partition_point(|&(offset, _)| offset <= byte)].last().map_or(0, |&(_, start)| start)
    };

    let mut places: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (byte, figure) in source.annotations.figures.drain(..).rev() {
        places.entry((section(&in_source, byte), figure.alt)).or_default().push(byte);
    }
    for (byte, figure) in &built.annotations.figures {
        let start = section(&in_built, *byte);
        let place = places.get_mut(&(start, figure.alt.clone())).and_then(Vec::pop);
        source.annotations.figures.push((place.unwrap_or(start), figure.clone()));
    }
}

/// The built page has each link's final address. Links are paired by their words, where both have as many of those.
fn take_links(source: &mut Content, built: &Content) {
    let mut by_words: BTreeMap<&str, (Vec<&mut String>, Vec<&String>)> = BTreeMap::new();
    for (range, address) in &mut source.annotations.links {
        by_words.entry(&source.text[range.clone()]).or_default().0.push(address);
    }
    for (range, address) in &built.annotations.links {
        by_words.entry(&built.text[range.clone()]).or_default().1.push(address);
    }
    for (written, served) in by_words.into_values().filter(|(written, served)| written.len() == served.len()) {
        written.into_iter().zip(served).for_each(|(written, served)| written.clone_from(served));
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use crate::host::native::Native;
    use crate::options::IndexOptions;
    use crate::read::reader::BookReader;

    #[track_caller]
    fn check(body: &str, expected: &str) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.html");
        std::fs::write(&file, format!("<body><div id=__docusaurus>{body}</div>")).unwrap();
        let rendered = [("a.mdx".into(), file.to_str().unwrap().into())].into();
        let options = IndexOptions { rendered, ..IndexOptions::default() };
        let source = "The tide turns.\n\n<Staff>Feed the walrus.</Staff>";
        let (document, _) = BookReader::new(&Native, &options, 0).markdown("a.mdx", "a.mdx", source).unwrap();
        assert_eq!(document.content.trim_end(), expected);
    }

    #[test]
    fn a_page_without_landmarks_is_compared_with_its_body() {
        check("<nav>Home</nav><p>The tide turns.</p><footer>Made by the harbour office</footer>", "The tide turns.");
        check(
            "<a href=#a>Skip</a><div id=__docusaurus_skipToContent_fallback>The tide turns.</div>",
            "The tide turns.",
        );
    }

    #[test]
    fn a_shell_keeps_its_source_whatever_it_shows_meanwhile() {
        for shown in ["", "<p>Loading the page</p>", "<h1>This page crashed</h1><p>The exports are not defined.</p>"] {
            check(&format!("<nav>Home</nav>{shown}"), "The tide turns.\n\nFeed the walrus.");
        }
    }
}

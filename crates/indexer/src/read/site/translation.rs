//! Tells a translated locale from one that only holds copies of the default locale's files.

use askbook_core::detect_language;
use askbook_protocol::indexing::{Page, Translation};
use askbook_protocol::{Document, Problem};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::host::Files;
use crate::options::{IndexOptions, Input};
use crate::read::read_pages;
use crate::read::words::Words;

/// Whether at least half of the pages are translated: of the version on screen, or of all.
pub fn is_translated(
    files: &impl Files,
    site_folder: &str,
    pages: &[Page],
    exclude: &[String],
    Translation { originals, own_paths, .. }: &Translation,
) -> Result<bool, Problem> {
    if originals.is_empty() {
        return Ok(false);
    }
    let read = |pages| {
        let (input, exclude, site_folder) = (Input::Pages(pages), exclude.to_vec(), Some(site_folder.into()));
        let options = IndexOptions { input, exclude, site_folder, ..IndexOptions::default() };
        // No date hides a page of a list.
        read_pages(files, &options, 0).map(|corpus| corpus.documents)
    };
    let original = |page: &Page| Some(Page { file: originals.get(&page.path)?.clone(), ..page.clone() });
    let original_documents = read(pages.iter().filter_map(original).collect())?;

    let mut votes = Vec::new();
    for document in read(pages.to_vec())? {
        let is_translated = match original_documents.binary_search_by(|original| original.id.cmp(&document.id)) {
            Ok(at) => is_translation(&document, &original_documents[at]),
            Err(_) => Some(originals.contains_key(&document.path)),
        };
        votes.extend(is_translated.map(|vote| (vote, own_paths.contains(&document.path))));
    }
    let own_votes = votes.iter().filter(|&&(_, is_own)| is_own);
    Ok(has_majority(own_votes.map(|&(vote, _)| vote)) || has_majority(votes.iter().map(|&(vote, _)| vote)))
}

fn has_majority(votes: impl Iterator<Item = bool> + Clone) -> bool {
    let in_favour = votes.clone().filter(|&vote| vote).count();
    in_favour > 0 && in_favour * 2 >= votes.count()
}

/// `None` for a page with no prose to judge by.
fn is_translation(page: &Document, original: &Document) -> Option<bool> {
    let [page, original] = [page, original].map(|document| Document::new("", prose(&document.content)));
    let words = Words::of([page.content.as_str()]);
    // Detection takes some languages for English, and a translation may keep most of a page's names. A copy passes both.
    let has_new_words = words.count_missing_from(&Words::of([original.content.as_str()])) * 2 > words.count();
    (words.count() > 0).then(|| has_new_words || detect_language([&page]) != detect_language([&original]))
}

/// The text less its code, which no one translates, and its headings, which are often all that is translated.
fn prose(content: &str) -> String {
    let mut prose = String::new();
    let mut is_prose = true;
    for event in Parser::new_ext(content, Options::ENABLE_MATH) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. }) => is_prose = false,
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)) => is_prose = true,
            Event::Text(text) if is_prose => prose.extend([&*text, " "]),
            _ => {}
        }
    }
    prose
}

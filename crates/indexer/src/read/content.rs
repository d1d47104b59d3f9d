//! What every reader makes of a file, and how that becomes a document.

use askbook_protocol::{Document, Heading};

use super::decode::normalize;
use super::route;
use crate::paths;

/// How large a page may be.
pub const MAX_PAGE_BYTES: u64 = 20_000_000;
/// How long a heading or a title may be, since each of its passages carries it.
pub const MAX_TITLE_CHARS: usize = 300;

/// The clean text of one page.
#[derive(Default)]
pub struct Content {
    pub text: String,
    pub headings: Vec<Heading>,
    /// The number that each page prints, such as `iv`. Empty if the pages simply count from 1.
    pub page_labels: Vec<String>,
    /// Each starts with its line, as in "line 3: ".
    pub warnings: Vec<String>,
    /// The page has a `<meta>` that keeps search engines off it.
    pub no_index: bool,
}

impl Content {
    /// The heading that the page opens with, or else its first of level one.
    pub fn title(&self) -> Option<String> {
        let heading = self.headings.iter().find(|heading| heading.offset == 0 || heading.level == 1)?;
        Some(heading.title.clone())
    }

    /// A `title` that is too long is cut, and opens the text whole.
    pub fn into_document(mut self, path: &str, mut title: Option<String>) -> Document {
        if let Some(short) = title.as_deref().and_then(truncate_title) {
            let opening = askbook_protocol::one_line(&title.replace(short).unwrap_or_default()) + "\n\n";
            self.headings.iter_mut().for_each(|heading| heading.offset += opening.len());
            self.text.insert_str(0, &opening);
        }
        let path = normalize(path);
        Document {
            title: title
                .or_else(|| self.title())
                .unwrap_or_else(|| route::without_number_prefix(paths::stem(&path)).into()),
            id: path.clone(),
            path,
            content: self.text,
            headings: Some(self.headings),
            ..Document::default()
        }
    }
}

/// The first words of `title` and an ellipsis; `None` if it is short enough as it is.
pub fn truncate_title(title: &str) -> Option<String> {
    let mut last = title.char_indices().skip(MAX_TITLE_CHARS - 1);
    let start = &title[..last.next()?.0];
    last.next()?;
    let words = start.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() > start.len() / 2);
    Some(format!("{}…", words.unwrap_or(start)))
}

//! What every reader makes of a file, and how that becomes a document.

use askbook_core::{Document, Heading};

use super::decode::normalize;
use super::route;
use crate::paths;

/// The clean text of one page.
#[derive(Default)]
pub struct Content {
    pub text: String,
    pub headings: Vec<Heading>,
    pub faults: Vec<String>,
}

impl Content {
    /// The heading that the page opens with, or else its first of level one.
    pub fn title(&self) -> Option<String> {
        let heading = self.headings.iter().find(|heading| heading.offset == 0 || heading.level == 1)?;
        Some(heading.title.clone())
    }

    pub fn into_document(self, path: &str, title: Option<String>) -> Document {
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

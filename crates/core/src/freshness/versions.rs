//! Which version of a site's docs a passage belongs to.

use askbook_protocol::{BookVersion, CitedText, IndexedVersion};

use super::{document_id, page_of};
use crate::Manifest;

impl Manifest {
    /// The version that has the page at `url`. Docs that have only one are not versioned, and give none.
    pub fn version_at(&self, document_id: &str, url: &str) -> Option<&IndexedVersion> {
        let of_docs = self
            .versions
            .iter()
            .filter(|it| document_id.strip_prefix(&it.version.docs).is_some_and(|rest| rest.starts_with('/')));
        let page = format!("{}/", page_of(url));
        let on_route = of_docs.clone().filter(|it| page.starts_with(&it.version.route));
        on_route.max_by_key(|it| it.version.route.len()).filter(|_| of_docs.count() > 1)
    }

    /// The version that a passage was cited from, as the site has it now.
    pub fn version_of(&self, cited: &CitedText) -> Option<&IndexedVersion> {
        let Some(BookVersion { docs, name, label, .. }) = &cited.version else {
            return self.version_at(document_id(cited), &cited.url);
        };
        let mut of_docs = self.versions.iter().filter(|it| it.version.docs == *docs);
        // A release may hand the name `current` on to the next version, while the label stays with the old one.
        of_docs.clone().find(|it| it.version.label == *label).or_else(|| of_docs.find(|it| it.version.name == *name))
    }
}

//! Reads the address of an image from a page's source, where it may be code or be meant for a bundler.

use super::preprocess::Preprocessor;
use super::tag::{AttributeValue, Tag};
use crate::read::figures::{self, STATIC_FOLDER};
use crate::read::html::unescape;

impl Preprocessor {
    /// Empty if only running the page would tell.
    pub(super) fn image_url(&self, tag: &Tag) -> String {
        let url = figures::source(|key| match tag.attribute(key)? {
            AttributeValue::Text(text) => Some(unescape(text)),
            AttributeValue::Expression(code) => self.evaluate_url(code),
        });
        // These are the props of Docusaurus's `<ThemedImage>` and `<Image>`.
        let of_component = || match tag.attribute("sources").or(tag.attribute("img"))? {
            AttributeValue::Text(_) => None,
            AttributeValue::Expression(code) => {
                let light = code.split(['{', ',', '}']).find_map(|it| it.trim().strip_prefix("light:"));
                self.evaluate_url(light.unwrap_or(code))
            }
        };
        url.or_else(of_component).unwrap_or_default()
    }

    fn evaluate_url(&self, code: &str) -> Option<String> {
        let code = code.trim().trim_end_matches(".default");
        let argument = |function: &str| {
            let rest = code.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')')?;
            self.scope.evaluate(rest.trim().trim_end_matches(','))
        };
        if let Some(path) = argument("useBaseUrl") {
            return Some(if is_external(&path) { path } else { in_static_folder(&path) });
        }
        let file = argument("require").or_else(|| self.scope.imports.get(code).cloned());
        file.map(|file| bundled(&file)).or_else(|| self.scope.evaluate(code))
    }
}

/// What Docusaurus makes of the address in `![](…)`.
pub fn docusaurus_url(url: &str) -> String {
    match url.strip_prefix("pathname://") {
        Some(path) => path.into(),
        None if is_external(url) => url.into(),
        None if url.starts_with('/') => in_static_folder(url),
        None => bundled(url),
    }
}

/// A bundler renames its files, but those of the static folder are also served as they are.
fn bundled(file: &str) -> String {
    let from_site = file.trim_start_matches("@site/").trim_start_matches("../");
    from_site.strip_prefix("static/").filter(|_| from_site != file).map(in_static_folder).unwrap_or_default()
}

fn in_static_folder(path: &str) -> String {
    format!("{STATIC_FOLDER}{}", path.trim_start_matches('/'))
}

fn is_external(url: &str) -> bool {
    url.starts_with("//") || url.split('/').next().is_some_and(|scheme| scheme.contains(':'))
}

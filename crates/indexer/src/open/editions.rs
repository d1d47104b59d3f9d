//! The other indexes of a site, one for each version and locale, as a manifest lists them.

use std::collections::BTreeSet;

use askbook_core::Manifest;
use askbook_protocol::{IndexedVersion, Problem, code, preview};
use percent_encoding::percent_decode_str;

use super::Location;

const MAX_NAME_CHARS: usize = 60;

/// The versions and locales beside the index at one location.
pub struct Editions<'a> {
    manifest: &'a Manifest,
    location: &'a Location,
}

impl<'a> Editions<'a> {
    pub fn new(manifest: &'a Manifest, location: &'a Location) -> Self {
        Self { manifest, location }
    }

    /// The index of the version that has the page at `path`.
    pub fn version_at(&self, path: &str) -> Option<Location> {
        let versions = self.manifest.versions.iter().map(|it| (&it.version.route, self.of_version(it)));
        on_longest_route(versions, path)
    }

    /// The index of the locale that has the page at `path`.
    pub fn locale_at(&self, path: &str) -> Option<Location> {
        on_longest_route(self.manifest.locales.iter().map(|it| (&it.route, self.location.join(&it.index))), path)
    }

    /// The index of the version that has this label or name. `latest` is one too.
    pub fn version(&self, name: &str) -> Result<Location, Problem> {
        let versions = &self.manifest.versions;
        let called = |is_it: &dyn Fn(&IndexedVersion) -> bool| versions.iter().find(|it| is_it(it));
        let found = called(&|it| is_same(&self.name_of(it), name) || is_same(&it.version.label, name))
            .or_else(|| called(&|it| is_same(&it.version.name, name) || is_same(&it.index, name)));
        match found {
            Some(version) => Ok(self.of_version(version)),
            None if is_same(name, "latest") => Ok(self.location.clone()),
            None => Err(unknown("version", name, self.versions())),
        }
    }

    /// The index of the locale that has this code or label.
    pub fn locale(&self, name: &str) -> Result<Location, Problem> {
        let locales = &self.manifest.locales;
        match locales.iter().find(|it| is_same(&it.name, name) || is_same(&it.label, name)) {
            Some(locale) => Ok(self.location.join(&locale.index)),
            None if locales.is_empty() && is_same(name, &self.manifest.language) => Ok(self.location.clone()),
            None => Err(unknown("locale", name, self.locales())),
        }
    }

    /// The versions as a list in words, if there is a choice.
    pub fn versions(&self) -> Option<String> {
        let versions = &self.manifest.versions;
        let names = versions.iter().map(|it| listed(&self.name_of(it), it.index == self.location.name()));
        versions.iter().any(|it| it.index != versions[0].index).then(|| Vec::from_iter(names).join(", "))
    }

    /// The same for the locales.
    pub fn locales(&self) -> Option<String> {
        let locales = &self.manifest.locales;
        let names = locales.iter().map(|it| listed(&it.name, self.location.join(&it.index) == *self.location));
        (locales.len() > 1).then(|| Vec::from_iter(names).join(", "))
    }

    fn of_version(&self, version: &IndexedVersion) -> Location {
        let is_own = version.index == self.location.name();
        if is_own { self.location.clone() } else { self.location.join(&format!("../{}", version.index)) }
    }

    /// A site with several sets of docs may have the same label in each.
    fn name_of(&self, IndexedVersion { version, .. }: &IndexedVersion) -> String {
        let sets: BTreeSet<_> = self.manifest.versions.iter().map(|it| &it.version.docs).collect();
        if sets.len() > 1 { format!("{}/{}", version.docs, version.label) } else { version.label.clone() }
    }
}

fn on_longest_route<'a>(routes: impl Iterator<Item = (&'a String, Location)>, path: &str) -> Option<Location> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let page = decoded(path) + "/";
    let around = routes.filter(|(route, _)| page.starts_with(&decoded(route)));
    around.max_by_key(|(route, _)| route.len()).map(|(_, location)| location)
}

fn is_same(name: &str, given: &str) -> bool {
    name.eq_ignore_ascii_case(given.trim())
}

fn listed(name: &str, is_open: bool) -> String {
    format!("\"{}\"{}", preview(name, MAX_NAME_CHARS), if is_open { " (this one)" } else { "" })
}

fn unknown(kind: &str, name: &str, choices: Option<String>) -> Problem {
    let remedy =
        choices.map_or(format!("It has only one, so leave `{kind}` out."), |all| format!("Choose from {all}."));
    let message = format!("The book has no {kind} \"{}\". {remedy}", preview(name, MAX_NAME_CHARS));
    Problem::new(code::INVALID_OPTION, message)
}

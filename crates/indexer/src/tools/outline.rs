//! The tool `outline`.

use askbook_engine::entries_under;
use askbook_protocol::{OutlineEntry, OutlineKind, Problem, preview};

use super::definitions::OutlineArguments;
use super::given;
use super::pieces::{self, PART_CHARS};
use super::shelf::Shelf;
use crate::cli::show::count;
use crate::host::Host;
use crate::site_url::SiteUrl;

const MAX_LABEL_CHARS: usize = 100;

pub async fn outline(shelf: &Shelf<'_, impl Host>, arguments: OutlineArguments) -> Result<String, Problem> {
    let OutlineArguments { page, part, version, locale } = arguments;
    let home = shelf.home().await?;
    let (edition, at) = match given(&page) {
        Some(page) => shelf.find(home, page, &version, &locale).await.map(|(edition, at)| (edition, Some(at)))?,
        None => (shelf.chosen(home, &version, &locale).await?, None),
    };
    let list = pieces::part(contents_of(edition.index.outline().await?, at, &edition.site), part, "outline")?;
    if at.is_some() {
        return Ok(list);
    }
    let (manifest, editions) = (edition.index.manifest(), edition.editions());
    let size = format!("{}, in the language \"{}\".", count(manifest.documents as usize, "page"), manifest.language);
    let choices = [("Versions", editions.versions()), ("Locales", editions.locales()), ("Tags", edition.tags())];
    let choices: String =
        choices.iter().filter_map(|(kind, all)| Some(format!("\n{kind}: {}", all.as_ref()?))).collect();
    Ok(format!("{size}{choices}\n\n{list}"))
}

/// The entry `at` and what is under it, or else the whole book, as a list that goes as deep as fits in one part.
pub fn contents_of(outline: &[OutlineEntry], at: Option<usize>, site: &SiteUrl) -> String {
    let entries = at.map_or(outline, |at| &outline[at..=at + entries_under(outline, at).len()]);
    let (top, deepest) = (entries.first().map_or(0, |it| it.depth), entries.iter().map(|it| it.depth).max());
    let depths = top + u32::from(at.is_some())..=deepest.unwrap_or(0).max(top + 1);
    // Pages come before sections. Of a single page, there is nothing but its sections to list.
    let has_pages = entries.iter().skip(1).any(|entry| entry.kind != OutlineKind::Section);
    let pages = depths.clone().filter(|_| has_pages).map(|depth| (depth, None));
    let levels = pages.chain(depths.map(|depth| (u32::MAX, Some(depth))));
    let mut lists = levels.map(|(pages, sections)| list(entries, pages, sections, site));
    let shortest = lists.next().unwrap_or_default();
    lists.take_while(|list| list.chars().count() <= PART_CHARS).last().unwrap_or(shortest)
}

/// The chapters and pages down to the depth `pages`, and the sections down to `sections`.
fn list(entries: &[OutlineEntry], pages: u32, sections: Option<u32>, site: &SiteUrl) -> String {
    let is_section = |entry: &OutlineEntry| entry.kind == OutlineKind::Section;
    let is_shown = |it: &OutlineEntry| if is_section(it) { Some(it.depth) <= sections } else { it.depth <= pages };
    let mut text = String::new();
    for (at, entry) in entries.iter().enumerate().filter(|&(at, entry)| at == 0 || is_shown(entry)) {
        let indent = "  ".repeat(entry.depth.saturating_sub(entries[0].depth) as usize);
        let link = match site.link(&entry.url) {
            link if link.is_empty() && !is_section(entry) => entry.path.clone(),
            link => link,
        };
        text += format!("{indent}- {}  {link}", preview(&entry.label, MAX_LABEL_CHARS)).trim_end();
        let folded = if entry.depth == pages { entries_under(entries, at) } else { &[] };
        let inside = folded.iter().filter(|it| it.kind == OutlineKind::Page).count();
        if inside > 0 {
            text += &format!("  ({} inside)", count(inside, "page"));
        }
        text.push('\n');
    }
    text
}

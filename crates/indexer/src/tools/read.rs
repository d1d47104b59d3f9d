//! The tool `read`.

use askbook_core::plain_words;
use askbook_engine::read_at;
use askbook_protocol::{BookPart, Figure, OutlineEntry, OutlineKind, Problem, ReferenceFigure, one_line};
use askbook_text::figures::with_images;

use super::definitions::ReadArguments;
use super::outline::contents_of;
use super::pieces;
use super::scopes::with_ends;
use super::shelf::Shelf;
use crate::host::Host;
use crate::read::warnings::list_first;
use crate::site_url::SiteUrl;

pub async fn read(shelf: &Shelf<'_, impl Host>, arguments: ReadArguments) -> Result<String, Problem> {
    let ReadArguments { page: name, part, version, locale } = arguments;
    let name = name.trim();
    let (edition, at) = shelf.find(shelf.home().await?, name, &version, &locale).await?;
    let outline = edition.index.outline().await?;
    if outline[at].kind == OutlineKind::Group {
        let pages = pieces::part(contents_of(outline, Some(at), &edition.site), part, "read")?;
        return Ok(format!("This chapter has no text of its own. Read one of its pages.\n\n{pages}"));
    }
    let BookPart { entry, markdown, passages } = read_at(&*edition.index, outline, at).await?;
    let markdown = with_ends(&markdown, &passages);
    let page = edition.site.join(&entry.url).unwrap_or_else(|| edition.site.clone());
    let figures = Vec::from_iter(passages.into_iter().flat_map(|it| it.figures).filter_map(|it| linked(it, &page)));
    let text = pieces::part(with_images(&markdown, &figures), part, "read")?;

    let note = match name.split_once('#') {
        Some((page, fragment))
            if entry.kind == OutlineKind::Page
                && page.contains('/')
                && !fragment.is_empty()
                && !entry.url.contains('#') =>
        {
            "No section has that fragment, so this is the whole page. `outline` lists its sections.\n".into()
        }
        _ => namesakes(outline, at, name, &edition.site),
    };
    let name = if entry.kind == OutlineKind::Page { entry.title } else { format!("{} > {}", entry.title, entry.label) };
    Ok(format!("{}\n{}\n{note}\n{text}", one_line(&name), edition.site.link(&entry.url)))
}

/// A line with the links of the other entries that have `name` as their title, if there are any.
fn namesakes(outline: &[OutlineEntry], at: usize, name: &str, site: &SiteUrl) -> String {
    let (name, own) = (plain_words(name), &outline[at].url);
    let others = outline.iter().filter(|it| !it.url.is_empty() && it.url != *own && plain_words(&it.name) == name);
    let links = Vec::from_iter(others.map(|entry| site.link(&entry.url)));
    if links.is_empty() { String::new() } else { format!("The same title is also at: {}\n", list_first(&links, 8)) }
}

/// A figure with its whole address, if it has one.
fn linked(figure: Figure, page: &SiteUrl) -> Option<ReferenceFigure> {
    let url = page.link(&figure.url);
    (!url.is_empty()).then(|| Figure { url, ..figure }.into())
}

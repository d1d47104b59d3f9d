//! `askbook inspect`.

use askbook_core::FileRole;
use askbook_protocol::{OutlineEntry, Passage, Problem};
use serde::Serialize;
use serde_json::json;

use super::show;
use crate::host::Host;
use crate::open::open_index;
use crate::utc;

/// Each kind of file, and when a reader downloads it.
const DOWNLOADS: [(FileRole, &str, &str); 6] = [
    (FileRole::Catalog, "catalog", "on opening, with the manifest"),
    (FileRole::Keywords, "keywords", "the few that a question's words need"),
    (FileRole::Text, "text", "the few that hold a question's hits"),
    (FileRole::Vectors, "vectors", "once, for hybrid search"),
    (FileRole::Encoder, "encoder", "once, for hybrid search"),
    (FileRole::EncoderOnDemand, "rare tokens", "one for each rare token in a question"),
];

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "INDEX", help = super::address::INDEX)]
    dir: String,
    /// Also list every page
    #[arg(long)]
    pages: bool,
    /// Print every passage as a line of JSON, and nothing else
    #[arg(long, conflicts_with = "pages")]
    passages: bool,
    /// Print the chapters, pages and sections in reading order, and nothing else
    #[arg(long, conflicts_with_all = ["pages", "passages"])]
    outline: bool,
    /// Print as JSON, with every page
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Download {
    kind: &'static str,
    files: usize,
    bytes: u64,
    when: &'static str,
}

#[derive(Serialize)]
struct PageSummary<'a> {
    path: &'a str,
    url: &'a str,
    title: &'a str,
    chapter: &'a str,
    passages: usize,
}

pub async fn run(host: &impl Host, arguments: Arguments) -> Result<(), Problem> {
    let index = open_index(host, &arguments.dir).await?;
    if arguments.outline {
        print_outline(host, index.outline().await?, arguments.json);
        return Ok(());
    }
    let passages = index.all_passages().await?;
    if arguments.passages {
        passages.iter().for_each(|passage| show::json(host, passage));
        return Ok(());
    }
    let files = index.files();
    let mut downloads = DOWNLOADS.map(|(role, kind, when)| {
        let sizes = files.iter().filter(|(own, _)| *own == role).map(|(_, file)| u64::from(file.bytes));
        Download { kind, files: sizes.clone().count(), bytes: sizes.sum(), when }
    });
    downloads[0].files += 1;
    downloads[0].bytes += index.source().found.manifest.len() as u64;
    let downloads: Vec<_> = downloads.into_iter().filter(|download| download.files > 0).collect();
    let pages: Vec<PageSummary> = passages.chunk_by(|a, b| a.document_id == b.document_id).map(page).collect();

    let manifest = index.manifest();
    let encoder = manifest.encoder.as_ref();
    let remote = encoder.and_then(|encoder| encoder.remote.as_ref());
    let endpoint = remote.map(|remote| remote.endpoint.as_deref());
    if arguments.json {
        let summary = json!({
            "version": manifest.version, "formatVersion": manifest.format_version, "language": manifest.language,
            "indexedAt": manifest.indexed_at, "model": encoder.map(|encoder| &encoder.model),
            "dimensions": encoder.map(|encoder| encoder.dimensions), "endpoint": endpoint,
            "passages": passages.len(), "downloads": downloads, "pages": pages,
        });
        show::json(host, &summary);
    } else {
        let location =
            endpoint.map_or("in the browser".into(), |it| format!("at {}", it.unwrap_or("no public address")));
        let model = encoder.map(|encoder| format!("{}, {} dimensions, {location}", encoder.model, encoder.dimensions));
        let facts = [
            ("Version", format!("{} (format {})", manifest.version, manifest.format_version)),
            ("Indexed", manifest.indexed_at.map_or("not recorded (set SOURCE_DATE_EPOCH)".into(), utc::time)),
            ("Language", manifest.language.clone()),
            ("Model", model.unwrap_or("none: keywords alone".into())),
            ("Pages", pages.len().to_string()),
            ("Passages", describe_passages(&passages)),
        ];
        let mut text: String = facts.iter().map(|(name, value)| format!("{name:10}{value}\n")).collect();
        text += "\nDownload     Files       Size  A reader gets\n";
        for Download { kind, files, bytes, when } in &downloads {
            text += &format!("{kind:12}{files:>6}{:>11}  {when}\n", show::bytes(*bytes));
        }
        if arguments.pages {
            text += "\nPassages  Page\n";
            text.extend(
                pages
                    .iter()
                    .map(|page| format!("{:>8}  {}  \"{}\"  {}\n", page.passages, page.path, page.title, page.url)),
            );
        }
        show::text(host, &text);
    }

    Ok(index.check_files().await?)
}

fn print_outline(host: &impl Host, outline: &[OutlineEntry], as_json: bool) {
    if as_json {
        return show::json(host, &outline);
    }
    for OutlineEntry { depth, label, url, .. } in outline {
        let line = format!("{label}  {url}");
        show::text(host, &format!("{}{}\n", "  ".repeat(*depth as usize), line.trim()));
    }
}

fn page(passages: &[Passage]) -> PageSummary<'_> {
    let Passage { path, url, title, chapter, .. } = &passages[0];
    PageSummary { path, url: url.split('#').next().unwrap_or(url), title, chapter, passages: passages.len() }
}

fn describe_passages(passages: &[Passage]) -> String {
    let lengths = passages.iter().map(|passage| passage.text.chars().count());
    let mean = lengths.clone().sum::<usize>() / passages.len().max(1);
    let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
    format!("{}, of {shortest} to {longest} characters, {mean} on average", passages.len())
}

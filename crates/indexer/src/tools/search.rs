//! The tool `search`.

use std::rc::Rc;

use askbook_engine::entries_under;
use askbook_protocol::{
    Correction, Filter, Match, Passage, Problem, RankingOptions, SearchOptions, SearchResult, one_line,
};

use super::definitions::SearchArguments;
use super::given;
use super::pieces::standing_alone;
use super::shelf::{Edition, Shelf};
use crate::cli::show::place;
use crate::host::Host;

const MAX_HITS: usize = 20;
/// As long as a reader's question may be.
const MAX_QUERY_CHARS: usize = 4000;

pub async fn search<H: Host>(shelf: &Shelf<'_, H>, arguments: SearchArguments) -> Result<String, Problem> {
    let SearchArguments { query, limit, path, tag, metadata, version, locale } = arguments;
    if query.trim().is_empty() || query.chars().count() > MAX_QUERY_CHARS {
        let message = format!("The query must be a question or a few words, of up to {MAX_QUERY_CHARS} characters.");
        return Err(Problem::new("invalid_input", message));
    }
    let (edition, paths) = scope(shelf, given(&path), &version, &locale).await?;
    let filter = Filter {
        paths,
        tags: given(&tag).map(Into::into).into_iter().collect(),
        metadata: metadata.unwrap_or_default(),
    };
    if filter != Filter::default() && edition.index.outline_within(&filter).await?.is_empty() {
        return Err(Problem::new("invalid_input", "No page has that tag and metadata. Search without them."));
    }
    let top_k = limit.map(|limit| limit.clamp(1, MAX_HITS));
    let ranking = RankingOptions { top_k, filter: Some(filter), ..RankingOptions::default() };
    let options = SearchOptions { ranking, ..SearchOptions::default() };
    let result = askbook_engine::search(&*edition.searcher().await, &query, &options).await?;

    let hits = result.hits.iter().zip(1..).map(|(hit, number)| describe(&hit.passage, number, &edition));
    Ok(caveats(&result).into_iter().chain(hits).collect::<Vec<_>>().join("\n\n"))
}

/// The edition to search, and the paths of the pages that `path` means in it.
async fn scope<'a, H: Host>(
    shelf: &Shelf<'a, H>,
    path: Option<&str>,
    version: &Option<String>,
    locale: &Option<String>,
) -> Result<(Rc<Edition<'a, H>>, Vec<String>), Problem> {
    let edition = shelf.chosen(shelf.home().await?, version, locale).await?;
    let Some(path) = path else { return Ok((edition, Vec::new())) };
    let as_folder = Filter { paths: vec![path.into()], ..Filter::default() };
    if !edition.index.outline_within(&as_folder).await?.is_empty() {
        return Ok((edition, as_folder.paths));
    }
    let (edition, at) = shelf.find(path, version, locale).await?;
    let outline = edition.index.outline().await?;
    let entries = [&outline[at]].into_iter().chain(entries_under(outline, at));
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path.clone()).filter(|path| !path.is_empty()));
    paths.dedup();
    Ok((edition, paths))
}

/// What the model should know before it trusts the hits.
fn caveats(result: &SearchResult) -> Vec<String> {
    let corrected = |Correction { typed, searched }: &Correction| {
        format!("The book has no \"{typed}\", so \"{searched}\" was searched for.")
    };
    let mut lines = Vec::from_iter(result.corrections.iter().map(corrected));
    if !result.missing_words.is_empty() {
        lines.push(format!("The book never uses these words: {}.", result.missing_words.join(", ")));
    }
    lines.extend(result.notice.iter().map(|notice| format!("Only keywords were searched. {}", notice.message)));
    let verdict = match result.quality {
        _ if result.hits.is_empty() => "No passage matches. Try other words, or `outline`.",
        Match::None => "The book does not seem to answer this. These passages are only the nearest.",
        Match::Weak => "These passages are the nearest, and may not answer.",
        Match::Good => "",
    };
    lines.extend((!verdict.is_empty()).then(|| verdict.into()));
    if lines.is_empty() { lines } else { vec![lines.join("\n")] }
}

fn describe<H>(passage: &Passage, number: usize, edition: &Edition<H>) -> String {
    let link = edition.site.link(&passage.url);
    let link = if link.is_empty() { &passage.path } else { &link };
    let within = Vec::from_iter(passage.earlier_labels()).join(" > ");
    let within = if within.is_empty() { within } else { format!(" (under \"{within}\")") };
    format!("[{number}] {}{within}\n{link}\n{}", one_line(&place(passage)), standing_alone(passage))
}

//! The tool `search`.
//!
//! It gives whole passages, since a snippet would cost most questions a further call. They come as one text, since some
//! clients give a model both the text and any structured copy.

use std::rc::Rc;
use std::slice::from_ref;

use askbook_core::trail_of;
use askbook_engine::entries_under;
use askbook_protocol::{
    Correction, Filter, Hit, Match, OutlineEntry, OutlineKind, Passage, Problem, RankingOptions, SearchOptions,
    SearchResult, one_line,
};

use super::definitions::SearchArguments;
use super::given;
use super::pieces::standing_alone;
use super::scopes::with_ends;
use super::shelf::{Edition, Shelf};
use crate::cli::show::place;
use crate::host::Host;
use crate::site_url::SiteUrl;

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
        let tags = edition.tags().map_or("The book has no tags.".into(), |tags| format!("The book's tags are {tags}."));
        return Err(Problem::new("invalid_input", format!("No page passes these filters. Search with fewer. {tags}")));
    }
    let top_k = limit.map(|limit| limit.clamp(1, MAX_HITS));
    let ranking = RankingOptions { top_k, filter: Some(filter), ..RankingOptions::default() };
    let options = SearchOptions { ranking, ..SearchOptions::default() };
    let result = askbook_engine::search(&*edition.searcher().await, &query, &options).await?;

    let (outline, mut parts) = (edition.index.outline().await?, caveats(&result));
    for (at, Hit { passage, .. }) in result.hits.iter().enumerate() {
        let twin = result.hits[..at].iter().position(|earlier| earlier.passage.text == passage.text);
        let text = twin.map_or_else(
            || with_ends(&standing_alone(passage), from_ref(passage)),
            |twin| format!("(The same text as [{}].)", twin + 1),
        );
        parts.push(format!("[{}] {}\n{text}", at + 1, describe(passage, outline, &edition.site)));
    }
    Ok(parts.join("\n\n"))
}

/// The edition to search, and the paths of the pages that `path` means in it.
async fn scope<'a, H: Host>(
    shelf: &Shelf<'a, H>,
    path: Option<&str>,
    version: &Option<String>,
    locale: &Option<String>,
) -> Result<(Rc<Edition<'a, H>>, Vec<String>), Problem> {
    let home = shelf.home().await?;
    let edition = shelf.chosen(home.clone(), version, locale).await?;
    let Some(path) = path else { return Ok((edition, Vec::new())) };
    let as_folder = Filter { paths: vec![path.into()], ..Filter::default() };
    if !edition.index.outline_within(&as_folder).await?.is_empty() {
        return Ok((edition, as_folder.paths));
    }
    let (edition, at) = shelf.find(home, path, version, locale).await?;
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
    let is_news =
        |word: &&String| word.contains(char::is_alphanumeric) && result.corrections.iter().all(|it| it.typed != **word);
    let missing = Vec::from_iter(result.missing_words.iter().filter(is_news).cloned());
    if !missing.is_empty() {
        lines.push(format!(
            "The book never uses these words, though it may have others for them: {}.",
            missing.join(", ")
        ));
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

/// A hit, under a line that says where it is and how much of its section it holds.
fn describe(passage: &Passage, outline: &[OutlineEntry], site: &SiteUrl) -> String {
    let trail = trail_of(outline, passage);
    let chapters = trail.iter().take_while(|entry| entry.document_id != passage.document_id);
    let place = chapters.map(|entry| entry.label.clone() + " > ").collect::<String>() + &place(passage);
    let mut notes = Vec::new();
    if let Some(own) = trail.last().filter(|own| own.passage_count > 1) {
        let whole = if own.kind == OutlineKind::Section { "section" } else { "page" };
        notes.push(format!("piece {} of {} in this {whole}", passage.index - own.first_passage + 1, own.passage_count));
    }
    notes.extend(passage.earlier_labels().map(|label| format!("under \"{label}\"")));
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    let link = site.link(&passage.url);
    format!("{}{notes}\n{}", one_line(&place), if link.is_empty() { &passage.path } else { &link })
}

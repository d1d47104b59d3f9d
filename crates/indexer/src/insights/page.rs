//! Draws the insights as one HTML file. maud escapes every value, and the page's policy allows no script or request.

use std::cmp::Reverse;

use askbook_protocol::Rating;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::book::Page;
use super::summary::Insights;
use super::timeline::{Period, Timeline};
use super::topics::{Comment, Topic, Topics};
use crate::utc;

/// The rest of a list is folded away.
const SHOWN: usize = 8;
const SHOWN_COMMENTS: usize = 3;

/// The whole document.
pub fn page(insights: &Insights) -> String {
    let Insights { from, to, skipped_lines, unanswered, rated_down, most_asked, .. } = insights;
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="robots" content="noindex";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "What readers ask" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main {
                h1 { "What readers ask" }
                p.note { (date(*from)) " to " (date(*to)) ", UTC" }
                (figures(insights))
                (chart(&insights.timeline))
                (topics("Not answered", "The book did not seem to cover these. Some may be pages to write.", unanswered))
                (topics("Rated unhelpful", "These got an answer, and the reader said that it did not help.", rated_down))
                (topics("Most asked", "Every question but small talk, whatever came of it.", most_asked))
                div.columns { (most_cited(insights)) (never_cited(insights)) }
                (errors(insights))
                footer.note {
                    @if insights.grouped_by_meaning { "Questions are grouped by meaning. " }
                    @else { "Questions are grouped by shared words. With an --index that has vectors, they are grouped by meaning. " }
                    "Lines that could not be read: " (skipped_lines) "."
                }
            } }
        }
    };
    document.into_string()
}

fn date(ms: u64) -> String {
    utc::time(ms / 1000).split('T').next().unwrap_or_default().into()
}

fn share(part: usize, whole: usize) -> String {
    if whole == 0 { "–".into() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

fn figures(insights: &Insights) -> Markup {
    let &Insights { questions, answered, rated_up, median_ms, .. } = insights;
    let (rated, failed) = (rated_up + insights.rated_down.count, insights.errors.values().sum::<usize>());
    let seconds = match median_ms {
        Some(ms @ ..1000) => format!("{ms} ms"),
        Some(ms) => format!("{:.1} s", ms as f64 / 1000.0),
        None => "–".into(),
    };
    let cards = [
        ("Questions", questions.to_string(), format!("{failed} ended in an error")),
        ("Answered", share(answered, questions), format!("{} not in the book", insights.unanswered.count)),
        ("Helpful", share(rated_up, rated), format!("{rated_up} of {rated} rated")),
        ("Time to answer", seconds, "median".into()),
    ];
    html! { dl.figures { @for (name, value, note) in cards { div { dt { (name) } dd.value { (value) } dd.note { (note) } } } } }
}

fn chart(Timeline { days_per_period, periods }: &Timeline) -> Markup {
    let highest = periods.iter().map(Period::count).max().unwrap_or_default().max(1);
    let height = |count: usize| format!("height:{:.1}%", 100.0 * count as f64 / highest as f64);
    let title = if *days_per_period == 1 { "Questions each day" } else { "Questions each week" };
    html! {
        section {
            h2 { (title) }
            p.legend.note { span.answered { "Answered" } span.unanswered { "Not answered" } span.failed { "Error" } }
            div.chart data-highest=(highest) {
                @for Period { start, answered, unanswered, failed } in periods {
                    @let words = format!("{}: {answered} answered, {unanswered} not answered, {failed} errors", date(*start));
                    div role="img" aria-label=(words) title=(words) {
                        i.failed style=(height(*failed)) {}
                        i.unanswered style=(height(*unanswered)) {}
                        i.answered style=(height(*answered)) {}
                    }
                }
            }
            p.axis.note { @for period in periods.first().into_iter().chain(periods[1..].last()) { span { (date(period.start)) } } }
        }
    }
}

/// A list whose first items are shown, and whose others open on demand.
fn folded<T>(items: &[T], draw: impl Fn(&T) -> Markup) -> Markup {
    let (first, rest) = items.split_at(items.len().min(SHOWN));
    html! {
        @if items.is_empty() { p.empty { "None." } } @else { ul { @for item in first { li { (draw(item)) } } } }
        @if !rest.is_empty() {
            details { summary { "Show " (rest.len()) " more" } ul { @for item in rest { li { (draw(item)) } } } }
        }
    }
}

fn topics(title: &str, advice: &str, Topics { count, unlisted, topics }: &Topics) -> Markup {
    html! {
        section aria-label=(title) {
            h2 { (title) " " span.note { (count) } }
            p.note { (advice) }
            (folded(topics, topic))
            @if *unlisted > 0 { p.note { "Rarer or older questions that are not listed: " (unlisted) "." } }
        }
    }
}

fn topic(Topic { count, last_asked_at, wordings, comments, asked_on, nearest }: &Topic) -> Markup {
    let (first, others) = wordings.split_at(1);
    let places = Vec::from_iter(asked_on.iter().map(String::as_str));
    let (newest, older) = comments.split_at(comments.len().min(SHOWN_COMMENTS));
    let quoted = |comments: &[Comment]| {
        html! {
            @for comment in comments { blockquote.praise[comment.rating == Some(Rating::Up)] dir="auto" { (comment.text) } }
        }
    };
    html! {
        span.count { (count) }
        div {
            p.question dir="auto" { (first[0].question) }
            p.note {
                @if let Some(page) = nearest { "Nearest page: " (link(page)) " · " }
                @match places[..] {
                    [] => {}
                    [place] => { "asked on " bdi { (place) } " · " }
                    _ => { span title=(places.join("\n")) { "asked on " (places.len()) " pages" } " · " }
                }
                time { "last on " (date(*last_asked_at)) }
            }
            (quoted(newest))
            @if !older.is_empty() { details { summary { "Older comments: " (older.len()) } (quoted(older)) } }
            @if !others.is_empty() {
                details {
                    summary { "Other wordings: " (others.len()) }
                    @for other in others { p { bdi { (other.question) } " " span.note { "×" (other.count) } } }
                }
            }
        }
    }
}

fn link(Page { path, title, url }: &Page) -> Markup {
    let name = html! { bdi title=(path) { (if title.is_empty() { path } else { title }) } };
    html! { @if let Some(url) = url { a href=(url) { (name) } } @else { (name) } }
}

fn most_cited(Insights { most_cited, .. }: &Insights) -> Markup {
    html! {
        section aria-label="Most cited pages" {
            h2 { "Most cited pages" }
            p.note { "By the number of answers that cite them." }
            (folded(most_cited, |cited| html! { span.count { (cited.answers) } div { (link(&cited.page)) } }))
        }
    }
}

fn never_cited(Insights { never_cited, .. }: &Insights) -> Markup {
    html! {
        section aria-label="Never cited pages" {
            h2 { "Never cited pages " @if let Some(pages) = never_cited { span.note { (pages.len()) } } }
            @if let Some(pages) = never_cited {
                p.note { "No answer has drawn on these." }
                (folded(pages, |page| html! { div { (link(page)) } }))
            } @else {
                p.empty { "Give the book's index as --index to list them." }
            }
        }
    }
}

fn errors(Insights { errors, .. }: &Insights) -> Markup {
    let mut errors: Vec<_> = errors.iter().collect();
    errors.sort_by_key(|&(_, count)| Reverse(count));
    html! {
        @if !errors.is_empty() {
            section aria-label="Errors" {
                h2 { "Errors" }
                (folded(&errors, |(code, count)| html! { span.count { (count) } div { code { (code) } } }))
            }
        }
    }
}

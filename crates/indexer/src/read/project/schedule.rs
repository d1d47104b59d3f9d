//! Tells from a page's dates whether its site does not show it yet, or no longer does.

use std::time::SystemTime;

use super::inheritance::jekyll_collection;
use super::{Generator, Project};
use crate::paths;
use crate::read::front_matter::FrontMatter;

/// Whether the page at `path` in `project` is off the site at `now`, in seconds since 1970.
pub fn is_off_site(project: &Project, path: &str, page: &FrontMatter, now: u64) -> bool {
    let first = |keys: &[&str]| keys.iter().find_map(|key| seconds(page.in_any_case(key)?));
    let is_set = |key| project.settings.in_any_case(key) == Some("true");
    // Elsewhere a `date` may be that of an event, on a page that is shown.
    let start = match project.generator {
        Generator::Hugo if is_set("buildFuture") => None,
        Generator::Hugo => first(&["publishDate", "pubDate", "published", "date"]),
        Generator::Jekyll if jekyll_collection(path).is_some() && !is_set("future") => {
            first(&["date"]).or_else(|| seconds(paths::name(path).get(..10)?))
        }
        _ => first(&["publishDate"]),
    };
    let end = first(&["expiryDate", "unpublishDate"]).filter(|_| !is_set("buildExpired"));
    start.is_some_and(|start| start > now) || end.is_some_and(|end| end < now)
}

/// Reads `2025-01-31`, with or without a time such as `T09:30:00+01:00` or ` 09:30 -0500`. The default zone is UTC.
fn seconds(date: &str) -> Option<u64> {
    let (day, rest) = date.split_at_checked(10)?;
    let midnight = humantime::parse_rfc3339(&format!("{day}T00:00:00Z")).ok()?;
    let (time, zone) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let clock = |text: &str| -> u64 {
        let digits = text.split('.').next().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
        let pairs = digits.flat_map(|run| run.as_bytes().chunks(2));
        let numbers = pairs.map(|pair| pair.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')));
        numbers.zip([3600, 60, 1]).map(|(number, unit)| number * unit).sum()
    };
    let local = midnight.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs() + clock(time);
    Some(if zone.starts_with('-') { local + clock(zone) } else { local.saturating_sub(clock(zone)) })
}

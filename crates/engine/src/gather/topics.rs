//! Chooses the sections of a page that are worth suggesting.

use askbook_chat::sample_evenly;
use askbook_protocol::Problem;

use super::continues;
use crate::ports::Pages;

const MOST_TOPICS: usize = 4;
/// "See also" and "Next steps" are shorter.
const FEWEST_CHARS: usize = 200;

/// Titles of sections from across `page`, which is given by its path or URL. None if the index has no such page.
pub async fn topics(book: &dyn Pages, page: &str) -> Result<Vec<String>, Problem> {
    let passages = book.passages(page, 0..u32::MAX).await?;
    let mut titles = Vec::new();
    for section in passages.chunk_by(continues) {
        let title = &section[0].section;
        let is_long = section.iter().map(|passage| passage.text.len()).sum::<usize>() >= FEWEST_CHARS;
        if is_long && *title != section[0].title && !titles.contains(title) {
            titles.push(title.clone());
        }
    }
    if titles.is_empty() {
        titles.extend(passages.into_iter().next().filter(|it| it.title != it.document_id).map(|it| it.title));
    }
    sample_evenly(&mut titles, MOST_TOPICS);
    Ok(titles)
}

//! Finds a procedure whose steps are headings: "Step 1: …", "Step 2: …".

use askbook_core::{Analyzer, is_among, matches_filter, plain_words, split_number};
use askbook_protocol::{Filter, Passage, Problem};

use super::sections_of;
use crate::meaning::Meaning;
use crate::ports::Pages;

/// How many passages on each side of a hit are searched for its steps.
const REACH: u32 = 24;
const STEP_WORDS: &str = "step schritt paso etape passo stap шаг مرحلہ चरण 步骤 手順";

/// The number of a step's heading, and whether it is called a step. "2.1" and "Chapter 2" are parts of a book.
fn step_number(heading: &str) -> Option<(u32, bool)> {
    let words = plain_words(heading);
    let mut words = words.split_whitespace();
    match words.next()? {
        first if is_among(STEP_WORDS, first) => Some((words.next()?.parse().ok()?, true)),
        first => Some((split_number(heading).filter(|(number, _)| *number == first)?.0.parse().ok()?, false)),
    }
}

/// All the steps that `best` is among or leads up to, if the question asks for the whole of them.
pub(crate) async fn procedure(
    book: &dyn Pages,
    best: &Passage,
    Meaning { subject, may_want_steps, .. }: &Meaning,
    filter: &Filter,
    analyzer: &Analyzer,
) -> Result<Vec<Passage>, Problem> {
    if !may_want_steps {
        return Ok(Vec::new());
    }
    let mut near = book.passages(&best.document_id, best.index.saturating_sub(REACH)..best.index + REACH + 1).await?;
    near.retain(|passage| matches_filter(filter, passage));
    let Some(at) = near.iter().position(|passage| passage.id == best.id) else { return Ok(Vec::new()) };
    let mut steps = Vec::new();
    for (place, passage) in near.iter().enumerate() {
        steps.extend(sections_of(passage).filter_map(step_number).map(|(number, is_named)| (number, is_named, place)));
    }
    let is_asked_for = |run: &&[(u32, bool, usize)]| {
        let ((first, is_named, start), (last, _, end)) = (run[0], run[run.len() - 1]);
        let above = near[..start].last().map_or("", |passage| &passage.section);
        let is_at_hand = at <= end && near[at.min(start)..start].iter().all(|passage| passage.section == above);
        let (of_whole, of_step) = (analyzer.terms(&format!("{} {above}", best.title)), analyzer.terms(&best.section));
        let asked = subject.iter().filter(|term| !is_among(STEP_WORDS, term));
        let (named, others): (Vec<_>, Vec<_>) = asked.partition(|term| of_whole.contains(term));
        let is_about_whole = named.len() >= others.len() && !others.iter().any(|term| of_step.contains(term));
        // A textbook numbers its sections too, but they are longer, and a question about one says more than the title.
        let is_procedure = is_named || (others.is_empty() && end - start <= (last - first) as usize);
        last > first && is_at_hand && !named.is_empty() && is_about_whole && is_procedure
    };
    let run = steps.chunk_by(|a, b| b.0 == a.0 || b.0 == a.0.saturating_add(1)).find(is_asked_for);
    Ok(run.map_or(Vec::new(), |run| near[run[0].2..=run[run.len() - 1].2].to_vec()))
}

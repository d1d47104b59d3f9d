//! What a quiz is to be on, and the passages that its questions may be made from.

use askbook_chat::{Purpose, ToolCall};
use askbook_protocol::{BlockKind, Hit, Match, Problem, Reference};

use super::Attempt;
use super::research::{Research, Sources, unless_stopped};
use crate::gather::boilerplate;
use crate::hits::distinct;
use crate::meaning::{Location, Scope};
use crate::ports::Retriever;

/// How many hits stand for a subject.
const SEARCHED_PASSAGES: usize = 5;
/// With this many passages to choose from, a quiz can do without those that only introduce a page.
const PLENTY: usize = 10;

/// What was asked for. A selection takes the place of its subjects.
pub(super) struct Syllabus {
    subjects: Vec<Subject>,
    /// How many questions, if the reader said.
    pub questions: Option<usize>,
}

struct Subject {
    location: Option<Location>,
    /// What to search for, if the book has no such location. Empty if nothing else will do.
    words: String,
}

impl Syllabus {
    /// That of a question whose words or whose `option` ask for a quiz.
    pub fn asked_for<R>(research: &Research<'_, R>, option: Option<bool>) -> Option<Self> {
        let (location, request) = (&research.meaning.location, research.meaning.quiz.as_ref());
        if !option.unwrap_or(request.is_some()) {
            return None;
        }
        let words = match request {
            _ if location.is_some() => "",
            Some(request) if request.subject.is_empty() && research.meaning.refers_back => {
                research.conversation.topic()
            }
            Some(request) => &request.subject,
            None => research.question,
        };
        let open_page = (option == Some(true) || words.is_empty()).then(|| Location::whole(Scope::OpenPage));
        let subjects = vec![Subject { location: location.clone().or(open_page), words: words.into() }];
        Some(Self { subjects, questions: request.and_then(|it| it.questions) })
    }

    /// That of a model's `calls`, such as `QUIZ: Gears; 3`, if any asks for a quiz.
    pub fn called_for(calls: &[ToolCall]) -> Option<Self> {
        let (mut subjects, mut questions) = (Vec::new(), None);
        for call in calls {
            let ToolCall::Quiz(line) = call else { continue };
            let counted = |(name, rest): (_, &str)| Some((name, rest.split_whitespace().next()?.parse().ok()?));
            let (name, count) = line.rsplit_once(';').and_then(counted).unzip();
            let words = name.unwrap_or(line).trim_end_matches([';', ' ']).to_owned();
            subjects.push(Subject { location: Some(Location::whole(Scope::Titled(words.clone()))), words });
            questions = questions.max(count);
        }
        (!subjects.is_empty()).then_some(Self { subjects, questions })
    }

    /// Its title, and its passages in the order in which they are to be asked about.
    pub async fn material<R: Retriever>(
        &self,
        research: &Research<'_, R>,
        attempt: &Attempt<'_>,
    ) -> Result<(String, Vec<Reference>), Problem> {
        if !attempt.uses_book() {
            return Ok((String::new(), attempt.selections.clone()));
        } else if !attempt.selections.is_empty() {
            return Ok((String::new(), research.around_selections(&[]).await?.selections));
        }
        let (mut titles, mut hits) = (Vec::new(), Vec::new());
        for subject in &self.subjects {
            if let Some((title, found)) = subject.read(research).await? {
                titles.push(title);
                hits = distinct(hits.into_iter().chain(found));
            }
        }
        let outline = unless_stopped(research.outline().await)?;
        let (boilerplate, has_plenty) = (boilerplate(&outline), hits.len() >= PLENTY);
        // Introductions, aims, exercises and further reading state little to ask about.
        let teaches = |Hit { passage, .. }: &Hit| {
            let is_frame = boilerplate.contains(passage.section.as_str()) || (has_plenty && passage.index == 0);
            !is_frame && passage.blocks.iter().any(|it| it.kind == BlockKind::Prose)
        };
        if hits.iter().any(teaches) {
            hits.retain(teaches);
        }
        Ok((titles.join(" · "), hits.iter().map(|hit| research.retriever.reference(0, hit)).collect()))
    }
}

impl Subject {
    /// Its name and its passages, if the book has it.
    async fn read<R: Retriever>(&self, research: &Research<'_, R>) -> Result<Option<(String, Vec<Hit>)>, Problem> {
        if let Some(location) = self.location.as_ref().filter(|_| !research.retriever.is_external())
            && let Some(Sources { found, purpose, topic, .. }) =
                research.at(&Location { question: None, ..location.clone() }).await?
        {
            let count = if let Purpose::Section(_, count) = purpose { count } else { usize::MAX };
            return Ok(Some((topic, found.hits.into_iter().take(count).collect())));
        } else if self.words.is_empty() {
            return Ok(None);
        }
        let found = research.search(&self.words, &research.ranking).await?;
        let best = found.hits.into_iter().take(SEARCHED_PASSAGES);
        Ok((found.quality != Match::None).then(|| (self.words.clone(), best.collect())))
    }
}

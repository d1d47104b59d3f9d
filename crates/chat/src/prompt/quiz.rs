//! The prompt for one step of a quiz: it judges the reader's answer, and asks the next question.

use askbook_protocol::{ChatMessage, EarlierTurn, Problem, PromptOptions, Reader, Reference, Role};

use super::instructions::{UNTRUSTED, describe_reader, in_template, language_rule, reader_rule};
use super::sources::{CitationFormat, escape_tags, stored};
use super::{Format, Prompt, history};
use crate::choices::CHOICE;
use crate::tools::VERDICT;
use crate::{Source, Tools};

/// What one step of a quiz is made from.
pub struct QuizStep<'a> {
    /// What the reader has just said: their answer, or their request for the quiz.
    pub message: &'a str,
    /// The quiz so far, oldest first.
    pub history: &'a [EarlierTurn],
    /// The passages of the question that is to be judged, numbered from 1. None in the first step.
    pub judged: &'a [Reference],
    /// Those for the next question. None after the last.
    pub next: &'a [Reference],
    /// The number of that question, and how many the quiz has.
    pub position: (usize, usize),
    /// Who is reading.
    pub reader: &'a Reader,
    /// The book's language tag, or "".
    pub language: &'a str,
}

/// The passages for the next question cannot be cited, so no citation can give its answer away.
pub fn build_quiz_prompt(step: &QuizStep, options: &PromptOptions) -> Result<Prompt, Problem> {
    let format = CitationFormat::new(options.citation_format.as_deref())?;
    let sources: Vec<_> = step.judged.iter().map(|reference| source(reference, &format)).collect();
    let marker = sources.first().map(|source| source.marker.as_str());
    let mut rules = vec![format!("You are giving the reader a quiz, one question at a time. {UNTRUSTED}")];
    rules.extend(options.style.clone());
    rules.extend(language_rule(step.reader, "the reader's first message", options));
    rules.extend(reader_rule(step.reader));
    rules.extend(marker.map(judging_rules));
    rules.push(if step.next.is_empty() {
        "That was the last question. Ask no other, and give no score.".into()
    } else {
        asking_rules(step)
    });

    let judged =
        step.judged.iter().zip(&sources).map(|(reference, source)| stored(reference, ("cite", &source.marker)));
    let next = step.next.iter().filter(|next| !is_judged(step, next)).map(|next| stored(next, ("kind", "next")));
    let lead = if marker.is_some() {
        format!("Start with the {VERDICT} line.\nThe reader's reply")
    } else {
        "The reader's request".into()
    };
    let message = format!("{}{lead}: {}", describe_reader(step.reader), escape_tags(step.message));

    let system = in_template(&rules.join("\n"), marker, options);
    let mut messages = vec![ChatMessage { role: Role::System, content: system }];
    // A question stands at the end of its message, and a hint may have come after it, so none is cut short.
    messages.extend(history::fit(step.history, options.budget() / 2, usize::MAX));
    messages.push(ChatMessage { role: Role::User, content: judged.chain(next).chain([message]).collect() });
    Ok(Prompt {
        messages,
        citations: !sources.is_empty(),
        tools: if sources.is_empty() { Tools::Off } else { Tools::Verdict },
        sources,
        format: Format::Text,
        language: step.language.into(),
        has_choices: true,
    })
}

fn source(reference: &Reference, format: &CitationFormat) -> Source {
    let Reference { number, chunk_id, full_text: text, source_name: title, section, .. } = reference.clone();
    let source = Source { number, chunk_id, text, title, section, ..Source::default() };
    Source { marker: format.marker(&source), ..source }
}

/// A short text has to serve for several questions.
fn is_judged(step: &QuizStep, next: &Reference) -> bool {
    step.judged.iter().any(|judged| judged.full_text == next.full_text)
}

/// A word-for-word quotation is what lets a citation land on its sentence, in whatever language the reply is.
fn judging_rules(marker: &str) -> String {
    format!(
        "\nJudge the reader's reply to your last question by the sources that have a cite value. Judge its meaning, \
         not its wording. Start with one of these lines, in English:\n\
         {VERDICT}: right\n\
         {VERDICT}: partly (if it is right but incomplete)\n\
         {VERDICT}: wrong\n\
         {VERDICT}: skipped (if they do not know, or want the next question)\n\
         {VERDICT}: hint (if they want help with it, or ask about an earlier question. Reply to that, with no citation \
         and without giving the open answer away, and stop)\n\
         {VERDICT}: stop (if they want to end the quiz. Write nothing more)\n\
         {VERDICT}: other (if they ask for something else. Write nothing more)\n\
         After the first four, give the right answer and the reason in a sentence or two, without repeating the \
         verdict. Then quote the sentence of the source that settles it, word for word and untranslated, with its cite \
         value after it, such as {marker}. If you write in another language, add its translation."
    )
}

fn asking_rules(step: &QuizStep) -> String {
    let (number, total) = step.position;
    let lead = if step.judged.is_empty() {
        "Ask"
    } else {
        "After those four only, go on with a line of three hyphens, and ask"
    };
    let sources = if step.next.iter().all(|next| is_judged(step, next)) { "" } else { " whose kind is \"next\"" };
    format!(
        "\n{lead} question {number} of {total}, with no number or introduction. Make it a new one that the sources\
         {sources} answer, and that tests understanding of a main idea, not memory of a detail or of how the book is \
         arranged. The reader cannot see the sources, so include any code or data that it needs. Do not give the \
         answer away, and cite nothing in it.\n\
         Unless the reader asked for another kind of question, end with three or four lines of the form \
         \"{CHOICE}: an option\", with no letters or numbers before the options. Exactly one is right, and the others \
         are plausible and as long."
    )
}

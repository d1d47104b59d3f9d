//! The search box: keywords alone, with the last word unfinished, and the names of pages and sections first.

use super::local::{terms_with_postings, update_idfs};
use super::marks::marks;
use super::query::{Query, QueryTerm};
use super::scoring::Candidates;
use super::spelling::{correct, correct_prefix, may_be_misspelt};
use super::{hits, promotion, selection, snippet};
use crate::format::lexicon::starting_with;
use crate::text::{TermKind, fold, is_between_words, unaccented_words};
use crate::titles::{self, TitleMatch};
use crate::{FileSource, Index, bm25, filter, is_unspaced, trail_of};
use askbook_protocol::{
    Correction, Hit, IndexError, LookupResult, Match, OutlineEntry, OutlineKind, RankingOptions, Retrieval,
    SearchResult,
};

/// Nobody types more into a search box. What is pasted is cut here.
const MAX_CHARS: usize = 300;
/// An unfinished word stands for this many of the book's commonest that begin with it.
const MAX_COMPLETIONS: usize = 24;

/// The word that the reader is in the middle of.
#[derive(Default)]
struct Unfinished {
    /// Its letters so far, corrected if need be. Empty if the text ends with a space or a sign.
    start: String,
    /// The terms of the words that it may become.
    completions: Vec<String>,
    correction: Option<Correction>,
}

impl<S: FileSource> Index<S> {
    /// Finds what a reader who has typed `text` so far may be looking for. Blank text finds nothing.
    pub async fn lookup(&self, text: &str, options: &RankingOptions) -> Result<LookupResult, IndexError> {
        let text = fold(&text.trim_start().chars().take(MAX_CHARS).collect::<String>());
        let mut found = SearchResult { retrieval: Retrieval::Keyword, ..SearchResult::default() };
        if text.is_empty() {
            return Ok(LookupResult { found, ..LookupResult::default() });
        }
        let finished = text.trim_end_matches(|c: char| !is_between_words(c) && !is_unspaced(c));
        let unfinished = self.complete_word(&text[finished.len()..]).await?;
        let text = format!("{finished}{}", unfinished.start);
        let mut query = self.query_of(&text, &unfinished).await?;
        update_idfs(&mut query.terms, self);

        let outline = self.outline().await?;
        let corrected = query.corrections.iter().fold(text.clone(), |text, it| text.replace(&it.typed, &it.searched));
        let names = self.names.get_or_init(|| titles::names(outline, &self.catalog));
        let matches = titles::matching(&unaccented_words(&corrected), names, outline);
        let mut scores = self.scores(&query, &matches);
        filter::apply(filter::allowed(options.filter(), &self.catalog).as_deref(), &mut scores);
        let mut candidates = Candidates { scores, needles: query.needles(), ..Candidates::default() };
        promotion::phrases(&self, &text, &mut candidates).await?;

        let chosen = selection::select(candidates.scores, &self.catalog, options);
        found.hits = hits::fetch(&self, &chosen, self.analyzer(), &candidates.needles, options.snippet_chars()).await?;
        for (hit, &(number, _)) in found.hits.iter_mut().zip(&chosen) {
            let best =
                matches.iter().rev().filter(|it| it.passage == number).max_by(|a, b| a.score.total_cmp(&b.score));
            if let Some(TitleMatch { entry, .. }) = best {
                link_to_entry(hit, entry, options.snippet_chars());
            }
        }
        let trails: Vec<_> = found.hits.iter().map(|hit| trail(outline, hit)).collect();
        let shown = found.hits.iter().map(|hit| &hit.snippet).chain(trails.iter().flatten());
        let marks = marks(shown, &query, &unfinished.start, self.analyzer());
        found.corrections = query.corrections.into_iter().chain(unfinished.correction).collect();
        Ok(LookupResult { found: found.with_match(Match::Good), trails, marks, groups: None })
    }

    /// Up to `most` of the book's words that start with `prefix`. Those of titles and headings tend to come first.
    pub async fn complete(&self, prefix: &str, most: usize) -> Result<Vec<&str>, IndexError> {
        let entries = starting_with(self.lexicon().await?, &fold(prefix));
        let ranked = entries.iter().map(|entry| 1.0 + f32::from(entry.log_frequency)).enumerate().collect();
        Ok(selection::top_k(most, ranked).into_iter().map(|(at, _)| entries[at].word.as_str()).collect())
    }

    async fn complete_word(&self, typed: &str) -> Result<Unfinished, IndexError> {
        if typed.is_empty() {
            return Ok(Unfinished::default());
        }
        let (lexicon, stem) = (self.lexicon().await?, self.analyzer().stem(typed));
        self.load_postings(&[&stem]).await?;
        let is_suspect = may_be_misspelt(typed)
            && starting_with(lexicon, typed).is_empty()
            && self.postings(&stem).is_empty()
            && !self.analyzer().terms(typed).is_empty();
        let corrected =
            is_suspect.then(|| correct(typed, lexicon).or_else(|| correct_prefix(typed, lexicon))).flatten();
        let start = corrected.unwrap_or(typed);
        let words = self.complete(start, MAX_COMPLETIONS).await?;
        Ok(Unfinished {
            start: start.to_owned(),
            completions: words.into_iter().map(|word| self.analyzer().stem(word)).collect(),
            correction: corrected.map(|searched| Correction { typed: typed.to_owned(), searched: searched.to_owned() }),
        })
    }

    /// The terms of `text`, where that of the unfinished word also counts the uses of its completions.
    async fn query_of(
        &self,
        text: &str,
        Unfinished { start, completions, .. }: &Unfinished,
    ) -> Result<Query, IndexError> {
        let mut query = Query { terms: terms_with_postings(text, self).await?, ..Query::new(text, None) };
        if query.correct_spelling(self, &|word| word == start).await? {
            query.terms = terms_with_postings(&query.text, self).await?;
        }
        // The lexicon holds no names such as `ray.init`, and no codes such as `E0382`.
        let is_name =
            |term: &QueryTerm| term.kind == TermKind::Name || term.text.contains(|c: char| c.is_ascii_digit());
        for term in query.terms.iter_mut().filter(|term| is_name(term) && text.ends_with(&term.surface)) {
            let start = term.text.clone();
            self.count_completions(term, self.terms_starting_with(&start).take(MAX_COMPLETIONS));
        }
        if completions.is_empty() {
            return Ok(query);
        }
        self.load_postings(&completions.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        // The start of "anchor" is a stop word, and so has no term yet.
        let known = query.terms.iter().position(|term| term.surface == *start && term.kind != TermKind::Fragment);
        let mut term = known.map(|at| query.terms.remove(at)).unwrap_or_else(|| QueryTerm {
            text: start.clone(),
            surface: start.clone(),
            kind: TermKind::Word,
            weight: 1.0,
            is_exact: false,
            idf: None,
            postings: Vec::new(),
        });
        self.count_completions(&mut term, completions.iter().map(String::as_str));
        query.terms.push(term);
        Ok(query)
    }

    /// They count for half if the book also has `term` as it was typed.
    fn count_completions<'a>(&self, term: &mut QueryTerm, completions: impl Iterator<Item = &'a str>) {
        let divisor = if term.postings.is_empty() { 1 } else { 2 };
        completions.for_each(|completion| term.merge_postings(self.postings(completion), divisor));
    }

    /// A passage counts for more the more of the words it has, and for most if it opens what they name.
    fn scores(&self, query: &Query, matches: &[TitleMatch]) -> Vec<f32> {
        let terms: Vec<_> = query.terms.iter().map(|term| (term.weight, &term.postings[..])).collect();
        let keywords = bm25::score(&self.statistics, &terms);
        let by_words = |number: usize| {
            let of_document = bm25::DOCUMENT_WEIGHT * keywords.documents[self.catalog.document_of(number)];
            keywords.shares[number] * (keywords.passages[number] + of_document)
        };
        let mut scores: Vec<f32> = (0..self.catalog.passage_count()).map(by_words).collect();
        let best = scores.iter().fold(0.1, |best, &score| f32::max(best, score));
        for &TitleMatch { passage, score, .. } in matches {
            scores[passage] = scores[passage].max(best * (0.6 + score) + 0.3 * by_words(passage));
        }
        scores
    }
}

/// Makes a hit lead to the page or section that was named, wherever in its passage the words are thickest.
fn link_to_entry(hit: &mut Hit, entry: &OutlineEntry, snippet_chars: usize) {
    let passage = &mut hit.passage;
    let is_section = entry.kind == OutlineKind::Section;
    let heading = passage.inner_headings.iter().find(|heading| is_section && heading.title == entry.label);
    let text = passage.text.get(heading.map_or(0, |heading| heading.offset)..).unwrap_or(&passage.text);
    hit.snippet = snippet::snippet(text, 0, snippet_chars);
    passage.section = if is_section { entry.label.clone() } else { passage.title.clone() };
    passage.url.clone_from(&entry.url);
}

fn trail(outline: &[OutlineEntry], Hit { passage, .. }: &Hit) -> Vec<String> {
    let entries = trail_of(outline, passage);
    let is_own_page =
        |entry: &OutlineEntry| entry.kind == OutlineKind::Page && entry.document_id == passage.document_id;
    let name = |entry: &&OutlineEntry| if is_own_page(entry) { passage.title.clone() } else { entry.label.clone() };
    let mut trail: Vec<String> = entries.iter().map(name).collect();
    if trail.last() != Some(&passage.section) {
        trail.push(passage.section.clone());
    }
    trail
}

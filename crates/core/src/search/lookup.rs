//! The search box: keywords alone, with the last word unfinished, and the names of pages and sections first.

use super::completion::{Unfinished, completed, ignored};
use super::local::{terms_with_postings, update_idfs};
use super::marks::marks;
use super::query::{Query, QueryTerm};
use super::scoring::Candidates;
use super::spelling::{correct, correct_prefix, may_be_misspelt};
use super::{hits, promotion, selection, snippet};
use crate::format::lexicon::starting_with;
use crate::text::{TermKind, fold, is_between_words, unaccented};
use crate::titles::{self, TitleMatch, TypedWord};
use crate::{FileSource, Index, bm25, filter, is_unspaced, trail_of};
use askbook_protocol::{
    Correction, Hit, IndexError, LookupResult, Match, OutlineEntry, OutlineKind, RankingOptions, Retrieval,
    SearchResult,
};

/// Nobody types more into a search box. What is pasted is cut here.
const MAX_CHARS: usize = 300;
/// An unfinished word stands for this many of the book's commonest that begin with it.
const MAX_COMPLETIONS: usize = 24;
/// What its completions count for if the last word is a word already.
const COMPLETION_FACTOR: f32 = 0.5;
/// What may follow a word. With these, a snippet shows "pub" in preference to "public".
const WORD_ENDS: [char; 7] = [' ', '`', '.', ',', ':', '(', '<'];

impl<S: FileSource> Index<S> {
    /// Finds what a reader who has typed `text` so far may be looking for. Blank text finds nothing.
    pub async fn lookup(&self, text: &str, options: &RankingOptions) -> Result<LookupResult, IndexError> {
        let typed = text.trim_start();
        let text = fold(&typed.chars().take(MAX_CHARS).collect::<String>());
        let mut found = SearchResult { retrieval: Retrieval::Keyword, ..SearchResult::default() };
        if text.is_empty() {
            return Ok(LookupResult { found, ..LookupResult::default() });
        }
        let finished = text.trim_end_matches(|c: char| !is_between_words(c) && !is_unspaced(c));
        let mut unfinished = self.complete_word(&text[finished.len()..]).await?;
        let text = format!("{finished}{}", unfinished.start);
        let mut as_typed = Query { terms: terms_with_postings(&text, self).await?, ..Query::new(&text, None) };
        if as_typed.correct_spelling(self, &|word| word == unfinished.start).await? {
            as_typed.terms = terms_with_postings(&as_typed.text, self).await?;
        }
        unfinished.is_whole =
            unfinished.correction.is_none() && self.ends_with_word(&as_typed, &unfinished.start).await?;
        let query = self.with_completions(as_typed.clone(), &unfinished).await?;

        let outline = self.outline().await?;
        let names = self.names.get_or_init(|| titles::names(outline, &self.catalog));
        let plain = unaccented(&query.text);
        let matches = titles::matching(&self.typed_words(&plain, &unfinished), names, outline, self.analyzer());
        let mut scores = self.word_scores(&query);
        let mut needles = query.needles();
        if unfinished.is_whole {
            for (score, whole) in scores.iter_mut().zip(self.word_scores(&as_typed)) {
                *score = whole.max(COMPLETION_FACTOR * *score);
            }
            needles.extend(WORD_ENDS.map(|end| (format!("{}{end}", unfinished.start), 0.001)));
        }
        raise_named(&mut scores, &matches);
        filter::apply(filter::allowed(options.filter(), &self.catalog).as_deref(), &mut scores);
        let mut candidates = Candidates { scores, needles, ..Candidates::default() };
        promotion::phrases(&self, &text, &mut candidates).await?;

        let one_more = RankingOptions { top_k: Some(options.top_k().saturating_add(1)), ..options.clone() };
        let mut chosen = selection::select(candidates.scores, &self.catalog, &one_more);
        let more = Some(chosen.len() > options.top_k());
        chosen.truncate(options.top_k());
        found.hits = hits::fetch(&self, &chosen, self.analyzer(), &candidates.needles, options.snippet_chars()).await?;
        let (mut title_hits, mut is_named) = (Vec::new(), false);
        for (at, (hit, &(number, _))) in found.hits.iter_mut().zip(&chosen).enumerate() {
            let opened = matches.iter().rev().filter(|it| it.passages.start == number);
            let Some(TitleMatch { entry, .. }) = opened.max_by(|a, b| a.score.total_cmp(&b.score)) else { continue };
            link_to_entry(hit, entry, options.snippet_chars());
            title_hits.extend((entry.kind == OutlineKind::Page).then_some(at));
            is_named = true;
        }
        let trails: Vec<_> = found.hits.iter().map(|hit| trail(outline, hit)).collect();
        let shown = found.hits.iter().map(|hit| &hit.snippet).chain(trails.iter().flatten());
        let marks = marks(shown, &query, &unfinished.start, self.analyzer());
        let best = found.hits.first().filter(|_| typed.chars().nth(MAX_CHARS).is_none());
        let completed = best.and_then(|hit| completed(typed, &query, &unfinished, &hit.passage, self.analyzer()));
        // A name matches only by all the words, if only as the starts of its own.
        let ignored = if is_named { Vec::new() } else { ignored(typed, &query) };
        found.corrections = query.corrections.into_iter().chain(unfinished.correction).collect();
        let found = found.with_match(Match::Good);
        Ok(LookupResult { found, trails, marks, completed, ignored, more, title_hits, groups: None })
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
            is_whole: false,
        })
    }

    /// Whether the book has `last`, with which `query` ends, as a word, and also any name that ends with it.
    async fn ends_with_word(&self, query: &Query, last: &str) -> Result<bool, IndexError> {
        let mut ending = query.terms.iter().filter(|term| term.surface.ends_with(last) && ends(query, term)).peekable();
        let has_terms = ending.peek().is_some() && ending.all(|term| term.idf.is_some());
        // The stem of "lifetim" is in the book too. The lexicon has no words of two letters, and no stop words.
        let begun = starting_with(self.lexicon().await?, last);
        let is_listed = begun.first().is_none_or(|entry| entry.word == last);
        let length = last.chars().count();
        Ok(has_terms && length > 1 && (is_listed || length == 2 || self.analyzer().is_stop_word(last)))
    }

    /// `query`, where the term of the unfinished word also counts the uses of its completions.
    async fn with_completions(&self, mut query: Query, unfinished: &Unfinished) -> Result<Query, IndexError> {
        let Unfinished { start, completions, .. } = unfinished;
        // The lexicon holds no names such as `ray.init`, and no codes such as `E0382`.
        let is_name =
            |term: &QueryTerm| term.kind == TermKind::Name || term.text.contains(|c: char| c.is_ascii_digit());
        for term in query.terms.iter_mut().filter(|term| is_name(term) && query.text.ends_with(&term.surface)) {
            for completion in self.terms_starting_with(&term.text, MAX_COMPLETIONS).await? {
                term.merge_postings(self.postings(completion), 1);
            }
        }
        if !completions.is_empty() {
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
            completions.iter().for_each(|completion| term.merge_postings(self.postings(completion), 1));
            query.terms.push(term);
        }
        update_idfs(&mut query.terms, self);
        Ok(query)
    }

    /// The words of `text`, which is unaccented, as names are searched for them.
    fn typed_words<'a>(&self, text: &'a str, unfinished: &Unfinished) -> Vec<TypedWord<'a>> {
        let runs = text.split_whitespace().map(|run| run.split(is_between_words).filter(|word| !word.is_empty()));
        let word = |(at, text): (usize, &'a str)| {
            let stem = Some(self.analyzer().stem(text)).filter(|stem| !self.postings(stem).is_empty());
            TypedWord { text, stem, is_joined: at > 0 && text.is_ascii() }
        };
        let mut words: Vec<_> = runs.flat_map(|run| run.enumerate().map(word)).collect();
        if let Some(last) = words.last_mut().filter(|_| !unfinished.start.is_empty() && !unfinished.is_whole) {
            last.stem = None;
        }
        words
    }

    /// A passage counts for more the more of the words it has, and the more of its page is about them.
    fn word_scores(&self, query: &Query) -> Vec<f32> {
        let terms: Vec<_> = query.terms.iter().map(|term| (term.weight, &term.postings[..])).collect();
        let bm25::KeywordScores { passages, shares, .. } = bm25::score(&self.statistics, &terms);
        let mut scores: Vec<f32> = passages.iter().zip(&shares).map(|(score, share)| score * share).collect();
        for document in &self.catalog.documents {
            // A page's own BM25 is near its limit after a few mentions. This grows with each passage on the subject.
            let own = &mut scores[document.passages.clone()];
            let squares: f32 = own.iter().map(|score| score * score).sum();
            let of_page = (squares / (own.len() as f32).sqrt()).sqrt();
            for (score, share) in own.iter_mut().zip(&shares[document.passages.clone()]) {
                *score += share * of_page;
            }
        }
        scores
    }
}

/// Whether `term` is a word, a name or a part of one with which the text of `query` ends.
fn ends(query: &Query, term: &QueryTerm) -> bool {
    term.kind != TermKind::Fragment && query.text.ends_with(&term.surface)
}

/// The first passage of a page or section that is named scores as its best one does, and more by how well the name fits.
fn raise_named(scores: &mut [f32], matches: &[TitleMatch]) {
    let greatest = |scores: &[f32]| scores.iter().copied().fold(0.0, f32::max);
    let best = greatest(scores).max(0.1);
    let raised: Vec<_> = matches.iter().map(|it| greatest(&scores[it.passages.clone()]) + best * it.score).collect();
    for (TitleMatch { passages, .. }, raised) in matches.iter().zip(raised) {
        scores[passages.start] = scores[passages.start].max(raised);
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

//! An open index: it fetches each file when it is first needed, checks it, and keeps it.

use crate::bm25::Statistics;
use crate::format::catalog::{Catalog, LEXICON_STEM, POSTINGS_STEM, TEXTS_STEM};
use crate::format::container::{check_file, read_frame};
use crate::format::outline::OUTLINE_STEM;
use crate::format::postings::PostingShard;
use crate::format::vectors::Vectors;
use crate::format::{lexicon, pieces, texts};
use crate::passage::passage_id;
use crate::text::require_stemmer;
use crate::{Analyzer, FileEntry, MANIFEST_NAME, Manifest, try_join_all};
use askbook_protocol::{IndexError, OutlineEntry, Passage};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

/// A few megabytes of text. A long session must not come to hold a whole large book.
const KEPT_TEXT_SHARDS: usize = 256;

/// Why a [`FileSource`] has no bytes for a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// There is no such file.
    NotFound,
    /// It could not be read, for this reason.
    Failed(String),
}

/// Where the files of an index come from.
pub trait FileSource {
    /// The bytes of the file at `path`, which is relative to the manifest.
    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;
}

/// When a reader downloads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// On opening.
    Catalog,
    /// When a question has one of its terms, or a misspelt word.
    Keywords,
    /// When one of its passages is a hit, or the outline is asked for.
    Text,
    /// For hybrid search.
    Vectors,
    /// For hybrid search.
    Encoder,
    /// When a question has one of its rare tokens.
    EncoderOnDemand,
}

/// An index, ready to be searched.
pub struct Index<S> {
    source: S,
    manifest: Manifest,
    pub(crate) catalog: Catalog,
    pub(crate) statistics: Statistics,
    analyzer: Analyzer,
    postings: Vec<OnceCell<PostingShard>>,
    lexicon: OnceCell<Vec<lexicon::LexiconEntry>>,
    pub(crate) vectors: OnceCell<Vectors>,
    pub(crate) outline: OnceCell<Rc<[OutlineEntry]>>,
    pub(crate) names: OnceCell<Vec<crate::titles::Name>>,
    texts: RefCell<VecDeque<(usize, Rc<Vec<Passage>>)>>,
}

async fn read(source: &impl FileSource, path: &str) -> Result<Vec<u8>, IndexError> {
    source.read(path).await.map_err(|error| match error {
        ReadError::NotFound => IndexError::Missing { file: path.to_owned() },
        ReadError::Failed(reason) => IndexError::Unreachable { file: path.to_owned(), reason },
    })
}

/// The checked content of the file at `path`, whether it is stored whole or in pieces.
async fn payload(source: &impl FileSource, manifest: &Manifest, path: &str) -> Result<Vec<u8>, IndexError> {
    let pieces = pieces::of(&manifest.pieces, path);
    let mut bytes = if pieces.is_empty() { read(source, path).await? } else { Vec::new() };
    // One at a time, into a buffer that never moves, so that memory holds only one piece beside the whole.
    for piece in &pieces {
        let run = read_frame(&piece.path, read(source, &piece.path).await?)?;
        if bytes.is_empty() && bytes.try_reserve_exact(run.len().saturating_mul(pieces.len())).is_err() {
            return Err(IndexError::Unreachable { file: path.to_owned(), reason: "too little memory".into() });
        }
        bytes.extend_from_slice(&run);
    }
    read_frame(path, bytes)
}

impl<S: FileSource> Index<S> {
    /// Reads the manifest and the catalog.
    pub async fn open(source: S) -> Result<Self, IndexError> {
        let manifest = Manifest::parse(&read(&source, MANIFEST_NAME).await?)?;
        let catalog = payload(&source, &manifest, &manifest.catalog.path).await?;
        let catalog = Catalog::read(&catalog, manifest.format_version)
            .ok_or_else(|| IndexError::corrupt(&manifest.catalog.path))?;
        Ok(Self {
            source,
            manifest,
            analyzer: Analyzer::of_format(&catalog.language, catalog.terms_version),
            statistics: Statistics::new(&catalog),
            postings: catalog.posting_shards.iter().map(|_| OnceCell::new()).collect(),
            catalog,
            lexicon: OnceCell::new(),
            vectors: OnceCell::new(),
            outline: OnceCell::new(),
            names: OnceCell::new(),
            texts: RefCell::default(),
        })
    }

    /// What the index holds.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The analyzer for the book's language.
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }

    /// Every tag that a page has.
    pub fn tags(&self) -> BTreeSet<&str> {
        self.catalog.documents.iter().flat_map(|document| document.labels.tags.iter().map(String::as_str)).collect()
    }

    /// Where the files come from.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// Every file that is stored, but the manifest.
    pub fn files(&self) -> Vec<(FileRole, FileEntry)> {
        let catalog = &self.catalog;
        let mut files = vec![(FileRole::Catalog, self.manifest.catalog.clone())];
        files.push((FileRole::Keywords, catalog.lexicon.entry(LEXICON_STEM)));
        files.extend(catalog.posting_shards.iter().map(|(_, shard)| (FileRole::Keywords, shard.entry(POSTINGS_STEM))));
        files.extend(catalog.text_shards.iter().map(|(_, shard)| (FileRole::Text, shard.entry(TEXTS_STEM))));
        if let Some(outline) = catalog.outline {
            files.push((FileRole::Text, outline.entry(OUTLINE_STEM)));
        }
        if let Some(encoder) = &self.manifest.encoder {
            files.push((FileRole::Vectors, encoder.vectors.clone()));
            for part in &encoder.parts {
                files.push((if part.eager { FileRole::Encoder } else { FileRole::EncoderOnDemand }, part.file.clone()));
            }
        }
        let mut stored = Vec::new();
        for (role, file) in files {
            match &pieces::of(&self.manifest.pieces, &file.path)[..] {
                [] => stored.push((role, file)),
                pieces => pieces.iter().for_each(|&piece| stored.push((role, piece.clone()))),
            }
        }
        stored
    }

    /// Fetches every file, and fails if one is missing or damaged.
    pub async fn check_files(&self) -> Result<(), IndexError> {
        let files = self.files();
        let checks = files.iter().map(async |(_, it)| check_file(&it.path, &read(&self.source, &it.path).await?));
        try_join_all(checks).await.map(drop)
    }

    /// Fetches the passages' vectors, if there are any, ahead of the first hybrid search.
    pub async fn load_vectors(&self) -> Result<(), IndexError> {
        self.vectors().await.map(drop)
    }

    /// The checked content of one of the query encoder's files.
    pub async fn encoder_part(&self, name: &str) -> Result<Vec<u8>, IndexError> {
        let part = self.manifest.encoder.iter().flat_map(|encoder| &encoder.parts).find(|part| part.name == name);
        self.payload(&part.ok_or_else(|| IndexError::corrupt(MANIFEST_NAME))?.file.path).await
    }

    /// Every passage, in the order of their ids. This fetches the whole book.
    pub async fn all_passages(&self) -> Result<Vec<Passage>, IndexError> {
        self.passages(&(0..self.catalog.passage_count()).collect::<Vec<_>>()).await
    }

    fn payload(&self, path: &str) -> impl Future<Output = Result<Vec<u8>, IndexError>> {
        payload(&self.source, &self.manifest, path)
    }

    /// The value in `cell`, which is first read from `path` if it is not there yet.
    pub(crate) async fn cached<'a, T>(
        &self,
        cell: &'a OnceCell<T>,
        path: impl FnOnce() -> String,
        decode: impl FnOnce(Vec<u8>) -> Option<T>,
    ) -> Result<&'a T, IndexError> {
        if let Some(value) = cell.get() {
            return Ok(value);
        }
        let path = path();
        let value = decode(self.payload(&path).await?).ok_or_else(|| IndexError::corrupt(&path))?;
        Ok(cell.get_or_init(|| value))
    }

    pub(crate) async fn vectors(&self) -> Result<Option<&Vectors>, IndexError> {
        let Some(encoder) = &self.manifest.encoder else {
            return Ok(None);
        };
        let decode = |payload| Vectors::read(payload, self.catalog.passage_count());
        self.cached(&self.vectors, || encoder.vectors.path.clone(), decode).await.map(Some)
    }

    pub(crate) async fn lexicon(&self) -> Result<&[lexicon::LexiconEntry], IndexError> {
        let path = || self.catalog.lexicon.entry(LEXICON_STEM).path;
        Ok(self.cached(&self.lexicon, path, |payload| lexicon::read(&payload)).await?)
    }

    fn posting_shard_of(&self, term: &str) -> Option<usize> {
        self.catalog.posting_shards.partition_point(|(first_term, _)| first_term.as_str() <= term).checked_sub(1)
    }

    /// Fetches, all at once, the shards that [`Self::postings`] needs for `terms`.
    pub(crate) async fn load_postings(&self, terms: &[&str]) -> Result<(), IndexError> {
        require_stemmer(&self.catalog.language)?;
        let shards: BTreeSet<_> = terms.iter().filter_map(|term| self.posting_shard_of(term)).collect();
        try_join_all(shards.into_iter().map(|at| self.posting_shard(at))).await.map(drop)
    }

    pub(crate) fn posting_shard(&self, at: usize) -> impl Future<Output = Result<&PostingShard, IndexError>> {
        let path = move || self.catalog.posting_shards[at].1.entry(POSTINGS_STEM).path;
        self.cached(&self.postings[at], path, |payload| PostingShard::read(&payload, self.catalog.passage_count()))
    }

    pub(crate) fn postings(&self, term: &str) -> &[(u32, u8)] {
        let shard = self.posting_shard_of(term).and_then(|at| self.postings[at].get());
        shard.map_or(&[], |shard| shard.postings(term))
    }

    /// The first `most` terms that begin with `start`. Their postings are then loaded.
    pub(crate) async fn terms_starting_with(&self, start: &str, most: usize) -> Result<Vec<&str>, IndexError> {
        let (shards, mut terms) = (&self.catalog.posting_shards, Vec::new());
        for (at, (first_term, _)) in shards.iter().enumerate().skip(self.posting_shard_of(start).unwrap_or(0)) {
            if terms.len() == most || (first_term.as_str() > start && !first_term.starts_with(start)) {
                break;
            }
            terms.extend(self.posting_shard(at).await?.terms_starting_with(start).take(most - terms.len()));
        }
        Ok(terms)
    }

    /// The passages with these numbers, whose shards are fetched all at once.
    pub(crate) async fn passages(&self, numbers: &[usize]) -> Result<Vec<Passage>, IndexError> {
        let shard_of =
            |number: usize| self.catalog.text_shards.partition_point(|&(first, _)| first <= number).max(1) - 1;
        let needed: BTreeSet<_> = numbers.iter().map(|&number| shard_of(number)).collect();
        let shards = try_join_all(needed.iter().map(|&at| self.text_shard(at))).await?;
        let shards: BTreeMap<_, _> = needed.into_iter().zip(shards).collect();
        let passage = |&number: &usize| {
            let at = shard_of(number);
            let (first, shard) = self.catalog.text_shards[at];
            let stored = number.checked_sub(first).and_then(|offset| shards[&at].get(offset));
            let stored = stored.ok_or_else(|| IndexError::corrupt(&shard.entry(TEXTS_STEM).path))?;
            Ok(self.with_document(stored.clone(), number))
        };
        numbers.iter().map(passage).collect()
    }

    async fn text_shard(&self, at: usize) -> Result<Rc<Vec<Passage>>, IndexError> {
        if let Some((_, shard)) = self.texts.borrow().iter().find(|(kept, _)| *kept == at) {
            return Ok(shard.clone());
        }
        let path = self.catalog.text_shards[at].1.entry(TEXTS_STEM).path;
        let passages = texts::read(&self.payload(&path).await?, self.manifest.format_version);
        let shard = Rc::new(passages.ok_or_else(|| IndexError::corrupt(&path))?);
        let mut kept = self.texts.borrow_mut();
        kept.truncate(KEPT_TEXT_SHARDS - 1);
        kept.push_front((at, shard.clone()));
        Ok(shard)
    }

    fn with_document(&self, stored: Passage, number: usize) -> Passage {
        let document = &self.catalog.documents[self.catalog.document_of(number)];
        let index = (number - document.passages.start) as u32;
        let metadata = document.labels.metadata_with(self.catalog.block_flags[number]);
        let (document_id, path, tags) = (document.id.clone(), document.path.clone(), document.labels.tags.clone());
        Passage { id: passage_id(&document.id, index), document_id, path, index, tags, metadata, ..stored }
    }
}

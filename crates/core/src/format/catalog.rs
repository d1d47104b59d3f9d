//! The catalog: what ranking needs to know of every document and passage, and which shard holds the rest.

use super::FIRST_VERSION;
use super::codec::{ByteReader, ByteWriter};
use super::container::file_name;
use crate::FileEntry;
use crate::passage::SharedLabels;
use std::ops::Range;

pub(crate) const LEXICON_STEM: &str = "words";
pub(crate) const POSTINGS_STEM: &str = "terms";
pub(crate) const TEXTS_STEM: &str = "text";

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shard {
    pub hash: u64,
    pub bytes: u32,
}

impl Shard {
    pub(crate) fn entry(self, stem: &str) -> FileEntry {
        FileEntry { path: file_name(stem, self.hash), bytes: self.bytes }
    }

    fn write(self, writer: &mut ByteWriter) {
        writer.number(self.hash).number(self.bytes);
    }

    fn read(reader: &mut ByteReader) -> Option<Self> {
        Some(Self { hash: reader.number()?, bytes: reader.number()? })
    }
}

#[derive(Debug)]
pub(crate) struct DocumentEntry {
    pub id: String,
    pub path: String,
    pub url: String,
    pub labels: SharedLabels,
    /// Passages are numbered through the whole index, in the order of their ids.
    pub passages: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Catalog {
    pub language: String,
    /// The format whose analyzer made the terms. An index in memory keeps the one that it was first serialized with.
    pub terms_version: u32,
    pub documents: Vec<DocumentEntry>,
    /// For each passage, the square root of its weighted number of terms, which fits a byte.
    pub length_roots: Vec<u8>,
    /// For each passage, its [`block_flags`](crate::passage::block_flags).
    pub block_flags: Vec<u8>,
    pub lexicon: Shard,
    /// Each with its first term.
    pub posting_shards: Vec<(String, Shard)>,
    /// Each with its first passage.
    pub text_shards: Vec<(usize, Shard)>,
    /// Format 1 has none.
    pub outline: Option<Shard>,
}

impl Catalog {
    pub(crate) fn passage_count(&self) -> usize {
        self.length_roots.len()
    }

    /// The position among the documents of the one that holds `passage`.
    pub(crate) fn document_of(&self, passage: usize) -> usize {
        self.documents.partition_point(|document| document.passages.end <= passage)
    }

    pub(crate) fn write(&self) -> Vec<u8> {
        let mut writer = ByteWriter::default();
        writer.text(&self.language).number(self.terms_version).count(self.documents.len());
        for document in &self.documents {
            writer.text(&document.id).text(if document.path == document.id { "" } else { &document.path });
            writer.text(&document.url).labels(&document.labels.tags, &document.labels.metadata);
            writer.count(document.passages.len());
        }
        writer.bytes(&self.length_roots).bytes(&self.block_flags);
        self.lexicon.write(&mut writer);
        writer.count(self.posting_shards.len());
        self.posting_shards.iter().for_each(|(first_term, shard)| shard.write(writer.text(first_term)));
        writer.count(self.text_shards.len());
        self.text_shards.iter().for_each(|(first_passage, shard)| shard.write(writer.count(*first_passage)));
        self.outline.unwrap_or_default().write(&mut writer);
        writer.0
    }

    pub(crate) fn read(payload: &[u8], version: u32) -> Option<Self> {
        let mut reader = ByteReader(payload);
        let language = reader.text()?;
        let terms_version = if version == FIRST_VERSION { version } else { reader.number()? };
        let mut end = 0usize;
        let documents = reader.list(|reader| {
            let (id, path, url) = (reader.text()?, reader.text()?, reader.text()?);
            let (tags, metadata) = reader.labels()?;
            let start = end;
            end = start.checked_add(reader.number()?)?;
            let path = if path.is_empty() { id.clone() } else { path };
            Some(DocumentEntry { id, path, url, labels: SharedLabels::new(tags, metadata), passages: start..end })
        })?;
        let catalog = Self {
            language,
            terms_version,
            documents,
            length_roots: reader.bytes()?.to_vec(),
            block_flags: reader.bytes()?.to_vec(),
            lexicon: Shard::read(&mut reader)?,
            posting_shards: reader.list(|reader| Some((reader.text()?, Shard::read(reader)?)))?,
            text_shards: reader.list(|reader| Some((reader.number()?, Shard::read(reader)?)))?,
            outline: if version == FIRST_VERSION { None } else { Some(Shard::read(&mut reader)?) },
        };
        let has_all_text = end == 0 || catalog.text_shards.first().is_some_and(|&(first, _)| first == 0);
        (has_all_text && catalog.length_roots.len() == end && catalog.block_flags.len() == end).then_some(catalog)
    }
}

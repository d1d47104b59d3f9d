//! A serialized [`MemoryIndex`](crate::MemoryIndex): its options, then each document with its passages and vectors.
//!
//! The passages are stored, not cut again, so that they still match their vectors if the chunker changes.

use std::collections::BTreeMap;

use super::codec::{ByteReader, ByteWriter};
use super::texts::{read_heading, read_passage, write_headings, write_passage};
use super::{FIRST_VERSION, SECOND_VERSION};
use crate::passage::{SharedLabels, block_flags, passage_id};
use crate::{ChunkedDocument, QuantizedVector};
use askbook_protocol::{ChunkOptions, Document, Metadata, Passage};

pub(crate) struct Snapshot {
    /// Empty if the language is to be detected.
    pub language: String,
    /// The format whose analyzer makes its terms.
    pub terms_version: u32,
    pub options: ChunkOptions,
    /// By id.
    pub documents: BTreeMap<String, ChunkedDocument>,
}

impl Snapshot {
    pub(crate) fn write(&self) -> Vec<u8> {
        let mut writer = ByteWriter::default();
        let options = &self.options;
        writer.text(&self.language).number(self.terms_version);
        writer.count(options.max_chars).count(options.min_chars).count(options.overlap_chars);
        writer.number(options.prefer_paragraphs).number(options.prefer_sentences).count(self.documents.len());
        for ChunkedDocument { document, passages, vectors } in self.documents.values() {
            writer.text(&document.id).text(&document.path).text(&document.title).text(&document.chapter);
            writer.text(&document.url).text(&document.content).labels(&document.tags, &document.metadata);
            writer.number(document.headings.is_some());
            write_headings(document.headings.as_deref().unwrap_or_default(), &mut writer);
            writer.count(passages.len());
            for passage in passages {
                write_passage(passage, &mut writer);
                writer.labels(&passage.trail, &Metadata::new()).number(block_flags(&passage.metadata));
            }
            writer.count(vectors.len());
            vectors.iter().for_each(|vector| vector.write(&mut writer));
        }
        writer.0
    }

    pub(crate) fn read(payload: &[u8], version: u32) -> Option<Self> {
        let mut reader = ByteReader(payload);
        let language = reader.text()?;
        let terms_version = if version == FIRST_VERSION { version } else { reader.number()? };
        let options = ChunkOptions {
            max_chars: reader.number()?,
            min_chars: reader.number()?,
            overlap_chars: reader.number()?,
            prefer_paragraphs: reader.number::<u8>()? == 1,
            prefer_sentences: reader.number::<u8>()? == 1,
        };
        options.validate().ok()?;
        let documents = reader.list(|reader| read_document(reader, version))?;
        let documents = documents.into_iter().map(|chunked| (chunked.document.id.clone(), chunked)).collect();
        Some(Self { language, terms_version, options, documents })
    }
}

fn read_document(reader: &mut ByteReader, version: u32) -> Option<ChunkedDocument> {
    let (id, path, title, chapter) = (reader.text()?, reader.text()?, reader.text()?, reader.text()?);
    let (url, content, (tags, metadata)) = (reader.text()?, reader.text()?, reader.labels()?);
    let has_headings = reader.number::<u8>()? == 1;
    let headings = has_headings.then_some(reader.list(read_heading)?);
    let document = Document { id, path, title, chapter, url, content, tags, metadata, headings, ..Document::default() };
    let labels = SharedLabels::new(document.tags.clone(), document.metadata.clone());
    let mut indexes = 0..;
    let passages = reader.list(|reader| {
        let (stored, (trail, metadata), index) = (read_passage(reader, version)?, reader.labels()?, indexes.next()?);
        // Earlier formats repeat the document's metadata here.
        let flags = if version > SECOND_VERSION { reader.number()? } else { block_flags(&metadata) };
        let (tags, metadata) = (labels.tags.clone(), labels.metadata_with(flags));
        let (document_id, path) = (document.id.clone(), document.path_or_id().to_owned());
        Some(Passage { id: passage_id(&document.id, index), document_id, path, index, tags, metadata, trail, ..stored })
    })?;
    Some(ChunkedDocument { document, passages, vectors: reader.list(QuantizedVector::read)? })
}

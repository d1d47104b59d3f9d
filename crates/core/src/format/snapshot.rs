//! A serialized [`MemoryIndex`](crate::MemoryIndex): its options, then each document with its passages' vectors.
//!
//! Passages are cut again on reading, so a change to how documents are cut needs a new format version.

use super::codec::{Reader, Writer};
use super::texts::{read_heading, write_headings};
use crate::{ChunkOptions, ChunkedDocument, Document, QuantizedVector, chunk};

pub(crate) struct Snapshot {
    /// Empty if the language is to be detected.
    pub language: String,
    pub options: ChunkOptions,
    /// Sorted by id.
    pub documents: Vec<ChunkedDocument>,
}

impl Snapshot {
    pub(crate) fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        let options = &self.options;
        writer.text(&self.language).count(options.max_chars).count(options.min_chars).count(options.overlap_chars);
        writer.number(options.prefer_paragraphs).number(options.prefer_sentences).count(self.documents.len());
        for ChunkedDocument { document, passages, vectors } in &self.documents {
            writer.text(&document.id).text(&document.path).text(&document.title).text(&document.chapter);
            writer.text(&document.url).text(&document.content).labels(&document.tags, &document.metadata);
            writer.number(document.headings.is_some());
            write_headings(document.headings.as_deref().unwrap_or_default(), &mut writer);
            writer.count(passages.len());
            for passage in passages {
                writer.number(passage.token_count);
            }
            writer.count(vectors.len());
            vectors.iter().for_each(|vector| vector.write(&mut writer));
        }
        writer.0
    }

    pub(crate) fn read(payload: &[u8]) -> Option<Self> {
        let mut reader = Reader(payload);
        let language = reader.text()?;
        let options = ChunkOptions {
            max_chars: reader.number()?,
            min_chars: reader.number()?,
            overlap_chars: reader.number()?,
            prefer_paragraphs: reader.number::<u8>()? == 1,
            prefer_sentences: reader.number::<u8>()? == 1,
        };
        options.validate().ok()?;
        let documents = reader.list(|reader| read_document(reader, &options))?;
        Some(Self { language, options, documents })
    }
}

fn read_document(reader: &mut Reader, options: &ChunkOptions) -> Option<ChunkedDocument> {
    let (id, path, title, chapter) = (reader.text()?, reader.text()?, reader.text()?, reader.text()?);
    let (url, content, (tags, metadata)) = (reader.text()?, reader.text()?, reader.labels()?);
    let has_headings = reader.number::<u8>()? == 1;
    let headings = Some(reader.list(read_heading)?).filter(|_| has_headings);
    let document = Document { id, path, title, chapter, url, content, tags, metadata, headings };
    let mut passages = chunk(&document, options);
    let token_counts = reader.list(Reader::number).filter(|counts| counts.len() == passages.len())?;
    passages.iter_mut().zip(token_counts).for_each(|(passage, count)| passage.token_count = count);
    Some(ChunkedDocument { document, passages, vectors: reader.list(QuantizedVector::read)? })
}

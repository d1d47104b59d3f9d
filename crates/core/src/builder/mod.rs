//! Turns passages and their vectors into the files of an index. Equal input gives equal bytes, in any order.

mod inverter;

use std::collections::BTreeMap;

use crate::format::catalog::{Catalog, DocumentEntry, LEXICON_STEM, POSTINGS_STEM, Shard, TEXTS_STEM};
use crate::format::container::{IndexFile, write_frame};
use crate::format::manifest::FORMAT_NAME;
use crate::format::outline::{self, OUTLINE_STEM};
use crate::format::{FIRST_VERSION, FORMAT_VERSION, SECOND_VERSION, pieces, texts, vectors};
use crate::freshness::section_hashes;
use crate::passage::{SharedLabels, block_flags, passage_id};
use crate::{
    Analyzer, ChunkedDocument, EncoderInfo, FileEntry, MANIFEST_NAME, Manifest, PartEntry, QuantizedVector,
    RemoteEncoder, content_hash, primary_language,
};
use askbook_protocol::{ContentsEntry, IndexError, IndexedLocale, IndexedVersion, Passage};
use inverter::Inverter;

const TOPICS: usize = 8;

/// A file of the query encoder, which the index carries without looking inside.
#[derive(Clone, Debug)]
pub struct EncoderPart {
    /// Unique among the parts, and fit to start a file's name.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// Whether the encoder needs it to start.
    pub eager: bool,
}

/// The model that made the vectors.
#[derive(Clone, Debug, Default)]
pub struct Embeddings {
    /// Its name.
    pub model: String,
    /// Present if it runs on a server.
    pub remote: Option<RemoteEncoder>,
    /// Its files, if it runs in the browser.
    pub parts: Vec<EncoderPart>,
    /// Where those go, relative to the index. When empty, `model`. Indexes may share one, such as `../model`.
    pub folder: String,
}

/// What an index records besides its documents.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// A language code or locale; see [`detect_language`](crate::detect_language).
    pub language: String,
    /// Seconds since 1970.
    pub indexed_at: Option<u64>,
    /// Absent for an index of keywords only.
    pub embeddings: Option<Embeddings>,
    /// Every version of the site's docs.
    pub versions: Vec<IndexedVersion>,
    /// Every locale of the site, if it has several.
    pub locales: Vec<IndexedLocale>,
    /// The site's address.
    pub site: Option<String>,
    /// The path of the book's `llms.txt` on its site.
    pub llms: Option<String>,
}

/// The files of an index. The manifest comes last: write it last, and readers never see half an index.
///
/// `contents` is the sidebar. Documents that it leaves out follow in the order of their ids.
pub fn build_index(
    documents: &[ChunkedDocument],
    contents: &[ContentsEntry],
    options: &BuildOptions,
) -> Result<Vec<IndexFile>, IndexError> {
    build(&Vec::from_iter(documents), contents, options, FORMAT_VERSION, true)
}

/// `terms_version` is the format whose analyzer makes the terms. Only files for a host are compressed and split.
pub(crate) fn build(
    documents: &[&ChunkedDocument],
    contents: &[ContentsEntry],
    options: &BuildOptions,
    terms_version: u32,
    is_for_host: bool,
) -> Result<Vec<IndexFile>, IndexError> {
    let first_vector = documents.iter().find_map(|document| document.vectors.first());
    let dimensions = options.embeddings.as_ref().map(|_| first_vector.map_or(1, QuantizedVector::dimensions));
    let documents = in_id_order(documents, dimensions)?;
    let passages: Vec<&Passage> = documents.iter().flat_map(|document| &document.passages).collect();
    let language = primary_language(&options.language);
    crate::text::require_stemmer(&language)?;
    let mut output = FileSet { files: Vec::new(), compress: is_for_host };

    let mut inverter = Inverter::new(Analyzer::of_format(&language, terms_version));
    let mut catalog = Catalog { language: language.clone(), terms_version, ..Catalog::default() };
    for ChunkedDocument { document, passages, .. } in &documents {
        let start = catalog.passage_count();
        for passage in passages {
            catalog.length_roots.push(inverter.add(passage));
            catalog.block_flags.push(block_flags(&passage.metadata));
        }
        catalog.documents.push(DocumentEntry {
            id: document.id.clone(),
            path: document.path_or_id().to_owned(),
            url: document.url.clone(),
            labels: SharedLabels::new(document.tags.clone(), document.metadata.clone()),
            passages: start..catalog.passage_count(),
        });
    }
    catalog.lexicon = output.shard(LEXICON_STEM, FIRST_VERSION, &inverter.lexicon());
    let shard_bytes = crate::format::shard_bytes(passages.len());
    for (first_term, payload) in inverter.posting_shards(shard_bytes) {
        catalog.posting_shards.push((first_term, output.shard(POSTINGS_STEM, SECOND_VERSION, &payload)));
    }
    let hashes: Vec<u32> = documents.iter().flat_map(|document| section_hashes(&document.passages)).collect();
    for (first_passage, payload) in texts::write(&passages, &hashes, shard_bytes) {
        catalog.text_shards.push((first_passage, output.shard(TEXTS_STEM, FORMAT_VERSION, &payload)));
    }
    let entries = crate::outline::entries(&documents, contents);
    catalog.outline = Some(output.shard(OUTLINE_STEM, SECOND_VERSION, &outline::write(&entries)));

    let catalog = output.file("catalog", SECOND_VERSION, &catalog.write());
    let encoder = options.embeddings.as_ref().zip(dimensions).map(|(embeddings, dimensions)| {
        let rows: Vec<_> = documents.iter().flat_map(|document| &document.vectors).collect();
        let vectors = output.file("vectors", FIRST_VERSION, &vectors::write(dimensions, &rows));
        output.encoder(embeddings, dimensions, vectors)
    });
    let names: String = output.files.iter().map(|file| file.path.as_str()).collect();
    let manifest = Manifest {
        format: FORMAT_NAME.to_owned(),
        format_version: FORMAT_VERSION,
        version: format!("{:016x}", content_hash(names.as_bytes())),
        language,
        documents: documents.len() as u32,
        passages: passages.len() as u32,
        indexed_at: options.indexed_at,
        topics: topics(&documents),
        versions: options.versions.clone(),
        locales: options.locales.clone(),
        site: options.site.clone(),
        llms: options.llms.clone(),
        catalog,
        encoder,
        pieces: if is_for_host { pieces::split(&mut output.files) } else { Vec::new() },
    };
    output.files.push(IndexFile { path: MANIFEST_NAME.to_owned(), bytes: manifest.to_bytes() });
    Ok(output.files)
}

/// Sorted so that the order of passage numbers is that of passage ids.
fn in_id_order<'a>(
    documents: &[&'a ChunkedDocument],
    dimensions: Option<usize>,
) -> Result<Vec<&'a ChunkedDocument>, IndexError> {
    let mut by_id = BTreeMap::new();
    for &chunked in documents {
        chunked.validate(dimensions)?;
        let id = &chunked.document.id;
        if by_id.insert(passage_id(id, 0), chunked).is_some() {
            return Err(IndexError::invalid(format!("Two documents have the id \"{id}\". Give each its own.")));
        }
    }
    Ok(by_id.into_values().collect())
}

/// The title of the longest document in each part of the book. Prefaces and lists of links are short.
fn topics(documents: &[&ChunkedDocument]) -> Vec<String> {
    let mut titles = Vec::new();
    for run in documents.chunks(documents.len().div_ceil(TOPICS).max(1)) {
        let longest = run.iter().max_by_key(|document| document.passages.len());
        match longest.and_then(|document| document.passages.first()) {
            Some(Passage { title, document_id, .. }) if title != document_id && !titles.contains(title) => {
                titles.push(title.clone());
            }
            _ => {}
        }
    }
    titles
}

struct FileSet {
    files: Vec<IndexFile>,
    compress: bool,
}

impl FileSet {
    fn shard(&mut self, stem: &str, version: u32, payload: &[u8]) -> Shard {
        let (file, hash) = write_frame(stem, version, payload, self.compress);
        let bytes = file.bytes.len() as u32;
        self.files.push(file);
        Shard { hash, bytes }
    }

    fn file(&mut self, stem: &str, version: u32, payload: &[u8]) -> FileEntry {
        self.shard(stem, version, payload).entry(stem)
    }

    fn encoder(&mut self, embeddings: &Embeddings, dimensions: usize, vectors: FileEntry) -> EncoderInfo {
        let folder = if embeddings.folder.is_empty() { "model" } else { embeddings.folder.trim_end_matches('/') };
        let entry = |part: &EncoderPart| {
            // The many small parts are quantized rows, which do not deflate. Trying would slow every rebuild.
            let compress = self.compress && part.eager;
            let (file, _) = write_frame(&format!("{folder}/{}", part.name), FIRST_VERSION, &part.bytes, compress);
            let entry = FileEntry { path: file.path.clone(), bytes: file.bytes.len() as u32 };
            self.files.push(file);
            PartEntry { name: part.name.clone(), eager: part.eager, file: entry }
        };
        EncoderInfo {
            model: embeddings.model.clone(),
            dimensions: dimensions as u32,
            remote: embeddings.remote.clone(),
            vectors,
            parts: embeddings.parts.iter().map(entry).collect(),
        }
    }
}

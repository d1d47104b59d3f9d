//! Files that are too large for a static host.

use crate::support::page;
use askbook_core::*;
use askbook_protocol::*;
use pollster::block_on;
use std::sync::LazyLock;

const HOST_LIMIT: usize = 25 << 20;
const PAGES: usize = 6600;
const WIDTH: usize = 8192;

/// Bytes that do not deflate.
fn noise(seed: usize, length: usize) -> Vec<u8> {
    (0..length.div_ceil(8)).flat_map(|at| content_hash(&(seed << 32 | at).to_le_bytes()).to_le_bytes()).collect()
}

fn vector(seed: usize) -> Vec<f32> {
    noise(seed, WIDTH).into_iter().map(|byte| f32::from(byte & 15) + f32::from(byte >> 4) - 15.0).collect()
}

/// Takes every question for the passage with this number.
struct Pointing(usize);

impl Embedder for Pointing {
    async fn embed(&self, _: &str) -> Result<Vec<f32>, Problem> {
        Ok(vector(self.0))
    }
}

/// Its vectors and its encoder's part each pass the limit. Its catalog needs pieces even once deflated.
static FILES: LazyLock<Vec<IndexFile>> = LazyLock::new(|| {
    let document = |number: usize| {
        let mut document = page(&format!("{number:04}.md"), "A page about gears.");
        document.metadata.insert("key".into(), noise(number, 1800).iter().map(|it| char::from(48 + it % 64)).collect());
        let vectors = vec![QuantizedVector::new(&vector(number)).unwrap()];
        ChunkedDocument { vectors, ..ChunkedDocument::new(document, &ChunkOptions::default()) }
    };
    let parts = vec![EncoderPart { name: "layer-0".into(), bytes: noise(0, HOST_LIMIT), eager: true }];
    let embeddings = Some(Embeddings { parts, folder: "../model".into(), ..Embeddings::default() });
    let options = BuildOptions { language: "en".into(), embeddings, ..BuildOptions::default() };
    build_index(&Vec::from_iter((0..PAGES).map(document)), &[], &options).unwrap()
});

fn open(files: Vec<IndexFile>) -> Result<Index<MemoryFiles>, IndexError> {
    block_on(Index::open(MemoryFiles(files)))
}

fn with_manifest(edit: impl Fn(&mut serde_json::Value)) -> Vec<IndexFile> {
    let mut files = FILES.clone();
    let bytes = &mut files.last_mut().unwrap().bytes;
    let mut manifest = serde_json::from_slice(bytes).unwrap();
    edit(&mut manifest);
    *bytes = serde_json::to_vec(&manifest).unwrap();
    files
}

#[test]
fn no_file_passes_the_limit_and_the_index_lists_what_is_stored() {
    assert!(FILES.iter().all(|file| file.bytes.len() <= HOST_LIMIT));
    let listed = open(FILES.clone()).unwrap().files();
    assert_eq!(listed.len() + 1, FILES.len());
    for (_, FileEntry { path, bytes }) in &listed {
        let file = FILES.iter().find(|file| file.path == *path).unwrap();
        assert_eq!((check_file(path, &file.bytes), file.bytes.len()), (Ok(()), *bytes as usize));
    }
    let count = |role, start| listed.iter().filter(|(its, file)| *its == role && file.path.starts_with(start)).count();
    let kinds = [(FileRole::Catalog, "catalog-"), (FileRole::Vectors, "vectors-"), (FileRole::Encoder, "../model/")];
    assert_eq!(kinds.map(|(role, start)| count(role, start)), [2, 4, 4]);
}

#[test]
fn pieces_are_read_as_the_whole() {
    let index = open(FILES.clone()).unwrap();
    assert!(block_on(index.encoder_part("layer-0")).unwrap() == noise(0, HOST_LIMIT));
    for number in [0, PAGES / 4, PAGES / 2, PAGES - 1] {
        let found = block_on(index.search(&["gears".into()], &RankingOptions::default(), Some(&Pointing(number))));
        assert_eq!(found.unwrap().hits[0].passage.document_id, format!("{number:04}.md"));
    }
}

#[test]
fn a_missing_or_damaged_piece_is_named() {
    let at = FILES.iter().rposition(|file| file.path.starts_with("vectors-")).unwrap();
    let failure = |damage: fn(&mut IndexFile)| {
        let mut files = FILES.clone();
        damage(&mut files[at]);
        block_on(open(files).unwrap().load_vectors()).unwrap_err()
    };
    assert_eq!(failure(|file| file.path.push('x')), IndexError::Missing { file: FILES[at].path.clone() });
    assert_eq!(failure(|file| file.bytes[100] ^= 1), IndexError::corrupt(&FILES[at].path));
}

#[test]
fn a_false_list_of_pieces_is_refused() {
    let code = |edit: fn(&mut Vec<serde_json::Value>)| {
        let files = with_manifest(|manifest| edit(manifest["pieces"].as_array_mut().unwrap()));
        open(files).and_then(|index| block_on(index.load_vectors())).err().map(|error| error.code())
    };
    assert_eq!(code(|_| {}), None);
    assert_eq!(code(|pieces| pieces.swap(3, 4)), Some("index_corrupt"));
    assert_eq!(code(|pieces| drop(pieces.remove(4))), Some("index_truncated"));
    assert_eq!(code(|pieces| pieces[9]["path"] = "//example.org/a-0123456789abcdef.bin".into()), Some("index_corrupt"));
}

//! Files that are missing, cut, damaged or too new.

use crate::support::{Thesaurus, files_of, robot_book, seeded};
use askbook_core::*;
use askbook_protocol::*;
use proptest::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Records each thread's largest request for memory.
struct Watched;

thread_local! {
    static LARGEST_REQUEST: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_REQUEST.set(LARGEST_REQUEST.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// Touches every file of the index.
fn use_whole(files: Vec<IndexFile>) -> Result<(), IndexError> {
    pollster::block_on(async {
        let index = Index::open(MemoryFiles(files)).await?;
        index.load_vectors().await?;
        index.search(&["lidra battery price".into()], &RankingOptions::default(), Some(&Thesaurus)).await?;
        let cited =
            CitedText { chunk_id: "power.md:0000".into(), full_text: "Store it.".into(), ..CitedText::default() };
        index.find_passage(&cited).await?;
        index.encoder_part("weights").await?;
        index.outline().await?;
        index.all_passages().await.map(drop)
    })
}

fn check_each_file(damage: impl Fn(&mut IndexFile), code: &str) {
    let intact = files_of(robot_book());
    use_whole(intact.clone()).unwrap();
    for at in 0..intact.len() {
        let mut files = intact.clone();
        damage(&mut files[at]);
        let error = use_whole(files).unwrap_err();
        assert_eq!(error.code(), code, "{}", intact[at].path);
        assert!(error.to_string().contains(&intact[at].path));
    }
}

#[test]
fn each_kind_of_damage_has_its_own_error() {
    check_each_file(|file| file.path.push('x'), "index_missing");
    check_each_file(|file| file.bytes.clear(), "index_truncated");
    check_each_file(|file| file.bytes.truncate(file.bytes.len() - 2), "index_truncated");
    check_each_file(|file| file.bytes = b"\n<!DOCTYPE html><title>Home</title>".to_vec(), "index_is_html");
    // Byte 24 is the first of a payload, and in the manifest the quote that ends the format's name.
    check_each_file(|file| file.bytes[24] ^= 0x40, "index_corrupt");
    let make_newer = |file: &mut IndexFile| match file.path.as_str() {
        MANIFEST_NAME => file.bytes = br#"{"format":"askbook-index","formatVersion":99,"layout":"new"}"#.to_vec(),
        _ => file.bytes[4] = 99,
    };
    check_each_file(make_newer, "index_too_new");
}

#[test]
fn a_sound_file_under_another_name_is_refused() {
    let files = files_of(robot_book());
    assert_eq!(check_file(&files[0].path, &files[0].bytes), Ok(()));
    assert_eq!(check_file(&files[0].path, &files[1].bytes).unwrap_err().code(), "index_corrupt");
}

#[test]
fn a_manifest_cannot_send_readers_to_another_host() {
    let manifest = String::from_utf8(files_of(robot_book()).pop().unwrap().bytes).unwrap();
    for start in ["https://example.org/", "//example.org/", "\\\\\\\\example.org/"] {
        let moved = manifest.replace("\"path\":\"catalog", &format!("\"path\":\"{start}catalog"));
        assert_eq!(Manifest::parse(moved.as_bytes()).unwrap_err().code(), "index_corrupt");
    }
}

fn payload_of(bytes: &[u8]) -> Vec<u8> {
    match bytes[16..20] == bytes[20..24] {
        true => bytes[24..].to_vec(),
        false => miniz_oxide::inflate::decompress_to_vec(&bytes[24..]).unwrap(),
    }
}

/// A file with a true checksum, so that damage gets past the frame to the reader inside.
fn framed(payload: &[u8]) -> (Vec<u8>, u64) {
    let length = (payload.len() as u32).to_le_bytes();
    let hashed = [&length, &length, payload].concat();
    let hash = content_hash(&hashed);
    ([b"ASKB\x01\0\0\0".as_slice(), &hash.to_le_bytes(), &hashed].concat(), hash)
}

fn replace(bytes: &[u8], old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let at = bytes.windows(old.len()).position(|window| window == old)?;
    Some([&bytes[..at], new, &bytes[at + old.len()..]].concat())
}

/// Gives a file a new payload, and corrects its name in the file that lists it.
fn rewrite(files: &mut [IndexFile], at: usize, payload: &[u8]) {
    let old_hash = u64::from_le_bytes(files[at].bytes[8..16].try_into().unwrap());
    let (bytes, hash) = framed(payload);
    let (old_digits, digits) = (format!("{old_hash:016x}"), format!("{hash:016x}"));
    files[at] = IndexFile { path: files[at].path.replace(&old_digits, &digits), bytes };
    let manifest = &mut files[files.len() - 1].bytes;
    if let Some(corrected) = replace(manifest, old_digits.as_bytes(), digits.as_bytes()) {
        *manifest = corrected;
    } else {
        let catalog = files.iter().position(|file| file.path.starts_with("catalog")).unwrap();
        let corrected = replace(&payload_of(&files[catalog].bytes), &old_hash.to_le_bytes(), &hash.to_le_bytes());
        rewrite(files, catalog, &corrected.unwrap());
    }
}

type Edits = Vec<(prop::sample::Index, Vec<u8>)>;

/// Bytes from 251 up start bincode's long integers, so they make the huge lengths.
fn edits() -> impl Strategy<Value = Edits> {
    prop::collection::vec(
        (any::<prop::sample::Index>(), prop::collection::vec(prop_oneof![any::<u8>(), 251..=255u8], 0..6)),
        1..4,
    )
}

fn edited(mut bytes: Vec<u8>, edits: Edits) -> Vec<u8> {
    for (place, new) in edits {
        if !bytes.is_empty() {
            let at = place.index(bytes.len());
            bytes.splice(at..=at, new);
        }
    }
    bytes
}

static INTACT: std::sync::LazyLock<Vec<IndexFile>> = std::sync::LazyLock::new(|| files_of(robot_book()));

#[test]
fn rewriting_alone_does_no_harm() {
    for at in 0..INTACT.len() - 1 {
        let mut files = INTACT.clone();
        rewrite(&mut files, at, &payload_of(&INTACT[at].bytes));
        assert_eq!(use_whole(files), Ok(()));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_change_to_a_binary_file_is_noticed(at in 0..INTACT.len() - 1, edits in edits()) {
        let bytes = edited(INTACT[at].bytes.clone(), edits);
        prop_assert_eq!(check_file(&INTACT[at].path, &bytes).is_ok(), bytes == INTACT[at].bytes);
    }

    #[test]
    fn damage_behind_a_true_checksum_never_panics_or_hoards_memory(at in 0..INTACT.len(), edits in edits()) {
        let mut files = INTACT.clone();
        if files[at].path == MANIFEST_NAME {
            files[at].bytes = edited(files[at].bytes.clone(), edits);
        } else {
            rewrite(&mut files, at, &edited(payload_of(&INTACT[at].bytes), edits));
        }
        LARGEST_REQUEST.set(0);
        let _ = use_whole(files);
        prop_assert!(LARGEST_REQUEST.get() < 1 << 20);
    }

    #[test]
    fn a_damaged_serialized_index_never_panics_or_hoards_memory(edits in edits()) {
        let mut index = MemoryIndex::new(None, ChunkOptions::default()).unwrap();
        index.upsert(robot_book().remove(2), Vec::new()).unwrap();
        let (bytes, _) = framed(&edited(payload_of(&index.serialize()), edits));
        LARGEST_REQUEST.set(0);
        let _ = MemoryIndex::deserialize(&bytes).and_then(|index| index.files());
        prop_assert!(LARGEST_REQUEST.get() < 1 << 20);
    }
}

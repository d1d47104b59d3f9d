//! Keeps vectors and quantized weights between runs.
//!
//! Every file is written whole, never changed, and ends with a hash of its content. Runs can therefore share the
//! folder without locks, and a damaged file is only a miss.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use askbook_encoder::Part;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::host::{Files, Host, write_whole};
use crate::paths;

/// The most vectors that an interrupted run loses.
const VECTORS_PER_FILE: usize = 32;
/// With more files than this, a run merges them when it ends.
const MAX_FILES: usize = 64;
/// How much a merge keeps of other books and of older versions of this one: about 40,000 passages.
const MAX_UNUSED_BYTES: usize = 64 << 20;

/// The cache folder, unless the caller names one.
pub fn default_folder(host: &impl Host) -> String {
    let user = || host.env("XDG_CACHE_HOME").unwrap_or_else(|| host.user_cache_folder());
    host.env("ASKBOOK_CACHE_DIR").unwrap_or_else(|| paths::join(&user(), "askbook"))
}

fn save(files: &impl Files, path: &str, value: impl bincode::Encode) -> io::Result<()> {
    let mut bytes = bincode::encode_to_vec(value, bincode::config::standard()).map_err(io::Error::other)?;
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    write_whole(files, path, &bytes)
}

fn load<T: bincode::Decode<()>>(files: &impl Files, path: &str) -> Option<T> {
    let bytes = files.read(path).ok()?;
    let (content, hash) = bytes.split_last_chunk()?;
    if xxh3_64(content) != u64::from_le_bytes(*hash) {
        return None;
    }
    let (value, _) =
        bincode::decode_from_slice(content, bincode::config::standard().with_limit::<{ 1 << 30 }>()).ok()?;
    Some(value)
}

/// What has been computed with one encoder.
pub struct EncoderCache<'a, F> {
    files: &'a F,
    folder: String,
    /// By the hash of their text, with the rank of their file: higher is newer.
    vectors: HashMap<u128, (usize, Vec<f32>)>,
    used: HashSet<u128>,
    unsaved: Vec<u128>,
    /// The files that `vectors` holds all of.
    known_files: Vec<String>,
    started_ms: u64,
    failure: Option<io::Error>,
}

impl<'a, F: Files> EncoderCache<'a, F> {
    /// Opens the cache of the encoder that `identity` describes.
    pub fn open(files: &'a F, root: &str, identity: &str, now_ms: f64) -> Self {
        let folder = paths::join(root, &format!("encoders-v1/{:016x}", xxh3_64(identity.as_bytes())));
        let mut names = files.list(&folder).unwrap_or_default();
        names.retain(|name| name.ends_with(".vectors"));
        names.sort();
        let known_files: Vec<String> = names.iter().map(|name| paths::join(&folder, name)).collect();
        let mut vectors = HashMap::new();
        for (rank, path) in known_files.iter().enumerate() {
            let saved: Vec<(u128, Vec<f32>)> = load(files, path).unwrap_or_default();
            vectors.extend(saved.into_iter().map(|(key, vector)| (key, (rank, vector))));
        }
        let (used, unsaved) = Default::default();
        Self { files, folder, vectors, used, unsaved, known_files, started_ms: now_ms as u64, failure: None }
    }

    /// The vector of `text`.
    pub fn get(&mut self, text: &str) -> Option<&[f32]> {
        let key = xxh3_128(text.as_bytes());
        self.used.insert(key);
        self.vectors.get(&key).map(|(_, vector)| vector.as_slice())
    }

    /// Adds the vector of `text`, and saves it soon.
    pub fn insert(&mut self, text: &str, vector: Vec<f32>) {
        let key = xxh3_128(text.as_bytes());
        self.vectors.insert(key, (usize::MAX, vector));
        self.unsaved.push(key);
        if self.unsaved.len() >= VECTORS_PER_FILE {
            self.flush();
        }
    }

    /// Saves the vectors that are only in memory.
    pub fn flush(&mut self) {
        let keys = std::mem::take(&mut self.unsaved);
        let saved = self.save_vectors(&keys, self.started_ms);
        self.known_files.extend(saved);
    }

    /// The browser's encoder files that are the same for every book. `make` runs only the first time.
    pub fn shared_parts(&mut self, make: impl FnOnce() -> Vec<Part>) -> Vec<Part> {
        let path = paths::join(&self.folder, "shared.parts");
        if let Some(saved) = load::<Vec<(String, Vec<u8>, bool)>>(self.files, &path) {
            return saved.into_iter().map(|(name, bytes, eager)| Part { name, bytes, eager }).collect();
        }
        let parts = make();
        let fields: Vec<_> = parts.iter().map(|part| (&part.name, &part.bytes, part.eager)).collect();
        self.failure = save(self.files, &path, fields).err().or(self.failure.take());
        parts
    }

    /// Saves, and merges small files. Gives a warning if the cache could not be written, which never fails a build.
    pub fn close(mut self) -> Option<String> {
        self.flush();
        if self.known_files.len() > MAX_FILES {
            self.merge();
        }
        let error = self.failure?;
        Some(format!(
            "{}: cannot save to the cache ({error}), so the next build will be as slow; set ASKBOOK_CACHE_DIR",
            self.folder
        ))
    }

    /// Replaces the known files with two: what this run used, and the newest of the rest.
    fn merge(&mut self) {
        let by_age: BTreeMap<_, _> =
            self.vectors.iter().map(|(&key, (rank, vector))| ((*rank, key), vector.len())).collect();
        let (mut used, mut unused, mut unused_bytes) = (Vec::new(), Vec::new(), 0);
        for (&(_, key), width) in by_age.iter().rev() {
            if self.used.contains(&key) {
                used.push(key);
            } else if unused_bytes < MAX_UNUSED_BYTES {
                unused_bytes += width * size_of::<f32>();
                unused.push(key);
            }
        }
        let merged = [self.save_vectors(&unused, 0), self.save_vectors(&used, self.started_ms)];
        if self.failure.is_none() {
            let replaced = self.known_files.iter().filter(|path| !merged.iter().flatten().any(|new| new == *path));
            replaced.for_each(|path| drop(self.files.remove(path)));
        }
    }

    /// Returns the new file's path. Names sort by `time_ms`.
    fn save_vectors(&mut self, keys: &[u128], time_ms: u64) -> Option<String> {
        let records: Vec<_> = keys.iter().filter_map(|key| Some((*key, &self.vectors.get(key)?.1))).collect();
        if records.is_empty() {
            return None;
        }
        let path = paths::join(&self.folder, &format!("{time_ms:014}-{:08x}.vectors", self.files.unique()));
        save(self.files, &path, records).map(|()| path).map_err(|error| self.failure = Some(error)).ok()
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::host::native::Native;

    fn open<'a>(root: &tempfile::TempDir, identity: &str) -> EncoderCache<'a, Native> {
        EncoderCache::open(&Native, root.path().to_str().unwrap(), identity, 1.0)
    }

    fn fill(cache: &mut EncoderCache<Native>, texts: std::ops::Range<usize>) {
        texts.for_each(|n| cache.insert(&n.to_string(), vec![n as f32]));
    }

    fn count(cache: &mut EncoderCache<Native>, texts: usize) -> usize {
        (0..texts).filter(|&n| cache.get(&n.to_string()) == Some(&[n as f32])).count()
    }

    #[test]
    fn a_run_that_never_closes_keeps_most_of_its_work() {
        let root = tempfile::tempdir().unwrap();
        fill(&mut open(&root, "a"), 0..100);
        assert_eq!(count(&mut open(&root, "a"), 100), 96);
        assert_eq!(count(&mut open(&root, "another encoder"), 100), 0);
    }

    #[test]
    fn a_merge_keeps_the_work_of_a_run_beside_it() {
        let root = tempfile::tempdir().unwrap();
        let (mut first, mut second) = (open(&root, "a"), open(&root, "a"));
        fill(&mut first, 0..3000);
        fill(&mut second, 3000..3040);
        assert_eq!(count(&mut first, 1000), 1000);
        assert_eq!((first.close(), second.close()), (None, None));
        let mut third = open(&root, "a");
        assert_eq!((count(&mut third, 3040), third.known_files.len()), (3040, 4));
    }

    #[test]
    fn a_damaged_file_is_a_miss() {
        let root = tempfile::tempdir().unwrap();
        let mut cache = open(&root, "a");
        fill(&mut cache, 0..64);
        let mut bytes = std::fs::read(&cache.known_files[0]).unwrap();
        bytes[20] ^= 1;
        std::fs::write(&cache.known_files[0], bytes).unwrap();
        assert_eq!(count(&mut open(&root, "a"), 64), 32);
    }
}

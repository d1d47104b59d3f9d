//! Writes an index over the previous one, so that the folder holds a whole index at every moment.
//!
//! New files have new names, since names hold a hash. The manifest is swapped last, and old files go after that.
//! Builds take turns at this, or one would delete the files that the other's manifest names.

use std::collections::BTreeSet;

use askbook_core::{IndexFile, MANIFEST_NAME, check_file, is_index_file_name};
use askbook_protocol::Problem;

use crate::host::{Entry, Host, TEMPORARY_SUFFIX, write_if_changed};
use crate::lock::Lock;
use crate::paths;

const DEFAULT_ENCODER_FOLDER: &str = "model";

/// A folder that is fit to take an index.
pub struct Output<'a, F> {
    files: &'a F,
    folder: &'a str,
    /// The folders that only this index writes to, relative to it. An encoder folder outside it may be shared.
    own_folders: Vec<String>,
}

impl<'a, F: Host> Output<'a, F> {
    /// Checks the folder before any slow work is done.
    pub fn open(files: &'a F, folder: &'a str, encoder_folder: Option<&str>) -> Result<Self, Problem> {
        let encoder_folder = encoder_folder.unwrap_or(DEFAULT_ENCODER_FOLDER);
        if encoder_folder.starts_with(['/', ' ']) || encoder_folder.contains([':', '\\', '?', '#', '%']) {
            let message =
                format!("The encoder folder must be relative to the index, such as ../model, not {encoder_folder}.");
            return Err(Problem::new("invalid_option", message));
        }
        let mut own_folders = vec![String::new(), DEFAULT_ENCODER_FOLDER.into()];
        own_folders.extend(Some(paths::clean(encoder_folder)).filter(|folder| !folder.starts_with("..")));
        let output = Self { files, folder, own_folders };
        let refuse = |cause: &str| {
            Problem::new("output_unwritable", format!("cannot write to {folder}: {cause}. Choose another folder."))
        };
        if folder.is_empty() || files.entry(folder).is_ok_and(|entry| entry != Entry::Folder) {
            return Err(refuse("it is not a folder"));
        }
        if files.read(&output.path(MANIFEST_NAME)).is_ok_and(|bytes| !output.is_own_manifest(&bytes)) {
            return Err(refuse("it holds a manifest.json that is not Askbook's"));
        }
        Ok(output)
    }

    /// Writes the files, of which the manifest is the last, and deletes those of earlier indexes.
    pub async fn write(&self, index: &[IndexFile]) -> Result<(), Problem> {
        let mut lock = Lock::acquire(self.files, self.folder).await.map_err(|error| unwritable(self.folder, &error))?;
        let mut renew_lock = || {
            let cause = "this build stood still, and another took the folder over. Run it again";
            let lost = || Problem::new("output_unwritable", format!("cannot write to {}: {cause}.", self.folder));
            if lock.renew() { Ok(()) } else { Err(lost()) }
        };
        let current: BTreeSet<String> = index.iter().map(|file| paths::clean(&file.path)).collect();
        let earlier = self.candidates();
        index.iter().try_for_each(|file| renew_lock().and_then(|()| self.write_file(file)))?;
        for path in earlier.difference(&current).filter(|path| self.is_own_file(path)) {
            renew_lock()?;
            // A file that stays behind only wastes space, and the next build tries again.
            drop(self.files.remove(&self.path(path)));
        }
        Ok(())
    }

    fn write_file(&self, file: &IndexFile) -> Result<(), Problem> {
        let path = self.path(&file.path);
        write_if_changed(self.files, &path, &file.bytes).map_err(|error| unwritable(&path, &error))
    }

    /// Files with the names that the indexer gives.
    fn candidates(&self) -> BTreeSet<String> {
        let list = |folder: &String| {
            let names = self.files.list(&self.path(folder)).unwrap_or_default();
            names.iter().map(|name| paths::join(folder, name)).collect::<Vec<_>>()
        };
        self.own_folders
            .iter()
            .flat_map(list)
            .filter(|path| is_index_file_name(path) || path.ends_with(TEMPORARY_SUFFIX))
            .collect()
    }

    /// A name is no proof, so the file must also start with the index's magic number and match its hash.
    fn is_own_file(&self, path: &str) -> bool {
        path.ends_with(TEMPORARY_SUFFIX)
            || self.files.read(&self.path(path)).is_ok_and(|bytes| check_file(path, &bytes).is_ok())
    }

    /// Web apps have a `manifest.json` too. One that is not even JSON and lies among our files is a damaged one of ours.
    fn is_own_manifest(&self, bytes: &[u8]) -> bool {
        match serde_json::from_slice::<serde_json::Value>(bytes) {
            Ok(manifest) => manifest["format"] == "askbook-index",
            Err(_) => self.candidates().iter().any(|path| self.is_own_file(path)),
        }
    }

    fn path(&self, path: &str) -> String {
        paths::within(self.folder, path)
    }
}

fn unwritable(path: &str, error: &std::io::Error) -> Problem {
    Problem::new("output_unwritable", format!("cannot write {path}: {error}. The previous index is unchanged."))
}

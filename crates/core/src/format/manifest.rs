//! `manifest.json`: the one file with a fixed name. It describes the index and leads to all the others.

use super::FORMAT_VERSION;
use super::container::{is_index_file_name, is_web_page};
use crate::parse_json;
use askbook_protocol::{IndexError, IndexedLocale, IndexedVersion};
use serde::{Deserialize, Serialize};

/// The name of the file that a reader fetches first.
pub const MANIFEST_NAME: &str = "manifest.json";
pub(crate) const FORMAT_NAME: &str = "askbook-index";

/// A file of the index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileEntry {
    /// Relative to the manifest, with `/` between folders.
    pub path: String,
    /// Its size.
    pub bytes: u32,
}

/// A file of the query encoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartEntry {
    /// The name by which the encoder asks for it.
    pub name: String,
    /// Whether the encoder needs it to start, and not only for a rare word.
    pub eager: bool,
    /// Where it is.
    pub file: FileEntry,
}

/// How to embed questions with the service that embedded the passages. It never holds a key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RemoteEncoder {
    /// The OpenAI-style base URL that readers call. Without one, whoever opens the index must give it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    /// Put before each question.
    pub query_prefix: String,
    /// The width of the service's vectors before they are shortened. Another width means another model.
    pub model_width: u32,
}

/// The model behind an index's vectors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EncoderInfo {
    /// Its name.
    pub model: String,
    /// The width of its vectors.
    pub dimensions: u32,
    /// Present if it runs on a server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<RemoteEncoder>,
    /// The passages' vectors.
    pub vectors: FileEntry,
    /// Its files, if it runs in the browser.
    pub parts: Vec<PartEntry>,
}

/// What an index holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub(crate) format: String,
    /// The version of the file format.
    pub format_version: u32,
    /// A hash of the index's content.
    pub version: String,
    /// The ISO 639-1 code of the book's language, or `und`.
    pub language: String,
    /// How many documents it holds.
    pub documents: u32,
    /// How many passages it holds.
    pub passages: u32,
    /// When it was built, in seconds since 1970, if the builder was told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub indexed_at: Option<u64>,
    /// A few titles from across the book, for suggesting first questions.
    pub topics: Vec<String>,
    /// Every version of the site's docs, if its generator has such.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<IndexedVersion>,
    /// Every locale of the site, if it has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locales: Vec<IndexedLocale>,
    /// The site's address, if the builder was told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
    /// The path of the book's `llms.txt` on its site, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llms: Option<String>,
    pub(crate) catalog: FileEntry,
    /// Absent if the index has keywords only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoder: Option<EncoderInfo>,
    /// What is stored in place of the files that are too large for a static host.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pieces: Vec<FileEntry>,
}

impl Manifest {
    /// Reads a manifest, telling a damaged one from a newer one and from a web page.
    pub fn parse(bytes: &[u8]) -> Result<Self, IndexError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            format_version: u32,
        }
        let file = MANIFEST_NAME.to_owned();
        if is_web_page(bytes) {
            return Err(IndexError::WebPage { file });
        }
        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let text = std::str::from_utf8(bytes).unwrap_or_default();
        let is_cut_short = bytes.first().is_none_or(|first| *first == b'{') && !text.ends_with("}\n");
        match parse_json(text) {
            Ok(Version { format_version: found }) if found > FORMAT_VERSION => {
                Err(IndexError::TooNew { file, found, known: FORMAT_VERSION })
            }
            Err(_) if is_cut_short && parse_json::<serde::de::IgnoredAny>(text).is_err() => {
                Err(IndexError::Truncated { file })
            }
            _ => parse_json(text).ok().filter(Self::is_valid).ok_or(IndexError::Corrupt { file }),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).unwrap_or_default();
        bytes.push(b'\n');
        bytes
    }

    fn is_valid(&self) -> bool {
        // A manifest names files beside it, never another host or a file that is no part of an index.
        let is_relative = |FileEntry { path, .. }: &FileEntry| {
            is_index_file_name(path) && !path.starts_with(['/', ' ']) && !path.contains([':', '\\', '\t', '\n', '\r'])
        };
        let has_valid_files = |encoder: &EncoderInfo| {
            is_relative(&encoder.vectors) && encoder.parts.iter().all(|part| is_relative(&part.file))
        };
        self.format == FORMAT_NAME
            && self.format_version > 0
            && is_relative(&self.catalog)
            && self.pieces.iter().all(is_relative)
            && self.encoder.as_ref().is_none_or(has_valid_files)
    }
}

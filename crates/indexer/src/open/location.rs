//! Where an index's files are, and the manifest that is there now.

use askbook_core::{MANIFEST_NAME, ReadError};
use askbook_protocol::{IndexError, Problem};
use url::Url;

use super::{download, read_file, stored};
use crate::host::Host;
use crate::paths;
use crate::site_url::without_credentials;

/// A folder, on disk or on the web.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Folder(String),
    /// Its path ends with `/`.
    Web(Url),
}

impl Location {
    /// The folder at a relative `path`. A manifest may give that, so it never leads to another host.
    pub fn join(&self, path: &str) -> Self {
        let path = format!("{}/", paths::clean(path.trim_start_matches('/')));
        match self {
            _ if path == "/" => self.clone(),
            Self::Folder(folder) => Self::Folder(paths::within(folder, &path).trim_end_matches('/').into()),
            Self::Web(folder) => Self::Web(folder.join(&format!("./{path}")).unwrap_or_else(|_| folder.clone())),
        }
    }

    /// The last segment of its path.
    pub fn name(&self) -> &str {
        let path = match self {
            Self::Folder(folder) => folder,
            Self::Web(folder) => folder.path(),
        };
        paths::name(path.trim_end_matches(['/', '\\']))
    }

    /// Its manifest as it is now or, if its server is out of reach, as it last was. `None` if it has none.
    pub async fn manifest(&self, host: &impl Host) -> Result<Option<Vec<u8>>, Problem> {
        let read = match self {
            Self::Folder(folder) if host.entry(&paths::join(folder, MANIFEST_NAME)).is_err() => return Ok(None),
            Self::Folder(folder) => read_file(host, folder, MANIFEST_NAME),
            Self::Web(folder) => latest_manifest(host, folder).await,
        };
        match read {
            Ok(bytes) => Ok(Some(bytes)),
            Err(ReadError::NotFound) => Ok(None),
            Err(ReadError::Failed(reason)) => Err(IndexError::Unreachable { file: self.file(), reason }.into()),
        }
    }

    /// As [`Self::manifest`], where there must be one.
    pub async fn expected_manifest(&self, host: &impl Host) -> Result<Vec<u8>, Problem> {
        self.manifest(host).await?.ok_or_else(|| IndexError::Missing { file: self.file() }.into())
    }

    fn file(&self) -> String {
        match self {
            Self::Folder(folder) => paths::join(folder, MANIFEST_NAME),
            Self::Web(folder) => format!("{}{MANIFEST_NAME}", without_credentials(folder)),
        }
    }
}

async fn latest_manifest(host: &impl Host, folder: &Url) -> Result<Vec<u8>, ReadError> {
    let url = folder.join(MANIFEST_NAME).map_err(|_| ReadError::NotFound)?;
    let last = stored::read(host, &url);
    match download::get(host, &url, if last.is_some() { download::CHECK } else { download::PAGE }).await {
        Err(failure @ ReadError::Failed(_)) => last.ok_or(failure),
        // A Wi-Fi login page answers for every address.
        Ok(reply) if reply.url.origin() != url.origin() && reply.is_html => Ok(last.unwrap_or(reply.bytes)),
        reply => reply.map(|reply| reply.bytes),
    }
}

//! Opens an index that is in a folder, or on a published site.

mod download;
mod editions;
mod find;
mod location;
mod stored;

use std::io::ErrorKind;

use askbook_core::{FileSource, Index, MANIFEST_NAME, ReadError, check_file};
use askbook_protocol::Problem;
use async_lock::Semaphore;
pub use editions::Editions;
pub use find::{Found, find};
pub use location::Location;
use url::Url;

use crate::host::Host;
use crate::paths;

/// As many as a browser opens to one host.
const CONNECTIONS: usize = 6;

/// The files of one build of an index.
pub struct Source<'a, H> {
    host: &'a H,
    pub found: Found,
    connections: Semaphore,
}

impl<H: Host> Source<'_, H> {
    /// An address on the index's site, unless it is read from disk.
    pub fn site(&self) -> Option<&Url> {
        let Location::Web(folder) = &self.found.location else { return None };
        Some(self.found.page.as_ref().unwrap_or(folder))
    }

    async fn download(&self, folder: &Url, path: &str) -> Result<Vec<u8>, ReadError> {
        let url = folder.join(path).map_err(|_| ReadError::NotFound)?;
        if let Some(bytes) = stored::read(self.host, &url).filter(|bytes| check_file(path, bytes).is_ok()) {
            return Ok(bytes);
        }
        let _turn = self.connections.acquire().await;
        let bytes = download::get(self.host, &url, download::FILE).await?.bytes;
        // Damaged bytes are passed on unsaved, and the index names what is wrong with them.
        if check_file(path, &bytes).is_ok() {
            stored::write(self.host, &url, &bytes);
        }
        Ok(bytes)
    }
}

impl<H: Host> FileSource for Source<'_, H> {
    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match &self.found.location {
            _ if path == MANIFEST_NAME => Ok(self.found.manifest.clone()),
            Location::Folder(folder) => read_file(self.host, folder, path),
            Location::Web(folder) => self.download(folder, path).await,
        }
    }
}

fn read_file(host: &impl Host, folder: &str, path: &str) -> Result<Vec<u8>, ReadError> {
    host.read(&paths::within(folder, path)).map_err(|error| match error.kind() {
        ErrorKind::NotFound => ReadError::NotFound,
        _ => ReadError::Failed(error.to_string()),
    })
}

/// Opens the index of `address`, which is its own or its site's. That of a page gives the page's version.
pub async fn open_index<'a, H: Host>(host: &'a H, address: &str) -> Result<Index<Source<'a, H>>, Problem> {
    open_found(host, find(host, address).await?).await
}

/// Opens an index whose manifest has been read.
pub async fn open_found<H: Host>(host: &H, found: Found) -> Result<Index<Source<'_, H>>, Problem> {
    let index = Index::open(Source { host, found, connections: Semaphore::new(CONNECTIONS) }).await?;
    if let Found { location: Location::Web(folder), manifest, .. } = &index.source().found {
        stored::move_to(host, folder, manifest, || index.files().into_iter().map(|(_, file)| file.path).collect());
    }
    Ok(index)
}

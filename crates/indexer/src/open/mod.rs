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
pub use find::find;
pub use location::Location;
use url::Url;

use crate::host::Host;
use crate::paths;

/// As many as a browser opens to one host.
const CONNECTIONS: usize = 6;

/// The files of one build of an index.
pub struct Source<'a, H> {
    host: &'a H,
    pub location: Location,
    pub manifest: Vec<u8>,
    connections: Semaphore,
}

impl<H: Host> Source<'_, H> {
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
        match &self.location {
            _ if path == MANIFEST_NAME => Ok(self.manifest.clone()),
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
    let found = find(host, address).await?;
    open_at(host, found.location, found.manifest).await
}

/// Opens the index at `location`, whose manifest has been read.
pub async fn open_at<H: Host>(
    host: &H,
    location: Location,
    manifest: Vec<u8>,
) -> Result<Index<Source<'_, H>>, Problem> {
    let index = Index::open(Source { host, location, manifest, connections: Semaphore::new(CONNECTIONS) }).await?;
    if let Source { location: Location::Web(folder), manifest, .. } = index.source() {
        stored::move_to(host, folder, manifest, || index.files().into_iter().map(|(_, file)| file.path).collect());
    }
    Ok(index)
}

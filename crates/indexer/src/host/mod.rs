//! Everything that the indexer needs from the machine. The rest of the crate is the same natively and under Node.

#[cfg(not(target_arch = "wasm32"))]
pub mod native;
#[cfg(target_arch = "wasm32")]
pub mod node;

use std::io;

use askbook_chat::Fault;
use askbook_encoder::PassageEncoder;
use askbook_protocol::Problem;

/// What is at a path, after following links.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// A regular file.
    File {
        /// Its length in bytes.
        size: u64,
    },
    /// A folder.
    Folder,
    /// A pipe, socket or device.
    Other,
}

/// The file system.
pub trait Files {
    /// What is at `path`.
    fn entry(&self, path: &str) -> io::Result<Entry>;
    /// The names in `folder`, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;
    /// The absolute form of `path`, with links resolved.
    fn real_path(&self, path: &str) -> io::Result<String>;
    /// The bytes of a file, or of standard input for `-`.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
    /// Creates or overwrites a file, and the folders above it.
    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()>;
    /// Moves a file, replacing any at `to`.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Deletes a file.
    fn remove(&self, path: &str) -> io::Result<()>;
    /// A number that no other running build has, for the names of temporary files.
    fn unique(&self) -> u32;
}

/// One HTTP request. Hosts never follow redirects.
pub struct Request<'a> {
    /// Such as `GET`.
    pub method: &'a str,
    /// Where to send it.
    pub url: &'a str,
    /// The HTTP proxy to tunnel through.
    pub proxy: Option<&'a str>,
    /// Names and values.
    pub headers: &'a [(&'static str, String)],
    /// What to send, if anything.
    pub body: Option<&'a str>,
    /// How long the server may stay silent, before its reply or within it.
    pub timeout_ms: u32,
}

/// A reply of any status, whose body is still to be read.
pub struct Response<Body> {
    /// The status code.
    pub status: u16,
    /// Names in lower case, and values.
    pub headers: Vec<(String, String)>,
    /// For [`Host::receive`].
    pub body: Body,
}

impl<Body> Response<Body> {
    /// The value of the header `name`, which is given in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Texts to embed on several threads.
pub struct EmbeddingJob<'a> {
    /// For threads that share memory.
    pub encoder: &'a PassageEncoder,
    /// For threads that do not, and so load the model again.
    pub model_folder: &'a str,
    /// What to embed.
    pub texts: &'a [&'a str],
    /// The most threads to use.
    pub threads: usize,
}

/// The process, the network and threads.
#[expect(async_fn_in_trait, reason = "futures never leave their thread")]
pub trait Host: Files {
    /// The body of a reply. Dropping it closes the connection.
    type Body;

    /// An environment variable, unless it is empty.
    fn env(&self, name: &str) -> Option<String>;
    /// The folder in which this user's programs keep caches.
    fn user_cache_folder(&self) -> String;
    /// Milliseconds since 1970.
    fn now_ms(&self) -> f64;
    /// How many threads can run at once.
    fn cores(&self) -> usize;
    /// Writes to standard output.
    fn print(&self, text: &str);
    /// Writes to standard error.
    fn log(&self, text: &str);
    /// Whether a person is watching standard error.
    fn log_is_terminal(&self) -> bool;
    /// Waits.
    async fn sleep(&self, ms: u32);
    /// Sends a request and waits for the reply's headers.
    async fn send(&self, request: &Request<'_>) -> Result<Response<Self::Body>, Fault>;
    /// The next bytes of a body, or `None` at its end.
    async fn receive(&self, body: &mut Self::Body) -> Result<Option<Vec<u8>>, Fault>;
    /// Embeds every text, and calls `done` with the position and vector of each as it is ready.
    async fn embed(&self, job: &EmbeddingJob<'_>, done: &mut dyn FnMut(usize, Vec<f32>)) -> Result<(), Problem>;
    /// Serves a book's tools over MCP on standard input and output, until the input ends. That takes the JavaScript SDK.
    async fn serve_tools(&self, _address: &str, _site: Option<&str>) -> Result<(), Problem> {
        Err(npm_only("The MCP server", "mcp"))
    }
}

/// The problem of asking the native command for `what`, which `command` of the npm package runs.
pub(crate) fn npm_only(what: &str, command: &str) -> Problem {
    let message = format!("{what} is part of the npm package. Install that, and run `npx --no askbook {command}`.");
    Problem::new("npm_only", message)
}

/// Ends the name of a file that is still being written.
pub(crate) const TEMPORARY_SUFFIX: &str = ".askbook-tmp";

/// Writes a file so that other processes, and the next run after a crash, see all of it or none.
pub(crate) fn write_whole(files: &impl Files, path: &str, bytes: &[u8]) -> io::Result<()> {
    let temporary = format!("{path}.{}{TEMPORARY_SUFFIX}", files.unique());
    let written = files.write(&temporary, bytes).and_then(|()| files.rename(&temporary, path));
    written.inspect_err(|_| drop(files.remove(&temporary)))
}

/// Like [`write_whole`], but leaves an equal file alone, so that a watcher or a sync sees no change.
pub(crate) fn write_if_changed(files: &impl Files, path: &str, bytes: &[u8]) -> io::Result<()> {
    if files.read(path).is_ok_and(|earlier| earlier == bytes) {
        return Ok(());
    }
    write_whole(files, path, bytes)
}

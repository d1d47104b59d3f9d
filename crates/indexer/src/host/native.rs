//! The host of the native command. Its async methods block, so any executor will do.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use askbook_chat::Fault;
use askbook_protocol::Problem;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::{EmbeddingJob, Entry, Files, Host, Request, Response};

/// The operating system.
#[derive(Debug, Clone, Copy, Default)]
pub struct Native;

impl Files for Native {
    fn entry(&self, path: &str) -> io::Result<Entry> {
        fs::metadata(path).map(|found| match found.file_type() {
            kind if kind.is_dir() => Entry::Folder,
            kind if kind.is_file() => Entry::File { size: found.len() },
            _ => Entry::Other,
        })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(fs::canonicalize(path)?.to_string_lossy().into_owned())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path != "-" {
            return fs::read(path);
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(crate::paths::parent(path))?;
        fs::write(path, bytes)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn unique(&self) -> u32 {
        // Process ids repeat between containers that share a cache.
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id()) as u32
    }
}

impl Host for Native {
    type Body = ureq::BodyReader<'static>;

    fn env(&self, name: &str) -> Option<String> {
        env::var(name).ok().filter(|value| !value.is_empty())
    }

    fn user_cache_folder(&self) -> String {
        let in_home = |folder| env::home_dir().map(|home| home.join(folder));
        let folder = match env::consts::OS {
            "windows" => in_home("AppData/Local"),
            "macos" => in_home("Library/Caches"),
            _ => in_home(".cache"),
        };
        folder.unwrap_or_else(env::temp_dir).to_string_lossy().into_owned()
    }

    fn now_ms(&self) -> f64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
    }

    fn cores(&self) -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }

    fn print(&self, text: &str) {
        let mut output = io::stdout().lock();
        match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
            Ok(()) => {}
            // The reader, such as `head`, has seen enough. A parent such as Node reads through a socket, which resets.
            Err(error) if matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset) => {
                std::process::exit(0)
            }
            Err(error) => {
                self.log(&format!("error: cannot write the output: {error}\n"));
                std::process::exit(1);
            }
        }
    }

    fn log(&self, text: &str) {
        // There is nowhere left to report a failure to.
        drop(io::stderr().write_all(text.as_bytes()));
    }

    fn log_is_terminal(&self) -> bool {
        io::stderr().is_terminal()
    }

    async fn sleep(&self, ms: u32) {
        thread::sleep(Duration::from_millis(ms.into()));
    }

    async fn send(&self, request: &Request<'_>) -> Result<Response<Self::Body>, Fault> {
        let agent = if request.method == "GET" { shared_agent(request)? } else { new_agent(request)? };
        let head = ureq::http::Request::builder().method(request.method).uri(request.url);
        let head = request.headers.iter().fold(head, |head, (name, value)| head.header(*name, value));
        let reply = match request.body {
            Some(body) => head.body(body).map(|request| agent.run(request)),
            None => head.body(()).map(|request| agent.run(request)),
        };
        let (head, body) = reply.map_err(|error| fault(error.into()))?.map_err(fault)?.into_parts();
        let headers = head
            .headers
            .iter()
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
        Ok(Response { status: head.status.as_u16(), headers: headers.collect(), body: body.into_reader() })
    }

    async fn receive(&self, body: &mut Self::Body) -> Result<Option<Vec<u8>>, Fault> {
        let mut bytes = vec![0; 1 << 16];
        let length = body.read(&mut bytes).map_err(|error| fault(error.into()))?;
        bytes.truncate(length);
        Ok((length > 0).then_some(bytes))
    }

    async fn embed(&self, job: &EmbeddingJob<'_>, done: &mut dyn FnMut(usize, Vec<f32>)) -> Result<(), Problem> {
        let next = &AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, job.threads.min(job.texts.len())) {
                scope.spawn(move || {
                    loop {
                        let at = next.fetch_add(1, Ordering::Relaxed);
                        if job.texts.get(at).is_none_or(|text| sender.send((at, job.encoder.embed(text))).is_err()) {
                            break;
                        }
                    }
                });
            }
            receiver.into_iter().for_each(|(at, vector)| done(at, vector));
        });
        Ok(())
    }
}

fn new_agent(request: &Request) -> Result<ureq::Agent, Fault> {
    let timeout = Some(Duration::from_millis(request.timeout_ms.into()));
    let mut config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(request.proxy.map(ureq::Proxy::new).transpose().map_err(fault)?)
        .timeout_resolve(timeout)
        .timeout_connect(timeout)
        .timeout_per_read(timeout)
        .timeout_per_write(timeout);
    if [request.url, request.proxy.unwrap_or_default()].iter().any(|url| !url.is_empty() && !url.starts_with("http:")) {
        config = config.tls_config(TLS.clone());
    }
    Ok(config.build().new_agent())
}

/// Keeps connections open, since an index is many small files. Only a GET can be repeated if one has gone stale.
fn shared_agent(request: &Request) -> Result<ureq::Agent, Fault> {
    type Settings = (bool, Option<String>, u32);
    thread_local!(static AGENTS: RefCell<BTreeMap<Settings, ureq::Agent>> = const { RefCell::new(BTreeMap::new()) });
    let settings = (request.url.starts_with("http:"), request.proxy.map(Into::into), request.timeout_ms);
    AGENTS.with_borrow_mut(|agents| match agents.get(&settings) {
        Some(agent) => Ok(agent.clone()),
        None => Ok(agents.entry(settings).or_insert(new_agent(request)?).clone()),
    })
}

/// Trusts the system's certificates, or Mozilla's on a system that has none.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs no long C build")]
static TLS: LazyLock<TlsConfig> = LazyLock::new(|| {
    let system = rustls_native_certs::load_native_certs().certs;
    let system: Vec<_> = system.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(if system.is_empty() { RootCerts::WebPki } else { RootCerts::new_with_certs(&system) })
        .build()
});

fn fault(error: ureq::Error) -> Fault {
    match error {
        ureq::Error::Timeout(_) => Fault::TimedOut,
        ureq::Error::Io(error) => Fault::Network(error.to_string()),
        error => Fault::Network(error.to_string()),
    }
}

//! Lets one build at a time write to a folder.
//!
//! Node has no file locks, and the two commands must exclude each other, so the lock is made of plain files. A build
//! writes a claim and then lists the folder. Of two that do so at once, at least one sees the other's, and steps back.

use std::collections::BTreeMap;
use std::io;

use crate::host::Host;
use crate::paths;

const CLAIM_PREFIX: &str = ".askbook-lock-";
/// How often the holder changes its claim, to show that it is alive.
const RENEWAL_MS: f64 = 500.0;
/// A claim that has not changed for this long was left by a killed build. Only the waiting build's clock counts.
const STALE_MS: u32 = 10_000;

/// The right to write to a folder, until it is dropped.
pub struct Lock<'a, H: Host> {
    host: &'a H,
    claim: String,
    renewed_ms: f64,
}

impl<'a, H: Host> Lock<'a, H> {
    /// Waits until no other build is writing to `folder`.
    pub async fn acquire(host: &'a H, folder: &str) -> io::Result<Self> {
        let claim = paths::join(folder, &format!("{CLAIM_PREFIX}{:08x}", host.unique()));
        let mut lock = Self { host, claim, renewed_ms: 0.0 };
        // How long each claim has had its content.
        let mut ages = BTreeMap::<_, u32>::new();
        loop {
            lock.write_claim()?;
            if lock.other_claims(folder)?.is_empty() {
                return Ok(lock);
            }
            host.remove(&lock.claim)?;
            loop {
                // Unequal pauses keep two builds from stepping back together for ever.
                let pause_ms = 20 + host.unique() % 100;
                host.sleep(pause_ms).await;
                let other_claims = lock.other_claims(folder)?;
                if other_claims.is_empty() {
                    break;
                }
                for other in other_claims {
                    let age = ages.entry((other.clone(), host.read(&other).ok())).or_default();
                    *age += pause_ms;
                    if *age > STALE_MS {
                        remove_if_exists(host, &other)?;
                    }
                }
            }
        }
    }

    /// Shows that this build is alive. `false` if it stood still for so long that another took the folder over.
    pub fn renew(&mut self) -> bool {
        let is_due = (self.host.now_ms() - self.renewed_ms).abs() > RENEWAL_MS;
        self.host.entry(&self.claim).is_ok() && (!is_due || self.write_claim().is_ok())
    }

    fn write_claim(&mut self) -> io::Result<()> {
        self.renewed_ms = self.host.now_ms();
        self.host.write(&self.claim, self.renewed_ms.to_string().as_bytes())
    }

    fn other_claims(&self, folder: &str) -> io::Result<Vec<String>> {
        let claims = self.host.list(folder)?.into_iter().filter(|name| name.starts_with(CLAIM_PREFIX));
        Ok(claims.map(|name| paths::join(folder, &name)).filter(|claim| *claim != self.claim).collect())
    }
}

impl<H: Host> Drop for Lock<'_, H> {
    fn drop(&mut self) {
        // The next build clears a claim that stays behind.
        drop(self.host.remove(&self.claim));
    }
}

fn remove_if_exists(host: &impl Host, path: &str) -> io::Result<()> {
    host.remove(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

//! Encrypts what a temporary chat leaves in storage.
//!
//! WebCrypto would not do: pages that are not secure lack it, and a page may end while it is awaited. There is no
//! authentication, since whoever can write to that storage can also read the key.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};

/// A secret, and a name for it that is none.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    secret: [u8; 32],
}

impl Key {
    /// Makes one from random bytes.
    pub fn new(name: [u8; 6], secret: [u8; 32]) -> Self {
        Self { name: format!("askbook-{}", BASE64.encode(name)), secret }
    }

    /// Reads what [`Self::secret`] gave.
    pub fn parse(name: &str, secret: &str) -> Option<Self> {
        Some(Self { name: name.into(), secret: BASE64.decode(secret).ok()?.try_into().ok()? })
    }

    pub fn secret(&self) -> String {
        BASE64.encode(self.secret)
    }

    /// `nonce` must be random, and new each time.
    pub fn seal(&self, text: &str, nonce: [u8; 12]) -> String {
        BASE64.encode([&nonce[..], &self.apply(nonce, text.as_bytes())].concat())
    }

    pub fn unseal(&self, sealed: &str) -> Option<String> {
        let bytes = BASE64.decode(sealed).ok()?;
        let (nonce, text) = bytes.split_first_chunk()?;
        String::from_utf8(self.apply(*nonce, text)).ok()
    }

    fn apply(&self, nonce: [u8; 12], bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        ChaCha20::new(&self.secret.into(), &nonce.into()).apply_keystream(&mut bytes);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_key_opens_a_text() {
        let (key, text) = (Key::new([1; 6], [2; 32]), "A private question, ایک نجی سوال");
        let sealed = key.seal(text, [3; 12]);
        assert_eq!(Key::parse(&key.name, &key.secret()).unwrap().unseal(&sealed).unwrap(), text);
        assert_ne!(Key::new([1; 6], [4; 32]).unseal(&sealed).as_deref(), Some(text));
        assert_ne!(key.seal(text, [5; 12])[16..], sealed[16..]);
    }

    #[test]
    fn rubbish_is_neither_a_key_nor_a_text() {
        for rubbish in ["", "AAAA", "not base64", "é"] {
            assert_eq!(Key::parse("name", rubbish), None);
            assert_eq!(Key::new([1; 6], [2; 32]).unseal(rubbish), None);
        }
    }
}

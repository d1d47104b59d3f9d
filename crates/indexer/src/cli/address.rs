//! Reads an argument that names a site or a server.

use url::Url;

use crate::site_url::web_url;

/// The help for an argument that names an index.
pub const INDEX: &str = "The index's folder, or the address of a published site or of one of its pages";

pub fn web_address(text: &str) -> Result<Url, &'static str> {
    web_url(text).ok_or("give an address such as https://book.example.org")
}

//! Reads a flag that names a site or a server.

use url::Url;

pub fn web_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("give an address such as https://book.example.org")
}

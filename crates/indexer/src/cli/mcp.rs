//! `askbook mcp`.

use askbook_protocol::Problem;
use url::Url;

use super::address::{INDEX, web_address};
use crate::host::Host;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = INDEX)]
    index: String,
    /// The site's address, which makes links absolute [default: where the index is published, if that is known]
    #[arg(long, value_name = "URL", value_parser = web_address)]
    site: Option<Url>,
}

pub async fn run(host: &impl Host, Arguments { index, site }: Arguments) -> Result<(), Problem> {
    host.serve_tools(&index, site.as_ref().map(Url::as_str)).await
}

//! `askbook qdrant`.

use std::num::NonZeroUsize;

use askbook_protocol::{Problem, QdrantCollection};
use url::Url;

use super::address::web_address;
use super::progress::ProgressBar;
use super::show;
use crate::host::Host;
use crate::open::open_index;
use crate::qdrant::{Loaded, Server, load};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "INDEX", help = super::address::INDEX)]
    dir: String,
    /// Qdrant's REST address; its key is read from ASKBOOK_QDRANT_KEY
    #[arg(long, value_parser = web_address)]
    url: Url,
    /// The name by which the proxy and the retriever find the book; letters, digits, _ and - only
    #[arg(long, value_name = "NAME")]
    collection: String,
    /// How many passages to send in one request
    #[arg(long, value_name = "N", default_value = "256")]
    batch_size: NonZeroUsize,
}

pub async fn run(host: &impl Host, Arguments { dir, url, collection, batch_size }: Arguments) -> Result<(), Problem> {
    let location = QdrantCollection { endpoint: url.to_string(), collection };
    let (alias, index) = (location.checked_name()?, open_index(host, &dir).await?);
    let mut bar = ProgressBar::new(host);
    let mut progress = |done, total| bar.count_passages("loading", done, total);
    let Loaded { sent, removed } =
        load(&Server::new(host, &url)?, alias, &index, batch_size.get(), &mut progress).await?;
    drop(bar);
    let total = index.manifest().passages as usize;
    let (passages, builds) = (show::count(total, "passage"), show::count(removed, "earlier build"));
    show::text(
        host,
        &format!("{alias} holds {passages}: {sent} sent, {} already there. Removed {builds}.\n", total - sent),
    );
    Ok(())
}

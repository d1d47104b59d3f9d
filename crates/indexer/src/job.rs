//! Builds the index that a program asks the npm package for.

use askbook_core::Problem;
use askbook_protocol::indexing::{IndexJob, Progress, Report};

use crate::{Encoder, Host, IndexOptions, Input};

pub async fn run(host: &impl Host, job: IndexJob, progress: &mut dyn FnMut(Progress)) -> Result<Report, Problem> {
    let input =
        Input::Pages { pages: job.pages, site_folder: job.site_dir, maintain_case: job.maintain_case == Some(true) };
    let options = IndexOptions {
        encoder: job.embeddings.map_or_else(|| Encoder::named(job.model), Encoder::Remote),
        encoder_folder: job.encoder_dir,
        language: job.language,
        cache: job.cache_dir,
        exclude: job.exclude.unwrap_or_default(),
        chunking: job.chunking.unwrap_or_default(),
        ..IndexOptions::new(input, &job.out_dir)
    };
    crate::index(host, &options, progress).await
}

//! The JSON in which the npm package asks for an index. `www/src/indexer/types.ts` documents the fields.

use askbook_core::{ChunkOptions, Problem};

use crate::{Encoder, Host, IndexOptions, Input, Page, Progress, Remote};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Job {
    pages: Vec<Page>,
    out_dir: String,
    site_dir: Option<String>,
    language: Option<String>,
    model: Option<String>,
    embeddings: Option<Remote>,
    encoder_dir: Option<String>,
    cache_dir: Option<String>,
    exclude: Option<Vec<String>>,
    chunking: Option<ChunkOptions>,
    maintain_case: Option<bool>,
}

/// Builds the index that `job` describes, and gives the report as JSON.
pub async fn run(host: &impl Host, job: &str, progress: &mut dyn FnMut(Progress)) -> Result<String, Problem> {
    let invalid =
        |error: serde_json::Error| Problem::new("invalid_option", format!("The indexer's options are wrong: {error}."));
    let job: Job = serde_json::from_str(job).map_err(invalid)?;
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
    serde_json::to_string(&crate::index(host, &options, progress).await?).map_err(invalid)
}

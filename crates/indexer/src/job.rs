//! Builds the index that a program asks the npm package for.

use askbook_protocol::Problem;
use askbook_protocol::indexing::{IndexJob, Progress, Report};

use crate::build::index;
use crate::host::Host;
use crate::options::{Encoder, IndexOptions, Input};
use crate::read::site::{Additions, is_translated, resolve_includes};

pub async fn run(host: &impl Host, job: IndexJob, progress: &mut dyn FnMut(Progress)) -> Result<Report, Problem> {
    let exclude = job.exclude.unwrap_or_default();
    let site_folder = job.site_dir.as_deref().unwrap_or(".");
    let static_url = job.extras.as_ref().map(|extras| extras.base_url.clone());
    let Additions { pages, files, warnings, notes } =
        resolve_includes(host, site_folder, &job.extras.unwrap_or_default(), &exclude)?;
    let pages = [job.pages, pages].concat();
    let language = match job.translation {
        Some(translation) if is_translated(host, site_folder, &pages, &exclude, &translation)? => {
            Some(translation.language)
        }
        _ => job.language,
    };

    let options = IndexOptions {
        input: Input::Pages([pages, files].concat()),
        out: job.out_dir,
        exclude,
        metadata: job.metadata.unwrap_or_default(),
        hidden: job.hidden.unwrap_or_default(),
        site_folder: job.site_dir,
        static_url,
        format: job.format,
        maintain_case: job.maintain_case == Some(true),
        contents: job.contents.unwrap_or_default(),
        versions: job.versions.unwrap_or_default(),
        locales: job.locales.unwrap_or_default(),
        site: job.site,
        llms: job.llms,
        rendered: job.rendered.unwrap_or_default(),
        inherited_no_index: job.inherited_no_index.unwrap_or_default(),
        language,
        chunking: job.chunking.unwrap_or_default(),
        encoder: job.embeddings.map_or_else(|| Encoder::named(job.model), Encoder::Remote),
        encoder_folder: job.encoder_dir,
        cache: job.cache_dir,
        ..IndexOptions::default()
    };
    let mut report = index(host, &options, progress).await.map_err(|mut problem| {
        if problem.code == "no_pages" {
            problem.message.extend(warnings.iter().chain(&notes).map(|detail| format!("\n  {detail}")));
        }
        problem
    })?;
    report.warnings.extend(warnings);
    report.notes.extend(notes);
    Ok(report)
}

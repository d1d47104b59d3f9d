//! Finds the embedding model: in a folder, in the cache or on Hugging Face.

mod checksum;
mod download;
mod hub;

use askbook_encoder::{Model, ModelError};
use askbook_protocol::Problem;
use askbook_protocol::indexing::Progress;
pub use hub::DEFAULT_MODEL;
use hub::{HubModel, REMEDY};

use crate::host::{Entry, Host};
use crate::paths;

/// A model that is ready to use.
pub struct LocalModel {
    pub model: Model,
    pub folder: String,
}

/// What an index calls the model: the last part of its name or folder, so that both give equal bytes.
pub fn short_name(name: &str) -> &str {
    paths::name(name.trim_end_matches(['/', '\\']))
}

/// Gets the model that `name` stands for. `None` if it knows only English and the book is in another language.
pub async fn load(
    host: &impl Host,
    name: &str,
    book_is_english: bool,
    cache: &str,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(Progress),
) -> Result<Option<LocalModel>, Problem> {
    let hub = match (host.entry(name), HubModel::named(name, cache)) {
        (Ok(Entry::Folder), _) => None,
        (_, Some(_)) if !book_is_english && DEFAULT_MODEL.ends_with(name) => return Ok(None),
        (Err(_), Some(hub)) => Some(hub),
        _ => {
            let message = format!("{name} is neither a folder nor the name of a model on Hugging Face. {REMEDY}");
            return Err(Problem::new("model_unreachable", message));
        }
    };
    let folder = hub.as_ref().map_or(name, |hub| &hub.folder);
    let failed = |error: ModelError| {
        if let Some(hub) = &hub
            && !matches!(error, ModelError::Unsupported { .. })
        {
            hub.evict(host);
        }
        problem(name, &error)
    };
    if !book_is_english {
        if let Some(hub) = &hub {
            hub.fetch(host, |file| paths::extension(file) != "safetensors", notes, progress).await?;
        }
        if askbook_encoder::is_english_only(|file| host.read(&paths::join(folder, file)).ok()).map_err(failed)? {
            return Ok(None);
        }
    }
    if let Some(hub) = &hub {
        hub.fetch(host, |_| true, notes, progress).await?;
    }
    let model = Model::from_files(|file| host.read(&paths::join(folder, file)).ok()).map_err(failed)?;
    Ok(Some(LocalModel { model, folder: folder.into() }))
}

fn problem(name: &str, error: &ModelError) -> Problem {
    let code = if matches!(error, ModelError::Unsupported { .. }) { "model_unsupported" } else { "model_invalid" };
    Problem::new(code, format!("cannot use the model {name}: {}. {REMEDY}", error.to_string().trim_end_matches('.')))
}

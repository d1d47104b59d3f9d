//! Loads an index into Qdrant.
//!
//! Each build of a book has a collection of its own, and readers query an alias. The alias moves in one step, once the
//! new collection is whole, so no reader sees half a book or a passage that the book has lost.

mod server;

use askbook_chat::qdrant::{INDEXED_FIELDS, collection_settings, point};
use askbook_core::{FileSource, Index};
use askbook_protocol::Problem;
use serde_json::{Value, json};
pub use server::{KEY_VARIABLE, Server};

use crate::host::Host;

/// What a load did.
pub struct Loaded {
    /// How many passages were sent. The others were there from an earlier run.
    pub sent: usize,
    /// How many collections of other builds were deleted.
    pub removed: usize,
}

/// Makes `alias` lead to the book in `index`. A run that was broken off goes on where it stopped.
pub async fn load(
    server: &Server<'_, impl Host>,
    alias: &str,
    index: &Index<impl FileSource>,
    batch_size: usize,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Loaded, Problem> {
    let existing = names(&server.call("GET", "collections", None).await?["collections"], "name");
    if existing.iter().any(|name| name == alias) {
        let message =
            format!("Qdrant has a collection \"{alias}\" that this command did not make. Choose another name.");
        return Err(Problem::new("qdrant_name_taken", message));
    }
    let prefix = format!("{alias}-askbook-");
    let name = format!("{prefix}{:016x}", askbook_core::content_hash(index.manifest().version.as_bytes()));
    if !existing.contains(&name) {
        let settings = collection_settings(index.manifest().encoder.as_ref().map(|encoder| encoder.dimensions));
        server.call("PUT", &format!("collections/{name}"), Some(settings)).await?;
    }
    for field in INDEXED_FIELDS {
        let index = json!({ "field_name": field, "field_schema": "keyword" });
        server.call("PUT", &format!("collections/{name}/index?wait=true"), Some(index)).await?;
    }
    let sent = fill(server, &name, index, batch_size, progress).await?;
    point_alias(server, alias, &name).await?;

    let is_build = |other: &str| {
        other.strip_prefix(&prefix).is_some_and(|hash| hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok())
    };
    let stale: Vec<_> = existing.iter().filter(|other| **other != name && is_build(other)).collect();
    for other in &stale {
        server.call("DELETE", &format!("collections/{other}"), None).await?;
    }
    Ok(Loaded { sent, removed: stale.len() })
}

/// Sends the passages that the collection lacks, and says how many that was.
async fn fill(
    server: &Server<'_, impl Host>,
    name: &str,
    index: &Index<impl FileSource>,
    batch_size: usize,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<usize, Problem> {
    let count = async |request: Value| {
        let counted = server.call("POST", &format!("collections/{name}/points/count"), Some(request)).await?;
        Ok::<_, Problem>(counted["count"].as_u64().unwrap_or_default() as usize)
    };
    let (total, before) = (index.manifest().passages as usize, count(json!({ "exact": true })).await?);
    if before == total {
        return Ok(0);
    }
    let (export, mut sent) = (index.export().await?, 0);
    for start in (0..total).step_by(batch_size) {
        let numbers = start..start.saturating_add(batch_size).min(total);
        let of_batch = json!({ "exact": true, "filter": { "must": [{ "has_id": Vec::from_iter(numbers.clone()) }] } });
        if before == 0 || count(of_batch).await? < numbers.len() {
            let passages = export.passages(numbers.clone()).await?;
            let points: Vec<_> =
                numbers.clone().zip(&passages).map(|(number, passage)| point(number, passage)).collect();
            server
                .call("PUT", &format!("collections/{name}/points?wait=true"), Some(json!({ "points": points })))
                .await?;
            sent += numbers.len();
        }
        progress(numbers.end, total);
    }
    match count(json!({ "exact": true })).await? {
        stored if stored == total => Ok(sent),
        stored => Err(server::failed(&format!("holds {stored} of {total} passages in {name}"))),
    }
}

async fn point_alias(server: &Server<'_, impl Host>, alias: &str, name: &str) -> Result<(), Problem> {
    let mut actions = Vec::new();
    if names(&server.call("GET", "aliases", None).await?["aliases"], "alias_name").iter().any(|it| it == alias) {
        actions.push(json!({ "delete_alias": { "alias_name": alias } }));
    }
    actions.push(json!({ "create_alias": { "alias_name": alias, "collection_name": name } }));
    server.call("POST", "collections/aliases", Some(json!({ "actions": actions }))).await.map(drop)
}

fn names(list: &Value, field: &str) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(|entry| Some(entry[field].as_str()?.into())).collect()
}

//! The calls behind `book.sessions`.

use wasm_bindgen::JsValue;

use super::{Reply, json, unknown};
use crate::history::{ExportFormat, History};
use crate::js;

pub async fn call(history: &History, method: &str, args: &JsValue) -> Reply {
    let id = js::text(args, "id");
    match method {
        "turn" => json(&history.turn(&id).await?),
        "sessions.list" => json(&history.list(&js::from_js(args)?).await?),
        "sessions.get" => Ok(history.conversation(&id).await?.map_or(JsValue::NULL, |found| found.to_json().into())),
        "sessions.create" => json(&history.create(&js::from_js(args)?, js::get(args, "temporary").is_truthy()).await?),
        "sessions.update" => json(&history.update(&id, &js::field(args, "changes")?).await?),
        "sessions.rate" => json(&history.rate(&id, js::field(args, "rating")?).await?),
        "sessions.delete" => json(&history.delete(&id).await?),
        "sessions.clear" => json(&history.clear().await?),
        "sessions.export" => {
            let format =
                if js::get(args, "format") == "markdown" { ExportFormat::Markdown } else { ExportFormat::Json };
            json(&history.export(format, js::get(args, "sessionId").as_string().as_deref()).await?)
        }
        "sessions.import" => json(&history.import(&js::text(args, "json")).await?),
        "sessions.summary" => json(&history.summary().await?),
        _ => Err(unknown(method)),
    }
}

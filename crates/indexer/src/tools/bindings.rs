//! Hands the tools to `www/src/mcp/server.ts`. A call that fails rejects with an error that has a `code`.

use js_sys::JSON;
use wasm_bindgen::prelude::*;

use super::Tools;
use crate::host::node::{Node, js_error, to_js};

/// As [`Tools`].
#[wasm_bindgen]
pub struct BookTools(Tools<'static, Node>);

#[wasm_bindgen]
impl BookTools {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Node, address: String, site: Option<String>) -> Self {
        // A server lasts as long as its process.
        Self(Tools::new(Box::leak(Box::new(host)), address, site.as_deref()))
    }

    pub fn instructions(&self) -> String {
        self.0.instructions()
    }

    pub fn version() -> String {
        env!("CARGO_PKG_VERSION").into()
    }

    pub fn definitions(&self) -> JsValue {
        to_js(&self.0.definitions())
    }

    pub async fn open(&self) -> Result<(), JsValue> {
        self.0.open().await.map_err(js_error)
    }

    pub async fn prepare(&self) {
        self.0.prepare().await;
    }

    pub async fn call(&self, name: String, arguments: JsValue) -> Result<String, JsValue> {
        let arguments = serde_json::from_str(&String::from(JSON::stringify(&arguments)?)).unwrap_or_default();
        self.0.call(&name, &arguments).await.map_err(js_error)
    }
}

//! The query encoder. It is in a wasm of its own, `crates/embedder`, fetched on demand.

use std::rc::Rc;

use askbook_core::Index;
use askbook_engine::{Encoder, LocalModel, ServiceAccess};
use askbook_fetch::IndexFiles;
use askbook_protocol::{EmbeddingService, Problem};
use wasm_bindgen::prelude::*;

use crate::application::Application;
use crate::transport::Fetch;

pub type BookEncoder = Encoder<IndexFiles, Fetch>;

#[wasm_bindgen]
extern "C" {
    type EmbedderModule;
    #[wasm_bindgen(method)]
    fn create(this: &EmbedderModule) -> QueryEmbedder;

    type QueryEmbedder;
    #[wasm_bindgen(method, js_name = missingParts)]
    fn missing_parts(this: &QueryEmbedder, text: &str) -> Vec<String>;
    #[wasm_bindgen(method, js_name = addPart)]
    fn add_part(this: &QueryEmbedder, name: &str, bytes: &[u8]) -> bool;
    #[wasm_bindgen(method)]
    fn embed(this: &QueryEmbedder, text: &str) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, js_name = countTokens)]
    fn count_tokens(this: &QueryEmbedder, text: &str) -> usize;
    #[wasm_bindgen(method, js_name = knowsWord)]
    fn knows_word(this: &QueryEmbedder, word: &str) -> bool;
    #[wasm_bindgen(method)]
    fn free(this: &QueryEmbedder);
}

/// Makes the encoder that built `index`, if one did.
pub async fn load_encoder(
    index: &Rc<Index<IndexFiles>>,
    service: Option<EmbeddingService>,
    application: &Application,
) -> Result<Option<BookEncoder>, Problem> {
    // A key goes only to the endpoint that came with it, never to one that a downloaded file names.
    let access = service.map(|service| ServiceAccess { endpoint: Some(service.endpoint), api_key: service.api_key });
    let empty_model = async {
        let module: EmbedderModule = application.load_module("embedder").await?;
        Ok(Box::new(Model(module.create())) as Box<dyn LocalModel>)
    };
    Encoder::of(index, access.unwrap_or_default(), Fetch::default(), empty_model).await
}

struct Model(QueryEmbedder);

impl LocalModel for Model {
    fn missing_parts(&self, text: &str) -> Vec<String> {
        self.0.missing_parts(text)
    }

    fn add_part(&mut self, name: &str, bytes: &[u8]) -> bool {
        self.0.add_part(name, bytes)
    }

    fn embed(&self, text: &str) -> Option<Vec<f32>> {
        self.0.embed(text)
    }

    fn count_tokens(&self, text: &str) -> usize {
        self.0.count_tokens(text)
    }

    fn knows_word(&self, word: &str) -> bool {
        self.0.knows_word(word)
    }
}

impl Drop for Model {
    /// The garbage collector cannot see how much of the other wasm's memory a model holds.
    fn drop(&mut self) {
        self.0.free();
    }
}

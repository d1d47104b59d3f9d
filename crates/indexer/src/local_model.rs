//! Gives the engine the query encoder, which here is linked in.

use askbook_encoder::QueryEncoder;
use askbook_engine::LocalModel;

#[derive(Default)]
pub struct LinkedModel(QueryEncoder);

impl LocalModel for LinkedModel {
    fn missing_parts(&self, text: &str) -> Vec<String> {
        self.0.missing_parts(text)
    }

    fn add_part(&mut self, name: &str, bytes: &[u8]) -> bool {
        self.0.add_part(name, bytes).is_ok()
    }

    fn embed(&self, text: &str) -> Option<Vec<f32>> {
        self.0.embed(text).ok()
    }

    fn count_tokens(&self, text: &str) -> usize {
        self.0.count_tokens(text)
    }

    fn knows_word(&self, word: &str) -> bool {
        self.0.knows_word(word)
    }
}

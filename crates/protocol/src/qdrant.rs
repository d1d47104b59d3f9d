//! Where a book is kept in Qdrant.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::problem::{Problem, code};

/// A collection that `askbook qdrant` has loaded.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct QdrantCollection {
    /// The base URL of your proxy, or of a Qdrant server that needs no key.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// The name that `askbook qdrant --collection` was given. It may hold letters, digits, `_` and `-`.
    #[schemars(length(min = 1))]
    pub collection: String,
}

impl QdrantCollection {
    /// The collection's name, if it can stand in an address as it is.
    pub fn checked_name(&self) -> Result<&str, Problem> {
        let name = self.collection.as_str();
        if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            return Ok(name);
        }
        Err(Problem::new(code::INVALID_OPTION, "A collection's name may hold only letters, digits, _ and -."))
    }
}

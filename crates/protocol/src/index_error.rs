//! What can go wrong in building, opening or searching an index.

use crate::problem::Problem;

/// A failure of an index. No failure to read is remembered, so the same call may be tried again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum IndexError {
    #[error("The index file {file} was not found. Check the index's address, and deploy its whole folder.")]
    Missing { file: String },
    #[error("The index file {file} could not be read ({reason}). Check the connection and try again.")]
    Unreachable { file: String, reason: String },
    #[error("A web page came in place of the index file {file}. Check the index's address, and that it is deployed.")]
    WebPage { file: String },
    #[error("The index file {file} is cut short. Try again; if that fails, deploy the index again.")]
    Truncated { file: String },
    #[error("The index file {file} is damaged. Try again; if that fails, build and deploy the index again.")]
    Corrupt { file: String },
    #[error("The index file {file} has format {found}, but this reader knows only up to {known}. Update askbook.")]
    TooNew { file: String, found: u32, known: u32 },
    #[error("{0}")]
    InvalidInput(String),
}

impl IndexError {
    /// The stable name of the failure.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Missing { .. } => "index_missing",
            Self::Unreachable { .. } => "index_unreachable",
            Self::WebPage { .. } => "index_is_html",
            Self::Truncated { .. } => "index_truncated",
            Self::Corrupt { .. } => "index_corrupt",
            Self::TooNew { .. } => "index_too_new",
            Self::InvalidInput(_) => "invalid_input",
        }
    }

    /// `file` is damaged.
    pub fn corrupt(file: &str) -> Self {
        Self::Corrupt { file: file.to_owned() }
    }

    /// The caller gave something that cannot work, as `message` explains.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidInput(message.into())
    }
}

impl From<IndexError> for Problem {
    fn from(error: IndexError) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

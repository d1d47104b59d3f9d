//! How a build tells its caller how far it has come.

/// A slow step of a build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Downloading the model, counted in bytes.
    Download,
    /// Embedding, counted in passages.
    Embed,
}

/// How far a step has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The step.
    pub stage: Stage,
    /// What is done.
    pub done: usize,
    /// What there is to do.
    pub total: usize,
}

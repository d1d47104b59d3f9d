//! When the encoder is downloaded.

use askbook_protocol::{EmbeddingService, EncoderLoading};

/// When the encoder is downloaded, and where a remote one is.
pub struct EncoderPolicy {
    pub loading: EncoderLoading,
    pub consent: Consent,
    pub service: Option<EmbeddingService>,
}

/// When the download waits for the reader's consent.
#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    Never,
    /// Unless an earlier visit has cached the encoder.
    UnlessCached,
    Always,
}

impl Consent {
    /// When a model searches again, keywords find nearly as much as the encoder does, so on a slow link it is not worth its bytes.
    pub fn of(loading: EncoderLoading, saves_data: bool, plans_on_slow_link: bool) -> Self {
        match loading {
            EncoderLoading::Always => Self::Never,
            _ if saves_data => Self::Always,
            EncoderLoading::Auto if plans_on_slow_link => Self::UnlessCached,
            _ => Self::Never,
        }
    }
}

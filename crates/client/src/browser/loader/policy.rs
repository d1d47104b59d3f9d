//! When the encoder is downloaded.

use askbook_protocol::{EmbeddingService, EncoderLoading};

/// When the encoder is downloaded, and where a remote one is.
pub struct EncoderPolicy {
    pub loading: EncoderLoading,
    pub thrift: Thrift,
    pub service: Option<EmbeddingService>,
}

/// What waits for the reader's consent.
#[derive(Clone, Copy, PartialEq)]
pub enum Thrift {
    Nothing,
    /// The encoder, unless an earlier visit has cached it.
    NewEncoder,
    /// The encoder and the vectors.
    Everything,
}

impl Thrift {
    /// With plans, keywords find nearly as much as the encoder does, so on a slow link it is not worth its bytes.
    pub fn of(loading: EncoderLoading, saves_data: bool, plans_on_slow_link: bool) -> Self {
        match loading {
            EncoderLoading::Always => Self::Nothing,
            _ if saves_data => Self::Everything,
            EncoderLoading::Auto if plans_on_slow_link => Self::NewEncoder,
            _ => Self::Nothing,
        }
    }
}

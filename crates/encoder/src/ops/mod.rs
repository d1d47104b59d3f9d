//! The steps of a transformer layer, each a [`Job`](crate::simd::Job) over rows of floats, one row to a token.

mod attention;
mod elementwise;
mod groups;
mod multiply;
mod quantize;
#[cfg(test)]
mod tests;
mod tile;

pub use attention::Attend;
pub use elementwise::{AddAndNormalize, Gelu, Norm};
pub use multiply::Multiply;
pub use quantize::{ByteRows, RoundToBytes, RoundWide, WideRows};

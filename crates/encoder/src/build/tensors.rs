//! Finds BERT's tensors in a safetensors file, and reads their rows as floats on demand.

use std::ops::Range;

use half::{bf16, f16};
use safetensors::tensor::{Dtype, Metadata, SafeTensors};

use super::files::{ModelError, WEIGHTS, invalid, require};
use crate::network::Shape;
use crate::ops::Norm;
use crate::simd::{Block, LANES, floats_mut, zeroed};

/// Where a tensor's values are in the file.
#[derive(Clone)]
pub struct Tensor {
    bytes: Range<usize>,
    dtype: Dtype,
    columns: usize,
}

/// The weight and bias of a linear layer or a normalisation.
pub struct Affine {
    pub weight: Tensor,
    pub bias: Tensor,
}

/// The tensors of a [`Layer`](crate::network::Layer). Several for one linear layer are stacked.
pub struct LayerTensors {
    pub linears: [Vec<Affine>; 4],
    pub norms: [Affine; 2],
}

/// A safetensors file that holds finite values of the right shape for everything that the forward pass needs.
pub struct Tensors {
    file: Vec<u8>,
    pub tokens: Tensor,
    pub positions: Tensor,
    pub segment: Tensor,
    pub norm: Affine,
    pub layers: Vec<LayerTensors>,
}

impl Tensors {
    pub fn new(file: Vec<u8>, shape: &Shape, token_count: usize) -> Result<Self, ModelError> {
        let (header, metadata) = SafeTensors::read_metadata(&file).map_err(|error| invalid(WEIGHTS, error))?;
        let finder = Finder { file: &file, data_start: size_of::<u64>() + header, metadata };
        let Shape { hidden, intermediate, .. } = *shape;
        let layer = |index: usize| {
            let linear =
                |name: &str, rows, columns| finder.linear(&format!("encoder.layer.{index}.{name}"), rows, columns);
            let norm = |name: &str| finder.norm(&format!("encoder.layer.{index}.{name}.LayerNorm"), hidden);
            let projection = |name: &str| linear(&format!("attention.self.{name}"), hidden, hidden);
            Ok(LayerTensors {
                linears: [
                    vec![projection("query")?, projection("key")?, projection("value")?],
                    vec![linear("attention.output.dense", hidden, hidden)?],
                    vec![linear("intermediate.dense", intermediate, hidden)?],
                    vec![linear("output.dense", hidden, intermediate)?],
                ],
                norms: [norm("attention.output")?, norm("output")?],
            })
        };
        Ok(Self {
            tokens: finder.table("embeddings.word_embeddings.weight", token_count, hidden)?,
            positions: finder.table("embeddings.position_embeddings.weight", shape.window, hidden)?,
            segment: finder.table("embeddings.token_type_embeddings.weight", 1, hidden)?,
            norm: finder.norm("embeddings.LayerNorm", hidden)?,
            layers: (0..shape.layers).map(layer).collect::<Result<_, ModelError>>()?,
            file,
        })
    }

    /// All the values of `tensors`, one after another.
    pub fn stack<'a>(&self, tensors: impl IntoIterator<Item = &'a Tensor>) -> Vec<Block> {
        let mut blocks = Vec::new();
        for tensor in tensors {
            let start = blocks.len();
            blocks.resize(start + tensor.bytes.len() / tensor.value_size() / LANES, Block::default());
            widen(&self.file[tensor.bytes.clone()], tensor.dtype, floats_mut(&mut blocks[start..]));
        }
        blocks
    }

    /// The chosen rows of a table, with rows of zeros to fill the last panel.
    pub fn rows(&self, table: &Tensor, rows: impl ExactSizeIterator<Item = usize>) -> Vec<Block> {
        let mut blocks = zeroed(rows.len().next_multiple_of(LANES) * table.columns);
        let size = table.columns * table.value_size();
        for (row, output) in rows.zip(floats_mut(&mut blocks).chunks_exact_mut(table.columns)) {
            widen(&self.file[table.bytes.clone()][row * size..][..size], table.dtype, output);
        }
        blocks
    }

    pub fn read_norm(&self, norm: &Affine) -> Norm {
        Norm { weight: self.stack([&norm.weight]), bias: self.stack([&norm.bias]) }
    }
}

impl Tensor {
    fn value_size(&self) -> usize {
        self.dtype.bitsize() / 8
    }
}

fn widen(bytes: &[u8], dtype: Dtype, output: &mut [f32]) {
    fn convert<const SIZE: usize>(bytes: &[u8], output: &mut [f32], read: impl Fn([u8; SIZE]) -> f32) {
        for (value, &bytes) in output.iter_mut().zip(bytes.as_chunks().0) {
            *value = read(bytes);
        }
    }
    match dtype {
        Dtype::F16 => convert(bytes, output, |bytes| f16::from_le_bytes(bytes).to_f32()),
        Dtype::BF16 => convert(bytes, output, |bytes| bf16::from_le_bytes(bytes).to_f32()),
        _ => convert(bytes, output, f32::from_le_bytes),
    }
}

struct Finder<'a> {
    file: &'a [u8],
    data_start: usize,
    metadata: Metadata,
}

impl Finder<'_> {
    fn linear(&self, name: &str, rows: usize, columns: usize) -> Result<Affine, ModelError> {
        Ok(Affine {
            weight: self.find(&format!("{name}.weight"), &[rows, columns], false)?,
            bias: self.find(&format!("{name}.bias"), &[rows], false)?,
        })
    }

    fn norm(&self, name: &str, width: usize) -> Result<Affine, ModelError> {
        let find = |part: &str| self.find(&format!("{name}.{part}"), &[width], false);
        // Checkpoints converted from TensorFlow keep its names.
        let either = |part, old_name| find(part).or_else(|error| find(old_name).map_err(|_| error));
        Ok(Affine { weight: either("weight", "gamma")?, bias: either("bias", "beta")? })
    }

    /// The first `rows` rows of a table that may have more.
    fn table(&self, name: &str, rows: usize, columns: usize) -> Result<Tensor, ModelError> {
        self.find(name, &[rows, columns], true)
    }

    fn find(&self, name: &str, shape: &[usize], may_be_longer: bool) -> Result<Tensor, ModelError> {
        let info = self.metadata.info(name).or_else(|| self.metadata.info(&format!("bert.{name}")));
        let info = info.ok_or_else(|| invalid(WEIGHTS, format!("it has no tensor {name}")))?;
        let dtype = info.dtype;
        require(matches!(dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16), || format!("{dtype} weights"))?;
        let is_longer = info.shape.first() > shape.first() && info.shape[1..] == shape[1..];
        if info.shape != shape && !(may_be_longer && is_longer) {
            return Err(invalid(WEIGHTS, format!("{name} has the shape {:?} where {shape:?} is needed", info.shape)));
        }
        let (start, value_size) = (self.data_start + info.data_offsets.0, dtype.bitsize() / 8);
        let bytes = start..start + shape.iter().product::<usize>() * value_size;
        if !is_moderate(&self.file[bytes.clone()], dtype, value_size) {
            return Err(invalid(WEIGHTS, format!("{name} holds a value that is huge or not a number")));
        }
        Ok(Tensor { bytes, dtype, columns: shape[shape.len() - 1] })
    }
}

/// Trained weights are far below this limit, and the forward pass cannot overflow on any that are within it.
fn is_moderate(bytes: &[u8], dtype: Dtype, value_size: usize) -> bool {
    const LIMIT: f32 = 1000.0;
    let mut values = [0.0; 1024];
    bytes.chunks(values.len() * value_size).all(|bytes| {
        widen(bytes, dtype, &mut values);
        // Not stopping early lets the compiler use vector instructions.
        values.iter().fold(true, |moderate, value| moderate & (value.abs() <= LIMIT))
    })
}

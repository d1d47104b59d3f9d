//! Measures what each linear layer is given, so that the quantizer knows which errors matter.
//!
//! The sample is fixed rather than taken from the book, so the layers are the same for every book.

use super::model::Model;
use crate::simd::floats;

/// Short questions of many kinds. What matters is mostly the model's own structure, such as a few dimensions that
/// are always large, so the subject and even the language of the sample count for little.
const SAMPLE: &str = include_str!("calibration.txt");

/// The mean and variance of each input column of a linear layer.
pub struct InputStatistics {
    pub means: Vec<f32>,
    pub variances: Vec<f32>,
}

/// The statistics of every linear layer, in the order that they run.
pub fn measure(model: &Model) -> Vec<InputStatistics> {
    let network = model.byte_network();
    let widths = (0..model.shape.layers).flat_map(|_| model.shape.linear_sizes().map(|(_, columns)| columns));
    let mut moments: Vec<Vec<[f32; 2]>> = widths.map(|columns| vec![[0.0; 2]; columns]).collect();
    let token_rows = |id: u32, output: &mut [_]| {
        let row = model.tensors.rows(&model.tensors.tokens, [id as usize].into_iter());
        output.copy_from_slice(&row[..output.len()]);
    };

    let mut tokens = 0.0;
    for ids in SAMPLE.lines().flat_map(|line| model.query_frame.windows(&model.tokenize(line), model.shape.window)) {
        tokens += ids.len() as f32;
        let mut linears = moments.iter_mut();
        network.forward(&ids, &token_rows, &mut |input| {
            let columns = linears.next().expect("each linear layer runs once");
            for row in floats(input).chunks_exact(columns.len()) {
                for ([sum, squares], value) in columns.iter_mut().zip(row) {
                    *sum += value;
                    *squares += value * value;
                }
            }
        });
    }

    let summarize = |[sum, squares]: [f32; 2]| {
        let mean = sum / tokens;
        (mean, (squares / tokens - mean * mean).max(0.0))
    };
    let per_linear = moments.into_iter().map(|columns| columns.into_iter().map(summarize).unzip());
    per_linear.map(|(means, variances)| InputStatistics { means, variances }).collect()
}

//! Each operation, on seeded random shapes and values: each kernel that the processor has must give the portable
//! kernel's bits, which must be close to the textbook formula in `f64`.

use fastrand::Rng;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::*;
use crate::matrix::{Linear, Matrix, SPAN, Weights, group_of};
use crate::simd::{Block, Kernel, LANES, floats, floats_mut, ones, run_portable, zeroed};

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Runs a job on every kernel, each with its own copy of `$start`, and gives the output that they agree on.
macro_rules! on_all {
    ($start:expr, |$output:ident| $job:expr) => {
        on_all!(run, $start, |$output| $job)
    };
    ($method:ident, $start:expr, |$output:ident| $job:expr) => {{
        let mut portable = $start;
        let $output = &mut portable;
        run_portable($job);
        // Debug output tells apart all floats, the two zeros included.
        let expected = format!("{portable:?}");
        for kernel in Kernel::available() {
            let mut actual = $start;
            let $output = &mut actual;
            kernel.$method($job);
            assert!(format!("{actual:?}") == expected, "{kernel:?} disagrees with the portable kernel");
        }
        portable
    }};
}

fn for_each_seed(check: impl Fn(&mut Rng)) {
    (0..60).for_each(|seed| check(&mut Rng::with_seed(seed)));
}

/// Values within `size` of zero, but for a few zeros and a few outliers.
fn random(rng: &mut Rng, count: usize, size: f32) -> Vec<Block> {
    let mut blocks = zeroed(count);
    floats_mut(&mut blocks).fill_with(|| {
        let stretch = [0.0, 8.0].get(rng.usize(..50)).unwrap_or(&1.0);
        (2.0 * rng.f32() - 1.0) * size * stretch
    });
    blocks
}

fn rows(blocks: &[Block], width: usize) -> Vec<Vec<f64>> {
    floats(blocks).chunks(width).map(|row| row.iter().copied().map(f64::from).collect()).collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

fn round(input: &[Block], column_scales: &[Block]) -> ByteRows {
    on_all!(ByteRows::default(), |output| RoundToBytes { input, column_scales, largest: i8::MAX, output })
}

/// The product that all kernels agree on, in 16 bits and on bytes.
fn multiply(input: &ByteRows, linear: &Linear) -> Vec<Block> {
    let start = zeroed(input.scales.len() * linear.bias.len() * LANES);
    on_all!(start.clone(), |output| Multiply { input, linear, output });
    on_all!(run_on_bytes, start.clone(), |output| Multiply { input, linear, output })
}

/// An emulator that lacked the instructions would let the other tests pass without running them.
#[cfg(not(target_arch = "wasm32"))]
#[test]
fn the_kernels_include_any_that_is_demanded() {
    let names: Vec<String> = Kernel::available().map(|kernel| format!("{kernel:?}")).collect();
    let demanded = std::env::var("ASKBOOK_TEST_KERNEL").unwrap_or("Portable".into());
    assert!(names.contains(&format!("Kernel({demanded})")), "{demanded} is not among {names:?}");
}

/// The numbers that a row of bytes stands for.
fn restored(rounded: &ByteRows, row: usize) -> Vec<f64> {
    let spans = rounded.spans.iter().skip(row).step_by(rounded.scales.len());
    let integers = spans.flat_map(|span| {
        let bytes = span.steps.as_flattened().iter().enumerate();
        bytes.map(|(column, &byte)| i16::from(byte) * span.multipliers[group_of(column)])
    });
    integers.map(|integer| f64::from(integer) * f64::from(rounded.scales[row])).collect()
}

/// How far `rounded` is from `exact`, as a share of its length.
fn rounding_error(exact: &[f64], rounded: &[f64]) -> f64 {
    let errors: Vec<f64> = exact.iter().zip(rounded).map(|(exact, rounded)| exact - rounded).collect();
    (dot(&errors, &errors) / (dot(exact, exact) + 1e-24)).sqrt()
}

/// Rounding must move the input little, and the product of what is left must be exact.
fn check_product(input: &[Block], linear: &Linear) {
    let (columns, outputs) = (linear.matrix.columns, linear.bias.len() * LANES);
    let rounded = round(input, &linear.input_scales);
    let actual = rows(&multiply(&rounded, linear), outputs);

    let mut weights = zeroed(outputs * columns);
    for (index, row) in weights.chunks_mut(columns / LANES).enumerate() {
        linear.matrix.read_row(index, row);
    }
    let weights = rows(&weights, columns);
    for (index, (input, actual)) in rows(input, columns).iter().zip(actual).enumerate() {
        let exact: Vec<f64> = input.iter().zip(floats(&linear.input_scales)).map(|(a, &b)| a * f64::from(b)).collect();
        let input = restored(&rounded, index);
        assert_close(rounding_error(&exact, &input), 0.0, 0.02);
        for ((weights, &bias), actual) in weights.iter().zip(floats(&linear.bias)).zip(actual) {
            let tolerance = 1e-6 * (1.0 + (dot(&input, &input) * dot(weights, weights)).sqrt());
            assert_close(actual, dot(&input, weights) + f64::from(bias), tolerance);
        }
    }
}

fn packed(rng: &mut Rng, outputs: usize, columns: usize) -> Linear {
    let spans = (0..outputs * columns / (LANES * SPAN)).map(|_| std::array::from_fn(|_| rng.u8(..)));
    let weights = Weights::Packed(spans.collect());
    Linear {
        input_scales: random(rng, columns, 2.0),
        matrix: Matrix { columns, scales: random(rng, outputs, 0.001), weights },
        bias: random(rng, outputs, 1.0),
    }
}

#[test]
fn packed_products_are_right() {
    for_each_seed(|rng| {
        let (tokens, outputs, columns) = (rng.usize(1..20), LANES * rng.usize(1..4), SPAN * rng.usize(1..5));
        let mut input = random(rng, tokens * columns, 3.0);
        floats_mut(&mut input)[..columns].fill(0.0);
        check_product(&input, &packed(rng, outputs, columns));
    });
}

#[test]
fn kernels_agree_when_damaged_weights_overflow() {
    for_each_seed(|rng| {
        let linear = packed(rng, LANES, 8192);
        let mut input = zeroed(8192);
        linear.matrix.read_row(0, &mut input);
        multiply(&round(&input, &ones(8192)), &linear);
    });
}

/// A row times itself is the largest sum that the integers can be asked to hold.
#[cfg(feature = "build")]
#[test]
fn quantized_weights_never_overflow() {
    use crate::build::quantize::{pack_table, round_to_bytes};
    for_each_seed(|rng| {
        let columns = SPAN << rng.usize(..8);
        let size = 10_f32.powi(rng.i32(-3..3));
        let mut weights = random(rng, LANES * columns, size);
        floats_mut(&mut weights)[..columns].fill(size);
        floats_mut(&mut weights)[columns + 1..2 * columns].fill(0.0);
        let bytes = round_to_bytes([weights.clone()].into_iter(), LANES, columns);
        for (matrix, error) in [(bytes, 0.04), (pack_table(&weights, columns), 0.2)] {
            let mut rounded = zeroed(columns);
            for (index, exact) in rows(&weights, columns).iter().enumerate() {
                matrix.read_row(index, &mut rounded);
                assert_close(rounding_error(exact, &rows(&rounded, columns)[0]), 0.0, error);
            }
            check_product(&weights, &Linear { input_scales: ones(columns), matrix, bias: zeroed(LANES) });
        }
    });
}

#[test]
fn attention_is_right() {
    for_each_seed(|rng| {
        let (tokens, width, heads) = (rng.usize(1..40), 2 * LANES * rng.usize(1..4), 1 << rng.usize(..4));
        let input = random(rng, tokens * 3 * width, 2.0);
        let quantized =
            on_all!(WideRows::default(), |output| RoundWide { input: &input, width: width / LANES, output });
        let actual = on_all!(zeroed(tokens * width), |output| Attend { input: &quantized, heads, output });

        let (input, size) = (rows(&input, 3 * width), width / heads);
        for (query, actual) in input.iter().zip(rows(&actual, width)) {
            for (dimension, actual) in actual.into_iter().enumerate() {
                let head = dimension / size * size;
                let score = |key: &[f64]| dot(&query[head..][..size], &key[width + head..]) / (size as f64).sqrt();
                let weights: Vec<f64> = input.iter().map(|token| score(token).exp()).collect();
                let values: Vec<f64> = input.iter().map(|token| token[2 * width + dimension]).collect();
                assert_close(actual, dot(&weights, &values) / weights.iter().sum::<f64>(), 0.01);
            }
        }
    });
}

#[test]
fn layer_normalisation_is_right() {
    for_each_seed(|rng| {
        let (tokens, width) = (rng.usize(1..6), 2 * LANES * rng.usize(1..8));
        let (input, addend) = (random(rng, tokens * width, 5.0), random(rng, tokens * width, 5.0));
        let norm = &Norm { weight: random(rng, width, 1.0), bias: random(rng, width, 1.0) };
        let actual = on_all!(input.clone(), |rows| AddAndNormalize { rows, addend: &addend, norm, epsilon: 0.5 });

        for ((input, addend), actual) in rows(&input, width).iter().zip(rows(&addend, width)).zip(rows(&actual, width))
        {
            let mean = input.iter().chain(&addend).sum::<f64>() / width as f64;
            let centred: Vec<f64> = input.iter().zip(addend).map(|(a, b)| a + b - mean).collect();
            let deviation = (dot(&centred, &centred) / width as f64 + 0.5).sqrt();
            for (index, actual) in actual.into_iter().enumerate() {
                let [weight, bias] = [&norm.weight, &norm.bias].map(|blocks| f64::from(floats(blocks)[index]));
                assert_close(actual, centred[index] / deviation * weight + bias, 1e-4);
            }
        }
    });
}

#[test]
fn gelu_is_right() {
    // The midpoint rule on the normal density, since the standard library has no `erf`.
    let distribution = |x: f64| {
        let step = x / 1000.0;
        let density = |index: u32| (-((f64::from(index) + 0.5) * step).powi(2) / 2.0).exp();
        0.5 + (0..1000).map(density).sum::<f64>() * step / std::f64::consts::TAU.sqrt()
    };
    for_each_seed(|rng| {
        let input = random(rng, 64, 6.0);
        let actual = on_all!(input.clone(), |output| Gelu(output));
        for (&x, &actual) in floats(&input).iter().zip(floats(&actual)) {
            assert_close(actual.into(), f64::from(x) * distribution(x.into()), 2e-4);
        }
    });
}

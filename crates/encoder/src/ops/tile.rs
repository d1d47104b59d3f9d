//! The innermost loop: integer dot products of many rows with the sixteen lanes of a panel.

use crate::simd::{Pairs, Vector};

/// Calls `emit` with the number and the sixteen dot products, as floats, of each row of `inputs` in order.
/// Rows are as long as `panel`.
#[inline(always)]
pub fn products<V: Vector, const ROWS: usize>(inputs: &[[i16; 2]], panel: &[Pairs], mut emit: impl FnMut(usize, V)) {
    let mut row = tiles::<V, ROWS>(0, inputs, panel, &mut emit);
    if ROWS > 2 {
        row = tiles::<V, 2>(row, inputs, panel, &mut emit);
    }
    tiles::<V, 1>(row, inputs, panel, &mut emit);
}

/// Takes `ROWS` rows at a time from `row` on, with their sums in registers. Returns the first row left over.
#[inline(always)]
fn tiles<V: Vector, const ROWS: usize>(
    mut row: usize,
    inputs: &[[i16; 2]],
    panel: &[Pairs],
    emit: &mut impl FnMut(usize, V),
) -> usize {
    let depth = panel.len();
    while let Some(rows) = inputs.get(row * depth..(row + ROWS) * depth) {
        let mut tile = [V::splat(0.0); ROWS];
        for (step, weights) in panel.iter().enumerate() {
            let weights = V::load_pairs(weights);
            for (offset, sums) in tile.iter_mut().enumerate() {
                // A bounds check here makes V8 spill the sums, which costs a fifth of the speed.
                // SAFETY: `rows` holds ROWS * depth pairs, `offset` is less than ROWS and `step` is less than `depth`.
                let input = unsafe { *rows.get_unchecked(offset * depth + step) };
                *sums = sums.add_dots(V::splat_pair(input), weights);
            }
        }
        for sums in tile {
            emit(row, sums.integers_to_floats());
            row += 1;
        }
    }
    row
}

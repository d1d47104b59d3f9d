//! The innermost loop: dot products of many rows with the sixteen columns of a panel.

use crate::simd::{Block, Pairs, Vector};

/// One step along a panel's depth: floats, or pairs of integers.
pub trait Step {
    /// What a row holds for each step.
    type Input: Copy;
    fn load<V: Vector>(&self) -> V;
    fn accumulate<V: Vector>(sums: V, input: Self::Input, step: V) -> V;
}

impl Step for Block {
    type Input = f32;
    #[inline(always)]
    fn load<V: Vector>(&self) -> V {
        V::load(self)
    }
    #[inline(always)]
    fn accumulate<V: Vector>(sums: V, input: f32, step: V) -> V {
        sums.add(V::splat(input).mul(step))
    }
}

impl Step for Pairs {
    type Input = [i16; 2];
    #[inline(always)]
    fn load<V: Vector>(&self) -> V {
        V::load_pairs(self)
    }
    #[inline(always)]
    fn accumulate<V: Vector>(sums: V, input: [i16; 2], step: V) -> V {
        sums.add_dots(V::splat_pair(input), step)
    }
}

/// Calls `emit` with the number and the sixteen dot products of each row of `inputs`, in order.
/// Rows are as long as `panel`.
#[inline(always)]
pub fn products<V: Vector, const ROWS: usize, S: Step>(
    inputs: &[S::Input],
    panel: &[S],
    mut emit: impl FnMut(usize, V),
) {
    let mut row = tiles::<V, ROWS, S>(0, inputs, panel, &mut emit);
    if ROWS > 2 {
        row = tiles::<V, 2, S>(row, inputs, panel, &mut emit);
    }
    tiles::<V, 1, S>(row, inputs, panel, &mut emit);
}

/// Takes `ROWS` rows at a time from `row` on, with their sums in registers. Returns the first row left over.
#[inline(always)]
fn tiles<V: Vector, const ROWS: usize, S: Step>(
    mut row: usize,
    inputs: &[S::Input],
    panel: &[S],
    emit: &mut impl FnMut(usize, V),
) -> usize {
    let depth = panel.len();
    while (row + ROWS) * depth <= inputs.len() {
        let rows: [&[S::Input]; ROWS] = std::array::from_fn(|offset| &inputs[(row + offset) * depth..][..depth]);
        let mut tile = [V::splat(0.0); ROWS];
        for index in 0..depth {
            let step = panel[index].load();
            for (sums, row) in tile.iter_mut().zip(rows) {
                *sums = S::accumulate(*sums, row[index], step);
            }
        }
        for sums in tile {
            emit(row, sums);
            row += 1;
        }
    }
    row
}

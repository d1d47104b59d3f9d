//! The innermost 16-bit loop: integer dot products of many rows with the sixteen lanes of a panel.

use crate::simd::{Block, Job, Pairs, Vector};

/// Writes the sixteen dot products of each row of `inputs`, as floats. Rows are as long as `panel`.
pub struct Products<'a> {
    pub inputs: &'a [[i16; 2]],
    pub panel: &'a [Pairs],
    pub output: &'a mut [Block],
}

impl Job for Products<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(mut self) {
        let mut row = self.tiles::<V, ROWS>(0);
        if ROWS > 2 {
            row = self.tiles::<V, 2>(row);
        }
        self.tiles::<V, 1>(row);
    }
}

impl Products<'_> {
    /// Takes `ROWS` rows at a time from `row` on, with their sums in registers. Returns the first row left over.
    #[inline(always)]
    fn tiles<V: Vector, const ROWS: usize>(&mut self, mut row: usize) -> usize {
        let (inputs, panel, depth) = (self.inputs, self.panel, self.panel.len());
        while let Some(rows) = inputs.get(row * depth..(row + ROWS) * depth) {
            let mut tile = [V::splat(0.0); ROWS];
            for (step, weights) in panel.iter().enumerate() {
                let weights = V::load_pairs(weights);
                for (offset, sums) in tile.iter_mut().enumerate() {
                    // A bounds check here makes V8 spill the sums, which costs a fifth of the speed.
                    // SAFETY: `rows` holds ROWS * depth pairs, `offset` is under ROWS and `step` is under `depth`.
                    let input = unsafe { *rows.get_unchecked(offset * depth + step) };
                    *sums = sums.add_dots(V::splat_pair(input), weights);
                }
            }
            for (sums, output) in tile.into_iter().zip(&mut self.output[row..row + ROWS]) {
                *output = sums.integers_to_floats().store();
            }
            row += ROWS;
        }
        row
    }
}

//! Works out which cell covers each place of a table.

/// No cell is merged past this column.
const MAX_MERGED_COLUMNS: usize = 100;

/// How many rows and columns a cell covers.
#[derive(Clone, Copy)]
pub struct CellShape {
    /// Its `rowspan`.
    pub rows: u32,
    /// Its `colspan`.
    pub columns: u32,
    /// Whether it is a `<th>`.
    pub is_header: bool,
}

impl Default for CellShape {
    fn default() -> Self {
        Self { rows: 1, columns: 1, is_header: false }
    }
}

/// What stands in one column of a row.
pub enum Slot<T> {
    /// A cell that starts here.
    Own(T),
    /// A merged cell that starts above or to the left.
    Repeated(T),
    /// No cell.
    Empty,
}

/// One group of rows, such as a `<tbody>`. No cell reaches into the next.
pub struct Grid<T> {
    /// For each column, the last cell in it, and the row before which that ends.
    above: Vec<(T, usize)>,
    row: usize,
}

impl<T: Clone> Grid<T> {
    /// A group with no rows yet.
    pub fn empty() -> Self {
        Self { above: Vec::new(), row: 0 }
    }

    /// The slots of the next row, which has these cells of its own.
    pub fn next_row(&mut self, cells: impl Iterator<Item = (T, CellShape)>) -> Vec<Slot<T>> {
        let mut slots = Vec::new();
        for (cell, shape) in cells {
            while let Some(carried) = self.carried(slots.len()) {
                slots.push(carried);
            }
            let room = MAX_MERGED_COLUMNS.saturating_sub(slots.len());
            let covering = (cell.clone(), self.row.saturating_add(shape.rows as usize));
            for offset in 0..room.min(shape.columns as usize).max(1) {
                match self.above.get_mut(slots.len()) {
                    Some(column) => *column = covering.clone(),
                    None if room > 0 => self.above.push(covering.clone()),
                    None => {}
                }
                slots.push(if offset == 0 { Slot::Own(cell.clone()) } else { Slot::Repeated(cell.clone()) });
            }
        }
        let width = self.above.iter().rposition(|(_, end)| *end > self.row).map_or(0, |last| last + 1);
        slots.extend((slots.len()..width).map(|column| self.carried(column).unwrap_or(Slot::Empty)));
        self.row += 1;
        slots
    }

    fn carried(&self, column: usize) -> Option<Slot<T>> {
        self.above.get(column).filter(|(_, end)| *end > self.row).map(|(cell, _)| Slot::Repeated(cell.clone()))
    }
}

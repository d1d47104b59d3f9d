//! Works out which cell covers each place of a table.

/// No cell is merged past this column.
const MAX_MERGED_COLUMNS: usize = 100;

/// How many rows and columns a cell covers.
#[derive(Clone, Copy)]
pub struct CellShape {
    pub rows: u32,
    pub columns: u32,
    pub is_header: bool,
}

impl Default for CellShape {
    fn default() -> Self {
        Self { rows: 1, columns: 1, is_header: false }
    }
}

/// What stands in one column of a row.
pub enum Place<T> {
    Own(T),
    /// A merged cell that starts above or to the left.
    Repeated(T),
    Empty,
}

/// One group of rows, such as a `<tbody>`. No cell reaches into the next.
pub struct Grid<T> {
    /// For each column, the last cell in it, and the row before which that ends.
    above: Vec<(T, usize)>,
    row: usize,
}

impl<T: Clone> Grid<T> {
    pub fn empty() -> Self {
        Self { above: Vec::new(), row: 0 }
    }

    /// The places of the next row, which has these cells of its own.
    pub fn next_row(&mut self, cells: impl Iterator<Item = (T, CellShape)>) -> Vec<Place<T>> {
        let mut places = Vec::new();
        for (cell, shape) in cells {
            while let Some(carried) = self.carried(places.len()) {
                places.push(carried);
            }
            let room = MAX_MERGED_COLUMNS.saturating_sub(places.len());
            let covering = (cell.clone(), self.row.saturating_add(shape.rows as usize));
            for offset in 0..room.min(shape.columns as usize).max(1) {
                match self.above.get_mut(places.len()) {
                    Some(column) => *column = covering.clone(),
                    None if room > 0 => self.above.push(covering.clone()),
                    None => {}
                }
                places.push(if offset == 0 { Place::Own(cell.clone()) } else { Place::Repeated(cell.clone()) });
            }
        }
        let width = self.above.iter().rposition(|(_, end)| *end > self.row).map_or(0, |last| last + 1);
        places.extend((places.len()..width).map(|column| self.carried(column).unwrap_or(Place::Empty)));
        self.row += 1;
        places
    }

    fn carried(&self, column: usize) -> Option<Place<T>> {
        self.above.get(column).filter(|(_, end)| *end > self.row).map(|(cell, _)| Place::Repeated(cell.clone()))
    }
}

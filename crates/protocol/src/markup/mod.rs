//! What HTML means for the text. The indexer reads a book by these rules, and the widget a reader's selection.

mod dollars;
mod element;
mod grid;
mod spelling;

pub use dollars::is_formula;
pub use element::{Element, Inline, SECTION_OPT_OUT, has_noindex};
pub use grid::{CellShape, Grid, Slot};
pub use spelling::{spelled, tick_mark};

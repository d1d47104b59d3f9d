//! What HTML means for the text. The indexer reads a book by these rules, and the widget a reader's selection.

mod dollars;
mod element;
mod grid;
mod spelling;

pub use dollars::is_formula;
pub use element::{Element, SECTION_OPT_OUT, Span, has_noindex};
pub use grid::{CellShape, Grid, Place};
pub use spelling::{spelled, tick_mark};

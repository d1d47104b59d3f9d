//! What HTML means for the text. The indexer reads a book by these rules, and the widget a reader's selection.

mod dollars;
mod element;
mod grid;
mod hiding;
mod icons;
mod list;
mod spelling;

pub use dollars::is_formula;
pub use element::{Element, Inline, has_noindex};
pub use grid::{CellShape, Grid, Slot};
pub use hiding::SECTION_OPT_OUT;
pub use icons::is_tick_or_cross;
pub use list::{ListStyle, Numbering};
pub use spelling::{spelled, tick_mark, with_fractions};

//! Lays out a table, merged cells included, so that each value stands under its heading.

use askbook_protocol::markup::{CellShape, Grid, Slot};

use super::links::unmarked;

/// How many bytes of merged cells one page may repeat.
pub const MAX_REPEATED_BYTES: usize = 1_000_000;

#[derive(Default)]
struct Row {
    cells: Vec<(String, CellShape)>,
    /// Which `<thead>`, `<tbody>` or `<tfoot>` it is in.
    group: usize,
    in_head: bool,
}

impl Row {
    fn has_text(&self) -> bool {
        self.cells.iter().any(|(text, _)| !text.is_empty())
    }

    fn has_merged_cells(&self) -> bool {
        self.cells.iter().any(|(_, shape)| shape.rows > 1 || shape.columns > 1)
    }

    fn has_only_headers(&self) -> bool {
        self.cells.iter().all(|(text, shape)| shape.is_header || text.is_empty())
    }
}

/// The open table, if it has rows.
#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    group: usize,
    in_head: bool,
    /// Counted over all the tables of a page.
    pub repeated_bytes: usize,
}

impl Table {
    pub fn start_group(&mut self, is_head: bool) {
        self.group += 1;
        self.in_head = is_head;
    }

    pub fn start_row(&mut self) {
        self.rows.push(Row { cells: Vec::new(), group: self.group, in_head: self.in_head });
    }

    pub fn add_cell(&mut self, text: String, shape: CellShape) {
        if self.rows.is_empty() {
            self.start_row();
        }
        if let Some(row) = self.rows.last_mut() {
            row.cells.push((text, shape));
        }
    }

    /// Closes the table and gives its Markdown, which is empty if it has no text.
    pub fn take(&mut self) -> String {
        let rows = std::mem::take(&mut self.rows);
        self.in_head = false;
        let filled: Vec<&Row> = rows.iter().filter(|row| row.has_text()).collect();
        if filled.len() < 2 {
            // One row is layout, not data.
            let cells = filled.iter().flat_map(|row| &row.cells).map(|(text, _)| text.as_str());
            return cells.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
        }
        let grid = self.grid(&rows);
        let continues_header = |pair: &&[&Row]| {
            pair[1].in_head || (pair[0].has_only_headers() && pair[0].has_merged_cells() && pair[1].has_only_headers())
        };
        let (header, body) =
            grid.split_at(1 + filled[..filled.len() - 1].windows(2).take_while(continues_header).count());
        let header = joined(header);
        let mut lines = vec![format_row(&header), format!("|{}", " --- |".repeat(header.len()))];
        lines.extend(body.iter().map(|row| format_row(row)));
        lines.join("\n")
    }

    /// The rows that have text of their own, with each merged cell in every place that it covers.
    fn grid<'a>(&mut self, rows: &'a [Row]) -> Vec<Vec<&'a str>> {
        let mut lines = Vec::new();
        for group in rows.chunk_by(|a, b| a.group == b.group) {
            let mut grid = Grid::empty();
            for row in group {
                let slots = grid.next_row(row.cells.iter().map(|(text, shape)| (text.as_str(), *shape)));
                let texts = slots.into_iter().map(|slot| match slot {
                    Slot::Own(text) => text,
                    Slot::Repeated(text) => self.repeat(text),
                    Slot::Empty => "",
                });
                if row.has_text() {
                    lines.push(texts.collect());
                }
            }
        }
        lines
    }

    fn repeat<'a>(&mut self, text: &'a str) -> &'a str {
        self.repeated_bytes = self.repeated_bytes.saturating_add(text.len());
        if self.repeated_bytes > MAX_REPEATED_BYTES { "" } else { text }
    }
}

/// One heading for each column, from all the rows of a header.
fn joined(header: &[Vec<&str>]) -> Vec<String> {
    let mut columns: Vec<Vec<&str>> = Vec::new();
    for row in header {
        columns.resize(columns.len().max(row.len()), Vec::new());
        for (column, text) in columns.iter_mut().zip(row) {
            if !text.is_empty() && column.last().is_none_or(|above| unmarked(above) != unmarked(text)) {
                column.push(text);
            }
        }
    }
    columns.iter().map(|parts| parts.join(" ")).collect()
}

fn format_row(cells: &[impl AsRef<str>]) -> String {
    cells.iter().fold("|".to_owned(), |line, cell| line + " " + &cell.as_ref().replace('|', "\\|") + " |")
}

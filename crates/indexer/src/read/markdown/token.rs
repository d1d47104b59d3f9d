//! What the markers in a preprocessed page stand for.

use std::collections::BTreeMap;

use askbook_protocol::markup::{CellShape, Inline, Numbering};

use crate::read::writer::Region;

/// Stands before the number of a [`Token`] in the preprocessed text.
pub const MARKER_START: char = '\u{fdd0}';
/// Stands after it.
pub const MARKER_END: char = '\u{fdd1}';

/// Something that was taken out of the text.
pub enum Token {
    /// Markup that shows nothing.
    Nothing,
    Space,
    /// The edge of a block.
    Break,
    PageBreak,
    /// Text to take as it is.
    Literal(String),
    /// The value of an expression. A heading's anchor is made from the code.
    Computed {
        value: String,
        code: String,
    },
    Code {
        language: String,
        title: String,
        code: String,
    },
    /// A code block whose text is in another file.
    CodeFile {
        language: String,
        title: String,
        specifier: String,
    },
    Math {
        tex: String,
        display: bool,
    },
    Partial {
        specifier: String,
        props: BTreeMap<String, String>,
    },
    /// The props of an OpenAPI component as Markdown, or the file that has them.
    Api(String),
    ApiFile(String),
    /// The paragraph or the section opts out of search.
    Exclude,
    /// The id that a heading asks for.
    Anchor(String),
    /// Text from a component's props starts or ends. It shows, but is no part of a heading's anchor.
    Props {
        starts: bool,
    },
    StartHeading(u8),
    EndHeading(String),
    StartCode,
    EndCode,
    StartSpan(Inline),
    EndSpan(Inline),
    Link,
    /// With its address.
    StartLink(String),
    EndLink,
    Checkbox(bool),
    StartList(Option<Numbering>),
    /// With its own number, if it gives one.
    Item(Option<i64>),
    EndList,
    RowGroup {
        is_head: bool,
    },
    Row,
    Cell(CellShape),
    EndTable,
    StartRegion(Region),
    EndLabel,
    EndRegion,
    Image {
        url: String,
        alt: String,
        caption: String,
    },
    StartFigure,
    EndFigure,
    StartCaption,
    EndCaption,
    /// HTML in which nothing is Markdown.
    Html(String),
}

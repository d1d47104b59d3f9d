//! Which elements part paragraphs, and which never do.

const BLOCKS: &str = "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure \
                      footer form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li main nav ol p pre section summary \
                      table tbody td tfoot th thead tr ul";
const INLINES: &str = "a abbr b br code del em i input ins kbd mark rp rt ruby s small span strike strong sub sup u";

/// Whether the HTML element `name` starts a new paragraph.
pub fn is_block(name: &str) -> bool {
    BLOCKS.split(' ').any(|block| block == name)
}

/// Whether the HTML element `name` is part of a sentence wherever it stands.
pub fn is_inline(name: &str) -> bool {
    INLINES.split(' ').any(|inline| inline == name)
}

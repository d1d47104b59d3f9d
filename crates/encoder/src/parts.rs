//! The query encoder's stored form. The index wraps each part with a magic number and a checksum.
//!
//! | Part | Holds | Fetched |
//! | --- | --- | --- |
//! | `model` | format version, shape, tokenizer, frame and position embeddings | first |
//! | `layer-N` | one transformer layer | next |
//! | `book-tokens` | the token rows that questions about this book most likely need | next |
//! | `tokens-N` | the rows of 128 consecutive token ids | when a question needs one |
//!
//! A token's row is the same in both places, so a question's vector does not depend on the book.

use crate::bytes::ByteReader;
#[cfg(feature = "build")]
use crate::bytes::ByteWriter;
use crate::matrix::{Linear, Matrix};
use crate::network::{Embeddings, Frame, Layer, Pooling, Shape};
use crate::ops::Norm;
use crate::tokenizer::{Characters, Tokenizer, Vocabulary};

const VERSION: usize = 1;

/// The most tokens that may be matched literally, since each is tried at every character.
pub const MAX_LITERALS: usize = 256;

/// How many token rows a shard holds: 27 kB at 384 dimensions.
pub const SHARD_ROWS: usize = 128;

/// The name of the part that is read first.
pub const MODEL_PART: &str = "model";

/// The name of the only part that differs from book to book.
pub const BOOK_PART: &str = "book-tokens";

pub fn layer_name(index: usize) -> String {
    format!("layer-{index}")
}

pub fn shard_name(index: usize) -> String {
    format!("tokens-{index}")
}

/// The contents of [`MODEL_PART`].
pub struct Header {
    pub shape: Shape,
    pub tokenizer: Tokenizer,
    pub frame: Frame,
    pub embeddings: Embeddings,
}

pub fn read_header(bytes: &[u8]) -> Option<Header> {
    ByteReader::whole(bytes, |reader| {
        reader.number().filter(|&version| version == VERSION)?;
        let shape = read_shape(reader)?;
        let tokenizer = read_tokenizer(reader)?;
        let tokens = tokenizer.vocabulary.len();
        let frame = Frame {
            opening: reader.ids(shape.window / 2, tokens)?,
            closing: reader.number().filter(|&id| id < tokens)? as u32,
        };
        let embeddings = Embeddings {
            positions: reader.matrix(shape.window, shape.hidden)?,
            segment: reader.floats(shape.hidden)?,
            norm: read_norm(reader, &shape)?,
        };
        Some(Header { shape, tokenizer, frame, embeddings })
    })
}

#[cfg(feature = "build")]
pub fn write_header(shape: &Shape, tokenizer: &Tokenizer, frame: &Frame, embeddings: &Embeddings) -> Vec<u8> {
    let mut writer = ByteWriter::default();
    writer.number(VERSION);
    write_shape(&mut writer, shape);
    write_tokenizer(&mut writer, tokenizer);
    writer.ids(&frame.opening);
    writer.number(frame.closing as usize);
    writer.matrix(&embeddings.positions);
    writer.floats(&embeddings.segment);
    write_norm(&mut writer, &embeddings.norm);
    writer.0
}

fn read_shape(reader: &mut ByteReader) -> Option<Shape> {
    let shape = Shape {
        hidden: reader.number()?,
        intermediate: reader.number()?,
        heads: reader.number()?,
        layers: reader.number()?,
        window: reader.number()?,
        epsilon: f32::from_bits(reader.number()? as u32),
        pooling: *[Pooling::Mean, Pooling::FirstToken].get(reader.number()?)?,
    };
    shape.is_supported().then_some(shape)
}

#[cfg(feature = "build")]
fn write_shape(writer: &mut ByteWriter, shape: &Shape) {
    let Shape { hidden, intermediate, heads, layers, window, epsilon, pooling } = *shape;
    for number in [hidden, intermediate, heads, layers, window, epsilon.to_bits() as usize, pooling as usize] {
        writer.number(number);
    }
}

fn read_tokenizer(reader: &mut ByteReader) -> Option<Tokenizer> {
    let characters = Characters::new(reader.text()?, reader.text()?)?;
    let vocabulary = Vocabulary::new(reader.text()?.to_owned())?;
    let unknown = reader.number().filter(|&id| id < vocabulary.len())? as u32;
    let literals = reader.ids(MAX_LITERALS, vocabulary.len())?;
    let usable = literals.iter().all(|&id| !vocabulary.token(id).is_empty());
    usable.then_some(Tokenizer { characters, vocabulary, unknown, literals })
}

#[cfg(feature = "build")]
fn write_tokenizer(writer: &mut ByteWriter, tokenizer: &Tokenizer) {
    for table in tokenizer.characters.to_strings() {
        writer.text(&table);
    }
    writer.text(tokenizer.vocabulary.lines());
    writer.number(tokenizer.unknown as usize);
    writer.ids(&tokenizer.literals);
}

fn read_norm(reader: &mut ByteReader, shape: &Shape) -> Option<Norm> {
    Some(Norm { weight: reader.floats(shape.hidden)?, bias: reader.floats(shape.hidden)? })
}

#[cfg(feature = "build")]
fn write_norm(writer: &mut ByteWriter, norm: &Norm) {
    writer.floats(&norm.weight);
    writer.floats(&norm.bias);
}

pub fn read_layer(bytes: &[u8], shape: &Shape) -> Option<Layer> {
    ByteReader::whole(bytes, |reader| {
        let mut linears = Vec::new();
        for (rows, columns) in shape.linear_sizes() {
            linears.push(Linear {
                input_scales: reader.floats(columns)?,
                matrix: reader.matrix(rows, columns)?,
                bias: reader.floats(rows)?,
            });
        }
        Some(Layer { linears: linears.try_into().ok()?, norms: [read_norm(reader, shape)?, read_norm(reader, shape)?] })
    })
}

#[cfg(feature = "build")]
pub fn write_layer(layer: &Layer) -> Vec<u8> {
    let mut writer = ByteWriter::default();
    for linear in &layer.linears {
        writer.floats(&linear.input_scales);
        writer.matrix(&linear.matrix);
        writer.floats(&linear.bias);
    }
    for norm in &layer.norms {
        write_norm(&mut writer, norm);
    }
    writer.0
}

/// Some rows of the token table: the contents of [`BOOK_PART`] or of a shard.
pub struct TokenRows {
    /// Ascending. They are stored as the steps between them, which compress better.
    pub ids: Vec<u32>,
    pub rows: Matrix,
}

pub fn read_token_rows(bytes: &[u8], shape: &Shape, tokens: usize) -> Option<TokenRows> {
    ByteReader::whole(bytes, |reader| {
        let mut ids = reader.ids(tokens, tokens)?;
        for index in 1..ids.len() {
            ids[index] = ids[index].checked_add(ids[index - 1])?;
        }
        Some(TokenRows { rows: reader.matrix(ids.len(), shape.hidden)?, ids })
    })
}

#[cfg(feature = "build")]
pub fn write_token_rows(TokenRows { ids, rows }: &TokenRows) -> Vec<u8> {
    let mut writer = ByteWriter::default();
    let previous = [0].iter().chain(ids);
    writer.ids(&ids.iter().zip(previous).map(|(id, previous)| id - previous).collect::<Vec<_>>());
    writer.matrix(rows);
    writer.0
}

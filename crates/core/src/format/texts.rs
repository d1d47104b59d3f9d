//! Text shards: runs of passages, fetched only when one of them is a hit.

use super::codec::{ByteReader, ByteWriter};
use super::{FIRST_VERSION, SECOND_VERSION, blocks};
use askbook_protocol::{Figure, Heading, PageRange, Passage};

/// The payloads for the index's passages, each with the number of its first. The hashes follow the passages.
pub(crate) fn write(passages: &[&Passage], section_hashes: &[u32], shard_bytes: usize) -> Vec<(usize, Vec<u8>)> {
    let mut shards = Vec::new();
    let (mut first, mut size) = (0, 0);
    for (at, passage) in passages.iter().enumerate() {
        size += passage.text.len() + passage.figures.iter().map(|figure| figure.url.len()).sum::<usize>();
        if size >= shard_bytes || at + 1 == passages.len() {
            let mut writer = ByteWriter::default();
            writer.count(at + 1 - first);
            passages[first..=at].iter().for_each(|passage| write_passage(passage, &mut writer));
            for &hash in &section_hashes[first..=at] {
                writer.number(hash);
            }
            shards.push((first, writer.0));
            (first, size) = (at + 1, 0);
        }
    }
    shards
}

pub(super) fn write_passage(passage: &Passage, writer: &mut ByteWriter) {
    let (first_page, last_page) = passage.pages.as_ref().map_or((0, 0), |pages| (pages.first, pages.last));
    writer.text(&passage.title).text(&passage.chapter).text(&passage.section).text(&passage.url);
    writer.number(passage.start).number(passage.end).number(passage.token_count).number(first_page).number(last_page);
    write_headings(&passage.inner_headings, writer.text(&passage.text));
    blocks::write(&passage.text, &passage.blocks, writer);
    let labels = passage.pages.as_ref().and_then(|pages| pages.labels.as_ref()).map_or(&[][..], |labels| labels);
    writer.count(labels.len());
    for label in labels {
        writer.text(label);
    }
    writer.count(passage.figures.len());
    for Figure { url, alt, caption } in &passage.figures {
        writer.text(url).text(alt).text(caption);
    }
}

pub(super) fn write_headings(headings: &[Heading], writer: &mut ByteWriter) {
    writer.count(headings.len());
    for heading in headings {
        writer.count(heading.offset).number(heading.level).text(&heading.title).text(&heading.anchor);
    }
}

/// The passages of a shard, less what the catalog says of their documents.
pub(crate) fn read(payload: &[u8], version: u32) -> Option<Vec<Passage>> {
    let mut reader = ByteReader(payload);
    let mut passages = reader.list(|reader| read_passage(reader, version))?;
    // A shard may end without them.
    passages.iter_mut().for_each(|passage| passage.section_hash = reader.number());
    Some(passages)
}

pub(super) fn read_passage(reader: &mut ByteReader, version: u32) -> Option<Passage> {
    let mut passage = Passage {
        title: reader.text()?,
        chapter: reader.text()?,
        section: reader.text()?,
        url: reader.text()?,
        start: reader.number()?,
        end: reader.number()?,
        token_count: reader.number()?,
        pages: Some(PageRange { first: reader.number()?, last: reader.number()?, labels: None })
            .filter(|pages| pages.first > 0),
        text: reader.text()?,
        inner_headings: reader.list(read_heading)?,
        ..Passage::default()
    };
    if version > FIRST_VERSION {
        passage.blocks = blocks::read(&passage.text, reader)?;
    }
    if version > SECOND_VERSION {
        let labels = reader.list(ByteReader::text)?.try_into().ok();
        passage.pages = passage.pages.map(|pages| PageRange { labels, ..pages });
        passage.figures =
            reader.list(|reader| Some(Figure { url: reader.text()?, alt: reader.text()?, caption: reader.text()? }))?;
    }
    Some(passage)
}

pub(super) fn read_heading(reader: &mut ByteReader) -> Option<Heading> {
    Some(Heading { offset: reader.number()?, level: reader.number()?, title: reader.text()?, anchor: reader.text()? })
}

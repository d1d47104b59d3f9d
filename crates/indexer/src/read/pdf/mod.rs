//! Reads a PDF. A library interprets its pages; these modules make letters into lines, and lines into paragraphs.

mod boilerplate;
mod letters;
mod lines;
mod paragraphs;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::content::{Content, MAX_PAGE_BYTES};
use super::decode::normalize;
use super::warnings::list_first;
use crate::paths;

const OCR: &str = "give it a text layer with an OCR program such as ocrmypdf";
const REPLACE: &str = "copy or export it again";

/// The text, with a page break after each page, and the title if the file has one.
pub fn read(bytes: Vec<u8>) -> Result<(Content, Option<String>), String> {
    let has = |part: &[u8], mark: &[u8]| part.windows(mark.len()).any(|window| window == mark);
    if !has(&bytes[..bytes.len().min(1024)], b"%PDF-") {
        let is_pointer = bytes.starts_with(b"version https://git-lfs");
        let remedy = if is_pointer { "it is a Git LFS pointer, so run git lfs pull" } else { REPLACE };
        return Err(format!("it is damaged, or no PDF; {remedy}"));
    }
    let is_truncated = !has(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF");
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected | DecryptionError::UnsupportedAlgorithm) => {
            "it is encrypted; save a copy without its password".to_owned()
        }
        _ => format!("it is damaged; {REPLACE}"),
    })?;

    let cache = InterpreterCache::new();
    let (mut pages, mut size) = (Vec::new(), 0);
    let (mut scanned, mut damaged, mut illegible) = (Vec::new(), Vec::new(), Vec::new());
    for (page, number) in pdf.pages().iter().zip(1..) {
        let drawn = letters::draw(page, &cache);
        size += drawn.letters.len() as u64;
        if size > MAX_PAGE_BYTES {
            return Err(format!("it has more than {} MB of text; split it", MAX_PAGE_BYTES / 1_000_000));
        }
        let is_illegible = drawn.unknown_glyphs > drawn.letters.len();
        if drawn.is_damaged {
            damaged.push(number);
        }
        if is_illegible {
            illegible.push(number);
        } else if drawn.has_picture && drawn.letters.is_empty() {
            scanned.push(number);
        }
        pages.push(if is_illegible { Vec::new() } else { lines::assemble(&drawn.letters) });
    }
    let has_text = pages.iter().any(|lines| !lines.is_empty());
    // A cover is often a picture.
    scanned.retain(|&number| !has_text || (number > 1 && number < pages.len()) || pages.len() <= 2);
    let mut warnings = Vec::from_iter(is_truncated.then(|| format!("it is damaged: its end is missing; {REPLACE}")));
    warnings.extend(on_pages(&damaged, &format!("it is damaged, and text is missing; {REPLACE}")));
    warnings.extend(on_pages(&scanned, &format!("it is scanned, with a picture and no text; {OCR}")));
    warnings.extend(on_pages(&illegible, &format!("its fonts do not say which letters they draw; {OCR}")));
    if !has_text {
        return Err(warnings.into_iter().next().unwrap_or_else(|| format!("it has no text; if it is scanned, {OCR}")));
    }

    boilerplate::remove(&mut pages);
    let content = Content { warnings, ..paragraphs::write(&pages) };
    let title = declared_title(&pdf)
        .or_else(|| content.headings.first().filter(|it| it.offset == 0).map(|it| it.title.clone()));
    Ok((content, title))
}

fn on_pages(numbers: &[usize], warning: &str) -> Option<String> {
    let named = list_first(&numbers.iter().map(usize::to_string).collect::<Vec<_>>(), 10);
    (!numbers.is_empty()).then(|| format!("{} {named}: {warning}", if numbers.len() == 1 { "page" } else { "pages" }))
}

/// Programs that are given no title put in the name of their file, or a stand-in.
fn declared_title(pdf: &Pdf) -> Option<String> {
    // The mark at its start makes this decode UTF-16 and UTF-8 too.
    let title = normalize(encoding_rs::WINDOWS_1252.decode(pdf.metadata().title.as_ref()?).0.trim());
    let is_file = matches!(paths::extension(&title).as_str(), "doc" | "docx" | "dvi" | "indd" | "odt" | "pdf" | "tex");
    let is_placeholder = title.to_lowercase().starts_with("untitled") || title.starts_with("Microsoft Word - ");
    (title.contains(char::is_alphanumeric) && !is_file && !is_placeholder).then_some(title)
}

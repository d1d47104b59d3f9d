//! Reads a PDF. A library interprets its pages. `page` makes what each one shows into lines and tables, `boilerplate`
//! takes off what they repeat, and `output` writes the rest.

mod annotations;
mod bands;
mod bidi;
mod boilerplate;
mod canvas;
mod columns;
mod continuation;
mod cost;
mod grids;
mod hyphens;
mod letters;
mod lines;
mod notes;
mod objects;
mod output;
mod page;
mod paragraphs;
mod runs;
mod shapes;
mod spelling;
mod visibility;

use std::collections::BTreeMap;

use cost::{MAX_FILE_COST, MAX_PAGE_COST, Meter};
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use page::{Flaw, PageText};

use super::content::{Content, MAX_PAGE_BYTES};
use super::warnings::list_first;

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

    let mut pages = read_pages(&pdf)?;
    let has_text = pages.iter().any(|page| !page.lines.is_empty());
    let mut warnings = Vec::from_iter(is_truncated.then(|| format!("it is damaged: its end is missing; {REPLACE}")));
    warnings.extend(page_warnings(&pages, has_text));
    if !has_text {
        return Err(warnings.into_iter().next().unwrap_or_else(|| format!("it has no text; if it is scanned, {OCR}")));
    }

    let labels = objects::page_labels(&pdf);
    boilerplate::remove(&mut pages, &labels);
    let mut content = output::write(&pages);
    content.warnings.splice(..0, warnings);
    content.has_hidden_text = pages.iter().any(|page| page.has_hidden_text);
    if labels.iter().zip(1..).any(|(label, number): (_, usize)| *label != number.to_string()) {
        content.annotations.page_labels = labels;
    }
    let title = objects::title(&pdf)
        .or_else(|| content.headings.first().filter(|it| it.offset == 0).map(|it| it.title.clone()));
    Ok((content, title))
}

fn read_pages(pdf: &Pdf) -> Result<Vec<PageText>, String> {
    // All the pages are measured first, so that a file is refused before the work is done.
    let (mut meter, mut total, mut is_affordable) = (Meter::default(), 0, Vec::new());
    for page in pdf.pages().iter() {
        let cost = cost::of_page(page, &mut meter);
        is_affordable.push(cost <= MAX_PAGE_COST);
        total += if cost <= MAX_PAGE_COST { cost } else { 0 };
        if total.max(meter.bytes_read) > MAX_FILE_COST {
            return Err(format!("it has more than {} MB of drawing instructions; split it", MAX_FILE_COST / 1_000_000));
        }
    }
    let cache = InterpreterCache::new();
    let (mut pages, mut size) = (Vec::new(), 0);
    for (page, is_affordable) in pdf.pages().iter().zip(is_affordable) {
        if !is_affordable {
            pages.push(Flaw::TooIntricate.into());
            continue;
        }
        let canvas = canvas::draw(page, &cache);
        let drawn = canvas.drawn;
        let page = page::read(page, canvas).unwrap_or_else(PageText::from);
        // Letters that are not kept have taken their time too.
        size += drawn.max(page.lines.iter().map(|line| line.text.len()).sum()) as u64;
        if size > MAX_PAGE_BYTES {
            return Err(format!("it has more than {} MB of text; split it", MAX_PAGE_BYTES / 1_000_000));
        }
        pages.push(page);
    }
    Ok(pages)
}

/// One for each flaw, with the pages that have it.
fn page_warnings(pages: &[PageText], has_text: bool) -> Vec<String> {
    let mut numbers = BTreeMap::<Flaw, Vec<String>>::new();
    for (page, number) in pages.iter().zip(1..) {
        // A cover is often a picture.
        let is_cover = has_text && pages.len() > 2 && (number == 1 || number == pages.len());
        if let Some(flaw) = page.flaw.filter(|&flaw| !(flaw == Flaw::Scanned && is_cover)) {
            numbers.entry(flaw).or_default().push(number.to_string());
        }
    }
    let warning = |(flaw, numbers): (Flaw, Vec<String>)| {
        let noun = if numbers.len() == 1 { "page" } else { "pages" };
        format!("{noun} {}: {}", list_first(&numbers, 10), message(flaw))
    };
    numbers.into_iter().map(warning).collect()
}

fn message(flaw: Flaw) -> String {
    match flaw {
        Flaw::Damaged => format!("it is damaged, and text is missing; {REPLACE}"),
        Flaw::Scanned => format!("it is scanned, with a picture and no text; {OCR}"),
        Flaw::Illegible => format!("its fonts do not say which letters they draw, so its text is left out; {OCR}"),
        Flaw::UnknownLetters => format!("its fonts do not name some letters, which are given as \u{fffd}; {OCR}"),
        Flaw::IconsInCells => {
            "a table's cell has only a drawing, and was read as empty; type it as a character, such as ✓".into()
        }
        Flaw::DrawnBoxes => {
            "a checkbox is a drawing, so its label was read without its state; type it as ☑ or ☐".into()
        }
        Flaw::TooManyLetters => "it has more than a million letters, so its text is left out; split the page".into(),
        Flaw::TooIntricate => {
            "it draws too much to be read, so its text is left out; export it with its drawings as pictures".into()
        }
    }
}

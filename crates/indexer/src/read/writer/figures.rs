//! Notes a page's pictures, and finds their captions.

use askbook_protocol::{Figure, one_line, shorten};

use super::ContentWriter;

const MAX_TEXT_CHARS: usize = 500;
/// How a caption starts where no element marks it. A number follows.
const CAPTION_WORDS: &[&str] = &["fig", "abb", "рис", "图", "圖", "図", "그림", "شکل", "شكل", "चित्र"];

#[derive(Default)]
pub(super) struct Figures {
    /// Each with the byte at which it stands.
    all: Vec<(usize, Figure)>,
    /// Of the open `<figure>`: the position of its first picture in `all`, and its caption.
    group: (usize, String),
    caption_start: usize,
}

impl Figures {
    /// A picture that has no caption yet takes one such as "Figure 3: …" from the text that follows it.
    pub fn finish(mut self, content: &str) -> Vec<(usize, Figure)> {
        for (byte, figure) in self.all.iter_mut().filter(|(_, figure)| figure.caption.is_empty()) {
            let after = content.get(*byte..).unwrap_or_default().trim_start();
            let after = after.strip_prefix(&figure.alt).unwrap_or(after).trim_start();
            let line: String = after.chars().take_while(|&c| c != '\n').take(2 * MAX_TEXT_CHARS).collect();
            if is_caption(&line) {
                figure.caption = short(&line);
            }
        }
        self.all
    }
}

/// "Figure 3 shows…" is a sentence of the text.
fn is_caption(line: &str) -> bool {
    let Some((word, number)) = line.find(char::is_numeric).map(|at| line.split_at(at)) else { return false };
    let rest = number.trim_start_matches(|c: char| c.is_numeric() || matches!(c, '-' | '.')).trim_start();
    let word = word.trim().to_lowercase();
    !word.contains(' ')
        && CAPTION_WORDS.iter().any(|start| word.starts_with(start))
        && !rest.starts_with(char::is_lowercase)
}

fn short(text: &str) -> String {
    shorten(&one_line(text), MAX_TEXT_CHARS)
}

impl ContentWriter {
    /// Notes a picture, before its alt text is written. `url` is as the page gives it.
    pub fn image(&mut self, url: &str, alt: &str, caption: &str) {
        if !self.line.is_hidden() && !self.in_heading() {
            let has_text = !alt.trim().is_empty() || !self.line.as_str().is_empty();
            let byte = if has_text { self.next_block_start() } else { self.content.len() };
            self.figures.all.push((byte, Figure { url: url.trim().into(), alt: short(alt), caption: short(caption) }));
        }
    }

    /// Opens a group of pictures that share a caption.
    pub fn start_figure(&mut self) {
        self.end_block();
        self.figures.group = (self.figures.all.len(), String::new());
    }

    /// Opens its caption, which is text too.
    pub fn start_caption(&mut self) {
        self.end_block();
        self.figures.caption_start = self.content.len();
    }

    pub fn end_caption(&mut self) {
        self.end_block();
        let start = std::mem::replace(&mut self.figures.caption_start, self.content.len());
        self.figures.group.1 = short(&self.content[start..]);
    }

    pub fn end_figure(&mut self) {
        self.end_block();
        let (first, caption) = std::mem::replace(&mut self.figures.group, (self.figures.all.len(), String::new()));
        if !caption.is_empty() {
            self.figures.all[first..].iter_mut().for_each(|(_, figure)| figure.caption.clone_from(&caption));
        }
    }
}

//! Turns byte offsets into character offsets and page numbers, without counting from the start each time.

pub(super) const PAGE_BREAK: char = '\u{C}';

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    content: &'a str,
    byte: usize,
    pub character: u32,
    pub page: u32,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(content: &'a str) -> Self {
        Self { content, byte: 0, character: 0, page: 1 }
    }

    pub(crate) fn move_to(&mut self, byte: usize) -> Self {
        let step = if byte < self.byte { -1 } else { 1 };
        for c in self.content[self.byte.min(byte)..self.byte.max(byte)].chars() {
            self.character = self.character.wrapping_add_signed(step);
            self.page = self.page.wrapping_add_signed(if c == PAGE_BREAK { step } else { 0 });
        }
        self.byte = byte;
        *self
    }
}

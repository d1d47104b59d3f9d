//! Server-sent events, read from bytes that may be split anywhere.
//!
//! Only whole lines are decoded, so a character is never cut in two.

#[derive(Debug, Default, PartialEq)]
pub(super) struct SseEvent {
    pub name: String,
    pub data: String,
}

#[derive(Default)]
pub(super) struct SseParser {
    line: Vec<u8>,
    after_cr: bool,
    past_first_line: bool,
    /// Its data still has a line feed after every line.
    event: SseEvent,
}

impl SseParser {
    /// Returns the events that these bytes complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<SseEvent> {
        let mut events = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_cr => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_cr = byte == b'\r';
        }
        events
    }

    fn end_line(&mut self) -> Option<SseEvent> {
        let bytes = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&bytes);
        let first = !std::mem::replace(&mut self.past_first_line, true);
        let line = if first { text.strip_prefix('\u{feff}').unwrap_or(&text) } else { &text };
        if line.is_empty() {
            let mut event = std::mem::take(&mut self.event);
            return event.data.pop().map(|_| event);
        }
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "event" => self.event.name = value.into(),
            "data" => self.event.data.extend([value, "\n"]),
            _ => {}
        }
        None
    }
}

//! Decodes a model's reply: OpenAI's format or Anthropic's, streamed or whole.
//!
//! The reply's own shape says which it is, so a proxy may pass either through.

use askbook_core::{is_among, parse_json};
use askbook_protocol::{one_line, shorten};
use serde_json::Value;

use super::sse::{SseEvent, SseParser};
use crate::Ending;
use crate::service::{Failure, Fault, MAX_REPLY_BYTES};

pub(super) enum Output<'a> {
    Text(&'a str),
    Reasoning,
}

type OnOutput<'a> = &'a mut dyn FnMut(Output);

#[derive(Default)]
pub(super) struct Reply {
    /// The bytes of a whole JSON reply, or of a reply that has shown only white space so far.
    whole: Vec<u8>,
    /// Set once the reply is known to be a stream.
    stream: Option<SseParser>,
    size: usize,
    understood: bool,
    closed: bool,
    finish_reason: Option<String>,
    refusal: String,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    total_tokens: Option<u64>,
    pub model: Option<String>,
}

impl Reply {
    /// Whether the model has said that its answer is over. The token count may still follow.
    pub fn is_finished(&self) -> bool {
        self.finish_reason.is_some()
    }

    /// Whether nothing more will come.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn token_count(&self) -> Option<u32> {
        let sum = || Some(self.output_tokens?.saturating_add(self.input_tokens.unwrap_or(0)));
        if self.is_finished() { self.total_tokens.or_else(sum)?.try_into().ok() } else { None }
    }

    pub fn push(&mut self, bytes: &[u8], on_output: OnOutput) -> Result<(), Failure> {
        self.size += bytes.len();
        if self.size > MAX_REPLY_BYTES {
            return Err(Failure::bad_reply());
        }
        let events = match &mut self.stream {
            Some(stream) => stream.push(bytes),
            None => {
                self.whole.extend(bytes);
                match self.whole.trim_ascii_start().first() {
                    None | Some(b'{' | b'[') => return Ok(()),
                    Some(b'<') => return Err(Failure::bad_reply()),
                    Some(_) => self.stream.insert(SseParser::default()).push(&std::mem::take(&mut self.whole)),
                }
            }
        };
        events.iter().try_for_each(|event| self.event(event, on_output))
    }

    /// The connection ended cleanly.
    pub fn close(&mut self, on_output: OnOutput) -> Result<(), Failure> {
        if let Some(stream) = &mut self.stream {
            // Some servers leave out the last blank line. An event that was cut short is no JSON, and is dropped.
            for event in stream.push(b"\n\n\n") {
                if event.data == "[DONE]" || parse_json::<Value>(&event.data).is_ok() {
                    self.event(&event, on_output)?;
                }
            }
        } else if !self.whole.trim_ascii().is_empty() {
            match parse_json(&String::from_utf8_lossy(&self.whole)) {
                Ok(reply) => self.read(&reply, on_output)?,
                Err(_) if !matches!(self.whole.trim_ascii_end().last(), Some(b'}' | b']')) => return Err(cut_off()),
                Err(_) => return Err(Failure::bad_reply()),
            }
            if !self.understood {
                return Err(Failure::bad_reply());
            }
            self.finish();
        }
        self.closed = true;
        Ok(())
    }

    /// How the answer ended, once no more of it will be read.
    pub fn ending(&self) -> Result<Ending, Failure> {
        match self.finish_reason.as_deref() {
            _ if !self.refusal.is_empty() => Err(Failure::refused(&self.refusal)),
            Some(reason) if is_filter(reason) => Err(Failure::refused("")),
            Some("length" | "max_tokens" | "model_context_window_exceeded") => Ok(Ending::Length),
            Some("error") => Err(Failure::in_stream(&Value::Null)),
            Some(_) => Ok(Ending::Complete),
            None if self.size == 0 => Ok(Ending::Complete),
            None if self.understood => Err(cut_off()),
            None => Err(Failure::bad_reply()),
        }
    }

    fn finish(&mut self) {
        self.finish_reason.get_or_insert_default();
        self.closed = true;
    }

    fn event(&mut self, SseEvent { name, data }: &SseEvent, on_output: OnOutput) -> Result<(), Failure> {
        if self.closed {
            return Ok(());
        }
        match parse_json::<Value>(data) {
            Ok(value) if name == "error" => Err(Failure::inside(&value).unwrap_or_else(|| Failure::in_stream(&value))),
            Ok(value) => self.read(&value, on_output),
            Err(_) if name == "error" => Err(Failure::in_stream(&data.as_str().into())),
            // Skipping a damaged event would leave a hole in the answer.
            Err(_) if data.starts_with('{') => Err(Failure::bad_reply()),
            Err(_) => {
                if data.trim() == "[DONE]" {
                    self.finish();
                }
                Ok(())
            }
        }
    }

    /// Reads one event, or a whole reply.
    fn read(&mut self, value: &Value, on_output: OnOutput) -> Result<(), Failure> {
        if let Some(failure) = Failure::inside(value) {
            return Err(failure);
        }
        self.understood |= value["choices"].is_array() || value["type"].is_string();
        let value = if value["type"] == "message_start" { &value["message"] } else { value };
        if self.model.is_none()
            && let Some(model) = non_empty(&value["model"])
        {
            self.model = Some(shorten(&one_line(model), 200));
        }
        let usage = &value["usage"];
        let count = |names: [&str; 2]| names.iter().find_map(|&name| usage[name].as_u64());
        self.input_tokens = count(["prompt_tokens", "input_tokens"]).or(self.input_tokens);
        self.output_tokens = count(["completion_tokens", "output_tokens"]).or(self.output_tokens);
        self.total_tokens = usage["total_tokens"].as_u64().or(self.total_tokens);

        let choice = &value["choices"][0];
        let message = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
        let reasons = |name: &&str| non_empty(&message[*name]).is_some() || !message[*name][0].is_null();
        if ["reasoning", "reasoning_content", "reasoning_details"].iter().any(reasons) {
            on_output(Output::Reasoning);
        }
        self.refusal.push_str(non_empty(&message["refusal"]).unwrap_or_default());
        // The first place is OpenAI's; the others are Anthropic's, whole and streamed.
        for content in [&message["content"], &value["content"], &value["content_block"], &value["delta"]] {
            for block in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
                if block["type"].as_str().is_some_and(|kind| kind.contains("thinking")) {
                    on_output(Output::Reasoning);
                } else if let Some(text) = non_empty(block).or_else(|| non_empty(&block["text"])) {
                    on_output(Output::Text(text));
                }
            }
        }

        let places = [&choice["finish_reason"], &value["stop_reason"], &value["delta"]["stop_reason"]];
        if let Some(reason) = places.into_iter().find_map(non_empty) {
            self.finish_reason = Some(reason.into());
        }
        if value["type"] == "message_stop" {
            self.finish();
        }
        Ok(())
    }
}

/// Gemini adds its own reason, as in `content_filter: RECITATION`, or gives that alone.
fn is_filter(finish_reason: &str) -> bool {
    let reasons = "content_filter refusal safety recitation blocklist prohibited_content spii";
    finish_reason.split([':', ' ']).any(|word| is_among(reasons, word))
}

fn non_empty(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn cut_off() -> Failure {
    Failure::during_reply(Fault::Network(String::new()))
}

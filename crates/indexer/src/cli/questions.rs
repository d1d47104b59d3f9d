//! Reads the files of questions that `search --batch` and `eval` take.

use askbook_protocol::{Problem, SearchOptions};
use serde_json::{Map, Value};

use crate::host::Host;
use crate::read::{read_text, records};

/// One line of the file.
pub struct Line {
    /// The file and line number, for messages.
    pub place: String,
    fields: Result<Map<String, Value>, String>,
}

/// The lines of `path` that are not blank.
pub fn read(host: &impl Host, path: &str) -> Result<Vec<Line>, Problem> {
    let lines = records(&read_text(host, path)?);
    if lines.is_empty() {
        return Err(Problem::new("invalid_question", format!("{path} holds no questions.")));
    }
    Ok(lines.into_iter().map(|(number, fields)| Line { place: format!("{path}:{number}"), fields }).collect())
}

impl Line {
    /// The value of `key`, unless it is missing or null.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.as_ref().ok()?.get(key).filter(|value| !value.is_null())
    }

    /// A problem with this line.
    pub fn invalid(&self, cause: &str) -> Problem {
        Problem::new("invalid_question", format!("{}: {cause}.", self.place))
    }

    /// The question, and `options` with its history and its queries.
    pub fn query(&self, options: &SearchOptions) -> Result<(&str, SearchOptions), Problem> {
        self.fields.as_ref().map_err(|cause| self.invalid(cause))?;
        let question = self.get("question").and_then(Value::as_str).filter(|question| !question.trim().is_empty());
        let question = question.ok_or_else(|| self.invalid("it needs a \"question\" string"))?;
        let texts = |key: &str, what: &str| {
            let texts = self.get(key).map(|list| serde_json::from_value::<Vec<String>>(list.clone())).transpose();
            texts.map_err(|_| self.invalid(&format!("\"{key}\" must be a list of {what}")))
        };
        let history = texts("history", "earlier questions")?.unwrap_or_else(|| options.history.clone());
        let queries = texts("queries", "further wordings")?.unwrap_or_default();
        Ok((question, SearchOptions { history, queries, ..options.clone() }))
    }
}

//! Fields that hold any JSON: an application's own state, or a model's structured answer.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Up to here, a JavaScript number holds every whole number.
pub(crate) const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// Tells a `null` from a field that is absent.
pub(crate) fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// Writes a huge whole number as the float that JavaScript makes of it. serde-wasm-bindgen would refuse the record.
pub(crate) fn write<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Value::Number(number) => match number.as_f64() {
            Some(float) if float.abs() > MAX_SAFE_INTEGER as f64 => serializer.serialize_f64(float),
            _ => number.serialize(serializer),
        },
        Value::Array(items) => serializer.collect_seq(items.iter().map(Rounded)),
        Value::Object(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, Rounded(value)))),
        _ => value.serialize(serializer),
    }
}

/// As [`write`], for a field that may be absent.
pub(crate) fn write_optional<S: Serializer>(value: &Option<Value>, serializer: S) -> Result<S::Ok, S::Error> {
    value.as_ref().map(Rounded).serialize(serializer)
}

struct Rounded<'a>(&'a Value);

impl Serialize for Rounded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(self.0, serializer)
    }
}

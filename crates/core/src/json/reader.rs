//! Connects the scanner to serde. Numbers are read as JavaScript reads them, and an enum's variants must be bare names.
//!
//! `JSON.parse` would do, but fetching each field from JavaScript makes a conversation slow to load.

use std::fmt::Display;

use serde::de::value::{StrDeserializer, StringDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};

use super::scanner::{Error, Scanner, not_json};

/// Up to here, a float holds every whole number.
const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut scanner = Scanner::new(text);
    let value = T::deserialize(&mut scanner).map_err(|Error(reason)| reason)?;
    if scanner.peek().is_some() { Err(not_json().0.into()) } else { Ok(value) }
}

/// serde's own messages quote the value, which would bring in the code that prints floats.
impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string().into())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        mismatch(expected)
    }

    fn invalid_value(_: Unexpected, expected: &dyn Expected) -> Self {
        mismatch(expected)
    }
}

fn mismatch(expected: &dyn Expected) -> Error {
    Error(format!("a value is not {expected}").into())
}

impl Scanner<'_> {
    /// Fails unless the next value starts with one of `starts`.
    fn require(&mut self, starts: &[u8], expected: &dyn Expected) -> Result<(), Error> {
        match self.peek() {
            Some(byte) if starts.contains(&byte) => Ok(()),
            Some(b'{' | b'[' | b'"' | b'-' | b'0'..=b'9' | b't' | b'f' | b'n') => Err(mismatch(expected)),
            _ => Err(not_json()),
        }
    }

    fn text_for(&mut self, expected: &dyn Expected) -> Result<String, Error> {
        self.require(b"\"", expected)?;
        Ok(self.string()?.into_owned())
    }

    fn enter_for(&mut self, opener: u8, expected: &dyn Expected) -> Result<(), Error> {
        self.require(&[opener], expected)?;
        self.enter()
    }

    fn boolean_for(&mut self, expected: &dyn Expected) -> Result<bool, Error> {
        self.require(b"tf", expected)?;
        let is_true = self.take("true");
        if is_true || self.take("false") { Ok(is_true) } else { Err(not_json()) }
    }

    fn number_for(&mut self, expected: &dyn Expected) -> Result<f64, Error> {
        self.require(b"-0123456789", expected)?;
        self.number()
    }
}

macro_rules! forward {
    ($target:ident: $($method:ident)*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        })*
    };
}

/// Each method calls only the visitor's methods for its own kind of value, which keeps each type's code small.
impl<'de> Deserializer<'de> for &mut Scanner<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.peek() {
            Some(b'{') => self.deserialize_map(visitor),
            Some(b'[') => self.deserialize_seq(visitor),
            Some(b'"') => self.deserialize_string(visitor),
            Some(b't' | b'f') => self.deserialize_bool(visitor),
            Some(b'n') if self.take("null") => visitor.visit_unit(),
            Some(b'n') => Err(not_json()),
            _ => self.deserialize_i64(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let value = self.boolean_for(&visitor)?;
        visitor.visit_bool(value)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.number_for(&visitor)? {
            number if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => visitor.visit_i64(number as i64),
            number => visitor.visit_f64(number),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.number_for(&visitor)?;
        visitor.visit_f64(number)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.text_for(&visitor)?;
        visitor.visit_string(text)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.take("null") { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.enter_for(b'[', &visitor)?;
        let value = visitor.visit_seq(&mut *self)?;
        self.leave(b']').map(|()| value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.enter_for(b'{', &visitor)?;
        let value = visitor.visit_map(&mut *self)?;
        self.leave(b'}').map(|()| value)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        let name = self.text_for(&visitor)?;
        visitor.visit_enum(StringDeserializer::new(name))
    }

    forward!(deserialize_i64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_string: deserialize_str);
    serde::forward_to_deserialize_any! {
        i8 i16 i32 char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl<'de> de::SeqAccess<'de> for Scanner<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        if self.has_item(b']')? { seed.deserialize(self).map(Some) } else { Ok(None) }
    }
}

impl<'de> de::MapAccess<'de> for Scanner<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.key()?.map(|key| seed.deserialize(StrDeserializer::new(&key))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }
}

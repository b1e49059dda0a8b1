//! From a value to Rust.

use crate::api::error::Segment;
use crate::api::raw::{Kind, Vm};
use crate::api::{Array, Buffer, Context, Error, FromJs, Object, Result, Value};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::forward_to_deserialize_any;

/// Serde recurses on the native stack, and a script's data may be a cycle.
const MAX_DEPTH: usize = 128;

pub struct Reader<'a> {
    cx: &'a mut Context,
    value: Value,
    depth: usize,
    /// It is a property's key, so a string may stand for a number or a boolean.
    is_key: bool,
}

impl<'a> Reader<'a> {
    pub fn new(cx: &'a mut Context, value: Value) -> Reader<'a> {
        Reader { cx, value, depth: 0, is_key: false }
    }

    /// The properties with these keys, or else the elements.
    fn members(self, keys: Option<Array>) -> Result<Members<'a>> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom(format_args!("the data nests more than {MAX_DEPTH} deep")));
        }
        let object = Object(self.value);
        let length = keys.clone().unwrap_or(Array(object.clone())).len(self.cx)?;
        self.cx.charge_copy(length.saturating_mul(size_of::<u64>()))?;
        Ok(Members {
            cx: self.cx,
            object,
            keys,
            key: Value::UNDEFINED,
            left: 0..length,
            depth: self.depth + 1,
        })
    }

    fn properties(self) -> Result<Members<'a>> {
        let keys = Object(self.value.clone()).key_array(self.cx)?;
        self.members(Some(Array(Object(keys))))
    }

    fn read_integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Ok(integer) = i128::from_js(self.value.clone(), self.cx) else {
            return visitor.visit_u128(u128::from_js(self.value, self.cx)?);
        };
        match (u64::try_from(integer), i64::try_from(integer)) {
            (Ok(unsigned), _) => visitor.visit_u64(unsigned),
            (_, Ok(signed)) => visitor.visit_i64(signed),
            _ => visitor.visit_i128(integer),
        }
    }
}

macro_rules! parsed_from_keys {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let key = self.is_key.then(|| String::from_js(self.value.clone(), self.cx)).transpose()?;
            match key.and_then(|key| key.parse().ok()) {
                Some(parsed) => visitor.$visit(parsed),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let raw = self.cx.unroot(&self.value)?;
        if let Some(number) = raw.as_number() {
            let is_integer = number.fract() == 0.0
                && number.abs() <= 2f64.powi(53)
                && number.to_bits() != (-0f64).to_bits();
            if is_integer { self.read_integer(visitor) } else { visitor.visit_f64(number) }
        } else if let Some(boolean) = raw.as_boolean() {
            visitor.visit_bool(boolean)
        } else if raw.is_nullish() {
            visitor.visit_unit()
        } else if raw.is_string() {
            visitor.visit_string(String::from_js(self.value, self.cx)?)
        } else if raw.is_bigint() {
            self.read_integer(visitor)
        } else if raw.is_symbol() || raw.is_callable() {
            Err(self.cx.mismatch(&visitor as &dyn de::Expected, &self.value))
        } else if raw.as_typed_array().is_some() || self.cx.attempt(|vm| vm.is_array(raw))? {
            let mut elements = self.members(None)?;
            let result = visitor.visit_seq(&mut elements)?;
            match elements.left {
                left if left.is_empty() => Ok(result),
                left => Err(Error::custom(format_args!(
                    "expected {} elements, found {}",
                    left.start, left.end
                ))),
            }
        } else {
            visitor.visit_map(self.properties()?)
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let kind = self
            .cx
            .unroot(&self.value)?
            .as_typed_array()
            .map_or(Kind::Uint8Array, |array| array.kind());
        match Buffer::from_js(self.value.clone(), self.cx) {
            Ok(buffer) if kind == Kind::Uint8Array => {
                let length = buffer.bytes(self.cx)?.len();
                self.cx.charge_copy(length)?;
                visitor.visit_bytes(buffer.bytes(self.cx)?)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.raw.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.value.raw.is_string() {
            return visitor.visit_enum(de::value::StringDeserializer::new(String::from_js(
                self.value, self.cx,
            )?));
        } else if !self.value.raw.is_object() {
            return Err(self.cx.mismatch(&visitor as &dyn de::Expected, &self.value));
        }
        match self.properties()? {
            one if one.left.len() == 1 => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(one))
            }
            _ => Err(Error::custom("expected an object whose one key names a variant")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    parsed_from_keys! {
        deserialize_bool visit_bool
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64
        deserialize_i128 visit_i128 deserialize_u128 visit_u128 deserialize_f32 visit_f32 deserialize_f64 visit_f64
    }

    forward_to_deserialize_any!(char str string unit unit_struct seq tuple tuple_struct map struct identifier);
}

struct Members<'a> {
    cx: &'a mut Context,
    object: Object,
    keys: Option<Array>,
    /// That of the member being read.
    key: Value,
    left: std::ops::Range<usize>,
    depth: usize,
}

impl Members<'_> {
    /// Moves to the next key. Returns false at the end.
    fn advance(&mut self) -> Result<bool> {
        let Some(index) = self.left.next() else { return Ok(false) };
        self.cx.attempt(Vm::poll)?;
        self.key = self
            .keys
            .as_ref()
            .map_or(Ok((index as f64).into()), |keys| keys.get(self.cx, index))?;
        Ok(true)
    }

    fn read<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = self.object.get(self.cx, &self.key)?;
        let result =
            seed.deserialize(Reader { cx: self.cx, value, depth: self.depth, is_key: false });
        result.map_err(|error| error.within(|| Segment::of(self.cx, &self.key)))
    }
}

impl<'de> de::SeqAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance()?.then(|| self.read(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left.len())
    }
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let has_key = self.advance()?;
        let key = Reader { cx: self.cx, value: self.key.clone(), depth: self.depth, is_key: true };
        has_key.then(|| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.read(seed)
    }
}

//! From a value to Rust.

use crate::api::contents::{Contents, Pairs};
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

    /// An object is replaced by the primitive that it stands for, or else its contents are given.
    fn open(&mut self) -> Result<Option<Contents>> {
        let Some(object) = self.value.as_object() else { return Ok(None) };
        Ok(match self.cx.contents(&object)? {
            Contents::Primitive(value) => {
                self.value = value;
                None
            }
            _ if self.depth == MAX_DEPTH => {
                return Err(Error::custom(format_args!(
                    "the data nests more than {MAX_DEPTH} deep"
                )));
            }
            contents => Some(contents),
        })
    }

    fn members(self, pairs: Pairs) -> Result<Members<'a>> {
        self.cx.charge_copy(pairs.len().saturating_mul(size_of::<u64>()))?;
        Ok(Members {
            cx: self.cx,
            pairs,
            current: None,
            depth: self.depth + 1,
            keeps_undefined: false,
        })
    }

    fn read_elements<'de, V: Visitor<'de>>(self, list: Object, visitor: V) -> Result<V::Value> {
        let length = Array(list.clone()).len(self.cx)?;
        self.cx.charge_copy(length.saturating_mul(size_of::<u64>()))?;
        let mut elements = Elements { cx: self.cx, list, left: 0..length, depth: self.depth + 1 };
        let result = visitor.visit_seq(&mut elements)?;
        match elements.left {
            left if left.is_empty() => Ok(result),
            left => {
                Err(Error::custom(format_args!("expected {} elements, found {length}", left.start)))
            }
        }
    }

    fn read_primitive<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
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
        } else {
            Err(self.cx.mismatch(&visitor as &dyn de::Expected, &self.value))
        }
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
            let key = self.value.as_string().filter(|_| self.is_key);
            let key = key.map(|key| key.to::<String>(self.cx)).transpose()?;
            match key.and_then(|key| key.parse().ok()) {
                Some(parsed) => visitor.$visit(parsed),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let pairs = match self.open()? {
            None | Some(Contents::Primitive(_) | Contents::Opaque) => {
                return self.read_primitive(visitor);
            }
            Some(Contents::Elements(list)) => return self.read_elements(list, visitor),
            Some(Contents::Entries(list)) => Pairs::of_entries(self.cx, list)?,
            Some(Contents::Properties(object)) => Pairs::of_properties(self.cx, object)?,
        };
        visitor.visit_map(self.members(pairs)?)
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
        mut self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let pairs = match self.open()? {
            None if self.value.raw.is_string() => {
                let name = String::from_js(self.value, self.cx)?;
                return visitor.visit_enum(de::value::StringDeserializer::new(name));
            }
            Some(Contents::Entries(list)) => Pairs::of_entries(self.cx, list)?,
            Some(Contents::Properties(object)) => Pairs::of_properties(self.cx, object)?,
            _ => return Err(self.cx.mismatch(&visitor as &dyn de::Expected, &self.value)),
        };
        if pairs.len() != 1 {
            return Err(Error::custom("expected an object whose one key names a variant"));
        }
        let variant = Members { keeps_undefined: true, ..self.members(pairs)? };
        visitor.visit_enum(de::value::MapAccessDeserializer::new(variant))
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

/// Reads what a container has under `key`, and adds that to the path of an error.
fn read_member<'de, S: DeserializeSeed<'de>>(
    reader: Reader<'_>,
    key: &Value,
    seed: S,
) -> Result<S::Value> {
    let result = seed.deserialize(Reader { cx: &mut *reader.cx, ..reader });
    result.map_err(|error| error.within(|| Segment::of(reader.cx, key)))
}

struct Elements<'a> {
    cx: &'a mut Context,
    list: Object,
    left: std::ops::Range<usize>,
    depth: usize,
}

impl<'de> de::SeqAccess<'de> for Elements<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(index) = self.left.next() else { return Ok(None) };
        self.cx.attempt(Vm::poll)?;
        let key = Value::from(index as f64);
        let value = self.list.get(self.cx, &key)?;
        read_member(Reader { cx: self.cx, value, depth: self.depth, is_key: false }, &key, seed)
            .map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left.len())
    }
}

struct Members<'a> {
    cx: &'a mut Context,
    pairs: Pairs,
    /// The pair whose key has been read, and whose value has not.
    current: Option<(Value, Value)>,
    depth: usize,
    /// Its one key names a variant, whatever the value is.
    keeps_undefined: bool,
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = if self.keeps_undefined {
            self.pairs.next(self.cx)?
        } else {
            self.pairs.next_defined(self.cx)?
        };
        let Some((key, _)) = &self.current else { return Ok(None) };
        let reader = Reader { cx: self.cx, value: key.clone(), depth: self.depth, is_key: true };
        // The error for a field that is not known names it already.
        if key.raw.is_string() { seed.deserialize(reader) } else { read_member(reader, key, seed) }
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (key, value) =
            self.current.take().ok_or_else(|| Error::custom("a value was read before its key"))?;
        read_member(Reader { cx: self.cx, value, depth: self.depth, is_key: false }, &key, seed)
    }
}

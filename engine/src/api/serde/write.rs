//! From Rust to a value.

use super::Serde;
use crate::api::error::Segment;
use crate::api::raw::Attributes;
use crate::api::{Array, Buffer, Context, Error, IntoJs, Object, Result, Value};
use serde::{Serialize, Serializer, ser};

pub struct Writer<'a>(pub &'a mut Context);

/// An array or an object that is being filled.
pub struct Compound<'a> {
    cx: &'a mut Context,
    target: Object,
    /// It is the content of this variant of an enum.
    variant: Option<&'static str>,
    /// The key that awaits its value.
    key: Value,
    length: usize,
}

impl<'a> Writer<'a> {
    fn array(self, variant: Option<&'static str>) -> Result<Compound<'a>> {
        Ok(Compound {
            target: Array::new(self.0).0,
            cx: self.0,
            variant,
            key: Value::UNDEFINED,
            length: 0,
        })
    }

    fn object(self, variant: Option<&'static str>) -> Result<Compound<'a>> {
        Ok(Compound {
            target: Object::new(self.0),
            cx: self.0,
            variant,
            key: Value::UNDEFINED,
            length: 0,
        })
    }
}

impl Compound<'_> {
    fn convert(&mut self, key: &Value, value: impl IntoJs) -> Result<Value> {
        value.into_js(self.cx).map_err(|error| error.within(|| Segment::of(self.cx, key)))
    }

    fn entry(&mut self, key: impl IntoJs, value: impl IntoJs) -> Result<()> {
        let key = key.into_js(self.cx)?;
        let value = self.convert(&key, value)?;
        self.target.define(self.cx, &key, &value, Attributes::ALL)
    }

    fn finish(self) -> Result<Value> {
        let Some(variant) = self.variant else { return Ok(self.target.into()) };
        let mut wrapper = Writer(self.cx).object(None)?;
        wrapper.entry(variant, self.target)?;
        wrapper.finish()
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Value> {
            value.into_js(self.0)
        }
    )*};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    scalars!(serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_f32: f32, serialize_f64: f64);
    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value> {
        Buffer::new(self.0, bytes.into()).map(Value::from)
    }

    fn serialize_none(self) -> Result<Value> {
        Ok(Value::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Value> {
        Ok(Value::NULL)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value> {
        Ok(Value::NULL)
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<Value> {
        variant.into_js(self.0)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Value> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value> {
        let mut wrapper = self.object(None)?;
        wrapper.entry(variant, Serde(value))?;
        wrapper.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>> {
        self.array(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>> {
        self.array(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>> {
        self.array(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>> {
        self.array(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>> {
        self.object(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>> {
        self.object(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>> {
        self.object(Some(variant))
    }
}

macro_rules! compound {
    ($trait:ident { $($methods:tt)* }) => {
        impl ser::$trait for Compound<'_> {
            type Ok = Value;
            type Error = Error;

            $($methods)*

            fn end(self) -> Result<Value> {
                self.finish()
            }
        }
    };
    ($trait:ident by index: $method:ident) => {
        compound!($trait {
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.length += 1;
                self.entry(self.length - 1, Serde(value))
            }
        });
    };
    ($trait:ident by name) => {
        compound!($trait {
            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
                self.entry(key, Serde(value))
            }
        });
    };
}

compound!(SerializeSeq by index: serialize_element);
compound!(SerializeTuple by index: serialize_element);
compound!(SerializeTupleStruct by index: serialize_field);
compound!(SerializeTupleVariant by index: serialize_field);
compound!(SerializeStruct by name);
compound!(SerializeStructVariant by name);
compound!(SerializeMap {
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.key = Serde(key).into_js(self.cx)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let value = self.convert(&self.key.clone(), Serde(value))?;
        self.target.add_entry(self.cx, &self.key, &value)
    }
});

//! The specification's type conversions.
//!
//! Converting an object may call its `valueOf` or `toString`, which these do by a nested run. Instructions avoid that:
//! they have a self-hosted helper make the object primitive first.
#![allow(clippy::wrong_self_convention, reason = "they have the specification's names")]

use crate::heap::Kind;
use crate::object::Object;
use crate::value::{Key, Str, Units, Value, number, numeral};
use crate::vm::{JsResult, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Value {
    /// ToBoolean.
    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        if self.is_constant() {
            self == Value::TRUE
        } else if let Some(int) = self.as_int() {
            int != 0
        } else if let Some(object) = self.as_object() {
            object.kind() != Kind::Undetectable
        } else if let Some(string) = self.as_raw_string() {
            !string.is_empty()
        } else if let Some(double) = self.as_double() {
            double.abs() > 0.0
        } else {
            self.as_bigint().is_none_or(|bigint| !bigint.is_zero())
        }
    }

    /// `== null`.
    #[inline(always)]
    pub fn is_loosely_null(self) -> bool {
        self.is_nullish()
            || self.as_object().is_some_and(|object| object.kind() == Kind::Undetectable)
    }
}

impl Vm {
    /// Converts a name, an option or a date to UTF-8, for a library to parse. A library cannot be interrupted, and its
    /// memory is not counted, so a text far longer than any of those is a `RangeError`.
    pub fn short_text(&mut self, text: Str) -> JsResult<String> {
        const MAX_UNITS: usize = 1 << 16;
        if text.len() > MAX_UNITS {
            let shown = self.show(text.into());
            return Err(
                self.range_error(format_args!("{shown} is longer than {MAX_UNITS} code units"))
            );
        }
        self.work(text.len())?;
        Ok(text.to_string())
    }

    /// <https://tc39.es/ecma262/#sec-toprimitive>
    #[inline(always)]
    pub fn to_primitive(&mut self, value: Value, hint: Hint) -> JsResult<Value> {
        value.as_object().map_or(Ok(value), |object| self.object_to_primitive(object, hint))
    }

    #[inline(never)]
    fn object_to_primitive(&mut self, object: Object, hint: Hint) -> JsResult<Value> {
        let value = object.into();
        let Some(exotic) = self.get_method(value, self.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(object, hint);
        };
        let hint = match hint {
            Hint::Default => self.key("default"),
            Hint::Number => self.names.number,
            Hint::String => self.names.string,
        };
        let result = self.call(exotic, value, &[hint.value()])?;
        if result.is_object() {
            Err(self.type_error("Cannot convert object to primitive value"))
        } else {
            Ok(result)
        }
    }

    /// <https://tc39.es/ecma262/#sec-ordinarytoprimitive>
    pub fn ordinary_to_primitive(&mut self, object: Object, hint: Hint) -> JsResult<Value> {
        let (to_string, value_of) = (self.names.to_string, self.names.value_of);
        for key in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] }
        {
            let method = self.get(object, key)?;
            if method.is_callable() {
                let result = self.call(method, object.into(), &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error("Cannot convert object to primitive value"))
    }

    #[inline(always)]
    pub fn to_number(&mut self, value: Value) -> JsResult<f64> {
        value.as_number().map_or_else(|| self.convert_to_number(value), Ok)
    }

    fn convert_to_number(&mut self, value: Value) -> JsResult<f64> {
        let value = self.to_primitive(value, Hint::Number)?;
        match value {
            Value::UNDEFINED => Ok(f64::NAN),
            Value::NULL | Value::FALSE => Ok(0.0),
            Value::TRUE => Ok(1.0),
            _ if value.is_symbol() => {
                Err(self.type_error("Cannot convert a Symbol value to a number"))
            }
            _ if value.is_bigint() => {
                Err(self.type_error("Cannot convert a BigInt value to a number"))
            }
            _ if let Some(number) = value.as_number() => Ok(number),
            _ => {
                let text = self.to_string(value)?;
                self.work(text.len())?;
                Ok(numeral::parse(text.units(), &self.stop)?)
            }
        }
    }

    /// ToNumeric: a number or a BigInt.
    pub fn to_numeric(&mut self, value: Value) -> JsResult<Value> {
        let value = self.to_primitive(value, Hint::Number)?;
        if value.is_number() || value.is_bigint() {
            Ok(value)
        } else {
            self.to_number(value).map(Value::number)
        }
    }

    #[inline(always)]
    pub fn to_integer_or_infinity(&mut self, value: Value) -> JsResult<f64> {
        value
            .as_int()
            .map_or_else(|| self.to_number(value).map(number::to_integer), |int| Ok(int.into()))
    }

    #[inline(always)]
    pub fn to_int32(&mut self, value: Value) -> JsResult<i32> {
        value.as_int().map_or_else(|| self.to_number(value).map(number::to_int32), Ok)
    }

    #[inline(always)]
    pub fn to_uint32(&mut self, value: Value) -> JsResult<u32> {
        self.to_int32(value).map(|int| int as u32)
    }

    #[inline]
    pub fn to_length(&mut self, value: Value) -> JsResult<u64> {
        Ok(self.to_integer_or_infinity(value)?.clamp(0.0, number::MAX_SAFE_INTEGER) as u64)
    }

    /// ToIndex. The error reads "Invalid `what`".
    pub fn to_index(&mut self, value: Value, what: &str) -> JsResult<u64> {
        let index = self.to_integer_or_infinity(value)?;
        match (0.0..=number::MAX_SAFE_INTEGER).contains(&index) {
            true => Ok(index as u64),
            false => Err(self.range_error(format_args!("Invalid {what}"))),
        }
    }

    #[inline(always)]
    pub fn to_string(&mut self, value: Value) -> JsResult<Str> {
        value.as_flat_string().map_or_else(|| self.convert_to_string(value), Ok)
    }

    #[cold]
    fn convert_to_string(&mut self, value: Value) -> JsResult<Str> {
        let value = self.to_primitive(value, Hint::String)?;
        if let Some(string) = value.as_raw_string() {
            return Ok(string.flatten(self)?);
        } else if let Some(number) = value.as_number() {
            return Ok(self.number_to_string(number));
        } else if let Some(bigint) = value.as_bigint() {
            return self.bigint_to_string(bigint, 10);
        }
        Ok(self.intern(Units::Latin1(match value {
            Value::UNDEFINED => b"undefined",
            Value::NULL => b"null",
            Value::TRUE => b"true",
            Value::FALSE => b"false",
            _ => return Err(self.type_error("Cannot convert a Symbol value to a string")),
        })))
    }

    pub fn number_to_string(&mut self, number: f64) -> Str {
        let int = number as i32;
        if f64::from(int) != number {
            return Str::new(self, Units::Latin1(ryu_js::Buffer::new().format(number).as_bytes()));
        }
        match self.strings.integers[usize::from(int as u8)] {
            Some((known, text)) if known == int => text,
            _ => {
                let text =
                    Str::new(self, Units::Latin1(itoa::Buffer::new().format(int).as_bytes()));
                self.strings.integers[usize::from(int as u8)] = Some((int, text));
                text
            }
        }
    }

    #[inline]
    pub fn to_property_key(&mut self, value: Value) -> JsResult<Key> {
        if let Some(index) = value.as_int().filter(|&int| int >= 0) {
            return Ok(Key::index(index as u32));
        }
        Key::known_name(value).map_or_else(|| self.convert_to_key(value), Ok)
    }

    fn convert_to_key(&mut self, value: Value) -> JsResult<Key> {
        let value = self.to_primitive(value, Hint::String)?;
        if let Some(number) = value.as_number().filter(|&number| f64::from(number as u32) == number)
        {
            return Ok(self.index_key(number as u64));
        }
        match value.as_symbol() {
            Some(symbol) => Ok(symbol.into()),
            None => self.to_string(value).and_then(|string| self.key_from_string(string)),
        }
    }

    #[inline(always)]
    pub fn to_object(&mut self, value: Value) -> JsResult<Object> {
        value.as_object().map_or_else(|| self.convert_to_object(value), Ok)
    }

    #[cold]
    fn convert_to_object(&mut self, value: Value) -> JsResult<Object> {
        match self.primitive_prototype(value) {
            Some(prototype) => self.new_wrapper(prototype, value),
            None => Err(self.type_error("Cannot convert undefined or null to object")),
        }
    }

    /// The prototype through which a primitive finds its methods. `None` for `undefined` and `null`.
    pub fn primitive_prototype(&mut self, value: Value) -> Option<Object> {
        let library = self.library;
        Some(self.intrinsic(match value {
            Value::UNDEFINED | Value::NULL => return None,
            Value::TRUE | Value::FALSE => library.boolean_prototype,
            _ if value.is_string() => library.string_prototype,
            _ if value.is_symbol() => library.symbol_prototype,
            _ if value.is_bigint() => library.bigint_prototype,
            _ => library.number_prototype,
        }))
    }

    /// The result of `typeof`.
    #[inline(always)]
    pub fn type_of(&self, value: Value) -> Value {
        let names = &self.names;
        let key = match value {
            _ if value.is_string() => names.string,
            Value::NULL => names.object,
            Value::TRUE | Value::FALSE => names.boolean,
            _ if value.is_loosely_null() => names.undefined,
            _ if value.is_callable() => names.function,
            _ if value.is_object() => names.object,
            _ if value.is_symbol() => names.symbol,
            _ if value.is_bigint() => names.bigint,
            _ => names.number,
        };
        key.value()
    }

    #[inline]
    pub fn require_object(&mut self, value: Value) -> JsResult<Object> {
        value.as_object().ok_or_else(|| self.is_not(value, "an object"))
    }

    #[inline]
    pub fn require_callable(&mut self, value: Value) -> JsResult<Object> {
        value
            .as_object()
            .filter(|object| object.is_callable())
            .ok_or_else(|| self.is_not(value, "a function"))
    }
}

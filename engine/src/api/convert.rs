//! Conversions between Rust's standard types and values.

use super::contents::{Contents, Pairs};
use super::error::Segment;
use super::raw::{self, Termination, Vm};
use super::{Array, Context, ConversionError, Error, JsString, Object, Result, Value};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

/// A Rust value that can become a JavaScript one.
///
/// | Rust | JavaScript |
/// | --- | --- |
/// | `()`, `None` | `undefined`, `null` |
/// | `bool`, floats, strings, `char` | the like |
/// | integers | a number, or a BigInt beyond 2<sup>53</sup> |
/// | `Vec`, slices, arrays | an array |
/// | `HashMap`, `BTreeMap` | an object |
/// | `SystemTime` | a `Date` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be made into a JavaScript value",
    note = "derive or implement `cairn::IntoJs` for it, or wrap it in `cairn::Serde`"
)]
pub trait IntoJs {
    /// As the whole of a call's arguments, it stands for none.
    #[doc(hidden)]
    const IS_UNIT: bool = false;

    /// Makes the value.
    fn into_js(self, cx: &mut Context) -> Result<Value>;
}

/// A Rust value that can be read from a JavaScript one.
///
/// Nothing is coerced: `"1"` is no number, and neither `1.5` nor `300` is a `u8`. `()` accepts anything, and an
/// `Option` accepts `null` and `undefined`. A lone surrogate in a string becomes U+FFFD. The copy of a container may
/// not be larger than the memory limit, and data that nests more than 2,000 deep, as a cycle does, is refused.
///
/// A `Vec` takes an array, a typed array or a Set, and a `Vec<u8>` also the bytes of an `ArrayBuffer` or a `DataView`.
/// A `HashMap` or `BTreeMap` takes a Map, or an object's own enumerable properties
/// without those that are `undefined`; it calls `toJSON` if there is one, and refuses an object whose contents are not
/// its properties, such as a promise.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a JavaScript value",
    note = "derive or implement `cairn::FromJs` for it, or wrap it in `cairn::Serde`"
)]
pub trait FromJs: Sized {
    /// Reads the value. [`Context::mismatch`] makes the error for one that does not fit.
    fn from_js(value: Value, cx: &mut Context) -> Result<Self>;

    /// Only `u8` has this, so that a vector of bytes is copied at once.
    #[doc(hidden)]
    const FROM_BYTES: Option<FromBytes<Self>> = None;
}

type FromBytes<T> = fn(&[u8]) -> Vec<T>;

/// Each integer up to this is a number of its own.
const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;

impl IntoJs for Value {
    #[inline]
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self)
    }
}

impl IntoJs for &Value {
    #[inline]
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self.clone())
    }
}

impl FromJs for Value {
    #[inline]
    fn from_js(value: Value, _: &mut Context) -> Result<Value> {
        Ok(value)
    }
}

impl IntoJs for () {
    const IS_UNIT: bool = true;

    #[inline]
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(Value::UNDEFINED)
    }
}

impl FromJs for () {
    #[inline]
    fn from_js(_: Value, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

macro_rules! immediates {
    ($($type:ty: $make:expr;)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Value {
                Value::immediate($make(value.into()))
            }
        }

        impl IntoJs for $type {
            #[inline]
            fn into_js(self, _: &mut Context) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}

immediates! {
    bool: raw::Value::boolean;
    i8: raw::Value::int;
    u8: raw::Value::int;
    i16: raw::Value::int;
    u16: raw::Value::int;
    i32: raw::Value::int;
    u32: raw::Value::number;
    f32: raw::Value::number;
    f64: raw::Value::number;
}

macro_rules! wide_integers {
    ($($type:ty),*) => {$(
        impl IntoJs for $type {
            #[inline]
            fn into_js(self, cx: &mut Context) -> Result<Value> {
                let magnitude = self.abs_diff(0) as u128;
                if magnitude <= MAX_SAFE_INTEGER {
                    return Ok((self as f64).into());
                }
                Ok(cx.create(|vm| raw::BigInt::from_magnitude(vm, self < <$type>::default(), magnitude).into()))
            }
        }
    )*};
}

wide_integers!(i64, u64, isize, usize, i128, u128);

macro_rules! integers {
    ($($type:ty $(: $from_bytes:expr)?),*) => {$(
        impl FromJs for $type {
            $(const FROM_BYTES: Option<FromBytes<$type>> = Some($from_bytes);)?

            #[inline]
            fn from_js(value: Value, cx: &mut Context) -> Result<$type> {
                let integer = match value.raw.as_int() {
                    Some(small) => <$type>::try_from(i64::from(small)).ok(),
                    None => large_integer(cx.unroot(&value)?).and_then(|large| large.try_into().ok()),
                };
                integer.ok_or_else(|| cx.mismatch(stringify!($type), &value))
            }
        }
    )*};
}

integers!(i8, u8: <[u8]>::to_vec, i16, u16, i32, u32, i64, u64, isize, usize, i128, u128);

fn large_integer(value: raw::Value) -> Option<num_bigint::BigInt> {
    let whole = value
        .as_number()
        .filter(|number| number.fract() == 0.0)
        .and_then(num_traits::FromPrimitive::from_f64);
    whole.or_else(|| value.as_bigint()?.to_integer())
}

impl FromJs for bool {
    #[inline]
    fn from_js(value: Value, cx: &mut Context) -> Result<bool> {
        value.as_bool().ok_or_else(|| cx.mismatch("a boolean", &value))
    }
}

impl FromJs for f64 {
    #[inline]
    fn from_js(value: Value, cx: &mut Context) -> Result<f64> {
        value.as_number().ok_or_else(|| cx.mismatch("a number", &value))
    }
}

impl FromJs for f32 {
    fn from_js(value: Value, cx: &mut Context) -> Result<f32> {
        f64::from_js(value, cx).map(|number| number as f32)
    }
}

macro_rules! strings {
    ($($type:ty),*) => {$(
        impl IntoJs for $type {
            fn into_js(self, cx: &mut Context) -> Result<Value> {
                JsString::new(cx, &self).map(Value::from)
            }
        }
    )*};
}

strings!(&str, String, &String, Cow<'_, str>);

impl FromJs for String {
    fn from_js(value: Value, cx: &mut Context) -> Result<String> {
        let string = JsString::from_js(value, cx)?;
        let text = string.flatten(cx)?.to_string();
        cx.charge_copy(text.len()).map(|()| text)
    }
}

impl IntoJs for char {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        (&*self.encode_utf8(&mut [0; 4])).into_js(cx)
    }
}

impl FromJs for char {
    fn from_js(value: Value, cx: &mut Context) -> Result<char> {
        String::from_js(value.clone(), cx)?
            .parse()
            .map_err(|_| cx.mismatch("one character", &value))
    }
}

impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        self.map_or(Ok(Value::NULL), |value| value.into_js(cx))
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: Value, cx: &mut Context) -> Result<Option<T>> {
        (!value.raw.is_nullish()).then(|| T::from_js(value, cx)).transpose()
    }
}

fn array_of(cx: &mut Context, elements: impl IntoIterator<Item: IntoJs>) -> Result<Value> {
    let array = Array::new(cx);
    elements.into_iter().try_for_each(|element| array.push(cx, element))?;
    Ok(array.into())
}

impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        array_of(cx, self)
    }
}

impl<T: IntoJs, const N: usize> IntoJs for [T; N] {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        array_of(cx, self)
    }
}

impl<T: IntoJs + Clone> IntoJs for &[T] {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        array_of(cx, self.iter().cloned())
    }
}

impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(value: Value, cx: &mut Context) -> Result<Vec<T>> {
        let (raw, vm) = (cx.unroot(&value)?, cx.vm());
        let typed = raw.as_typed_array();
        if let Some(copy) = T::FROM_BYTES
            && typed.is_none_or(|array| array.kind() == raw::Kind::Uint8Array)
            && let Some((buffer, range)) = super::buffer::storage(vm, raw)
        {
            cx.charge_copy(range.len())?;
            return Ok(buffer.get(cx.vm()).read(range, copy));
        }
        let (length, array) = match typed {
            Some(array) => (array.length(vm).unwrap_or(0), Object(value)),
            None => {
                let array =
                    cx.set_members(&value)?.map_or_else(|| Array::from_js(value, cx), Ok)?;
                (array.len(cx)?, array.0)
            }
        };
        cx.copying(|cx| {
            cx.charge_copy(length.saturating_mul(size_of::<T>()))?;
            let element = |index| cx.attempt(Vm::poll).and_then(|()| array.get(cx, index));
            (0..length).map(element).collect()
        })
    }
}

impl<T: FromJs, const N: usize> FromJs for [T; N] {
    fn from_js(value: Value, cx: &mut Context) -> Result<[T; N]> {
        Vec::from_js(value.clone(), cx)?
            .try_into()
            .map_err(|_| cx.mismatch(format!("an array of length {N}"), &value))
    }
}

fn object_of(
    cx: &mut Context,
    entries: impl IntoIterator<Item = (impl IntoJs, impl IntoJs)>,
) -> Result<Value> {
    let object = Object::new(cx);
    for (key, value) in entries {
        let (key, value) = (key.into_js(cx)?, value.into_js(cx)?);
        object.add_entry(cx, &key, &value)?;
    }
    Ok(object.into())
}

impl Object {
    /// Stores an entry of a Rust map, unless its key would not tell it from the others.
    pub(super) fn add_entry(&self, cx: &mut Context, key: &Value, value: &Value) -> Result<()> {
        if key.raw.is_object() {
            return Err(cx.mismatch("a string or a number as a key", key));
        }
        let (object, raw) = (self.raw(cx)?, cx.unroot(key)?);
        let is_taken = cx.attempt(|vm| {
            vm.to_property_key(raw).and_then(|key| vm.has_own_property(object, key))
        })?;
        if is_taken {
            return Err(cx.mismatch("keys that differ as strings", key));
        }
        self.define(cx, key, value, raw::Attributes::ALL)
    }
}

fn entries_of<T: FromJs, Map: FromIterator<(String, T)>>(
    value: Value,
    cx: &mut Context,
) -> Result<Map> {
    let object = Object::from_js(value, cx)?;
    cx.copying(|cx| {
        let mut pairs = match cx.contents(&object)? {
            Contents::Entries(list) => Pairs::of_entries(cx, list)?,
            Contents::Properties(object) => Pairs::of_properties(cx, object)?,
            // An array's indices are keys, but a Set has none.
            Contents::Elements(list) if list.raw == object.raw => Pairs::of_properties(cx, list)?,
            _ => return Err(cx.mismatch("a plain object or a Map", &object)),
        };
        cx.charge_copy(pairs.len() * size_of::<(String, T)>())?;
        let mut entry = || {
            let Some((key, value)) = pairs.next_defined(cx)? else { return Ok(None) };
            let entry = match key.as_string() {
                Some(name) => name.to(cx).and_then(|name| Ok((name, value.to(cx)?))),
                None => Err(cx.mismatch("a string as the key", &key)),
            };
            entry.map(Some).map_err(|error| error.within(|| Segment::of(cx, &key)))
        };
        std::iter::from_fn(|| entry().transpose()).collect()
    })
}

impl<K: IntoJs, T: IntoJs, S> IntoJs for HashMap<K, T, S> {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        object_of(cx, self)
    }
}

impl<K: IntoJs, T: IntoJs> IntoJs for BTreeMap<K, T> {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        object_of(cx, self)
    }
}

impl<T: FromJs, S: BuildHasher + Default> FromJs for HashMap<String, T, S> {
    fn from_js(value: Value, cx: &mut Context) -> Result<Self> {
        entries_of(value, cx)
    }
}

impl<T: FromJs> FromJs for BTreeMap<String, T> {
    fn from_js(value: Value, cx: &mut Context) -> Result<Self> {
        entries_of(value, cx)
    }
}

impl Context {
    /// Converts an object, perhaps as a part of another. The depth is bounded since dropping the result recurses too,
    /// on the host's own stack.
    #[inline]
    pub(super) fn convert_nested<T: FromJs>(&mut self, value: Value) -> Result<T> {
        const MAX_DEPTH: usize = 2000;
        let depth = self.host().conversions;
        if depth > MAX_DEPTH {
            let message = format!("the data nests more than {MAX_DEPTH} deep");
            return Err(Error::Conversion(ConversionError::new(message)));
        }
        self.host().conversions = depth + 1;
        let result = T::from_js(value, self);
        self.host().conversions = depth;
        result
    }

    /// Converts a container. A sparse array, or one that holds the same thing many times, is far larger as a copy. So
    /// the copy may take as much as the memory limit, and no more.
    pub(super) fn copying<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        self.enter(|cx, _| {
            let outer = cx.host().copied;
            cx.host().copied.get_or_insert(0);
            let result = work(cx);
            cx.host().copied.take_if(|_| outer.is_none());
            result
        })
    }

    /// Accounts for a part of the container that is being converted, if one is.
    pub(super) fn charge_copy(&mut self, bytes: usize) -> Result<()> {
        let Some(copied) = self.host().copied else { return Ok(()) };
        let copied = *self.host().copied.insert(copied.saturating_add(bytes));
        self.attempt(|vm| match copied > vm.heap.limit() {
            true => Err(vm.terminate(Termination::Memory)),
            false => vm.work(bytes),
        })
    }
}

impl Segment {
    /// The step that `key` takes into an object.
    pub(super) fn of(cx: &mut Context, key: &Value) -> Segment {
        match cx.unroot(key).map(|key| (key, key.as_flat_string())) {
            Ok((_, Some(name))) => Segment::Property(name.to_string()),
            Ok((key, None)) => Segment::Element(cx.vm().show(key)),
            Err(_) => Segment::Element("?".into()),
        }
    }
}

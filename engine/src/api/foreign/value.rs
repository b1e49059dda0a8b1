//! Values as plain words, what can be told of one without its machine, and the primitives.

use super::{Foreign, Machine, Outcome};
use crate::api::raw::{self, Attributes, ErrorData, Family, Hint, Kind, Property, SymbolKind};
use crate::value::{Tag, Units};
use std::fmt;

/// Any value. It keeps nothing alive: see [`Machine::new`]. `==` is identity, so two equal strings may differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Ref(pub(in crate::api) raw::Value);

/// The values that lie in a cell. A cell never moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// An object or a function.
    Object,
    /// A string.
    String,
    /// A symbol.
    Symbol,
    /// A BigInt.
    BigInt,
}

/// What a [`Ref`] holds.
#[derive(Clone, Copy, Debug)]
pub enum Unpacked {
    /// `undefined`.
    Undefined,
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number that is an integer of 32 bits.
    Int(i32),
    /// Any other number.
    Float(f64),
    /// A cell, with its address.
    Cell(Sort, usize),
}

/// The code units of a string.
#[derive(Clone, Copy, Debug)]
pub enum Text<'a> {
    /// Each is below 256.
    Latin1(&'a [u8]),
    /// They may have lone surrogates.
    Utf16(&'a [u16]),
}

impl<'a> From<Text<'a>> for Units<'a> {
    #[inline]
    fn from(text: Text<'a>) -> Units<'a> {
        match text {
            Text::Latin1(units) => Units::Latin1(units),
            Text::Utf16(units) => Units::Utf16(units),
        }
    }
}

/// The key of a property. Equal keys are `==`. It is alive for as long as its [`value`](Self::value) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(super) raw::Key);

impl Key {
    /// The key for an array index, if `index` is one.
    #[inline]
    pub fn from_index(index: u32) -> Option<Key> {
        (index < u32::MAX).then(|| Key(raw::Key::index(index)))
    }

    /// The array index, if it is one.
    #[inline]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_index()
    }

    /// The string or the symbol, or for an array index the number.
    #[inline]
    pub fn value(self) -> Ref {
        Ref(self.0.value())
    }

    /// Whether it is [a private symbol](Machine::new_private_symbol).
    pub fn is_private(self) -> bool {
        self.0.is_private()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The description of the private name that marks a fatal error.
const FATAL: &str = "#fatal error";

impl Ref {
    /// `undefined`.
    pub const UNDEFINED: Ref = Ref(raw::Value::UNDEFINED);
    /// `null`.
    pub const NULL: Ref = Ref(raw::Value::NULL);

    /// The address of its cell, or 0 if it is none.
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_cell().map_or(0, |cell| cell.address())
    }

    /// What it holds.
    #[inline(always)]
    pub fn unpack(self) -> Unpacked {
        let value = self.0;
        let cell = |sort| Unpacked::Cell(sort, self.address());
        if let Some(int) = value.as_int() {
            Unpacked::Int(int)
        } else if value.is_undefined() {
            Unpacked::Undefined
        } else if value.is_object() {
            cell(Sort::Object)
        } else if value.is_string() {
            cell(Sort::String)
        } else if let Some(double) = value.as_double() {
            raw::Value::number(double).as_int().map_or(Unpacked::Float(double), Unpacked::Int)
        } else if let Some(boolean) = value.as_boolean() {
            Unpacked::Bool(boolean)
        } else if value.is_symbol() {
            cell(Sort::Symbol)
        } else if value.is_bigint() {
            cell(Sort::BigInt)
        } else {
            Unpacked::Null
        }
    }

    /// The cell at `address`.
    ///
    /// # Safety
    /// [`unpack`](Self::unpack) gave this sort and address.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn from_address(sort: Sort, address: usize) -> Ref {
        let tag = match sort {
            Sort::Object => Tag::Object,
            Sort::String => Tag::String,
            Sort::Symbol => Tag::Symbol,
            Sort::BigInt => Tag::BigInt,
        };
        // SAFETY: the caller's promise, and that of `Machine::new`.
        Ref(unsafe { raw::Value::from_address(tag, address) })
    }

    /// Whether it is an object or a function.
    #[inline]
    pub fn is_object(self) -> bool {
        self.0.is_object()
    }

    /// What `Boolean(value)` gives.
    #[inline]
    pub fn is_truthy(self) -> bool {
        self.0.is_truthy()
    }

    /// Whether it can be called.
    #[inline]
    pub fn is_callable(self) -> bool {
        self.0.is_callable()
    }

    /// Whether it is an array, and not only a Proxy of one.
    #[inline]
    pub fn is_array(self) -> bool {
        self.0.as_object().is_some_and(|object| object.is_array())
    }

    /// A symbol's description, if it has one.
    pub fn description(self) -> Option<Ref> {
        Some(Ref(self.0.as_symbol()?.description?.into()))
    }

    /// Whether `new` takes it.
    pub fn is_constructor(self) -> bool {
        self.0.is_constructor()
    }

    /// The built-in class of an object, by its internal slots: `Array`, `Error`, `Number`, `AsyncFunction`,
    /// `Uint8Array`, `Proxy`, `Module` and so on, or else `Object`.
    #[allow(unsafe_code)]
    pub fn class(self) -> Option<&'static str> {
        let object = self.0.as_object()?;
        if let Some(wrapper) = object.downcast::<raw::Wrapper>() {
            // SAFETY: the object is alive, and its primitive never changes.
            return Some(match Ref(unsafe { (*wrapper.as_ptr()).0 }).unpack() {
                Unpacked::Bool(_) => "Boolean",
                Unpacked::Cell(Sort::String, _) => "String",
                Unpacked::Cell(Sort::Symbol, _) => "Symbol",
                Unpacked::Cell(..) => "BigInt",
                _ => "Number",
            });
        }
        let code = object.as_function().map(|function| function.code());
        let info = code.as_ref().filter(|code| !code.is_hosted()).and_then(|code| code.info());
        Some(match (object.kind(), info.map(|info| (info.is_async, info.is_generator))) {
            (_, Some((true, false))) => "AsyncFunction",
            (_, Some((false, true))) => "GeneratorFunction",
            (_, Some((true, true))) => "AsyncGeneratorFunction",
            (Kind::Proxy | Kind::CallableProxy, _) => "Proxy",
            _ if object.is_callable() => "Function",
            _ if object.is_array() => "Array",
            _ if self.bytes().is_some_and(|bytes| bytes.is_shared) => "SharedArrayBuffer",
            _ if object.shape().family() == Family::Namespace => "Module",
            (kind, _) => object.class_name().unwrap_or(kind.name()),
        })
    }

    /// Whether it is an error that [`Machine::set_fatal`] has marked.
    pub fn is_fatal(self) -> bool {
        let Some(error) = self.0.downcast::<ErrorData>().map(|error| error.object()) else {
            return false;
        };
        error.shape().entries().any(|(slot, key, _)| {
            let name = key.as_symbol().filter(|_| key.is_private()).and_then(|it| it.description);
            name.is_some_and(|name| name.units() == *FATAL) && error.slot(slot).is_truthy()
        })
    }
}

macro_rules! from_immediates {
    ($($type:ty)*) => {$(
        impl From<$type> for Ref {
            #[inline(always)]
            fn from(value: $type) -> Ref {
                Ref(value.into())
            }
        }
    )*};
}
from_immediates!(bool i32 f64);

impl Machine {
    /// Copies `text` into a string.
    #[inline]
    pub fn new_string(&mut self, text: Text<'_>) -> Outcome<Ref> {
        let units = Units::from(text);
        self.0.reserve_string(units.len(), if matches!(text, Text::Utf16(_)) { 2 } else { 1 })?;
        Ok(Ref(raw::Str::try_new(&mut self.0, units)?.into()))
    }

    /// ToString, and its code units. They are valid until the machine is next used.
    #[inline]
    #[allow(unsafe_code)]
    pub fn text(&mut self, value: Ref) -> Outcome<(Ref, Text<'_>)> {
        let string = value.0.as_flat_string().map_or_else(|| self.0.to_string(value.0), Ok)?;
        // SAFETY: the units lie in a cell, which neither moves nor is freed while the machine is borrowed.
        let text = unsafe {
            match string.units() {
                Units::Latin1(units) => Text::Latin1(&*std::ptr::from_ref(units)),
                Units::Utf16(units) => Text::Utf16(&*std::ptr::from_ref(units)),
            }
        };
        Ok((Ref(string.into()), text))
    }

    /// ToNumber.
    #[inline]
    pub fn number(&mut self, value: Ref) -> Outcome<f64> {
        self.0.to_number(value.0)
    }

    /// ToIndex.
    pub fn index(&mut self, value: Ref) -> Outcome<u64> {
        self.0.to_index(value.0, "array index")
    }

    /// A BigInt.
    pub fn new_bigint(&mut self, value: i128) -> Ref {
        Ref(raw::BigInt::from_i128(&mut self.0, value).into())
    }

    /// ToBigUint64.
    pub fn wrapped_bigint(&mut self, value: Ref) -> Outcome<u64> {
        self.0.to_bigint(value.0).map(raw::BigInt::wrapped)
    }

    /// A key that no script can list. A property under it is not inherited, and no Proxy sees it.
    pub fn new_private_symbol(&mut self, description: &str) -> Ref {
        let description = Some(self.0.string(description));
        Ref(raw::Symbol::unique(&mut self.0, description, SymbolKind::Private).into())
    }

    /// The key with this text.
    #[inline]
    pub fn key_of_text(&mut self, text: Text<'_>) -> Outcome<Key> {
        self.0.new_key(text.into()).map(Key)
    }

    /// ToPropertyKey.
    #[inline(always)]
    pub fn key(&mut self, value: Ref) -> Outcome<Key> {
        self.0.to_property_key(value.0).map(Key)
    }

    /// The string or the symbol that a key is.
    pub fn key_name(&mut self, key: Key) -> Ref {
        Ref(self.0.key_to_value(key.0))
    }

    /// `left === right`.
    pub fn strictly_equal(&mut self, left: Ref, right: Ref) -> Outcome<bool> {
        self.0.strictly_equal(left.0, right.0)
    }

    /// `Object.is(left, right)`.
    pub fn same_value(&mut self, left: Ref, right: Ref) -> Outcome<bool> {
        self.0.same_value(left.0, right.0)
    }

    /// `left == right`.
    pub fn loosely_equal(&mut self, Ref(left): Ref, Ref(right): Ref) -> Outcome<bool> {
        if left.is_nullish() || right.is_nullish() || left.is_object() == right.is_object() {
            return self.0.loosely_equal(left, right);
        }
        let left = self.0.to_primitive(left, Hint::Default)?;
        let right = self.0.to_primitive(right, Hint::Default)?;
        self.0.loosely_equal(left, right)
    }

    /// An error with this prototype, and with the calls that are under way as its `stack`.
    pub fn new_error(&mut self, prototype: Ref, message: Option<Ref>) -> Outcome<Ref> {
        let prototype = self.0.require_object(prototype.0)?;
        let message = message.map(|message| self.0.to_string(message.0)).transpose()?;
        let error = self.0.new_error_object(prototype, message);
        self.0.capture_stack(error, None);
        Ok(Ref(error.into()))
    }

    /// Sets whether no script can catch `error` when [`throw`](Self::throw) throws it. Only an error can be fatal.
    pub fn set_fatal(&mut self, error: Ref, is_fatal: bool) {
        let Some(error) = error.0.downcast::<ErrorData>().map(|error| error.object()) else {
            return;
        };
        let known = self.0.state::<Foreign>().fatal_key;
        let key = known.or_else(|| self.new_private_symbol(FATAL).0.as_symbol());
        self.0.state::<Foreign>().fatal_key = key;
        let key = key.expect("it has been made").into();
        match error.shape().find(key) {
            Some((slot, _)) => error.set_slot(&mut self.0, slot, is_fatal.into()),
            None => error.add_property(
                &mut self.0,
                key,
                Property::new(is_fatal.into(), Attributes::NONE),
            ),
        }
    }
}

//! The handle to any value, and the pattern of the handles to particular kinds.

use super::raw;
use super::roots::Root;
use super::{Context, Error, FromJs, JsString, Object, Result};
use std::fmt;
use std::sync::Arc;

/// Any JavaScript value.
///
/// Like every handle, it keeps what it refers to alive, is cheap to clone, and can be sent anywhere. Using it with
/// another engine gives [`Error::WrongEngine`], and it is harmless once its engine is gone. Numbers, booleans, `null`
/// and `undefined` belong to no engine.
#[derive(Clone)]
pub struct Value {
    /// Followed only through `Context::unroot`, or within the operation that made the handle.
    pub(super) raw: raw::Value,
    root: Option<Arc<Root>>,
}

// SAFETY: a handle is a root, and what it points to is followed only with its own engine at hand.
#[allow(unsafe_code)]
unsafe impl Send for Value {}
// SAFETY: as above.
#[allow(unsafe_code)]
unsafe impl Sync for Value {}

impl Value {
    /// `undefined`.
    pub const UNDEFINED: Value = Value::immediate(raw::Value::UNDEFINED);
    /// `null`.
    pub const NULL: Value = Value::immediate(raw::Value::NULL);

    /// `raw` is no cell.
    #[inline]
    pub(super) const fn immediate(raw: raw::Value) -> Value {
        Value { raw, root: None }
    }

    /// Whether it is `undefined`.
    pub fn is_undefined(&self) -> bool {
        self.raw.is_undefined()
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        self.raw.is_null()
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        self.raw.as_boolean()
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        self.raw.as_number()
    }

    /// The string, if it is one.
    pub fn as_string(&self) -> Option<JsString> {
        self.raw.is_string().then(|| JsString(self.clone()))
    }

    /// The object, if it is one. Functions and arrays are objects.
    pub fn as_object(&self) -> Option<Object> {
        self.raw.is_object().then(|| Object(self.clone()))
    }

    /// Converts it to a Rust type, or to the handle of a particular kind.
    pub fn to<T: FromJs>(&self, cx: &mut Context) -> Result<T> {
        cx.operate(|_| Ok(self.clone()))
    }

    /// What `String(value)` gives. That may call an object's `toString`.
    pub fn to_text(&self, cx: &mut Context) -> Result<String> {
        self.stringify(cx)
    }

    /// Like [`to_text`](Self::to_text), but the string stays in the engine.
    pub fn to_js_string(&self, cx: &mut Context) -> Result<JsString> {
        self.stringify(cx)
    }

    fn stringify<T: FromJs>(&self, cx: &mut Context) -> Result<T> {
        cx.operate(|cx| {
            let value = cx.unroot(self)?;
            let text = match value.as_symbol() {
                Some(symbol) => cx.vm().string(&symbol.to_string()),
                None => cx.attempt(|vm| vm.to_string(value))?,
            };
            Ok(cx.root(text))
        })
    }

    /// What `+value` gives. That may call an object's `valueOf`, and is a `TypeError` for a BigInt or a symbol.
    pub fn to_number(&self, cx: &mut Context) -> Result<f64> {
        cx.operate(|cx| {
            let value = cx.unroot(self)?;
            cx.attempt(|vm| vm.to_number(value)).map(Value::from)
        })
    }

    /// The object itself, or a primitive's wrapper. It is a `TypeError` for `null` and `undefined`.
    pub fn to_object(&self, cx: &mut Context) -> Result<Object> {
        let value = cx.unroot(self)?;
        let object = cx.allocate(|vm| vm.to_object(value))?;
        Ok(Object(cx.root(object)))
    }

    /// What `typeof value` gives.
    pub fn type_of(&self, cx: &mut Context) -> Result<&'static str> {
        Ok(if cx.unroot(self)?.is_callable() { "function" } else { self.outward_type() })
    }

    /// What `Boolean(value)` gives.
    pub fn is_truthy(&self, cx: &mut Context) -> Result<bool> {
        cx.unroot(self).map(raw::Value::is_truthy)
    }

    /// What `Object.is(value, other)` gives.
    pub fn is_same(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        let (left, right) = (cx.unroot(self)?, cx.unroot(other)?);
        cx.allocate(|vm| vm.same_value(left, right))
    }

    /// `value instanceof class`.
    pub fn instance_of(&self, cx: &mut Context, class: &Object) -> Result<bool> {
        cx.operate(|cx| {
            let (value, class) = (cx.unroot(self)?, cx.unroot(class)?);
            let step = cx.attempt(|vm| vm.instance_of_step(value, class))?;
            Ok(cx.attempt(|vm| vm.complete(step))?.is_truthy().into())
        })
    }

    /// Its type, as far as that shows without a look at the heap.
    fn outward_type(&self) -> &'static str {
        match self.raw {
            raw if raw.is_undefined() => "undefined",
            raw if raw.is_number() => "number",
            raw if raw.is_string() => "string",
            raw if raw.is_symbol() => "symbol",
            raw if raw.is_bigint() => "bigint",
            raw if raw.as_boolean().is_some() => "boolean",
            _ => "object",
        }
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::UNDEFINED
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.as_number(), self.as_bool()) {
            (Some(number), _) => write!(out, "Value({number})"),
            (_, Some(boolean)) => write!(out, "Value({boolean})"),
            _ => {
                write!(out, "Value({})", if self.is_null() { "null" } else { self.outward_type() })
            }
        }
    }
}

impl Context {
    #[inline]
    pub(super) fn root(&mut self, value: impl Into<raw::Value>) -> Value {
        let raw = value.into();
        Value { raw, root: raw.is_cell().then(|| self.host().roots.add(raw)) }
    }

    /// What the handle refers to, which lives as long as the handle does.
    #[inline]
    pub(super) fn unroot(&mut self, value: &Value) -> Result<raw::Value> {
        match &value.root {
            Some(root) if root.engine != self.host().roots.engine => Err(Error::WrongEngine),
            _ => Ok(value.raw),
        }
    }
}

/// Has the handle `$name($parent)` dereference to its parent, and convert into a value.
macro_rules! handle_conversions {
    ($name:ident: $parent:ident) => {
        impl std::ops::Deref for $name {
            type Target = $parent;

            fn deref(&self) -> &$parent {
                &self.0
            }
        }

        impl From<$name> for $crate::Value {
            fn from(handle: $name) -> $crate::Value {
                handle.0.into()
            }
        }

        impl $crate::IntoJs for $name {
            fn into_js(self, _: &mut $crate::Context) -> $crate::Result<$crate::Value> {
                Ok(self.into())
            }
        }

        impl $crate::IntoJs for &$name {
            fn into_js(self, _: &mut $crate::Context) -> $crate::Result<$crate::Value> {
                Ok(self.clone().into())
            }
        }
    };
}
pub(super) use handle_conversions;

/// The same, and it converts from the values that `$test` accepts.
macro_rules! handle {
    ($name:ident: $parent:ident, $expected:literal, $wrap:expr, $test:expr) => {
        $crate::api::value::handle_conversions!($name: $parent);

        impl $crate::FromJs for $name {
            fn from_js(value: $crate::Value, cx: &mut $crate::Context) -> $crate::Result<$name> {
                let test: fn(&mut $crate::vm::Vm, $crate::value::Value) -> bool = $test;
                let raw = cx.unroot(&value)?;
                if test(cx.vm(), raw) {
                    Ok($name($wrap(value)))
                } else {
                    Err(cx.mismatch($expected, &value))
                }
            }
        }
    };
}
pub(super) use handle;

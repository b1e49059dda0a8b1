//! Strings that stay in the engine.

use super::raw;
use super::value::handle;
use super::{Context, Result, Value};
use crate::value::Units;
use std::ops::Range;

/// A JavaScript string, left where it is. Unlike a `String` it is not copied, and it may hold lone surrogates.
#[derive(Clone, Debug)]
pub struct JsString(pub(super) Value);

handle!(JsString: Value, "a string", std::convert::identity, |_, value| value.is_string());

impl JsString {
    /// Copies `text` into the engine.
    pub fn new(cx: &mut Context, text: &str) -> Result<JsString> {
        if text.is_ascii() {
            return JsString::from_units(cx, Units::Latin1(text.as_bytes()));
        }
        JsString::from_utf16(cx, &text.encode_utf16().collect::<Vec<_>>())
    }

    /// Copies UTF-16 code units into the engine.
    pub fn from_utf16(cx: &mut Context, units: &[u16]) -> Result<JsString> {
        JsString::from_units(cx, Units::Utf16(units))
    }

    /// Its `length`, in UTF-16 code units.
    pub fn len(&self, cx: &mut Context) -> Result<usize> {
        Ok(self.flatten(cx)?.len())
    }

    /// These of its code units, or as many of them as it has. A long string can so be read in parts.
    pub fn slice(&self, cx: &mut Context, range: Range<usize>) -> Result<JsString> {
        let string = self.flatten(cx)?;
        let end = range.end.min(string.len());
        Ok(JsString(cx.create(|vm| string.slice(vm, range.start.min(end)..end).into())))
    }

    /// Its UTF-16 code units.
    pub fn to_utf16(&self, cx: &mut Context) -> Result<Vec<u16>> {
        Ok(self.flatten(cx)?.units().iter().collect())
    }

    fn from_units(cx: &mut Context, units: Units<'_>) -> Result<JsString> {
        let string = cx.allocate(|vm| {
            vm.check_string_length(units.len())?;
            Ok(raw::Str::new(vm, units))
        })?;
        Ok(JsString(cx.root(string)))
    }

    pub(super) fn flatten(&self, cx: &mut Context) -> Result<raw::Str> {
        let string = cx.unroot(self)?;
        string.as_flat_string().map_or_else(|| cx.allocate(|vm| vm.to_string(string)), Ok)
    }
}

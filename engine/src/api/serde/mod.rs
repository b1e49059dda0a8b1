//! Conversions through serde.

mod read;
mod write;

use super::{Context, ConversionError, Error, FromJs, IntoJs, Result, Value};
use ::serde::{Serialize, de, ser};
use std::fmt::Display;

/// Converts a `T` through serde, with no JSON text in between. It needs the `serde` feature.
///
/// Data has the shape that `serde_json` gives it, except that bytes are a `Uint8Array`, an integer beyond
/// 2<sup>53</sup> is a BigInt, and a number need not be finite. Data that nests more than 128 deep, as a cycle does,
/// is refused.
///
/// Reading follows `JSON.stringify`: `toJSON` is called, a wrapper gives its primitive, and a property that is
/// `undefined` is left out. A Map is read as a map and a Set as a sequence. Any other object whose contents are not its
/// properties, such as an error or a promise, is refused.
///
/// ```
/// # use cairn::{Engine, Serde};
/// #[derive(serde::Deserialize)]
/// struct Size {
///     width: u32,
/// }
///
/// let Serde(size): Serde<Size> = Engine::new().eval("({ width: 80 })")?;
/// assert_eq!(size.width, 80);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> IntoJs for Serde<T> {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        self.0.serialize(write::Writer(cx))
    }
}

impl<T: de::DeserializeOwned> FromJs for Serde<T> {
    fn from_js(value: Value, cx: &mut Context) -> Result<Serde<T>> {
        cx.copying(|cx| T::deserialize(read::Reader::new(cx, value))).map(Serde)
    }
}

impl ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::Conversion(ConversionError::new(message.to_string()))
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        ser::Error::custom(message)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Error {
        let found = match found {
            de::Unexpected::Unit => "null or undefined".into(),
            de::Unexpected::Seq => "an array".into(),
            de::Unexpected::Map => "an object".into(),
            other => other.to_string(),
        };
        de::Error::custom(format_args!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Error {
        de::Error::invalid_type(found, expected)
    }
}

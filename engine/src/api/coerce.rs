//! Conversions that coerce, for a host that asks for them.

use super::{Context, FromJs, JsString, Result, Value};
use crate::value::number::to_int32;

/// A parameter or a result that is converted as the language's own functions convert theirs, which may call an object's
/// `toString` or `valueOf`. `T` is `String`, [`JsString`], `bool`, `f64`, `i32` or `u32`. Integers wrap around.
///
/// ```
/// # use cairn::{Coerced, Engine};
/// # let mut engine = Engine::new();
/// engine.set_function("twice", |_, Coerced(n): Coerced<f64>| Ok(n * 2.0))?;
/// assert_eq!(engine.eval::<Coerced<String>>("twice('21')")?.0, "42");
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coerced<T>(pub T);

macro_rules! coercions {
    ($($type:ty: $coerce:expr;)*) => {$(
        impl FromJs for Coerced<$type> {
            fn from_js(value: Value, cx: &mut Context) -> Result<Self> {
                let coerce: fn(&Value, &mut Context) -> Result<$type> = $coerce;
                coerce(&value, cx).map(Coerced)
            }
        }
    )*};
}

coercions! {
    String: to_string;
    JsString: to_string;
    bool: Value::is_truthy;
    f64: Value::to_number;
    i32: |value, cx| value.to_number(cx).map(to_int32);
    u32: |value, cx| value.to_number(cx).map(|number| to_int32(number) as u32);
}

/// Unlike [`Value::to_text`], it refuses a symbol.
fn to_string<T: FromJs>(value: &Value, cx: &mut Context) -> Result<T> {
    cx.operate(|cx| {
        let value = cx.unroot(value)?;
        cx.attempt(|vm| vm.to_string(value)).map(|text| cx.root(text))
    })
}

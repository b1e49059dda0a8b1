//! Integers of any size.

use super::raw;
use super::value::handle;
use super::{Context, JsString, Result, Value};

/// A JavaScript BigInt. [`Value::to`] reads it as any integer type that it fits, and [`Value::to_text`] in decimal.
///
/// ```
/// # use cairn::{BigInt, Engine};
/// # let mut engine = Engine::new();
/// let seven = BigInt::new(&mut engine, 7);
/// engine.set_global("seven", seven)?;
/// let power: BigInt = engine.eval("seven << 64n")?;
/// assert_eq!(power.to_digits(&mut engine)?, (false, vec![0, 7]));
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BigInt(Value);

handle!(BigInt: Value, "a BigInt", std::convert::identity, |_, value| value.is_bigint());

impl BigInt {
    /// A BigInt however small `value` is, whereas a small Rust integer converts to a number.
    pub fn new(cx: &mut Context, value: impl Into<i128>) -> BigInt {
        BigInt(cx.create(|vm| raw::BigInt::from_i128(vm, value.into()).into()))
    }

    /// `BigInt(text)`.
    pub fn parse(cx: &mut Context, text: &str) -> Result<BigInt> {
        let text = JsString::new(cx, text)?;
        let parsed = cx.enter(|cx, _| cx.allocate(|vm| vm.to_bigint(text.raw)))?;
        Ok(BigInt(cx.root(parsed)))
    }

    /// Whether it is negative, and its magnitude in base 2<sup>64</sup>, the least significant digit first.
    pub fn to_digits(&self, cx: &mut Context) -> Result<(bool, Vec<u64>)> {
        let bigint = cx.unroot(self)?.as_bigint().expect("the handle is a BigInt's");
        Ok((bigint.is_negative(), bigint.digits().to_vec()))
    }
}

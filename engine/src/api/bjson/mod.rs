//! Values as bytes, in the format of quickjs-ng 0.18, so that what users have stored with it can be read.
//!
//! ```text
//! │ version │ checksum │ how many names │ names … │ one value │
//! ```
//!
//! A value is a tag, then its fields, then the values in it. Integers are LEB128, and all else is little-endian. Neither
//! direction recurses, and neither collects.

mod names;
mod read;
mod write;

use super::raw::{self, JsResult, Kind, Vm};
use super::{Context, Result, Value};

const VERSION: u8 = 29;
/// The version and the checksum.
const HEADER_BYTES: usize = 5;
/// The greatest length of an `ArrayBuffer` that cannot be resized.
const NOT_RESIZABLE: u32 = u32::MAX;

mod tag {
    pub const NULL: u8 = 1;
    pub const UNDEFINED: u8 = 2;
    pub const FALSE: u8 = 3;
    pub const TRUE: u8 = 4;
    pub const INT: u8 = 5;
    pub const FLOAT: u8 = 6;
    pub const STRING: u8 = 7;
    pub const OBJECT: u8 = 8;
    pub const ARRAY: u8 = 9;
    pub const BIGINT: u8 = 10;
    pub const FUNCTION: u8 = 12;
    pub const MODULE: u8 = 13;
    pub const TYPED_ARRAY: u8 = 14;
    pub const BUFFER: u8 = 15;
    pub const REGEXP: u8 = 17;
    pub const DATE: u8 = 18;
    pub const WRAPPER: u8 = 19;
    /// An object that came earlier, by its position among the objects.
    pub const REFERENCE: u8 = 20;
    pub const MAP: u8 = 21;
    pub const SET: u8 = 22;
    pub const SYMBOL: u8 = 23;
    /// Ours alone: its length, and then what an [`Extension`](super::Extension) wrote.
    pub const EXTENSION: u8 = 128;
}

/// In the order of their numbers.
const TYPED_ARRAYS: [Kind; 12] = [
    Kind::Uint8ClampedArray,
    Kind::Int8Array,
    Kind::Uint8Array,
    Kind::Int16Array,
    Kind::Uint16Array,
    Kind::Int32Array,
    Kind::Uint32Array,
    Kind::BigInt64Array,
    Kind::BigUint64Array,
    Kind::Float16Array,
    Kind::Float32Array,
    Kind::Float64Array,
];

/// The flags of a regular expression, by their bits in the first two bytes of QuickJS's code for it.
const REGEXP_FLAGS: [(char, u16); 8] =
    [('d', 64), ('g', 1), ('i', 2), ('m', 4), ('s', 8), ('u', 16), ('v', 256), ('y', 32)];

/// It passes over the last word if the length is a multiple of four.
fn checksum(body: &[u8]) -> u32 {
    let mix = |sum: u32, word| sum.wrapping_add(u32::from_le_bytes(word)).wrapping_mul(0x9E37_0001);
    let (words, rest) = body.as_chunks::<4>();
    let words = &words[..words.len().saturating_sub(rest.is_empty().into())];
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    words.iter().copied().chain([last]).fold(0, mix)
}

/// Writes and reads the objects that the format has no tag for, as `foreign::Extension` describes.
pub(super) trait Extension {
    fn write(&mut self, vm: &mut Vm, object: raw::Value) -> JsResult<Option<Vec<u8>>>;
    fn read(&mut self, vm: &mut Vm, bytes: &[u8]) -> JsResult<raw::Value>;
}

/// Turns values into bytes to store, and back, in the format of quickjs-ng's `qjs:bjson`.
///
/// It takes primitives, plain objects, arrays, `Map`, `Set`, `Date`, `RegExp`, `ArrayBuffer`, typed arrays and the wrappers
/// of primitives. Any other object, or a getter, is a `TypeError`. Damaged bytes are a `SyntaxError`.
///
/// ```
/// # use cairn::{Bjson, Engine, Value};
/// let (mut here, mut there) = (Engine::new(), Engine::new());
/// let value: Value = here.eval("new Map([['big', 2n ** 70n]])")?;
/// let bytes = Bjson::new().write(&mut here, &value)?;
/// let copy = Bjson::new().read(&mut there, &bytes)?;
/// there.set_global("copy", copy)?;
/// assert!(there.eval::<bool>("copy.get('big') === 2n ** 70n")?);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Bjson {
    has_references: bool,
    is_for_code: bool,
}

impl Bjson {
    /// An object that is reached twice is written twice, and a cycle is a `TypeError`.
    pub fn new() -> Bjson {
        Bjson::default()
    }

    /// Keeps shared objects and cycles. Bytes that have any can be read only with this too.
    pub fn references(self, has_references: bool) -> Bjson {
        Bjson { has_references, ..self }
    }

    /// Numbers the names as quickjs-ng does under its `BYTECODE` flags. Reading must agree with writing.
    pub fn for_code(self, is_for_code: bool) -> Bjson {
        Bjson { is_for_code, ..self }
    }

    /// The bytes for `value`.
    pub fn write(self, cx: &mut Context, value: &Value) -> Result<Vec<u8>> {
        let value = cx.unroot(value)?;
        cx.enter(|cx, _| cx.attempt(|vm| self.write_raw(vm, value, None)))
    }

    /// The value for `bytes`, in the current realm.
    pub fn read(self, cx: &mut Context, bytes: &[u8]) -> Result<Value> {
        let value = cx.enter(|cx, _| cx.allocate(|vm| self.read_raw(vm, bytes, None)))?;
        Ok(cx.root(value))
    }

    /// The number of the first name in the table. Those below it are well-known names, which then need no entry.
    fn first_name(self) -> u32 {
        if self.is_for_code { names::END } else { 1 }
    }
}

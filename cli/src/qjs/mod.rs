//! QuickJS's `std` and `os` modules. As there, arguments are coerced, and a failure is an error number.

mod bjson;
pub mod children;
mod download;
mod file;
mod os;
mod printf;
mod process;
mod stdlib;
pub mod streams;

pub use stdlib::{load_script, parse_extended_json};

use cairn::{Context, Error, FromJs, IntoJs, Object, Result, Value};
use std::io;
use std::ops::Range;

/// The name of the module that a specifier means, if it is one of these.
pub fn resolve(specifier: &str) -> Option<&'static str> {
    match specifier {
        "std" | "qjs:std" => Some("qjs:std"),
        "os" | "qjs:os" => Some("qjs:os"),
        "qjs:bjson" => Some("qjs:bjson"),
        _ => None,
    }
}

/// `name` is one that [`resolve`] gave.
pub fn exports(cx: &mut Context, name: &str) -> Result<Object> {
    match name {
        "qjs:std" => stdlib::exports(cx),
        "qjs:os" => os::exports(cx),
        _ => bjson::exports(cx),
    }
}

/// Sets properties to the C library's constants of the same names.
macro_rules! constants {
    ($cx:expr, $object:expr, $($name:ident)*) => {
        for (name, value) in [$((stringify!($name), libc::$name as i64)),*] {
            $object.set($cx, name, value)?;
        }
    };
}
use constants;

/// The most code units in a [`Word`]. Linux takes no longer argument or variable, and far shorter paths.
const MAX_WORD: usize = 128 << 10;

/// A path, a command or a name, from any value as `String` converts it.
pub struct Word(String);

impl FromJs for Word {
    fn from_js(value: Value, cx: &mut Context) -> Result<Word> {
        let string = value.to_js_string(cx)?;
        if string.len(cx)? > MAX_WORD {
            return Err(Error::range_error(format!("a name or path is longer than {MAX_WORD}")));
        }
        string.to_text(cx).map(Word)
    }
}

fn option<T: FromJs>(cx: &mut Context, options: &Option<Object>, name: &str) -> Result<Option<T>> {
    options.as_ref().map_or(Ok(None), |options| options.get(cx, name))
}

fn is_on(cx: &mut Context, options: &Option<Object>, name: &str, default: bool) -> Result<bool> {
    option::<Value>(cx, options, name)?.map_or(Ok(default), |flag| flag.is_truthy(cx))
}

/// A number or a BigInt, wrapped to 64 bits.
#[derive(Clone, Copy)]
struct Long(i64);

impl FromJs for Long {
    fn from_js(value: Value, cx: &mut Context) -> Result<Long> {
        if value.type_of(cx)? == "bigint" {
            let bigint: Object = cx.global("BigInt")?;
            return bigint.call_method(cx, "asIntN", (64, value)).map(Long);
        }
        Ok(Long((value.to_number(cx)? % 2f64.powi(64)) as i128 as i64))
    }
}

/// The same, wrapped to 32 bits.
#[derive(Clone, Copy)]
struct Int(i32);

impl FromJs for Int {
    fn from_js(value: Value, cx: &mut Context) -> Result<Int> {
        Long::from_js(value, cx).map(|long| Int(long.0 as i32))
    }
}

fn bigint(cx: &mut Context, integer: i64) -> Result<Value> {
    cx.global::<cairn::Function>("BigInt")?.call(cx, integer)
}

fn error_number(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

/// The result, or the negated error number.
fn or_negated<T: TryInto<i64>>(outcome: io::Result<T>) -> Result<i64> {
    Ok(outcome.map_or_else(|error| (-error_number(&error)).into(), |it| it.try_into().unwrap_or(0)))
}

/// 0, or the negated error number.
fn status(outcome: io::Result<()>) -> Result<i64> {
    or_negated(outcome.map(|()| 0))
}

/// The result and 0, or `empty` and the error number.
fn with_error<T: IntoJs>(cx: &mut Context, outcome: io::Result<T>, empty: T) -> Result<[Value; 2]> {
    let number = outcome.as_ref().map_or_else(error_number, |_| 0);
    Ok([outcome.unwrap_or(empty).into_js(cx)?, number.into()])
}

/// A position in a buffer, by default its start, and a length, by default all the rest.
#[derive(Clone, Copy)]
struct Span(Option<Long>, Option<Long>);

impl Span {
    fn within(self, size: usize) -> Result<Range<usize>> {
        let start = self.0.map_or(0, |start| start.0 as usize);
        let end = self.1.map_or(Some(size), |length| start.checked_add(length.0 as usize));
        let end = end.filter(|&end| start <= end && end <= size);
        Ok(start..end.ok_or_else(|| Error::range_error("read/write array buffer overflow"))?)
    }

    fn of(self, bytes: &mut [u8]) -> Result<&mut [u8]> {
        self.within(bytes.len()).map(|range| &mut bytes[range])
    }
}

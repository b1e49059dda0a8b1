//! quickjs-ng's `bjson` module, for values. It neither writes nor reads compiled code.

use super::{Int, Long, Span};
use cairn::{Bjson, Buffer, Context, Object, Result, Value};

const BYTECODE: i32 = 1 << 0;
const REFERENCE: i32 = 1 << 3;

const FLAGS: [(&str, i32); 6] = [
    ("READ_OBJ_BYTECODE", BYTECODE),
    ("READ_OBJ_REFERENCE", REFERENCE),
    ("WRITE_OBJ_BYTECODE", BYTECODE),
    ("WRITE_OBJ_REFERENCE", REFERENCE),
    ("WRITE_OBJ_STRIP_SOURCE", 1 << 4),
    ("WRITE_OBJ_STRIP_DEBUG", 1 << 5),
];

pub fn exports(cx: &mut Context) -> Result<Object> {
    let bjson = Object::new(cx);
    FLAGS.into_iter().try_for_each(|(name, flag)| bjson.set(cx, name, flag))?;
    bjson.set_function(cx, "write", write)?;
    bjson.set_function(cx, "read", read)?;
    Ok(bjson)
}

fn format(Int(flags): Int) -> Bjson {
    Bjson::new().references(flags & REFERENCE != 0).for_code(flags & BYTECODE != 0)
}

fn write(cx: &mut Context, (value, flags): (Value, Int)) -> Result<Value> {
    let bytes = format(flags).write(cx, &value)?;
    Buffer::new(cx, bytes)?.get(cx, "buffer")
}

fn read(
    cx: &mut Context,
    (buffer, start, length, flags): (Buffer, Option<Long>, Option<Long>, Int),
) -> Result<Value> {
    let bytes = buffer.bytes(cx)?;
    let bytes = bytes[Span(start, length).within(bytes.len())?].to_vec();
    format(flags).read(cx, &bytes)
}

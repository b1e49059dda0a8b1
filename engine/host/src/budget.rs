//! Holding the host's own memory to the engine's limit.
//!
//! Whatever is as large as a script chooses is charged to the engine before it is made, and stays charged while it is
//! kept. Each charge also reads the deadline, so a loop that grows something ends promptly too.

use cairn::{Context, FromJs, IntoJs, JsString, MemoryCharge, Result, Value};
use std::io::{self, Read};
use std::ops::Deref;

/// Charges grow and shrink in steps of this many bytes, so that small things cost nothing.
const STEP: usize = 16 << 10;
/// A long string is copied out of the engine in parts of this many code units.
const PART: usize = 16 << 10;
/// The most room that is made for a file before it is read.
const MAX_RESERVED: u64 = 32 << 20;
/// What it takes to hold one value: a handle, its root, and an entry in the list of roots.
pub const HANDLE_BYTES: usize = 80;

/// A count of bytes, which is charged until it is dropped.
#[derive(Default)]
pub struct Meter {
    bytes: usize,
    charged: usize,
    charge: Option<MemoryCharge>,
}

impl Meter {
    pub const fn new() -> Meter {
        Meter { bytes: 0, charged: 0, charge: None }
    }

    pub fn of(cx: &mut Context, bytes: usize) -> Result<Meter> {
        let mut meter = Meter::new();
        meter.set(cx, bytes).map(|()| meter)
    }

    pub fn set(&mut self, cx: &mut Context, bytes: usize) -> Result<()> {
        if bytes.abs_diff(self.charged) >= STEP {
            cx.check_limits()?;
            match &mut self.charge {
                Some(charge) => charge.resize(cx, bytes)?,
                None => self.charge = Some(cx.charge_memory(bytes)?),
            }
            self.charged = bytes;
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn add(&mut self, cx: &mut Context, bytes: usize) -> Result<()> {
        self.set(cx, self.bytes.saturating_add(bytes))
    }

    pub fn subtract(&mut self, cx: &mut Context, bytes: usize) -> Result<()> {
        self.set(cx, self.bytes.saturating_sub(bytes))
    }
}

/// Text that is charged. As an argument it takes any value, as `String` converts it.
#[derive(Default)]
pub struct Text {
    text: String,
    meter: Meter,
}

impl Text {
    pub fn of(cx: &mut Context, value: &Value) -> Result<Text> {
        let mut text = Text::default();
        text.push_value(cx, value).map(|()| text)
    }

    pub fn push(&mut self, cx: &mut Context, more: &str) -> Result<()> {
        self.meter.add(cx, more.len())?;
        self.text.push_str(more);
        Ok(())
    }

    pub fn push_value(&mut self, cx: &mut Context, value: &Value) -> Result<()> {
        let string = value.to_js_string(cx)?;
        let (mut start, length) = (0, string.len(cx)?);
        while length - start > PART {
            let last = string.slice(cx, start + PART - 1..start + PART)?.to_utf16(cx)?;
            let splits_a_pair = (0xD800..0xDC00).contains(&last[0]);
            let end = start + PART - usize::from(splits_a_pair);
            let part = string.slice(cx, start..end)?.to_text(cx)?;
            self.push(cx, &part)?;
            start = end;
        }
        let rest = if start == 0 { string } else { string.slice(cx, start..length)? };
        let rest = rest.to_text(cx)?;
        self.push(cx, &rest)
    }

    /// It is no longer charged.
    pub fn into_string(self) -> String {
        self.text
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl FromJs for Text {
    fn from_js(value: Value, cx: &mut Context) -> Result<Text> {
        Text::of(cx, &value)
    }
}

impl IntoJs for Text {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        new_string(cx, &self)
    }
}

/// Bytes that are charged.
#[derive(Default)]
pub struct Bytes {
    bytes: Vec<u8>,
    meter: Meter,
}

impl Bytes {
    pub fn push(&mut self, cx: &mut Context, more: &[u8]) -> Result<()> {
        self.meter.add(cx, more.len())?;
        self.bytes.extend_from_slice(more);
        Ok(())
    }

    /// As UTF-8, with U+FFFD for what is not.
    pub fn decode(self, cx: &mut Context) -> Result<Text> {
        let Bytes { bytes, meter } = self;
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return Ok(Text { text, meter }),
            Err(error) => error.into_bytes(),
        };
        let mut text = Text::default();
        for chunk in bytes.utf8_chunks() {
            text.push(cx, chunk.valid())?;
            text.push(cx, if chunk.invalid().is_empty() { "" } else { "\u{FFFD}" })?;
        }
        Ok(text)
    }

    /// They are no longer charged.
    pub fn into_vec(self) -> Vec<u8> {
        self.bytes
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// `expected` is the file's length, or 0 if that is not known. The outer error is a limit.
pub fn read_all(cx: &mut Context, mut file: impl Read, expected: u64) -> Result<io::Result<Bytes>> {
    let (mut bytes, mut block) = (Bytes::default(), [0; 16 << 10]);
    // Room that is never written to takes no memory, so it is charged only as it fills.
    bytes.bytes.reserve(expected.min(MAX_RESERVED) as usize);
    loop {
        match file.read(&mut block) {
            Ok(0) => return Ok(Ok(bytes)),
            Ok(count) => bytes.push(cx, &block[..count])?,
            Err(error) => return Ok(Err(error)),
        }
    }
}

/// Text beyond ASCII passes through UTF-16 on its way into the engine.
pub fn new_string(cx: &mut Context, text: &str) -> Result<Value> {
    let _copy = Meter::of(cx, if text.is_ascii() { 0 } else { 2 * text.chars().count() })?;
    JsString::new(cx, text).map(Value::from)
}

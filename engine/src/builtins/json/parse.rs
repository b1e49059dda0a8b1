//! The JSON parser. It runs no script, and makes each array and object once its size is known.

use super::quote::{ESCAPES, Unit};
use crate::builtins::prelude::*;
use crate::builtins::string::CHUNK;
use crate::value::{numeral, with_units};
use std::ops::Range;

/// The units that are parsed between two looks at whether a pause is due. A shorter text never pauses.
const PART: usize = 1 << 14;

/// It does not pause.
pub fn parse(vm: &mut Vm, text: Str) -> JsResult<Value> {
    let progress = Progress::new(vm, text, false);
    match proceed(vm, progress, false)? {
        Outcome::Parsed(value) => Ok(value),
        Outcome::Paused(_) => unreachable!("it may not pause"),
    }
}

/// The whole state of a parser that is about to read a value.
#[derive(Trace, Saved)]
#[trace(outside_bytes = |it: &Progress| it.open.outside_bytes() + it.values.outside_bytes())]
pub struct Progress {
    text: Str,
    has_sources: bool,
    position: usize,
    root: Shape,
    open: Vec<Open>,
    values: Vec<Value>,
}

impl Progress {
    /// With sources, the result is a tree of nodes: `[primitive, source]`, or `[object, nodes]` with the nodes under the
    /// object's keys.
    #[inline]
    pub fn new(vm: &mut Vm, text: Str, has_sources: bool) -> Progress {
        let root = if has_sources {
            Shape::root(vm, None, Family::Plain)
        } else {
            vm.realm().object_shape
        };
        Progress { text, has_sources, position: 0, root, open: Vec::new(), values: Vec::new() }
    }
}

pub enum Outcome {
    Parsed(Value),
    Paused(Progress),
}

#[inline(always)]
pub fn proceed(vm: &mut Vm, progress: Progress, may_pause: bool) -> JsResult<Outcome> {
    let Progress { text, has_sources, position, root, open, values } = progress;
    let (buffer, part_end) =
        (StringBuilder::default(), if may_pause { position + PART } else { usize::MAX });
    with_units!(text.units(), |units| {
        let parser = Parser { vm, text, units, position, root, open, values, buffer };
        if has_sources { parser.run::<true>(part_end) } else { parser.run::<false>(part_end) }
    })
}

/// An array or object whose end has not been reached.
#[derive(Clone, Copy, Trace, Saved)]
enum Open {
    /// Its elements so far are the parser's values from `start` on.
    Array { start: usize },
    /// Likewise, with one value for each key of `shape`.
    Shaped { start: usize, shape: Shape },
    /// One whose keys are too many or too odd for a shared shape. `key` awaits its value.
    Table { object: Object, key: Key },
}

/// The text of a string literal.
enum Literal {
    InSource(Range<usize>),
    InBuffer,
}

struct Parser<'a, U> {
    vm: &'a mut Vm,
    text: Str,
    units: &'a [U],
    position: usize,
    /// The shape of an empty object.
    root: Shape,
    open: Vec<Open>,
    values: Vec<Value>,
    buffer: StringBuilder,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn run<const SOURCES: bool>(mut self, mut part_end: usize) -> JsResult<Outcome> {
        loop {
            if self.position > part_end {
                if self.vm.is_pause_due() && self.vm.can_pause() {
                    let Parser { text, position, root, open, values, .. } = self;
                    let progress =
                        Progress { text, has_sources: SOURCES, position, root, open, values };
                    return Ok(Outcome::Paused(progress));
                }
                part_end = self.position + PART;
            }
            self.vm.poll_allocating(size_of_val(&self.values[..]) + size_of_val(&self.open[..]))?;
            self.skip_space()?;
            let start = self.position;
            let Some(mut value) = self.value_or_opening()? else { continue };
            loop {
                if SOURCES {
                    value = node(self.vm, value, self.text, start..self.position)?;
                }
                self.skip_space()?;
                let Some(&open) = self.open.last() else {
                    let trailing = "Unexpected non-whitespace character after JSON";
                    return if self.position == self.units.len() {
                        Ok(Outcome::Parsed(value))
                    } else {
                        Err(self.error_at(trailing))
                    };
                };
                match self.add(open, value)? {
                    Some(finished) => value = finished,
                    None => break,
                }
            }
        }
    }

    /// 0 at the end, and 0xFF for any wider unit.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.units.get(self.position).map_or(0, |&unit| unit.into().min(0xFF) as u8)
    }

    #[inline(always)]
    fn eat(&mut self, expected: u8) -> bool {
        if self.peek() != expected {
            return false;
        }
        self.position += 1;
        true
    }

    #[inline(always)]
    fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> JsResult<()> {
        while test(self.peek()) {
            self.position += 1;
            self.vm.work_at(self.position)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn skip_space(&mut self) -> JsResult<()> {
        self.skip_while(|unit| matches!(unit, b' ' | b'\n' | b'\t' | b'\r'))
    }

    /// `None` if it has opened an array or object, whose first value comes next.
    #[inline(always)]
    fn value_or_opening(&mut self) -> JsResult<Option<Value>> {
        Ok(Some(match self.peek() {
            b'"' => match self.literal()? {
                // A copy, so that a small value does not keep a large text alive.
                Literal::InSource(range) => {
                    self.vm.new_string(U::units(&self.units[range]))?.into()
                }
                Literal::InBuffer => self.vm.finish_string(&self.buffer)?,
            },
            b'-' | b'0'..=b'9' => self.number()?,
            b't' => self.word("true", Value::TRUE)?,
            b'f' => self.word("false", Value::FALSE)?,
            b'n' => self.word("null", Value::NULL)?,
            b'[' => {
                self.position += 1;
                self.skip_space()?;
                if !self.eat(b']') {
                    self.open.push(Open::Array { start: self.values.len() });
                    return Ok(None);
                }
                self.vm.new_array(&[]).into()
            }
            b'{' => {
                self.position += 1;
                self.skip_space()?;
                if !self.eat(b'}') {
                    let open = Open::Shaped { start: self.values.len(), shape: self.root };
                    let open = self.key(open, "Expected property name or '}' in JSON")?;
                    self.open.push(open);
                    return Ok(None);
                }
                Object::new(self.vm, self.root, &[], 2).into()
            }
            _ => return Err(self.unexpected()),
        }))
    }

    /// Adds a value to the innermost array or object, and returns that if it ends here.
    #[inline(always)]
    fn add(&mut self, open: Open, value: Value) -> JsResult<Option<Value>> {
        match open {
            Open::Table { object, key } => self.vm.create_data_property(object, key, value)?,
            _ => self.values.push(value),
        }
        let is_array = matches!(open, Open::Array { .. });
        if self.eat(b',') {
            if !is_array {
                self.skip_space()?;
                let innermost = self.open.len() - 1;
                self.open[innermost] =
                    self.key(open, "Expected double-quoted property name in JSON")?;
            }
            return Ok(None);
        } else if !self.eat(if is_array { b']' } else { b'}' }) {
            return Err(self.error_at(match is_array {
                true => "Expected ',' or ']' after array element in JSON",
                false => "Expected ',' or '}' after property value in JSON",
            }));
        }
        self.open.pop();
        self.vm.poll_allocating(0)?;
        Ok(Some(self.finish(open).into()))
    }

    #[inline(always)]
    fn finish(&mut self, open: Open) -> Object {
        let (object, start) = match open {
            Open::Array { start } => (self.vm.new_array(&self.values[start..]), start),
            Open::Shaped { start, shape } => {
                (Object::new(self.vm, shape, &self.values[start..], 0), start)
            }
            Open::Table { object, .. } => return object,
        };
        self.values.truncate(start);
        object
    }

    /// Reads a key and its colon.
    fn key(&mut self, open: Open, complaint: &str) -> JsResult<Open> {
        if self.peek() != b'"' {
            return Err(self.error_at(complaint));
        }
        let literal = self.literal()?;
        self.skip_space()?;
        if !self.eat(b':') {
            return Err(self.error_at("Expected ':' after property name in JSON"));
        }
        let mut joined = None;
        let name = match literal {
            Literal::InSource(range) => U::units(&self.units[range]),
            Literal::InBuffer => self.vm.built_units(&self.buffer, &mut joined)?,
        };
        if let Open::Shaped { start, shape } = open
            && let Some((key, shape)) = shape.usual_extension()
            && key.as_atom().is_some_and(|atom| atom.units() == name)
        {
            return Ok(Open::Shaped { start, shape });
        }
        let key = self.vm.new_key(name)?;
        Ok(match open {
            Open::Shaped { start, shape }
                if !key.is_index()
                    && shape.len() < MAX_INLINE_SLOTS
                    && shape.find(key).is_none() =>
            {
                Open::Shaped { start, shape: shape.with_key(self.vm, key, Attributes::ALL) }
            }
            _ => Open::Table { object: self.finish(open), key },
        })
    }

    fn word(&mut self, word: &str, value: Value) -> JsResult<Value> {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    fn digits(&mut self, complaint: &str) -> JsResult<()> {
        if !self.peek().is_ascii_digit() {
            return Err(self.error_at(complaint));
        }
        self.skip_while(|unit| unit.is_ascii_digit())
    }

    fn number(&mut self) -> JsResult<Value> {
        /// So many digits always fit an int32.
        const SMALL: usize = 9;
        let is_negative = self.eat(b'-');
        let first_digit = self.position;
        if !self.eat(b'0') {
            self.digits("No number after minus sign in JSON")?;
        } else if self.peek().is_ascii_digit() {
            return Err(self.error_at("Unexpected number in JSON"));
        }
        let whole = &self.units[first_digit..self.position];
        if whole.len() <= SMALL && !matches!(self.peek(), b'.' | b'e' | b'E') {
            let int = whole.iter().fold(0, |int, &digit| int * 10 + i32::from(digit.into() & 0xF));
            return Ok(if is_negative { Value::number(-f64::from(int)) } else { Value::int(int) });
        }
        if self.eat(b'.') {
            self.digits("Unterminated fractional number in JSON")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _sign = self.eat(b'+') || self.eat(b'-');
            self.digits("Exponent part is missing a number in JSON")?;
        }
        let digits = U::units(&self.units[first_digit..self.position]);
        let (magnitude, _) = numeral::decimal(digits, &self.vm.stop)?;
        Ok(if is_negative { -magnitude } else { magnitude }.into())
    }

    /// Reads a string literal, from its opening quote.
    #[inline(always)]
    fn literal(&mut self) -> JsResult<Literal> {
        self.position += 1;
        let run = self.plain_run();
        if self.eat(b'"') { Ok(Literal::InSource(run)) } else { self.rest_of_literal(run) }
    }

    #[inline(always)]
    fn plain_run(&mut self) -> Range<usize> {
        let start = self.position;
        self.position += U::plain_length(&self.units[start..self.units.len().min(start + CHUNK)]);
        start..self.position
    }

    fn rest_of_literal(&mut self, mut run: Range<usize>) -> JsResult<Literal> {
        self.buffer.clear();
        loop {
            self.vm.append(&mut self.buffer, U::units(&self.units[run]))?;
            let unit = match self.units.get(self.position).map(|&unit| unit.into()) {
                None => return Err(self.error_at("Unterminated string in JSON")),
                Some(..0x20) => {
                    return Err(self.error_at("Bad control character in string literal in JSON"));
                }
                Some(_) if self.eat(b'"') => return Ok(Literal::InBuffer),
                Some(_) if self.eat(b'\\') => self.escape()?,
                Some(unit) => unit,
            };
            self.buffer.push_unit(unit);
            self.position += 1;
            run = self.plain_run();
        }
    }

    /// Reads from after the backslash up to the escape's last unit.
    fn escape(&mut self) -> JsResult<u16> {
        match self.peek() {
            b'/' => Ok(b'/'.into()),
            b'u' => (0..4).try_fold(0, |unit, _| {
                self.position += 1;
                let digit = char::from(self.peek()).to_digit(16);
                Ok(unit << 4
                    | digit.ok_or_else(|| self.error_at("Bad Unicode escape in JSON"))? as u16)
            }),
            letter => match ESCAPES.iter().find(|escape| escape.0 == letter) {
                Some(&(_, unit)) => Ok(unit.into()),
                None => Err(self.error_at("Bad escaped character in JSON")),
            },
        }
    }

    #[cold]
    fn error_at(&mut self, complaint: &str) -> Thrown {
        let (position, mut line, mut column) = (self.position, 1, 1);
        let counted = self.vm.stop.pace(position, |part| {
            for &unit in &self.units[part] {
                (line, column) = if unit.into() == u16::from(b'\n') {
                    (line + 1, 1)
                } else {
                    (line, column + 1)
                };
            }
        });
        if let Err(refused) = counted {
            return refused.into();
        }
        self.vm.syntax_error(format_args!(
            "{complaint} at position {position} (line {line} column {column})"
        ))
    }

    #[cold]
    fn unexpected(&mut self) -> Thrown {
        /// How much of a long text is quoted on each side.
        const CONTEXT: usize = 10;
        let (text, position) = (self.text.units(), self.position);
        if position == text.len() {
            return self.vm.syntax_error("Unexpected end of JSON input");
        } else if ["undefined", "NaN", "Infinity", "[object Object]"]
            .into_iter()
            .any(|mistake| text == *mistake)
        {
            return self.vm.syntax_error(format_args!("\"{text}\" is not valid JSON"));
        }
        let shown = match text.len() <= 4 * CONTEXT {
            true => 0..text.len(),
            false => position.saturating_sub(CONTEXT)..text.len().min(position + CONTEXT),
        };
        let [before, after] =
            [shown.start > 0, shown.end < text.len()].map(|is_cut| if is_cut { "..." } else { "" });
        let (token, shown) = (text.slice(position..position + 1), text.slice(shown));
        self.vm.syntax_error(format_args!(
            "Unexpected token '{token}', {before}\"{shown}\"{after} is not valid JSON"
        ))
    }
}

/// The node for a primitive at `source`, or for an array or object of nodes.
fn node(vm: &mut Vm, parsed: Value, text: Str, source: Range<usize>) -> JsResult<Value> {
    let Some(nodes) = parsed.as_object() else {
        let source = vm.substring(text, source);
        return Ok(vm.new_array(&[parsed, source.into()]).into());
    };
    let object = if nodes.is_array() { vm.new_array(&[]) } else { vm.new_object() };
    for key in vm.own_keys(nodes)? {
        if let Some(node) = vm.get(nodes, key)?.as_object() {
            vm.create_data_property(object, key, node.dense_at(0))?;
        }
        vm.poll()?;
    }
    Ok(vm.new_array(&[object.into(), parsed]).into())
}

//! From bytes to a value. Any bytes at all give either a value or an error, and no script runs.

use super::{Bjson, Extension, NOT_RESIZABLE, REGEXP_FLAGS, TYPED_ARRAYS, VERSION};
use super::{checksum, names, tag};
use crate::api::raw::{self, JsResult, Key, Memory, Object, Str, SymbolKind, Thrown, Value, Vm};
use crate::builtins::collection::Table;
use crate::builtins::{array_buffer, date, map, regexp, set, symbol, typed_array};
use crate::value::Units;
use std::fmt::Display;
use std::sync::Arc;

/// An object whose values are being read.
struct Open {
    object: Object,
    tag: u8,
    /// How many values are still to come. A `Map` has two for each entry.
    left: u64,
    /// The key of a `Map`'s entry, until its value has been read.
    key: Value,
}

struct Reader<'a, 'b> {
    vm: &'a mut Vm,
    format: Bjson,
    extension: Option<&'b mut dyn Extension>,
    rest: &'a [u8],
    names: Vec<Key>,
    /// Those that a reference can name. A typed array is `undefined` until its buffer has been read.
    objects: Vec<Value>,
    open: Vec<Open>,
}

impl Bjson {
    pub(in crate::api) fn read_raw(
        self,
        vm: &mut Vm,
        bytes: &[u8],
        extension: Option<&mut dyn Extension>,
    ) -> JsResult<Value> {
        let (names, objects, open) = Default::default();
        let mut reader = Reader { vm, format: self, extension, rest: bytes, names, objects, open };
        reader.header()?;
        let root = reader.value()?;
        while let Some(open) = reader.open.last_mut() {
            if open.left == 0 {
                reader.open.pop();
            } else {
                open.left -= 1;
                reader.member(reader.open.len() - 1)?;
            }
        }
        Ok(root)
    }
}

impl<'a> Reader<'a, '_> {
    fn refuse(&mut self, problem: impl Display) -> Thrown {
        self.vm.syntax_error(format_args!("Cannot read the serialized value: {problem}"))
    }

    fn header(&mut self) -> JsResult<()> {
        let [version] = self.array()?;
        if version != VERSION {
            return Err(self.refuse(format_args!("its version is {version}, and not {VERSION}")));
        }
        self.vm.work(self.rest.len())?;
        if u32::from_le_bytes(self.array()?) != checksum(self.rest) {
            return Err(self.refuse("it is damaged, since its checksum does not match"));
        }
        for _ in 0..self.number()? {
            self.check_limits()?;
            let name = self.name()?;
            self.names.push(name);
        }
        Ok(())
    }

    fn check_limits(&mut self) -> JsResult<()> {
        let words = self.names.capacity() + self.objects.capacity() + 4 * self.open.capacity();
        self.vm.poll_allocating(2 * words * size_of::<Value>())
    }

    fn bytes(&mut self, count: usize) -> JsResult<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| self.refuse("it ends too soon"))
    }

    fn array<const N: usize>(&mut self) -> JsResult<[u8; N]> {
        self.bytes(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn number(&mut self) -> JsResult<u32> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let [byte] = self.array()?;
            number |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(self.refuse("a number is too long"))
    }

    fn string(&mut self) -> JsResult<Str> {
        let number = self.number()? as usize;
        if number.is_multiple_of(2) {
            return self
                .bytes(number / 2)
                .and_then(|units| self.vm.new_string(Units::Latin1(units)));
        }
        let pairs = self.bytes(number - 1)?.as_chunks().0;
        self.vm.reserve(number)?;
        let units: Vec<_> = pairs.iter().copied().map(u16::from_le_bytes).collect();
        self.vm.new_string(Units::Utf16(&units))
    }

    fn well_known(&mut self, number: u32) -> JsResult<Key> {
        names::well_known(self.vm, number).ok_or_else(|| self.refuse("a name is not known"))
    }

    fn name(&mut self) -> JsResult<Key> {
        let [kind] = self.array()?;
        if kind & names::WELL_KNOWN != 0 {
            let high = if kind & names::CONTINUED != 0 { self.number()? } else { 0 };
            return self.well_known(high.saturating_mul(64) | u32::from(kind % 64));
        }
        let has_text = self.rest.first() != Some(&1);
        let text = self.string()?;
        let name = match kind {
            names::STRING => text.into(),
            names::REGISTERED_SYMBOL => symbol::register(self.vm, text)?,
            names::SYMBOL => {
                raw::Symbol::unique(self.vm, has_text.then_some(text), SymbolKind::Unique).into()
            }
            _ => return Err(self.refuse("a name is of no known kind")),
        };
        self.vm.to_property_key(name)
    }

    fn key(&mut self) -> JsResult<Key> {
        let number = self.number()?;
        match (number / 2).checked_sub(self.format.first_name()) {
            _ if number % 2 == 1 => Ok(Key::index(number / 2)),
            None => self.well_known(number / 2),
            Some(position) => {
                let key = self.names.get(position as usize).copied();
                key.ok_or_else(|| self.refuse("a name is missing"))
            }
        }
    }

    /// Reads the next value of the open object at this depth.
    fn member(&mut self, depth: usize) -> JsResult<()> {
        let Open { object, tag, left, key } = self.open[depth];
        let name = if tag == tag::OBJECT { Some(self.key()?) } else { None };
        let value = self.value()?;
        if let Some(name) = name {
            self.vm.create_data_property(object, name, value)
        } else if let Some(set) = object.downcast::<Table<1>>() {
            set.insert(self.vm, [value])
        } else if let Some(map) = object.downcast::<Table<2>>() {
            self.open[depth].key = value;
            if left % 2 == 0 { map.insert(self.vm, [key, value]) } else { Ok(()) }
        } else {
            self.vm.push_new(object, value)
        }
    }

    /// An object that holds others is left open.
    fn value(&mut self) -> JsResult<Value> {
        self.check_limits()?;
        let [tag] = self.array()?;
        let object = match tag {
            tag::OBJECT => self.vm.new_object(),
            tag::ARRAY => self.vm.new_array(&[]),
            tag::MAP => Table::<2>::instantiate(self.vm, &map::PROTOTYPE).object(),
            tag::SET => Table::<1>::instantiate(self.vm, &set::PROTOTYPE).object(),
            tag::TYPED_ARRAY => return self.typed_array(),
            _ => return self.leaf(tag),
        };
        let left = u64::from(self.number()?) << u8::from(tag == tag::MAP);
        self.open.push(Open { object, tag, left, key: Value::UNDEFINED });
        Ok(self.list(object.into()))
    }

    fn list(&mut self, object: Value) -> Value {
        self.objects.extend(self.format.has_references.then_some(object));
        object
    }

    fn typed_array(&mut self) -> JsResult<Value> {
        let ([number], length, offset) = (self.array()?, self.number()?, self.number()?);
        let position = self.objects.len();
        self.list(Value::UNDEFINED);
        let [tag] = self.array()?;
        let parts = TYPED_ARRAYS.get(usize::from(number)).zip(self.leaf(tag)?.downcast());
        let (&kind, buffer) = parts.ok_or_else(|| self.refuse("a typed array is not valid"))?;
        let array = typed_array::create::view(
            self.vm,
            kind,
            buffer,
            offset as usize,
            Some(length as usize),
        )?;
        if let Some(place) = self.objects.get_mut(position) {
            *place = array.into();
        }
        Ok(array.into())
    }

    /// A value that holds no object.
    fn leaf(&mut self, tag: u8) -> JsResult<Value> {
        let object = match tag {
            tag::REFERENCE if self.format.has_references => {
                let position = self.number()? as usize;
                let object = self.objects.get(position).and_then(|object| object.defined());
                return object.ok_or_else(|| self.refuse("a reference leads to no object"));
            }
            tag::REFERENCE => return Err(self.refuse("it has references, which are not allowed")),
            tag::WRAPPER => {
                let primitive = self.array().and_then(|[tag]| self.primitive(tag))?;
                self.vm.to_object(primitive)?.into()
            }
            tag::DATE => {
                let time = self.array().and_then(|[tag]| self.primitive(tag))?.as_number();
                let time = time.ok_or_else(|| self.refuse("a date is not a number"))?;
                self.vm.instantiate(&date::PROTOTYPE, date::Date(date::calendar::clip(time))).into()
            }
            tag::REGEXP => {
                let (source, code) = (self.string()?, self.string()?);
                let bits = code.unit(0).unwrap_or(0) | code.unit(1).unwrap_or(0) << 8;
                let flags = REGEXP_FLAGS.iter().filter(|flag| bits & flag.1 != 0);
                let flags = self.vm.string(&flags.map(|flag| flag.0).collect::<String>());
                regexp::create(self.vm, source.into(), flags.into())?.into()
            }
            tag::BUFFER => self.buffer()?,
            tag::EXTENSION => {
                let bytes = self.number().and_then(|length| self.bytes(length as usize))?;
                let object = self.extension.as_mut().map(|it| it.read(self.vm, bytes));
                object.ok_or_else(|| self.refuse("it holds compiled code or shared memory"))??
            }
            tag::FUNCTION | tag::MODULE => {
                return Err(self.refuse("it holds QuickJS's bytecode, so compile the source again"));
            }
            _ => return self.primitive(tag),
        };
        Ok(self.list(object))
    }

    fn buffer(&mut self) -> JsResult<Value> {
        let (length, maximum) = (self.number()?, self.number()?);
        let bytes = self.bytes(length as usize)?;
        if length > maximum {
            return Err(self.refuse("a buffer is longer than its greatest length"));
        }
        self.vm.reserve(bytes.len())?;
        let maximum = (maximum != NOT_RESIZABLE).then_some(maximum as usize);
        let mut memory = Memory::new(bytes.len(), maximum, false)?;
        memory.bytes_mut().copy_from_slice(bytes);
        Ok(array_buffer::from_memory(self.vm, Arc::new(memory)).into())
    }

    fn primitive(&mut self, tag: u8) -> JsResult<Value> {
        Ok(match tag {
            tag::NULL => Value::NULL,
            tag::UNDEFINED => Value::UNDEFINED,
            tag::FALSE | tag::TRUE => (tag == tag::TRUE).into(),
            tag::INT => {
                self.number().map(|it| Value::int((it >> 1) as i32 ^ -((it & 1) as i32)))?
            }
            tag::FLOAT => f64::from_le_bytes(self.array()?).into(),
            tag::STRING => self.string()?.into(),
            tag::SYMBOL => {
                let symbol = self.key()?.as_symbol();
                symbol.ok_or_else(|| self.refuse("a symbol has the name of a string"))?.into()
            }
            tag::BIGINT => {
                let bytes = self.number().and_then(|length| self.bytes(length as usize))?;
                self.vm.reserve_bits(8 * bytes.len() as u64, 2)?;
                let integer = num_bigint::BigInt::from_signed_bytes_le(bytes);
                let is_negative = integer.sign() == num_bigint::Sign::Minus;
                raw::BigInt::from_biguint(self.vm, is_negative, integer.magnitude()).into()
            }
            _ => return Err(self.refuse(format_args!("{tag} is not a tag that it can have here"))),
        })
    }
}

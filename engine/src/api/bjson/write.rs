//! From a value to bytes.

use super::{Bjson, Extension, HEADER_BYTES, NOT_RESIZABLE, REGEXP_FLAGS, TYPED_ARRAYS, VERSION};
use super::{checksum, names, tag};
use crate::api::raw::{self, Family, JsResult, Key, Kind, Object, SymbolKind, Value, Vm, Wrapper};
use crate::builtins::{array_buffer, collection::Table, date::Date, regexp::RegExp};
use crate::value::Units;
use rustc_hash::FxHashMap;

/// An object whose values are being written.
struct Open {
    object: Object,
    /// The array whose elements are written: the object itself, or a list of its entries.
    list: Object,
    left: std::ops::Range<u64>,
    /// Every other element is the key of a property.
    has_keys: bool,
}

struct Writer<'a, 'b> {
    vm: &'a mut Vm,
    format: Bjson,
    extension: Option<&'b mut dyn Extension>,
    out: Vec<u8>,
    /// The position of each key in the table of names.
    names: FxHashMap<Key, u32>,
    /// The position of each object so far. Without references, it has only those that are open.
    seen: FxHashMap<Object, usize>,
    open: Vec<Open>,
}

impl Bjson {
    pub(in crate::api) fn write_raw(
        self,
        vm: &mut Vm,
        value: Value,
        extension: Option<&mut dyn Extension>,
    ) -> JsResult<Vec<u8>> {
        let (out, names, seen, open) = Default::default();
        let mut writer = Writer { vm, format: self, extension, out, names, seen, open };
        writer.value(value)?;
        while let Some(open) = writer.open.last_mut() {
            let (object, list, has_keys) = (open.object, open.list, open.has_keys);
            let Some(index) = open.left.next() else {
                writer.open.pop();
                writer.close(object);
                continue;
            };
            let item = writer.vm.get_index(list, index)?;
            if has_keys && index % 2 == 0 { writer.key(item) } else { writer.value(item) }?;
        }
        writer.finish()
    }
}

impl Writer<'_, '_> {
    fn finish(mut self) -> JsResult<Vec<u8>> {
        let body = std::mem::replace(&mut self.out, vec![VERSION, 0, 0, 0, 0]);
        let mut keys: Vec<_> = std::mem::take(&mut self.names).into_iter().collect();
        keys.sort_unstable_by_key(|entry| entry.1);
        self.number(keys.len())?;
        keys.into_iter().try_for_each(|(key, _)| self.name(key))?;
        self.bytes(&body)?;
        // Readers ignore what follows the value, and this makes the checksum cover the last word.
        if (self.out.len() - HEADER_BYTES).is_multiple_of(4) {
            self.out.push(0);
        }
        let sum = checksum(&self.out[HEADER_BYTES..]);
        self.out[1..HEADER_BYTES].copy_from_slice(&sum.to_le_bytes());
        Ok(self.out)
    }

    fn name(&mut self, key: Key) -> JsResult<()> {
        let Some(symbol) = key.as_symbol() else {
            self.out.push(names::STRING);
            let text = self.vm.key_to_value(key);
            return self.string(text);
        };
        if let Some(number) = names::number_of_symbol(self.vm, key) {
            self.out.push(names::WELL_KNOWN | names::CONTINUED | (number % 64) as u8);
            return self.number(number as usize / 64);
        }
        let is_registered = symbol.kind == SymbolKind::Registered;
        self.out.push(if is_registered { names::REGISTERED_SYMBOL } else { names::SYMBOL });
        match symbol.description {
            Some(description) => self.string(description.into()),
            // A wide string of no length stands for no description.
            None => self.number(1),
        }
    }

    /// Checks that this many more bytes fit within the limits, even if the output has to double for them.
    fn make_room(&mut self, bytes: usize) -> JsResult<()> {
        let tables = (self.seen.capacity() + self.names.capacity() + self.open.capacity()) * 32;
        self.vm.work(bytes)?;
        self.vm.poll_allocating(2 * (self.out.len() + bytes) + tables)
    }

    fn bytes(&mut self, bytes: &[u8]) -> JsResult<()> {
        self.make_room(bytes.len()).map(|()| self.out.extend(bytes))
    }

    fn number(&mut self, number: usize) -> JsResult<()> {
        let mut rest = u32::try_from(number)
            .map_err(|_| self.vm.range_error("Cannot serialize a length of 4 GB or more"))?;
        while rest >= 0x80 {
            self.out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.out.push(rest as u8);
        Ok(())
    }

    fn string(&mut self, value: Value) -> JsResult<()> {
        let string = self.vm.to_string(value)?;
        match string.units() {
            Units::Utf16(units @ [_, ..]) => {
                self.number(2 * units.len() + 1)?;
                self.make_room(size_of_val(units))?;
                self.out.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
                Ok(())
            }
            Units::Utf16([]) => self.number(0),
            Units::Latin1(units) => self.number(2 * units.len()).and_then(|()| self.bytes(units)),
        }
    }

    /// An index is odd, and a position in the table of names is even.
    fn key(&mut self, value: Value) -> JsResult<()> {
        let key = self.vm.to_property_key(value)?;
        if let Some(index @ ..0x8000_0000) = key.as_index() {
            return self.number(2 * index as usize + 1);
        }
        let next = self.names.len() as u32;
        let position = *self.names.entry(key).or_insert(next);
        self.number(2 * (self.format.first_name() + position) as usize)
    }

    /// An object that holds others is left open.
    fn value(&mut self, value: Value) -> JsResult<()> {
        self.make_room(0)?;
        if let Some(object) = value.as_object() {
            return self.object(object);
        } else if let Some(number) = value.as_number() {
            let Some(int) = Value::number(number).as_int() else {
                self.out.push(tag::FLOAT);
                return self.bytes(&number.to_le_bytes());
            };
            self.out.push(tag::INT);
            return self.number((int << 1 ^ int >> 31) as u32 as usize);
        } else if value.is_string() {
            self.out.push(tag::STRING);
            return self.string(value);
        } else if let Some(symbol) = value.as_symbol() {
            if symbol.kind == SymbolKind::Private {
                return Err(self.vm.type_error("Cannot serialize a private symbol"));
            }
            self.out.push(tag::SYMBOL);
            return self.key(value);
        } else if let Some(bigint) = value.as_bigint() {
            self.make_room(2 * size_of_val(bigint.digits()))?;
            let integer = bigint.to_integer().filter(|_| !bigint.is_zero());
            let bytes = integer.map(|it| it.to_signed_bytes_le()).unwrap_or_default();
            self.out.push(tag::BIGINT);
            return self.number(bytes.len()).and_then(|()| self.bytes(&bytes));
        }
        self.out.push(match value {
            Value::NULL => tag::NULL,
            Value::TRUE => tag::TRUE,
            Value::FALSE => tag::FALSE,
            _ => tag::UNDEFINED,
        });
        Ok(())
    }

    fn close(&mut self, object: Object) {
        if !self.format.has_references {
            self.seen.remove(&object);
        }
    }

    fn object(&mut self, object: Object) -> JsResult<()> {
        if let Some(&position) = self.seen.get(&object) {
            if !self.format.has_references {
                return Err(self.vm.type_error("Cannot serialize a circular reference"));
            }
            self.out.push(tag::REFERENCE);
            return self.number(position);
        }
        self.seen.insert(object, self.seen.len());
        // Each has a tag, a list, and so many elements of that for one entry.
        let (tag, list, width) = if object.is_array() {
            (tag::ARRAY, object, 1)
        } else if let Some(map) = object.downcast::<Table<2>>() {
            (tag::MAP, map.to_array(self.vm)?, 2)
        } else if let Some(set) = object.downcast::<Table<1>>() {
            (tag::SET, set.to_array(self.vm)?, 1)
        } else if object.kind() == Kind::Object && object.shape().family() != Family::Namespace {
            (tag::OBJECT, self.properties(object)?, 2)
        } else {
            return self.leaf(object).map(|()| self.close(object));
        };
        let length = self.vm.array_length(list);
        self.out.push(tag);
        self.open.push(Open { object, list, left: 0..length.into(), has_keys: tag == tag::OBJECT });
        self.number(length as usize / width)
    }

    /// An array of its enumerable keys and their values, by turns.
    fn properties(&mut self, object: Object) -> JsResult<Object> {
        let list = self.vm.new_array(&[]);
        for key in self.vm.own_keys(object)? {
            match self.vm.own_property(object, key)?.filter(|it| it.is_enumerable()) {
                Some(property) if property.accessor().is_some() => {
                    return Err(self.vm.type_error(format_args!(
                        "Cannot serialize the property '{key}', which has a getter or a setter"
                    )));
                }
                Some(property) => {
                    self.vm.push_new(list, key.value())?;
                    self.vm.push_new(list, property.value)?;
                }
                None => {}
            }
        }
        Ok(list)
    }

    /// An object that holds no other, or only a buffer.
    fn leaf(&mut self, object: Object) -> JsResult<()> {
        let vm = &mut *self.vm;
        let wrapped = object.downcast::<Wrapper>().map(|wrapper| wrapper.get(vm).0);
        if let Some(primitive) = wrapped.filter(|primitive| !primitive.is_symbol()) {
            self.out.push(tag::WRAPPER);
            self.value(primitive)
        } else if let Some(date) = object.downcast::<Date>() {
            let time = date.get(vm).0;
            self.out.push(tag::DATE);
            self.value(time.into())
        } else if let Some(regexp) = object.downcast::<RegExp>() {
            let pattern = regexp.get(vm).pattern;
            let letters = pattern.flags.to_string();
            let flags = REGEXP_FLAGS.iter().filter(|flag| letters.contains(flag.0));
            let [low, high] = flags.map(|flag| flag.1).sum::<u16>().to_le_bytes();
            self.out.push(tag::REGEXP);
            self.string(pattern.source.into())?;
            // QuickJS's code goes here, as a string. This is only its header, with a length that QuickJS refuses.
            self.bytes(&[2 * 8, low, high, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF])
        } else if let Some(array) = object.as_typed_array() {
            let (length, kind) = (array.length(vm).unwrap_or(0), array.kind());
            let number = TYPED_ARRAYS.iter().position(|&it| it == kind).expect("each is listed");
            self.out.extend([tag::TYPED_ARRAY, number as u8]);
            self.number(length)?;
            self.number(array.byte_offset)?;
            self.object(array.buffer.object())
        } else if let Some(buffer) =
            object.downcast::<raw::Buffer>().filter(|it| !it.get(vm).is_shared())
        {
            let length = array_buffer::attached_length(vm, buffer)?;
            let memory = buffer.get(vm).memory().filter(|memory| memory.is_resizable());
            let maximum = memory.map_or(NOT_RESIZABLE as usize, |memory| memory.capacity());
            self.out.push(tag::BUFFER);
            self.number(length)?;
            self.number(maximum)?;
            self.make_room(length)?;
            buffer.get(self.vm).read(0..length, |bytes| self.out.extend(bytes));
            Ok(())
        } else {
            let written = self.extension.as_mut().map(|it| it.write(vm, object.into()));
            let Some(bytes) = written.transpose()?.flatten() else {
                let shown = vm.show(object.into());
                return Err(vm.type_error(format_args!("Cannot serialize {shown}")));
            };
            self.out.push(tag::EXTENSION);
            self.number(bytes.len()).and_then(|()| self.bytes(&bytes))
        }
    }
}

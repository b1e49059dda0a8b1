//! Copies values between the engine and a message.

use crate::message::{Reader, Tag, Writer};
use cairn::{Array, BigInt, Buffer, Context, Error, FromJs, Function, IntoJs, JsString, Map};
use cairn::{Object, ObjectKind, Property, Result, Set, Symbol, Value};

/// No copy is longer, whatever the memory limit. It is held in the module's memory, beside the heap.
const MAX_COPY: usize = 256 << 20;

/// A value as a message has it. As a [`FromJs`], the copying is part of the operation, and its getters share that time limit.
pub struct Copied(pub Vec<u8>);

impl FromJs for Copied {
    fn from_js(value: Value, cx: &mut Context) -> Result<Copied> {
        let limit = cx.memory_limit().map_or(MAX_COPY, |limit| limit.min(MAX_COPY));
        let mut copier =
            Copier { out: Writer::default(), limit, objects: Vec::new(), numbers: None };
        copier.head(cx, value)?;
        let mut next = 0;
        while let Some((object, kind)) = copier.objects.get(next).cloned() {
            copier.contents(cx, &object, &kind)?;
            next += 1;
        }
        Ok(Copied(copier.out.0))
    }
}

struct Copier {
    out: Writer,
    /// A sparse array, or one that holds the same string many times, is far larger as a copy.
    limit: usize,
    /// In the order of their heads.
    objects: Vec<(Object, ObjectKind)>,
    /// The position of each of those.
    numbers: Option<Map>,
}

impl Copier {
    fn make_room(&self, bytes: usize) -> Result<()> {
        if self.out.0.len().saturating_add(bytes) <= self.limit {
            return Ok(());
        }
        Err(Error::range_error(format!("A copy of the value would take over {} bytes", self.limit)))
    }

    fn units(&mut self, cx: &mut Context, string: &JsString) -> Result<()> {
        self.make_room(2 * string.len(cx)?)?;
        self.out.units(&string.to_utf16(cx)?);
        Ok(())
    }

    fn text(&mut self, cx: &mut Context, value: Value) -> Result<()> {
        let string = value.to_js_string(cx)?;
        self.make_room(string.len(cx)?)?;
        self.out.text(&string.to_text(cx)?);
        Ok(())
    }

    fn head(&mut self, cx: &mut Context, value: Value) -> Result<()> {
        self.make_room(1)?;
        if let Some(number) = value.as_number() {
            self.out.tag(Tag::Number).number(number);
        } else if let Some(string) = value.as_string() {
            self.out.tag(Tag::String);
            self.units(cx, &string)?;
        } else if let Some(object) = value.as_object() {
            self.object_head(cx, object)?;
        } else if let Some(truth) = value.as_bool() {
            self.out.tag(if truth { Tag::True } else { Tag::False });
        } else if value.is_undefined() || value.is_null() {
            self.out.tag(if value.is_null() { Tag::Null } else { Tag::Undefined });
        } else if value.type_of(cx)? == "bigint" {
            self.out.tag(Tag::BigInt);
            self.text(cx, value)?;
        } else {
            return Err(uncopied("Symbol"));
        }
        Ok(())
    }

    fn object_head(&mut self, cx: &mut Context, object: Object) -> Result<()> {
        let numbers = self.numbers.get_or_insert_with(|| Map::new(cx));
        if let Some(number) = numbers.lookup(cx, &object)? {
            self.out.tag(Tag::Known).count(number);
            return Ok(());
        }
        numbers.insert(cx, &object, self.objects.len())?;
        let kind = object.kind(cx)?;
        match kind {
            ObjectKind::Array(_) => _ = self.out.tag(Tag::Array),
            ObjectKind::Map(_) => _ = self.out.tag(Tag::Map),
            ObjectKind::Set(_) => _ = self.out.tag(Tag::Set),
            ObjectKind::Other("Object") => _ = self.out.tag(Tag::Object),
            ObjectKind::Date { time, .. } => _ = self.out.tag(Tag::Date).number(time),
            ObjectKind::Other("Error") => {
                self.out.tag(Tag::Error);
                for key in ["name", "message"] {
                    let text = object.get(cx, key)?;
                    self.text(cx, text)?;
                }
            }
            ObjectKind::Buffer(_) => self.buffer(cx, &object, Some("ArrayBuffer"))?,
            ObjectKind::Other("DataView") => self.buffer(cx, &object, Some("DataView"))?,
            ObjectKind::TypedArray(_) => self.buffer(cx, &object, None)?,
            _ => return Err(uncopied(class_of(&kind))),
        }
        self.objects.push((object, kind));
        Ok(())
    }

    fn buffer(&mut self, cx: &mut Context, object: &Object, class: Option<&str>) -> Result<()> {
        let class = match class {
            Some(class) => class.into_js(cx)?,
            None => tag_of(cx, object)?,
        };
        self.out.tag(Tag::Buffer);
        self.text(cx, class)?;
        let buffer: Buffer = object.to(cx)?;
        let bytes = buffer.bytes(cx)?;
        self.make_room(bytes.len())?;
        self.out.bytes(bytes);
        Ok(())
    }

    fn contents(&mut self, cx: &mut Context, object: &Object, kind: &ObjectKind) -> Result<()> {
        match *kind {
            ObjectKind::Array(length) => {
                self.make_room(length)?;
                self.out.count(length);
                (0..length)
                    .try_for_each(|index| object.get(cx, index).and_then(|it| self.head(cx, it)))
            }
            ObjectKind::Map(_) | ObjectKind::Set(_) => {
                let width = if matches!(kind, ObjectKind::Map(_)) { 2 } else { 1 };
                let entries = object.collection_entries(cx, usize::MAX)?;
                self.out.count(entries.len() * width);
                let mut items = entries.into_iter().flat_map(|entry| entry.into_iter().take(width));
                items.try_for_each(|item| self.head(cx, item))
            }
            ObjectKind::Other("Object") => {
                let keys = object.js_keys(cx)?;
                self.out.count(keys.len());
                keys.iter().try_for_each(|key| {
                    self.units(cx, key)?;
                    object.get(cx, key).and_then(|it| self.head(cx, it))
                })
            }
            _ => Ok(()),
        }
    }
}

fn tag_of(cx: &mut Context, object: &Object) -> Result<Value> {
    let key = Symbol::well_known(cx, "toStringTag")?;
    object.get(cx, key)
}

fn class_of(kind: &ObjectKind) -> &'static str {
    match kind {
        ObjectKind::Function { .. } => "Function",
        ObjectKind::Proxy(_) => "Proxy",
        ObjectKind::Promise(_) => "Promise",
        ObjectKind::RegExp { .. } => "RegExp",
        ObjectKind::WeakRef(_) => "WeakRef",
        ObjectKind::Namespace => "Module",
        ObjectKind::Boxed(_) => "boxed primitive",
        ObjectKind::Other(class) => class,
        _ => "Iterator",
    }
}

fn uncopied(kind: &str) -> Error {
    Error::type_error(format!("Cannot copy a value of the kind {kind} out of the engine"))
}

/// Makes the value that comes next in the message.
pub fn read(cx: &mut Context, message: &mut Reader<'_>) -> Result<Value> {
    let mut objects = Vec::new();
    let value = read_head(cx, message, &mut objects)?;
    let mut next = 0;
    while let Some((tag, object)) = objects.get(next).cloned() {
        next += 1;
        let count = match tag {
            Tag::Array | Tag::Object | Tag::Set => message.count(),
            Tag::Map => message.count() / 2,
            _ => 0,
        };
        for index in 0..count {
            let key = match tag {
                Tag::Object => JsString::from_utf16(cx, &message.units())?.into(),
                Tag::Map => read_head(cx, message, &mut objects)?,
                _ => index.into_js(cx)?,
            };
            let item = read_head(cx, message, &mut objects)?;
            match tag {
                Tag::Map => object.to::<Map>(cx)?.insert(cx, key, item)?,
                Tag::Set => object.to::<Set>(cx)?.insert(cx, item)?,
                _ => object.define_property(cx, key, Property::new(item))?,
            }
        }
    }
    Ok(value)
}

fn read_head(
    cx: &mut Context,
    message: &mut Reader<'_>,
    objects: &mut Vec<(Tag, Object)>,
) -> Result<Value> {
    let tag = message.tag();
    let object: Value = match tag {
        Tag::Undefined => return Ok(Value::UNDEFINED),
        Tag::Null => return Ok(Value::NULL),
        Tag::False => return false.into_js(cx),
        Tag::True => return true.into_js(cx),
        Tag::Number => return message.number().into_js(cx),
        Tag::String => return JsString::from_utf16(cx, &message.units()).map(Value::from),
        Tag::BigInt => return BigInt::parse(cx, message.text()).map(Value::from),
        Tag::Known => return Ok(objects[message.count()].1.clone().into()),
        Tag::Array => Array::new(cx).into(),
        Tag::Object => Object::new(cx).into(),
        Tag::Map => Map::new(cx).into(),
        Tag::Set => Set::new(cx).into(),
        Tag::Date => cx.global::<Function>("Date")?.construct(cx, message.number())?,
        Tag::Error => new_error(cx, message.text(), message.text())?.into(),
        Tag::Buffer => match (message.text(), Buffer::new(cx, message.bytes().into())?) {
            ("ArrayBuffer", bytes) => bytes.get(cx, "buffer")?,
            ("Uint8Array", bytes) => bytes.into(),
            (class, bytes) => {
                let buffer: Value = bytes.get(cx, "buffer")?;
                cx.global::<Function>(class)?.construct(cx, buffer)?
            }
        },
    };
    objects.push((tag, object.to(cx)?));
    Ok(object)
}

fn new_error(cx: &mut Context, name: &str, message: &str) -> Result<Object> {
    const STANDARD: [&str; 6] =
        ["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];
    let class = if STANDARD.contains(&name) { name } else { "Error" };
    let error: Object = cx.global::<Function>(class)?.construct(cx, message)?;
    if class != name {
        error.define_hidden(cx, "name", name)?;
    }
    Ok(error)
}

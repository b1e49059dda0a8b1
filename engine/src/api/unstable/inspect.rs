//! Looking at objects as a console does. No getter or Proxy trap runs.

use crate::api::raw::{self, Family, Instance, Key, PromiseState, Vm};
use crate::api::{Context, Object, Result, Value};
use crate::builtins::array::iterator::Part;
use crate::builtins::collection::{Table, TableIterator};
use crate::builtins::{date, regexp, weak_ref::WeakRef};
use cairn_syntax::FunctionKind;

/// What an object is, by its internal slots.
#[derive(Clone, Debug)]
pub enum Kind {
    /// An array, with its length.
    Array(usize),
    /// A typed array, with its length.
    TypedArray(usize),
    /// A function or a class.
    Function {
        /// It was declared with `class`.
        is_class: bool,
        /// It was declared with `async`.
        is_async: bool,
        /// It was declared with a star.
        is_generator: bool,
    },
    /// A Proxy, with its target unless it is revoked.
    Proxy(Option<Object>),
    /// A module's namespace.
    Namespace,
    /// The wrapper of this primitive.
    Boxed(Value),
    /// A `Map`, with its size.
    Map(usize),
    /// A `Set`, with its size.
    Set(usize),
    /// An iterator of a `Map` or `Set`.
    Iterator {
        /// Each of its [`entries`] is a pair.
        has_pairs: bool,
    },
    /// A promise, with its value or reason once it has settled.
    Promise(Option<Result<Value, Value>>),
    /// A `WeakRef`, with its target.
    WeakRef(Value),
    /// A `Date`, with its ISO form if it is valid.
    Date(Option<String>),
    /// A `RegExp`, with its literal.
    RegExp(String),
    /// An `ArrayBuffer` or a `SharedArrayBuffer`, with its length unless it is detached.
    Buffer(Option<usize>),
    /// Anything else, with the name of its internal class: `Object`, `Error`, `Arguments`, `WeakMap`, …
    Other(&'static str),
}

/// Classifies an object.
pub fn kind(cx: &mut Context, object: &Object) -> Result<Kind> {
    let (object, vm) = (object.raw(cx)?, cx.vm());
    Ok(if object.is_array() {
        Kind::Array(vm.array_length(object) as usize)
    } else if let Some(proxy) = object.as_proxy() {
        Kind::Proxy(proxy.parts.get().map(|[target, _]| Object(cx.root(target))))
    } else if let Some(array) = object.as_typed_array() {
        Kind::TypedArray(array.length(vm).unwrap_or(0))
    } else if object.is_callable() {
        let code = object.as_function().map(|function| function.code());
        let info = code.filter(|code| !code.is_hosted()).and_then(|code| code.info());
        let constructors = [FunctionKind::BaseConstructor, FunctionKind::DerivedConstructor];
        Kind::Function {
            is_class: info.is_some_and(|info| constructors.contains(&info.kind)),
            is_async: info.is_some_and(|info| info.is_async),
            is_generator: info.is_some_and(|info| info.is_generator),
        }
    } else if object.shape().family() == Family::Namespace {
        Kind::Namespace
    } else {
        return payload_kind(cx, object);
    })
}

fn payload_kind(cx: &mut Context, object: raw::Object) -> Result<Kind> {
    let vm = cx.vm();
    Ok(if let Some(wrapper) = object.downcast::<raw::Wrapper>() {
        let primitive = wrapper.get(vm).0;
        Kind::Boxed(cx.root(primitive))
    } else if let Some(map) = object.downcast::<Table<2>>() {
        Kind::Map(map.get(vm).len())
    } else if let Some(set) = object.downcast::<Table<1>>() {
        Kind::Set(set.get(vm).len())
    } else if let Some(iterator) = object.downcast::<TableIterator<2>>() {
        Kind::Iterator { has_pairs: iterator.get(vm).part() == Part::Entry }
    } else if let Some(iterator) = object.downcast::<TableIterator<1>>() {
        Kind::Iterator { has_pairs: iterator.get(vm).part() == Part::Entry }
    } else if let Some(promise) = object.downcast::<raw::Promise>() {
        let (state, result) = (promise.get(vm).state, promise.get(vm).result);
        Kind::Promise(match state {
            PromiseState::Pending => None,
            PromiseState::Fulfilled => Some(Ok(cx.root(result))),
            PromiseState::Rejected => Some(Err(cx.root(result))),
        })
    } else if let Some(reference) = object.downcast::<WeakRef>() {
        let target = reference.get(vm).target;
        Kind::WeakRef(cx.root(target))
    } else if let Some(date) = object.downcast::<date::Date>() {
        let time = date.get(vm).0;
        Kind::Date((!time.is_nan()).then(|| date::format::iso(time as i64)))
    } else if let Some(regexp) = object.downcast::<regexp::RegExp>() {
        let pattern = regexp.get(vm).pattern;
        let source = cx.attempt(|vm| {
            regexp::escape::as_literal(vm, pattern.source).and_then(|text| vm.to_string(text))
        })?;
        let source = if source.is_empty() { "(?:)".into() } else { source.to_string() };
        Kind::RegExp(format!("/{source}/{}", pattern.flags))
    } else if let Some(buffer) = object.downcast::<raw::Buffer>() {
        Kind::Buffer(buffer.get(vm).memory().map(|memory| memory.len()))
    } else {
        Kind::Other(object.class_name().unwrap_or("Object"))
    })
}

/// Its prototype. A Proxy has none.
pub fn prototype(cx: &mut Context, object: &Object) -> Result<Option<Object>> {
    let object = Some(object.raw(cx)?).filter(|object| !object.is_proxy());
    Ok(object.and_then(raw::Object::prototype).map(|prototype| Object(cx.root(prototype))))
}

/// The own keys that are not array indices, strings before symbols, each with whether it is enumerable.
pub fn named_keys(cx: &mut Context, object: &Object) -> Result<Vec<(Value, bool)>> {
    let object = object.raw(cx)?;
    cx.vm().materialize(object);
    let entries = object.shape().entries().filter(|entry| !entry.1.is_index());
    let mut keys: Vec<_> = entries.filter(|entry| !entry.1.is_private()).collect();
    keys.sort_by_key(|entry| entry.1.is_symbol());
    let enumerable = raw::Attributes::ENUMERABLE;
    Ok(keys.into_iter().map(|(_, key, how)| (cx.root(key.value()), how.has(enumerable))).collect())
}

/// The lowest `limit` of its own array indices.
pub fn indices(cx: &mut Context, object: &Object, limit: usize) -> Result<Vec<u32>> {
    let (object, vm) = (object.raw(cx)?, cx.vm());
    if let Some(array) = object.as_typed_array() {
        return Ok((0..array.length(vm).unwrap_or(0).min(limit) as u32).collect());
    }
    let dense = (0..object.dense_length() as u32)
        .filter(|&index| vm.find_own(object, Key::index(index)).is_some());
    let sparse = object.shape().entries().filter_map(|entry| entry.1.as_index());
    let mut indices: Vec<u32> = dense.take(limit).chain(sparse).collect();
    indices.sort_unstable();
    indices.truncate(limit);
    Ok(indices)
}

/// What a property or a variable holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// A value.
    Value(Value),
    /// A getter, a setter or both.
    Accessor {
        /// It can be read.
        has_getter: bool,
        /// It can be set.
        has_setter: bool,
    },
    /// Its declaration has not run yet.
    Uninitialized,
}

/// An own property, with whether it is enumerable. `key` is a primitive. A Proxy has none.
pub fn own_property(
    cx: &mut Context,
    object: &Object,
    key: &Value,
) -> Result<Option<(Contents, bool)>> {
    let (object, key) = (object.raw(cx)?, cx.unroot(key)?);
    let key = cx.attempt(|vm| vm.to_property_key(key))?;
    let Some(stored) = (!object.is_proxy()).then(|| cx.vm().find_own(object, key)).flatten() else {
        return Ok(None);
    };
    let contents = match stored.accessor() {
        Some(accessor) => Contents::Accessor {
            has_getter: !accessor.getter.is_undefined(),
            has_setter: !accessor.setter.is_undefined(),
        },
        None => {
            let read = cx.attempt(|vm| {
                vm.own_property(object, key).or_else(|thrown| vm.catch(thrown).map(|_| None))
            })?;
            let value = read.and_then(|property| property.value.present());
            value.map_or(Contents::Uninitialized, |value| Contents::Value(cx.root(value)))
        }
    };
    Ok(Some((contents, stored.is_enumerable())))
}

/// The value of an own or inherited data property. `key` is a primitive.
pub fn peek(cx: &mut Context, object: &Object, key: &Value) -> Result<Option<Value>> {
    let mut holder = Some(object.clone());
    while let Some(object) = holder {
        match own_property(cx, &object, key)? {
            Some((Contents::Value(value), _)) => return Ok(Some(value)),
            Some(_) => break,
            None => holder = prototype(cx, &object)?,
        }
    }
    Ok(None)
}

/// The first `limit` entries that a `Map` or `Set` holds, or that an iterator of one has yet to give. An entry that is
/// no pair has its one value twice.
pub fn entries(cx: &mut Context, object: &Object, limit: usize) -> Result<Vec<[Value; 2]>> {
    let object = object.raw(cx)?;
    let mut entries = entries_of::<1>(cx.vm(), object, limit);
    entries.extend(entries_of::<2>(cx.vm(), object, limit));
    Ok(entries.into_iter().map(|entry| entry.map(|value| cx.root(value))).collect())
}

fn entries_of<const WIDTH: usize>(
    vm: &Vm,
    object: raw::Object,
    limit: usize,
) -> Vec<[raw::Value; 2]> {
    let whole = |table: Instance<Table<WIDTH>>| TableIterator::new(table, Part::Entry);
    let begun = object.downcast::<TableIterator<WIDTH>>().map(|iterator| *iterator.get(vm));
    let Some(iterator) = begun.or_else(|| object.downcast().map(whole)) else { return Vec::new() };
    let pair = |entry: [raw::Value; WIDTH]| match iterator.part() {
        Part::Key => [entry[0]; 2],
        Part::Value => [entry[WIDTH - 1]; 2],
        Part::Entry => [entry[0], entry[WIDTH - 1]],
    };
    iterator.remaining(vm).take(limit).map(pair).collect()
}

/// The first `limit` bytes of an `ArrayBuffer`. A shared one shows none.
pub fn bytes(cx: &mut Context, object: &Object, limit: usize) -> Result<Vec<u8>> {
    let buffer = object.raw(cx)?.downcast::<raw::Buffer>().map(|buffer| buffer.get(cx.vm()));
    let bytes = buffer.filter(|buffer| !buffer.is_shared()).map_or(&[][..], raw::Buffer::bytes);
    Ok(bytes[..bytes.len().min(limit)].into())
}

/// The object whose properties are the scripts' global `let`, `const` and `class` variables. Only look at it.
pub fn global_lexicals(cx: &mut Context) -> Object {
    Object(cx.create(|vm| vm.realm().lexicals.into()))
}

/// The prototype that a primitive's properties come from.
pub fn primitive_prototype(cx: &mut Context, primitive: &Value) -> Result<Option<Object>> {
    let primitive = cx.unroot(primitive)?;
    Ok(cx.vm().primitive_prototype(primitive).map(|prototype| Object(cx.root(prototype))))
}

/// `Symbol.toStringTag`.
pub fn to_string_tag(cx: &mut Context) -> Value {
    cx.create(|vm| vm.symbols.to_string_tag.value())
}

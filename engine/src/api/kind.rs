//! What an object is by its internal slots, and what those hold. No script runs for any of this.

use super::raw::{self, Family, Instance, PromiseState, Vm};
use super::{Context, JsString, Object, Result, Value};
use crate::builtins::array::iterator::Part;
use crate::builtins::collection::{Table, TableIterator};
use crate::builtins::{date, regexp, weak_ref::WeakRef};
use cairn_syntax::FunctionKind;

/// What an object is, whatever it inherits from and whatever it calls itself. See [`Object::kind`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ObjectKind {
    /// An array, with its length.
    Array(usize),
    /// A typed array, with its length.
    TypedArray(usize),
    /// A function or a class.
    #[non_exhaustive]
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
    #[non_exhaustive]
    CollectionIterator {
        /// It gives pairs of a key and a value.
        has_pairs: bool,
    },
    /// A promise, with its value or reason once it has settled. Looking does not count as handling it.
    Promise(Option<Result<Value, Value>>),
    /// A `WeakRef`, with its target or `undefined`.
    WeakRef(Value),
    /// A `Date`.
    #[non_exhaustive]
    Date {
        /// Milliseconds since 1970, or NaN.
        time: f64,
        /// What `toISOString` gives, if it is valid.
        iso: Option<String>,
    },
    /// A `RegExp`.
    #[non_exhaustive]
    RegExp {
        /// Its `source`.
        source: JsString,
        /// Its `flags`.
        flags: String,
    },
    /// An `ArrayBuffer` or a `SharedArrayBuffer`, with its length unless it is detached.
    Buffer(Option<usize>),
    /// Anything else, with the name of its built-in class: `Object`, `Error`, `Arguments`, `DataView`, `WeakMap`,
    /// `Temporal.Instant` and so on.
    Other(&'static str),
}

impl Object {
    /// Classifies it, as a console, a debugger or a serialiser must.
    ///
    /// ```
    /// # use cairn::{Engine, Object, ObjectKind};
    /// # let mut engine = Engine::new();
    /// let disguised: Object = engine.eval("Object.setPrototypeOf(new Set([1, 2]), null)")?;
    /// assert!(matches!(disguised.kind(&mut engine)?, ObjectKind::Set(2)));
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn kind(&self, cx: &mut Context) -> Result<ObjectKind> {
        let (object, vm) = (self.raw(cx)?, cx.vm());
        Ok(if object.is_array() {
            ObjectKind::Array(vm.array_length(object) as usize)
        } else if let Some(proxy) = object.as_proxy() {
            ObjectKind::Proxy(proxy.parts.get().map(|[target, _]| Object(cx.root(target))))
        } else if let Some(array) = object.as_typed_array() {
            ObjectKind::TypedArray(array.length(vm).unwrap_or(0))
        } else if object.is_callable() {
            let code = object.as_function().map(|function| function.code());
            let info = code.as_ref().filter(|code| !code.is_hosted()).and_then(|code| code.info());
            let constructors = [FunctionKind::BaseConstructor, FunctionKind::DerivedConstructor];
            ObjectKind::Function {
                is_class: info.is_some_and(|info| constructors.contains(&info.kind)),
                is_async: info.is_some_and(|info| info.is_async),
                is_generator: info.is_some_and(|info| info.is_generator),
            }
        } else if object.shape().family() == Family::Namespace {
            ObjectKind::Namespace
        } else {
            return payload_kind(cx, object);
        })
    }

    /// The first `limit` entries that a `Map` or `Set` holds, or that an iterator of one has yet to give, as keys and
    /// values. An entry that is no pair has its one value twice. Any other object has none.
    pub fn collection_entries(&self, cx: &mut Context, limit: usize) -> Result<Vec<[Value; 2]>> {
        let object = self.raw(cx)?;
        let count = entries(cx.vm(), object).take(limit).count();
        cx.make_room_for_handles(2 * count)?;
        let entries: Vec<_> = entries(cx.vm(), object).take(limit).collect();
        Ok(entries.into_iter().map(|entry| entry.map(|value| cx.root(value))).collect())
    }
}

fn payload_kind(cx: &mut Context, object: raw::Object) -> Result<ObjectKind> {
    let vm = cx.vm();
    Ok(if let Some(wrapper) = object.downcast::<raw::Wrapper>() {
        let primitive = wrapper.get(vm).0;
        ObjectKind::Boxed(cx.root(primitive))
    } else if let Some(map) = object.downcast::<Table<2>>() {
        ObjectKind::Map(map.get(vm).len())
    } else if let Some(set) = object.downcast::<Table<1>>() {
        ObjectKind::Set(set.get(vm).len())
    } else if let Some(iterator) = object.downcast::<TableIterator<2>>() {
        ObjectKind::CollectionIterator { has_pairs: iterator.get(vm).part() == Part::Entry }
    } else if let Some(iterator) = object.downcast::<TableIterator<1>>() {
        ObjectKind::CollectionIterator { has_pairs: iterator.get(vm).part() == Part::Entry }
    } else if let Some(promise) = object.downcast::<raw::Promise>() {
        let (state, result) = (promise.get(vm).state, promise.get(vm).result);
        ObjectKind::Promise(match state {
            PromiseState::Pending => None,
            PromiseState::Fulfilled => Some(Ok(cx.root(result))),
            PromiseState::Rejected => Some(Err(cx.root(result))),
        })
    } else if let Some(reference) = object.downcast::<WeakRef>() {
        let target = reference.get(vm).target.get();
        ObjectKind::WeakRef(cx.root(target))
    } else if let Some(date) = object.downcast::<date::Date>() {
        let time = date.get(vm).0;
        ObjectKind::Date { time, iso: (!time.is_nan()).then(|| date::format::iso(time as i64)) }
    } else if let Some(regexp) = object.downcast::<regexp::RegExp>() {
        let pattern = regexp.get(vm).pattern;
        let flags = pattern.flags.to_string();
        let source = cx.attempt(|vm| match pattern.source.is_empty() {
            true => Ok(vm.string("(?:)").into()),
            false => regexp::escape::as_literal(vm, pattern.source),
        })?;
        ObjectKind::RegExp { source: JsString(cx.root(source)), flags }
    } else if let Some(buffer) = object.downcast::<raw::Buffer>() {
        ObjectKind::Buffer(buffer.get(vm).memory().map(|memory| memory.len()))
    } else {
        ObjectKind::Other(object.class_name().unwrap_or("Object"))
    })
}

fn entries(vm: &Vm, object: raw::Object) -> impl Iterator<Item = [raw::Value; 2]> {
    entries_of::<1>(vm, object).chain(entries_of::<2>(vm, object))
}

fn entries_of<const WIDTH: usize>(
    vm: &Vm,
    object: raw::Object,
) -> impl Iterator<Item = [raw::Value; 2]> {
    let whole = |table: Instance<Table<WIDTH>>| TableIterator::new(table, Part::Entry);
    let begun = object.downcast::<TableIterator<WIDTH>>().map(|iterator| *iterator.get(vm));
    begun.or_else(|| object.downcast().map(whole)).into_iter().flat_map(move |iterator| {
        let part = iterator.part();
        iterator.remaining(vm).map(move |entry| match part {
            Part::Key => [entry[0]; 2],
            Part::Value => [entry[WIDTH - 1]; 2],
            Part::Entry => [entry[0], entry[WIDTH - 1]],
        })
    })
}

//! What the classes of formatters share.
//!
//! An object's state is its resolved options. The formatter that is made from them is only a cache, which objects with
//! equal options share. So `new Intl.NumberFormat(…)` in a loop, like `toLocaleString`, loads nothing after the first time.

use crate::builtins::prelude::*;
use cairn_intl::{Service, Text};

pub trait Class: Service<Options: Send> + Send + Sized {
    const NAME: &'static str;
    /// About how much a formatter and its options allocate.
    const BYTES: usize = 2 << 10;

    fn prototype() -> &'static Intrinsic;

    /// Reads the constructor's arguments.
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self::Options>;
}

/// About how much the strings in a set of options allocate.
const OPTIONS_BYTES: usize = 256;

/// A formatter, and what it was made from.
#[derive(Trace)]
#[trace(name = "IntlFormatter", class = T::NAME, outside_bytes = |_| size_of::<T>() + T::BYTES)]
pub struct Formatter<T: Class> {
    #[trace(plain)]
    pub options: Box<T::Options>,
    #[trace(plain, cache)]
    service: Box<T>,
}

impl<T: Class> std::ops::Deref for Formatter<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.service
    }
}

#[derive(Trace, Saved)]
#[trace(name = T::NAME, outside_bytes = |_| size_of::<T::Options>() + OPTIONS_BYTES)]
pub struct Slots<T: Class> {
    #[trace(plain)]
    options: Box<T::Options>,
    /// `[[BoundFormat]]` or `[[BoundCompare]]`, or `undefined`.
    bound: Value,
    #[trace(cache)]
    formatter: Option<Record<Formatter<T>>>,
}

impl<T: Class> Payload for Slots<T> {
    const CLASS: &'static str = T::NAME;
}

/// How many formatters of a class an engine keeps in each list: enough for the formats of one page or report.
const CACHED: usize = 24;

type CallKey = (u8, Option<String>);

/// The formatters that were last made. It is all a cache.
#[derive(Trace)]
#[trace(name = "IntlFormatterCache", class = T::NAME)]
struct Recent<T: Class> {
    #[trace(cache)]
    by_options: Vec<Record<Formatter<T>>>,
    /// For calls of locale methods without options, by the method's variant and its locale.
    #[trace(cache)]
    by_call: Vec<(CallKey, Record<Formatter<T>>)>,
}

impl<T: Class> Default for Recent<T> {
    fn default() -> Recent<T> {
        Recent { by_options: Vec::new(), by_call: Vec::new() }
    }
}

impl<T: Class> State for Recent<T> {}

fn remember<T>(list: &mut Vec<T>, entry: T) {
    list.truncate(CACHED - 1);
    list.insert(0, entry);
}

pub fn formatter<T: Class>(vm: &mut Vm, options: T::Options) -> Record<Formatter<T>> {
    /// As much work as a formatter takes to make.
    const MAKING: usize = 4 << 10;
    vm.note_work(MAKING);
    let recent = &vm.state::<Recent<T>>().by_options;
    recent.iter().find(|known| *known.options == options).copied().unwrap_or_else(|| {
        let (service, options) = (Box::new(T::new(&options)), Box::new(options));
        let formatter = Record::new(vm, Formatter { service, options });
        remember(&mut vm.state::<Recent<T>>().by_options, formatter);
        formatter
    })
}

/// For a method such as `toLocaleString`. Reading no options and at most one tag runs no script, so it can be skipped.
pub fn for_method<T: Class>(
    vm: &mut Vm,
    [locales, options]: [Value; 2],
    variant: u8,
    resolve: impl FnOnce(&mut Vm, Value, Value) -> JsResult<T::Options>,
) -> JsResult<Record<Formatter<T>>> {
    let tag = locales.as_flat_string();
    let is_plain = options.is_undefined() && (tag.is_some() || locales.is_undefined());
    if is_plain {
        let is_same = |((known_variant, known_tag), _): &&(CallKey, _)| {
            *known_variant == variant
                && match (tag, known_tag) {
                    (Some(tag), Some(known)) => tag.units() == **known,
                    (tag, known) => tag.is_none() && known.is_none(),
                }
        };
        if let Some((.., known)) = vm.state::<Recent<T>>().by_call.iter().find(is_same) {
            return Ok(*known);
        }
    }
    let resolved = resolve(vm, locales, options)?;
    let formatter = formatter::<T>(vm, resolved);
    if is_plain {
        let entry = ((variant, tag.map(|tag| tag.to_string())), formatter);
        remember(&mut vm.state::<Recent<T>>().by_call, entry);
    }
    Ok(formatter)
}

/// A constructor that may be called without `new`.
pub fn construct_or_call<T: Class>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let prototype = vm.prototype_for(vm.new_target(call), T::prototype())?;
    let options = Box::new(T::resolve(vm, vm.arg(call, 0), vm.arg(call, 1))?);
    let slots = Slots::<T> { options, bound: Value::UNDEFINED, formatter: None };
    Ok(vm.new_instance(prototype, slots).into())
}

pub fn construct<T: Class>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    construct_or_call::<T>(vm, call)
}

pub fn formatter_of<T: Class>(vm: &mut Vm, object: Instance<Slots<T>>) -> Record<Formatter<T>> {
    object.get(vm).formatter.unwrap_or_else(|| {
        let formatter = formatter::<T>(vm, T::Options::clone(&object.get(vm).options));
        object.get_mut(vm).formatter = Some(formatter);
        formatter
    })
}

/// The receiver's formatter.
pub fn this<T: Class>(vm: &mut Vm, call: Call) -> JsResult<Record<Formatter<T>>> {
    vm.this_instance(call).map(|object| formatter_of(vm, object))
}

/// The object's one function that is bound to it.
pub fn bind<T: Class>(vm: &mut Vm, object: Instance<Slots<T>>, native: &'static Native) -> Value {
    object.get(vm).bound.defined().unwrap_or_else(|| {
        let function = vm.new_native(native, object.into()).into();
        object.get_mut(vm).bound = function;
        function
    })
}

/// The formatter of the object that the running function is bound to.
pub fn bound<T: Class>(vm: &mut Vm, call: Call) -> Record<Formatter<T>> {
    formatter_of(vm, vm.callee(call).data.downcast().expect("it was bound to one"))
}

pub static FALLBACK_KEY: u8 = 0;

/// `%Intl%.[[FallbackSymbol]]`.
fn fallback_key(vm: &mut Vm) -> JsResult<Key> {
    let symbol = vm.memoize(&FALLBACK_KEY, |vm| {
        let description = vm.string("IntlLegacyConstructedSymbol");
        crate::value::Symbol::unique(vm, Some(description), crate::value::SymbolKind::Unique).into()
    });
    vm.to_property_key(symbol)
}

fn inherits(vm: &mut Vm, value: Value, constructor: &'static Intrinsic) -> JsResult<bool> {
    let constructor = vm.intrinsic(constructor);
    let step = vm.has_instance_step(constructor.into(), value)?;
    vm.complete(step).map(Value::is_truthy)
}

/// Old libraries call two of the constructors on an object of their own, which then holds the real one:
/// <https://tc39.es/ecma402/#sec-chainnumberformat>.
pub fn construct_or_chain<T: Class>(
    vm: &mut Vm,
    call: Call,
    constructor: &'static Intrinsic,
) -> JsResult<Value> {
    let (made, this) = (construct_or_call::<T>(vm, call)?, vm.this(call));
    match this.as_object().filter(|_| !call.is_construct()) {
        Some(holder) if inherits(vm, this, constructor)? => {
            let key = fallback_key(vm)?;
            vm.define(holder, key, &Descriptor::data(made, Attributes::NONE)).map(|()| this)
        }
        _ => Ok(made),
    }
}

/// The receiver, or the object that it holds: <https://tc39.es/ecma402/#sec-unwrapnumberformat>.
pub fn unwrap<T: Class>(
    vm: &mut Vm,
    call: Call,
    constructor: &'static Intrinsic,
) -> JsResult<Instance<Slots<T>>> {
    let mut this = vm.this(call);
    if this.downcast::<Slots<T>>().is_none() && inherits(vm, this, constructor)? {
        let key = fallback_key(vm)?;
        this = vm.get_value(this, key)?;
    }
    this.downcast().ok_or_else(|| vm.incompatible_receiver(call, T::NAME))
}

/// The two ends of a range, both of which are required.
pub fn range_arguments(vm: &mut Vm, call: Call) -> JsResult<[Value; 2]> {
    match vm.arguments(call) {
        [start, end] if start.is_undefined() || end.is_undefined() => {
            Err(vm.type_error("A range needs both a start and an end"))
        }
        ends => Ok(ends),
    }
}

pub fn text_of(string: &Str) -> Text<'_> {
    match string.units() {
        Units::Latin1(units) => Text::Latin1(units),
        Units::Utf16(units) => Text::Utf16(units),
    }
}

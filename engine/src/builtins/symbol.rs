//! `Symbol`, and the registry behind `Symbol.for`.

use super::prelude::*;
use super::wrapper::this_primitive;
use crate::heap::MapField;
use crate::system::RandomState;
use crate::value::Weak;
use crate::value::{Symbol, SymbolKind};

macro_rules! well_known {
    ($key:literal, $field:ident) => {
        computed($key, |vm| vm.symbols.$field.value()).with_attributes(Attributes::NONE)
    };
}

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Symbol",
    0,
    construct,
    &PROTOTYPE,
    &[
        method("for", 1, registered),
        method("keyFor", 1, key_for),
        well_known!("asyncDispose", async_dispose),
        well_known!("asyncIterator", async_iterator),
        well_known!("dispose", dispose),
        well_known!("hasInstance", has_instance),
        well_known!("isConcatSpreadable", is_concat_spreadable),
        well_known!("iterator", iterator),
        well_known!("match", match_),
        well_known!("matchAll", match_all),
        well_known!("replace", replace),
        well_known!("search", search),
        well_known!("species", species),
        well_known!("split", split),
        well_known!("toPrimitive", to_primitive),
        well_known!("toStringTag", to_string_tag),
        well_known!("unscopables", unscopables),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("toString", 0, to_string),
    method("valueOf", 0, value_of),
    getter("description", description),
    tag("Symbol"),
    method("[Symbol.toPrimitive]", 1, value_of).with_attributes(Attributes::CONFIGURABLE),
]);

/// It is weak, since no script can tell an unreachable symbol from a new one.
#[derive(Default, Trace)]
#[trace(name = "SymbolRegistry")]
struct Registry(MapField<Key, Weak, RandomState>);

impl State for Registry {
    fn after_pruning(&mut self) {
        self.0.retain(|_, symbol| symbol.get().is_symbol());
    }
}

/// <https://tc39.es/ecma262/#sec-symbol-description>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if call.is_construct() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = vm.arg(call, 0).defined().map(|text| vm.to_string(text)).transpose()?;
    Ok(Symbol::unique(vm, description, SymbolKind::Unique).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.for>
fn registered(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.to_string(vm.arg(call, 0))?;
    register(vm, text)
}

/// The one symbol for this key.
pub fn register(vm: &mut Vm, text: Str) -> JsResult<Value> {
    let key = vm.key_from_string(text)?;
    if let Some(symbol) = vm.state::<Registry>().0.borrow().get(&key) {
        return Ok(symbol.get());
    }
    let symbol = Symbol::unique(vm, key.as_atom().or(Some(text)), SymbolKind::Registered);
    let (registry, heap) = vm.state_and_heap::<Registry>();
    registry.0.insert(heap, key, Weak::new(symbol.into()));
    Ok(symbol.into())
}

/// <https://tc39.es/ecma262/#sec-symbol.keyfor>
fn key_for(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    let symbol = value.as_symbol().ok_or_else(|| vm.is_not(value, "a symbol"))?;
    let key = symbol.description.filter(|_| symbol.kind == SymbolKind::Registered);
    Ok(key.map_or(Value::UNDEFINED, Value::from))
}

fn this_symbol(vm: &mut Vm, call: Call) -> JsResult<Symbol> {
    this_primitive(vm, call, "Symbol", Value::as_symbol)
}

/// <https://tc39.es/ecma262/#sec-symboldescriptivestring>
pub fn descriptive_string(vm: &mut Vm, symbol: Symbol) -> JsResult<Value> {
    let (start, end) = (vm.string("Symbol("), vm.string(")"));
    let text = vm.concat(start.raw(), symbol.description.unwrap_or(vm.empty_string()).raw())?;
    vm.concat(text, end.raw()).map(Value::from)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let symbol = this_symbol(vm, call)?;
    descriptive_string(vm, symbol)
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_symbol(vm, call).map(Value::from)
}

fn description(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_symbol(vm, call)?.description.map_or(Value::UNDEFINED, Value::from))
}

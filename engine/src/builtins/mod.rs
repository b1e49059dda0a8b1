//! The standard library: one module for each global, with its self-hosted JavaScript beside it.
//!
//! A module declares its objects as `Intrinsic` statics, and in `INTRINSICS` whatever its JavaScript names with a `$`.
//! The `compiler` module describes the self-hosted dialect.
#![forbid(unsafe_code)]

pub mod array;
pub mod array_buffer;
pub mod atomics;
pub mod bigint;
pub mod boolean;
mod branded;
pub mod collection;
pub mod data_view;
pub mod date;
pub mod disposable_stack;
pub mod error;
pub mod finalization_registry;
pub mod function;
pub mod generator;
pub mod global;
#[cfg_attr(not(feature = "intl"), path = "intl/absent.rs")]
pub mod intl;
pub mod iterator;
pub mod json;
mod language;
pub mod map;
pub mod math;
pub mod number;
pub mod object;
pub mod promise;
pub mod proxy;
pub mod reflect;
pub mod regexp;
mod saved;
pub mod set;
pub mod string;
pub mod symbol;
#[cfg(feature = "temporal")]
mod temporal;
#[cfg(test)]
mod tests;
pub mod typed_array;
pub mod weak_map;
pub mod weak_ref;
pub mod weak_set;
mod wrapper;

pub use saved::list_saved;

use crate::module;
use crate::vm::{Library, Member};

/// What nearly every built-in needs.
mod prelude {
    pub use crate::heap::{Field, Kind, Trace};
    pub use crate::object::*;
    pub use crate::snapshot::Saved;
    pub use crate::value::{Key, Record, Str, StringBuilder, Units, Value};
    pub use crate::vm::*;
}

static INTRINSICS: &[&[Member]] = &[
    crate::vm::INSTRUCTION_INTRINSICS,
    module::INTRINSICS,
    // In alphabetical order.
    array::INTRINSICS,
    branded::INTRINSICS,
    finalization_registry::INTRINSICS,
    iterator::INTRINSICS,
    json::INTRINSICS,
    language::INTRINSICS,
    map::INTRINSICS,
    math::INTRINSICS,
    object::INTRINSICS,
    promise::INTRINSICS,
    proxy::INTRINSICS,
    reflect::INTRINSICS,
    regexp::INTRINSICS,
    set::INTRINSICS,
    string::INTRINSICS,
    typed_array::INTRINSICS,
    weak_map::INTRINSICS,
];

pub static LIBRARY: Library = Library {
    global: &global::GLOBAL,
    intrinsics: INTRINSICS,
    object_prototype: &object::PROTOTYPE,
    function_prototype: &function::PROTOTYPE,
    array_prototype: &array::PROTOTYPE,
    string_prototype: &string::PROTOTYPE,
    number_prototype: &number::PROTOTYPE,
    boolean_prototype: &boolean::PROTOTYPE,
    symbol_prototype: &symbol::PROTOTYPE,
    bigint_prototype: &bigint::PROTOTYPE,
    promise_prototype: &promise::PROTOTYPE,
    generator_function_prototype: &generator::FUNCTION_PROTOTYPE,
    async_function_prototype: &generator::ASYNC_FUNCTION_PROTOTYPE,
    async_generator_function_prototype: &generator::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
    generator_prototype: &generator::PROTOTYPE,
    async_generator_prototype: &generator::ASYNC_PROTOTYPE,
    error: &error::ERROR,
    error_prototypes: error::PROTOTYPES,
    eval: &global::EVAL,
    throw_type_error: &function::THROW_TYPE_ERROR,
    array_values: &array::VALUES,
    dynamic_import: &module::DYNAMIC_IMPORT,
    import_meta: &module::IMPORT_META,
    plain_array_iteration: &array::PLAIN_ITERATION,
    plain_promises: &promise::PLAIN,
    compile_regexp: regexp::compile_literal,
    new_regexp: regexp::new_literal,
    format_stack: error::format_stack,
};

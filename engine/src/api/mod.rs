//! The embedding API: the only public items.
//!
//! The host holds cells only through handles, which are roots. So any operation here may collect, and a plain value
//! must be put in a handle before the next one.
#![deny(unsafe_code)]

mod alarm;
mod arguments;
mod bigint;
mod bjson;
mod buffer;
mod builder;
mod calls;
mod charge;
mod class;
mod clone;
mod coerce;
mod collection;
mod compile;
mod contents;
mod context;
mod convert;
mod data;
mod date;
pub mod debug;
mod engine;
mod error;
mod exception;
mod file_loader;
#[cfg(feature = "foreign")]
pub mod foreign;
mod function;
mod future;
mod iter;
mod jobs;
mod json;
mod kind;
mod loader;
mod location;
mod object;
mod preview;
mod promise;
mod property;
mod realm;
mod report;
mod roots;
mod run;
mod script;
#[cfg(feature = "serde")]
mod serde;
mod shared;
pub(crate) mod snapshot;
mod string;
mod symbol;
#[cfg(feature = "unstable")]
pub mod unstable;
mod value;

#[cfg(feature = "serde")]
pub use self::serde::Serde;
#[cfg(bare_wasm)]
pub use crate::system::Instant;
pub use arguments::{FromArgs, IntoArgs, Rest};
pub use bigint::BigInt;
pub use bjson::Bjson;
pub use buffer::{Buffer, Element};
pub use builder::Builder;
#[cfg(feature = "macros")]
pub use cairn_macros::{FromJs, IntoJs, class};
pub use calls::PendingCall;
pub use charge::MemoryCharge;
pub use class::{Class, DynamicProperties, Instance, PropertyKey};
pub use clone::StructuredClone;
pub use coerce::Coerced;
pub use collection::{Map, Set};
pub use compile::{CompileOptions, Syntax};
pub use context::Context;
pub use convert::{FromJs, IntoJs};
pub use engine::{CancelHandle, Engine};
pub use error::{ConversionError, Error, Result};
pub use exception::Exception;
pub use file_loader::FileLoader;
pub use function::Function;
pub use iter::Iter;
pub use kind::ObjectKind;
pub use loader::{ModuleLoader, ModuleSource};
pub use location::{CallSite, Location};
pub use object::{Array, Object};
pub use promise::{Promise, Resolver};
pub use property::{Property, PropertyValue};
pub use realm::Realm;
pub use report::excerpt;
pub use run::Progress;
pub use script::Script;
pub use shared::SharedMemory;
pub use snapshot::{SnapshotError, SnapshotHooks, SnapshotOptions};
pub use string::JsString;
pub use symbol::Symbol;
pub use value::Value;

/// The engine's own types, under names that do not clash with the handles'.
mod raw {
    pub use crate::heap::{Kind, Trace};
    pub use crate::object::*;
    pub use crate::value::{BigInt, Key, Record, Str, Symbol, SymbolKind, Value, records_to_drop};
    pub use crate::vm::*;
}

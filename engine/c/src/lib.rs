//! The functions of `include/quickjs.h`, on [`cairn::foreign`]. The header says what each one does.
//!
//! C is trusted to keep the header's rules. So a pointer that must not be null is taken as a reference, and a callback as a
//! safe function. No panic unwinds into C, since an `extern "C"` function aborts instead.
//!
//! Two methods keep the engine's own rules. Every function that needs the engine gets it from [`context::Context::enter`],
//! and every call of C meanwhile goes through [`context::Context::call_c`] or [`runtime::Runtime::without_machine`].

mod atom;
mod buffer;
mod class;
mod context;
mod convert;
mod error;
mod eval;
mod exotic;
mod function;
mod function_list;
mod globals;
mod import;
mod malloc;
mod module;
mod object;
mod pointer;
mod promise;
mod property;
mod runtime;
mod serialize;
mod string;
mod usage;
mod value;
mod web;

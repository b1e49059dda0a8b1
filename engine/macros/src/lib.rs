//! The macros of the `cairn` library, which exports them under its feature `macros`. They expand to its public API alone.
#![forbid(unsafe_code)]

mod class;
mod convert;
mod options;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, ItemImpl, parse_macro_input};

/// Makes an `impl` block a JavaScript class. The type gains a function `class()`, which gives the `Class` to build, and it
/// converts into a new instance.
///
/// Each function becomes a method, or a static one if it takes no `self`, and each constant a read-only static property.
/// The names of functions are put in camel case. A function may take `&mut Context` first and `&str` anywhere, and may
/// return a `Result` whose error converts into `cairn::Error`.
///
/// | Option | On | Meaning |
/// | --- | --- | --- |
/// | `name = "…"` | The block, or in `#[js(…)]` an item | The name that scripts use, which may be like `"[Symbol.dispose]"` |
/// | `extends = Type` | The block | See `Class::extends` |
/// | `dynamic` | The block | See `Class::dynamic_properties` |
/// | `#[js(constructor)]` | A function that returns `Self` | It runs for `new` |
/// | `#[js(get)]`, `#[js(set)]` | A method | It reads or sets a property. A setter's name loses its `set_` |
/// | `#[js(iterator)]` | A method | It gives the items for `for`-`of` |
/// | `#[js(skip)]` | An item | Scripts do not see it |
#[proc_macro_attribute]
pub fn class(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut block = parse_macro_input!(item as ItemImpl);
    let added = class::expand(options.into(), &block).unwrap_or_else(Error::into_compile_error);
    // The block stays even after a mistake, so that its uses add no errors of their own.
    class::strip_options(&mut block);
    quote!(#block #added).into()
}

/// Converts a struct to a plain object, whose keys are the names of the fields in camel case. A struct of one unnamed field
/// converts as that field does, and an enum without fields to the name of its variant in camel case.
///
/// `#[js(name = "…")]` renames a field or a variant, and `#[js(skip)]` leaves a field out.
#[proc_macro_derive(IntoJs, attributes(js))]
pub fn into_js(item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as DeriveInput);
    convert::into_js(&item).unwrap_or_else(Error::into_compile_error).into()
}

/// The inverse of [`IntoJs`](derive@IntoJs). A field with `#[js(skip)]` gets its type's default, and so does one with
/// `#[js(default)]` whose property is `undefined` or `null`. Other properties are ignored.
#[proc_macro_derive(FromJs, attributes(js))]
pub fn from_js(item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as DeriveInput);
    convert::from_js(&item).unwrap_or_else(Error::into_compile_error).into()
}

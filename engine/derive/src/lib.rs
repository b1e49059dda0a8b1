//! `#[derive(Trace)]` and `#[derive(Saved)]`, for use inside the engine alone. The traits are described in
//! `heap/trace.rs` and `snapshot/saved.rs`. Both read the same attributes:
//!
//! | Attribute | On | Meaning |
//! | --- | --- | --- |
//! | `#[trace(name = "Promise")]` | The type | It is the contents of a cell, and this is its stable name |
//! | `#[trace(class = T::NAME)]` | The type | It is generic, and this completes its name |
//! | `#[trace(outside_bytes = path)]` | The type | This function counts its outside memory, not the sum over its fields |
//! | `#[trace(plain)]` | A field | Its type is `Send`, which proves that it holds no cell. It is saved through serde |
//! | `#[trace(cache)]` | A field | It is traced but not saved. It is restored as its default, or as `cache = value` |
//! | `#[trace(with = module)]` | A field | It is saved and restored by that module's `save` and `load` |

mod saved;
mod trace;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Expr, Fields, Member, Path, Type};
use syn::{parse_macro_input, parse_quote};

/// Implements `Trace` by visiting every field, so that none can be forgotten.
#[proc_macro_derive(Trace, attributes(trace))]
pub fn derive_trace(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    trace::expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Implements `Saved` by writing every field that is no cache, in order.
#[proc_macro_derive(Saved, attributes(trace))]
pub fn derive_saved(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    saved::expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[derive(Default)]
struct Settings {
    name: Option<Expr>,
    class: Option<Expr>,
    outside_bytes: Option<Expr>,
    is_plain: bool,
    /// What a cache starts as.
    cache: Option<Expr>,
    with: Option<Path>,
}

impl Settings {
    fn read(attributes: &[Attribute]) -> syn::Result<Settings> {
        let mut settings = Settings::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("trace")) {
            attribute.parse_nested_meta(|setting| {
                match &*setting.path.require_ident()?.to_string() {
                    "name" => settings.name = Some(setting.value()?.parse()?),
                    "class" => settings.class = Some(setting.value()?.parse()?),
                    "outside_bytes" => settings.outside_bytes = Some(setting.value()?.parse()?),
                    "plain" => settings.is_plain = true,
                    "cache" if setting.input.peek(syn::Token![=]) => {
                        settings.cache = Some(setting.value()?.parse()?)
                    }
                    "cache" => settings.cache = Some(parse_quote!(Default::default())),
                    "with" => settings.with = Some(setting.value()?.parse()?),
                    _ => {
                        let known = "expected name, class, outside_bytes, plain, cache or with";
                        return Err(setting.error(known));
                    }
                }
                Ok(())
            })?;
        }
        Ok(settings)
    }
}

struct Field {
    member: Member,
    /// The variable that a variant's pattern binds it to.
    binding: syn::Ident,
    ty: Type,
    settings: Settings,
}

/// A struct, or one variant of an enum.
struct Variant {
    path: TokenStream,
    fields: Vec<Field>,
}

impl Variant {
    fn all(input: &DeriveInput) -> syn::Result<Vec<Variant>> {
        match &input.data {
            Data::Struct(data) => Ok(vec![Variant::new(quote!(Self), &data.fields)?]),
            Data::Enum(data) => (data.variants.iter())
                .map(|syn::Variant { ident, fields, .. }| {
                    Variant::new(quote!(Self::#ident), fields)
                })
                .collect(),
            Data::Union(_) => Err(syn::Error::new_spanned(input, "a union has no list of fields")),
        }
    }

    fn new(path: TokenStream, fields: &Fields) -> syn::Result<Variant> {
        let read = |(index, (member, field)): (usize, (Member, &syn::Field))| {
            let (binding, ty) = (format_ident!("field{index}"), field.ty.clone());
            Ok(Field { member, binding, ty, settings: Settings::read(&field.attrs)? })
        };
        let fields = fields.members().zip(fields).enumerate().map(read);
        Ok(Variant { path, fields: fields.collect::<syn::Result<_>>()? })
    }

    /// Binds all the fields.
    fn pattern(&self) -> TokenStream {
        let path = &self.path;
        let fields =
            self.fields.iter().map(|Field { member, binding, .. }| quote!(#member: #binding));
        quote!(#path { #(#fields,)* })
    }
}

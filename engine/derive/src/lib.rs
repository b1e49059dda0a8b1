//! `#[derive(Trace)]`, for use inside the engine alone. The trait is described in `heap/trace.rs`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Expr, Field, Fields, parse_macro_input, parse_quote};

/// Implements `Trace` by visiting every field, so that none can be forgotten.
///
/// | Attribute | On | Meaning |
/// | --- | --- | --- |
/// | `#[trace(name = "Promise")]` | The type | It is the contents of a cell, and this is its stable name |
/// | `#[trace(class = T::NAME)]` | The type | It is generic, and this completes its name |
/// | `#[trace(outside_bytes = path)]` | The type | This function counts its outside memory, not the sum over its fields |
/// | `#[trace(plain)]` | A field | Its type is `Send`, which proves that it holds no cell |
/// | `#[trace(cache)]` | A field | It can be rebuilt from the others. It is visited all the same |
#[proc_macro_derive(Trace, attributes(trace))]
pub fn derive_trace(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[derive(Default)]
struct Settings {
    name: Option<Expr>,
    class: Option<Expr>,
    outside_bytes: Option<Expr>,
    is_plain: bool,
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
                    "cache" => {}
                    _ => {
                        return Err(
                            setting.error("expected name, class, outside_bytes, plain or cache")
                        );
                    }
                }
                Ok(())
            })?;
        }
        Ok(settings)
    }
}

/// A struct, or one variant of an enum.
struct Variant<'a> {
    /// Binds the traced fields.
    pattern: TokenStream,
    bindings: Vec<syn::Ident>,
    traced: Vec<&'a Field>,
    plain: Vec<&'a Field>,
}

impl<'a> Variant<'a> {
    fn new(path: TokenStream, fields: &'a Fields) -> syn::Result<Variant<'a>> {
        let (mut members, mut traced, mut plain) = (Vec::new(), Vec::new(), Vec::new());
        for (member, field) in fields.members().zip(fields) {
            if Settings::read(&field.attrs)?.is_plain {
                plain.push(field);
            } else {
                members.push(member);
                traced.push(field);
            }
        }
        let bindings: Vec<_> =
            (0..members.len()).map(|index| format_ident!("field{index}")).collect();
        let pattern = quote!(#path { #(#members: #bindings,)* .. });
        Ok(Variant { pattern, bindings, traced, plain })
    }
}

fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let variants = match &input.data {
        Data::Struct(data) => vec![Variant::new(quote!(Self), &data.fields)?],
        Data::Enum(data) => (data.variants.iter())
            .map(|syn::Variant { ident, fields, .. }| Variant::new(quote!(Self::#ident), fields))
            .collect::<syn::Result<_>>()?,
        Data::Union(_) => return Err(syn::Error::new_spanned(&input, "a union cannot be traced")),
    };
    let traced: Vec<_> = variants.iter().flat_map(|it| &it.traced).map(|it| &it.ty).collect();
    let plain = variants.iter().flat_map(|it| &it.plain).map(|it| &it.ty);
    let bounds = input.generics.make_where_clause();
    bounds.predicates.extend(plain.map::<syn::WherePredicate, _>(|ty| parse_quote!(#ty: Send)));

    let visits = variants.iter().map(|Variant { pattern, bindings, .. }| {
        quote!(#pattern => { #(crate::heap::Trace::trace(#bindings, visitor);)* })
    });
    let sums = variants.iter().map(|Variant { pattern, bindings, .. }| {
        quote!(#pattern => 0 #(+ crate::heap::Trace::outside_bytes(#bindings))*)
    });
    let settings = Settings::read(&input.attrs)?;
    let outside_bytes = match settings.outside_bytes {
        Some(function) => quote!((#function)(self)),
        None => quote!(match self { #(#sums,)* }),
    };
    let (ident, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let class = settings.class.map_or(quote!(""), |class| quote!(#class));
    let named = settings.name.map(|name| {
        quote! {
            #[automatically_derived]
            impl #parameters crate::heap::Named for #ident #arguments #bounds {
                const NAME: crate::heap::StableName = crate::heap::StableName(#name, #class);
            }
        }
    });
    Ok(quote! {
        // SAFETY: each field is either visited, or `Send` and so free of cells.
        #[automatically_derived]
        unsafe impl #parameters crate::heap::Trace for #ident #arguments #bounds {
            const HAS_CELLS: bool = false #(|| <#traced as crate::heap::Trace>::HAS_CELLS)*;

            #[inline]
            #[allow(unused_variables)]
            fn trace(&self, visitor: &mut impl crate::heap::Visitor) {
                match self { #(#visits)* }
            }

            fn outside_bytes(&self) -> usize {
                #outside_bytes
            }
        }

        #named
    })
}

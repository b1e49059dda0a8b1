//! The code for `Trace`, and for `Named` if the type has a name.

use crate::{Field, Settings, Variant};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_quote};

fn traced(variant: &Variant) -> impl Iterator<Item = &Field> {
    variant.fields.iter().filter(|field| !field.settings.is_plain)
}

pub fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let variants = Variant::all(&input)?;
    let types = variants.iter().flat_map(traced).map(|field| &field.ty);
    let plain = variants.iter().flat_map(|it| &it.fields).filter(|field| field.settings.is_plain);
    let is_send = |Field { ty, .. }: &Field| -> syn::WherePredicate { parse_quote!(#ty: Send) };
    input.generics.make_where_clause().predicates.extend(plain.map(is_send));

    let arms = || {
        let bindings = |variant| traced(variant).map(|field| &field.binding);
        variants.iter().map(move |variant| (variant.pattern(), bindings(variant)))
    };
    let visits = arms().map(|(pattern, bindings)| {
        quote!(#pattern => { #(crate::heap::Trace::trace(#bindings, visitor);)* })
    });
    let sums = arms().map(|(pattern, bindings)| {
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
        #[allow(unused_variables)]
        unsafe impl #parameters crate::heap::Trace for #ident #arguments #bounds {
            const HAS_CELLS: bool = false #(|| <#types as crate::heap::Trace>::HAS_CELLS)*;

            #[inline]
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

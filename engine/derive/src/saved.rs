//! The code for `Saved`. An enum is written as the position of its variant, and then that variant's fields.

use crate::{Field, Settings, Variant};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput};

fn save(Field { binding, settings, .. }: &Field) -> TokenStream {
    match settings {
        Settings { cache: Some(_), .. } => quote!(),
        Settings { with: Some(module), .. } => quote!(#module::save(#binding, saver);),
        Settings { is_plain: true, .. } => quote!(saver.put(#binding);),
        _ => quote!(crate::snapshot::Saved::save(#binding, saver);),
    }
}

fn load(Field { member, settings, .. }: &Field) -> TokenStream {
    let value = match settings {
        Settings { cache: Some(value), .. } => quote!(#value),
        Settings { with: Some(module), .. } => quote!(#module::load(loader)?),
        Settings { is_plain: true, .. } => quote!(loader.take()?),
        _ => quote!(crate::snapshot::Saved::load(loader)?),
    };
    quote!(#member: #value)
}

pub fn expand(input: DeriveInput) -> syn::Result<TokenStream> {
    let (variants, is_enum) = (Variant::all(&input)?, matches!(input.data, Data::Enum(_)));
    let saves = (0u32..).zip(&variants).map(|(position, variant)| {
        let (pattern, fields) = (variant.pattern(), variant.fields.iter().map(save));
        let position = is_enum.then(|| quote!(saver.put(&#position);));
        quote!(#pattern => { #position #(#fields)* })
    });
    let loads = (0u32..).zip(&variants).map(|(position, Variant { path, fields })| {
        let fields = fields.iter().map(load);
        quote!(#position => Ok(#path { #(#fields,)* }),)
    });
    let position = if is_enum { quote!(loader.take::<u32>()?) } else { quote!(0u32) };
    let (ident, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        // SAFETY: it only moves what it loads into place.
        #[automatically_derived]
        #[allow(unused_variables)]
        unsafe impl #parameters crate::snapshot::Saved for #ident #arguments #bounds {
            fn save(&self, saver: &mut crate::snapshot::Saver<'_>) {
                match self { #(#saves)* }
            }

            fn load(loader: &mut crate::snapshot::Loader<'_>) -> crate::snapshot::Loading<Self> {
                match #position {
                    #(#loads)*
                    _ => Err(crate::snapshot::Fault::Damaged),
                }
            }
        }
    })
}

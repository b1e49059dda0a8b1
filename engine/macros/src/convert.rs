//! Deriving the conversions of plain data.

use crate::options::Options;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields, Ident, Result, parse_quote};

/// What a type looks like in JavaScript.
enum Form<'a> {
    Object(Vec<(&'a Field, Options)>),
    /// Like its one field.
    Transparent,
    /// One of these strings.
    Choice(Vec<&'a Ident>, Vec<String>),
}

impl Form<'_> {
    fn of(item: &DeriveInput) -> Result<Form<'_>> {
        match &item.data {
            Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => {
                let read = |field: &Field| Options::read(&field.attrs, &["default", "skip"]);
                let fields = data.fields.iter().map(|field| Ok((field, read(field)?)));
                fields.collect::<Result<_>>().map(Form::Object)
            }
            Data::Struct(data) if data.fields.len() == 1 => Ok(Form::Transparent),
            Data::Enum(data) => {
                let names = data.variants.iter().map(|variant| match variant.fields {
                    Fields::Unit => {
                        Ok(Options::read(&variant.attrs, &[])?.name_for(&variant.ident))
                    }
                    _ => Err(Error::new_spanned(
                        variant,
                        "a variant with fields needs `cairn::Serde`",
                    )),
                });
                let variants = data.variants.iter().map(|variant| &variant.ident).collect();
                Ok(Form::Choice(variants, names.collect::<Result<_>>()?))
            }
            _ => {
                let expected = "expected a struct with named fields or with one field, or an enum";
                Err(Error::new_spanned(&item.ident, expected))
            }
        }
    }
}

fn name_of(field: &Field) -> &Ident {
    field.ident.as_ref().expect("its fields are named")
}

/// Each type parameter must implement the trait too.
fn implement(item: &DeriveInput, name: &TokenStream, method: &TokenStream) -> TokenStream {
    let (ident, mut generics) = (&item.ident, item.generics.clone());
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(#name)));
    let (parameters, arguments, conditions) = generics.split_for_impl();
    quote!(impl #parameters #name for #ident #arguments #conditions { #method })
}

pub fn into_js(item: &DeriveInput) -> Result<TokenStream> {
    let body = match Form::of(item)? {
        Form::Object(fields) => {
            let shown = fields.iter().filter(|(_, options)| options.word != Some("skip"));
            let stores = shown.map(|(field, options)| {
                let (ident, key) = (name_of(field), options.name_for(name_of(field)));
                let convert = quote_spanned!(field.ty.span()=> ::cairn::IntoJs::into_js);
                quote! {
                    let value = #convert(self.#ident, cx)?;
                    object.define_property(cx, #key, ::cairn::Property::new(value))?;
                }
            });
            quote! {
                let object = ::cairn::Object::new(cx);
                #(#stores)*
                ::cairn::Result::Ok(object.into())
            }
        }
        Form::Transparent => quote!(::cairn::IntoJs::into_js(self.0, cx)),
        Form::Choice(variants, names) => {
            quote!(<&str as ::cairn::IntoJs>::into_js(match self { #(Self::#variants => #names,)* }, cx))
        }
    };
    let method = quote! {
        fn into_js(self, cx: &mut ::cairn::Context) -> ::cairn::Result<::cairn::Value> { #body }
    };
    Ok(implement(item, &quote!(::cairn::IntoJs), &method))
}

pub fn from_js(item: &DeriveInput) -> Result<TokenStream> {
    let body = match Form::of(item)? {
        Form::Object(fields) => {
            let reads = fields.iter().map(|(field, options)| {
                let (ident, ty, key) = (name_of(field), &field.ty, options.name_for(name_of(field)));
                match options.word {
                    None => quote!(#ident: object.get::<#ty>(cx, #key)?),
                    Some("skip") => quote!(#ident: <#ty as ::core::default::Default>::default()),
                    Some(_) => {
                        quote!(#ident: object.get::<::core::option::Option<#ty>>(cx, #key)?.unwrap_or_default())
                    }
                }
            });
            quote! {
                let object = <::cairn::Object as ::cairn::FromJs>::from_js(value, cx)?;
                ::cairn::Result::Ok(Self { #(#reads,)* })
            }
        }
        Form::Transparent => quote!(::cairn::FromJs::from_js(value, cx).map(Self)),
        Form::Choice(variants, names) => {
            let expected =
                names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ");
            quote! {
                let text = value.as_string().map(|text| text.to::<::std::string::String>(cx));
                match text.transpose()?.as_deref() {
                    #(::core::option::Option::Some(#names) => ::cairn::Result::Ok(Self::#variants),)*
                    _ => ::cairn::Result::Err(cx.mismatch(#expected, &value)),
                }
            }
        }
    };
    let method = quote! {
        fn from_js(value: ::cairn::Value, cx: &mut ::cairn::Context) -> ::cairn::Result<Self> { #body }
    };
    Ok(implement(item, &quote!(::cairn::FromJs), &method))
}

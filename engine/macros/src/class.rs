//! From an `impl` block to the calls that describe its class.

use crate::options::{Options, is_ours};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::HashSet;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, FnArg, Ident, ImplItem, ItemImpl, LitStr, Result, ReturnType, Signature, Type,
};

const FUNCTION_WORDS: &[&str] = &["constructor", "get", "set", "iterator", "skip"];

/// The longest tuple that implements `FromArgs`.
const MAX_PARAMETERS: usize = 8;

fn require(holds: bool, place: impl ToTokens, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new_spanned(place, complaint)) }
}

/// Gives the items that go after the block.
pub fn expand(options: TokenStream, block: &ItemImpl) -> Result<TokenStream> {
    let own = &block.self_ty;
    require(
        block.trait_.is_none(),
        own,
        "a class is made from a type's own `impl`, not a trait's",
    )?;
    require(block.generics.params.is_empty(), &block.generics, "a class cannot be generic")?;
    let (mut name, mut steps) = (last_name(own).map(|name| name.unraw().to_string()), Vec::new());
    let read_option = syn::meta::parser(|meta| {
        if meta.path.is_ident("name") {
            name = Some(meta.value()?.parse::<LitStr>()?.value());
        } else if meta.path.is_ident("extends") {
            let parent: Type = meta.value()?.parse()?;
            steps.push(quote_spanned!(parent.span()=> extends::<#parent>()));
        } else if meta.path.is_ident("dynamic") {
            steps.push(quote_spanned!(meta.path.span()=> dynamic_properties()));
        } else {
            return Err(meta.error("expected `name = \"…\"`, `extends = Type` or `dynamic`"));
        }
        Ok(())
    });
    read_option.parse2(options)?;
    let name = name.ok_or_else(|| Error::new_spanned(own, "give this class a `name = \"…\"`"))?;
    let mut steps: Vec<_> = steps.iter().map(|step| quote!(let class = class.#step;)).collect();
    let mut taken = Taken::default();
    for item in &block.items {
        steps.extend(member(item, &mut taken)?);
    }
    Ok(quote! {
        impl #own {
            /// The description of its JavaScript class.
            pub fn class() -> ::cairn::Class<Self> {
                let class = ::cairn::Class::<Self>::new(#name);
                #(#steps)*
                class
            }
        }

        impl ::cairn::IntoJs for #own {
            fn into_js(self, cx: &mut ::cairn::Context) -> ::cairn::Result<::cairn::Value> {
                ::cairn::Instance::new(cx, self).map(::cairn::Value::from)
            }
        }
    })
}

pub fn strip_options(block: &mut ItemImpl) {
    for item in &mut block.items {
        match item {
            ImplItem::Fn(function) => function.attrs.retain(|it| !is_ours(it)),
            ImplItem::Const(constant) => constant.attrs.retain(|it| !is_ours(it)),
            _ => {}
        }
    }
}

/// The names that members have used. A method uses up both halves of a name, and a getter or a setter one.
#[derive(Default)]
struct Taken(HashSet<(&'static str, String)>);

impl Taken {
    fn claim(&mut self, uses: &[&'static str], name: &str, item: &Ident) -> Result<()> {
        let is_free = uses.iter().all(|&half| self.0.insert((half, name.into())));
        require(is_free, item, &format!("the class already has a `{name}`"))
    }
}

/// The statement that adds an item to `class`, under the item's own conditions.
fn member(item: &ImplItem, taken: &mut Taken) -> Result<Option<TokenStream>> {
    let (attributes, words) = match item {
        ImplItem::Fn(function) => (&function.attrs, FUNCTION_WORDS),
        ImplItem::Const(constant) => (&constant.attrs, &["skip"][..]),
        _ => return Ok(None),
    };
    let options = Options::read(attributes, words)?;
    let conditions: Vec<&Attribute> =
        attributes.iter().filter(|it| it.path().is_ident("cfg")).collect();
    // Two items may have one name if no build has them both.
    let taken = if conditions.is_empty() { taken } else { &mut Taken::default() };
    let step = match item {
        _ if options.word == Some("skip") => return Ok(None),
        ImplItem::Fn(function) => Callee::read(&function.sig)?.step(&options, taken)?,
        ImplItem::Const(constant) => {
            let ident = &constant.ident;
            let name = options.name.unwrap_or_else(|| ident.unraw().to_string());
            taken.claim(&["static"], &name, ident)?;
            quote_spanned!(constant.ty.span()=> constant(#name, Self::#ident))
        }
        _ => return Ok(None),
    };
    Ok(Some(quote!(#(#conditions)* let class = class.#step;)))
}

/// The last part of a path, such as `Context` in `cairn::Context`.
fn last_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Path(path) => Some(&path.path.segments.last()?.ident),
        Type::Group(group) => last_name(&group.elem),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    None,
    Shared,
    Mutable,
}

/// A Rust function that scripts are to call.
struct Callee<'a> {
    signature: &'a Signature,
    receiver: Receiver,
    /// The names and types of what a script passes.
    names: Vec<Ident>,
    types: Vec<TokenStream>,
    /// What the Rust function is given.
    arguments: Vec<TokenStream>,
}

impl Callee<'_> {
    fn read(signature: &Signature) -> Result<Callee<'_>> {
        let no_async =
            "a method cannot be `async`: add `#[js(skip)]`, and use `Function::new_async`";
        require(signature.asyncness.is_none(), signature.asyncness, no_async)?;
        require(
            signature.unsafety.is_none(),
            signature.unsafety,
            "scripts cannot call an `unsafe` function",
        )?;
        let generics = &signature.generics;
        require(
            generics.type_params().next().is_none(),
            generics,
            "scripts cannot call a generic function",
        )?;
        let (names, types, arguments) = (Vec::new(), Vec::new(), Vec::new());
        let mut callee = Callee { signature, receiver: Receiver::None, names, types, arguments };
        signature.inputs.iter().try_for_each(|input| callee.add(input))?;
        let too_many = "a function takes at most eight arguments from a script: end with a `Rest`";
        require(callee.names.len() <= MAX_PARAMETERS, &signature.inputs, too_many)?;
        Ok(callee)
    }

    fn add(&mut self, input: &FnArg) -> Result<()> {
        let ty = match input {
            FnArg::Typed(typed) => &*typed.ty,
            FnArg::Receiver(receiver) => {
                let by_value = "take `&self` or `&mut self`: the script keeps its object";
                require(receiver.reference.is_some(), receiver, by_value)?;
                self.receiver = receiver.mutability.map_or(Receiver::Shared, |_| Receiver::Mutable);
                self.arguments.push(quote!(this));
                return Ok(());
            }
        };
        let name = Ident::new(&format!("argument_{}", self.names.len()), Span::mixed_site());
        let referent = if let Type::Reference(it) = ty { Some(last_name(&it.elem)) } else { None };
        let (owned, argument) = match referent {
            None => (quote!(#ty), quote!(#name)),
            Some(Some(referent)) if referent == "str" => {
                (quote!(::std::string::String), quote!(&#name))
            }
            Some(Some(referent)) if referent == "Context" => {
                self.arguments.push(quote!(cx));
                return require(
                    self.names.is_empty(),
                    ty,
                    "the context comes before the other parameters",
                );
            }
            Some(_) => {
                let advice = "only `&str` and `&mut Context` can be borrowed: take a value, or an `Instance`";
                return Err(Error::new_spanned(ty, advice));
            }
        };
        self.names.push(name);
        self.types.push(owned);
        self.arguments.push(argument);
        Ok(())
    }

    /// Calls it, and passes its error on if it returns a `Result`.
    fn call(&self) -> TokenStream {
        let (ident, arguments) = (&self.signature.ident, &self.arguments);
        let returned =
            if let ReturnType::Type(_, ty) = &self.signature.output { last_name(ty) } else { None };
        let unwrap = returned.filter(|name| name.to_string().ends_with("Result"));
        let unwrap = unwrap.map(|name| quote_spanned!(name.span()=> ?));
        quote!(Self::#ident(#(#arguments),*)#unwrap)
    }

    /// The call of a method of `Class` that adds it.
    fn step(&self, options: &Options, taken: &mut Taken) -> Result<TokenStream> {
        let Callee { signature, receiver, names, types, .. } = self;
        let (ident, call) = (&signature.ident, self.call());
        let (name, place) = (options.name_for(ident), signature.output.span());
        let parameters = quote!((#(#names,)*): (#(#types,)*));
        // Converting the result here lets it borrow from the receiver.
        let convert = quote_spanned!(place=> ::cairn::IntoJs::into_js);
        let result = quote!(#convert(#call, cx));
        // `Ok(call()?)` would be a lint in the user's code.
        let made = quote!({ let made = #call; ::cairn::Result::Ok(made) });
        let is_reader = *receiver == Receiver::Shared && names.is_empty();
        let (uses, name, step): (&[_], &str, _) = match (options.word, receiver) {
            (Some("constructor"), _) => {
                require(*receiver == Receiver::None, ident, "a constructor takes no `self`")?;
                let step = quote!(constructor(|cx, #parameters| #made));
                (&["get", "set"], "constructor", step)
            }
            (Some("get"), _) => {
                require(is_reader, ident, "a getter takes `&self` and no argument")?;
                (&["get"], &name, quote!(getter(#name, |cx, this| #result)))
            }
            (Some("set"), _) => {
                let fits = *receiver != Receiver::None && names.len() == 1;
                require(fits, ident, "a setter takes `&mut self` and one argument")?;
                let body = quote!({ let () = #call; ::cairn::Result::Ok(()) });
                (&["set"], &name, quote!(setter(#name, |cx, this, #(#names: #types)*| #body)))
            }
            (Some(_), _) => {
                require(is_reader, ident, "an iterator takes `&self` and no argument")?;
                let step = quote!(iterator(|cx, this| #made));
                (&["get", "set"], "[Symbol.iterator]", step)
            }
            (None, Receiver::None) => {
                (&["static"], &name, quote!(static_method(#name, |cx, #parameters| #result)))
            }
            (None, Receiver::Shared) => {
                (&["get", "set"], &name, quote!(method(#name, |cx, this, #parameters| #result)))
            }
            (None, Receiver::Mutable) => {
                (&["get", "set"], &name, quote!(method_mut(#name, |cx, this, #parameters| #result)))
            }
        };
        taken.claim(uses, name, ident).map(|()| step)
    }
}

//! Symbols, as values and as keys.

use super::raw::{self, SymbolKind};
use super::value::handle;
use super::{Context, Error, JsString, Result, Value};
use crate::builtins::symbol;

/// A JavaScript symbol. It can be the key in any operation of an [`Object`](super::Object).
///
/// ```
/// # use cairn::{Engine, Object, Symbol};
/// # let mut engine = Engine::new();
/// let (point, tag) = (Object::new(&mut engine), Symbol::well_known(&mut engine, "toStringTag")?);
/// point.set(&mut engine, tag, "Point")?;
/// assert_eq!(point.to_text(&mut engine)?, "[object Point]");
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Symbol(Value);

handle!(Symbol: Value, "a symbol", std::convert::identity, |_, value| value.is_symbol());

impl Symbol {
    /// `Symbol(description)`.
    pub fn new(cx: &mut Context, description: &str) -> Result<Symbol> {
        let text = JsString::new(cx, description)?.flatten(cx)?;
        Ok(Symbol(cx.create(|vm| raw::Symbol::unique(vm, Some(text), SymbolKind::Unique).into())))
    }

    /// `Symbol.for(key)`.
    pub fn registered(cx: &mut Context, key: &str) -> Result<Symbol> {
        let text = JsString::new(cx, key)?.flatten(cx)?;
        let symbol = cx.attempt(|vm| symbol::register(vm, text))?;
        Ok(Symbol(cx.root(symbol)))
    }

    /// `Symbol[name]`, such as `iterator`, whatever scripts have done to the global `Symbol`.
    pub fn well_known(cx: &mut Context, name: &str) -> Result<Symbol> {
        let vm = cx.vm();
        let (constructor, key) = (vm.intrinsic(&symbol::CONSTRUCTOR), vm.key(name));
        let found = vm.peek(constructor, key).filter(|value| value.is_symbol());
        let found =
            found.ok_or_else(|| Error::type_error(format!("Symbol.{name} is no symbol")))?;
        Ok(Symbol(cx.root(found)))
    }
}

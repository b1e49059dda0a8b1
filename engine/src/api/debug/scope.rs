//! Variables, by the scopes that declare them.

use super::frame::{Frame, Scopes};
use crate::api::raw::{self, ImportLink, Record};
use crate::api::{Context, Error, Location, Result, Value};
use cairn_syntax::{BindingKind, ScopeKind as Kind, Storage, frame_slot};

/// A variable that a frame can see.
#[derive(Clone, Debug)]
pub struct Variable {
    name: String,
    value: Option<Value>,
    is_local: bool,
    /// The heap scope and slot to write, unless it is constant.
    place: Option<(Value, u32)>,
}

impl Variable {
    /// It may be `this`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it held when it was read. `None` if its declaration had not run.
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// Whether it is the frame's own, rather than that of a function or module around it.
    pub fn is_local(&self) -> bool {
        self.is_local
    }
}

/// What has declared the variables of a [`Scope`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ScopeKind {
    /// A block, a loop or a class.
    Block,
    /// A `catch` clause.
    Catch,
    /// A `with` statement. It has this object in place of variables.
    With(Value),
    /// The frame's own function.
    Local,
    /// A function around that.
    Closure,
    /// A module.
    Module,
}

/// One link of a frame's chain of scopes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scope {
    /// What it is the scope of.
    pub kind: ScopeKind,
    /// The name of the function that it is or lies in. It may be empty.
    pub function_name: String,
    /// Where that function, or else the script, starts and ends.
    pub range: Option<[Location; 2]>,
    /// In the order of their declarations.
    pub variables: Vec<Variable>,
}

/// The global `let`, `const` and `class` variables of all scripts, which are no properties of the global object.
pub fn global_variables(cx: &mut Context) -> Vec<Variable> {
    let lexicals = cx.vm().realm().lexicals;
    let slots: Vec<_> =
        lexicals.shape().entries().map(|(slot, key, _)| (key, lexicals.slot(slot))).collect();
    let variable = |(key, slot): (raw::Key, raw::Value)| Variable {
        name: key.to_string(),
        value: contents(cx, slot),
        is_local: false,
        place: None,
    };
    slots.into_iter().map(variable).collect()
}

impl Frame {
    /// Its scopes from the innermost outward, without the global one, and without empty ones other than its function's.
    pub fn scopes(&self, cx: &mut Context) -> Result<Vec<Scope>> {
        let Some(Scopes { tables, id, locals, copy, .. }) = &self.scopes else {
            return Ok(Vec::new());
        };
        let copy = raw::Scope::from_internal(cx.unroot(copy)?).expect("the handle is a scope's");
        let (mut next_heap, mut scopes, mut body) = (copy.parent, Vec::new(), Vec::new());
        for scope in std::iter::successors(Some(tables[*id]), |scope| Some(tables[scope.parent?])) {
            let heap = next_heap.filter(|_| scope.slots > 0);
            next_heap = heap.map_or(next_heap, |heap| heap.parent);
            let is_local = scope.function == tables[*id].function;
            let is_top = matches!(scope.kind, Kind::Script | Kind::Module);
            let (mut variables, mut object) = (Vec::new(), Value::UNDEFINED);
            for &binding in &tables[scope.bindings] {
                let (kind, index) =
                    (tables[binding].kind, || locals.iter().position(|&it| it == binding));
                let place = match tables[binding].storage {
                    Storage::Slot(slot) => heap.map(|heap| (heap, slot)),
                    Storage::Local => {
                        index().map(|index| (copy, frame_slot::FIRST_LOCAL + index as u32))
                    }
                };
                let Some((holder, slot)) = place else { continue };
                let value = contents(cx, holder.get(slot));
                match kind {
                    BindingKind::WithObject => object = value.unwrap_or_default(),
                    BindingKind::This if is_top => {}
                    BindingKind::Arguments => {}
                    _ if kind.is_variable() || kind == BindingKind::This => {
                        let is_fixed = kind.is_constant()
                            || matches!(kind, BindingKind::This | BindingKind::FunctionName);
                        let place = (!is_fixed).then(|| (cx.root(holder.internal()), slot));
                        let name = tables[tables[binding].name].to_string();
                        variables.push(Variable { name, value, is_local, place });
                    }
                    _ => {}
                }
            }
            let kind = match scope.kind {
                // It makes one scope with the parameters around it, which it may shadow.
                Kind::Body => {
                    body = variables;
                    continue;
                }
                Kind::Function | Kind::Parameters if is_local => ScopeKind::Local,
                Kind::Function | Kind::Parameters => ScopeKind::Closure,
                Kind::Module => ScopeKind::Module,
                Kind::Catch => ScopeKind::Catch,
                Kind::With => ScopeKind::With(object),
                _ => ScopeKind::Block,
            };
            variables.retain(|it| body.iter().all(|inner: &Variable| inner.name != it.name));
            variables.append(&mut body);
            let function = scope.function.map(|function| &tables[function]);
            let at = |offset| Location::new(tables.source().clone(), offset);
            if !variables.is_empty() || matches!(kind, ScopeKind::Local | ScopeKind::With(_)) {
                scopes.push(Scope {
                    kind,
                    function_name: function
                        .map(|it| tables[it.name].to_string())
                        .unwrap_or_default(),
                    range: function.map(|it| [at(it.range.start), at(it.range.end)]),
                    variables,
                });
            }
        }
        Ok(scopes)
    }

    /// From the innermost scope outward, without those that are shadowed, and without globals.
    pub fn variables(&self, cx: &mut Context) -> Result<Vec<Variable>> {
        let mut variables =
            Vec::from_iter(self.scopes(cx)?.into_iter().flat_map(|scope| scope.variables));
        let mut seen = rustc_hash::FxHashSet::default();
        variables.retain(|variable| seen.insert(variable.name.clone()));
        Ok(variables)
    }

    /// Changes one of its variables, even one that is shadowed. It fails for a constant.
    pub fn assign(&self, cx: &mut Context, variable: &Variable, value: &Value) -> Result<()> {
        let refusal = || {
            Error::type_error(format!("Cannot assign to '{}', which is constant", variable.name))
        };
        let (holder, slot) = variable.place.as_ref().ok_or_else(refusal)?;
        let (holder, value) = (cx.unroot(holder)?, cx.unroot(value)?);
        let holder = raw::Scope::from_internal(holder).expect("the handle is a scope's");
        self.change(cx, |cx| {
            holder.set(cx.vm(), *slot, value);
            Ok(())
        })
    }
}

/// What a slot of a heap scope stands for.
fn contents(cx: &mut Context, slot: raw::Value) -> Option<Value> {
    let value =
        Record::<ImportLink>::from_internal(slot).map_or(slot, |link| link.scope.get(link.slot));
    value.present().map(|value| cx.root(value))
}

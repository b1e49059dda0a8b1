//! Calls, with their variables.

use crate::api::raw::{self, ImportLink, Record};
use crate::api::{CallSite, Context, Location, Result, Value};
use crate::bytecode::ScopeId;
use cairn_syntax::{BindingKind, Goal, OuterScopes, ScopeKind, Source, Storage, Tables};
use std::fmt;
use std::sync::Arc;

/// The frames beyond this many are left out.
pub const MAX_FRAMES: usize = 200;

/// The innermost 200 calls that are under way or paused, the innermost first.
pub fn frames(cx: &mut Context) -> Vec<Frame> {
    frames_from(cx, None)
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
    };
    slots.into_iter().map(variable).collect()
}

/// `ahead` is the statement that the top frame is about to begin.
pub(super) fn frames_from(cx: &mut Context, mut ahead: Option<Location>) -> Vec<Frame> {
    let sites: Vec<_> = cx.vm().call_sites().take(MAX_FRAMES).collect();
    sites.iter().map(|site| Frame::read(cx, site, ahead.take())).collect()
}

/// A call, with its variables. It stays usable after the call has ended.
#[derive(Clone)]
pub struct Frame {
    call: CallSite,
    location: Option<Location>,
    depth: usize,
    this: Value,
    arguments: Vec<Value>,
    scopes: Option<Scopes>,
}

#[derive(Clone)]
struct Scopes {
    tables: Arc<Tables>,
    id: ScopeId,
    heap: Value,
}

/// A variable that a frame can see.
#[derive(Clone, Debug)]
pub struct Variable {
    name: String,
    value: Option<Value>,
    is_local: bool,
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

impl Frame {
    fn read(cx: &mut Context, site: &raw::CallSite, ahead: Option<Location>) -> Frame {
        let (call, script) =
            (CallSite::read(cx.vm(), site), site.code().and_then(|code| code.script()));
        let paused = script.zip(cx.vm().paused_offset(site));
        let ahead = ahead
            .or(paused
                .map(|(script, offset)| Location::new(script.tables().source().clone(), offset)));
        let scope = cx.vm().scope_at(site, ahead.is_some());
        let scopes = script.filter(|script| script.program.is_debuggable()).zip(scope);
        let scopes = scopes.map(|(script, (id, heap))| Scopes {
            tables: script.program.tables().clone(),
            id,
            heap: heap.map_or(Value::UNDEFINED, |heap| cx.root(heap.internal())),
        });
        let (this, arguments) = cx.vm().receiver_and_arguments(site);
        Frame {
            location: ahead.or(call.location().cloned()),
            call,
            depth: site.depth,
            this: cx.root(this),
            arguments: arguments.into_iter().map(|argument| cx.root(argument)).collect(),
            scopes,
        }
    }

    /// What was called, and how.
    pub fn call(&self) -> &CallSite {
        &self.call
    }

    /// Where it is. `None` for a built-in or a host function.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// A number that is greater than its callers'.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The receiver of the call, or `undefined` for a built-in. An arrow function has its `this` among its [`variables`](Self::variables) instead.
    pub fn this(&self) -> &Value {
        &self.this
    }

    /// The arguments of the call. A built-in shows none, nor does a generator or async function that has been resumed.
    /// Without [`keep_variables`](super::keep_variables), those that no parameter names may be missing, and the others
    /// may have been changed.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// From the innermost scope outward, without those that are shadowed, and without globals.
    pub fn variables(&self, cx: &mut Context) -> Result<Vec<Variable>> {
        let Some(Scopes { tables, id, heap }) = &self.scopes else { return Ok(Vec::new()) };
        let (mut heap, mut variables) =
            (raw::Scope::from_internal(cx.unroot(heap)?), Vec::<Variable>::new());
        let scopes = std::iter::successors(Some(tables[*id]), |scope| Some(tables[scope.parent?]));
        for scope in scopes.filter(|scope| scope.slots > 0) {
            let Some(slots) = heap else { break };
            let is_top = matches!(scope.kind, ScopeKind::Script | ScopeKind::Module);
            for binding in tables[scope.bindings].iter().map(|&binding| tables[binding]) {
                let name = tables[binding.name].to_string();
                let is_named = match binding.kind {
                    BindingKind::This => !is_top,
                    kind => kind.is_variable() && kind != BindingKind::Arguments,
                };
                if let Storage::Slot(slot) = binding.storage
                    && is_named
                    && variables.iter().all(|variable| variable.name != name)
                {
                    let (value, is_local) =
                        (contents(cx, slots.get(slot)), scope.function == tables[*id].function);
                    variables.push(Variable { name, value, is_local });
                }
            }
            heap = slots.parent;
        }
        Ok(variables)
    }

    /// If it is a script's top-level code, the names of the globals that the script declares. They stand where a
    /// function has its own [`variables`](Self::variables).
    pub fn declared_globals(&self) -> Vec<String> {
        let is_top = |it: &&Scopes| it.tables[it.id].function == Some(it.tables.root());
        let Some(Scopes { tables, .. }) = self.scopes.as_ref().filter(is_top) else {
            return Vec::new();
        };
        let top = tables.top_level();
        let names = top.lexicals.iter().map(|lexical| lexical.name).chain(top.vars.iter().copied());
        names.map(|name| tables[name].to_string()).collect()
    }

    /// Runs `code` as a direct `eval` there would. In a frame without variables it sees only globals. A cancel ends this alone,
    /// with an exception.
    pub fn evaluate(&self, cx: &mut Context, code: &str) -> Result<Value> {
        let (goal, heap) = match &self.scopes {
            Some(scopes) => (
                Goal::DirectEval(OuterScopes::new(scopes.tables.clone(), scopes.id)),
                cx.unroot(&scopes.heap)?,
            ),
            None => (Goal::IndirectEval, raw::Value::UNDEFINED),
        };
        // No promise job runs.
        cx.enter(|cx, _| {
            let result = cx.attempt(|vm| {
                let program = vm.parse(Source::new("<debugger>", code), goal)?;
                let script = vm.new_script(program);
                let function =
                    vm.new_closure(script, script.tables().root(), raw::Scope::from_internal(heap));
                let result = vm.call_from_host(function.into(), script.realm.global.into(), &[]);
                result.map_err(|thrown| vm.soften_cancel(thrown))
            })?;
            Ok(cx.root(result))
        })
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Frame({})", self.call)
    }
}

/// What a slot of a heap scope stands for.
fn contents(cx: &mut Context, slot: raw::Value) -> Option<Value> {
    let value =
        Record::<ImportLink>::from_internal(slot).map_or(slot, |link| link.scope.get(link.slot));
    value.present().map(|value| cx.root(value))
}

//! `JSModuleDef`: modules of source text and of C's, and each context's list of them.
//!
//! A module lives as long as its context, so C may keep its address without a count.

use crate::atom::{Atom, key_of};
use crate::context::Context;
use crate::eval::Compiled;
use crate::function::Invocation;
use crate::function_list::Entry;
use crate::pointer::{CText, array};
use crate::value::{JSValue, tag};
use cairn::Script;
use cairn::foreign::{Key, Machine, Outcome, Ref, Request};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ffi::{CStr, CString, c_int};
use std::num::NonZeroUsize;
use std::rc::Rc;

type Init = extern "C" fn(&Context, ModuleDef) -> c_int;

/// The keys and values after `with`, in the order of the keys.
pub type Attributes = Vec<(String, String)>;

/// The address of a module's object.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ModuleDef(NonZeroUsize);

impl ModuleDef {
    fn of(object: Ref) -> ModuleDef {
        ModuleDef(NonZeroUsize::new(JSValue::of(object).bits as usize).expect("it is an address"))
    }

    pub fn object(self) -> Ref {
        JSValue { bits: self.0.get() as u64, tag: tag::MODULE }.get()
    }

    fn module<'a>(self) -> &'a Module {
        Module::of(self.object())
    }
}

pub enum Body {
    Source {
        script: Script,
        requests: Vec<Request>,
    },
    /// The context keeps the names alive.
    Native {
        init: Init,
        exports: RefCell<Vec<Key>>,
        seen: RefCell<HashSet<Key>>,
    },
}

pub struct Module {
    pub name: CString,
    pub body: Body,
    /// Those that it was loaded for. A request with others is for another module.
    pub attributes: RefCell<Attributes>,
    /// The module for each request, as far as they have been loaded.
    pub dependencies: RefCell<Vec<Ref>>,
    /// All that it leads to has been loaded.
    pub is_complete: Cell<bool>,
    context: Rc<Context>,
    meta: Ref,
    /// The engine's module. For one of C's it is `undefined` until the exports are settled.
    record: Cell<Ref>,
    private: Cell<Ref>,
}

impl Module {
    pub fn of<'a>(object: Ref) -> &'a Module {
        let Some(Compiled::Module(module)) = object.contents() else { panic!("it is no module") };
        module
    }

    /// What it has a count of.
    pub fn held(&self) -> [Ref; 4] {
        [self.context.anchor.get(), self.meta, self.record.get(), self.private.get()]
    }

    pub fn release(&self) {
        self.held().into_iter().for_each(|value| self.context.ledger.release(value));
    }

    pub fn requests(&self) -> &[Request] {
        if let Body::Source { requests, .. } = &self.body { requests } else { &[] }
    }

    fn set_record(&self, record: Ref) {
        self.context.ledger.retain(record);
        self.record.set(record);
    }
}

#[derive(Default)]
pub struct Modules {
    by_name: RefCell<HashMap<CString, Vec<Ref>>>,
    /// How many calls of the loader are under way.
    pub loaders: Cell<usize>,
}

impl Modules {
    pub fn is_loading(&self) -> bool {
        self.loaders.get() > 0
    }

    pub fn find(&self, name: &CStr, attributes: &Attributes) -> Option<Ref> {
        let is_it = |&object: &Ref| *Module::of(object).attributes.borrow() == *attributes;
        self.by_name.borrow().get(name)?.iter().copied().find(is_it)
    }

    /// Has the loader be asked for it again.
    pub fn forget(&self, object: Ref) {
        if let Some(namesakes) = self.by_name.borrow_mut().get_mut(&Module::of(object).name) {
            namesakes.retain(|&other| other != object);
        }
    }
}

impl Context {
    fn add_module(&self, machine: &mut Machine, name: CString, body: Body) -> Ref {
        let (attributes, dependencies, is_complete, record, private) = Default::default();
        let (context, meta) = (self.share(), machine.new_object_from(Ref::NULL));
        let module = Module {
            name: name.clone(),
            body,
            attributes,
            dependencies,
            is_complete,
            context,
            meta,
            record,
            private,
        };
        module.held().into_iter().for_each(|value| self.ledger.retain(value));
        let object =
            self.keep(machine.new_instance(Ref::NULL, Compiled::Module(module.into()), None));
        self.modules.by_name.borrow_mut().entry(name).or_default().push(object);
        object
    }

    pub fn add_source_module(&self, machine: &mut Machine, script: Script) -> Outcome<Ref> {
        let name = crate::import::c_string(machine, script.name().into())?;
        let body = Body::Source { script: script.clone(), requests: Request::all(&script) };
        let object = self.add_module(machine, name, body);
        let module = Module::of(object);
        module.set_record(machine.new_module(&script, module.meta)?);
        Ok(object)
    }

    /// The engine's module. From now on one of C's can get no more exports.
    pub fn record_of(&self, machine: &mut Machine, object: Ref) -> Outcome<Ref> {
        let module = Module::of(object);
        if let (Body::Native { exports, .. }, Ref::UNDEFINED) = (&module.body, module.record.get())
        {
            let (name, run) = (
                module.name.to_string_lossy(),
                self.new_native(machine, ("", 0), initialize, &[object])?,
            );
            module.set_record(machine.new_host_module(&name, &exports.borrow(), run));
        }
        Ok(module.record.get())
    }

    /// Gives the promise of its evaluation.
    pub fn evaluate_module(&self, machine: &mut Machine, object: Ref) -> Outcome<Ref> {
        self.load_imports(machine, object)?;
        self.record_of(machine, object).and_then(|record| machine.evaluate_module(record))
    }

    pub fn namespace(&self, machine: &mut Machine, object: Ref) -> Outcome<Ref> {
        self.load_imports(machine, object)?;
        self.record_of(machine, object).and_then(|record| machine.namespace(record))
    }

    fn add_export(&self, machine: &mut Machine, module: &Module, name: CText<'_>) -> Outcome<()> {
        let (Body::Native { exports, seen, .. }, Ref::UNDEFINED) =
            (&module.body, module.record.get())
        else {
            return Err(machine
                .type_error("An export can be added only to a C module that is not in use yet"));
        };
        let key = key_of(machine, name.bytes())?;
        if !seen.borrow_mut().insert(key) {
            return Err(machine.syntax_error(format_args!("Duplicate export of '{key}'")));
        }
        module.context.keep(key.value());
        exports.borrow_mut().push(key);
        Ok(())
    }

    fn set_export(
        &self,
        machine: &mut Machine,
        object: Ref,
        name: CText<'_>,
        value: Ref,
    ) -> Outcome<()> {
        let (record, key) = (self.record_of(machine, object)?, key_of(machine, name.bytes())?);
        if matches!(Module::of(object).body, Body::Native { .. })
            && machine.set_export(record, key, value)
        {
            return Ok(());
        }
        Err(machine.type_error(format_args!("JS_AddModuleExport has not declared '{key}'")))
    }
}

/// The body of a module of C's.
fn initialize(context: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    let [object] = call.data();
    if let Body::Native { init, .. } = Module::of(object).body {
        let status = context.call_c(machine, || init(context, ModuleDef::of(object)));
        context.status(machine, status)?;
    }
    machine.new_array(&[])
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewCModule(context: &Context, name: CText<'_>, init: Init) -> Option<ModuleDef> {
    let (name, (exports, seen)) = (name.get().unwrap_or_default().into(), Default::default());
    let body = Body::Native { init, exports, seen };
    context.enter(|machine| Ok(Some(ModuleDef::of(context.add_module(machine, name, body)))))
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddModuleExport(context: &Context, module: ModuleDef, name: CText<'_>) -> c_int {
    context.enter(|machine| context.add_export(machine, module.module(), name).map(|()| 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_AddModuleExportList(
    context: &Context,
    module: ModuleDef,
    entries: *const Entry<'_>,
    count: c_int,
) -> c_int {
    // SAFETY: C's promise.
    let mut entries = unsafe { array(entries, count) }.iter();
    if entries.all(|entry| JS_AddModuleExport(context, module, entry.name) == 0) { 0 } else { -1 }
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetModuleExport(
    context: &Context,
    module: ModuleDef,
    name: CText<'_>,
    value: JSValue,
) -> c_int {
    let _value = context.consume(value);
    context.enter(|machine| {
        let value = context.operand(machine, value)?;
        context.set_export(machine, module.object(), name, value).map(|()| 0)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_SetModuleExportList(
    context: &Context,
    module: ModuleDef,
    entries: *const Entry<'_>,
    count: c_int,
) -> c_int {
    context.enter(|machine| {
        // SAFETY: C's promise.
        for entry in unsafe { array(entries, count) } {
            let value = entry.value(context, machine, Ref::UNDEFINED)?;
            context.set_export(machine, module.object(), entry.name, value)?;
        }
        Ok(0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetImportMeta(context: &Context, module: ModuleDef) -> JSValue {
    context.give(module.module().meta)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetModuleName(context: &Context, module: ModuleDef) -> Atom {
    context.enter(|machine| {
        Ok(context.runtime.atom(key_of(machine, module.module().name.to_bytes())?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetModuleNamespace(context: &Context, module: ModuleDef) -> JSValue {
    context.produce(|machine| context.namespace(machine, module.object()))
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetModulePrivateValue(
    context: &Context,
    module: ModuleDef,
    value: JSValue,
) -> c_int {
    context.ledger.release(module.module().private.replace(value.get()));
    0
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetModulePrivateValue(context: &Context, module: ModuleDef) -> JSValue {
    context.give(module.module().private.get())
}

#[unsafe(no_mangle)]
extern "C" fn JS_ResolveModule(context: &Context, module: JSValue) -> c_int {
    if module.tag != tag::MODULE {
        return 0;
    }
    context.enter(|machine| context.load_imports(machine, module.get()).map(|()| 0))
}

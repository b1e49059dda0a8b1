//! Finding modules through C's loader: the imports of a graph, and `import()`.

use crate::atom::key_of;
use crate::context::Context;
use crate::function::Invocation;
use crate::malloc::js_free;
use crate::module::{Attributes, Module, ModuleDef};
use crate::pointer::{CText, Opaque};
use crate::property::{data_property, flag};
use crate::runtime::{Callback, Runtime};
use crate::string::{bytes_of, new_string};
use crate::value::{JSValue, tag};
use cairn::foreign::{Key, Machine, Outcome, Ref};
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_int};

/// It returns a string from `js_malloc`.
type Normalize = extern "C" fn(&Context, CText<'_>, CText<'_>, Opaque) -> CText<'static>;
type NormalizeWithAttributes =
    extern "C" fn(&Context, CText<'_>, CText<'_>, JSValue, Opaque) -> CText<'static>;
type Load = extern "C" fn(&Context, CText<'_>, Opaque) -> Option<ModuleDef>;
type LoadWithAttributes = extern "C" fn(&Context, CText<'_>, Opaque, JSValue) -> Option<ModuleDef>;
type CheckAttributes = extern "C" fn(&Context, Opaque, JSValue) -> c_int;
type DynamicImport = extern "C" fn(&Context, CText<'_>, CText<'_>, JSValue, JSValue, Opaque);

/// Of each pair, at most one is set.
#[derive(Clone, Copy, Default)]
struct Loader {
    normalize: (Option<Normalize>, Option<NormalizeWithAttributes>),
    load: (Option<Load>, Option<LoadWithAttributes>),
    check: Option<CheckAttributes>,
    opaque: Opaque,
}

#[derive(Default)]
pub struct Loaders {
    loader: Cell<Loader>,
    dynamic: Callback<DynamicImport>,
}

pub fn c_string(machine: &mut Machine, name: Vec<u8>) -> Outcome<CString> {
    CString::new(name).map_err(|_| machine.type_error("The name of a module cannot have a NUL"))
}

/// A specifier that starts with a dot is taken from the folder of `base`. Only its leading `./` and `../` are resolved.
fn resolve(base: &[u8], mut specifier: &[u8]) -> Vec<u8> {
    if !specifier.starts_with(b".") {
        return specifier.into();
    }
    let mut folders: Vec<_> = base.split(|&byte| byte == b'/').collect();
    folders.pop();
    loop {
        let can_leave = folders.last().is_some_and(|last| !matches!(*last, b"" | b"." | b".."));
        specifier = match specifier {
            [b'.', b'/', rest @ ..] => rest,
            [b'.', b'.', b'/', rest @ ..] if can_leave => folders.pop().map_or(rest, |_| rest),
            _ => break,
        };
    }
    folders.push(specifier);
    folders.join(&b'/')
}

/// `undefined` if there are none.
fn attributes_object(machine: &mut Machine, attributes: &Attributes) -> Outcome<Ref> {
    if attributes.is_empty() {
        return Ok(Ref::UNDEFINED);
    }
    let object = machine.new_object_from(Ref::NULL);
    for (name, text) in attributes {
        let (key, text) = (key_of(machine, name)?, new_string(machine, text)?);
        machine.define(object, key, data_property(text, flag::ALL), true)?;
    }
    Ok(object)
}

impl Context {
    /// The caller keeps `object` alive.
    fn read_attributes(&self, machine: &mut Machine, object: Ref) -> Outcome<Attributes> {
        if object == Ref::UNDEFINED {
            return Ok(Vec::new());
        } else if !object.is_object() {
            return Err(machine.type_error("The 'with' option must be an object"));
        }
        let is_name = |key: &Key| JSValue::of(key.value()).tag != tag::SYMBOL;
        let keys = machine.own_keys(object)?.into_iter().filter(is_name);
        let keys: Vec<_> = keys.map(|key| (key, self.hold(key.value()))).collect();
        let mut attributes = Vec::new();
        for &(key, _) in &keys {
            if machine.own_property(object, key)?.is_some_and(|it| it.enumerable == Some(true)) {
                let value = machine.get(object, key, object)?;
                if JSValue::of(value).tag != tag::STRING {
                    return Err(machine.type_error("Import attribute values must be strings"));
                }
                attributes.push((
                    key.to_string(),
                    String::from_utf8_lossy(&bytes_of(machine, value)?).into(),
                ));
            }
        }
        Ok(attributes)
    }

    fn check_attributes(&self, machine: &mut Machine, attributes: &Attributes) -> Outcome<()> {
        let Loader { check, opaque, .. } = self.runtime.loaders.loader.get();
        let Some(check) = check.filter(|_| !attributes.is_empty()) else { return Ok(()) };
        let object = self.hold(attributes_object(machine, attributes)?);
        let status = self.call_c(machine, || check(self, opaque, JSValue::of(*object)));
        self.status(machine, status).map(drop)
    }

    fn normalize(
        &self,
        machine: &mut Machine,
        base: &CStr,
        specifier: &CStr,
        attributes: JSValue,
    ) -> Outcome<CString> {
        let Loader { normalize, opaque, .. } = self.runtime.loaders.loader.get();
        let name = match normalize {
            (Some(normalize), _) => {
                self.call_c(machine, || normalize(self, base.into(), specifier.into(), opaque))
            }
            (_, Some(normalize)) => self.call_c(machine, || {
                normalize(self, base.into(), specifier.into(), attributes, opaque)
            }),
            _ => return c_string(machine, resolve(base.to_bytes(), specifier.to_bytes())),
        };
        let copy = name.get().map(CString::from);
        // SAFETY: it came from `js_malloc`, and is ours.
        unsafe { js_free(self, name.as_ptr().cast_mut().cast()) };
        copy.ok_or_else(|| self.rethrow(machine))
    }

    /// The module that `base` means by `specifier`. The loader is asked unless the context has it already.
    fn find_module(
        &self,
        machine: &mut Machine,
        base: &CStr,
        specifier: &CStr,
        mut attributes: Attributes,
    ) -> Outcome<Ref> {
        let object = self.hold(attributes_object(machine, &attributes)?);
        let name = self.normalize(machine, base, specifier, JSValue::of(*object))?;
        attributes.sort();
        if let Some(module) = self.modules.find(&name, &attributes) {
            return Ok(module);
        }
        let (Loader { load, opaque, .. }, text) =
            (self.runtime.loaders.loader.get(), CText::from(&*name));
        if let (None, None) = load {
            let message = [b"could not load module '", name.to_bytes(), b"'"].concat();
            let error = self.new_error(machine, "ReferenceError.prototype", message)?;
            return Err(machine.throw(error));
        }
        self.modules.loaders.update(|count| count + 1);
        let loaded = machine.nest(|machine| {
            Ok(self.call_c(machine, || match load {
                (Some(load), _) => load(self, text, opaque),
                (_, load) => load?(self, text, opaque, JSValue::of(*object)),
            }))
        });
        self.modules.loaders.update(|count| count - 1);
        let module = loaded?.ok_or_else(|| self.rethrow(machine))?.object();
        let mut own = Module::of(module).attributes.borrow_mut();
        if own.is_empty() {
            *own = attributes;
        }
        Ok(module)
    }

    /// The module for one request of `importer`, which is loaded if need be. `None` past the last.
    fn dependency(
        &self,
        machine: &mut Machine,
        importer: Ref,
        index: usize,
    ) -> Outcome<Option<Ref>> {
        let module = Module::of(importer);
        let known = || module.dependencies.borrow().get(index).copied();
        let (None, Some(request)) = (known(), module.requests().get(index)) else {
            return Ok(known());
        };
        self.check_attributes(machine, &request.attributes)?;
        let specifier = c_string(machine, request.specifier.clone().into())?;
        let found =
            self.find_module(machine, &module.name, &specifier, request.attributes.clone())?;
        // The loader may have come here too.
        if known().is_none() {
            let records = (self.record_of(machine, importer)?, self.record_of(machine, found)?);
            machine.add_dependency(records.0, records.1);
            module.dependencies.borrow_mut().push(found);
        }
        Ok(known())
    }

    /// Loads all that a module leads to, depth first.
    pub fn load_imports(&self, machine: &mut Machine, root: Ref) -> Outcome<()> {
        let (mut path, mut seen) = (vec![(root, 0)], FxHashSet::from_iter([root]));
        while let Some((importer, index)) = path.pop() {
            let found = self.dependency(machine, importer, index).inspect_err(|_| {
                path.iter()
                    .map(|step| step.0)
                    .chain([importer])
                    .for_each(|it| self.modules.forget(it));
            })?;
            let Some(found) = found else { continue };
            path.push((importer, index + 1));
            if !Module::of(found).is_complete.get() && seen.insert(found) {
                path.push((found, 0));
            }
        }
        seen.into_iter().for_each(|module| Module::of(module).is_complete.set(true));
        Ok(())
    }

    /// Loads and runs a module, and gives a promise of its namespace.
    fn import(
        &self,
        machine: &mut Machine,
        base: &CStr,
        specifier: &CStr,
        attributes: Ref,
    ) -> Outcome<Ref> {
        let mut attempt = || {
            let attributes = self.read_attributes(machine, attributes)?;
            let module = self.find_module(machine, base, specifier, attributes)?;
            let evaluation = self.evaluate_module(machine, module)?;
            let give = |context: &Context, machine: &mut Machine, call: Invocation<'_>| {
                context.namespace(machine, call.data::<1>()[0])
            };
            let give = self.new_native(machine, ("", 0), give, &[module])?;
            machine.then(evaluation, give, Ref::UNDEFINED)
        };
        attempt().or_else(|thrown| {
            machine.catch(thrown).and_then(|it| self.settled_promise(machine, true, it))
        })
    }
}

/// The first part of `import()`, which reads its arguments. The rest is a job.
pub fn start(
    context: &Context,
    machine: &mut Machine,
    specifier: Ref,
    options: Ref,
    referrer: &str,
) -> Outcome<Ref> {
    let mut attempt = || {
        let specifier = context.hold(machine.text(specifier)?.0);
        let with = match options {
            Ref::UNDEFINED => options,
            _ if options.is_object() => {
                key_of(machine, "with").and_then(|key| machine.get(options, key, options))?
            }
            _ => {
                return Err(machine.type_error("The second argument of import() must be an object"));
            }
        };
        let attributes = context.read_attributes(machine, *context.hold(with))?;
        context.check_attributes(machine, &attributes)?;
        let [promise, settlers @ ..] = machine.new_promise();
        let (referrer, attributes) =
            (new_string(machine, referrer)?, attributes_object(machine, &attributes)?);
        let data = [machine.new_array(&settlers)?, referrer, *specifier, attributes];
        context
            .new_native(machine, ("", 0), run_import, &data)
            .map(|job| machine.queue_job(job))?;
        Ok(promise)
    };
    attempt().or_else(|thrown| {
        machine.catch(thrown).and_then(|it| context.settled_promise(machine, true, it))
    })
}

/// The job of an `import()`. Its *token* is an array of the functions that resolve and reject the promise.
fn run_import(context: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    let [token, base, specifier, attributes] = call.data();
    let mut name = |text| bytes_of(machine, text).and_then(|bytes| c_string(machine, bytes));
    let names = name(base).and_then(|base| Ok((base, name(specifier)?)));
    let outcome = match (names, context.runtime.loaders.dynamic.get()) {
        (Err(thrown), _) => Err(machine.catch(thrown)?),
        (Ok((base, specifier)), (None, _)) => {
            Ok(context.import(machine, &base, &specifier, attributes)?)
        }
        (Ok((base, specifier)), (Some(import), opaque)) => {
            let (token, attributes) = (context.give(token), JSValue::of(attributes));
            context.call_c(machine, || {
                import(context, (&*base).into(), (&*specifier).into(), token, attributes, opaque)
            });
            return Ok(Ref::UNDEFINED);
        }
    };
    finish(machine, token, outcome)
}

/// Settles the promise of an `import()`, as another promise settles or with an exception.
fn finish(machine: &mut Machine, token: Ref, outcome: Result<Ref, Ref>) -> Outcome<Ref> {
    let mut settler =
        |index| machine.get(token, Key::from_index(index).expect("it is small"), token);
    let (resolve, reject) = (settler(0)?, settler(1)?);
    match outcome {
        Ok(promise) => machine.then(promise, resolve, reject),
        Err(exception) => machine.call(reject, Ref::UNDEFINED, &[exception]),
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_FinishDynamicImport(
    context: &Context,
    token: JSValue,
    promise: JSValue,
    exception: JSValue,
) -> c_int {
    let held = [token, promise, exception].map(|value| context.consume(value));
    let outcome = if promise.is_exception() { Err(*held[2]) } else { Ok(*held[1]) };
    context.enter(|machine| finish(machine, *held[0], outcome).map(|_| 0))
}

#[unsafe(no_mangle)]
extern "C" fn JS_LoadModule(
    context: &Context,
    base: CText<'_>,
    specifier: CText<'_>,
    attributes: JSValue,
) -> JSValue {
    let (base, specifier) = (base.get().unwrap_or_default(), specifier.get().unwrap_or_default());
    context.produce(|machine| {
        context.import(machine, base, specifier, attributes.object().unwrap_or(Ref::UNDEFINED))
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetModuleLoaderFunc(
    runtime: &Runtime,
    normalize: Option<Normalize>,
    load: Option<Load>,
    opaque: Opaque,
) {
    runtime.loaders.loader.set(Loader {
        normalize: (normalize, None),
        load: (load, None),
        check: None,
        opaque,
    });
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetModuleLoaderFunc2(
    runtime: &Runtime,
    normalize: Option<Normalize>,
    load: Option<LoadWithAttributes>,
    check: Option<CheckAttributes>,
    opaque: Opaque,
) {
    runtime.loaders.loader.set(Loader {
        normalize: (normalize, None),
        load: (None, load),
        check,
        opaque,
    });
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetModuleNormalizeFunc2(
    runtime: &Runtime,
    normalize: Option<NormalizeWithAttributes>,
) {
    runtime.loaders.loader.update(|loader| Loader { normalize: (None, normalize), ..loader });
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetDynamicImportFunc(
    runtime: &Runtime,
    import: Option<DynamicImport>,
    opaque: Opaque,
) {
    runtime.loaders.dynamic.set((import, opaque));
}

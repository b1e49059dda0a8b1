//! Classes of C's: objects with a pointer, a finaliser and references of their own.

use crate::atom::{Atom, JS_DupAtomRT, JS_FreeAtomRT, key_of};
use crate::context::{Answer, Context};
use crate::exotic::{self, ExoticMethods};
use crate::object::class_of;
use crate::pointer::{CText, Opaque, Out, store};
use crate::runtime::Runtime;
use crate::value::{JSValue, tag};
use cairn::foreign::{Call, Callable, Contents, Machine, Outcome, Ref};
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};
use std::rc::Rc;

type ClassId = u32;
type Mark = extern "C" fn(&Runtime, usize);
type ClassCall = extern "C" fn(&Context, JSValue, JSValue, c_int, *mut JSValue, c_int) -> JSValue;

/// The built-in classes, from 1 on. Any other built-in object is an `Object`.
#[rustfmt::skip]
const BUILT_IN: [&str; 41] = [
    "Object", "Array", "Error", "Number", "String", "Boolean", "Symbol", "BigInt", "Date", "RegExp",
    "Function", "GeneratorFunction", "AsyncFunction", "AsyncGeneratorFunction",
    "Generator", "AsyncGenerator", "Module", "Proxy", "Promise",
    "Map", "Set", "WeakMap", "WeakSet", "WeakRef", "FinalizationRegistry",
    "ArrayBuffer", "SharedArrayBuffer", "DataView", "DisposableStack",
    "Uint8ClampedArray", "Int8Array", "Uint8Array", "Int16Array", "Uint16Array", "Int32Array", "Uint32Array",
    "BigInt64Array", "BigUint64Array", "Float16Array", "Float32Array", "Float64Array",
];
const FIRST_OF_C: ClassId = BUILT_IN.len() as ClassId + 1;
/// It bounds the tables that a class is an index into.
const MAX_CLASS: ClassId = u16::MAX as ClassId;

/// In the order of `JSTypedArrayEnum`.
pub const TYPED_ARRAYS: &[&str] = BUILT_IN.split_at(BUILT_IN.len() - 12).1;

#[derive(Clone, Copy)]
#[repr(C)]
struct Methods {
    finalizer: Option<extern "C" fn(&Runtime, JSValue)>,
    mark: Option<extern "C" fn(&Runtime, JSValue, Mark)>,
    call: Option<ClassCall>,
    exotic: Option<NonNull<ExoticMethods>>,
}

#[repr(C)]
struct Definition<'a> {
    name: CText<'a>,
    methods: Methods,
}

struct Class {
    name: Atom,
    methods: Methods,
}

/// A runtime's classes.
#[derive(Default)]
pub struct Classes {
    by_id: RefCell<Vec<Option<Rc<Class>>>>,
    /// The highest id that has been given out or seen.
    last_id: Cell<ClassId>,
    /// What the running `gc_mark` has reported.
    marked: RefCell<Vec<Ref>>,
}

impl Classes {
    #[inline]
    fn get(&self, id: ClassId) -> Option<Rc<Class>> {
        self.by_id.borrow().get(id as usize)?.clone()
    }

    pub fn free_names(&self, runtime: &Runtime) {
        self.by_id.take().iter().flatten().for_each(|class| JS_FreeAtomRT(runtime, class.name));
    }
}

pub struct Instance {
    id: ClassId,
    opaque: Cell<Opaque>,
    class: Rc<Class>,
    context: Rc<Context>,
}

impl Instance {
    #[inline]
    pub fn exotic_methods(&self) -> Option<&ExoticMethods> {
        // SAFETY: C keeps them for as long as the runtime.
        self.class.methods.exotic.map(|methods| unsafe { methods.as_ref() })
    }
}

impl Contents for Instance {
    fn finalize(&self, object: Ref) {
        let runtime = &*self.context.runtime;
        if let Some(finalizer) = self.class.methods.finalizer {
            runtime.without_machine(|| finalizer(runtime, JSValue::of(object)));
        }
    }

    fn reports(&self) -> bool {
        self.class.methods.mark.is_some()
    }

    fn report(&self, object: Ref, held: &mut dyn FnMut(Ref)) {
        extern "C" fn note(runtime: &Runtime, address: usize) {
            let object = JSValue { bits: address as u64, tag: tag::OBJECT };
            runtime.classes.marked.borrow_mut().push(object.get());
        }
        let runtime = &*self.context.runtime;
        if let Some(mark) = self.class.methods.mark {
            runtime.without_machine(|| mark(runtime, JSValue::of(object), note));
        }
        runtime.classes.marked.borrow_mut().drain(..).for_each(held);
    }
}

impl Callable for Instance {
    fn call(&self, machine: &mut Machine, call: Call) -> Outcome<Ref> {
        let function = self.class.methods.call.expect("only then is it a function");
        let (callee, _) = machine.callee(call).exotic_owner::<Instance>().expect("it holds this");
        self.context.call_function(machine, call, 0, |this, count, arguments| {
            let flags = call.is_construct().into();
            function(&self.context, JSValue::of(callee), this, count, arguments, flags)
        })
    }
}

fn built_in_name(id: ClassId) -> Option<&'static str> {
    BUILT_IN.get(id.wrapping_sub(1) as usize).copied()
}

#[inline]
fn instance(value: JSValue) -> Option<&'static Instance> {
    value.object()?.contents()
}

impl Context {
    fn class_prototype(&self, machine: &mut Machine, id: ClassId) -> Ref {
        match built_in_name(id) {
            Some(name) => machine.builtin(&format!("{name}.prototype")).unwrap_or(Ref::NULL),
            None => self.prototypes.borrow().get(id as usize).copied().unwrap_or(Ref::NULL),
        }
    }

    #[inline]
    fn instantiate(&self, machine: &mut Machine, prototype: Ref, id: ClassId) -> Outcome<Ref> {
        let Some(class) = self.runtime.classes.get(id) else {
            return self.instantiate_built_in(machine, prototype, id);
        };
        let Methods { finalizer, call, exotic, .. } = class.methods;
        if finalizer.is_some() {
            self.note_finalizer();
        }
        let handler = exotic.map(|_| exotic::handler(self, machine)).transpose()?;
        let instance = Instance { id, opaque: Cell::new(null_mut()), class, context: self.share() };
        Ok(match call {
            Some(_) => machine.new_function(prototype, instance, handler),
            None => machine.new_instance(prototype, instance, handler),
        })
    }

    fn instantiate_built_in(
        &self,
        machine: &mut Machine,
        prototype: Ref,
        id: ClassId,
    ) -> Outcome<Ref> {
        match built_in_name(id) {
            Some("Object") => Ok(machine.new_object_from(prototype)),
            Some("Error") => machine.new_error(prototype, None),
            Some("Array") => {
                let array = machine.new_array(&[])?;
                self.call_builtin(machine, "Object.setPrototypeOf", &[array, prototype])
            }
            Some(name) => {
                Err(machine.type_error(format_args!("Only its constructor can make a {name}")))
            }
            None => Err(machine.type_error(format_args!("The class {id} is not registered"))),
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewClassID(runtime: &Runtime, id: &mut ClassId) -> ClassId {
    let last_id = &runtime.classes.last_id;
    if *id == 0 {
        *id = FIRST_OF_C.max(last_id.get() + 1);
    }
    last_id.update(|last| last.max(*id));
    *id
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewClass(runtime: &Runtime, id: ClassId, definition: &Definition<'_>) -> c_int {
    if !(FIRST_OF_C..=MAX_CLASS).contains(&id) || JS_IsRegisteredClass(runtime, id) {
        return -1;
    }
    let name = atom_named(runtime, definition.name.bytes());
    if name == Atom::FAILURE {
        return -1;
    }
    runtime.classes.last_id.update(|last| last.max(id));
    let mut classes = runtime.classes.by_id.borrow_mut();
    let length = classes.len().max(id as usize + 1);
    classes.resize(length, None);
    classes[id as usize] = Some(Rc::new(Class { name, methods: definition.methods }));
    0
}

fn atom_named(runtime: &Runtime, name: &[u8]) -> Atom {
    let key = runtime.with_machine(|machine| {
        key_of(machine, name).map_err(|thrown| machine.take_failure(thrown)).ok()
    });
    key.flatten().map_or(Atom::FAILURE, |key| runtime.atom(key))
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsRegisteredClass(runtime: &Runtime, id: ClassId) -> bool {
    built_in_name(id).is_some() || runtime.classes.get(id).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetClassName(runtime: &Runtime, id: ClassId) -> Atom {
    match (built_in_name(id), runtime.classes.get(id)) {
        (Some(name), _) => atom_named(runtime, name.as_bytes()),
        (_, Some(class)) => JS_DupAtomRT(runtime, class.name),
        _ => Atom::FAILURE,
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetClassID(value: JSValue) -> ClassId {
    let built_in =
        |name| BUILT_IN.iter().position(|&known| known == name).unwrap_or(0) as ClassId + 1;
    instance(value).map_or_else(|| class_of(value).map_or(0, built_in), |instance| instance.id)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetClassProto(context: &Context, id: ClassId, prototype: JSValue) {
    let mut prototypes = context.prototypes.borrow_mut();
    let replaced = if (FIRST_OF_C..=MAX_CLASS).contains(&id) {
        let length = prototypes.len().max(id as usize + 1);
        prototypes.resize(length, Ref::NULL);
        std::mem::replace(&mut prototypes[id as usize], prototype.get())
    } else {
        prototype.get()
    };
    context.ledger.release(replaced);
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetClassProto(context: &Context, id: ClassId) -> JSValue {
    context.enter_at_once(|machine| Ok(context.give(context.class_prototype(machine, id))))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewObjectClass(context: &Context, id: ClassId) -> JSValue {
    context.produce(|machine| {
        let prototype = context.class_prototype(machine, id);
        context.instantiate(machine, prototype, id)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewObjectProtoClass(
    context: &Context,
    prototype: JSValue,
    id: ClassId,
) -> JSValue {
    context.produce(|machine| {
        context.instantiate(machine, prototype.object().unwrap_or(Ref::NULL), id)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetOpaque(object: JSValue, opaque: Opaque) -> c_int {
    instance(object).inspect(|instance| instance.opaque.set(opaque)).map_or(-1, |_| 0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetOpaque(object: JSValue, id: ClassId) -> Opaque {
    instance(object).filter(|instance| instance.id == id).map_or(null_mut(), |it| it.opaque.get())
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetOpaque2(context: &Context, object: JSValue, id: ClassId) -> Opaque {
    #[cold]
    #[inline(never)]
    fn refuse(context: &Context, id: ClassId) {
        context.enter(|machine| {
            let name = context.runtime.classes.get(id).map_or(Atom::FAILURE, |class| class.name);
            let name = context.runtime.key(machine, name)?;
            Err(machine.type_error(format_args!("{name} object expected")))
        })
    }
    let opaque = JS_GetOpaque(object, id);
    if opaque.is_null() {
        refuse(context, id);
    }
    opaque
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetAnyOpaque(object: JSValue, id: Out<'_, ClassId>) -> Opaque {
    store(id, JS_GetClassID(object));
    instance(object).map_or(null_mut(), |instance| instance.opaque.get())
}

#[unsafe(no_mangle)]
extern "C" fn JS_MarkValue(runtime: &Runtime, value: JSValue, mark: Mark) {
    // Nothing else can be part of a cycle.
    if (tag::MODULE..=tag::OBJECT).contains(&value.tag) {
        mark(runtime, value.bits as usize);
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsLiveObject(runtime: &Runtime, value: JSValue) -> bool {
    let is_finalizing = runtime.machine.get().is_null();
    value
        .object()
        .is_some_and(|it| !is_finalizing || (!runtime.is_ending.get() && runtime.ledger.holds(it)))
}

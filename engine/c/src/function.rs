//! Calls in both directions.

use crate::atom::{Atom, key_of};
use crate::context::Context;
use crate::pointer::{CText, List, Opaque, array};
use crate::promise::JobFunction;
use crate::property::{JS_GetProperty, data_property, flag};
use crate::string::new_string;
use crate::value::{JS_DupValue, JS_FreeValue, JSValue, tag};
use crate::{class, convert};
use cairn::foreign::{Call, Callable, Contents, Machine, Outcome, Ref};
use std::cell::Cell;
use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::rc::Rc;

type Generic = extern "C" fn(&Context, JSValue, c_int, *mut JSValue) -> JSValue;
type Getter = extern "C" fn(&Context, JSValue) -> JSValue;
type WithMagic = extern "C" fn(&Context, JSValue, c_int, *mut JSValue, c_int) -> JSValue;
type WithData =
    extern "C" fn(&Context, JSValue, c_int, *mut JSValue, c_int, *mut JSValue) -> JSValue;
type WithOpaque = extern "C" fn(&Context, JSValue, c_int, *mut JSValue, c_int, Opaque) -> JSValue;
type IteratorNext =
    extern "C" fn(&Context, JSValue, c_int, *mut JSValue, &mut c_int, c_int) -> JSValue;

/// A function that is written in this crate.
pub type Native = fn(&Context, &mut Machine, Invocation<'_>) -> Outcome<Ref>;

/// A call of a [`Native`]. All its values stay alive until that returns.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub callee: Ref,
    /// Under `new`, the new target.
    pub this: Ref,
    pub arguments: &'a [Ref],
    pub is_construct: bool,
    data: &'a [Cell<JSValue>],
}

impl Invocation<'_> {
    /// The first `N` arguments.
    pub fn first<const N: usize>(self) -> [Ref; N] {
        std::array::from_fn(|index| self.arguments.get(index).copied().unwrap_or(Ref::UNDEFINED))
    }

    /// What the function was made with.
    pub fn data<const N: usize>(self) -> [Ref; N] {
        std::array::from_fn(|index| self.data[index].get().get())
    }
}

/// `JSCFunctionType`. A [`signature`] says which it is.
#[derive(Clone, Copy)]
#[repr(C)]
pub union CFunction {
    pub any: Option<Generic>,
    generic: Generic,
    with_magic: WithMagic,
    unary: extern "C" fn(f64) -> f64,
    binary: extern "C" fn(f64, f64) -> f64,
    getter: Getter,
    setter: extern "C" fn(&Context, JSValue, JSValue) -> JSValue,
    getter_with_magic: extern "C" fn(&Context, JSValue, c_int) -> JSValue,
    setter_with_magic: extern "C" fn(&Context, JSValue, JSValue, c_int) -> JSValue,
    iterator_next: IteratorNext,
}

/// `JSCFunctionEnum`.
pub mod signature {
    use std::ffi::c_int;

    pub const GENERIC: c_int = 0;
    pub const GENERIC_MAGIC: c_int = 1;
    pub const CONSTRUCTOR: c_int = 2;
    pub const CONSTRUCTOR_MAGIC: c_int = 3;
    pub const EITHER: c_int = 4;
    pub const EITHER_MAGIC: c_int = 5;
    pub const UNARY: c_int = 6;
    pub const BINARY: c_int = 7;
    pub const GETTER: c_int = 8;
    pub const SETTER: c_int = 9;
    pub const GETTER_MAGIC: c_int = 10;
    pub const SETTER_MAGIC: c_int = 11;
    pub const ITERATOR_NEXT: c_int = 12;
}

/// What `done` is set to by an iterator's `next` that has made the result object itself.
const HAS_MADE_RESULT: c_int = 2;

enum Body {
    Generic(Generic),
    Getter(Getter),
    /// With its signature, which is any other.
    Special(CFunction, c_int),
    WithData(WithData),
    Closure(WithOpaque, Opaque, Option<extern "C" fn(Opaque)>),
    Job(JobFunction),
    Native(Native),
}

pub struct Function {
    context: Rc<Context>,
    body: Body,
    /// C may read this many arguments, however few there are.
    length: u8,
    magic: c_int,
    /// Each has a count. C may replace them.
    data: Box<[Cell<JSValue>]>,
}

impl Contents for Function {
    fn finalize(&self, _: Ref) {
        self.data.iter().for_each(|value| JS_FreeValue(&self.context, value.get()));
        if let Body::Closure(_, opaque, Some(finalize)) = self.body {
            self.context.runtime.without_machine(|| finalize(opaque));
        }
    }

    fn reports(&self) -> bool {
        !self.data.is_empty()
    }

    fn report(&self, _: Ref, held: &mut dyn FnMut(Ref)) {
        self.data.iter().filter_map(|value| value.get().cell()).for_each(held);
    }
}

impl Callable for Function {
    #[inline(always)]
    fn call(&self, machine: &mut Machine, call: Call) -> Outcome<Ref> {
        let context = &*self.context;
        match self.body {
            Body::Generic(function) => {
                context.call_function(machine, call, self.length, |this, count, arguments| {
                    function(context, this, count, arguments)
                })
            }
            Body::Getter(getter) if !call.is_construct() => {
                let this = JSValue::of(machine.this(call));
                let result = context.call_c(machine, || getter(context, this));
                context.result(machine, result)
            }
            _ => self.call_otherwise(machine, call),
        }
    }
}

impl Function {
    #[inline(never)]
    fn call_otherwise(&self, machine: &mut Machine, call: Call) -> Outcome<Ref> {
        let (context, magic) = (&*self.context, self.magic);
        match self.body {
            Body::Native(native) => return self.call_native(machine, call, native),
            Body::Special(_, signature::CONSTRUCTOR | signature::CONSTRUCTOR_MAGIC)
                if !call.is_construct() =>
            {
                return Err(machine.type_error("must be called with new"));
            }
            _ => {}
        }
        let (data, mut done) = (self.data.as_ptr().cast_mut().cast(), HAS_MADE_RESULT);
        let result =
            context.call_function(machine, call, self.length, |this, count, arguments| {
                match self.body {
                    Body::Special(function, signature) => {
                        let is_either =
                            matches!(signature, signature::EITHER | signature::EITHER_MAGIC);
                        let this = if is_either && !call.is_construct() {
                            JSValue::UNDEFINED
                        } else {
                            this
                        };
                        // SAFETY: C has given the function this signature.
                        unsafe {
                            self.call_special(
                                function,
                                signature,
                                (this, count, arguments),
                                &mut done,
                            )
                        }
                    }
                    Body::WithData(function) => {
                        function(context, this, count, arguments, magic, data)
                    }
                    Body::Job(function) => function(context, self.data.len() as c_int, data),
                    Body::Closure(function, opaque, _) => {
                        function(context, this, count, arguments, magic, opaque)
                    }
                    Body::Getter(getter) => getter(context, this),
                    Body::Generic(_) | Body::Native(_) => unreachable!("those have been called"),
                }
            })?;
        Ok(if done == HAS_MADE_RESULT {
            result
        } else {
            machine.new_iterator_result(result, done != 0)
        })
    }

    /// # Safety
    /// `function` has this signature, and there are at least [`Self::length`] arguments.
    #[inline(always)]
    unsafe fn call_special(
        &self,
        function: CFunction,
        signature: c_int,
        (this, count, arguments): (JSValue, c_int, *mut JSValue),
        done: &mut c_int,
    ) -> JSValue {
        use signature::*;
        let (context, magic) = (&*self.context, self.magic);
        // SAFETY: the caller's promise. `new_function` has given a length that covers what each signature reads.
        unsafe {
            let number = |index| {
                let mut number = MaybeUninit::uninit();
                let status =
                    convert::JS_ToFloat64(context, Some(&mut number), *arguments.add(index));
                (status == 0).then(|| number.assume_init())
            };
            let answer = |number: Option<f64>| {
                number.map_or(JSValue::EXCEPTION, |it| JSValue::of(it.into()))
            };
            match signature {
                GENERIC_MAGIC | CONSTRUCTOR_MAGIC | EITHER_MAGIC => {
                    (function.with_magic)(context, this, count, arguments, magic)
                }
                UNARY => answer(number(0).map(|x| (function.unary)(x))),
                BINARY => answer(number(0).and_then(|x| Some((function.binary)(x, number(1)?)))),
                SETTER => (function.setter)(context, this, *arguments),
                GETTER_MAGIC => (function.getter_with_magic)(context, this, magic),
                SETTER_MAGIC => (function.setter_with_magic)(context, this, *arguments, magic),
                ITERATOR_NEXT => {
                    *done = 0;
                    (function.iterator_next)(context, this, count, arguments, done, magic)
                }
                _ => (function.generic)(context, this, count, arguments),
            }
        }
    }

    #[inline(never)]
    fn call_native(&self, machine: &mut Machine, call: Call, native: Native) -> Outcome<Ref> {
        let (callee, this) = (machine.callee(call), machine.this(call));
        let mut list = List::new();
        let arguments = list.fill(machine.arguments(call), |argument| argument, 0, Ref::UNDEFINED);
        let (is_construct, data) = (call.is_construct(), &*self.data);
        native(&self.context, machine, Invocation { callee, this, arguments, is_construct, data })
    }
}

impl Context {
    /// Runs the call that the engine is making with `function`, which takes a receiver, a count and at least `length` arguments.
    #[inline(always)]
    pub fn call_function(
        &self,
        machine: &mut Machine,
        call: Call,
        length: u8,
        function: impl FnOnce(JSValue, c_int, *mut JSValue) -> JSValue,
    ) -> Outcome<Ref> {
        let this = JSValue::of(machine.this(call));
        let mut list = List::new();
        let arguments =
            list.fill(machine.arguments(call), JSValue::of, length.into(), JSValue::UNDEFINED);
        let arguments = arguments.as_mut_ptr();
        let result = self.call_c(machine, || function(this, call.argc() as c_int, arguments));
        let result = self.result(machine, result)?;
        if call.is_construct() && !result.is_object() {
            return Err(machine.type_error("A constructor in C has returned no object"));
        }
        Ok(result)
    }

    /// `data` gets counts of its own.
    fn new_function(
        &self,
        machine: &mut Machine,
        prototype: Option<Ref>,
        (name, length): (&[u8], c_int),
        (body, magic): (Body, c_int),
        data: &[JSValue],
    ) -> Outcome<Ref> {
        let least = match body {
            Body::Special(_, signature::BINARY) => 2,
            Body::Special(_, signature::UNARY | signature::SETTER | signature::SETTER_MAGIC) => 1,
            _ => 0,
        };
        let data = data.iter().map(|&value| JS_DupValue(self, value).into()).collect();
        let readable = length.clamp(least, u8::MAX.into()) as u8;
        let contents = Function { context: self.share(), body, length: readable, magic, data };
        let prototype = prototype.unwrap_or_else(|| self.builtin(machine, "Function.prototype"));
        let function = machine.new_function(prototype, contents, None);
        let name = new_string(machine, name)?;
        for (key, value) in [("length", length.into()), ("name", name)] {
            let key = key_of(machine, key)?;
            machine.define(function, key, data_property(value, flag::CONFIGURABLE), true)?;
        }
        Ok(function)
    }

    pub fn new_c_function(
        &self,
        machine: &mut Machine,
        prototype: Option<Ref>,
        (name, length): (&[u8], c_int),
        (function, signature, magic): (CFunction, c_int, c_int),
    ) -> Outcome<Ref> {
        // SAFETY: every field is a pointer to a function.
        let body = match (unsafe { function.any }, signature) {
            (Some(function), signature::GENERIC) => Body::Generic(function),
            // SAFETY: C has given the function this signature.
            (Some(_), signature::GETTER) => Body::Getter(unsafe { function.getter }),
            (Some(_), 0..=signature::ITERATOR_NEXT) => Body::Special(function, signature),
            _ => return Err(machine.type_error("The C function is null, or of no known kind")),
        };
        let function = self.new_function(machine, prototype, (name, length), (body, magic), &[])?;
        if (signature::CONSTRUCTOR..=signature::EITHER_MAGIC).contains(&signature) {
            function.set_constructor::<Function>(true);
        }
        Ok(function)
    }

    pub fn new_job(
        &self,
        machine: &mut Machine,
        job: JobFunction,
        arguments: &[JSValue],
    ) -> Outcome<Ref> {
        self.new_function(machine, None, (b"", 0), (Body::Job(job), 0), arguments)
    }

    /// It never collects.
    pub fn new_native(
        &self,
        machine: &mut Machine,
        (name, length): (&str, c_int),
        native: Native,
        data: &[Ref],
    ) -> Outcome<Ref> {
        let data: Vec<_> = data.iter().copied().map(JSValue::of).collect();
        self.new_function(
            machine,
            None,
            (name.as_bytes(), length),
            (Body::Native(native), 0),
            &data,
        )
    }

    pub fn new_constructor(
        &self,
        machine: &mut Machine,
        base: Option<Ref>,
        (name, length): (&str, c_int),
        native: Native,
        prototype: Ref,
    ) -> Outcome<Ref> {
        let body = (Body::Native(native), 0);
        let class = self.new_function(machine, base, (name.as_bytes(), length), body, &[])?;
        class.set_constructor::<Function>(true);
        link_class(machine, class, prototype).map(|()| class)
    }
}

/// Defines a property as a built-in method is: writable and configurable, but not enumerable.
pub fn define_hidden(machine: &mut Machine, object: Ref, name: &str, value: Ref) -> Outcome<()> {
    let (key, flags) = (key_of(machine, name)?, flag::WRITABLE | flag::CONFIGURABLE);
    machine.define(object, key, data_property(value, flags), true).map(drop)
}

fn link_class(machine: &mut Machine, class: Ref, prototype: Ref) -> Outcome<()> {
    let key = key_of(machine, "prototype")?;
    machine.define(class, key, data_property(prototype, 0), true)?;
    define_hidden(machine, prototype, "constructor", class)
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewCFunction2(
    context: &Context,
    function: CFunction,
    name: CText<'_>,
    length: c_int,
    signature: c_int,
    magic: c_int,
) -> JSValue {
    let (label, body) = ((name.bytes(), length), (function, signature, magic));
    context.produce(|machine| context.new_c_function(machine, None, label, body))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewCFunction3(
    context: &Context,
    function: CFunction,
    name: CText<'_>,
    length: c_int,
    signature: c_int,
    magic: c_int,
    prototype: JSValue,
    _expected_properties: c_int,
) -> JSValue {
    let (label, body) = ((name.bytes(), length), (function, signature, magic));
    context.produce(|machine| context.new_c_function(machine, Some(prototype.get()), label, body))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewCFunctionData(
    context: &Context,
    function: WithData,
    length: c_int,
    magic: c_int,
    count: c_int,
    data: *const JSValue,
) -> JSValue {
    // SAFETY: C's promise.
    unsafe { JS_NewCFunctionData2(context, function, c"".into(), length, magic, count, data) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewCFunctionData2(
    context: &Context,
    function: WithData,
    name: CText<'_>,
    length: c_int,
    magic: c_int,
    count: c_int,
    data: *const JSValue,
) -> JSValue {
    let (label, body) = ((name.bytes(), length), (Body::WithData(function), magic));
    // SAFETY: C's promise.
    let data = unsafe { array(data, count) };
    context.produce(|machine| context.new_function(machine, None, label, body, data))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewCClosure(
    context: &Context,
    function: WithOpaque,
    name: CText<'_>,
    finalize: Option<extern "C" fn(Opaque)>,
    length: c_int,
    magic: c_int,
    opaque: Opaque,
) -> JSValue {
    if finalize.is_some() {
        context.note_finalizer();
    }
    let (label, body) =
        ((name.bytes(), length), (Body::Closure(function, opaque, finalize), magic));
    context.produce(|machine| context.new_function(machine, None, label, body, &[]))
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetConstructor(context: &Context, class: JSValue, prototype: JSValue) -> c_int {
    context.enter(|machine| link_class(machine, class.get(), prototype.get()).map(|()| 0))
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetConstructorBit(_: &Context, function: JSValue, is_constructor: bool) -> bool {
    function.object().is_some_and(|function| {
        function.set_constructor::<Function>(is_constructor)
            || function.set_constructor::<class::Instance>(is_constructor)
            || function.is_constructor() == is_constructor
    })
}

/// Calls `work` with C's arguments as the engine's.
///
/// # Safety
/// There are `count` values at `arguments`.
#[inline(always)]
pub unsafe fn produce_from(
    context: &Context,
    (count, arguments): (c_int, *const JSValue),
    work: impl FnOnce(&mut Machine, &[Ref]) -> Outcome<Ref>,
) -> JSValue {
    let mut list = List::new();
    // SAFETY: the caller's promise.
    let arguments = list.fill(unsafe { array(arguments, count) }, JSValue::get, 0, Ref::UNDEFINED);
    context.produce(|machine| work(machine, arguments))
}

/// Calls `function`, by the engine's quick way unless that declines.
///
/// # Safety
/// There are `count` values at `arguments`.
#[inline(always)]
unsafe fn call(
    context: &Context,
    machine: &mut Machine,
    function: Ref,
    this: Ref,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    // SAFETY: the caller's promise. A negative count becomes one so large that it declines.
    let list = (0..count as u32 as usize).map(move |index| unsafe { *arguments.add(index) }.get());
    let result = machine.try_call(
        function,
        this,
        list,
        #[inline(always)]
        |result| match context.ledger.has_notices() {
            true => finish_call(context, Ok(result)),
            false => context.give(result),
        },
        |outcome| finish_call(context, outcome),
    );
    // SAFETY: as above.
    result.unwrap_or_else(|| unsafe { call_slowly(context, function, this, count, arguments) })
}

/// It takes the engine's values, so that the quick way need not keep C's too.
#[cold]
#[inline(never)]
unsafe fn call_slowly(
    context: &Context,
    function: Ref,
    this: Ref,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    // SAFETY: C's promise.
    unsafe { call_otherwise(context, JSValue::of(function), JSValue::of(this), count, arguments) }
}

#[inline(never)]
fn finish_call(context: &Context, outcome: Outcome<Ref>) -> JSValue {
    context.enter_at_once(|_| outcome.map(|result| context.give(result)))
}

/// It is `extern` so that `JS_Call` can end in a jump to it.
#[inline(never)]
unsafe extern "C" fn call_otherwise(
    context: &Context,
    function: JSValue,
    this: JSValue,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    let call = |machine: &mut Machine, arguments: &[Ref]| {
        let function = context.operand(machine, function)?;
        machine.measure_native_stack();
        machine.call(function, this.get(), arguments)
    };
    // SAFETY: C's promise.
    unsafe { produce_from(context, (count, arguments), call) }
}

/// The optimiser would merge the test for `undefined` with the others into one table of jumps, which is slower for it.
#[inline(always)]
fn receiver(this: JSValue) -> Ref {
    this.object().unwrap_or_else(|| std::hint::black_box(this).get())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_Call(
    context: &Context,
    function: JSValue,
    this: JSValue,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    let result = context.if_current(|machine| {
        let this = if this.tag == tag::UNDEFINED { Ref::UNDEFINED } else { receiver(this) };
        let function = function.object()?;
        // SAFETY: C's promise.
        Some(unsafe { call(context, machine, function, this, count, arguments) })
    });
    // SAFETY: as above.
    result.unwrap_or_else(|| unsafe { call_otherwise(context, function, this, count, arguments) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_Invoke(
    context: &Context,
    this: JSValue,
    name: Atom,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    let result = context.if_current(|machine| {
        let this = this.object()?;
        let method = machine.peek(this, context.runtime.known_key(name)?)?;
        // SAFETY: C's promise.
        Some(unsafe { call(context, machine, method, this, count, arguments) })
    });
    // SAFETY: as above.
    result.unwrap_or_else(|| unsafe { invoke_otherwise(context, this, name, count, arguments) })
}

#[inline(never)]
unsafe extern "C" fn invoke_otherwise(
    context: &Context,
    this: JSValue,
    name: Atom,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    let method = JS_GetProperty(context, this, name);
    let _method = context.consume(method);
    // SAFETY: C's promise.
    unsafe { JS_Call(context, method, this, count, arguments) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_CallConstructor(
    context: &Context,
    class: JSValue,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    // SAFETY: C's promise.
    unsafe { JS_CallConstructor2(context, class, class, count, arguments) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_CallConstructor2(
    context: &Context,
    class: JSValue,
    new_target: JSValue,
    count: c_int,
    arguments: *const JSValue,
) -> JSValue {
    let construct = |machine: &mut Machine, arguments: &[Ref]| {
        let class = context.operand(machine, class)?;
        machine.construct(class, new_target.get(), arguments)
    };
    // SAFETY: C's promise.
    unsafe { produce_from(context, (count, arguments), construct) }
}

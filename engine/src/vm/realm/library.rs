//! How built-ins are declared: static tables, from which a realm makes each object when it is first touched.
//!
//! A key is spelled as the function's name is: `"map"`, or `"[Symbol.iterator]"`.

use crate::object::{Attributes, Object, Shape};
use crate::value::{Record, Str, Value};
use crate::vm::{Backtrace, Inline, JsResult, Native, NativeFn, Program, Role, Vm};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Everything that the VM needs from `builtins`, which it may not import. There is one, `builtins::LIBRARY`.
pub struct Library {
    pub global: &'static Intrinsic,
    /// The values that self-hosted code names with a `$`.
    pub intrinsics: &'static [&'static [Member]],
    pub object_prototype: &'static Intrinsic,
    pub function_prototype: &'static Intrinsic,
    pub array_prototype: &'static Intrinsic,
    pub string_prototype: &'static Intrinsic,
    pub number_prototype: &'static Intrinsic,
    pub boolean_prototype: &'static Intrinsic,
    pub symbol_prototype: &'static Intrinsic,
    pub bigint_prototype: &'static Intrinsic,
    pub promise_prototype: &'static Intrinsic,
    pub generator_function_prototype: &'static Intrinsic,
    pub async_function_prototype: &'static Intrinsic,
    pub async_generator_function_prototype: &'static Intrinsic,
    pub generator_prototype: &'static Intrinsic,
    pub async_generator_prototype: &'static Intrinsic,
    pub error: &'static Intrinsic,
    /// In the order of `ErrorKind`.
    pub error_prototypes: [&'static Intrinsic; 7],
    pub eval: &'static Intrinsic,
    pub throw_type_error: &'static Intrinsic,
    /// `Array.prototype.values`.
    pub array_values: &'static Intrinsic,
    /// Called with the specifier, the options, and the importing `Script` as an internal value.
    pub dynamic_import: &'static Intrinsic,
    /// Called with the `Script` as an internal value.
    pub import_meta: &'static Intrinsic,
    /// That iterating an array with the realm's `array_shape` just visits its elements, and that closing the iterator
    /// does nothing.
    pub plain_array_iteration: &'static Assumption,
    /// That `Promise.prototype.constructor`, `Promise.prototype.then` and `Promise[Symbol.species]` are unchanged.
    pub plain_promises: &'static Assumption,
    /// Compiles a literal's pattern and flags. The result is kept, and given to `new_regexp` at each evaluation.
    pub compile_regexp: fn(&mut Vm, Str, Str) -> JsResult<Value>,
    pub new_regexp: fn(&mut Vm, Value) -> Object,
    /// Makes the `stack` of an object, when it is first read.
    pub format_stack: fn(&mut Vm, Object, Record<Backtrace>) -> JsResult<Value>,
}

include!(concat!(env!("OUT_DIR"), "/helper.rs"));

/// One self-hosted function, which is compiled once per process. It has offsets into `HOSTED_TEXT`, since pointers would
/// have to be relocated whenever a process starts.
pub struct Hosted {
    name: Range<u32>,
    source: Range<u32>,
    helper: Helper,
}

impl Hosted {
    /// Sorted by name. A [`Helper`] is an index into it.
    pub const ALL: &[Hosted] = &HOSTED;

    pub fn name(&self) -> &'static str {
        &HOSTED_TEXT[self.name.start as usize..self.name.end as usize]
    }

    pub fn source(&self) -> &'static str {
        &HOSTED_TEXT[self.source.start as usize..self.source.end as usize]
    }

    pub fn program(&self) -> &'static OnceLock<Arc<Program>> {
        static PROGRAMS: [OnceLock<Arc<Program>>; HOSTED.len()] = [const { OnceLock::new() }; _];
        &PROGRAMS[self.helper as usize]
    }
}

/// What kind of object an [`Intrinsic`] is, before it has any properties.
pub(in crate::vm) enum Base {
    Object,
    Function(Native),
    Hosted(HostedMethod),
    Custom(fn(&mut Vm, Shape) -> Object),
}

#[derive(Clone, Copy)]
pub(in crate::vm) struct HostedMethod {
    pub name: &'static str,
    pub length: u8,
    pub function: Helper,
}

/// The `[[Prototype]]` of an [`Intrinsic`].
pub(in crate::vm) enum Parent {
    Null,
    ObjectPrototype,
    FunctionPrototype,
    Other(&'static Intrinsic),
}

/// The description of a built-in object, from which each realm makes its own. Declare it as a `static`, since a realm
/// finds the object by the description's address.
pub struct Intrinsic {
    pub(in crate::vm) base: Base,
    pub(in crate::vm) parent: Parent,
    /// A constructor's `prototype`.
    pub(in crate::vm) prototype: Option<&'static Intrinsic>,
    pub(in crate::vm) members: &'static [Member],
    pub(in crate::vm) frozen: bool,
}

impl Intrinsic {
    /// An ordinary object that inherits from `Object.prototype`.
    pub const fn object(members: &'static [Member]) -> Intrinsic {
        Intrinsic {
            base: Base::Object,
            parent: Parent::ObjectPrototype,
            prototype: None,
            members,
            frozen: false,
        }
    }

    /// An object with internal slots, which `make` creates. `make` must use the shape that it is given, and add no
    /// property.
    pub const fn custom(
        make: fn(&mut Vm, Shape) -> Object,
        members: &'static [Member],
    ) -> Intrinsic {
        Intrinsic { base: Base::Custom(make), ..Intrinsic::object(members) }
    }

    /// A native function that appears under more than one key, or that the engine needs to recognise.
    pub const fn function(native: Native) -> Intrinsic {
        Intrinsic {
            base: Base::Function(native),
            parent: Parent::FunctionPrototype,
            ..Intrinsic::object(&[])
        }
    }

    /// Like [`Self::function`], for a self-hosted function.
    pub const fn hosted(name: &'static str, length: u8, function: Helper) -> Intrinsic {
        let base = Base::Hosted(HostedMethod { name, length, function });
        Intrinsic { base, parent: Parent::FunctionPrototype, ..Intrinsic::object(&[]) }
    }

    /// A constructor. List it in turn among its prototype's members, as `alias("constructor", …)`.
    pub const fn constructor(
        name: &'static str,
        length: u8,
        function: NativeFn,
        prototype: &'static Intrinsic,
        members: &'static [Member],
    ) -> Intrinsic {
        let native = Native::new(name, length, function).with_role(Role::Constructor);
        Intrinsic { prototype: Some(prototype), members, ..Intrinsic::function(native) }
    }

    pub const fn with_members(self, members: &'static [Member]) -> Intrinsic {
        Intrinsic { members, ..self }
    }

    pub const fn inheriting(self, parent: &'static Intrinsic) -> Intrinsic {
        Intrinsic { parent: Parent::Other(parent), ..self }
    }

    pub const fn without_prototype(self) -> Intrinsic {
        Intrinsic { parent: Parent::Null, ..self }
    }

    pub const fn in_place_of_object_prototype(self) -> Intrinsic {
        Intrinsic { parent: Parent::ObjectPrototype, ..self }
    }

    pub const fn frozen(self) -> Intrinsic {
        Intrinsic { frozen: true, ..self }
    }
}

/// What a [`Member`] holds.
#[derive(Clone, Copy)]
pub(in crate::vm) enum Content {
    Method(&'static Native),
    Hosted(HostedMethod),
    Accessor(&'static Native, Option<&'static Native>),
    Alias(&'static Intrinsic),
    Number(f64),
    Text(&'static str),
    Computed(fn(&mut Vm) -> Value),
}

/// A key and its [`Content`]. There are over a thousand, and every start of a process relocates their pointers, so a
/// function's name serves as its key.
#[derive(Clone, Copy)]
enum Entry {
    /// A method, or a getter with any setter.
    Native(Native, Option<&'static Native>),
    Hosted(HostedMethod),
    Alias(&'static str, &'static Intrinsic),
    Number(&'static str, f64),
    Text(&'static str, &'static str),
    Computed(&'static str, fn(&mut Vm) -> Value),
}

/// A property of a built-in.
#[derive(Clone, Copy)]
pub struct Member {
    entry: Entry,
    pub(in crate::vm) attributes: Attributes,
}

const _: () = assert!(size_of::<Member>() <= 56);

const fn member(entry: Entry) -> Member {
    Member { entry, attributes: Attributes::HIDDEN }
}

pub const fn method(key: &'static str, length: u8, function: NativeFn) -> Member {
    member(Entry::Native(Native::new(key, length, function), None))
}

/// A method that is the self-hosted `function`.
pub const fn hosted(key: &'static str, length: u8, function: Helper) -> Member {
    member(Entry::Hosted(HostedMethod { name: key, length, function }))
}

pub const fn getter(key: &'static str, get: NativeFn) -> Member {
    member(Entry::Native(Native::new(key, 0, get).with_role(Role::Getter), None))
}

/// For [`accessor`].
pub const fn setter(key: &'static str, set: NativeFn) -> Native {
    Native::new(key, 1, set).with_role(Role::Setter)
}

/// A getter and a setter, under the setter's key.
pub const fn accessor(get: NativeFn, set: &'static Native) -> Member {
    member(Entry::Native(Native::new(set.name, 0, get).with_role(Role::Getter), Some(set)))
}

/// A property whose value is another built-in object.
pub const fn alias(key: &'static str, intrinsic: &'static Intrinsic) -> Member {
    member(Entry::Alias(key, intrinsic))
}

/// A number that is neither writable nor configurable.
pub const fn constant(key: &'static str, number: f64) -> Member {
    member(Entry::Number(key, number)).with_attributes(Attributes::NONE)
}

pub const fn text(key: &'static str, text: &'static str) -> Member {
    member(Entry::Text(key, text))
}

pub const fn computed(key: &'static str, make: fn(&mut Vm) -> Value) -> Member {
    member(Entry::Computed(key, make))
}

pub const fn tag(name: &'static str) -> Member {
    text("[Symbol.toStringTag]", name).with_attributes(Attributes::CONFIGURABLE)
}

pub const SPECIES: Member = getter("[Symbol.species]", |vm, call| Ok(vm.this(call)));

impl Member {
    pub(in crate::vm) fn key(&self) -> &'static str {
        match self.entry {
            Entry::Native(Native { name, .. }, _) | Entry::Hosted(HostedMethod { name, .. }) => {
                name
            }
            Entry::Alias(key, _)
            | Entry::Number(key, _)
            | Entry::Text(key, _)
            | Entry::Computed(key, _) => key,
        }
    }

    pub(in crate::vm) fn content(&'static self) -> Content {
        match self.entry {
            Entry::Native(ref get, set) if get.role == Role::Getter => Content::Accessor(get, set),
            Entry::Native(ref native, _) => Content::Method(native),
            Entry::Hosted(method) => Content::Hosted(method),
            Entry::Alias(_, intrinsic) => Content::Alias(intrinsic),
            Entry::Number(_, number) => Content::Number(number),
            Entry::Text(_, text) => Content::Text(text),
            Entry::Computed(_, make) => Content::Computed(make),
        }
    }

    pub const fn with_attributes(self, attributes: Attributes) -> Member {
        Member { attributes, ..self }
    }

    pub const fn inline(mut self, inline: Inline) -> Member {
        match &mut self.entry {
            Entry::Native(native, _) => native.inline = inline,
            _ => panic!("only a native can be inlined"),
        }
        self
    }

    /// See [`Native::step`].
    pub const fn with_step(
        mut self,
        step: fn(&mut Vm, Value) -> JsResult<Option<Value>>,
    ) -> Member {
        match &mut self.entry {
            Entry::Native(native, _) => native.step = Some(step),
            _ => panic!("only a method can have a step"),
        }
        self
    }
}

/// A claim that some built-ins are unmodified. While it holds, a fast path may skip the lookups and calls that only a
/// modification would make observable. Declare it as a `static`, and test it with `Vm::holds`.
pub struct Assumption(pub &'static [Fact]);

pub enum Fact {
    /// The object's own property has never been changed.
    Original(&'static Intrinsic, &'static str),
    /// The object neither has nor inherits the key.
    Absent(&'static Intrinsic, &'static str),
}

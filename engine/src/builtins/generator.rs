//! The constructors of generator and async functions, and the prototypes of generators.

use super::function::{self, create_dynamic};
use super::iterator;
use super::prelude::*;

const fn link(key: &'static str, intrinsic: &'static Intrinsic) -> Member {
    alias(key, intrinsic).with_attributes(Attributes::CONFIGURABLE)
}

const fn constructor(
    name: &'static str,
    create: NativeFn,
    prototype: &'static Intrinsic,
) -> Intrinsic {
    Intrinsic::constructor(name, 1, create, prototype, &[]).inheriting(&function::CONSTRUCTOR)
}

static FUNCTION: Intrinsic = constructor(
    "GeneratorFunction",
    |vm, call| create_dynamic(vm, call, "function*", &FUNCTION_PROTOTYPE),
    &FUNCTION_PROTOTYPE,
);

pub static FUNCTION_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    link("prototype", &PROTOTYPE),
    link("constructor", &FUNCTION),
    tag("GeneratorFunction"),
])
.inheriting(&function::PROTOTYPE);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    link("constructor", &FUNCTION_PROTOTYPE),
    method("next", 1, |vm, call| vm.resume_generator(call, Resumption::Next))
        .inline(Inline::GeneratorNext),
    method("return", 1, |vm, call| vm.resume_generator(call, Resumption::Return)),
    method("throw", 1, |vm, call| vm.resume_generator(call, Resumption::Throw)),
    tag("Generator"),
])
.inheriting(&iterator::PROTOTYPE);

static ASYNC_FUNCTION: Intrinsic = constructor(
    "AsyncFunction",
    |vm, call| create_dynamic(vm, call, "async function", &ASYNC_FUNCTION_PROTOTYPE),
    &ASYNC_FUNCTION_PROTOTYPE,
);

pub static ASYNC_FUNCTION_PROTOTYPE: Intrinsic =
    Intrinsic::object(&[link("constructor", &ASYNC_FUNCTION), tag("AsyncFunction")])
        .inheriting(&function::PROTOTYPE);

static ASYNC_GENERATOR_FUNCTION: Intrinsic = constructor(
    "AsyncGeneratorFunction",
    |vm, call| create_dynamic(vm, call, "async function*", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE),
    &ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
);

pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    link("prototype", &ASYNC_PROTOTYPE),
    link("constructor", &ASYNC_GENERATOR_FUNCTION),
    tag("AsyncGeneratorFunction"),
])
.inheriting(&function::PROTOTYPE);

pub static ASYNC_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    link("constructor", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE),
    hosted("next", 1, Helper::AsyncGeneratorNext),
    hosted("return", 1, Helper::AsyncGeneratorReturn),
    hosted("throw", 1, Helper::AsyncGeneratorThrow),
    tag("AsyncGenerator"),
])
.inheriting(&iterator::ASYNC_PROTOTYPE);

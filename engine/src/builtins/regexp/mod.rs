//! `RegExp`, on the matcher in `cairn_regexp`.
//!
//! A regular expression is *plain* while no script could tell whether its `exec` and flags are looked up. The methods
//! run in Rust on a plain one, and by the specification's steps, in `regexp.js`, on anything else.

pub mod escape;
pub mod iterator;
mod legacy;
pub mod long_search;
pub mod pattern;
mod searcher;

pub use pattern::{Pattern, compile_literal};
pub use searcher::{Operation, Searcher, group_range, group_value};

use super::prelude::*;
use cairn_regexp::Flags;
use pattern::Shared;

pub static INTRINSICS: &[Member] = &[
    alias("$builtinExec", &EXEC),
    method("$continueSearch", 1, long_search::resume),
    method("$newRegExpIterator", 4, iterator::create),
    method("$finishRegExpIterator", 1, iterator::finish),
];

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "RegExp",
    2,
    construct,
    &PROTOTYPE,
    &[
        method("escape", 1, escape::escape),
        SPECIES,
        accessor(legacy::input, &setter("input", legacy::set_input)),
        accessor(legacy::input, &setter("$_", legacy::set_input)),
        getter("lastMatch", legacy::group::<0>),
        getter("$&", legacy::group::<0>),
        getter("lastParen", legacy::last_paren),
        getter("$+", legacy::last_paren),
        getter("leftContext", legacy::left_context),
        getter("$`", legacy::left_context),
        getter("rightContext", legacy::right_context),
        getter("$'", legacy::right_context),
        getter("$1", legacy::group::<1>),
        getter("$2", legacy::group::<2>),
        getter("$3", legacy::group::<3>),
        getter("$4", legacy::group::<4>),
        getter("$5", legacy::group::<5>),
        getter("$6", legacy::group::<6>),
        getter("$7", legacy::group::<7>),
        getter("$8", legacy::group::<8>),
        getter("$9", legacy::group::<9>),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("compile", 2, compile),
    getter("dotAll", |vm, call| flag(vm, call, Flags::DOT_ALL)),
    alias("exec", &EXEC),
    getter("flags", flags),
    getter("global", |vm, call| flag(vm, call, Flags::GLOBAL)),
    getter("hasIndices", |vm, call| flag(vm, call, Flags::HAS_INDICES)),
    getter("ignoreCase", |vm, call| flag(vm, call, Flags::IGNORE_CASE)),
    getter("multiline", |vm, call| flag(vm, call, Flags::MULTILINE)),
    getter("source", source),
    getter("sticky", |vm, call| flag(vm, call, Flags::STICKY)),
    method("test", 1, test),
    hosted("toString", 0, Helper::RegExpToString),
    getter("unicode", |vm, call| flag(vm, call, Flags::UNICODE)),
    getter("unicodeSets", |vm, call| flag(vm, call, Flags::UNICODE_SETS)),
    method("[Symbol.match]", 1, |vm, call| {
        either(vm, call, Helper::RegExpMatch, |searcher, vm| {
            searcher.perform(vm, call, Operation::Match)
        })
    }),
    method("[Symbol.matchAll]", 1, |vm, call| {
        either(vm, call, Helper::RegExpMatchAll, |searcher, vm| Ok(searcher.match_all(vm)))
    }),
    method("[Symbol.replace]", 2, replace),
    method("[Symbol.search]", 1, |vm, call| {
        either(vm, call, Helper::RegExpSearch, |searcher, vm| {
            searcher.perform(vm, call, Operation::Search)
        })
    }),
    method("[Symbol.split]", 2, split),
]);

static EXEC: Intrinsic = Intrinsic::function(Native::new("exec", 1, exec));

static PLAIN: Assumption = Assumption(&[
    Fact::Original(&CONSTRUCTOR, "[Symbol.species]"),
    Fact::Original(&PROTOTYPE, "constructor"),
    Fact::Original(&PROTOTYPE, "dotAll"),
    Fact::Original(&PROTOTYPE, "exec"),
    Fact::Original(&PROTOTYPE, "flags"),
    Fact::Original(&PROTOTYPE, "global"),
    Fact::Original(&PROTOTYPE, "hasIndices"),
    Fact::Original(&PROTOTYPE, "ignoreCase"),
    Fact::Original(&PROTOTYPE, "multiline"),
    Fact::Original(&PROTOTYPE, "sticky"),
    Fact::Original(&PROTOTYPE, "unicode"),
    Fact::Original(&PROTOTYPE, "unicodeSets"),
    Fact::Original(&PROTOTYPE, "[Symbol.match]"),
    Fact::Original(&PROTOTYPE, "[Symbol.matchAll]"),
    Fact::Original(&PROTOTYPE, "[Symbol.replace]"),
    Fact::Original(&PROTOTYPE, "[Symbol.search]"),
    Fact::Original(&PROTOTYPE, "[Symbol.split]"),
]);

/// `lastIndex` is permanent and comes first, so it never leaves this slot.
const LAST_INDEX: usize = 0;

#[derive(Trace, Saved)]
#[trace(name = "RegExp")]
pub struct RegExp {
    pub pattern: Record<Pattern>,
    /// `[[LegacyFeaturesEnabled]]`: it is no instance of a subclass.
    has_legacy_features: bool,
}

impl Payload for RegExp {
    const CLASS: &'static str = "RegExp";
}

/// A regular expression of the pattern's realm.
#[inline]
fn instantiate(vm: &mut Vm, pattern: Record<Pattern>) -> Object {
    let Shared { root_shape, plain_shape, .. } = *pattern.shared;
    let regexp =
        Instance::new(vm, root_shape, RegExp { pattern, has_legacy_features: true }).object();
    regexp.fill_properties(vm, plain_shape, &[Value::ZERO], 0);
    regexp
}

pub fn new_literal(vm: &mut Vm, pattern: Value) -> Object {
    instantiate(vm, Record::from_internal(pattern).expect("it came from `compile_literal`"))
}

/// <https://tc39.es/ecma262/#sec-regexpcreate>
pub fn create(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Object> {
    let pattern = Pattern::from_values(vm, source, flags)?;
    Ok(instantiate(vm, pattern))
}

/// <https://tc39.es/ecma262/#sec-isregexp>
pub fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = vm.get(object, vm.symbols.match_)?.defined();
    Ok(matcher.map_or(object.downcast::<RegExp>().is_some(), Value::is_truthy))
}

/// `[[OriginalSource]]` and `[[OriginalFlags]]`.
fn original_parts(vm: &mut Vm, regexp: Instance<RegExp>) -> (Value, Value) {
    let pattern = regexp.get(vm).pattern;
    (pattern.source.into(), vm.string(&pattern.flags.to_string()).into())
}

/// <https://tc39.es/ecma262/#sec-regexp-pattern-flags>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ([given, flags], callee) = (vm.arguments(call), vm.callee(call).object());
    let is_regexp = is_regexp(vm, given)?;
    let like_regexp = given.as_object().filter(|_| is_regexp);
    if let Some(object) = like_regexp.filter(|_| !call.is_construct() && flags.is_undefined())
        && vm.get(object, vm.names.constructor)? == callee.into()
    {
        return Ok(given);
    }
    let (source, own_flags) = match (given.downcast(), like_regexp) {
        (Some(regexp), _) => original_parts(vm, regexp),
        (None, Some(object)) if flags.is_undefined() => {
            (vm.get_named(object, "source")?, vm.get_named(object, "flags")?)
        }
        (None, Some(object)) => (vm.get_named(object, "source")?, flags),
        (None, None) => (given, flags),
    };
    let flags = flags.defined().unwrap_or(own_flags);
    let Some(subclass) = vm.new_target(call).filter(|&target| target != callee) else {
        return create(vm, source, flags).map(Value::from);
    };
    let prototype = vm.prototype_for(Some(subclass), &PROTOTYPE)?;
    let pattern = Pattern::from_values(vm, source, flags)?;
    let regexp = vm.new_instance(prototype, RegExp { pattern, has_legacy_features: false });
    let key = vm.names.last_index;
    regexp.object().add_property(vm, key, Property::new(Value::ZERO, Attributes::WRITABLE));
    Ok(regexp.into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.compile>
fn compile(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, [source, flags]) = (vm.this_instance::<RegExp>(call)?, vm.arguments(call));
    let RegExp { pattern, has_legacy_features } = *regexp.get(vm);
    if !has_legacy_features || pattern.shared != Shared::of(vm) {
        return Err(vm.incompatible_receiver(call, "RegExp"));
    }
    let (source, flags) = match source.downcast() {
        Some(other) if flags.is_undefined() => original_parts(vm, other),
        Some(_) => {
            return Err(
                vm.type_error("Cannot supply flags when constructing one RegExp from another")
            );
        }
        None => (source, flags),
    };
    let pattern = Pattern::from_values(vm, source, flags)?;
    regexp.get_mut(vm).pattern = pattern;
    vm.set(regexp.object(), vm.names.last_index, Value::ZERO)?;
    Ok(regexp.into())
}

/// The receiver's pattern, or `None` if the receiver is `RegExp.prototype`.
fn this_pattern(vm: &mut Vm, call: Call) -> JsResult<Option<Record<Pattern>>> {
    match vm.this(call).downcast::<RegExp>() {
        Some(regexp) => Ok(Some(regexp.get(vm).pattern)),
        None if vm.this(call) == vm.intrinsic(&PROTOTYPE).into() => Ok(None),
        None => Err(vm.incompatible_receiver(call, "RegExp")),
    }
}

/// <https://tc39.es/ecma262/#sec-regexphasflag>
fn flag(vm: &mut Vm, call: Call, flag: Flags) -> JsResult<Value> {
    Ok(this_pattern(vm, call)?
        .map_or(Value::UNDEFINED, |pattern| pattern.flags.contains(flag).into()))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.source>
fn source(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match this_pattern(vm, call)?.filter(|pattern| !pattern.source.is_empty()) {
        Some(pattern) => escape::as_literal(vm, pattern.source),
        None => Ok(vm.string("(?:)").into()),
    }
}

/// A plain regular expression, and its pattern.
#[inline(always)]
fn as_plain(vm: &mut Vm, value: Value) -> Option<(Instance<RegExp>, Record<Pattern>)> {
    let regexp = value.downcast::<RegExp>()?;
    let (object, pattern) = (regexp.object(), regexp.get(vm).pattern);
    let is_unchanged =
        object.shape() == pattern.shared.plain_shape && object.slot(LAST_INDEX).is_number();
    (is_unchanged && pattern.shared.realm == vm.realm() && vm.holds(&PLAIN))
        .then_some((regexp, pattern))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.flags>
fn flags(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match as_plain(vm, vm.this(call)) {
        Some((_, pattern)) => Ok(vm.string(&pattern.flags.to_string()).into()),
        None => vm.continue_in(call, Helper::RegExpFlags),
    }
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.exec>
fn exec(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = (vm.this_instance(call)?, vm.to_string(vm.arg(call, 0))?);
    Searcher::new(vm, regexp, text)?.perform(vm, call, Operation::Exec)
}

/// Runs `plain` if the receiver is plain and the arguments run no script, and otherwise the self-hosted `general`.
#[inline(always)]
fn either(
    vm: &mut Vm,
    call: Call,
    general: Helper,
    plain: impl FnOnce(Searcher, &mut Vm) -> JsResult<Value>,
) -> JsResult<Value> {
    let (this, text) = (vm.this(call), vm.arg(call, 0));
    if !this.is_object() {
        return Err(vm.incompatible_receiver(call, "RegExp"));
    } else if !text.is_object() && !text.is_symbol() {
        let text = vm.to_string(text)?;
        if let Some(searcher) = Searcher::if_plain(vm, this, text)? {
            return plain(searcher, vm);
        }
    }
    vm.continue_in(call, general)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.test>
fn test(vm: &mut Vm, call: Call) -> JsResult<Value> {
    either(vm, call, Helper::RegExpTest, |searcher, vm| searcher.perform(vm, call, Operation::Test))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%>
fn replace(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let with = vm.arg(call, 1);
    either(vm, call, Helper::RegExpReplace, |searcher, vm| {
        if with.is_object() && !with.is_callable() {
            return vm.continue_in(call, Helper::RegExpReplace);
        }
        searcher.perform(vm, call, Operation::Replace(with))
    })
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%>
fn split(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let limit = vm.arg(call, 1);
    either(vm, call, Helper::RegExpSplit, |searcher, vm| {
        if limit.is_object() {
            vm.continue_in(call, Helper::RegExpSplit)
        } else {
            searcher.perform(vm, call, Operation::Split(limit))
        }
    })
}

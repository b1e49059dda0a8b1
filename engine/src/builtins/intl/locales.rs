//! Lists of locales, and the engine's default.

use super::options::{Options, malformed, to_short_text};
use super::{locale, output};
use crate::builtins::prelude::*;
use cairn_intl::locale::{Resolver, Tag};
use cairn_intl::number;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::collections::HashSet;

/// A tag that a script has given.
#[derive(Trace)]
#[trace(name = "RequestedLocale", outside_bytes = |_| TAG_BYTES)]
pub struct Requested {
    #[trace(plain)]
    pub tag: Tag,
    /// `None` if the tag is not supported.
    #[trace(cache)]
    matched: OnceCell<Option<Matched>>,
}

/// A supported locale, with what is slow to find out about it.
#[derive(Clone)]
pub struct Matched {
    pub resolver: Resolver,
    numbering_system: &'static str,
}

impl Matched {
    fn new(resolver: Resolver) -> Matched {
        Matched { numbering_system: number::default_system(resolver.locale()), resolver }
    }

    pub fn numbering_system(&mut self, option: Option<String>) -> String {
        let is_supported = |name: &str| number::systems().any(|system| system == name);
        let chosen = self.resolver.choose("nu", option.as_deref(), is_supported);
        chosen.unwrap_or_else(|| self.numbering_system.into())
    }

    pub fn locale(&self) -> String {
        self.resolver.locale().into()
    }
}

impl Requested {
    fn new(vm: &mut Vm, tag: Tag) -> Record<Requested> {
        Record::new(vm, Requested { tag, matched: OnceCell::new() })
    }

    fn matched(&self) -> Option<&Matched> {
        self.matched.get_or_init(|| Resolver::new(&self.tag).map(Matched::new)).as_ref()
    }
}

/// How many tags are kept parsed.
const CACHED: usize = 64;
/// About how much a short tag takes once it is parsed, and the work of parsing and matching it.
const TAG_BYTES: usize = 1 << 10;

#[derive(Default, Trace)]
#[trace(name = "Locales")]
struct Locales {
    /// As the host gave it.
    default_tag: String,
    #[trace(cache)]
    default: OnceCell<Matched>,
    #[trace(cache)]
    parsed: FxHashMap<String, Record<Requested>>,
}

impl State for Locales {}

/// Call it before any script runs.
pub fn set_default_locale(vm: &mut Vm, tag: String) {
    vm.state::<Locales>().default_tag = tag;
}

pub fn default(vm: &mut Vm) -> &Matched {
    let Locales { default_tag, default, .. } = vm.state();
    default.get_or_init(|| Matched::new(Resolver::for_default(default_tag)))
}

/// Takes a string, an `Intl.Locale` or an object that converts to a string.
fn to_requested(vm: &mut Vm, item: Value) -> JsResult<Record<Requested>> {
    if let Some(tag) = locale::tag_of(vm, item) {
        return Ok(Requested::new(vm, tag));
    } else if !item.is_string() && !item.is_object() {
        return Err(vm.is_not(item, "a language tag"));
    }
    let text = to_short_text(vm, item)?;
    if let Some(known) = vm.state::<Locales>().parsed.get(&text) {
        return Ok(*known);
    }
    let tag = Tag::parse(&text).ok_or_else(|| malformed(vm, "language tag", &text))?;
    let (requested, parsed) = (Requested::new(vm, tag), &mut vm.state::<Locales>().parsed);
    if parsed.len() == CACHED {
        parsed.clear();
    }
    parsed.insert(text, requested);
    Ok(requested)
}

/// <https://tc39.es/ecma402/#sec-canonicalizelocalelist>
pub fn read(vm: &mut Vm, locales: Value) -> JsResult<Vec<Record<Requested>>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    } else if locales.is_string() || locale::tag_of(vm, locales).is_some() {
        return Ok(vec![to_requested(vm, locales)?]);
    }
    let object = vm.to_object(locales)?;
    let (mut list, mut seen, mut bytes) = (Vec::new(), HashSet::new(), 0);
    for index in 0..vm.length_of(object)? {
        vm.poll_allocating(bytes)?;
        let key = vm.index_key(index);
        if vm.has_property(object, key)? {
            let requested = vm.get(object, key).and_then(|item| to_requested(vm, item))?;
            let text = requested.tag.to_string();
            let size = TAG_BYTES + 16 * text.len();
            vm.work(size)?;
            if seen.insert(text) {
                bytes += size;
                list.push(requested);
            }
        }
    }
    Ok(list)
}

/// The first that is supported, or else the default.
pub fn choose(vm: &mut Vm, requested: &[Record<Requested>]) -> JsResult<Matched> {
    for requested in requested {
        vm.work(TAG_BYTES)?;
        if let Some(matched) = requested.matched() {
            return Ok(matched.clone());
        }
    }
    Ok(default(vm).clone())
}

/// How most constructors start: <https://tc39.es/ecma402/#sec-resolveoptions>.
pub fn resolve(
    vm: &mut Vm,
    locales: Value,
    options: Value,
    to_options: fn(&mut Vm, Value) -> JsResult<Options>,
) -> JsResult<(Matched, Options)> {
    let (requested, options) = (read(vm, locales)?, to_options(vm, options)?);
    options.check_locale_matcher(vm)?;
    Ok((choose(vm, &requested)?, options))
}

/// <https://tc39.es/ecma402/#sec-intl.getcanonicallocales>
pub fn get_canonical_locales(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let requested = read(vm, vm.arg(call, 0))?;
    output::strings(vm, requested.iter().map(|it| it.tag.to_string()))
}

/// <https://tc39.es/ecma402/#sec-filterlocales>. Every class supports the same locales.
pub const SUPPORTED_LOCALES_OF: Member = method("supportedLocalesOf", 1, |vm, call| {
    let requested = read(vm, vm.arg(call, 0))?;
    Options::coerce(vm, vm.arg(call, 1))?.check_locale_matcher(vm)?;
    let mut supported = Vec::new();
    for requested in &requested {
        vm.work(TAG_BYTES)?;
        supported.extend(requested.matched().map(|_| requested.tag.to_string()));
    }
    output::strings(vm, supported)
});

//! Compiled patterns, and what all those of a realm share.

use super::PROTOTYPE;
use super::legacy::LastMatch;
use crate::builtins::prelude::*;
use crate::heap::{OnceField, Refused};
use cairn_regexp::{Flags, GroupName, Matcher, Regex, SyntaxError};
use std::cell::{OnceCell, RefCell};

const CACHE_ENTRIES: usize = 128;
/// A bigger pattern is not worth keeping alive.
const MAX_CACHED_BYTES: usize = 16 << 10;

#[derive(Trace, Saved)]
#[trace(name = "RegExpRealm")]
pub struct Shared {
    pub realm: Record<Realm>,
    /// A regular expression without its `lastIndex`, and with it.
    pub root_shape: Shape,
    pub plain_shape: Shape,
    /// An array with `index`, `input` and `groups`.
    pub result_shape: Shape,
    /// It is never borrowed while a script runs.
    #[trace(cache)]
    pub matcher: RefCell<Matcher>,
    pub last_match: LastMatch,
    /// Recent patterns, by the hash of their source.
    #[trace(cache = [const { Field::new(None) }; CACHE_ENTRIES])]
    cache: [Field<Option<Record<Pattern>>>; CACHE_ENTRIES],
}

pub static SHARED_KEY: u8 = 0;

impl Shared {
    /// That of the running realm.
    pub fn of(vm: &mut Vm) -> Record<Shared> {
        Record::from_internal(vm.memoize(&SHARED_KEY, Shared::create))
            .expect("it is filed under its key")
    }

    #[cold]
    fn create(vm: &mut Vm) -> Value {
        let (realm, prototype, last_index) =
            (vm.realm(), vm.intrinsic(&PROTOTYPE), vm.names.last_index);
        let root_shape = Shape::root(vm, Some(prototype), Family::Plain);
        let result_keys = [vm.names.index, vm.names.input, vm.names.groups];
        let shared = Shared {
            realm,
            root_shape,
            plain_shape: root_shape.with_key(vm, last_index, Attributes::WRITABLE),
            result_shape: result_keys
                .iter()
                .fold(realm.array_shape, |shape, &key| shape.with_key(vm, key, Attributes::ALL)),
            matcher: RefCell::default(),
            last_match: LastMatch::default(),
            cache: [const { Field::new(None) }; CACHE_ENTRIES],
        };
        Record::new(vm, shared).internal()
    }
}

#[derive(Trace, Saved)]
#[trace(name = "RegExpPattern", outside_bytes = |it: &Pattern| it.regex.get().map_or(0, Regex::heap_size))]
pub struct Pattern {
    pub source: Str,
    #[trace(plain)]
    pub flags: Flags,
    pub(super) shared: Record<Shared>,
    /// A literal has been checked by the parser, so it is compiled only when it is first run.
    #[trace(cache)]
    regex: OnceCell<Regex>,
    /// The key for each of its group names.
    #[trace(cache)]
    keys: OnceField<Vec<Key>>,
}

pub fn compile_literal(vm: &mut Vm, source: Str, flags: Str) -> JsResult<Value> {
    let flags = parse_flags(vm, flags)?;
    Ok(Pattern::new(vm, source, flags).internal())
}

fn parse_flags(vm: &mut Vm, letters: Str) -> JsResult<Flags> {
    Flags::parse(letters.units().iter()).ok_or_else(|| {
        let shown = letters.units().slice(0..letters.len().min(100));
        vm.syntax_error(format_args!("Invalid flags supplied to RegExp constructor '{shown}'"))
    })
}

impl Pattern {
    fn new(vm: &mut Vm, source: Str, flags: Flags) -> Record<Pattern> {
        let shared = Shared::of(vm);
        Record::new(
            vm,
            Pattern { source, flags, shared, regex: OnceCell::new(), keys: OnceField::default() },
        )
    }

    /// The conversions and checks of <https://tc39.es/ecma262/#sec-regexpinitialize>.
    pub(super) fn from_values(
        vm: &mut Vm,
        source: Value,
        flags: Value,
    ) -> JsResult<Record<Pattern>> {
        let mut text = |value: Value| {
            value.defined().map_or(Ok(vm.empty_string()), |value| vm.to_string(value))
        };
        let (source, flags) = (text(source)?, text(flags)?);
        let (flags, shared) = (parse_flags(vm, flags)?, Shared::of(vm));
        // A fixed seed, so that the fuel a script uses does not vary between runs.
        let entry =
            &shared.cache[source.units().hash(flags.bits().into()) as usize % CACHE_ENTRIES];
        vm.work(source.len())?;
        if let Some(known) =
            entry.get().filter(|known| known.flags == flags && known.source.equals(source))
        {
            return Ok(known);
        }
        let pattern = Pattern::new(vm, source, flags);
        if Pattern::regex(vm, &pattern)?.heap_size() + source.len() <= MAX_CACHED_BYTES {
            shared.set(vm, entry, Some(pattern));
        }
        Ok(pattern)
    }

    #[inline(always)]
    pub fn regex<'a>(vm: &mut Vm, pattern: &'a Record<Pattern>) -> JsResult<&'a Regex> {
        pattern.regex.get().map_or_else(|| Pattern::compile(vm, pattern), Ok)
    }

    #[cold]
    fn compile<'a>(vm: &mut Vm, pattern: &'a Record<Pattern>) -> JsResult<&'a Regex> {
        /// About what the tree and the program take for each code unit.
        const BYTES_PER_UNIT: usize = 64;
        let (source, flags) = (pattern.source.units(), pattern.flags);
        vm.reserve(source.len().saturating_mul(BYTES_PER_UNIT))?;
        vm.work(source.len().saturating_mul(BYTES_PER_UNIT))?;
        let mut units = Vec::with_capacity(source.len());
        vm.stop.pace(source.len(), |part| units.extend(source.slice(part).iter()))?;
        let regex =
            Regex::new_until(&units, flags, &|| vm.stop.is_due()).map_err(|error| match error {
                SyntaxError::Stopped => Refused.into(),
                _ => vm.syntax_error(format_args!(
                    "Invalid regular expression: /{}/{flags}: {error}",
                    source.abridged()
                )),
            })?;
        vm.charge_to(pattern.cell(), regex.heap_size());
        let keys = regex.group_names().iter().map(|name| vm.key(&name.name)).collect();
        pattern.keys.fill(vm, keys);
        Ok(pattern.regex.get_or_init(|| regex))
    }

    /// For a pattern that [`Self::regex`] has been called on.
    #[inline(always)]
    pub(super) fn compiled(&self) -> &Regex {
        self.regex.get().expect("it has been compiled")
    }

    /// Empty until it has been compiled.
    pub fn group_names(&self) -> &[GroupName] {
        self.regex.get().map_or(&[], Regex::group_names)
    }

    /// The `groups` of a match whose groups have these values, or `undefined` if none has a name.
    #[inline]
    pub fn name_groups(&self, vm: &mut Vm, values: &[Value]) -> Value {
        let Some(keys) = self.keys.get().filter(|keys| !keys.is_empty()) else {
            return Value::UNDEFINED;
        };
        let root = Shape::root(vm, None, Family::Plain);
        let groups = Object::new(vm, root, &[], keys.len());
        for (name, &key) in self.group_names().iter().zip(keys) {
            let value = name.groups.iter().find_map(|&group| values[group as usize].defined());
            groups.add_property(vm, key, Property::new(value.unwrap_or_default(), Attributes::ALL));
        }
        groups.into()
    }
}

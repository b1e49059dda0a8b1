//! Reading the graph. Each function here mirrors one in `save.rs`.

use super::catalogue::{Adoption, Kind as CellKind};
use super::file::{File, ProgramEntry};
use super::wire::{Code as Start, Input, Tag};
use super::{Catalogue, Item, Saved, program};
use crate::builtins::symbol;
use crate::heap::{CellPtr, Refused};
use crate::object::{Attributes, Family, Memory, Object, Property, Scope, Shape};
use crate::value::{BigInt, Key, Record, Symbol, SymbolKind, Value};
use crate::vm::{Code, Program, Realm, Script, Thrown, Vm};
use serde::Deserialize;
use std::sync::Arc;

pub enum Fault {
    /// The bytes make no sense, although their checksum holds.
    Damaged,
    /// A size or an offset is past this target's address space.
    TooLarge,
    /// A limit has been passed.
    Thrown(Thrown),
}

pub type Loading<T> = Result<T, Fault>;

impl From<Thrown> for Fault {
    fn from(thrown: Thrown) -> Fault {
        Fault::Thrown(thrown)
    }
}

impl From<Refused> for Fault {
    fn from(refused: Refused) -> Fault {
        Fault::Thrown(refused.into())
    }
}

/// A blank cell, and what it needs.
#[derive(Clone, Copy)]
pub(super) enum Blank {
    PlainObject(Object),
    Object(Object),
    /// A record or an object with a payload.
    Fields(Value, &'static CellKind),
    Scope(Scope),
    Realm(Record<Realm>),
    Script(Record<Script>),
}

/// The names and programs in a file's manifest, as this process has them.
pub struct Resolved {
    items: Vec<Item>,
    programs: Vec<Arc<Program>>,
    /// Those that it lacks, as an error lists them.
    pub missing: Vec<String>,
}

pub struct Loader<'a> {
    pub vm: &'a mut Vm,
    catalogue: &'static Catalogue,
    pub(super) input: Input<'a>,
    resolved: Resolved,
    externals: &'a [Value],
    /// By number.
    pub(super) cells: Vec<Value>,
    pub(super) queue: Vec<Blank>,
    pub(super) shared_memories: Vec<Arc<Memory>>,
    /// What a blank object has, unless its head gives a shape.
    pub(super) bare_shape: Shape,
    /// How many realms have been made.
    pub realm_count: usize,
}

/// The limits are checked each time that this many cells have been made.
const CHECK_PERIOD: usize = 256;

impl File<'_> {
    /// Decodes its programs, within the memory limit. `scripts` are those that it may have left out.
    ///
    /// # Safety
    /// The engine wrote the file. Bytecode is taken on trust.
    pub unsafe fn resolve(
        &self,
        vm: &mut Vm,
        catalogue: &'static Catalogue,
        scripts: &[Arc<Program>],
    ) -> Loading<Resolved> {
        /// About the most that a byte of a program grows to when it is decoded.
        const GROWTH: usize = 4;
        let (mut items, mut programs, mut missing, mut bytes_decoded) = (vec![], vec![], vec![], 0);
        for name in &self.manifest.names {
            match catalogue.find(name) {
                Some(item) => items.push(item),
                None => missing.push(format!("built-in {name}")),
            }
        }
        for entry in &self.manifest.programs {
            match entry {
                ProgramEntry::Included(bytes) => {
                    vm.reserve(bytes_decoded + bytes.len().saturating_mul(GROWTH))?;
                    programs.push(program::decode(bytes)?);
                    bytes_decoded += programs.last().map_or(0, |it| it.heap_size());
                }
                ProgramEntry::LeftOut { name, hash } => {
                    let named = scripts.iter().filter(|it| it.tables().source().name == *name);
                    match named.into_iter().find(|it| program::hash(it) == *hash) {
                        Some(program) => programs.push(program.clone()),
                        None => missing.push(format!("script {name}")),
                    }
                }
            }
        }
        Ok(Resolved { items, programs, missing })
    }
}

impl<'a> Loader<'a> {
    /// Restores the graph, and gives what the host wrote after the engine's roots. That is not rooted.
    ///
    /// If it fails, the engine is as it was, apart from some garbage.
    ///
    /// # Safety
    /// The engine wrote the file, and nothing in it is missing. Each external has the type of the one that was saved.
    pub unsafe fn restore<T: Saved>(
        vm: &'a mut Vm,
        catalogue: &'static Catalogue,
        (file, resolved): (&File<'a>, Resolved),
        externals: &'a [Value],
    ) -> Loading<T> {
        let mut loader = Loader {
            bare_shape: Shape::root(vm, None, Family::Plain),
            vm,
            catalogue,
            input: Input(file.graph),
            resolved,
            externals,
            cells: Vec::new(),
            queue: Vec::new(),
            shared_memories: Vec::new(),
            realm_count: 0,
        };
        let roots = Vm::load_roots(&mut loader)?;
        let states: Vec<Adoption> = loader.list(|loader| match loader.item()? {
            Item::State(state) => (state.load)(loader),
            _ => Err(Fault::Damaged),
        })?;
        let host = loader.load()?;
        let mut next = 0;
        while let Some(&blank) = loader.queue.get(next) {
            loader.fill(blank)?;
            next += 1;
        }
        for blank in loader.queue {
            if let Blank::Fields(value, CellKind { finish: Some(finish), .. }) = blank {
                finish(loader.vm, value)?;
            }
        }
        if loader.vm.used_bytes() > loader.vm.limit() {
            return Err(Refused.into());
        }
        loader.vm.adopt_roots(roots, loader.realm_count)?;
        states.into_iter().for_each(|adopt| adopt(loader.vm));
        Ok(host)
    }

    #[inline]
    pub fn take<T: Deserialize<'a>>(&mut self) -> Loading<T> {
        self.input.take()
    }

    #[inline]
    pub fn load<T: Saved>(&mut self) -> Loading<T> {
        T::load(self)
    }

    /// A number of things that will each take `size` bytes, if the limit has room for them.
    #[inline]
    pub(super) fn count(&mut self, size: usize) -> Loading<usize> {
        let count: usize = self.take()?;
        self.vm.reserve(count.saturating_mul(size))?;
        Ok(count)
    }

    pub fn list<T>(&mut self, mut load: impl FnMut(&mut Self) -> Loading<T>) -> Loading<Vec<T>> {
        let count = self.count(size_of::<T>())?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(load(self)?);
        }
        Ok(items)
    }

    /// What [`Saver::name`](super::Saver::name) wrote.
    pub fn item(&mut self) -> Loading<Item> {
        let position: usize = self.take()?;
        self.resolved.items.get(position).copied().ok_or(Fault::Damaged)
    }

    pub(super) fn kind(&mut self) -> Loading<&'static CellKind> {
        if let Item::Kind(kind) = self.item()? { Ok(kind) } else { Err(Fault::Damaged) }
    }

    pub(super) fn function_name(&mut self) -> Loading<&'static str> {
        self.catalogue.builtins.function_name(self.input.take()?).ok_or(Fault::Damaged)
    }

    pub fn external(&mut self) -> Loading<Value> {
        let position: usize = self.take()?;
        self.externals.get(position).copied().ok_or(Fault::Damaged)
    }

    pub(super) fn cell(&mut self) -> Loading<CellPtr> {
        self.value()?.as_cell().ok_or(Fault::Damaged)
    }

    pub(super) fn key(&mut self) -> Loading<Key> {
        let value = self.value()?;
        let index = value.as_int().map(|index| Key::index(index as u32));
        index.or_else(|| Key::known_name(value)).ok_or(Fault::Damaged)
    }

    #[inline]
    pub fn value(&mut self) -> Loading<Value> {
        match self.input.code()? {
            Start::Int(int) => Ok(Value::int(int)),
            Start::Known(number) => self.known(number),
            Start::Tag(Tag::Undefined) => Ok(Value::UNDEFINED),
            Start::Tag(Tag::Null) => Ok(Value::NULL),
            Start::Tag(Tag::True) => Ok(Value::TRUE),
            Start::Tag(Tag::False) => Ok(Value::FALSE),
            Start::Tag(Tag::Hole) => Ok(Value::HOLE),
            Start::Tag(Tag::Double) => self.take().map(Value::double),
            Start::Tag(tag) => self.head(tag).and_then(|value| self.number(value)),
        }
    }

    #[inline]
    pub(super) fn known(&self, number: u32) -> Loading<Value> {
        self.cells.get(number as usize).copied().ok_or(Fault::Damaged)
    }

    /// Gives a new cell the next number.
    #[inline]
    pub(super) fn number(&mut self, value: Value) -> Loading<Value> {
        self.cells.push(value);
        if self.cells.len().is_multiple_of(CHECK_PERIOD) {
            self.vm.check_stop()?;
            if !self.vm.has_room_for(0) {
                return Err(Refused.into());
            }
        }
        Ok(value)
    }

    fn head(&mut self, tag: Tag) -> Loading<Value> {
        let (value, blank) = match tag {
            Tag::Text | Tag::Overlap | Tag::Rope => return self.string(tag),
            Tag::BigInt => {
                let (is_negative, digits) = (self.take()?, self.load::<Vec<u64>>()?);
                return Ok(BigInt::new(self.vm, is_negative, &digits).into());
            }
            Tag::Symbol => {
                return Ok(match self.load()? {
                    (SymbolKind::Registered, Some(key)) => symbol::register(self.vm, key)?,
                    (kind, description) => Symbol::unique(self.vm, description, kind).into(),
                });
            }
            Tag::WellKnownSymbol => {
                let symbol = self.vm.symbols.find(self.input.take()?);
                return symbol.map(Key::value).ok_or(Fault::Damaged);
            }
            Tag::Accessor => {
                let [getter, setter] = self.load()?;
                return Ok(Property::with_accessor(self.vm, getter, setter, Attributes::NONE).value);
            }
            Tag::Shape => return self.shape().map(Shape::internal),
            Tag::Code => return Code::load_identity(self).map(Record::internal),
            Tag::External => return self.external(),
            Tag::Scope => {
                let length = self.count(size_of::<Value>())?;
                let scope = Scope::new(self.vm, None, length as u32);
                (scope.internal(), Blank::Scope(scope))
            }
            Tag::Realm => {
                let realm = self.vm.new_realm();
                self.realm_count += 1;
                (realm.internal(), Blank::Realm(realm))
            }
            Tag::Script => {
                let (realm, position) = (self.load()?, self.take::<usize>()?);
                let program = self.resolved.programs.get(position).ok_or(Fault::Damaged)?;
                let script = self.vm.new_script_in(realm, program.clone(), None);
                (script.internal(), Blank::Script(script))
            }
            Tag::Record => {
                let kind = self.kind()?;
                // SAFETY: it is queued to be filled.
                let record = unsafe { (kind.blank)(self.vm, self.bare_shape) };
                (record, Blank::Fields(record, kind))
            }
            _ => self.object_head(tag)?,
        };
        self.queue.push(blank);
        Ok(value)
    }

    fn fill(&mut self, blank: Blank) -> Loading<()> {
        match blank {
            Blank::PlainObject(object) => self.slots(object),
            Blank::Object(object) => self.object_contents(object),
            Blank::Fields(value, kind) => {
                // SAFETY: this kind made it, and it is in the queue once.
                unsafe { (kind.fill)(self, value)? };
                value.as_object().map_or(Ok(()), |object| self.object_contents(object))
            }
            Blank::Scope(scope) => {
                let parent = self.load()?;
                // SAFETY: nothing has run in it, and its code expects this parent.
                unsafe { scope.set_parent(self.vm, parent) };
                (0..scope.slots().len() as u32)
                    .try_for_each(|slot| self.value().map(|value| scope.set(self.vm, slot, value)))
            }
            Blank::Realm(realm) => realm.load_contents(self),
            Blank::Script(script) => script.load_contents(self),
        }
    }
}

//! Writing the graph: the numbering of cells, the queue, and the cells that are neither strings nor objects.

use super::catalogue::{Kind as CellKind, Treatment};
use super::file::{Manifest, ProgramEntry, Purpose};
use super::numbers::Numbers;
use super::path::Root;
use super::strings::WrittenText;
use super::wire::{Code as Start, Output, Tag};
use super::{Catalogue, Saved, program};
use crate::heap::{CellPtr, Kind};
use crate::object::{Accessor, Scope, Shape, cell_name, cell_type};
use crate::value::{Key, Record, Symbol, Value};
use crate::vm::{Code, LiveRegisters, Program, Realm, RealmIndex, Script, Vm};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::borrow::Cow;
use std::sync::Arc;

/// Why a graph was not written.
pub enum Obstacle {
    /// It has weak references, whose cells may be dead. Collect, and save again.
    WeakReferences,
    Unsaveable {
        what: String,
        path: String,
    },
}

/// What follows a cell's head.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    None,
    /// The slots of a [`Tag::PlainObject`].
    Slots,
    Other,
}

/// What a cell was first reached from.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Root(u32),
    Queued(u32),
}

pub struct Saver<'a> {
    pub vm: &'a Vm,
    pub catalogue: &'static Catalogue,
    pub realms: RealmIndex,
    pub live_registers: LiveRegisters,
    pub(super) out: Output,
    numbers: Numbers,
    pub(super) queue: Vec<(Value, Contents, Holder)>,
    pub(super) roots: Vec<Root>,
    /// What is being written.
    pub(super) holder: Holder,
    pub(super) text: WrittenText,
    /// The addresses of shared memory, by position.
    pub(super) shared_memories: FxHashMap<usize, usize>,
    names: FxHashMap<Cow<'static, str>, usize>,
    programs: Vec<Arc<Program>>,
    program_positions: FxHashMap<*const Program, usize>,
    /// Each with the cell that scripts know it by.
    pub(super) externals: Vec<(Value, Holder)>,
    has_collected: bool,
    obstacle: Option<Obstacle>,
}

impl<'a> Saver<'a> {
    /// With `has_collected`, every weak reference is known to be alive.
    pub fn new(vm: &'a Vm, catalogue: &'static Catalogue, has_collected: bool) -> Saver<'a> {
        Saver {
            vm,
            catalogue,
            realms: RealmIndex::new(vm, catalogue),
            live_registers: LiveRegisters::default(),
            out: Output::for_file(),
            numbers: Numbers::default(),
            queue: Vec::new(),
            roots: Vec::new(),
            holder: Holder::Root(0),
            text: WrittenText::default(),
            shared_memories: FxHashMap::default(),
            names: FxHashMap::default(),
            programs: Vec::new(),
            program_positions: FxHashMap::default(),
            externals: Vec::new(),
            has_collected,
            obstacle: None,
        }
    }

    /// Writes the engine's own roots, then those that `host` writes, and then all that they lead to.
    pub fn graph(&mut self, host: impl FnOnce(&mut Saver<'a>)) -> Result<(), Obstacle> {
        let vm = self.vm;
        vm.save_roots(self);
        let states = Vec::from_iter(self.catalogue.states.iter().filter(|it| (it.exists)(vm)));
        self.root(Root::Part("the engine's own state"));
        self.list(states.into_iter(), |saver, state| {
            saver.name(&*state.name);
            (state.save)(saver);
        });
        host(self);
        let mut next = 0;
        while let (Some(&(value, contents, _)), None) = (self.queue.get(next), &self.obstacle) {
            self.holder = Holder::Queued(next as u32);
            self.contents(value, contents);
            next += 1;
        }
        self.obstacle.take().map_or(Ok(()), Err)
    }

    /// The host's values that the graph refers to, in the order in which [`Loader`](super::Loader) wants them.
    pub fn externals(&self) -> impl Iterator<Item = Value> {
        self.externals.iter().map(|external| external.0)
    }

    /// `host` says how to bind the externals again.
    pub fn finish(
        self,
        host: &impl Serialize,
        is_left_out: impl Fn(&Arc<Program>) -> bool,
        key: Option<&[u8]>,
    ) -> Vec<u8> {
        let mut names = vec![""; self.names.len()];
        self.names.iter().for_each(|(name, &position)| names[position] = name);
        let encode = |it: &Arc<Program>| (!is_left_out(it)).then(|| program::encode(it, true));
        let encoded = Vec::from_iter(self.programs.iter().map(encode));
        let programs = self.programs.iter().zip(&encoded).map(|(it, bytes)| match bytes {
            Some(bytes) => ProgramEntry::Included(bytes),
            None => {
                ProgramEntry::LeftOut { name: &it.tables().source().name, hash: program::hash(it) }
            }
        });
        let mut host_part = Output::default();
        host_part.put(host);
        let manifest = Manifest { names, programs: programs.collect(), host: &host_part.0 };
        self.out.into_file(Purpose::Snapshot, &manifest, key)
    }

    /// Says what holds the values that are written next, for the sake of errors.
    pub fn root(&mut self, root: Root) {
        self.holder = Holder::Root(self.roots.len() as u32);
        self.roots.push(root);
    }

    #[inline]
    pub fn put<T: Serialize + ?Sized>(&mut self, plain: &T) {
        self.out.put(plain);
    }

    #[inline]
    pub(super) fn tag(&mut self, tag: Tag) {
        self.out.code(Start::Tag(tag));
    }

    /// A name from the catalogue. Each is spelled out once, in the manifest.
    pub fn name(&mut self, name: impl Into<Cow<'static, str>>) {
        let next = self.names.len();
        let position = *self.names.entry(name.into()).or_insert(next);
        self.put(&position);
    }

    #[inline]
    pub fn list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut save: impl FnMut(&mut Saver<'a>, T),
    ) {
        self.put(&items.len());
        items.for_each(|item| save(self, item));
    }

    pub fn items<'b, T: Saved + 'b>(&mut self, items: impl ExactSizeIterator<Item = &'b T>) {
        self.list(items, |saver, item| item.save(saver));
    }

    /// An index is written as an int32 with its bits.
    pub(super) fn key(&mut self, key: Key) {
        self.value(key.as_index().map_or(key.value(), |index| Value::int(index as i32)));
    }

    pub(super) fn weak(&mut self, value: Value) {
        if value.is_cell() && !self.has_collected {
            self.obstacle.get_or_insert(Obstacle::WeakReferences);
        }
        self.value(value);
    }

    /// Refers to a Rust value of the host's, which is in the cell `value`.
    pub fn external(&mut self, value: Value) {
        self.put(&self.externals.len());
        self.externals.push((value, self.holder));
    }

    /// The cell whose contents are being written.
    pub fn current(&self) -> Value {
        match self.holder {
            Holder::Queued(position) => self.queue[position as usize].0,
            Holder::Root(_) => Value::UNDEFINED,
        }
    }

    /// Gives up on the graph.
    #[cold]
    pub fn refuse(&mut self, what: impl Into<String>, value: Value) {
        if self.obstacle.is_none() {
            let path = self.path(self.holder, value);
            self.obstacle = Some(Obstacle::Unsaveable { what: what.into(), path });
        }
    }

    #[inline]
    pub fn value(&mut self, value: Value) {
        if let Some(int) = value.as_int() {
            self.out.code(Start::Int(int));
        } else if let Some(cell) = value.as_cell() {
            self.cell(value, cell);
        } else if let Some(double) = value.as_double() {
            self.tag(Tag::Double);
            self.out.0.extend_from_slice(&double.to_le_bytes());
        } else {
            self.tag(match value {
                Value::NULL => Tag::Null,
                Value::TRUE => Tag::True,
                Value::FALSE => Tag::False,
                Value::HOLE => Tag::Hole,
                _ => Tag::Undefined,
            });
        }
    }

    #[inline]
    fn cell(&mut self, value: Value, cell: CellPtr) {
        let place = self.numbers.place(cell);
        match self.numbers.get(place) {
            Some(number) => self.out.code(Start::Known(number)),
            None => self.head(value, cell, place),
        }
    }

    fn head(&mut self, value: Value, cell: CellPtr, place: usize) {
        let contents = match (value.as_object(), value.as_raw_string()) {
            (Some(object), _) => self.object_head(object),
            (_, Some(string)) => {
                self.string(string);
                Contents::None
            }
            _ => match self.other_head(value, cell) {
                Some(contents) => contents,
                None => return self.tag(Tag::Undefined),
            },
        };
        self.numbers.give_next(place);
        if contents != Contents::None {
            self.queue.push((value, contents, self.holder));
        }
    }

    /// The number of a cell that has been written.
    pub(super) fn number_of(&mut self, cell: CellPtr) -> Option<u32> {
        let place = self.numbers.place(cell);
        self.numbers.get(place)
    }

    /// Numbers a cell that has been written as part of another's head.
    pub(super) fn count(&mut self, cell: CellPtr) {
        let place = self.numbers.place(cell);
        self.numbers.give_next(place);
    }

    /// `None` if it has written nothing.
    #[inline(never)]
    fn other_head(&mut self, value: Value, cell: CellPtr) -> Option<Contents> {
        if let Some(bigint) = value.as_bigint() {
            self.tag(Tag::BigInt);
            self.put(&(bigint.is_negative(), bigint.digits()));
        } else if let Some(symbol) = value.as_symbol().or_else(|| Symbol::from_internal(value)) {
            self.symbol(symbol);
        } else if let Some(accessor) = Accessor::from_slot(value) {
            self.tag(Tag::Accessor);
            [accessor.getter, accessor.setter].save(self);
        } else if cell.kind() == Kind::Shape {
            // SAFETY: just checked.
            self.shape(unsafe { Shape::from_cell(cell) });
        } else if let Some(scope) = Scope::from_internal(value) {
            self.tag(Tag::Scope);
            self.put(&scope.slots().len());
            return Some(Contents::Other);
        } else if let Some(code) = Record::<Code>::from_internal(value) {
            self.tag(Tag::Code);
            code.save_identity(self);
        } else {
            return self.record_head(value, cell);
        }
        Some(Contents::None)
    }

    fn record_head(&mut self, value: Value, cell: CellPtr) -> Option<Contents> {
        if Record::<Realm>::from_internal(value).is_some() {
            self.tag(Tag::Realm);
        } else if let Some(script) = Record::<Script>::from_internal(value) {
            self.tag(Tag::Script);
            script.realm.save(self);
            let next = self.programs.len();
            let position =
                *self.program_positions.entry(Arc::as_ptr(&script.program)).or_insert(next);
            self.programs.extend((position == next).then(|| script.program.clone()));
            self.put(&position);
        } else {
            match self.treatment(value, cell)? {
                Treatment::Fields(kind) => {
                    self.tag(Tag::Record);
                    self.name(&*kind.name);
                }
                Treatment::External => {
                    self.tag(Tag::External);
                    self.external(value);
                    return Some(Contents::None);
                }
                Treatment::Omitted => return None,
            }
        }
        Some(Contents::Other)
    }

    /// It refuses a cell that has none.
    fn treatment(&mut self, value: Value, cell: CellPtr) -> Option<&'static Treatment> {
        let treatment = cell_type(cell).and_then(|id| self.catalogue.types.get(&id));
        if treatment.is_none() {
            self.refuse(format!("a value of the kind {}", cell_name(cell)), value);
        }
        treatment
    }

    pub(super) fn kind(&mut self, value: Value) -> Option<&'static CellKind> {
        match self.treatment(value, value.as_cell()?)? {
            Treatment::Fields(kind) => Some(kind),
            _ => None,
        }
    }

    fn symbol(&mut self, symbol: Symbol) {
        let is_well_known = |text: &String| self.vm.symbols.find(text) == Some(symbol.into());
        let short = symbol.description.filter(|text| text.len() < 32);
        if let Some(name) = short.map(|text| text.to_string()).filter(is_well_known) {
            self.tag(Tag::WellKnownSymbol);
            self.put(&name);
        } else {
            self.tag(Tag::Symbol);
            (symbol.kind, symbol.description).save(self);
        }
    }

    fn contents(&mut self, value: Value, contents: Contents) {
        if let Some(object) = value.as_object() {
            self.object_contents(object, contents);
        } else if let Some(scope) = Scope::from_internal(value) {
            scope.parent.save(self);
            scope.slots().iter().for_each(|slot| self.value(slot.get()));
        } else if let Some(realm) = Record::<Realm>::from_internal(value) {
            realm.save_contents(self);
        } else if let Some(script) = Record::<Script>::from_internal(value) {
            script.save_contents(self);
        } else if let Some(kind) = self.kind(value) {
            (kind.save)(self, value);
        }
    }
}
